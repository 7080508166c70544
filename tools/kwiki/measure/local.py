"""Runs a bundle on this machine's GPU, with a Python that has CUDA torch."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path

from kwiki.build.pipeline import SnippetBuild
from kwiki.emulator import EMULATED_ARCHITECTURE, HOST_ARCHITECTURE
from kwiki.evidence.store import read_sealed
from kwiki.files import locked
from kwiki.findings import UsageError
from kwiki.measure.bundle import write_bundle, write_runner
from kwiki.model.evidence import ResultFile
from kwiki.places import cache_folder
from kwiki.runner.cuda import Device, DriverError, driver_cuda_version, find_device
from kwiki.runner.faults import CannotRun
from kwiki.runner.main import INTERRUPTED, STAND_BY
from kwiki.runner.scratch import scratch_folder

TORCH = "torch==2.11.0"
# Each build of that torch, after the oldest driver's CUDA that it suits.
_TORCH_BUILDS = (((13, 0), "cu130"), ((12, 8), "cu128"), ((12, 0), "cu126"))
# Stdout may be promised to JSON.
_STDERR = 2
Runner = subprocess.Popen[bytes]
# Reads torch's version file instead of importing it, which would take seconds.
_PRINT_TORCH_CUDA = (
    "import importlib.util, runpy, sys\n"
    "folder = importlib.util.find_spec('torch').submodule_search_locations[0]\n"
    "print(int(runpy.run_path(folder + '/version.py')['cuda'].split('.')[0]))"
)


def local_gpu() -> Device | None:
    try:
        return find_device()
    except CannotRun:
        return None


def require_model_host(device: Device) -> None:
    if device.architecture != HOST_ARCHITECTURE:
        message = f"wrong-architecture: the model needs {HOST_ARCHITECTURE}, not a {device.name}"
        raise UsageError(message, "leave out --emulate, or take a bundle to an H100 or an H200")


def why_no_gpu() -> str:
    """A driver that is there and fails is worth a word: the user may think that a GPU ran."""
    try:
        find_device()
    except CannotRun as error:
        if isinstance(error.__cause__, DriverError) and "NO_DEVICE" not in str(error):
            return str(error)
    return "there is no GPU here"


def _torch_cuda(python: str) -> int | None:
    """The major version of CUDA that this Python's torch is built for."""
    try:
        done = subprocess.run([python, "-c", _PRINT_TORCH_CUDA], capture_output=True, text=True)
    except OSError:
        return None
    return None if done.returncode else int(done.stdout.split()[-1])


@cache
def torch_python() -> str:
    """KWIKI_PYTHON, else any Python on the PATH or in the cache whose torch suits the driver."""
    if configured := os.environ.get("KWIKI_PYTHON"):
        if not _torch_cuda(configured):
            raise UsageError(
                f"KWIKI_PYTHON names {configured}, which has no CUDA torch", "correct it"
            )
        return configured
    # Torch pins its own CUDA packages, so it cannot share an environment with the compilers.
    home, driver = cache_folder("runner") / TORCH.replace("==", "-"), driver_cuda_version()
    on_path = [str(Path(folder) / "python3") for folder in os.get_exec_path()]
    for python in (sys.executable, *on_path, str(home / "bin/python")):
        if (major := _torch_cuda(python)) and major <= driver[0]:
            return python
    message = f"no Python here has a torch for this driver's CUDA {driver[0]}.{driver[1]}"
    other_ways = "or set KWIKI_PYTHON to one that has; CUDA_VISIBLE_DEVICES= leaves the GPU out"
    raise UsageError(message, f"{_how_to_install(home, driver)}, {other_ways}")


def _how_to_install(home: Path, driver: tuple[int, int]) -> str:
    build = next((name for oldest, name in _TORCH_BUILDS if driver >= oldest), None)
    if build is None:
        return "update the driver"
    index = f"https://download.pytorch.org/whl/{build}"
    commands = (
        [sys.executable, "-m", "venv", "--clear", str(home)],
        [str(home / "bin/pip"), "install", TORCH, "numpy", "--index-url", index],
    )
    return f"install one (about 3 GB) with `{' && '.join(map(shlex.join, commands))}`"


@contextmanager
def _run_folder() -> Iterator[Path]:
    with scratch_folder(cache_folder("runs"), "tmp") as folder:
        try:
            yield folder
        finally:
            # Its path never recurs, so its modules' bytecode would only pile up.
            bytecode = cache_folder("bytecode").joinpath(*folder.resolve().parts[1:])
            shutil.rmtree(bytecode, ignore_errors=True)


@contextmanager
def local_bundle(
    builds: Sequence[SnippetBuild], architecture: str, is_trusted: bool, emulate: bool = False
) -> Iterator[tuple[Path, str]]:
    """A temporary bundle's folder and id."""
    with _run_folder() as folder:
        job = write_bundle(
            folder, builds, architecture, is_trusted, size_limit=None, emulate=emulate
        )
        yield folder, job.id


@contextmanager
def standing_by(with_compiler: bool = False) -> Iterator[Runner]:
    """A runner that spends the seconds until it is given a bundle on importing torch."""
    modules = ["torch._inductor.compile_fx", "torch.utils.flop_counter"] if with_compiler else []
    # Many images ship torch without bytecode and keep none, which triples the time of its import.
    settings = {"PYTHONPYCACHEPREFIX": str(cache_folder("bytecode")), "PYTHONDONTWRITEBYTECODE": ""}
    with _run_folder() as folder:
        write_runner(folder)
        command = [torch_python(), str(folder / "run.py"), STAND_BY, *modules]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=_STDERR, env=os.environ | settings
        ) as runner:
            yield runner  # If it was given nothing, it ends when its input is closed.


def run_here(
    builds: Sequence[SnippetBuild],
    device: Device,
    is_trusted: bool = True,
    waiting: Runner | None = None,
    emulate: bool = False,
) -> ResultFile:
    """An interrupted run leaves its results in the cache, and the same call resumes it."""
    architecture = EMULATED_ARCHITECTURE if emulate else device.architecture
    with (
        nullcontext(waiting) if waiting else standing_by() as runner,
        local_bundle(builds, architecture, is_trusted, emulate) as (bundle, bundle_id),
    ):
        out = cache_folder("runs") / f"{bundle_id}-{device.model}.json"
        with locked(out.with_suffix(".lock")):
            try:
                runner.communicate(json.dumps([str(bundle), "--out", str(out)]).encode())
            except KeyboardInterrupt:
                runner.terminate()
                runner.wait()
                raise
            status = runner.returncode
            if status == INTERRUPTED:
                raise KeyboardInterrupt
            if status not in (0, 1) or not out.exists():
                message = f"the runner stopped with status {status}"
                raise UsageError(message, "see its message above; the same command resumes")
            results = read_sealed(out, ResultFile, "delete it")
            out.unlink()
    return results
