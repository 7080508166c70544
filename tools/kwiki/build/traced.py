"""Builds a source in a traced language for one target, in a process of its own."""

import ast
import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from kwiki.build import nvcc
from kwiki.build.cache import cached_build
from kwiki.build.gcc import plain_path, plain_scratch
from kwiki.build.inputs import Reads, Site
from kwiki.build.reports import KernelReport, read_cubin
from kwiki.build.toolchain import NotInstalled, Toolchain
from kwiki.build.tools import CompileError, run_tool
from kwiki.build.tracing.request import LINKED, OPENED, Request
from kwiki.corpus.code import imported_modules, is_triton_kernel, parse_python
from kwiki.corpus.snippets import ResolvedVariant
from kwiki.evidence.fingerprint import build_fingerprint
from kwiki.model.base import Target
from kwiki.model.language import LIBRARY, TRACED

_SETTINGS = ("PYTHONPATH", *(start for each in TRACED.values() for start in each.settings))


@cache
def compiler_version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError as error:
        fix = "add it with `pip install 'kwiki[compile]'`, on Python 3.14 or earlier"
        raise NotInstalled(f"this needs the package {package}", fix) from error


def _problem_folders(variant: ResolvedVariant) -> list[Path]:
    """A family counts only if the source imports from it, as in a bundle."""
    assert variant.source
    folders = variant.shared.problem_folders
    used = {path.parent for path in variant.shared.files_of(variant.source)}
    return [folder for folder in folders if folder in used or folder.parent not in folders]


def import_folders(variant: ResolvedVariant) -> list[str]:
    assert variant.source
    return [str(each) for each in (variant.source.parent, *_problem_folders(variant))]


def triton_kernels(paths: list[Path]) -> list[str]:
    trees = (parse_python(path) for path in paths if path.suffix == ".py")
    # CuTe DSL and Numba have a `jit` too, whose kernels get other names.
    ours = (tree for tree in trees if any("triton" in name for name in imported_modules(tree)))
    nodes = (node for tree in ours for node in ast.walk(tree))
    return [n.name for n in nodes if isinstance(n, ast.FunctionDef) and is_triton_kernel(n)]


def trace_key(toolchain: Toolchain, variant: ResolvedVariant, target: Target) -> tuple[Any, ...]:
    assert variant.source and variant.traced
    return (
        variant.traced.version,
        variant.source.name,
        build_fingerprint(variant),
        tuple(sorted(each for each in os.environ.items() if each[0].startswith(_SETTINGS))),
        len(_problem_folders(variant)),
        target,
        compiler_version(variant.traced.package),
        toolchain.version,
        variant.spec.expect.on(target).error,
        *(nvcc.kept_for_model(target) if variant.traced.product == LIBRARY else []),
    )


def read_cubins(toolchain: Toolchain, folder: Path) -> Iterator[tuple[str, KernelReport]]:
    cuobjdump = toolchain.program("cuobjdump")
    for cubin in sorted(folder.glob("*.cubin")):
        dump, _ = run_tool(toolchain, [cuobjdump, "-res-usage", "-sass", cubin])
        log = cubin.with_suffix(".log")
        yield from read_cubin(dump, log.read_text() if log.exists() else "").items()


def _link(toolchain: Toolchain, scratch: Path, folder: Path, target: Target) -> None:
    home = plain_path(toolchain.home, scratch / "toolkit")
    command = [*nvcc.library_command(toolchain, home, scratch), *(scratch / f for f in LINKED)]
    run_tool(toolchain, command, settings={"TMPDIR": str(scratch)})
    nvcc.keep_products(scratch, folder, target)


def _reads(variant: ResolvedVariant, folders: list[str], scratch: Path) -> Reads | None:
    if not (scratch / OPENED).exists():
        return None
    opened = [str(variant.source), *json.loads((scratch / OPENED).read_text())]
    counts_lines = TRACED[variant.language].counts_lines
    code = [path for path in opened if path.endswith(".py") and not counts_lines]
    searched = [*folders, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    return Reads(code, [path for path in opened if path not in code], own_folders=searched)


def trace_variant(
    toolchain: Toolchain, variant: ResolvedVariant, target: Target, with_lines: bool = False
) -> nvcc.Binary:
    """Raises CompileError unless the manifest expects that very error."""
    spec, source, entry = variant.spec, variant.source, variant.spec.entry
    language, traced = variant.language, TRACED[variant.language]
    assert source and entry
    folders = import_folders(variant)
    request = Request(
        language,
        str(source),
        folders,
        entry,
        spec.defines,
        spec.examples,
        target,
        with_lines=with_lines,
    )

    def build(scratch: Path, folder: Path) -> nvcc.Report:
        command = [sys.executable, "-B", "-P", "-m", "kwiki.build.tracing", scratch]
        # The compilers' own temporary files must not pass for the snippet's data.
        wanted = {"TMPDIR": "{scratch}"} | traced.environment
        settings = {k: text.format(scratch=scratch, target=target) for k, text in wanted.items()}
        run_tool(toolchain, command, json.dumps(asdict(request)), settings)
        if traced.product == LIBRARY:
            _link(toolchain, scratch, folder, target)
        elif traced.product:
            shutil.copy(scratch / traced.product, folder)
        kernels: dict[str, Any] = {}
        for symbol, kernel in read_cubins(toolchain, scratch):
            # The specializations of a kernel may share a symbol.
            kernels[f"{symbol}.{len(kernels)}" if symbol in kernels else symbol] = asdict(kernel)
        if not kernels:
            raise CompileError(f"error: {entry}() launched no {language} kernel")
        return {"kernels": kernels, "exports": [entry], "error": None}

    def make(folder: Path) -> tuple[nvcc.Report, Reads | None]:
        with plain_scratch() as scratch:
            try:
                report = build(scratch, folder)
            except CompileError as error:
                report = nvcc.expected_rejection(variant, target, error)
            return report, _reads(variant, folders, scratch)

    site = Site({f"import{index}": Path(f) for index, f in enumerate(folders)}, variant.shared)
    key = (*trace_key(toolchain, variant, target), *["with lines"] * with_lines)
    kept = cached_build(key, site, make)
    return nvcc.binary_of(kept, traced.product or LIBRARY)
