"""What the tracing process is asked to compile."""

from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from kwiki.model.language import TRACED
from kwiki.runner.modules import load_module

# What a builder leaves to be linked, if its product is a library.
LINKED = ("entry.cpp", "dsl.o", "runtime.a")
OPENED, OUTCOME = "opened.json", "outcome.json"
_DSL_RUNTIME = "nvidia_cutlass_dsl/cu13/lib/libcuda_dialect_runtime_static.a"


def dsl_runtime() -> str:
    return str(metadata.distribution(TRACED["cute-dsl"].package).locate_file(_DSL_RUNTIME))


@dataclass(frozen=True)
class Request:
    language: str
    source: str
    import_folders: list[str]
    entry: str
    keywords: dict[str, Any]
    examples: list[list[Any]]
    target: str
    with_lines: bool = field(default=False, kw_only=True)
    """Asks cuTile for line information, without which it keeps no PTX."""

    @property
    def capability(self) -> int:
        """90 for sm_90a."""
        return int(self.target.removeprefix("sm_").rstrip("af"))

    def load_entry(self) -> Any:
        return getattr(load_module(Path(self.source)), self.entry)

    def owns(self, file: object) -> bool:
        """Whether it is one of the snippet's files, and not a library's."""
        return isinstance(file, str) and file.startswith(
            tuple(f"{folder}/" for folder in self.import_folders)
        )


@dataclass(frozen=True)
class Rehearsal(Request):
    """With no examples: the problem gives the arguments."""

    problem: str
    case: dict[str, Any]
    arguments: dict[str, Any]
    parameters: str
    """The entry's, as Python writes them, from this line of the source."""
    line: int


@dataclass
class Outcome:
    is_bound: bool = False
    error: str | None = None
    """As a compiler writes one."""
    obstacle: str | None = None
    """What stopped the rehearsal, through no sure fault of the code."""
