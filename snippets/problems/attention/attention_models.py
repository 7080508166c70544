"""Attention's forward pass as models call it: on [batch, token, head, dim], with the log-sum-exp.

A causal mask is aligned to the bottom right. Heads of 192 have values of 128. A named case may add:

- `fp16`, in place of BF16.
- `window`, `cap` and `scale`: how far a query sees, a soft cap, and a factor for 1 / sqrt(dim).
- `layout`. `fused` slices Q, K and V from one tensor, and `heads-first` swaps two strides. `packed`
  lays sequences end to end, and `cache` pads their keys with NaN. In these two the sequences have
  from `shortest` to `keys` keys, and the last `decoding` of a packed batch have one query.
- `rise`, which tilts each row's scores along the keys, and `gain`, which multiplies Q and K.
- `check_lse`, which makes the log-sum-exp an output. Otherwise it is written but not compared, so
  that no library is timed on converting its own form of it.
"""

import ctypes
import dataclasses
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any
from unittest import mock

import torch

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["batch", "heads", "kv_heads", "queries", "keys", "dim", "causal"]
# fmt: off
NAMED_CASES = {
    "llama-fp16": {
        "batch": 2, "heads": 32, "kv_heads": 8, "queries": 4096, "keys": 4096, "dim": 128,
        "causal": 1, "fp16": 1,
    },
    "llama-packed": {
        "batch": 16, "heads": 32, "kv_heads": 8, "queries": 4096, "keys": 4096, "dim": 128,
        "causal": 1, "layout": "packed", "shortest": 200,
    },
    "llama-mixed": {
        "batch": 48, "heads": 32, "kv_heads": 8, "queries": 1024, "keys": 8192, "dim": 128,
        "causal": 1, "layout": "packed", "shortest": 500, "decoding": 44,
    },
    "llama-window": {
        "batch": 1, "heads": 32, "kv_heads": 8, "queries": 16384, "keys": 16384, "dim": 128,
        "causal": 1, "window": 4096,
    },
    "gemma-window-cap": {
        "batch": 1, "heads": 16, "kv_heads": 8, "queries": 8192, "keys": 8192, "dim": 256,
        "causal": 1, "window": 4096, "cap": 50.0,
    },
    "one": {
        "batch": 1, "heads": 1, "kv_heads": 1, "queries": 1, "keys": 1, "dim": 128,
        "causal": 1, "check_lse": 1,
    },
    "ragged": {
        "batch": 3, "heads": 20, "kv_heads": 20, "queries": 777, "keys": 601, "dim": 128,
        "causal": 0, "check_lse": 1,
    },
    "sevens": {
        "batch": 3, "heads": 14, "kv_heads": 2, "queries": 1030, "keys": 1333, "dim": 64,
        "causal": 1, "rise": 40, "check_lse": 1,
    },
    "sevens-d128": {
        "batch": 3, "heads": 28, "kv_heads": 4, "queries": 530, "keys": 733, "dim": 128,
        "causal": 1, "rise": 40, "check_lse": 1,
    },
    "one-kv-head": {
        "batch": 2, "heads": 96, "kv_heads": 1, "queries": 37, "keys": 300, "dim": 128,
        "causal": 1, "check_lse": 1,
    },
    "d192": {
        "batch": 3, "heads": 24, "kv_heads": 24, "queries": 530, "keys": 733, "dim": 192,
        "causal": 1, "rise": 40, "check_lse": 1,
    },
    "d256": {
        "batch": 3, "heads": 16, "kv_heads": 8, "queries": 530, "keys": 733, "dim": 256,
        "causal": 1, "rise": 40, "check_lse": 1,
    },
    "fused": {
        "batch": 2, "heads": 32, "kv_heads": 8, "queries": 333, "keys": 333, "dim": 128,
        "causal": 1, "layout": "fused", "check_lse": 1,
    },
    "heads-first": {
        "batch": 2, "heads": 12, "kv_heads": 4, "queries": 333, "keys": 700, "dim": 64,
        "causal": 0, "layout": "heads-first", "check_lse": 1,
    },
    "split": {
        "batch": 1, "heads": 8, "kv_heads": 1, "queries": 5, "keys": 20000, "dim": 128,
        "causal": 1, "rise": 40, "check_lse": 1,
    },
    "split-d64": {
        "batch": 2, "heads": 14, "kv_heads": 2, "queries": 70, "keys": 9001, "dim": 64,
        "causal": 1, "rise": 40, "check_lse": 1,
    },
    "split-d256": {
        "batch": 1, "heads": 4, "kv_heads": 2, "queries": 33, "keys": 9001, "dim": 256,
        "causal": 0, "rise": 2000, "check_lse": 1,
    },
    "split-gain": {
        "batch": 1, "heads": 8, "kv_heads": 2, "queries": 16, "keys": 9001, "dim": 128,
        "causal": 1, "gain": 1e15, "check_lse": 1,
    },
    "window": {
        "batch": 2, "heads": 16, "kv_heads": 4, "queries": 900, "keys": 1333, "dim": 128,
        "causal": 1, "window": 300, "rise": 40, "check_lse": 1,
    },
    "window-of-1": {
        "batch": 2, "heads": 6, "kv_heads": 6, "queries": 700, "keys": 700, "dim": 64,
        "causal": 1, "window": 1, "check_lse": 1,
    },
    "window-both-ways": {
        "batch": 2, "heads": 12, "kv_heads": 12, "queries": 1000, "keys": 1000, "dim": 64,
        "causal": 0, "window": 65, "check_lse": 1,
    },
    "cap": {
        "batch": 2, "heads": 16, "kv_heads": 8, "queries": 500, "keys": 700, "dim": 256,
        "causal": 1, "cap": 50.0, "gain": 4.0, "window": 333, "check_lse": 1,
    },
    "packed": {
        "batch": 23, "heads": 14, "kv_heads": 2, "queries": 300, "keys": 1500, "dim": 64,
        "causal": 1, "layout": "packed", "shortest": 0, "check_lse": 1,
    },
    "packed-mixed": {
        "batch": 9, "heads": 8, "kv_heads": 2, "queries": 200, "keys": 9000, "dim": 128,
        "causal": 1, "layout": "packed", "shortest": 1, "decoding": 7, "window": 5000,
        "check_lse": 1,
    },
    "cache": {
        "batch": 7, "heads": 8, "kv_heads": 2, "queries": 3, "keys": 6000, "dim": 128,
        "causal": 1, "layout": "cache", "shortest": 3, "check_lse": 1,
    },
    "rows-without-keys": {
        "batch": 5, "heads": 8, "kv_heads": 2, "queries": 300, "keys": 200, "dim": 128,
        "causal": 1, "layout": "cache", "shortest": 0,
    },
    "steep": {
        "batch": 2, "heads": 3, "kv_heads": 3, "queries": 200, "keys": 1000, "dim": 128,
        "causal": 0, "rise": 2000, "check_lse": 1,
    },
    "steepest": {
        "batch": 2, "heads": 3, "kv_heads": 3, "queries": 200, "keys": 1000, "dim": 64,
        "causal": 0, "rise": 20000, "check_lse": 1,
    },
    "gain": {
        "batch": 1, "heads": 4, "kv_heads": 2, "queries": 333, "keys": 700, "dim": 64,
        "causal": 1, "gain": 1e15, "check_lse": 1,
    },
    "scale-negative": {
        "batch": 1, "heads": 4, "kv_heads": 2, "queries": 333, "keys": 700, "dim": 128,
        "causal": 1, "scale": -0.1, "check_lse": 1,
    },
    "scale-zero": {
        "batch": 1, "heads": 4, "kv_heads": 2, "queries": 333, "keys": 700, "dim": 128,
        "causal": 1, "scale": 0.0, "window": 100, "check_lse": 1,
    },
    "scale-huge": {
        "batch": 1, "heads": 4, "kv_heads": 2, "queries": 333, "keys": 700, "dim": 128,
        "causal": 1, "scale": 1e30, "check_lse": 1,
    },
    "fp16": {
        "batch": 3, "heads": 28, "kv_heads": 4, "queries": 530, "keys": 733, "dim": 128,
        "causal": 1, "fp16": 1, "rise": 40, "check_lse": 1,
    },
    "fp16-d64": {
        "batch": 2, "heads": 14, "kv_heads": 2, "queries": 70, "keys": 9001, "dim": 64,
        "causal": 1, "fp16": 1, "rise": 200, "check_lse": 1,
    },
    "fp16-d192": {
        "batch": 2, "heads": 6, "kv_heads": 6, "queries": 333, "keys": 700, "dim": 192,
        "causal": 0, "fp16": 1, "cap": 30.0, "gain": 3.0, "check_lse": 1,
    },
    "fp16-d256": {
        "batch": 9, "heads": 4, "kv_heads": 2, "queries": 300, "keys": 900, "dim": 256,
        "causal": 1, "fp16": 1, "layout": "packed", "shortest": 1, "check_lse": 1,
    },
    "grouped": {
        "batch": 1, "heads": 8, "kv_heads": 2, "queries": 1100, "keys": 1100, "dim": 128,
        "causal": 1, "check_lse": 1,
    },
    "grouped-fp16": {
        "batch": 1, "heads": 14, "kv_heads": 2, "queries": 1100, "keys": 1100, "dim": 64,
        "causal": 1, "fp16": 1, "check_lse": 1,
    },
    "few-queries": {
        "batch": 2, "heads": 8, "kv_heads": 2, "queries": 20, "keys": 9001, "dim": 128,
        "causal": 0, "check_lse": 1,
    },
    "1m-keys": {
        "batch": 1, "heads": 4, "kv_heads": 1, "queries": 64, "keys": 1048576, "dim": 128,
        "causal": 0, "check_lse": 1,
    },
    "1m-keys-one-wave": {
        "batch": 1, "heads": 32, "kv_heads": 1, "queries": 500, "keys": 1048576, "dim": 128,
        "causal": 0, "check_lse": 1,
    },
    "huge-q": {
        "batch": 33, "heads": 64, "kv_heads": 1, "queries": 8192, "keys": 16, "dim": 128,
        "causal": 0, "check_lse": 1,
    },
    "huge-kv": {
        "batch": 33, "heads": 64, "kv_heads": 64, "queries": 16, "keys": 8192, "dim": 128,
        "causal": 0, "check_lse": 1,
    },
    "dim-96": {
        "batch": 1, "heads": 2, "kv_heads": 2, "queries": 64, "keys": 64, "dim": 96,
        "causal": 0, "check_lse": 1,
    },
    "uneven-groups": {
        "batch": 1, "heads": 3, "kv_heads": 2, "queries": 64, "keys": 64, "dim": 64,
        "causal": 0, "check_lse": 1,
    },
    "too-many-keys": {
        "batch": 1, "heads": 1, "kv_heads": 1, "queries": 64, "keys": 1048577, "dim": 64,
        "causal": 0, "check_lse": 1,
    },
}
# fmt: on
CASES = ["1x32x8x1000x1000x128x1", "4x32x8x2048x2048x128x1", "1x32x8x16x32768x128x0"]
CHECK_CASES = ["one", "ragged", "sevens", "split", "window", "packed"]
# Rounding costs 1.7e-3 in BF16 and 2.1e-4 in FP16, once for the weights and once for the output.
TOLERANCES = {"default": 3.5e-3, "fp16": 4.5e-4}
PEAK = "bf16"
BASELINES = ["cudnn", "flashinfer_fa2", "flashinfer_fa3"]
PACKAGES = {
    "flashinfer_fa2": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
    "flashinfer_fa3": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
}
HARD_DATA = {
    "inputs": ["q", "k", "v"],
    "cases": ["grouped", "grouped-fp16", "few-queries"],
    "longest": ["1m-keys", "1m-keys-one-wave"],
    "huge": ["huge-q", "huge-kv"],
    "vendor": "cudnn",
}

WORKSPACE_BYTES = 32 << 20
FLASHINFER_WORKSPACE_BYTES = 256 << 20
REFERENCE_SCORES = 1 << 27
GOLDEN_RATIO = 0.618034


def _layout(case: Case) -> str:
    return str(getattr(case, "layout", "dense"))


def _dtype(case: Case) -> torch.dtype:
    return torch.float16 if hasattr(case, "fp16") else torch.bfloat16


def _value_dim(case: Case) -> int:
    return 128 if case.dim == 192 else int(case.dim)


def _scale(case: Case) -> float:
    return float(getattr(case, "scale", case.dim**-0.5))


def _lengths(case: Case) -> tuple[list[int], list[int]]:
    """Of each sequence's queries and keys. Unequal ones are mostly short, and in no order."""
    shortest = getattr(case, "shortest", case.keys)
    shares = (1 - (i + 1) * GOLDEN_RATIO % 1 for i in range(case.batch))
    keys = [shortest + round((case.keys - shortest) * share**2) for share in shares]
    keys[case.batch // 2], keys[case.batch // 3] = shortest, case.keys
    if _layout(case) != "packed":
        return [case.queries] * case.batch, keys
    prefilling = case.batch - getattr(case, "decoding", 0)
    return [min(case.queries if i < prefilling else 1, n) for i, n in enumerate(keys)], keys


def _starts(lengths: Iterable[int]) -> list[int]:
    return [0, *accumulate(lengths)]


def _axes(case: Case) -> tuple[int, int, int]:
    """The lengths of the batch axis, and of the token axes of Q and K."""
    if _layout(case) != "packed":
        return case.batch, case.queries, case.keys
    queries, keys = _lengths(case)
    return 1, sum(queries), sum(keys)


def _laid_out(case: Case, tensor: torch.Tensor) -> torch.Tensor:
    is_swapped = _layout(case) == "heads-first"
    return tensor.transpose(1, 2).contiguous().transpose(1, 2) if is_swapped else tensor


def inputs(case: Case) -> Tensors:
    batch, queries, keys = _axes(case)
    q = torch.randn(batch, queries, case.heads, case.dim)
    k = torch.randn(batch, keys, case.kv_heads, case.dim)
    v = torch.randn(batch, keys, case.kv_heads, _value_dim(case))
    if hasattr(case, "gain"):
        q, k = q * case.gain, k * case.gain
    if hasattr(case, "rise"):
        q[..., 0] = torch.empty_like(q[..., 0]).uniform_(-1, 1) ** 3 * case.dim**0.5
        k[..., 0] = torch.linspace(-case.rise / 2, case.rise / 2, keys)[:, None]
    q, k, v = (_laid_out(case, each.to(_dtype(case))) for each in (q, k, v))
    if _layout(case) == "fused":
        q, k, v = torch.cat([q, k, v], 2).split([case.heads, case.kv_heads, case.kv_heads], 2)

    query_lengths, key_lengths = _lengths(case)
    lists = {}
    if _layout(case) == "packed":
        lists = {"query_starts": _starts(query_lengths), "key_starts": _starts(key_lengths)}
    if _layout(case) == "cache":
        lists = {"key_lengths": key_lengths}
        for sequence, length in enumerate(key_lengths):
            k[sequence, length:] = v[sequence, length:] = torch.nan
    tables = {name: torch.tensor(values, dtype=torch.int32) for name, values in lists.items()}
    return {"q": q, "k": k, "v": v} | tables


def outputs(case: Case) -> Tensors:
    batch, queries, _ = _axes(case)
    o = torch.empty(batch, queries, case.heads, _value_dim(case), dtype=_dtype(case))
    lse = {"lse": torch.empty(batch, case.heads, queries)} if hasattr(case, "check_lse") else {}
    return {"o": _laid_out(case, o)} | lse


def _sequences(case: Case) -> Iterator[tuple[int, slice, slice]]:
    """Each one's place on the batch axis, and on the token axes of Q and K."""
    queries, keys = _lengths(case)
    query_starts, key_starts = _starts(queries), _starts(keys)
    for i in range(case.batch):
        if _layout(case) == "packed":
            yield 0, slice(*query_starts[i : i + 2]), slice(*key_starts[i : i + 2])
        else:
            yield i, slice(0, queries[i]), slice(0, keys[i])


def _visible(case: Case, queries: int, keys: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The first key that each of a sequence's queries sees, and the one after its last."""
    position = torch.arange(keys - queries, keys)
    reach = getattr(case, "window", queries + keys)
    end = position + (1 if case.causal else reach)
    return (position - reach + 1).clamp(0, keys), end.clamp(0, keys)


def hide_unseen(scores: torch.Tensor, begin: torch.Tensor, end: torch.Tensor) -> None:
    """Masks each row outside its range of columns, and skips the columns that every row sees."""
    for first, last in ((0, int(begin.max())), (int(end.min()), scores.shape[-1])):
        column = torch.arange(first, last)
        scores[..., first:last].masked_fill_((column < begin) | (column >= end), -torch.inf)


def reference(call: Call) -> Tensors:
    """A row without keys gives zeros."""
    batch, queries, _ = _axes(call)
    o = torch.empty(batch, queries, call.heads, _value_dim(call), dtype=torch.float64)
    lse = o.new_empty(batch, call.heads, queries)
    for index, own, keys in _sequences(call):
        q, k, v = call.q[index, own], call.k[index, keys].double(), call.v[index, keys].double()
        begin, end = (each[:, None] for each in _visible(call, len(q), len(k)))
        step = max(1, REFERENCE_SCORES // (call.heads * max(len(k), call.dim)))
        for rows in (slice(first, first + step) for first in range(0, len(q), step)):
            low, high = int(begin[rows][0]), int(end[rows][-1])
            groups = q[rows].double().unflatten(1, (call.kv_heads, -1)) * _scale(call)
            scores = torch.einsum("qhgd,khd->hgqk", groups, k[low:high])
            if hasattr(call, "cap"):
                scores = call.cap * torch.tanh(scores / call.cap)
            hide_unseen(scores, begin[rows] - low, end[rows] - low)
            found = torch.einsum("hgqk,khd->qhgd", scores.softmax(-1), v[low:high]).flatten(1, 2)
            o[index, own][rows] = found.where((begin < end)[rows, None], 0)
            if hasattr(call, "check_lse"):
                lse[index, :, own][:, rows] = scores.logsumexp(-1).flatten(0, 1)
    return {"o": o, "lse": lse}


def work(case: Case) -> dict[str, int]:
    """Two products for each score that the mask lets through. Unseen keys need not be read."""
    scores = rows = 0
    for queries, keys in zip(*_lengths(case), strict=True):
        begin, end = _visible(case, queries, keys)
        scores += case.heads * int((end - begin).sum())
        rows += case.heads * queries + case.kv_heads * (keys - int(begin[0]) if queries else 0)
    width = case.dim + _value_dim(case)
    return {"flops": 2 * width * scores, "bytes": 2 * width * rows}


def metrics(call: Call, expected: Tensors) -> dict[str, float]:
    if not hasattr(call, "check_lse"):
        return {}
    return {"lse_abs": float((call.lse - expected["lse"]).abs().max())}


def _lse(call: Call) -> torch.Tensor:
    if hasattr(call, "check_lse"):
        lse: torch.Tensor = call.lse
        return lse
    return call.workspace(4 * call.q[..., 0].numel()).view(torch.float32)


def launch(kernel: Kernel, call: Call) -> None:
    tensors = (call.q, call.k, call.v, call.o)
    strides = (ctypes.c_int64 * 12)(*(step for each in tensors for step in each.stride()[:3]))
    _, queries, keys = _axes(call)
    shape = (call.batch, call.heads, call.kv_heads, queries, keys, call.dim, _value_dim(call))
    tables = (getattr(call, name, None) for name in ("query_starts", "key_starts", "key_lengths"))
    scores = (call.causal, getattr(call, "window", 0), _scale(call), getattr(call, "cap", 0.0))
    workspace = (call.workspace(WORKSPACE_BYTES), WORKSPACE_BYTES)
    is_fp16 = int(hasattr(call, "fp16"))
    kernel(*tensors, _lse(call), strides, is_fp16, *shape, *tables, call.keys, *scores, *workspace)


def cudnn(call: Call) -> Tensors:
    """Through torch it has no window, cap or unequal lengths, and aligns a mask to the top left."""
    o, lse, *_ = torch.ops.aten._scaled_dot_product_cudnn_attention(
        *(each.transpose(1, 2) for each in (call.q, call.k, call.v)),
        attn_bias=None,
        compute_log_sumexp=True,
        is_causal=bool(call.causal),
        scale=_scale(call),
    )
    return {"o": o.transpose(1, 2), "lse": lse.view(o.shape[:3])}


def _ragged_module(*arguments: Any) -> Any:
    """FlashInfer's module without its kernels for paged caches and custom masks.

    They are never called here, and are six of its eight files of kernels. Leaving out the wgmma
    shapes that it does not use also shortens the compiling, and changes no kernel.
    """
    from flashinfer.jit import gen_batch_prefill_module

    whole = gen_batch_prefill_module(*arguments)
    sources = [each for each in whole.sources if not re.search("paged|mask_[23]", each.name)]
    return dataclasses.replace(
        whole,
        name=f"{whole.name}_ragged",
        sources=sources,
        extra_cuda_cflags=[each for each in whole.extra_cuda_cflags if "EXTENDED_MMA" not in each],
        extra_ldflags=["-Wl,-z,lazy"],
    )


@functools.lru_cache(maxsize=4)
def _planned(backend: str, queries: tuple[int, ...], keys: tuple[int, ...], **options: Any) -> Any:
    """One plan serves every set of buffers, as it serves every layer of a model."""
    import flashinfer

    scratch = torch.zeros(FLASHINFER_WORKSPACE_BYTES, dtype=torch.uint8, device="cuda")
    wrapper = flashinfer.BatchPrefillWithRaggedKVCacheWrapper(scratch, "NHD", backend=backend)
    starts = (torch.tensor(_starts(n), dtype=torch.int32, device="cpu") for n in (queries, keys))
    with mock.patch("flashinfer.prefill.gen_batch_prefill_module", _ragged_module):
        wrapper.plan(*starts, **options)
    return wrapper


def _flashinfer(call: Call, backend: str, begin: int, end: int) -> Callable[[], Any]:
    """Of these sequences. Its log-sum-exp is [token, head] and in base 2, and so goes unchecked."""
    queries, keys = _lengths(call)
    wrapper = _planned(
        backend,
        tuple(queries[begin:end]),
        tuple(keys[begin:end]),
        num_qo_heads=call.heads,
        num_kv_heads=call.kv_heads,
        head_dim_qk=call.dim,
        head_dim_vo=_value_dim(call),
        causal=bool(call.causal),
        window_left=getattr(call, "window", 0) - 1,
        logits_soft_cap=getattr(call, "cap", None),
        sm_scale=_scale(call),
        q_data_type=_dtype(call),
    )
    own_queries, own_keys = (slice(sum(n[:begin]), sum(n[:end])) for n in (queries, keys))
    q, o = (each.flatten(0, 1)[own_queries] for each in (call.q, call.o))
    k, v = (each.flatten(0, 1)[own_keys] for each in (call.k, call.v))
    lse = _lse(call).view(-1, call.heads)[own_queries]
    return lambda: wrapper.run(q, k, v, out=o, lse=lse, return_lse=True)


def _in_turn(*calls: Callable[[], Any]) -> Callable[[], None]:
    def run() -> None:
        for each in calls:
            each()

    return run


def flashinfer_fa2(call: Call) -> Callable[[], None]:
    """The back end on mma.sync, which packs grouped heads and splits long keys. It also decodes."""
    return _in_turn(_flashinfer(call, "fa2", 0, call.batch))


def flashinfer_fa3(call: Call) -> Callable[[], None]:
    """The back end on wgmma. The decoding sequences of a mixed batch go to the other one."""
    prefilling = call.batch - getattr(call, "decoding", 0)
    shares = [("fa3", 0, prefilling), ("fa2", prefilling, call.batch)]
    return _in_turn(*(_flashinfer(call, *share) for share in shares if share[1] < share[2]))
