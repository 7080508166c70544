"""C = A B^T in several types, layouts and tiles, each of which takes other forms of tcgen05."""

import torch

NAMED_CASES = {
    "bf16": {"kind": "bfloat16", "tile": "128x128x64"},
    "64-rows": {"kind": "bfloat16", "tile": "64x64x32"},
    "mn-major": {"kind": "float16", "tile": "128x256x64", "is_mn_major": True},
    "narrow-mn-major": {"kind": "float16", "tile": "64x16x16", "is_mn_major": True},
    "tf32": {"kind": "float32", "tile": "128x64x32"},
    "e4m3": {"kind": "float8_e4m3fn", "tile": "128x128x128"},
    "e5m2": {"kind": "float8_e5m2", "tile": "128x32x32"},
}
CHECK_CASES = ["bf16", "64-rows", "mn-major", "narrow-mn-major", "tf32", "e4m3", "e5m2"]
TOLERANCES = {"default": 3e-3}
M, N, K = 336, 528, 400


def inputs(case):
    def matrix(rows):
        values = torch.randn(K, rows).T if hasattr(case, "is_mn_major") else torch.randn(rows, K)
        return values.to(getattr(torch, case.kind))

    return {"a": matrix(M), "b": matrix(N)}


def outputs(case):
    return {"c": torch.empty(M, N, dtype=torch.bfloat16)}


def reference(call):
    return {"c": call.a.double() @ call.b.double().T}


def work(case):
    return {"flops": 2 * M * N * K}


def launch(kernel, call):
    kernel(call.a, call.b, call.c, call.tile)
