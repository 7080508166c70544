"""Works through a bundle's snippets, and saves the result file after each."""

import contextlib
import datetime
import fcntl
import importlib.util
import json
import os
import secrets
import sys
import tempfile
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from kwiki.runner import cuda, packages
from kwiki.runner.faults import CannotRun
from kwiki.runner.job import METHOD, Job, SnippetJob
from kwiki.runner.limits import impossible_speed, unchecked_speed
from kwiki.runner.programs import run_program
from kwiki.runner.sealed import digest, unseal, write_sealed
from kwiki.runner.supervisor import Supervisor, preload_torch


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def require_fit(job: Job, device: cuda.Device, driver_cuda: tuple[int, int]) -> None:
    if job.emulates and device.architecture != job.architecture:
        message = f"the model of {job.emulates} runs only on {job.architecture}"
        raise CannotRun("wrong-architecture", f"{message}, and this is a {device.name}.")
    if device.architecture != job.architecture:
        raise CannotRun(
            "wrong-architecture",
            f"this bundle is built for {job.architecture}, and the {device.name} is "
            f"{device.architecture}. Bundle again with --architecture {device.architecture}.",
        )
    if driver_cuda[0] < job.cuda_major:
        raise CannotRun(
            "driver-too-old",
            f"the kernels need CUDA {job.cuda_major}, and this driver stops at "
            f"{driver_cuda[0]}.{driver_cuda[1]}. Update it, or set KWIKI_NVCC to an older nvcc.",
        )


def take_turn_on_gpu(uuid: str) -> None:
    """Waits until no other runner is timing on this GPU. The turn ends with the process."""
    path = Path(tempfile.gettempdir()) / f"kwiki-gpu-{uuid}.lock"
    with contextlib.suppress(PermissionError):
        descriptor = os.open(
            path, os.O_RDONLY | os.O_NOFOLLOW | (0 if path.exists() else os.O_CREAT), 0o644
        )
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another kwiki run on this GPU.")
            fcntl.flock(descriptor, fcntl.LOCK_EX)


def _run_identity(job: Job, rounds: int) -> str:
    """Results of another GPU model, or of fewer rounds, are not this run's to resume."""
    try:
        model = cuda.find_device().model if any(each.variants for each in job.snippets) else "cpu"
    except CannotRun:
        model = "cpu"
    return f"{job.id}-{model}-{rounds}"


def open_results(path: Path, job: Job, rounds: int, fresh: bool) -> dict[str, Any]:
    """An earlier start of this run to resume, or empty results. Other files are left alone."""
    identity = _run_identity(job, rounds)
    empty = {"format": 1, "bundle": identity, "records": {}, "computed": {}, "skipped": {}}
    if fresh or not path.exists() or path.stat().st_size == 0:
        return empty
    try:
        results = unseal(json.loads(path.read_text())) or {}
    except ValueError:
        results = {}
    if results.get("bundle") == identity:
        return results | {"skipped": {}}
    if results.get("records") == results.get("computed") == {}:
        return empty
    message = f"{path} holds something else. Choose another --out, or pass --fresh to replace it."
    raise CannotRun("output-exists", message)


def _absent_baselines(snippet: SnippetJob) -> dict[str, list[str]]:
    return {v.name: lack for v in snippet.variants if (lack := packages.missing(v.packages))}


@dataclass
class BundleRun:
    bundle: Path
    job: Job
    supervisor: Supervisor
    rounds: int
    _device: cuda.Device | None = None

    def run(self, snippets: list[SnippetJob], results: dict[str, Any], out: Path) -> None:
        write_sealed(out, results)  # A full disk should show before GPU time is spent.
        try:
            for number, snippet in enumerate(snippets, 1):
                label = f"[{number}/{len(snippets)}] {snippet.name}"
                section = results["records" if snippet.variants else "computed"]
                earlier = section.get(snippet.name)
                if earlier and earlier.get("absent", {}) == _absent_baselines(snippet):
                    say(f"{label}: kept from the earlier run")
                    continue
                try:
                    device = self._gpu() if snippet.variants else None
                    started = time.monotonic()
                    record = self._measure(snippet, device) if device else self._compute(snippet)
                except CannotRun as error:
                    results["skipped"][snippet.name] = {"code": error.code, "message": str(error)}
                    say(f"{label}: could not run: {error.code}: {error}")
                else:
                    now = datetime.datetime.now(datetime.timezone.utc)  # noqa: UP017
                    today = now.date().isoformat()
                    section[snippet.name] = {"format": 1, "snippet": snippet.name, "date": today}
                    if device:
                        section[snippet.name]["finished"] = now.isoformat(timespec="seconds")
                    section[snippet.name] |= record
                    say(f"{label}: {time.monotonic() - started:.1f} s")
                write_sealed(out, results)
        finally:
            self.supervisor.stop()

    def _gpu(self) -> cuda.Device:
        if self._device is None:
            device = cuda.find_device()
            require_fit(self.job, device, cuda.driver_cuda_version())
            if importlib.util.find_spec("torch") is None:
                raise CannotRun(
                    "no-torch", f"{sys.executable} has no torch. Use a Python that has."
                )
            preload_torch()
            take_turn_on_gpu(cuda.device_uuid())
            self._device = device
        return self._device

    def _measure(self, snippet: SnippetJob, device: cuda.Device) -> dict[str, Any]:
        seed = secrets.randbits(48)
        absent = _absent_baselines(snippet)
        for name, lack in absent.items():
            say(f"  {name}: left out and unmeasured. It needs: {packages.install_command(lack)}")
        snippet = replace(snippet, variants=[v for v in snippet.variants if v.name not in absent])
        used = packages.versions_of(name for each in snippet.variants for name in each.packages)
        outcome = self.supervisor.run(snippet, self.rounds, seed)
        for variant in snippet.variants:
            run = outcome.runs[variant.name]
            if fault := impossible_speed(variant, run.get("timings", {}), device):
                run = outcome.runs[variant.name] = {
                    "fingerprint": variant.fingerprint,
                    "fault": fault,
                }
            if note := unchecked_speed(variant, run.get("timings", {}), device):
                say(f"  {variant.name}: {note}")
            if variant.target:
                run["target"] = variant.target
            if variant.code:
                run["code"] = variant.code
            if fault := run.get("fault"):
                say(f"  {variant.name}, {fault['case']}: {fault['code']}: {fault['message']}")
        return {
            "method": METHOD,
            "timing": snippet.timing,
            "seed": seed,
            "gpu": asdict(device),
            **({"emulates": self.job.emulates} if self.job.emulates else {}),
            "card": digest(cuda.device_uuid())[:8],
            "versions": {"driver": cuda.driver_version()}
            | self.job.versions
            | outcome.versions
            | used,
            "variants": outcome.runs,
            "absent": absent,
            "twins": {
                case: twin
                for case, twin in outcome.twins.items()
                if "fault" not in outcome.runs[twin["variant"]]
            },
        }

    def _compute(self, snippet: SnippetJob) -> dict[str, Any]:
        settings = {
            "PYTHONPATH": os.pathsep.join(str(self.bundle / f) for f in snippet.module_folders)
        }
        computed = {}
        for program in snippet.programs:
            values = run_program(self.bundle / program.path, self.bundle / program.folder, settings)
            computed[program.name] = {"fingerprint": program.fingerprint, "values": values}
        return {"computed": computed}
