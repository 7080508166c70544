"""Makes this process's Triton compile for Blackwell, and run the result under the model."""

import hashlib
import importlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from kwiki.emulator.assemble import assemble

_CAPABILITY = 100


def emulate_triton(model: str) -> None:
    """`model` is the PTX of the model. Calling this again changes nothing."""
    compiler: Any = importlib.import_module("triton.backends.nvidia.compiler")
    driver = importlib.import_module("triton.runtime").driver.active
    if driver.get_current_target().arch == _CAPABILITY and hasattr(driver, "kwiki_emulates"):
        return
    target = replace(driver.get_current_target(), arch=_CAPABILITY)
    driver.get_current_target, driver.kwiki_emulates = lambda: target, True

    def make_cubin(backend: Any, ptx: str, metadata: Any, options: Any, capability: int) -> bytes:
        flags = [] if options.enable_fp_fusion else ["--fmad=false"]
        return assemble(ptx, model, Path(compiler.get_ptxas(capability).path), flags)

    # Triton's cache must keep these cubins apart from real ones, and from another model's.
    sources = [path.read_text() for path in sorted(Path(__file__).parent.glob("*.py"))]
    digest = hashlib.sha256("".join([model, *sources]).encode()).hexdigest()
    backend_hash = compiler.CUDABackend.hash
    compiler.CUDABackend.hash = lambda backend: f"{backend_hash(backend)}-{digest}"
    compiler.CUDABackend.make_cubin = make_cubin
