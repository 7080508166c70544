"""total = x + residual and y = RMSNorm(total), in BF16 or FP16, on rows of any width and stride."""

import _strided_rows
import torch
from _compiled import compiled
from add_rmsnorm_bf16 import EPSILON, reference, torch_add_then_norm, work
from add_rmsnorm_bf16 import inputs as bf16_inputs
from torch.nn.functional import rms_norm

from kwiki.runner.api import Call, Case, Kernel, Tensors

__all__ = ["reference", "torch_add_then_norm", "work"]

PARAMS = ["rows", "cols"]
NAMED_CASES = {
    "333x1000-apart": {"rows": 333, "cols": 1000, "x_stride": 1024},
    "19x40008-unaligned": {"rows": 19, "cols": 40008, "x_stride": 40009},
    "333x128-fp16": {"rows": 333, "cols": 128, "dtype": "float16"},
    "333x1001-fp16": {"rows": 333, "cols": 1001, "x_stride": 1004, "dtype": "float16"},
}
CASES = ["32x4096", "8192x4096"]
CHECK_CASES = ["3x1", "333x77", "333x1000-apart", "333x1001-fp16", "19x40008-unaligned"]
# Rounding the result to BF16 costs 1.7e-3. The reference normalizes the rounded sum, so a kernel
# that normalizes the FP32 sum differs by a second rounding.
TOLERANCES = {"default": 3e-3, "unrounded-sum": 4e-3}
BASELINES = ["torch_compile", "liger"]
PACKAGES = {"liger": ["liger-kernel==0.8.7"]}
HARD_DATA = {
    "inputs": ["x", "residual"],
    "cases": ["333x128-fp16", "19x40008"],
    "longest": ["5x262144"],
    "huge": ["131100x16384"],
    "vendor": "torch_add_then_norm",
}

Result = tuple[torch.Tensor, torch.Tensor]


def inputs(case: Case) -> Tensors:
    values = bf16_inputs(case)
    rows = {name: _strided_rows.as_input(case, values[name]) for name in ("x", "residual")}
    return rows | {"weight": values["weight"].to(_strided_rows.dtype_of(case))}


def outputs(case: Case) -> Tensors:
    return {name: _strided_rows.empty(case, "x_stride") for name in ("total", "y")}


def launch(kernel: Kernel, call: Call) -> None:
    tensors = (call.x, call.residual, call.weight, call.y, call.total)
    kernel(*tensors, *_strided_rows.layout_of(call), EPSILON)


def _add_and_normalize(x: torch.Tensor, residual: torch.Tensor, weight: torch.Tensor) -> Result:
    total = x + residual
    return total, rms_norm(total, weight.shape, weight, EPSILON)


def torch_compile(call: Call) -> Result:
    return compiled(_add_and_normalize)(call.x, call.residual, call.weight)


def liger(call: Call) -> Result:
    """Its Gemma mode rounds once, as the others do."""
    from liger_kernel.ops.fused_add_rms_norm import fused_add_rms_norm_forward

    y, total, *_ = fused_add_rms_norm_forward(
        call.x, call.residual, call.weight, EPSILON, offset=0.0, casting_mode="gemma"
    )
    return total, y
