"""The process that loads kernels. It reports raw samples, and its parent decides what they mean."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import torch

from kwiki.runner import cuda
from kwiki.runner.emulated import EmulatedSession
from kwiki.runner.faults import CannotRun, Refusal
from kwiki.runner.job import Job, SnippetJob, VariantJob
from kwiki.runner.loading import load_cuda_runtime
from kwiki.runner.modules import snippet_modules
from kwiki.runner.session import Bench, Session, WorkerSpoilt
from kwiki.runner.stopwatch import Stopwatch
from kwiki.runner.tamper import TamperSeal
from kwiki.runner.tasks.workload import StartAgain
from kwiki.runner.workload import describe_exception

_STREAM_PER_THREAD = 2


def open_bench(bundle: Path, job: Job, announce: Callable[[VariantJob | None, str], None]) -> Bench:
    if not torch.cuda.is_available():
        message = (
            f"torch {torch.__version__} cannot use this GPU. Use a CUDA build that fits the driver."
        )
        raise CannotRun("no-torch", message)
    variants = [variant for snippet in job.snippets for variant in snippet.variants]
    # Work on the legacy default stream could not be told from work that escaped a capture.
    has_extension = any(variant.extension for variant in variants)
    stream = torch.cuda.ExternalStream(_STREAM_PER_THREAD) if has_extension else torch.cuda.Stream()
    torch.cuda.set_stream(stream)
    torch.set_grad_enabled(False)
    # On autograd's own thread, the per-thread stream would be another one.
    torch.autograd.set_multithreading_enabled(not has_extension)
    device = cuda.find_device()
    is_native = any(variant.is_native for variant in variants)
    runtime = load_cuda_runtime(bundle, job.cuda_major) if is_native else None
    return Bench(bundle, device, runtime, Stopwatch(device.sm_count), TamperSeal(), announce)


def _session_type(job: Job) -> type[Session]:
    return EmulatedSession if job.emulates else Session


def library_versions() -> dict[str, str]:
    versions = {"torch": str(torch.__version__)}
    for package in metadata.distributions():
        name = (package.name or "").removeprefix("nvidia-").split("-cu1")[0]
        if name in ("cublas", "cudnn", "triton"):
            versions[name] = package.version
    return versions


def _exit_with_parent() -> None:
    """Else a hung kernel would keep the GPU after the runner was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def serve(connection: Connection, bundle: Path, job: Job) -> None:
    """Runs snippets as the parent asks, until one leaves this process unusable."""
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.dup2(2, 1)  # Kernels may print, and stdout may be promised to JSON.

    def announce(variant: VariantJob | None, case: str) -> None:
        connection.send(("step", variant and variant.name, case))

    bench: Bench | None = None
    versions = library_versions()
    while True:
        snippet, rounds, seed, known_faults = connection.recv()
        try:
            bench = bench or open_bench(bundle, job, announce)
            session = _session_type(job)(bench, snippet, rounds, seed)
            with snippet_modules(bundle, snippet.module_folders):
                session.run(known_faults)
        except WorkerSpoilt as spoilt:
            connection.send(("fault", spoilt.variant, spoilt.fault))
        except CannotRun as error:
            connection.send(("skip", error.code, str(error)))
        except Exception as error:
            if "out of memory" in str(error) or isinstance(
                error, torch.OutOfMemoryError | MemoryError
            ):
                message = (
                    f"{str(error).split('. GPU')[0][:200]}. Free the GPU, or use a smaller case."
                )
                connection.send(("skip", "out-of-memory", message))
            else:
                connection.send(("skip", "runner-error", describe_exception(error)))
        else:
            connection.send(("done", session.runs, session.twins, versions))


def call_once(
    bundle: Path, job: Job, wanted: list[tuple[SnippetJob, VariantJob, str]]
) -> list[Any]:
    """For profilers and sanitizers: one checked call of each variant, then one in a profiled range.

    There are no guard bands, which would hide stray accesses from a sanitizer. Returns the faults.
    """
    bench = open_bench(bundle, job, lambda *_: None)
    faults: list[Any] = []
    for snippet, variant, case in wanted:
        session = _session_type(job)(bench, snippet, rounds=0, seed=0, guard_bytes=0)
        session.runs[variant.name] = {}
        try:
            with snippet_modules(bundle, snippet.module_folders):
                for contender in session.contenders([variant], case, rotate=False):
                    with session.blame(variant, case):
                        try:
                            with suppress(StartAgain):
                                contender.call_and_check()
                        except Refusal:
                            if variant.may_refuse:
                                continue
                            raise
                        contender.workload.originals.restore()
                        torch.cuda.synchronize()
                        cuda.call("cuProfilerStart")
                        contender.call(0)
                        torch.cuda.synchronize()
                        cuda.call("cuProfilerStop")
        except WorkerSpoilt as spoilt:
            return [*faults, spoilt.fault]
        faults += filter(None, [session.runs[variant.name].get("fault")])
    return faults
