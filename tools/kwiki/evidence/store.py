"""Reads and writes a snippet's evidence files."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from kwiki.corpus.snippets import Snippet
from kwiki.evidence.fingerprint import (
    accepted_digests,
    compile_fingerprint,
    program_fingerprint,
    run_fingerprint,
)
from kwiki.files import MIB, read_text
from kwiki.findings import Finding, FindingError, FindingsError
from kwiki.model.evidence import (
    BuiltCode,
    CompiledVariant,
    ComputedValues,
    GpuRecord,
    HostRecord,
    ResultFile,
    VariantRun,
)
from kwiki.runner.sealed import unseal, write_sealed

# Raising this makes every record of an older method stale.
OLDEST_ACCEPTED_METHOD = 1
MAX_EVIDENCE_BYTES = 32 * MIB
HOST = "host"

RecordT = TypeVar("RecordT", bound=BaseModel)


def _read_other_files(
    old: CompiledVariant | ComputedValues, new: CompiledVariant | ComputedValues
) -> bool:
    return old.read is not None and old.read.read_other_files_than(new.read)


def _has_other_facts(old: CompiledVariant, new: CompiledVariant) -> bool:
    return any(new.targets.get(target, facts) != facts for target, facts in old.targets.items())


@dataclass
class Evidence:
    """A snippet's records, and which parts of them describe the code as it is now."""

    snippet: Snippet
    host: HostRecord | None = None
    gpus: dict[str, GpuRecord] = field(default_factory=dict)
    foreign: list[Finding] = field(default_factory=list)
    """Files that are intact but were not read, and so must not be written over."""
    built: dict[tuple[str, str], BuiltCode] = field(default_factory=dict)
    """What a compiler made just now, if one ran, by variant and architecture."""
    rebuilt: HostRecord | None = None
    """Likewise, the facts and values."""
    emulated: dict[str, GpuRecord] = field(default_factory=dict)
    """Runs under a model. They are kept apart, so that none can pass for a GPU's."""

    @property
    def records(self) -> dict[str, GpuRecord]:
        """Of both kinds, by their keys."""
        return self.gpus | self.emulated

    def with_records(self, records: Iterable[GpuRecord]) -> "Evidence":
        merged = self.records | {record.key: record for record in records}
        return replace(
            self,
            gpus={key: record for key, record in merged.items() if not record.emulates},
            emulated={key: record for key, record in merged.items() if record.emulates},
        )

    def standing_runs(self, record: GpuRecord) -> dict[str, VariantRun]:
        """The current runs, but for emulated ones that a real GPU of that kind has made too."""
        real = [each for each in self.gpus.values() if each.architecture == record.emulates]
        outranked = {name for each in real for name in self.current_runs(each)}
        return {n: run for n, run in self.current_runs(record).items() if n not in outranked}

    @cached_property
    def run_fingerprints(self) -> dict[str, str]:
        return {each.name: run_fingerprint(self.snippet, each) for each in self.snippet.runnable}

    def path(self, name: str) -> Path:
        return self.snippet.folder / "evidence" / f"{name}.json"

    def current_runs(self, record: GpuRecord) -> dict[str, VariantRun]:
        """In the manifest's order."""
        if record.method < OLDEST_ACCEPTED_METHOD:
            return {}
        return {
            name: record.variants[name]
            for name in self.run_fingerprints
            if name in record.variants
            and self._has_same_source(name, record)
            and self._has_same_target(name, record)
            and not self._is_of_other_code(name, record)
        }

    def _has_same_source(self, name: str, record: GpuRecord) -> bool:
        recorded, variant = record.variants[name].fingerprint, self.snippet.variants[name]
        return recorded == self.run_fingerprints[name] or recorded in (
            run_fingerprint(self.snippet, variant, each) for each in accepted_digests(self.snippet)
        )

    def _is_of_other_code(self, name: str, record: GpuRecord) -> bool:
        now = self.built.get((name, record.architecture))
        return now is not None and now.contradicts(record.variants[name].code)

    def _has_same_target(self, name: str, record: GpuRecord) -> bool:
        """Not part of the fingerprint, because adding another architecture must stale nothing."""
        target = self.snippet.variants[name].target_for(record.architecture)
        return record.variants[name].target in (None, target)

    def current_compile(self, variant: str) -> CompiledVariant | None:
        compiled = self.host.compiled.get(variant) if self.host else None
        if compiled is None or variant not in self.snippet.variants:
            return None
        now = self.rebuilt.compiled.get(variant) if self.rebuilt else None
        if now and _read_other_files(compiled, now) and _has_other_facts(compiled, now):
            return None
        accepted = (
            compile_fingerprint(self.snippet.variants[variant], each)
            for each in accepted_digests(self.snippet)
        )
        return compiled if compiled.fingerprint in accepted else None

    def current_values(self, program: str) -> ComputedValues | None:
        computed = self.host.computed.get(program) if self.host else None
        if computed is None or program not in self.snippet.programs:
            return None
        now = self.rebuilt.computed.get(program) if self.rebuilt else None
        if now and _read_other_files(computed, now) and computed.values != now.values:
            return None
        fingerprint = program_fingerprint(self.snippet, self.snippet.programs[program])
        return computed if computed.fingerprint == fingerprint else None

    def save(self, record: GpuRecord | HostRecord) -> Path:
        path = self.path(record.key if isinstance(record, GpuRecord) else HOST)
        if in_the_way := [finding for finding in self.foreign if finding.path == path]:
            raise FindingsError(in_the_way)
        data = {"format": record.format} | record.model_dump(mode="json", exclude_defaults=True)
        write_sealed(path, data)
        return path


def read_sealed(path: Path, model: type[RecordT], remedy: str) -> RecordT:
    """Raises FindingError, with `remedy` as the fix, unless the file is as the tool wrote it."""
    try:
        data = json.loads(read_text(path, MAX_EVIDENCE_BYTES))
    except (ValueError, RecursionError) as error:
        message = "this is cut off, or is not JSON"
        line = getattr(error, "lineno", 1)
        raise FindingError(path, line, "broken-evidence", message, remedy) from error
    if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > 1:
        message = f"this kwiki cannot read format {data['format']}"
        raise FindingError(path, 1, "unknown-format", message, "upgrade kwiki")
    content = unseal(data)
    if content is None:
        message = "its checksum does not match, so it was edited or kwiki did not write it"
        raise FindingError(path, 1, "edited-evidence", message, remedy)
    try:
        return model.model_validate(content)
    except ValidationError as error:
        detail = error.errors()[0]
        place = ".".join(map(str, detail["loc"]))
        message = f"this is not the kind of file expected here ({place}: {detail['msg']})"
        raise FindingError(path, 1, "broken-evidence", message, remedy) from error


def load_snippet_evidence(snippet: Snippet, findings: list[Finding]) -> Evidence:
    evidence = Evidence(snippet)
    remedy = "restore it from git, or delete it and measure again"
    folder = snippet.folder / "evidence"
    for path in sorted([*folder.glob("[!.]*.json"), *folder.glob("emulated/[!.]*.json")]):
        try:
            if path == evidence.path(HOST):
                evidence.host = read_sealed(path, HostRecord, remedy)
            else:
                record = read_sealed(path, GpuRecord, remedy)
                if path != evidence.path(record.key):
                    origin = record.place if record.emulates else f"the GPU model {record.key}"
                    message = f"this record is from {origin}"
                    fix = f"rename it to {record.key}.json, or delete it"
                    raise FindingError(path, 1, "misplaced-evidence", message, fix)
                (evidence.emulated if record.emulates else evidence.gpus)[record.key] = record
        except FindingError as error:
            findings.append(error.finding)
            if error.finding.code in ("unknown-format", "misplaced-evidence"):
                evidence.foreign.append(error.finding)
    return evidence


def read_results(path: Path) -> ResultFile:
    """A file that a bundle's run.py wrote elsewhere."""
    return read_sealed(
        path, ResultFile, "copy it from the GPU machine again, or run the bundle again"
    )
