"""Takes results into the evidence, if they are for the code as it is now."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from kwiki.build.identity import compiler_of, reading
from kwiki.build.pipeline import SnippetBuild
from kwiki.evidence.fingerprint import compile_fingerprint, program_fingerprint
from kwiki.evidence.store import Evidence
from kwiki.findings import Finding
from kwiki.model.evidence import CompiledVariant, ComputedValues, GpuRecord, HostRecord, ResultFile


def _results_of(host: HostRecord) -> object:
    identity = {"__all__": {"fingerprint", "read"}}
    return host.model_dump(exclude={"compiled": identity, "computed": identity})


def _updated_host(
    evidence: Evidence,
    compiled: Mapping[str, CompiledVariant],
    computed: Mapping[str, ComputedValues],
) -> HostRecord | None:
    """Keeps what was not established afresh, and the old date if no result changed."""
    snippet, old = evidence.snippet, evidence.host
    compiled = {**(old.compiled if old else {}), **compiled}
    computed = {**(old.computed if old else {}), **computed}
    new = HostRecord(
        snippet=snippet.name,
        date=old.date if old else datetime.date.min,
        compiled={name: compiled[name] for name in snippet.manifest.variants if name in compiled},
        computed={name: computed[name] for name in snippet.manifest.computed if name in computed},
    )
    if new == old or not (old or new.compiled or new.computed):
        return old
    if old and _results_of(new) == _results_of(old):
        return new
    return new.model_copy(update={"date": datetime.datetime.now(datetime.UTC).date()})


def with_build(evidence: Evidence, build: SnippetBuild) -> Evidence:
    """The evidence as it would be if this build were recorded."""
    snippet = build.snippet
    compiled = {
        name: CompiledVariant(
            fingerprint=compile_fingerprint(variant),
            compiler=compiler_of(variant),
            read=reading(
                compiler_of(variant),
                variant.language,
                [binary.sources for binary in build.binaries[name].values()],
            ),
            targets=facts,
        )
        for name, variant in snippet.variants.items()
        if (facts := build.facts.get(name))
    }
    computed = {
        name: ComputedValues(
            fingerprint=program_fingerprint(snippet, snippet.programs[name]),
            read=reading("g++", snippet.programs[name].language, [build.program_sources[name]]),
            values=values,
        )
        for name, values in build.values.items()
    }
    return replace(evidence, host=_updated_host(evidence, compiled, computed))


def with_record(evidence: Evidence, record: GpuRecord | HostRecord) -> Evidence:
    if isinstance(record, HostRecord):
        return replace(evidence, host=_updated_host(evidence, {}, record.computed))
    return evidence.with_records([record])


def save_changes(old: Evidence, new: Evidence) -> list[Path]:
    changed: list[GpuRecord | HostRecord] = [
        record for key, record in new.records.items() if record != old.records.get(key)
    ]
    changed += [new.host] if new.host and new.host != old.host else []
    return [new.save(record) for record in changed]


def variants_lost(evidence: Evidence, record: GpuRecord) -> list[str]:
    """Those whose current evidence would go, if this record replaced that of its GPU model."""
    earlier, variants = evidence.records.get(record.key), evidence.snippet.variants
    return [
        name
        for name in (evidence.current_runs(earlier) if earlier else ())
        if name not in record.variants and variants[name].runs_on(record.architecture)
    ]


def _why_superseded(evidence: Evidence, record: GpuRecord | HostRecord) -> str | None:
    if isinstance(record, HostRecord) or (kept := evidence.records.get(record.key)) is None:
        return None
    if lost := variants_lost(evidence, record):
        return f"also has {', '.join(lost)}"
    covers_it = record.variants.keys() <= evidence.current_runs(kept).keys()
    if not covers_it or _moment(kept) <= _moment(record):
        return None
    return f"is from {kept.date}, " + ("a later day" if kept.date > record.date else "a later run")


def _moment(record: GpuRecord) -> tuple[datetime.date, float]:
    """Within a day, a record without a time comes first: an earlier kwiki made it."""
    return record.date, record.finished.timestamp() if record.finished else 0


def _changed_since(evidence: Evidence, record: GpuRecord | HostRecord) -> list[str]:
    if isinstance(record, HostRecord):
        candidate = replace(evidence, host=record)
        return [name for name in record.computed if candidate.current_values(name) is None]
    return [name for name in record.variants if name not in evidence.current_runs(record)]


def acceptable_records(
    results: ResultFile, path: Path, evidence: Mapping[str, Evidence], findings: list[Finding]
) -> Iterator[tuple[str, GpuRecord | HostRecord]]:
    """Each record that is for today's code, by snippet. The others leave a finding."""
    again = "bundle and run it again; other snippets are not affected"
    for name, skip in results.skipped.items():
        findings.append(Finding(path, 1, skip.code, f'"{name}" did not run: {skip.message}', again))
    records: dict[str, GpuRecord | HostRecord] = {**results.records, **results.computed}
    for name, record in records.items():
        if name not in evidence:
            message = f'it has results for "{name}", and this wiki has no such snippet that loads'
            findings.append(Finding(path, 1, "other-code", message, "check --root"))
        elif changed := _changed_since(evidence[name], record):
            message = f'"{name}" was run with other code for: {", ".join(changed)}'
            findings.append(Finding(path, 1, "other-code", message, again))
        elif reason := _why_superseded(evidence[name], record):
            message = f'"{name}" keeps its current record, which {reason}'
            fix = "leave this file out, or delete that record first"
            findings.append(Finding(path, 1, "superseded-result", message, fix))
        else:
            yield name, record
