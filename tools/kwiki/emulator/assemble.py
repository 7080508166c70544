"""Assembles Blackwell PTX for Hopper."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kwiki.emulator.rewrite import rewrite
from kwiki.emulator.syntax import Unsupported

# Launch bounds override the limit on registers. A kernel without them may have 1024 threads.
_FLAGS = ("-arch=sm_90a", "-O1", "--maxrregcount=64")
_ERROR = re.compile(r"(?:error|fatal)\s*: (.*)")


def assemble(ptx: str, model: str, ptxas: Path, flags: Sequence[str] = ()) -> bytes:
    """The cubin. Raises Unsupported for what neither the model nor Hopper has."""
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = Path(folder) / "kernel.ptx", Path(folder) / "kernel.cubin"
        source.write_text(rewrite(ptx, model))
        command = [str(ptxas), *_FLAGS, *flags, str(source), "-o", str(cubin)]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode:
            errors = [*dict.fromkeys(_ERROR.findall(run.stderr))] or [run.stderr.strip()]
            raise Unsupported(f"the model lacks something that Hopper lacks too: {errors[0]}")
        return cubin.read_bytes()
