"""The gradients of attention as models lay it out, given dO, O and the log-sum-exp.

Q, O and dO are [batch, queries, heads, dim], and K and V [batch, keys, kv_heads, dim], in BF16 or
FP16. The log-sum-exp is FP32 [batch, heads, queries]. There are no more queries than keys, and a
causal mask is aligned to the bottom right. A named case may add:

- `padding`: so many unused elements follow each row of Q and V, so that tensors differ in strides.
- `window` and `cap`: how far a query sees, and a soft cap.
- `sequences`: so many of unequal lengths lie end to end in a batch of 1.
- `gain`, which multiplies Q and K.
"""

import ctypes
from collections.abc import Iterator

import attention_backward
import torch
from attention_models import GOLDEN_RATIO, hide_unseen

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["batch", "heads", "kv_heads", "queries", "keys", "dim", "causal", "fp16"]
# fmt: off
NAMED_CASES = {
    "llama-8b-32x200": {
        "batch": 32, "heads": 32, "kv_heads": 8, "queries": 200, "keys": 200,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-8b-8x1k": {
        "batch": 8, "heads": 32, "kv_heads": 8, "queries": 1024, "keys": 1024,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-8b-1x4k": {
        "batch": 1, "heads": 32, "kv_heads": 8, "queries": 4096, "keys": 4096,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-8b-2x8k": {
        "batch": 2, "heads": 32, "kv_heads": 8, "queries": 8192, "keys": 8192,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-8b-1x32k": {
        "batch": 1, "heads": 32, "kv_heads": 8, "queries": 32768, "keys": 32768,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-70b-1x2k": {
        "batch": 1, "heads": 8, "kv_heads": 1, "queries": 2048, "keys": 2048,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-70b-6x3000": {
        "batch": 6, "heads": 8, "kv_heads": 1, "queries": 3000, "keys": 3000,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-70b-1x8k": {
        "batch": 1, "heads": 8, "kv_heads": 1, "queries": 8192, "keys": 8192,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "llama-70b-1x32k": {
        "batch": 1, "heads": 8, "kv_heads": 1, "queries": 32768, "keys": 32768,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "qwen-1x700": {
        "batch": 1, "heads": 14, "kv_heads": 2, "queries": 700, "keys": 700,
        "dim": 64, "causal": 1, "fp16": 0,
    },
    "qwen-32x512": {
        "batch": 32, "heads": 14, "kv_heads": 2, "queries": 512, "keys": 512,
        "dim": 64, "causal": 1, "fp16": 0,
    },
    "qwen-4x4k": {
        "batch": 4, "heads": 14, "kv_heads": 2, "queries": 4096, "keys": 4096,
        "dim": 64, "causal": 1, "fp16": 0,
    },
    "qwen-1x32k": {
        "batch": 1, "heads": 14, "kv_heads": 2, "queries": 32768, "keys": 32768,
        "dim": 64, "causal": 1, "fp16": 0,
    },
    "one": {
        "batch": 1, "heads": 1, "kv_heads": 1, "queries": 1, "keys": 2,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "short": {
        "batch": 7, "heads": 60, "kv_heads": 12, "queries": 70, "keys": 70,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "ragged": {
        "batch": 3, "heads": 20, "kv_heads": 20, "queries": 601, "keys": 777,
        "dim": 128, "causal": 0, "fp16": 0,
    },
    "grouped": {
        "batch": 1, "heads": 8, "kv_heads": 2, "queries": 1100, "keys": 1100,
        "dim": 128, "causal": 1, "fp16": 0,
    },
    "cached": {
        "batch": 3, "heads": 14, "kv_heads": 2, "queries": 1030, "keys": 1333,
        "dim": 64, "causal": 1, "fp16": 0,
    },
    "ragged-fp16": {
        "batch": 2, "heads": 6, "kv_heads": 2, "queries": 333, "keys": 333,
        "dim": 64, "causal": 1, "fp16": 1,
    },
    "grouped-fp16": {
        "batch": 2, "heads": 8, "kv_heads": 2, "queries": 520, "keys": 520,
        "dim": 128, "causal": 0, "fp16": 1,
    },
    "padded": {
        "batch": 2, "heads": 4, "kv_heads": 2, "queries": 200, "keys": 333,
        "dim": 128, "causal": 1, "fp16": 0, "padding": 8,
    },
    "window": {
        "batch": 2, "heads": 8, "kv_heads": 2, "queries": 1100, "keys": 1100,
        "dim": 128, "causal": 1, "fp16": 0, "window": 300,
    },
    "window-both-ways": {
        "batch": 2, "heads": 6, "kv_heads": 6, "queries": 333, "keys": 1000,
        "dim": 64, "causal": 0, "fp16": 0, "window": 65,
    },
    "cap": {
        "batch": 2, "heads": 8, "kv_heads": 4, "queries": 500, "keys": 700,
        "dim": 128, "causal": 1, "fp16": 0, "cap": 50.0, "gain": 3.0, "window": 333,
    },
    "cap-fp16": {
        "batch": 2, "heads": 6, "kv_heads": 2, "queries": 333, "keys": 333,
        "dim": 64, "causal": 0, "fp16": 1, "cap": 5.0, "gain": 2.0,
    },
    "packed": {
        "batch": 1, "heads": 8, "kv_heads": 2, "queries": 3001, "keys": 3001,
        "dim": 128, "causal": 1, "fp16": 0, "sequences": 12,
    },
    "packed-short": {
        "batch": 1, "heads": 14, "kv_heads": 2, "queries": 1500, "keys": 1500,
        "dim": 64, "causal": 0, "fp16": 0, "sequences": 70, "window": 20,
    },
    "packed-gain": {
        "batch": 1, "heads": 4, "kv_heads": 2, "queries": 1000, "keys": 1000,
        "dim": 128, "causal": 1, "fp16": 0, "sequences": 5, "window": 150, "gain": 1e4,
    },
    "huge-cap": {
        "batch": 1, "heads": 2, "kv_heads": 2, "queries": 64, "keys": 64,
        "dim": 64, "causal": 0, "fp16": 0, "cap": 2000.0,
    },
    "128k": {
        "batch": 1, "heads": 4, "kv_heads": 1, "queries": 131072, "keys": 131072,
        "dim": 64, "causal": 1, "fp16": 0,
    },
    "dim-96": {
        "batch": 1, "heads": 2, "kv_heads": 2, "queries": 64, "keys": 64,
        "dim": 96, "causal": 0, "fp16": 0,
    },
    "odd-strides": {
        "batch": 1, "heads": 2, "kv_heads": 2, "queries": 64, "keys": 64,
        "dim": 64, "causal": 0, "fp16": 0, "padding": 4,
    },
}
CASES = [
    "llama-8b-32x200", "llama-8b-8x1k", "llama-8b-1x4k", "llama-8b-2x8k", "llama-8b-1x32k",
    "llama-70b-1x2k", "llama-70b-6x3000", "llama-70b-1x8k", "llama-70b-1x32k",
    "qwen-1x700", "qwen-32x512", "qwen-4x4k", "qwen-1x32k",
]
CHECK_CASES = [
    "one", "short", "ragged", "cached", "ragged-fp16", "grouped-fp16", "padded",
    "window", "window-both-ways", "cap", "cap-fp16", "packed", "packed-short", "packed-gain",
]
# fmt: on
# Rounding to BF16 costs 1.7e-3 twice over: once for P or dS, once for the gradient.
TOLERANCES = {"default": 4e-3}
PEAK = "bf16"
BASELINES = ["cudnn"]
HARD_DATA = {"cases": ["grouped", "ragged-fp16"], "longest": ["128k"], "vendor": "cudnn"}


def _empty(case: Case, tokens: int, heads: int) -> torch.Tensor:
    dtype = torch.float16 if case.fp16 else torch.bfloat16
    return torch.empty(case.batch, tokens, heads, case.dim, dtype=dtype)


def outputs(case: Case) -> Tensors:
    dk, dv = (_empty(case, case.keys, case.kv_heads) for _ in range(2))
    return {"dq": _empty(case, case.queries, case.heads), "dk": dk, "dv": dv}


def _starts(case: Case) -> torch.Tensor:
    """Of each sequence's keys, and their end. Most sequences are short, and some are empty."""
    shares = sorted((i * GOLDEN_RATIO % 1) ** 3 for i in range(getattr(case, "sequences", 1)))
    return torch.tensor([*(int(share * case.keys) for share in shares), case.keys])


def _visible(case: Case) -> tuple[torch.Tensor, torch.Tensor]:
    """The first key that each query sees, and the one after its last."""
    position, starts = torch.arange(case.keys - case.queries, case.keys), _starts(case)
    following = torch.searchsorted(starts, position, right=True)
    reach = getattr(case, "window", case.keys)
    end = position + (1 if case.causal else reach)
    return (position - reach + 1).maximum(starts[following - 1]), end.minimum(starts[following])


def _by_group(case: Case, tensor: torch.Tensor) -> torch.Tensor:
    """A view as [batch, kv_heads, tokens, group, dim], in which K and V have groups of 1."""
    return tensor.unflatten(2, (case.kv_heads, -1)).transpose(1, 2)


def _scores(
    case: Case, q: torch.Tensor, k: torch.Tensor
) -> Iterator[tuple[slice, slice, torch.Tensor]]:
    """Some queries at a time, the keys that they see, and the capped and masked scores."""
    begin, end = _visible(case)
    step = max(1, attention_backward.REFERENCE_SCORES // (case.batch * case.heads * case.keys))
    for rows in (slice(first, first + step) for first in range(0, case.queries, step)):
        keys = slice(int(begin[rows][0]), int(end[rows][-1]))
        scores = torch.einsum("bhqgd,bhkd->bhqgk", q[:, :, rows] * case.dim**-0.5, k[:, :, keys, 0])
        if hasattr(case, "cap"):
            scores = case.cap * torch.tanh(scores / case.cap)
        hide_unseen(scores, *(each[rows, None, None] - keys.start for each in (begin, end)))
        yield rows, keys, scores


def _forward(case: Case, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor) -> Tensors:
    if not any(hasattr(case, feature) for feature in ("window", "cap", "sequences")):
        flash = torch.ops.aten._scaled_dot_product_flash_attention
        o, lse, *_ = flash(*(each.transpose(1, 2) for each in (q, k, v)), 0.0, bool(case.causal))
        return {"o": o.transpose(1, 2).contiguous(), "lse": lse.contiguous()}
    o, lse = torch.empty_like(q), torch.empty(*q.shape[:3])
    q, k, v = (_by_group(case, each.double()) for each in (q, k, v))
    for rows, keys, scores in _scores(case, q, k):
        _by_group(case, o)[:, :, rows] = scores.softmax(-1) @ v[:, :, None, keys, 0]
        _by_group(case, lse)[:, :, rows] = scores.logsumexp(-1)
    return {"o": o, "lse": lse.transpose(1, 2).contiguous()}


def inputs(case: Case) -> Tensors:
    like = outputs(case)
    q, k, v, do = (case.harden(torch.randn_like(like[name])) for name in ("dq", "dk", "dv", "dq"))
    if hasattr(case, "gain"):
        q, k = q * case.gain, k * case.gain
    if case.data_family == "large" or getattr(case, "gain", 1) > 10:
        attention_backward._tie_keys_in_pairs(q.transpose(1, 2), k.transpose(1, 2))
    saved = _forward(case, q, k, v)
    if hasattr(case, "padding"):
        q, v = (torch.nn.functional.pad(x, (0, case.padding), value=torch.nan) for x in (q, v))
    table = {"starts": _starts(case).int()} if hasattr(case, "sequences") else {}
    return {"q": q, "k": k, "v": v, "do": do} | saved | table


def _operands(call: Call) -> list[torch.Tensor]:
    return [each[..., : call.dim] for each in (call.q, call.k, call.v, call.o, call.do)]


def reference(call: Call) -> Tensors:
    """Takes O as given. Otherwise its rounding dominates the error of dQ in rows of few keys."""
    q, k, v, o, do = (_by_group(call, each).double().contiguous() for each in _operands(call))
    dq, dk, dv = (torch.zeros_like(each) for each in (q, k, v))
    delta = (o * do).sum(-1, keepdim=True)
    for rows, keys, scores in _scores(call, q, k):
        p = scores.softmax(-1)
        dp = torch.einsum("bhqgd,bhkd->bhqgk", do[:, :, rows], v[:, :, keys, 0])
        ds = dp.sub_(delta[:, :, rows]).mul_(p)
        if hasattr(call, "cap"):
            ds *= (1 - (scores / call.cap) ** 2).clamp(min=0)
        dq[:, :, rows] = torch.einsum("bhqgk,bhkd->bhqgd", ds, k[:, :, keys, 0])
        dk[:, :, keys, 0] += torch.einsum("bhqgk,bhqgd->bhkd", ds, q[:, :, rows])
        dv[:, :, keys, 0] += torch.einsum("bhqgk,bhqgd->bhkd", p, do[:, :, rows])
    gradients = {"dq": dq * call.dim**-0.5, "dk": dk * call.dim**-0.5, "dv": dv}
    return {n: each.transpose(1, 2).flatten(2, 3).contiguous() for n, each in gradients.items()}


def work(case: Case) -> dict[str, int]:
    """Five products of 2 * dim FLOPs for each score that the mask lets through."""
    begin, end = _visible(case)
    scores = case.batch * case.heads * int((end - begin).sum())
    queries, keys = case.batch * case.heads * case.queries, case.batch * case.kv_heads * case.keys
    return {"flops": 10 * case.dim * scores, "bytes": 8 * case.dim * (queries + keys) + 4 * queries}


def launch_on(kernel: Kernel, call: Call, tensors: list[torch.Tensor]) -> None:
    """`tensors` are Q, K, V, O, dO, dQ, dK and dV, as views of [batch, tokens, heads, dim]."""
    (batch, queries, heads, dim), (_, keys, kv_heads, _) = tensors[0].shape, tensors[1].shape
    strides = (ctypes.c_int64 * 24)(*(step for each in tensors for step in each.stride()[:3]))
    # FP32 sums for all three gradients in whole tiles, and room to spare for each row's statistics.
    rows = batch * (heads * (queries + 64) + 2 * kv_heads * (keys + 128))
    size = 4 * rows * (dim + 4)
    shape = (batch, heads, kv_heads, queries, keys, dim)
    sequences = (getattr(call, "starts", None), getattr(call, "sequences", 0))
    mask = (*sequences, call.causal, getattr(call, "window", 0))
    options = (int(tensors[0].dtype == torch.float16), dim**-0.5, getattr(call, "cap", 0.0))
    workspace = (call.workspace(size), size)
    kernel(*tensors[:5], call.lse, *tensors[5:], strides, *workspace, *shape, *mask, *options)


def launch(kernel: Kernel, call: Call) -> None:
    launch_on(kernel, call, [*_operands(call), call.dq, call.dk, call.dv])


def cudnn(call: Call) -> tuple[torch.Tensor, ...]:
    """For equal lengths only: torch aligns a causal mask to the top left."""
    q, k, v, o, do = (each.transpose(1, 2) for each in _operands(call))
    unused_seed = q.new_empty((), dtype=torch.int64)
    options = (None, None, None, call.queries, call.keys, 0.0, bool(call.causal))
    gradients = torch.ops.aten._scaled_dot_product_cudnn_attention_backward(
        do, q, k, v, o, call.lse[..., None], unused_seed, unused_seed, *options
    )
    return tuple(each.transpose(1, 2).contiguous() for each in gradients)
