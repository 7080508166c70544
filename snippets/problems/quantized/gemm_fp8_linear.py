"""gemm-fp8-scaled as a linear layer has it: with row strides, and an optional bias in BF16.

A case may also set `bias`, and `padding`, a multiple of 16 elements between rows.
"""

import gemm_fp8_scaled
import torch
from gemm_fp8_scaled import work

from kwiki.runner.api import Call, Case, Kernel, Tensors

__all__ = ["work"]

PARAMS = ["m", "n", "k"]
NAMED_CASES = {
    "bias": {"m": 700, "n": 1152, "k": 896, "bias": 1},
    "bias-split": {"m": 5, "n": 272, "k": 8208, "bias": 1, "padding": 16},
    "bias-strided": {"m": 2500, "n": 4112, "k": 400, "bias": 1, "padding": 32},
    "odd-k": {"m": 77, "n": 520, "k": 1091, "padding": 16},
}
CASES = ["1x4096x4096", "100x4096x4096", "2048x4096x4096"]
# torch._scaled_mm needs N and K to be multiples of 16.
CHECK_CASES = ["1x16x16", "50x1040x2064", "333x528x400", "bias"]
# Rounding the output to BF16 alone costs 1.7e-3.
TOLERANCES = {"default": 3e-3}
PEAK = "fp8"
BASELINES = ["torch_precise"]
HARD_DATA = {
    "inputs": ["a", "b", "scale_a", "scale_b"],
    # From one token to a prefill, since tiles change with M.
    "cases": ["1x1040x4112", "50x4112x4112", "700x2320x4112"],
    # The MLP of Llama 3 405B.
    "longest": ["16x4096x53248", "2048x4096x53248"],
    # A, B and C in turn.
    "huge": ["262400x256x8192", "1x262400x8192", "66000x33008x64"],
    "vendor": "torch_precise",
}


def padded(case: Case, matrix: torch.Tensor) -> torch.Tensor:
    """The same values, with the case's padding after each row."""
    if not (padding := getattr(case, "padding", 0)):
        return matrix
    rows, columns = matrix.shape
    storage = torch.empty(rows, -(-columns // 16) * 16 + padding, dtype=matrix.dtype)
    return storage[:, :columns].copy_(matrix)


def inputs(case: Case) -> Tensors:
    tensors = gemm_fp8_scaled.inputs(case)
    if getattr(case, "bias", 0):  # As large as the product, so that an error in either shows.
        tensors["bias_values"] = torch.randn(case.n, dtype=torch.bfloat16) * case.k**0.5
    return {name: padded(case, each) if each.dim() == 2 else each for name, each in tensors.items()}


def outputs(case: Case) -> Tensors:
    return {"c": padded(case, torch.empty(case.m, case.n, dtype=torch.bfloat16))}


def _bias(call: Call) -> torch.Tensor | None:
    return getattr(call, "bias_values", None)


def reference(call: Call) -> Tensors:
    expected = gemm_fp8_scaled.reference(call)
    if (bias := _bias(call)) is not None:
        expected["c"] += bias
    return expected


def launch(kernel: Kernel, call: Call) -> None:
    tensors = [call.a, call.b, call.scale_a, call.scale_b, _bias(call), call.c]
    strides = [matrix.stride(0) for matrix in (call.a, call.b, call.c)]
    kernel(*tensors, call.m, call.n, call.k, *strides)


def torch_precise(call: Call) -> None:
    operands = (call.a, call.b.T, call.scale_a.view(-1, 1), call.scale_b.view(1, -1))
    torch._scaled_mm(*operands, bias=_bias(call), out_dtype=torch.bfloat16, out=call.c)
