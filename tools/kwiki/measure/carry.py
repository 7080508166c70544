"""Holds a snippet's records against the code that is built now, and carries them forward."""

from dataclasses import dataclass, field, replace

from kwiki.build.identity import built_code
from kwiki.build.pipeline import SnippetBuild
from kwiki.evidence.store import Evidence
from kwiki.model.evidence import BuiltCode, GpuRecord, VariantRun

# Matches no fingerprint, so that commands with no compiler also find the run stale.
_OF_OTHER_CODE = "of other code"


@dataclass
class Carried:
    evidence: Evidence
    kept: list[str] = field(default_factory=list)
    """Variants whose stale runs are current again."""
    lost: dict[str, str] = field(default_factory=dict)
    """Variants whose runs stay stale, and why."""


def knowing_code(evidence: Evidence, build: SnippetBuild, *records: GpuRecord) -> Evidence:
    """The evidence, now able to tell where these records, or its own, are of other code."""
    built: dict[tuple[str, str], BuiltCode] = {}
    for record in records or evidence.records.values():
        architecture = record.architecture
        for name in record.variants.keys() & build.snippet.variants.keys():
            target = build.snippet.variants[name].target_for(architecture)
            if code := built_code(build, name, target):
                built[name, architecture] = code
    return replace(evidence, built=built)


def _why_not_the_same(recorded: BuiltCode | None, now: BuiltCode) -> str | None:
    if recorded is None:
        return "the record has no digest of its code"
    if recorded.unbuilt != now.unbuilt:
        return "a driver, problem, case, flag or Python source changed"
    is_same_host = not now.host or any(each in recorded.host.values() for each in now.host.values())
    if recorded.device == now.device and is_same_host:
        return None
    if recorded.compiler != now.compiler:
        return f"it takes {recorded.compiler} to compare the code"
    if recorded.device != now.device:
        return "the device code changed"
    if not recorded.host.keys() & now.host.keys():
        return f"it takes {' or '.join(recorded.host)} to compare the host code"
    return "the host code changed"


def _renewed(run: VariantRun, now: BuiltCode, fingerprint: str) -> VariantRun:
    """Each g++ that has seen this code keeps its digest."""
    code = now.model_copy(update={"host": (run.code.host if run.code else {}) | now.host})
    return run.model_copy(update={"fingerprint": fingerprint, "code": code})


def _is_unedited(recorded: BuiltCode | None, now: BuiltCode) -> bool:
    """Whether a current run may take these digests, though it has none to compare them with."""
    return recorded is None or (recorded.compiler, recorded.sources) == (now.compiler, now.sources)


def carry_forward(evidence: Evidence) -> Carried:
    """Only fingerprints and digests change. It takes evidence from `knowing_code`."""
    carried, records = Carried(evidence), {}
    for key, record in evidence.records.items():
        current, runs = evidence.current_runs(record), dict(record.variants)
        for name, run in record.variants.items():
            if (now := evidence.built.get((name, record.architecture))) is None:
                continue
            reason = _why_not_the_same(run.code, now)
            if reason is None or (name in current and _is_unedited(run.code, now)):
                runs[name] = _renewed(run, now, evidence.run_fingerprints[name])
            elif name not in current:
                carried.lost[name] = reason
                if run.fingerprint == evidence.run_fingerprints[name] and now.contradicts(run.code):
                    runs[name] = run.model_copy(update={"fingerprint": _OF_OTHER_CODE})
        records[key] = record.model_copy(update={"variants": runs})
        carried.kept += [n for n in evidence.current_runs(records[key]) if n not in current]
    carried.evidence = evidence.with_records(records.values())
    return carried
