"""Loads a variant, in whatever language, as one function of a call."""

import ctypes
import inspect
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import torch

from kwiki.runner import cuda, cutile, host_cost
from kwiki.runner.api import Call, Kernel
from kwiki.runner.binding import call_kernel, signature_with, wanted_names
from kwiki.runner.cute_dsl import exported_arguments
from kwiki.runner.extensions import load_bound_function
from kwiki.runner.faults import CannotRun, KernelFault, Refusal
from kwiki.runner.job import VariantJob
from kwiki.runner.modules import load_module
from kwiki.runner.tasks import answers

# Values of cudaError_t.
_INVALID_VALUE, _OUT_OF_MEMORY = 1, 2


def load_cuda_runtime(bundle: Path, major: int) -> ctypes.CDLL:
    """Torch's own runtime where it is of the same major version, else the bundle's."""
    name = f"libcudart.so.{major}"
    try:
        runtime = ctypes.CDLL(name)
    except OSError:
        runtime = ctypes.CDLL(str(bundle / "lib" / name))
    runtime.cudaGetErrorName.restype = runtime.cudaGetErrorString.restype = ctypes.c_char_p
    return runtime


def _as_c_argument(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return ctypes.c_void_p(value.data_ptr())
    if isinstance(value, int):
        return ctypes.c_int64(value)
    return ctypes.c_float(value) if isinstance(value, float) else value


@contextmanager
def diverted(descriptor: int) -> Iterator[IO[bytes]]:
    """Collects what native code prints."""
    with tempfile.TemporaryFile() as file:
        saved = os.dup(descriptor)
        os.dup2(file.fileno(), descriptor)
        try:
            yield file
        finally:
            os.dup2(saved, descriptor)
            os.close(saved)


diverted_stderr = partial(diverted, 2)


def _stderr_of(action: Callable[[], object]) -> str:
    with diverted_stderr() as file:
        action()
        file.seek(0)
        return file.read(2000).decode(errors="replace").strip()


def _load_library(bundle: Path, job: VariantJob, runtime: ctypes.CDLL | None) -> Kernel:
    assert job.source and job.entry and runtime
    try:
        launcher = getattr(ctypes.CDLL(str(bundle / job.source)), job.entry)
    except OSError as error:
        raise CannotRun("cannot-load", f"{error}. Build it on a machine like this one.") from error

    def kernel(*arguments: Any) -> None:
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        c_arguments = [*map(_as_c_argument, arguments), stream]
        # A launcher that forgets to return the launch's error must not hide it.
        status = host_cost.clock.call(launcher, *c_arguments) or runtime.cudaGetLastError()
        if status == 0:
            return
        # Launchers print their reason, so a refused call is repeated to hear it.
        said = _stderr_of(lambda: launcher(*c_arguments)) if status == _INVALID_VALUE else ""
        runtime.cudaGetLastError()
        name = runtime.cudaGetErrorName(status).decode()
        if said.startswith("refused: "):
            raise Refusal(said.splitlines()[0].removeprefix("refused: "))
        if status == _OUT_OF_MEMORY:
            raise torch.OutOfMemoryError(f"{job.entry}() returned {name}")
        if status in cuda.MACHINE_STATUSES:
            raise CannotRun(cuda.MACHINE_STATUSES[status], f"{job.entry}() returned {name}")
        text = runtime.cudaGetErrorString(status).decode()
        raise KernelFault("launch-error", f"{job.entry}() returned {name}: {text}. {said}".strip())

    return kernel


def _load_cute_dsl(bundle: Path, job: VariantJob, runtime: ctypes.CDLL | None) -> Kernel:
    kernel, (example,) = _load_library(bundle, job, runtime), job.examples
    return lambda *arguments: kernel(*exported_arguments(example, arguments))


def _load_function(bundle: Path, job: VariantJob, _: object) -> Kernel:
    assert job.source and job.entry
    return partial(getattr(load_module(bundle / job.source), job.entry), **job.keywords)


def _load_cutile(bundle: Path, job: VariantJob, _: object) -> Kernel:
    assert job.cubins
    with cutile.stand_in_module():
        function = _load_function(bundle, job, None)
    launcher = cutile.CubinLauncher(json.loads((bundle / job.cubins).read_text()))
    return cutile.launches_sent_to(launcher)(function)


LOADERS: dict[str, Callable[[Path, VariantJob, ctypes.CDLL | None], Kernel]] = {
    "cuda": _load_library,
    "cute": _load_library,
    "python": _load_function,
    "triton": _load_function,
    "cutile": _load_cutile,
    "cute-dsl": _load_cute_dsl,
}


def _load_answer(
    bundle: Path, job: VariantJob, runtime: ctypes.CDLL | None
) -> Callable[[Call, list[str]], Any]:
    if job.baseline:
        return partial(answers.call_baseline, job.baseline)
    if extension := job.cpp_extension:
        signature = signature_with(extension.parameters)
        return partial(answers.call_function, load_bound_function(bundle, job), signature)
    function = LOADERS[job.language](bundle, job, runtime)
    if job.is_native:
        return partial(answers.call_launcher, function)
    entry = getattr(function, "func", function)
    if inspect.isclass(entry):
        return partial(answers.call_model, entry)
    return partial(answers.call_function, function, inspect.signature(function))


def load_variant(
    bundle: Path, job: VariantJob, problem: ModuleType, runtime: ctypes.CDLL | None
) -> Callable[[Call, list[str]], Any]:
    """A function of a call and its inputs' names, which returns whatever the kernel returned."""
    if job.is_for_task:
        return _load_answer(bundle, job, runtime)
    if job.baseline:
        baseline = getattr(problem, job.baseline)
        return lambda call, _: baseline(call)

    launch = (load_module(bundle / job.driver) if job.driver else problem).launch
    if extension := job.cpp_extension:
        return partial(call_kernel, load_bound_function(bundle, job), extension.parameters, launch)
    function = LOADERS[job.language](bundle, job, runtime)
    if job.is_native:
        return lambda call, _: launch(function, call)
    # Any other entry takes exactly what `launch` passes.
    is_plain = job.language == "python" and not job.driver
    names = wanted_names(inspect.signature(function)) if is_plain else None
    return partial(call_kernel, function, names, launch)
