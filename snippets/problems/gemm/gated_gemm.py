"""Y = silu(X Wg^T) * (X Wu^T) in BF16. X is M x K; W is N x K, with Wg above Wu; Y is M x N / 2."""

import torch
from _compiled import compiled
from torch.nn.functional import silu

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["m", "n", "k"]
NAMED_CASES = {"closed-gates": {"m": 333, "n": 528, "k": 200, "gate_mean": -16}}
CASES = ["4096x28672x4096", "8192x8192x2048", "16384x4096x1024"]
CHECK_CASES = ["1x16x8", "333x528x200", "2500x2320x1096"]
# Rounding to BF16 costs 1.7e-3. Unfused code also rounds both products, and perhaps the silu.
TOLERANCES = {"default": 3e-3, "rounded-products": 6e-3}
PEAK = "bf16"
BASELINES = ["torch_eager", "torch_compile", "flashinfer", "liger"]
PACKAGES = {
    "flashinfer": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
    "liger": ["liger-kernel==0.8.7"],
}
HARD_DATA = {
    "inputs": ["x", "w"],
    "cases": ["333x528x4104"],
    # The hidden size of PaLM 540B.
    "longest": ["256x1024x18432"],
    # X, W and Y in turn.
    "huge": ["262400x256x8192", "256x262400x8192", "66000x66000x64"],
    "vendor": "torch_eager",
}


def inputs(case: Case) -> Tensors:
    # The products have unit variance, which is where silu bends.
    x = torch.randn(case.m, case.k, dtype=torch.bfloat16)
    w = torch.empty(case.n, case.k, dtype=torch.bfloat16).normal_(std=case.k**-0.5)
    if hasattr(case, "gate_mean"):
        x[:, 0], w[: case.n // 2, 0] = 1, case.gate_mean
    return {"x": x, "w": w}


def outputs(case: Case) -> Tensors:
    return {"y": torch.empty(case.m, case.n // 2, dtype=torch.bfloat16)}


def reference(call: Call) -> Tensors:
    x = call.x.double()
    gate, up = (x @ half.double().T for half in call.w.chunk(2))
    return {"y": silu(gate, inplace=True).mul_(up)}


def work(case: Case) -> dict[str, int]:
    elements = (case.m + case.n) * case.k + case.m * case.n // 2
    return {"flops": 2 * case.m * case.n * case.k, "bytes": 2 * elements}


def launch(kernel: Kernel, call: Call) -> None:
    kernel(call.x, call.w, call.y, call.m, call.n, call.k)


def _gated(x: torch.Tensor, w: torch.Tensor) -> torch.Tensor:
    gate, up = (x @ w.T).chunk(2, dim=1)
    return silu(gate) * up


def torch_eager(call: Call) -> None:
    gate, up = (call.x @ call.w.T).chunk(2, dim=1)
    torch.mul(silu(gate), up, out=call.y)


def torch_compile(call: Call) -> torch.Tensor:
    return compiled(_gated)(call.x, call.w)


def flashinfer(call: Call) -> None:
    from flashinfer.activation import silu_and_mul

    silu_and_mul(call.x @ call.w.T, out=call.y)


def liger(call: Call) -> torch.Tensor:
    from liger_kernel.ops.swiglu import swiglu_fused_gate_up_forward

    y: torch.Tensor = swiglu_fused_gate_up_forward(call.x @ call.w.T)[1]
    return y
