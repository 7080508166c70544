"""BF16 to E4M3 with one scale for every 1 x 128 values, in the layout of gemm-fp8-block-scaled.

Every step is one correctly rounded FP32 operation, so the codes must match bit for bit.
"""

import math

import torch
from _compiled import compiled

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["m", "k"]
CASES = ["4096x7168", "16384x7168"]
CHECK_CASES = ["2x128", "333x1152"]
# An approximate reciprocal moves the values that lie on a tie to the next code, an eighth away.
TOLERANCES = {"default": 0, "next-code": 2e-2}
BASELINES = ["torch_eager", "torch_compile"]

BLOCK = 128


def inputs(case: Case) -> Tensors:
    x = torch.randn(case.m, case.k) * torch.randn(case.k).mul(3).exp()
    x[0, :BLOCK] = 0
    return {"x": x.bfloat16()}


def outputs(case: Case) -> Tensors:
    return {
        "codes": torch.empty(case.m, case.k, dtype=torch.float8_e4m3fn),
        "scales": torch.empty(case.k // BLOCK, math.ceil(case.m / 4) * 4),
    }


def _quantize(rows: torch.Tensor) -> Tensors:
    m = len(rows)
    x = torch.nn.functional.pad(rows, (0, 0, 0, -m % 4)) if m % 4 else rows
    blocks = x.view(len(x), -1, BLOCK)
    largest = torch.linalg.vector_norm(blocks, math.inf, dim=2, keepdim=True, dtype=torch.float32)
    scales = largest.clamp(min=1e-10) * (1 / 448)
    codes = (blocks * scales.reciprocal()).to(torch.float8_e4m3fn)
    return {"codes": codes.flatten(1)[:m], "scales": scales[:, :, 0].T.contiguous()}


def torch_eager(call: Call) -> Tensors:
    return _quantize(call.x)


def torch_compile(call: Call) -> Tensors:
    return compiled(_quantize)(call.x)


def reference(call: Call) -> Tensors:
    return {name: tensor.double() for name, tensor in torch_eager(call).items()}


def work(case: Case) -> dict[str, int]:
    return {"bytes": 3 * case.m * case.k + 4 * case.m * case.k // BLOCK}


def launch(kernel: Kernel, call: Call) -> None:
    kernel(call.x, call.codes, call.scales, call.m, call.k)
