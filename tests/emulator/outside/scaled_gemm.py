"""C = A B^T in the three block-scaled formats."""

import torch

NAMED_CASES = {
    "nvfp4": {"format": "e2m1", "block": 16},
    "mxfp4": {"format": "e2m1", "block": 32},
    "mxfp8": {"format": "e4m3", "block": 32},
}
CHECK_CASES = ["nvfp4", "mxfp4", "mxfp8"]
TOLERANCES = {"default": 3e-3}
M, N, K = 384, 512, 1024
E2M1 = [0, 0.5, 1, 1.5, 2, 3, 4, 6]


def inputs(case):
    tensors = {}
    for name, rows in (("a", M), ("b", N)):
        tensors[name] = torch.randint(256, (rows, K // 2), dtype=torch.uint8)
        if case.format == "e4m3":
            tensors[name] = torch.randn(rows, K).to(torch.float8_e4m3fn)
        shape = (rows // 128, K // case.block // 4, 32, 4, 4)
        tensors[f"{name}_chunks"] = torch.randint(124, 130, shape, dtype=torch.uint8)
        if case.block == 16:
            tensors[f"{name}_chunks"] = (torch.rand(shape) * 3 + 0.1).to(torch.float8_e4m3fn)
    return tensors


def outputs(case):
    return {"c": torch.empty(M, N, dtype=torch.bfloat16)}


def _values(codes, chunks, block):
    values, scales = codes.double(), chunks.double().permute(0, 3, 2, 1, 4).flatten(0, 2).flatten(1)
    if codes.dtype == torch.uint8:
        table = torch.tensor(E2M1 + [-value for value in E2M1], dtype=torch.float64)
        values = table[torch.stack([codes & 15, codes >> 4], -1).flatten(1).long()]
    if chunks.dtype == torch.uint8:
        scales = 2 ** (scales - 127)
    return values * scales.repeat_interleave(block, 1)


def reference(call):
    a, b = _values(call.a, call.a_chunks, call.block), _values(call.b, call.b_chunks, call.block)
    return {"c": a @ b.T}


def work(case):
    return {"flops": 2 * M * N * K}


def launch(kernel, call):
    kernel(call.a, call.a_chunks, call.b, call.b_chunks, call.c, call.format, call.block)
