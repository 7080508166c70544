"""Just enough of PTX's syntax to find functions and their instructions, and to keep the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
_FUNCTION = re.compile(
    r"\.(entry|func)\b\s*(?:\.attribute\s*\(.*?\)\)\s*)?(?:\([^)]*\)\s*)?([\w$]+)"
)
# In a body. `.loc` is the one directive there that no semicolon ends.
_STATEMENT = re.compile(
    r"""
      \.loc\b[^\n]* | \.[^;]*; | [\w$%]+\s*:(?!:)
    | (?P<instruction>
        (?:@\s*(?P<guard>!?\s*[\w$%]+)\s+)?
        (?P<opcode>[a-z](?:[\w.]|::)*)
        (?P<operands>[^;]*);
      )
    """,
    re.VERBOSE,
)


class Unsupported(Exception):
    """The PTX needs something that the model lacks. The message names it."""


@dataclass(frozen=True)
class Instruction:
    opcode: str
    operands: tuple[str, ...] = ()
    guard: str | None = None
    """The predicate, with its `!` if it has one."""

    @property
    def modifiers(self) -> list[str]:
        return self.opcode.split(".")[1:]

    def __str__(self) -> str:
        guard = f"@{self.guard} " if self.guard else ""
        return f"{guard}{self.opcode} {', '.join(self.operands)}".rstrip() + ";"


@dataclass(frozen=True)
class Function:
    name: str
    is_kernel: bool
    start: int
    end: int
    """The body lies between these two places in the text, without its braces."""


def without_comments(text: str) -> str:
    """Every line keeps its number."""

    def kept(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith('"') else " " + "\n" * match[0].count("\n")

    return _STRING_OR_COMMENT.sub(kept, text)


def split_list(text: str) -> tuple[str, ...]:
    """At the commas that no bracket encloses."""
    items, depth, start = [], 0, 0
    for mark in re.finditer(r"[][(){},]", text):
        depth += (mark[0] in "[({") - (mark[0] in "])}")
        if mark[0] == "," and depth == 0:
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    return (*items, text[start:].strip()) if text.strip() else ()


def inside(operand: str) -> tuple[str, ...]:
    """The items of a vector or of an address."""
    return split_list(operand[1:-1]) if operand[0] in "[{" else (operand,)


def functions(text: str) -> Iterator[Function]:
    """Those that have a body, in text without comments."""
    masked = _STRING_OR_COMMENT.sub(lambda match: " " * len(match[0]), text)
    masked = re.sub(r"\.pragma[^;]*;", lambda match: " " * len(match[0]), masked)
    marks = re.compile(r"[{};]")
    for header in _FUNCTION.finditer(masked):
        opening = marks.search(masked, header.end())
        if opening is None or opening[0] != "{":
            continue
        depth = 0
        for mark in marks.finditer(masked, opening.start()):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if depth == 0:
                yield Function(header[2], header[1] == "entry", opening.end(), mark.start())
                break


def instructions(body: str) -> Iterator[tuple[Instruction, int, int]]:
    """Each with the places where it starts and ends."""
    for match in _STATEMENT.finditer(body):
        if match["instruction"]:
            guard = match["guard"] and "".join(match["guard"].split())
            found = Instruction(match["opcode"], split_list(match["operands"]), guard)
            yield found, match.start(), match.end()
