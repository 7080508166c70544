"""The experts of a mixture-of-experts layer with SwiGLU, in BF16, given the router's choices.

Each token draws top_k different experts, with odds of rank ** -skew. The last `remote` of the
experts that it draws from live on another GPU: such a choice has the id -1, and adds nothing.
Its weight is NaN, as that of padding may be.
"""

import math

import torch
from _compiled import compiled
from torch.nn.functional import embedding_bag, silu

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["tokens", "top_k", "experts", "hidden", "inner", "skew", "remote"]
NAMED_CASES = {
    "fine": {
        "tokens": 8192, "top_k": 8, "experts": 128, "hidden": 2048, "inner": 768,
        "skew": 0, "remote": 0,
    },
    "fine-skewed": {
        "tokens": 8192, "top_k": 8, "experts": 128, "hidden": 2048, "inner": 768,
        "skew": 1, "remote": 0,
    },
    "coarse": {
        "tokens": 4096, "top_k": 2, "experts": 8, "hidden": 4096, "inner": 7168,
        "skew": 0, "remote": 0,
    },
    "decode": {
        "tokens": 256, "top_k": 8, "experts": 128, "hidden": 2048, "inner": 768,
        "skew": 0, "remote": 0,
    },
    "all-remote": {
        "tokens": 333, "top_k": 1, "experts": 2, "hidden": 64, "inner": 8,
        "skew": -60, "remote": 1,
    },
}  # fmt: skip
CASES = ["fine", "fine-skewed", "coarse", "decode"]
CHECK_CASES = ["1x2x4x64x8x0x0", "333x3x7x192x200x1x0", "2500x6x150x2368x264x2x0"]
# The gated values, each expert's output and the sum are rounded to BF16, at 1.7e-3 each.
# Unfused code also rounds both products, the silu and the router's weights.
TOLERANCES = {"default": 4e-3, "unfused": 7e-3}
PEAK = "bf16"
BASELINES = ["torch_grouped", "torch_compile"]
HARD_DATA = {
    "inputs": ["x", "w_in"],
    "cases": ["333x3x7x1088x520x1x0"],
    # The experts of Grok-1.
    "longest": ["200x2x2x6144x32768x0x0"],
    # The tokens and their sorted rows, and then the weights.
    "huge": ["262400x1x16x8192x64x0x0", "2500x4x264x4096x1024x0x0"],
    "vendor": "torch_grouped",
}


def random_weights(*shape: int) -> torch.Tensor:
    return torch.empty(shape, dtype=torch.bfloat16).normal_(std=shape[-1] ** -0.5)


def inputs(case: Case) -> Tensors:
    odds = torch.arange(1.0, case.experts + case.remote + 1) ** -case.skew
    arrival = torch.empty(case.tokens, len(odds)).exponential_() / odds
    ids = arrival.topk(case.top_k, largest=False).indices.int()
    is_remote = ids >= case.experts
    w_out = random_weights(case.experts, case.hidden, case.inner)
    weights = torch.randn(case.tokens, case.top_k).softmax(dim=1)
    # The gated values already have four scaled factors. A fifth would leave BF16's range.
    if case.data_family not in ("large", "small"):
        w_out, weights = case.harden(w_out), case.harden(weights)
    return {
        "x": torch.randn(case.tokens, case.hidden, dtype=torch.bfloat16),
        "w_in": random_weights(case.experts, 2 * case.inner, case.hidden),
        "w_out": w_out,
        "ids": ids.masked_fill(is_remote, -1),
        "weights": weights.masked_fill(is_remote, math.nan),
    }


def outputs(case: Case) -> Tensors:
    return {"y": torch.empty(case.tokens, case.hidden, dtype=torch.bfloat16)}


def reference(call: Call) -> Tensors:
    y = torch.zeros(call.tokens, call.hidden, dtype=torch.float64)
    for expert in range(call.experts):
        tokens, choices = torch.where(call.ids == expert)
        gate, up = (call.x[tokens].double() @ call.w_in[expert].double().T).chunk(2, dim=1)
        result = (silu(gate) * up) @ call.w_out[expert].double().T
        y.index_add_(0, tokens, result * call.weights[tokens, choices, None])
    return {"y": y}


def work(case: Case) -> dict[str, int]:
    """In the timed cases, all choices are local and every expert is chosen."""
    per_expert = 3 * case.hidden * case.inner
    elements = case.experts * per_expert + 2 * case.tokens * case.hidden
    return {"flops": 2 * case.tokens * case.top_k * per_expert, "bytes": 2 * elements}


def launch(kernel: Kernel, call: Call) -> None:
    pairs = call.tokens * call.top_k
    size = 2 * pairs * (call.hidden + call.inner) + 4 * (2 * pairs + call.experts + 1)
    tensors = (call.x, call.w_in, call.w_out, call.ids, call.weights, call.y)
    shape = (call.tokens, call.top_k, call.experts, call.hidden, call.inner)
    kernel(*tensors, *shape, call.workspace(size), size)


def _through_experts(
    x: torch.Tensor, w_in: torch.Tensor, w_out: torch.Tensor, ids: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    """The experts' results in their order, and the row that each choice has there.

    It does not synchronize, and takes no remote experts.
    """
    sorted_ids, pair_of_slot = ids.flatten().short().sort()
    experts = torch.arange(len(w_in), dtype=torch.int16, device=x.device)
    ends = torch.searchsorted(sorted_ids, experts, right=True, out_int32=True)
    rows = x.index_select(0, pair_of_slot // ids.shape[1])
    gate, up = torch._grouped_mm(rows, w_in.mT, offs=ends).chunk(2, dim=1)
    results = torch._grouped_mm(silu(gate) * up, w_out.mT, offs=ends)
    slots = torch.arange(len(pair_of_slot), device=x.device)
    return results, torch.empty_like(slots).scatter_(0, pair_of_slot, slots).view_as(ids)


def torch_grouped(call: Call) -> torch.Tensor:
    results, slot_of_pair = _through_experts(call.x, call.w_in, call.w_out, call.ids)
    weights = call.weights.bfloat16()
    if getattr(call, "combine", "bmm") == "bag":
        return embedding_bag(slot_of_pair, results, per_sample_weights=weights, mode="sum")
    return torch.bmm(weights[:, None], results[slot_of_pair])[:, 0]


def _layer(
    x: torch.Tensor,
    w_in: torch.Tensor,
    w_out: torch.Tensor,
    ids: torch.Tensor,
    weights: torch.Tensor,
) -> torch.Tensor:
    results, slot_of_pair = _through_experts(x, w_in, w_out, ids)
    # Written out for each choice, so that it compiles to one elementwise kernel.
    terms = [results[slot_of_pair[:, i]] * weights[:, i, None] for i in range(ids.shape[1])]
    return sum(terms[1:], terms[0]).bfloat16()


def torch_compile(call: Call) -> torch.Tensor:
    return compiled(_layer)(call.x, call.w_in, call.w_out, call.ids, call.weights)
