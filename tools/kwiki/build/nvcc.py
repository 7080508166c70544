"""Builds one CUDA or CuTe source for one target."""

import shlex
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

from kwiki.build.cache import Entry, cached_build
from kwiki.build.gcc import Compilation, plain_scratch, site_of, surroundings
from kwiki.build.inputs import Reads, Site
from kwiki.build.reports import KernelReport, read_kernels
from kwiki.build.toolchain import Toolchain
from kwiki.build.tools import CompileError, demangled, run_tool
from kwiki.corpus.snippets import ResolvedVariant
from kwiki.emulator import EMULATED_ARCHITECTURE
from kwiki.evidence.fingerprint import build_fingerprint
from kwiki.model.base import Scalar, Target, TargetName, architecture_of
from kwiki.model.language import LIBRARY, USING_CUTLASS

_STANDARD = "-std=c++20"
COMMON_FLAGS = (_STANDARD, "-O3")
# Raise this when the report's shape or the way it is read changes.
_REPORT_VERSION = 2
Report = dict[str, Any]


@dataclass(frozen=True)
class Binary:
    """A library and its kernels; or, where rejection was expected, the compiler's message."""

    library: Path
    kernels: dict[str, KernelReport]
    exports: list[str]
    error: str | None
    sources: str = ""
    """A digest of the files that the compiler read."""


def c_literal(value: Scalar) -> str:
    return str(int(value)) if isinstance(value, bool) else str(value)


def best_target(architecture: str) -> Target:
    """With the `a` suffix where there is one, since wgmma and tcgen05 need it."""
    known: tuple[Target, ...] = get_args(TargetName)
    targets = [target for target in known if architecture_of(target) == architecture]
    return max(targets, key=lambda target: target.endswith("a"))


def source_flags(variant: ResolvedVariant, target: Target) -> list[str]:
    """The flags that belong to the code, as opposed to this machine's paths."""
    flags = [*COMMON_FLAGS, "-gencode", f"arch=compute_{target[3:]},code={target}"]
    flags += ["--expt-relaxed-constexpr"] if variant.language in USING_CUTLASS else []
    flags += [f"-D{name}={c_literal(value)}" for name, value in variant.spec.defines.items()]
    return flags + variant.spec.flags


def extension_flags(variant: ResolvedVariant, architecture: str, uses_headers: bool) -> list[str]:
    """Torch chooses the C++ standard, unless the wiki's headers need theirs."""
    flags = source_flags(variant, best_target(architecture))
    return [shlex.quote(flag) for flag in flags if uses_headers or flag != _STANDARD]


def _site(toolchain: Toolchain, variant: ResolvedVariant) -> Site:
    assert variant.source
    return site_of(toolchain, variant.shared, variant.source, variant.language)


def kept_for_model(target: Target) -> list[str]:
    """The files that a build keeps so that the model can run it."""
    return ["*.ptx"] if architecture_of(target) == EMULATED_ARCHITECTURE else []


def build_key(toolchain: Toolchain, variant: ResolvedVariant, target: Target) -> tuple[Any, ...]:
    """All that is known before the compiler has said what it reads."""
    assert variant.source
    flags = source_flags(variant, target)
    return (
        _REPORT_VERSION,
        variant.source.name,
        build_fingerprint(variant),
        *flags,
        surroundings(_site(toolchain, variant), flags),
        toolchain.version,
        toolchain.host_version,
        variant.spec.expect.on(target).error,
        *kept_for_model(target),
    )


def expected_rejection(variant: ResolvedVariant, target: Target, error: CompileError) -> Report:
    """Raises the error again unless the manifest expects it."""
    expected = variant.spec.expect.on(target).error
    if expected is None or expected not in str(error):
        raise error
    return {"kernels": {}, "exports": [], "error": str(error)[:2000]}


def binary_of(entry: Entry, product: str) -> Binary:
    report = entry.report
    kernels = {symbol: KernelReport(**fields) for symbol, fields in report["kernels"].items()}
    library = entry.folder / product
    return Binary(library, kernels, report["exports"], report["error"], entry.sources)


def library_command(toolchain: Toolchain, home: Path, scratch: Path) -> list[Any]:
    """Builds LIBRARY in `scratch` from the files that follow. `home` leads to the toolkit."""
    nvcc, runtime = (
        home / path.relative_to(toolchain.home)
        for path in (toolchain.nvcc, toolchain.runtime_library)
    )
    return [
        *(nvcc, "-o", scratch / LIBRARY, "--keep", "--keep-dir", scratch),
        # Unique symbols would be shared between the libraries of different variants.
        *("-shared", "-Xcompiler", "-fPIC,-fno-gnu-unique", "-Xlinker", "-Bsymbolic"),
        # With a section for each, the objects show which functions and data a launcher uses.
        *("-Xcompiler", "-ffunction-sections,-fdata-sections"),
        *("-cudart", "none", f"-L{runtime.parent}", f"-l:{runtime.name}"),
    ]


def keep_products(scratch: Path, folder: Path, target: Target) -> None:
    """The library, and the objects and cubins that went into it."""
    for pattern in (LIBRARY, "*.o", "*.cubin", *kept_for_model(target)):
        for path in scratch.glob(pattern):
            shutil.copy(path, folder)


def _report(toolchain: Toolchain, library: Path, log: str) -> Report:
    has_kernels = "Compiling entry function" in log
    dump = [toolchain.program("cuobjdump"), "-sass", library]
    kernels = read_kernels(log, run_tool(toolchain, dump)[0] if has_kernels else "")
    for kernel, name in zip(kernels.values(), demangled(toolchain, [*kernels]), strict=True):
        kernel.name = name
    symbols, _ = run_tool(toolchain, ["nm", "-D", "--defined-only", library])
    exports = [line.split()[-1] for line in symbols.splitlines() if " T " in line]
    return {
        "kernels": {symbol: asdict(kernel) for symbol, kernel in kernels.items()},
        "exports": [name for name in exports if not name.startswith("_")],
        "error": None,
    }


def compile_variant(toolchain: Toolchain, variant: ResolvedVariant, target: Target) -> Binary:
    """Raises CompileError unless the manifest expects that very error."""
    site = _site(toolchain, variant)

    def make(folder: Path) -> tuple[Report, Reads | None]:
        assert variant.source
        with plain_scratch() as scratch:
            run = Compilation(toolchain, site, variant.source, scratch)
            command = [
                *library_command(toolchain, run.folders["toolkit"], scratch),
                *(run.source, *source_flags(variant, target), *run.include_flags),
                *("-Xcompiler", ",".join(run.host_flags), "-Xptxas", "-v", "-Xlinker", "--trace"),
            ]
            try:
                log = run.run(command)
            except CompileError as error:
                return expected_rejection(variant, target, error), run.reads(variant.spec.flags)
            keep_products(scratch, folder, target)
            return _report(toolchain, scratch / LIBRARY, log), run.reads(variant.spec.flags)

    return binary_of(cached_build(build_key(toolchain, variant, target), site, make), LIBRARY)
