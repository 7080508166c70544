"""What a bundle asks the runner to do. Paths are relative to the bundle."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

JOB_FORMAT = 1
# Raise this when a change to the timer or the checks would change results.
METHOD = 1
DEFAULT_ROUNDS = 21
MODEL_PTX = "lib/model.ptx"


@dataclass(frozen=True)
class ExtensionJob:
    """For a variant that builds a torch extension. All but `key` are for a source in C++."""

    key: str
    """The same for the same code."""
    flags: list[str] = field(default_factory=list)
    include_folders: list[str] = field(default_factory=list)
    parameters: list[str] | None = None


@dataclass(frozen=True)
class VariantJob:
    name: str
    fingerprint: str
    problem: str
    is_ceiling: bool
    driver: str | None
    source: str | None
    entry: str | None
    baseline: str | None
    own_kernels: list[str]
    args: dict[str, Any]
    tolerance: float
    flops_per_clock_per_sm: int | None
    cache: str
    cases: list[str]
    check_cases: list[str]
    refuses: list[str]
    may_refuse: bool = False
    target: str | None = None
    code: dict[str, Any] | None = None
    language: str = "python"
    keywords: dict[str, Any] = field(default_factory=dict)
    cubins: str | None = None
    examples: list[list[Any]] = field(default_factory=list)
    # The inputs that a hard case changes, and the problem's function that sets the error allowed.
    hard_inputs: list[str] = field(default_factory=list)
    vendor: str | None = None
    hard_cases: list[str] = field(default_factory=list)
    extension: ExtensionJob | None = None
    is_for_task: bool = False
    """Its problem is derived from a reference, so its work is only an estimate."""
    packages: list[str] = field(default_factory=list)
    """What a baseline needs beside torch, as NAME==VERSION."""

    @property
    def all_cases(self) -> list[str]:
        return self.check_cases + self.hard_cases + self.cases

    @property
    def cpp_extension(self) -> ExtensionJob | None:
        """Its extension, unless a Python file loads that."""
        return None if (self.source or "").endswith(".py") else self.extension

    @property
    def is_native(self) -> bool:
        return self.source is not None and self.source.endswith(".so")


@dataclass(frozen=True)
class ProgramJob:
    name: str
    fingerprint: str
    path: str
    folder: str


@dataclass(frozen=True)
class SnippetJob:
    name: str
    problem: str | None
    module_folders: list[str]
    timing: str
    # Code that may misbehave gets a worker of its own.
    is_isolated: bool
    parameters: dict[str, dict[str, Any]]
    variants: list[VariantJob] = field(default_factory=list)
    programs: list[ProgramJob] = field(default_factory=list)


@dataclass(frozen=True)
class Job:
    format: int
    id: str
    architecture: str
    cuda_major: int
    versions: dict[str, str]
    snippets: list[SnippetJob]
    emulates: str | None = None
    """The architecture that its kernels were written for, if they run under the model of it."""

    @property
    def packages(self) -> list[str]:
        return [name for each in self.snippets for v in each.variants for name in v.packages]


def read_job(bundle: Path) -> Job:
    job = json.loads((bundle / "job.json").read_text())
    for snippet in job["snippets"]:
        for variant in snippet["variants"]:
            if extension := variant.get("extension"):
                variant["extension"] = ExtensionJob(**extension)
        snippet["variants"] = [VariantJob(**variant) for variant in snippet["variants"]]
        snippet["programs"] = [ProgramJob(**program) for program in snippet["programs"]]
    return Job(**job | {"snippets": [SnippetJob(**snippet) for snippet in job["snippets"]]})
