"""One new token per sequence attends to a paged BF16 cache, with grouped-query heads.

Q and O are [sequences, heads, dim], and the caches [pages, page, kv_heads, dim]. torch's attention
takes no page table, so the inputs also hold the same tokens packed in order, for the baselines.
`rise` tilts the scores along the batch, so that the parts of a sequence differ in weight.
"""

from collections.abc import Callable

import torch
from _paged_batch import lengths_of, paged, starts_of
from torch.nn.attention import SDPBackend, sdpa_kernel

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["sequences", "longest", "shortest", "skew", "heads", "kv_heads", "dim", "page", "rise"]
# fmt: off
NAMED_CASES = {
    "1x4k": {
        "sequences": 1, "longest": 4096, "shortest": 4096, "skew": 1,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0,
    },
    "1x128k": {
        "sequences": 1, "longest": 131072, "shortest": 131072, "skew": 1,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0,
    },
    "128x1k": {
        "sequences": 128, "longest": 1024, "shortest": 1024, "skew": 1,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0,
    },
    "skewed": {
        "sequences": 64, "longest": 32768, "shortest": 500, "skew": 24,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0,
    },
    "one-token": {
        "sequences": 1, "longest": 1, "shortest": 1, "skew": 1,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0,
    },
    "with-empty": {
        "sequences": 37, "longest": 9001, "shortest": 0, "skew": 6,
        "heads": 14, "kv_heads": 2, "dim": 128, "page": 16, "rise": 300,
    },
    "page-1": {
        "sequences": 5, "longest": 3001, "shortest": 3, "skew": 2,
        "heads": 24, "kv_heads": 1, "dim": 64, "page": 1, "rise": 20,
    },
    "page-256": {
        "sequences": 5, "longest": 3001, "shortest": 3, "skew": 2,
        "heads": 3, "kv_heads": 3, "dim": 128, "page": 256, "rise": 20,
    },
    "skewed-padded": {
        "sequences": 64, "longest": 32768, "shortest": 500, "skew": 24,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0, "width": 8192,
    },
    "padded": {
        "sequences": 9, "longest": 9001, "shortest": 70, "skew": 3,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0, "width": 600, "pool": 2000,
    },
    "padded-with-empty": {
        "sequences": 37, "longest": 4096, "shortest": 0, "skew": 9,
        "heads": 14, "kv_heads": 2, "dim": 128, "page": 16, "rise": 300, "width": 256,
    },
    "1m-tokens": {
        "sequences": 1, "longest": 1048576, "shortest": 1048576, "skew": 1,
        "heads": 14, "kv_heads": 2, "dim": 128, "page": 16, "rise": 0,
    },
    "large-pool": {
        "sequences": 9, "longest": 9001, "shortest": 70, "skew": 1,
        "heads": 32, "kv_heads": 8, "dim": 128, "page": 16, "rise": 0, "pool": 150000,
    },
}
# fmt: on
CASES = ["1x4k", "1x128k", "128x1k", "skewed"]
CHECK_CASES = ["one-token", "with-empty", "page-1", "page-256"]
# Rounding to BF16 costs 1.7e-3 twice over: once for the probabilities, once for the output.
TOLERANCES = {"default": 3.5e-3}
PEAK = "bf16"
BASELINES = ["cudnn", "flash", "flash_varlen", "flash_loop", "gather_then_flash", "flashinfer"]
PACKAGES = {"flashinfer": ["flashinfer-python==0.6.18.post1", "apache-tvm-ffi==0.1.11"]}
HARD_DATA = {
    "cases": ["padded"],
    "longest": ["1m-tokens"],
    "huge": ["large-pool"],
    "vendor": "flash_loop",
}

FLASHINFER_WORKSPACE_BYTES = 128 << 20


def inputs(case: Case) -> Tensors:
    lengths = lengths_of(case)
    q = case.harden(torch.randn(case.sequences, case.heads, case.dim, dtype=torch.bfloat16))
    shape = (sum(lengths), case.kv_heads, case.dim)
    k, v = (case.harden(torch.randn(shape, dtype=torch.bfloat16)) for _ in range(2))
    if case.rise:
        q[..., 0] = torch.empty_like(q[..., 0]).uniform_(-1, 1) ** 3 * case.dim**0.5
        k[..., 0] = torch.linspace(-case.rise, case.rise, len(k))[:, None]
    cached, rows = paged(case, case.page, k_cache=k, v_cache=v)
    for_baselines = {
        "k_packed": k,
        "v_packed": v,
        "rows": rows,
        "query_starts": torch.arange(case.sequences + 1, dtype=torch.int32),
        "token_starts": torch.tensor(starts_of(lengths), dtype=torch.int32),
    }
    return {"q": q} | cached | for_baselines


def outputs(case: Case) -> Tensors:
    return {"o": torch.empty(case.sequences, case.heads, case.dim, dtype=torch.bfloat16)}


def reference(call: Call) -> Tensors:
    """A sequence of no tokens gives zeros."""
    queries = call.q.double().unflatten(1, (call.kv_heads, -1)) * call.dim**-0.5
    keys, values = (
        x.double().transpose(0, 1).split(lengths_of(call), dim=1)
        for x in (call.k_packed, call.v_packed)
    )
    rows = [(q @ k.mT).softmax(dim=-1) @ v for q, k, v in zip(queries, keys, values, strict=True)]
    return {"o": torch.stack(rows).flatten(1, 2)}


def work(case: Case) -> dict[str, int]:
    tokens = sum(lengths_of(case))
    rows = 2 * (tokens * case.kv_heads + case.sequences * case.heads)
    return {"bytes": 2 * case.dim * rows, "flops": 4 * case.dim * case.heads * tokens}


def launch(kernel: Kernel, call: Call) -> None:
    tables = (call.page_ids, call.page_starts, call.lengths)
    kernel(call.q, call.k_cache, call.v_cache, *tables, call.o)


def _dense(backend: SDPBackend, call: Call) -> torch.Tensor:
    """For equal lengths only."""
    k, v = (
        x.unflatten(0, (call.sequences, -1)).transpose(1, 2) for x in (call.k_packed, call.v_packed)
    )
    with sdpa_kernel(backend):
        o = torch.nn.functional.scaled_dot_product_attention(
            call.q[:, :, None], k, v, enable_gqa=True
        )
    return o.reshape(call.o.shape)


def _varlen(call: Call, k: torch.Tensor, v: torch.Tensor) -> torch.Tensor:
    """The operator behind torch.nn.attention.varlen."""
    starts = (call.query_starts, call.token_starts)
    o, *_ = torch.ops.aten._flash_attention_forward(
        call.q, k, v, *starts, 1, call.longest, 0.0, False, False
    )
    return o.contiguous()


def cudnn(call: Call) -> torch.Tensor:
    return _dense(SDPBackend.CUDNN_ATTENTION, call)


def flash(call: Call) -> torch.Tensor:
    return _dense(SDPBackend.FLASH_ATTENTION, call)


def flash_varlen(call: Call) -> torch.Tensor:
    return _varlen(call, call.k_packed, call.v_packed)


def flash_loop(call: Call) -> None:
    """One call for each sequence, with the lengths known on the host, so that each gets split."""
    keys, values = (
        x.transpose(0, 1).split(lengths_of(call), dim=1) for x in (call.k_packed, call.v_packed)
    )
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        rows = [
            torch.nn.functional.scaled_dot_product_attention(
                q[None, :, None], k[None], v[None], enable_gqa=True
            )
            for q, k, v in zip(call.q, keys, values, strict=True)
        ]
    torch.cat([row[:, :, 0] for row in rows], out=call.o)


def gather_then_flash(call: Call) -> torch.Tensor:
    k, v = (x.flatten(0, 1).index_select(0, call.rows) for x in (call.k_cache, call.v_cache))
    return _varlen(call, k, v)


def flashinfer(call: Call) -> Callable[[], None]:
    """Over the same pages, in a table without spare entries. Its plan on the host is not timed."""
    from flashinfer import BatchDecodeWithPagedKVCacheWrapper

    lengths = torch.tensor(lengths_of(call), dtype=torch.int32, device="cpu")
    wrapper = BatchDecodeWithPagedKVCacheWrapper(
        call.workspace(FLASHINFER_WORKSPACE_BYTES),
        "NHD",
        use_tensor_cores=getattr(call, "tensor_cores", True),
    )
    table = (call.page_starts, call.page_ids, (lengths - 1) % call.page + 1)
    wrapper.plan(*table, call.heads, call.kv_heads, call.dim, call.page, q_data_type=call.q.dtype)

    def run() -> None:
        wrapper.run(call.q, (call.k_cache, call.v_cache), out=call.o)

    return run
