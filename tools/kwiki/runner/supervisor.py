"""Keeps a worker alive and watched, so that a hang or a crash costs one variant and no more."""

import importlib
import multiprocessing
import multiprocessing.forkserver
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from kwiki.runner.faults import CannotRun
from kwiki.runner.job import Job, SnippetJob, VariantJob

# Python variants may compile or autotune in their first call, and references can be slow.
PATIENCE_FACTOR = 12
# A library from a package may build its kernels with nvcc then, which takes minutes.
PACKAGE_PATIENCE_FACTOR = 90

Serve = Callable[[Connection, Path, Job], None]
Worker = tuple[BaseProcess, Connection]


def _serve_with_torch(connection: Connection, bundle: Path, job: Job) -> None:
    from kwiki.runner.worker import serve

    serve(connection, bundle, job)


def _patience_with(variant: VariantJob, is_emulated: bool) -> int:
    if variant.packages:
        return PACKAGE_PATIENCE_FACTOR
    return 1 if variant.is_native and not is_emulated else PATIENCE_FACTOR


def preload_torch() -> None:
    """Workers are forked from a process that has imported torch, so a restart is quick."""
    # A worker is killed, so its libraries' locks are left for Python to clear up, which it does.
    sys.warnoptions.append("ignore:resource_tracker")
    multiprocessing.set_forkserver_preload(["torch"])
    multiprocessing.forkserver.ensure_running()


def _await_job(connection: Connection, modules: Sequence[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in modules:
        with suppress(Exception):  # If it is needed, it will fail again where that is reported.
            importlib.import_module(name)
    with suppress(EOFError):
        serve, bundle, job = connection.recv()
        serve(connection, bundle, job)


def start_worker(modules: Sequence[str] = ()) -> Worker:
    """It imports these while it waits for its job. They may start CUDA, which no fork survives."""
    context = multiprocessing.get_context("forkserver")
    ours, theirs = context.Pipe()
    process = context.Process(target=_await_job, args=(theirs, modules))
    process.start()
    theirs.close()
    return process, ours


@dataclass(frozen=True)
class Outcome:
    runs: dict[str, dict[str, Any]]
    twins: dict[str, dict[str, Any]]
    versions: dict[str, str]


@dataclass
class Supervisor:
    bundle: Path
    job: Job
    hang_seconds: float
    serve: Serve = _serve_with_torch
    spare: Worker | None = None
    """One that was started ahead, and has no job yet."""
    _worker: Worker | None = None

    def stop(self) -> None:
        if self._worker:
            process, connection = self._worker
            self._worker = None
            process.kill()
            process.join(60)
            connection.close()

    def _start(self) -> Worker:
        if self._worker and not self._worker[0].is_alive():
            self.stop()
        if self._worker is None:
            self._worker = self.spare if self.spare and self.spare[0].is_alive() else start_worker()
            self.spare = None
            self._worker[1].send((self.serve, self.bundle, self.job))
        return self._worker

    def run(self, snippet: SnippetJob, rounds: int, seed: int) -> Outcome:
        """Starts again without each variant that takes the worker down. Raises CannotRun."""
        if snippet.is_isolated:
            self.stop()
        faults: dict[str, dict[str, Any]] = {}
        while True:
            process, connection = self._start()
            connection.send((snippet, rounds, seed, faults))
            kind, *content = self._watch(snippet, process, connection)
            if kind != "done" or snippet.is_isolated:
                self.stop()
            if kind == "done":
                return Outcome(*content)
            if kind == "skip":
                raise CannotRun(*content)
            faults[content[0]] = content[1]

    def _watch(self, snippet: SnippetJob, process: BaseProcess, connection: Connection) -> Any:
        patience: dict[str | None, int] = {
            each.name: _patience_with(each, bool(self.job.emulates)) for each in snippet.variants
        }
        variant, case = None, None
        while True:
            limit = self.hang_seconds * patience.get(variant, PATIENCE_FACTOR)
            if not connection.poll(limit):
                code = "hang"
                message = (
                    f"no progress for {limit:g} s. Check barrier counts, phases and byte counts."
                )
                break
            try:
                report = connection.recv()
            except (EOFError, OSError):
                process.join(60)
                status = process.exitcode or 0
                if -status in (signal.SIGKILL, signal.SIGTERM):
                    message = "the worker was killed from outside, perhaps for lack of memory"
                    return "skip", "worker-killed", message
                cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
                code, message = "crash", f"it took the worker down ({cause})"
                break
            if report[0] != "step":
                return report
            _, variant, case = report
        if variant is None:
            return "skip", code, f"outside any kernel, {message.split('.')[0]}"
        return "fault", variant, {"code": code, "message": message, "case": case}
