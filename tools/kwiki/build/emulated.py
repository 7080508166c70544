"""Makes a Blackwell build run on Hopper: the same host code, around kernels that call the model."""

import json
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from kwiki import emulator
from kwiki.build.cache import cached
from kwiki.build.elf import read_elf
from kwiki.build.gcc import plain_path, plain_scratch
from kwiki.build.nvcc import Binary, library_command
from kwiki.build.toolchain import Toolchain
from kwiki.build.tools import run_tool
from kwiki.build.traced import trace_variant
from kwiki.build.tracing.request import dsl_runtime
from kwiki.corpus.snippets import ResolvedVariant
from kwiki.emulator.assemble import assemble
from kwiki.emulator.cutile import plain_ptx
from kwiki.emulator.syntax import Unsupported
from kwiki.model.base import Target
from kwiki.model.language import CUBINS, LIBRARY
from kwiki.runner.sealed import digest

_PACKAGE = Path(emulator.__file__).parent
_MODEL = "model.ptx"
_FATBIN = ".nv_fatbin"


@cache
def model_digest() -> str:
    """Of the model and the rewriter."""
    paths = sorted([*_PACKAGE.glob("*.py"), *_PACKAGE.glob("device/*")])
    return digest([path.read_text() for path in paths])[:12]


def _device_folder(scratch: Path) -> Path:
    return plain_path(_PACKAGE / "device", scratch / "device")


def model_ptx(toolchain: Toolchain) -> Path:
    def make(folder: Path) -> bool:
        with plain_scratch() as scratch:
            home = plain_path(toolchain.home, scratch / "toolkit")
            command = [home / toolchain.nvcc.relative_to(toolchain.home), "-std=c++20", "-ptx"]
            # Relocatable, or the functions that no kernel calls yet would be dropped.
            command += ["-rdc=true", "-arch=compute_90a", _device_folder(scratch) / "model.cu"]
            run_tool(toolchain, [*command, "-o", scratch / _MODEL], "", {"TMPDIR": str(scratch)})
            shutil.copy(scratch / _MODEL, folder)
        return True

    return cached(["model", model_digest(), toolchain.version], make)[0] / _MODEL


def _cubin(toolchain: Toolchain, ptx: str, *flags: str) -> bytes:
    return assemble(ptx, model_ptx(toolchain).read_text(), toolchain.program("ptxas"), flags)


def _only(paths: list[Path]) -> Path:
    if len(paths) != 1:
        raise Unsupported("the model takes kernels that are compiled whole, without -rdc or -dlto")
    return paths[0]


def _link(toolchain: Toolchain, scratch: Path, folder: Path, *inputs: str | Path) -> None:
    home = plain_path(toolchain.home, scratch / "toolkit")
    command = [*library_command(toolchain, home, scratch), "--no-device-link", *inputs]
    command += [_device_folder(scratch) / "packed_fp4.cpp"]
    command += ["-Xlinker", "--wrap=cudaGetDriverEntryPointByVersion"]
    run_tool(toolchain, command, settings={"TMPDIR": str(scratch)})
    shutil.copy(scratch / LIBRARY, folder)


def _from_nvcc(toolchain: Toolchain, built: Path, scratch: Path, folder: Path) -> None:
    ptx = _only(list(built.glob("*.ptx")))
    host = _only([path for path in built.glob("*.o") if "dlink" not in path.name])
    _only([host for section in read_elf(host).sections if section.name == _FATBIN])
    cubin, fatbin, patched = (scratch / f"emulated.{end}" for end in ("cubin", "fatbin", "o"))
    cubin.write_bytes(_cubin(toolchain, ptx.read_text()))
    image = f"--image3=kind=elf,sm=90a,file={cubin}"
    run_tool(toolchain, [toolchain.program("fatbinary"), "-64", f"--create={fatbin}", image])
    run_tool(toolchain, ["objcopy", f"--update-section={_FATBIN}={fatbin}", host, patched])
    _link(toolchain, scratch, folder, patched)


def _from_cute_dsl(toolchain: Toolchain, built: Path, scratch: Path, folder: Path) -> None:
    cubin, runtime = scratch / "emulated.cubin", scratch / "runtime.a"
    cubin.write_bytes(_cubin(toolchain, _only(list(built.glob("*.ptx"))).read_text()))
    runtime.symlink_to(dsl_runtime())
    hosts = [path for path in built.glob("*.o") if "dlink" not in path.name]
    copies = [shutil.copy(path, scratch / f"host{n}.o") for n, path in enumerate(hosts)]
    loader = shutil.copy(_PACKAGE / "device/other_cubin.cpp", scratch)
    flags = [f'-DCUBIN="{cubin}"', "-Xlinker", "--wrap=cudaLibraryLoadData"]
    _link(toolchain, scratch, folder, *copies, loader, runtime, *flags)


def _from_cutile(toolchain: Toolchain, built: Path, scratch: Path, folder: Path) -> None:
    """A cubin with line information holds its PTX, and the host code that makes its tensor maps."""
    builds, cubin, host = json.loads((built / CUBINS).read_text()), scratch / "k", scratch / "host"
    for build in builds:
        cubin.write_bytes(bytes.fromhex(build["cubin"]))
        sections = {section.name: section.data for section in read_elf(cubin).sections}
        ptx = plain_ptx(sections[".nv_debug_ptx_txt"])
        flags = [f"--nv-host={host}"] if host.write_bytes(sections.get(".nv.host", b"")) else []
        build["cubin"] = _cubin(toolchain, ptx, *flags).hex()
    (folder / CUBINS).write_text(json.dumps(builds))


_MAKERS: dict[str, Callable[[Toolchain, Path, Path, Path], None]] = {
    "cuda": _from_nvcc,
    "cute": _from_nvcc,
    "cute-dsl": _from_cute_dsl,
    "cutile": _from_cutile,
}


def emulated_product(
    toolchain: Toolchain, variant: ResolvedVariant, target: Target, binary: Binary
) -> Path:
    """What takes the place of the binary's library or cubins. Raises Unsupported."""
    if variant.language == "cutile":
        binary = trace_variant(toolchain, variant, target, with_lines=True)
    built = binary.library.parent

    def make(folder: Path) -> bool:
        with plain_scratch() as scratch:
            _MAKERS[variant.language](toolchain, built, scratch, folder)
        return True

    return cached(["emulated", model_digest(), built.name], make)[0] / binary.library.name
