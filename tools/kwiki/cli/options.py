"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

Root = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="KWIKI_ROOT",
        help="The wiki. Default: the enclosing checkout, else the one packaged with kwiki.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on stdout.")]
Snippets = Annotated[list[str] | None, typer.Argument(metavar="[SNIPPET]...")]
Architecture = Annotated[
    str | None,
    typer.Option("--architecture", "--arch", help="Of the GPU that will run it. Default: sm90."),
]
GpuArchitecture = Annotated[
    str | None,
    typer.Option("--architecture", "--arch", help="Default: that of this GPU, else sm90."),
]
Emulate = Annotated[
    bool,
    typer.Option("--emulate", help="Check Blackwell code on Hopper, under a model. No timing."),
]
BundleFolder = Annotated[
    Path | None, typer.Option("--bundle", metavar="DIR", help="Write a bundle to run elsewhere.")
]
ResultPath = Annotated[
    Path | None, typer.Option("--result", metavar="FILE", help="Read that bundle's result.")
]


def flag(name: str, description: str) -> Any:
    return typer.Option(name, help=description)
