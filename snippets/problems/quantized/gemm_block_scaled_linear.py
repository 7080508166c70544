"""gemm-fp8-block-scaled as a linear layer has it, with row strides, and with DeepGEMM as the rival.

A case may also set `padding`, a multiple of 16 elements between the rows of every tensor.
"""

from collections.abc import Callable

import gemm_fp8_block_scaled
from gemm_fp8_block_scaled import reference, torch_blockwise, work
from gemm_fp8_linear import outputs, padded

from kwiki.runner.api import Call, Case, Kernel, Tensors

__all__ = ["outputs", "reference", "torch_blockwise", "work"]

PARAMS = ["m", "n", "k"]
NAMED_CASES = {
    "split-strided": {"m": 5, "n": 264, "k": 8200, "padding": 16},
    "strided": {"m": 2500, "n": 4104, "k": 400, "padding": 32},
    "odd-k": {"m": 77, "n": 520, "k": 1091, "padding": 16},
}
CASES = ["1x4096x7168", "100x4096x7168", "2048x4096x7168"]
CHECK_CASES = ["1x8x16", "50x1040x2064", "333x520x400", "split-strided", "strided", "odd-k"]
# Rounding the output to BF16 alone costs 1.7e-3.
TOLERANCES = {"default": 3e-3}
PEAK = "fp8"
BASELINES = ["deepgemm"]
PACKAGES = {"deepgemm": ["sgl-deep-gemm==0.1.4", "apache-tvm-ffi==0.1.11"]}
HARD_DATA = {
    "inputs": ["a", "b", "a_scales", "b_scales"],
    # torch takes only whole blocks of scales, with M and K / 128 in multiples of 4.
    "cases": ["4x640x4096", "100x4096x4096", "2048x2048x1024"],
    # The MLP of Llama 3 405B.
    "longest": ["16x4096x53248", "2048x4096x53248"],
    # A, B and C in turn.
    "huge": ["262400x256x8192", "4x262400x8192", "66000x33024x512"],
    "vendor": "torch_blockwise",
}


def inputs(case: Case) -> Tensors:
    return {name: padded(case, each) for name, each in gemm_fp8_block_scaled.inputs(case).items()}


def launch(kernel: Kernel, call: Call) -> None:
    tensors = [call.a, call.b, call.a_scales, call.b_scales, call.c]
    kernel(*tensors, call.m, call.n, call.k, *(each.stride(0) for each in tensors))


def deepgemm(call: Call) -> Callable[[], None]:
    """At its best: with dependent launch, and compiled for N and K. Neither is its default."""
    import deep_gemm

    deep_gemm.set_pdl(True)
    # This view is the layout that its kernel reads, so it runs no transpose first.
    a, b = (call.a, call.a_scales.T[: call.m]), (call.b, call.b_scales)
    return lambda: deep_gemm.fp8_gemm_nt(a, b, call.c, compiled_dims="nk")
