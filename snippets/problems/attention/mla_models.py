"""Absorbed latent attention as engines serve it: a few new tokens per sequence, a paged BF16 cache.

Q is [sequences, queries, heads, 576], the cache [pages, 64, 576] and O is as Q with 512 columns.
The queries are a sequence's newest tokens, under a causal mask. One that sees no token gives zeros.
A named case may have `rise`, which tilts the scores so that the running maximum has to move.
"""

import copy
import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from _paged_batch import lengths_of, paged, starts_of

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["heads", "queries", "sequences", "shortest", "longest", "skew"]
# fmt: off
NAMED_CASES = {
    "padded-16": {
        "heads": 16, "queries": 2, "sequences": 900, "shortest": 0, "longest": 2048, "skew": 9,
        "width": 32, "rise": 20,
    },
    "padded-128": {
        "heads": 128, "queries": 2, "sequences": 9, "shortest": 65, "longest": 9001, "skew": 3,
        "width": 160, "pool": 500,
    },
    "rising-16": {
        "heads": 16, "queries": 1, "sequences": 7, "shortest": 1, "longest": 20000, "skew": 2,
        "rise": 200,
    },
    "rising-128": {
        "heads": 128, "queries": 3, "sequences": 45, "shortest": 0, "longest": 9001, "skew": 5,
        "rise": 200,
    },
    "large-pool": {
        "heads": 16, "queries": 1, "sequences": 9, "shortest": 70, "longest": 9001, "skew": 1,
        "pool": 66000,
    },
}
# fmt: on
# DeepSeek-V3's heads, and those of one GPU in eight, each on the same batches.
CASES = [
    "16x1x2x200x200x1",
    "16x1x1x4000x4000x1",
    "16x1x1x32768x32768x1",
    "16x1x4x1000x16000x2",
    "16x1x8x2048x2048x1",
    "16x1x32x200x32768x8",
    "16x1x48x6000x6000x1",
    "16x1x128x4096x4096x1",
    "16x1x256x200x1000x1",
    "16x2x4x8192x8192x1",
    "16x2x64x1000x8000x1",
    "128x1x2x200x200x1",
    "128x1x1x4000x4000x1",
    "128x1x1x32768x32768x1",
    "128x1x4x1000x16000x2",
    "128x1x8x2048x2048x1",
    "128x1x32x200x32768x8",
    "128x1x48x6000x6000x1",
    "128x1x128x4096x4096x1",
    "128x1x256x200x1000x1",
    "128x2x4x8192x8192x1",
    "128x2x64x1000x8000x1",
]
CHECK_CASES = [
    "16x2x1x1x1x1",
    "16x2x1x4097x4097x1",
    "128x2x2x8193x8193x1",
    "5x3x500x0x200x1",
    "21x1x5x3x9001x1",
    "133x1x5x3x9001x1",
    "40x1x150x700x700x1",
    "8x70x3x30x3000x1",
    "padded-16",
    "padded-128",
    "rising-16",
    "rising-128",
]
# Rounding to BF16 costs 1.7e-3 twice over: once for the probabilities, once for the output.
TOLERANCES = {"default": 3.5e-3}
PEAK = "bf16"
BASELINES = ["flashinfer_fa2", "flashinfer_fa3"]
PACKAGES = {
    "flashinfer_fa2": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
    "flashinfer_fa3": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"],
}
HARD_DATA = {
    "cases": ["16x1x5x70x9001x2", "16x2x5x70x9001x2", "padded-128"],
    "longest": ["16x1x1x1048576x1048576x1"],
    "huge": ["large-pool"],
    "vendor": "matmuls",
}

KEY_DIM, VALUE_DIM, PAGE_TOKENS = 576, 512, 64
# That of the heads before absorption, which are 128 + 64 wide.
SCALE = 192**-0.5
WORKSPACE_BYTES = 20 << 20
FLASHINFER_WORKSPACE_BYTES = 128 << 20


def inputs(case: Case) -> Tensors:
    lengths = lengths_of(case)
    shape = (case.sequences, case.queries, case.heads, KEY_DIM)
    q = case.harden(torch.randn(shape, dtype=torch.bfloat16))
    tokens = case.harden(torch.randn(sum(lengths), KEY_DIM, dtype=torch.bfloat16))
    if rise := getattr(case, "rise", 0):
        q[..., -1] = torch.empty_like(q[..., -1]).uniform_(-1, 1) ** 3 / SCALE
        tokens[:, -1] = torch.cat([torch.linspace(-rise, rise, length) for length in lengths])
    cached, _ = paged(case, PAGE_TOKENS, cache=tokens)
    return {"q": q} | cached


def outputs(case: Case) -> Tensors:
    shape = (case.sequences, case.queries, case.heads, VALUE_DIM)
    return {"o": torch.empty(shape, dtype=torch.bfloat16)}


def _tokens(call: Call) -> Iterator[torch.Tensor]:
    for start, length in zip(call.page_starts.tolist(), lengths_of(call), strict=False):
        pages = call.page_ids[start : start - (-length // PAGE_TOKENS)]
        yield call.cache[pages].flatten(0, 1)[:length]


def _weights(scores: torch.Tensor) -> torch.Tensor:
    """From [queries, heads, tokens], not yet scaled."""
    queries, _, length = scores.shape
    seen = torch.ones(queries, length, dtype=torch.bool).tril(length - queries)[:, None]
    return (scores * SCALE).masked_fill(~seen, -torch.inf).softmax(dim=-1).masked_fill(~seen, 0)


def reference(call: Call) -> Tensors:
    pairs = zip(call.q.double(), map(torch.Tensor.double, _tokens(call)), strict=True)
    return {"o": torch.stack([_weights(q @ each.T) @ each[:, :VALUE_DIM] for q, each in pairs])}


def matmuls(call: Call) -> None:
    """torch's two products in BF16, around a softmax in FP32."""
    for q, tokens, o in zip(call.q, _tokens(call), call.o, strict=True):
        scores = torch.mm(q.flatten(0, 1), tokens.T, out_dtype=torch.float32)
        o.copy_(_weights(scores.unflatten(0, q.shape[:2])).bfloat16() @ tokens[:, :VALUE_DIM])


def work(case: Case) -> dict[str, int]:
    tokens, rows, width = sum(lengths_of(case)), case.queries * case.heads, KEY_DIM + VALUE_DIM
    moved = {"bytes": 2 * (tokens * KEY_DIM + case.sequences * rows * width)}
    computed = {"flops": 2 * tokens * rows * width}
    return moved | computed if rows < 128 else computed | moved


def launch(kernel: Kernel, call: Call) -> None:
    """Q may lack the axis of the queries, if there is one."""
    tensors = (call.q, call.cache, call.page_ids, call.page_starts, call.lengths, call.o)
    shape = (call.sequences, getattr(call, "queries", 1), call.heads)
    sizes = (len(call.cache), len(call.page_ids), sum(lengths_of(call)))
    workspace = (call.workspace(WORKSPACE_BYTES), WORKSPACE_BYTES)
    kernel(*tensors, *workspace, *shape, *sizes, SCALE)


@functools.lru_cache(maxsize=2)
def _wrapper(backend: str, scratch: torch.Tensor, *case: int) -> Any:
    """Each takes 8 MB of pinned memory, so the sets of buffers of one case share one."""
    import flashinfer

    return flashinfer.mla.BatchMLAPagedAttentionWrapper(scratch, backend=backend)


def _flashinfer(call: Call, backend: str) -> Callable[[], None]:
    """Its plan is made on the host from the lengths, and is not timed."""
    scratch, lengths = call.workspace(FLASHINFER_WORKSPACE_BYTES), lengths_of(call)
    wrapper = copy.copy(_wrapper(backend, scratch, call.heads, call.queries, *lengths))
    query_starts, page_starts, token_counts = (
        torch.tensor(each, dtype=torch.int32, device="cpu")
        for each in (
            starts_of([call.queries] * call.sequences),
            starts_of([-(-length // PAGE_TOKENS) for length in lengths]),
            lengths,
        )
    )
    tables = (query_starts, page_starts, call.page_ids, token_counts)
    sizes = (call.heads, VALUE_DIM, KEY_DIM - VALUE_DIM, PAGE_TOKENS)
    wrapper.plan(*tables, *sizes, call.queries > 1, SCALE, torch.bfloat16, torch.bfloat16)
    q, cache = (each.split(VALUE_DIM, dim=-1) for each in (call.q.flatten(0, 1), call.cache))
    o = call.o.flatten(0, 1)

    def run() -> None:
        wrapper.run(*q, *cache, out=o)

    return run


def flashinfer_fa2(call: Call) -> Callable[[], None]:
    """The back end on mma.sync."""
    return _flashinfer(call, "fa2")


def flashinfer_fa3(call: Call) -> Callable[[], None]:
    """The back end on wgmma."""
    return _flashinfer(call, "fa3")
