"""The one place where data becomes terminal text or JSON."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kwiki.findings import Finding

_STATUS_COLOURS = {
    **dict.fromkeys(("measured", "compiled", "computed"), "green"),
    **dict.fromkeys(("emulated", "inconclusive", "unmeasured"), "yellow"),
    **dict.fromkeys(("stale", "failed"), "bold red"),
}


def _printable(text: str) -> str:
    """Users' text must not be able to drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text)


def print_json(data: Any) -> None:
    say(json.dumps(data, indent=2))


def say(text: str, to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    try:
        print(_printable(text), file=stream, flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough, which must not change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def print_findings(findings: Iterable[Finding], root: Path | None, to_stderr: bool = False) -> None:
    for finding in findings:
        say(finding.as_text(root), to_stderr)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        styles = (_STATUS_COLOURS.get(cell.partition(" ")[0], "") for cell in row)
        table.add_row(*map(Text, map(_printable, row), styles))
    # In a pipe or a log, each row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; elsewhere a line now and then, so that a long build shows life."""
    if not sys.stderr.isatty():
        last_line = time.monotonic()

        def log(done: int, total: int) -> None:
            nonlocal last_line
            if time.monotonic() - last_line > 15:
                last_line = time.monotonic()
                say(f"{label}: {done} of {total}", to_stderr=True)

        yield log
        return

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
