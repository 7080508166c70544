"""RMSNorm as models call it: in BF16 or FP16, on rows of any width that may lie apart."""

import _strided_rows
import torch
from _compiled import compiled
from rmsnorm_bf16 import EPSILON, reference, work
from torch.nn.functional import rms_norm

from kwiki.runner.api import Call, Case, Kernel, Tensors

__all__ = ["reference", "work"]

PARAMS = ["rows", "cols"]
NAMED_CASES = {
    # DeepSeek-V3 projects both latents and 64 rotary values at once, into rows of 2112.
    "32x512-of-2112": {"rows": 32, "cols": 512, "x_stride": 2112},
    "8192x512-of-2112": {"rows": 8192, "cols": 512, "x_stride": 2112},
    "32x1536-of-2112": {"rows": 32, "cols": 1536, "x_stride": 2112},
    "8192x1536-of-2112": {"rows": 8192, "cols": 1536, "x_stride": 2112},
    "65536x128-fp16": {"rows": 65536, "cols": 128, "dtype": "float16"},
    "700x896-fp16": {"rows": 700, "cols": 896, "dtype": "float16"},
    "8x4096-fp16": {"rows": 8, "cols": 4096, "dtype": "float16"},
    "8192x4096-fp16": {"rows": 8192, "cols": 4096, "dtype": "float16"},
    "333x1000-apart": {"rows": 333, "cols": 1000, "x_stride": 1024, "y_stride": 1008},
    "333x64-unaligned": {"rows": 333, "cols": 64, "x_stride": 67, "y_stride": 69},
    "19x40008-unaligned": {"rows": 19, "cols": 40008, "x_stride": 40009, "y_stride": 40014},
    "333x128-fp16": {"rows": 333, "cols": 128, "dtype": "float16"},
    "333x1001-fp16": {"rows": 333, "cols": 1001, "x_stride": 1004, "dtype": "float16"},
    "19x40008-fp16": {"rows": 19, "cols": 40008, "dtype": "float16"},
}
CASES = ["32x4096", "8192x4096", "262144x128"]
CHECK_CASES = ["3x1", "333x77", "333x1000-apart", "333x1001-fp16", "19x40008-unaligned"]
# Rounding the result costs 1.7e-3 in BF16, and 2.1e-4 in FP16.
TOLERANCES = {"default": 3e-3, "fp16": 4e-4}
BASELINES = ["torch_rms_norm", "torch_compile", "flashinfer", "liger"]
PACKAGES = {
    "flashinfer": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
    "liger": ["liger-kernel==0.8.7"],
}
HARD_DATA = {
    "inputs": ["x"],
    "cases": ["333x128", "333x1001-fp16", "19x40008"],
    "longest": ["5x262144"],
    "huge": ["131100x16384"],
    "vendor": "torch_rms_norm",
}

outputs = _strided_rows.outputs


def inputs(case: Case) -> Tensors:
    # Every row has a scale of its own. In the last ones epsilon matters, and in the first ones a
    # square would overflow FP16.
    scale = torch.logspace(2, -3, case.rows).unsqueeze(1)
    # With a slope, no part of a row has the mean square of the whole.
    slope = torch.linspace(0.5, 1.5, case.cols)
    x = torch.randn(case.rows, case.cols).mul_(slope).mul_(scale)
    weight = 1 + torch.randn(case.cols) / 4
    return {"x": _strided_rows.as_input(case, x), "weight": weight.to(_strided_rows.dtype_of(case))}


def launch(kernel: Kernel, call: Call) -> None:
    kernel(call.x, call.weight, call.y, *_strided_rows.layout_of(call), EPSILON)


def _normalize(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return rms_norm(x, weight.shape, weight, EPSILON)


def torch_rms_norm(call: Call) -> torch.Tensor:
    return _normalize(call.x, call.weight)


def torch_compile(call: Call) -> torch.Tensor:
    return compiled(_normalize)(call.x, call.weight)


def flashinfer(call: Call) -> None:
    """With dependent launch. Its kernel is in CuTe DSL if that is installed, else in CUDA."""
    from flashinfer.norm import rmsnorm

    # Given a dimension of heads, it takes its kernel for short rows.
    x, y = (call.x[:, None], call.y[:, None]) if getattr(call, "heads", False) else (call.x, call.y)
    rmsnorm(x, call.weight, EPSILON, out=y)


def liger(call: Call) -> torch.Tensor:
    """Its Gemma mode rounds once, as the others do. It takes up to 65536 columns."""
    from liger_kernel.ops.rms_norm import rms_norm_forward

    y: torch.Tensor = rms_norm_forward(
        call.x, call.weight, EPSILON, offset=0.0, casting_mode="gemma", row_mode=None
    )[0]
    return y
