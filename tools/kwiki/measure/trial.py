"""Measures a snippet that is not evidence, such as a user's kernel or a sweep."""

from pathlib import Path

from kwiki.build.pipeline import SnippetBuild
from kwiki.evidence.store import Evidence, read_results
from kwiki.findings import UsageError
from kwiki.measure.carry import knowing_code
from kwiki.measure.local import Runner, run_here
from kwiki.model.evidence import GpuRecord, ResultFile
from kwiki.runner.cuda import Device


def _record_of(results: ResultFile, name: str) -> GpuRecord:
    if skip := results.skipped.get(name):
        raise UsageError(
            f"it could not run: {skip.code}: {skip.message}", "mend that and run it again"
        )
    if name not in results.records:
        raise UsageError(
            f'these results have nothing for "{name}"', "pass the bundle's own result file"
        )
    return results.records[name]


def run_trial(
    build: SnippetBuild, device: Device, waiting: Runner | None = None, emulate: bool = False
) -> GpuRecord:
    results = run_here([build], device, is_trusted=False, waiting=waiting, emulate=emulate)
    return _record_of(results, build.snippet.name)


def read_trial(path: Path, name: str) -> GpuRecord:
    return _record_of(read_results(path), name)


def require_same_code(build: SnippetBuild, record: GpuRecord) -> None:
    current = knowing_code(Evidence(build.snippet), build, record).current_runs(record)
    if changed := [name for name in record.variants if name not in current]:
        message = f"these results are for other code or other cases: {', '.join(changed[:5])}"
        raise UsageError(message, "pass the options that made the bundle, or bundle and run again")
