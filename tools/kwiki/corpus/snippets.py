"""A snippet, with every default of its manifest filled in."""

from dataclasses import dataclass, field
from pathlib import Path

from kwiki.corpus.code import Shared
from kwiki.corpus.problems import Problem
from kwiki.corpus.yaml_reader import Document
from kwiki.emulator import MODEL_FAULT, SUSPECT_DESCRIPTOR
from kwiki.findings import Finding
from kwiki.model.base import Target, architecture_of
from kwiki.model.language import TRACED, Language, Traced
from kwiki.model.snippet import Manifest, Variant

MANIFEST_NAME = "snippet.yaml"


@dataclass(frozen=True)
class ResolvedVariant:
    name: str
    spec: Variant
    language: Language
    source: Path | None
    targets: list[Target]
    problem: Problem | None
    driver: Path | None
    cases: list[str]
    check_cases: list[str]
    shared: Shared
    may_refuse: bool = False
    """A refusal of any case is then noted, instead of being a fault."""
    hard_cases: list[str] = field(default_factory=list)

    @property
    def hard_inputs(self) -> list[str]:
        hard = self.problem and self.problem.constants.HARD_DATA
        return hard.inputs if hard else []

    @property
    def vendor(self) -> str | None:
        """The problem's function whose error on hard data sets this variant's limit."""
        hard = self.problem and self.problem.constants.HARD_DATA
        vendors = hard.vendors if hard else {}
        return vendors.get(self.spec.tolerance, vendors.get("default"))

    @property
    def packages(self) -> list[str]:
        """What a baseline needs beside torch."""
        known = self.problem.constants.PACKAGES if self.problem else {}
        return known.get(self.spec.baseline or "", [])

    @property
    def entry_files(self) -> list[Path]:
        paths = (self.source, self.driver, self.problem.path if self.problem else None)
        return [path for path in paths if path]

    @property
    def is_compiled(self) -> bool:
        return self.source is not None and self.language != "python"

    @property
    def traced(self) -> Traced | None:
        return TRACED.get(self.language)

    @property
    def uses_nvcc(self) -> bool:
        return self.is_compiled and not self.traced and not self.spec.probe

    @property
    def is_runnable(self) -> bool:
        return self.problem is not None and bool(self.spec.entry or self.spec.baseline)

    def target_for(self, architecture: str) -> Target | None:
        """The build that a GPU of this architecture runs."""
        fitting = (t for t in self.targets if architecture_of(t) == architecture)
        return next((t for t in fitting if not self.spec.expect.on(t).error), None)

    def runs_on(self, architecture: str) -> bool:
        runs_anywhere = not self.is_compiled and not self.targets
        return self.is_runnable and (runs_anywhere or self.target_for(architecture) is not None)

    @property
    def needs_model(self) -> bool:
        """It is wrong on purpose, in a way that only the model reports. No real GPU runs it."""
        return self.spec.fault in (MODEL_FAULT, SUSPECT_DESCRIPTOR)

    def takes_part(self, architecture: str, is_emulated: bool = False) -> bool:
        """In a run on this architecture, or under its model, where no vendor's library runs."""
        is_left_out = bool(self.spec.baseline) if is_emulated else self.needs_model
        return self.runs_on(architecture) and not is_left_out

    @property
    def emulated_cases(self) -> list[str]:
        """The model is slow, so it leaves out the timed cases unless there are no others."""
        return [case for case in self.check_cases or self.cases if case not in self.spec.refuses]


@dataclass(frozen=True)
class ResolvedProgram:
    name: str
    source: Path
    language: Language
    reads: list[Path]


@dataclass
class Snippet:
    name: str
    manifest: Manifest
    document: Document
    shared: Shared
    problem: Problem | None
    cases: list[str]
    variants: dict[str, ResolvedVariant] = field(default_factory=dict)
    programs: dict[str, ResolvedProgram] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.document.path.parent

    @property
    def runnable(self) -> list[ResolvedVariant]:
        return [variant for variant in self.variants.values() if variant.is_runnable]

    @property
    def recommended(self) -> ResolvedVariant | None:
        return self.variants.get(self.manifest.recommended or "")

    @property
    def yardstick(self) -> str | None:
        """The variant that tables compare with: the first vendor baseline, else the first."""
        own = [variant for variant in self.runnable if not variant.spec.problem]
        return next((v.name for v in sorted(own, key=lambda v: not v.spec.baseline)), None)

    @property
    def files(self) -> list[Path]:
        """Everything that a reader needs to build and run it, shared headers and problem too."""
        starts = {(v.shared, path): None for v in self.variants.values() for path in v.entry_files}
        found = [path for shared, start in starts for path in shared.files_of(start)]
        found += [path for p in self.programs.values() for path in self.shared.files_of(p.source)]
        read = [path for program in self.programs.values() for path in program.reads]
        return list(dict.fromkeys([*found, *read]))

    def finding(self, variant: str, code: str, message: str, fix: str) -> Finding:
        return self.document.finding(("variants", variant), code, message, fix)
