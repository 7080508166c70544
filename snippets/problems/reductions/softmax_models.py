"""Softmax as models call it: in BF16 or FP16, on rows of any width, strided or masked."""

import _strided_rows
import torch
from _compiled import compiled
from softmax_bf16 import reference, work

from kwiki.runner.api import Call, Case, Kernel, Tensors

__all__ = ["reference", "work"]

PARAMS = ["rows", "cols"]
NAMED_CASES = {
    # One of eight shards of a vocabulary, where all eight lie side by side.
    "256x16032-of-128256": {"rows": 256, "cols": 16032, "x_stride": 128256},
    "65536x128-fp16": {"rows": 65536, "cols": 128, "dtype": "float16"},
    "2048x4096-fp16": {"rows": 2048, "cols": 4096, "dtype": "float16"},
    "32x128256-fp16": {"rows": 32, "cols": 128256, "dtype": "float16"},
    "333x1000-apart": {"rows": 333, "cols": 1000, "x_stride": 1024, "y_stride": 1008},
    "333x64-unaligned": {"rows": 333, "cols": 64, "x_stride": 67, "y_stride": 69},
    "19x40008-unaligned": {"rows": 19, "cols": 40008, "x_stride": 40009, "y_stride": 40014},
    "333x128-fp16": {"rows": 333, "cols": 128, "dtype": "float16"},
    "333x1001-fp16": {"rows": 333, "cols": 1001, "x_stride": 1004, "dtype": "float16"},
    "19x20008-fp16": {"rows": 19, "cols": 20008, "dtype": "float16"},
    "333x64-masked": {"rows": 333, "cols": 64, "masked": True},
    "64x1001-masked-fp16": {"rows": 64, "cols": 1001, "masked": True, "dtype": "float16"},
    "32x151936-masked": {"rows": 32, "cols": 151936, "masked": True},
}
CASES = ["1x128256", "256x128256", "262144x128"]
CHECK_CASES = ["3x1", "333x77", "333x1000-apart", "64x1001-masked-fp16", "19x40008-unaligned"]
# Rounding the result costs 1.7e-3 in BF16, and 2.1e-4 in FP16. FP16 results over a vocabulary
# are subnormal, and need the default.
TOLERANCES = {"default": 3e-3, "fp16": 4e-4}
BASELINES = ["torch_softmax", "torch_compile", "flashinfer", "liger"]
PACKAGES = {
    "flashinfer": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
    "liger": ["liger-kernel==0.8.7"],
}
HARD_DATA = {
    "inputs": ["x"],
    "cases": ["333x128", "333x1001-fp16", "19x40008"],
    "longest": ["5x262144"],
    "huge": ["131100x16384"],
    "vendor": "torch_softmax",
}

outputs = _strided_rows.outputs


def _mask(x: torch.Tensor, lowest: float) -> None:
    """Leaves a window of each row, so that whole threads and blocks hold nothing but -inf."""
    rows, cols = x.shape
    ends = torch.randint(cols, (rows, 2)).sort().values
    columns = torch.arange(cols)
    x.masked_fill_((columns < ends[:, :1]) | (columns > ends[:, 1:]), -torch.inf)
    # A row that is wholly masked by a finite value has an answer: it is uniform.
    x[0] = lowest


def inputs(case: Case) -> Tensors:
    # Softmax ignores a shift of the row, but exp overflows on it unless the maximum is taken out.
    shift = 100 * torch.arange(case.rows).sin().unsqueeze(1)
    # With a slope, no part of a row has the maximum or the mean of the whole.
    slope = torch.linspace(-1, 1, case.cols)
    x = torch.randn(case.rows, case.cols).add_(slope).add_(shift)
    if getattr(case, "masked", False):
        _mask(x, torch.finfo(_strided_rows.dtype_of(case)).min)
    return {"x": _strided_rows.as_input(case, x)}


def launch(kernel: Kernel, call: Call) -> None:
    kernel(call.x, call.y, *_strided_rows.layout_of(call))


def _softmax(x: torch.Tensor) -> torch.Tensor:
    return torch.softmax(x, dim=1)


def torch_softmax(call: Call) -> None:
    torch.softmax(call.x, dim=1, out=call.y)


def torch_compile(call: Call) -> torch.Tensor:
    return compiled(_softmax)(call.x)


def flashinfer(call: Call) -> None:
    """Its kernel works on FP32, so this includes a conversion on either side."""
    from flashinfer.sampling import softmax

    call.y.copy_(softmax(call.x))


def liger(call: Call) -> torch.Tensor:
    from liger_kernel.ops.softmax import LigerSoftmaxFunction

    y: torch.Tensor = LigerSoftmaxFunction.apply(call.x)
    return y
