"""Checks a snippet whose kernels call the model of tcgen05, and passes on what the model says."""

import ctypes
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from kwiki.emulator import MODEL_FAULT, SUSPECT_DESCRIPTOR
from kwiki.emulator.syntax import Unsupported
from kwiki.emulator.triton_backend import emulate_triton
from kwiki.runner import cuda
from kwiki.runner.faults import CannotRun, KernelFault
from kwiki.runner.job import MODEL_PTX, VariantJob
from kwiki.runner.loading import diverted
from kwiki.runner.session import Session

_STDOUT = 1
_SAID = re.compile(r"tcgen05 (fault|suspects): (.*)")
_LACK = "not modelled: "


def _explained(error: Exception | None, printed: str, variant: str) -> Exception | None:
    """The error, or a better one if the model has printed its cause. Its first line counts."""
    said = dict(reversed(_SAID.findall(printed)))
    fault, suspicion = said.get("fault", ""), said.get("suspects")
    if isinstance(error, Unsupported) or fault.startswith(_LACK):
        reason = f"the model lacks {fault.removeprefix(_LACK)}" if fault else error
        return CannotRun("not-modelled", f"{variant}: {reason}")
    if fault:
        has_trapped = bool(cuda.library().cuCtxSynchronize())
        return KernelFault(MODEL_FAULT, fault, spoils_worker=has_trapped)
    if suspicion and isinstance(error, KernelFault) and error.code.endswith("-output"):
        return KernelFault(SUSPECT_DESCRIPTOR, f"{suspicion}. The output is wrong: {error}")
    return error


class EmulatedSession(Session):
    @contextmanager
    def blame(self, variant: VariantJob, case: str) -> Iterator[None]:
        with super().blame(variant, case), diverted(_STDOUT) as output:
            error = None
            try:
                if variant.own_kernels and not (variant.is_native or variant.cubins):
                    emulate_triton((self.bench.bundle / MODEL_PTX).read_text())
                yield
            except Exception as raised:
                error = raised
            # What a kernel prints goes first to the driver, and then to C's buffer.
            cuda.library().cuCtxSynchronize()
            ctypes.CDLL(None).fflush(None)
            output.seek(0)
            printed = output.read().decode(errors="replace")
            sys.stderr.write(printed)  # The kernel's own printf must still show.
            if outcome := _explained(error, printed, variant.name):
                raise outcome
