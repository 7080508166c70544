"""Causal attention over the blocks of 64 keys that the rule of _chosen_blocks.py gives each token.

Q and O are [groups, tokens, heads, dim], and K and V [groups, tokens, dim], in BF16. The inputs
also hold the choice, as a list and in short cases as a mask, for variants that only attend.
Queries are independent, so neighbouring tokens share only their three fixed blocks.
A named case may add `holes`: the given lists are then shuffled, and that share of their entries
is negative or after the token's own block.
"""

from collections.abc import Callable

import torch
from _chosen_blocks import BLOCK, exact_choice, queries_and_summaries, torch_choice
from _compiled import compiled
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.attention.flex_attention import BlockMask, flex_attention

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["groups", "tokens", "heads", "dim", "picks"]
NAMED_CASES = {
    "8k": {"groups": 1, "tokens": 8192, "heads": 16, "dim": 128, "picks": 16},
    "32k": {"groups": 1, "tokens": 32768, "heads": 16, "dim": 128, "picks": 16},
    "64k": {"groups": 1, "tokens": 65536, "heads": 16, "dim": 128, "picks": 16},
    "ragged": {"groups": 2, "tokens": 4500, "heads": 5, "dim": 64, "picks": 8},
    "short": {"groups": 3, "tokens": 1091, "heads": 16, "dim": 128, "picks": 16},
    "holes": {"groups": 2, "tokens": 1091, "heads": 16, "dim": 128, "picks": 6, "holes": 0.5},
    "2k": {"groups": 1, "tokens": 2000, "heads": 16, "dim": 128, "picks": 16},
    "many-groups": {"groups": 128, "tokens": 8256, "heads": 16, "dim": 128, "picks": 4},
}
CASES = ["8k", "64k"]
CHECK_CASES = ["ragged", "short"]
# Rounding to BF16 costs 1.7e-3 twice over: once for the probabilities, once for the output.
TOLERANCES = {"default": 3.5e-3}
PEAK = "bf16"
BASELINES = ["masked_sdpa", "flex", "top_k_then_flex", "fla"]
PACKAGES = {"fla": ["fla-core==0.6.2", "einops==0.8.2"]}
HARD_DATA = {
    "inputs": ["k", "v"],
    "cases": ["2k"],
    # NSA's own length. Only the choice sums over it.
    "longest": ["64k"],
    "huge": ["many-groups"],
    "vendor": "gather_then_sdpa",
}

LONGEST_MASK = 8192
PIECE_KEYS = 2**21


def _hidden(chosen: torch.Tensor, first: int) -> torch.Tensor:
    """Which keys of the chosen blocks the tokens from `first` on may not see."""
    keys = (chosen[..., None].long() * BLOCK + torch.arange(BLOCK, device=chosen.device)).flatten(
        -2
    )
    return (keys < 0) | (
        keys > first + torch.arange(chosen.shape[1], device=chosen.device)[:, None]
    )


def _with_holes(chosen: torch.Tensor, share: float) -> torch.Tensor:
    shuffled = chosen.gather(2, torch.rand(chosen.shape).argsort())
    beyond = torch.randint(2**30, chosen.shape) * (torch.rand(chosen.shape) < 0.5)
    after_own = torch.arange(chosen.shape[1])[:, None] // BLOCK + 1
    invalid = torch.where(torch.rand(chosen.shape) < 0.5, -1 - beyond, after_own + beyond)
    return torch.where(torch.rand(chosen.shape) < share, invalid.int(), shuffled)


def inputs(case: Case) -> Tensors:
    tensors = queries_and_summaries(case)
    k, v = torch.randn(2, case.groups, case.tokens, case.dim, dtype=torch.bfloat16)
    chosen = exact_choice(tensors["q"], tensors["summaries"], case.picks)
    if share := getattr(case, "holes", 0):
        chosen = _with_holes(chosen, share)
    if case.tokens <= LONGEST_MASK:
        token = torch.arange(case.tokens)
        taken = (chosen[..., None] == token[::BLOCK] // BLOCK).any(-2)
        visible = taken[..., token // BLOCK] & (token <= token[:, None])
        tensors["mask"] = torch.where(visible, 0.0, -torch.inf).bfloat16()
    return tensors | {"k": k, "v": v, "chosen": chosen}


def outputs(case: Case) -> Tensors:
    return {"o": torch.empty(case.groups, case.tokens, case.heads, case.dim, dtype=torch.bfloat16)}


def _in_pieces(call: Call, o: torch.Tensor, attention: Callable[..., torch.Tensor]) -> None:
    """Gathers each token's blocks in O's type, and attends with the heads as a batch's queries."""
    padding = (0, 0, 0, -call.tokens % BLOCK)
    k, v = (
        torch.nn.functional.pad(x.to(o.dtype), padding).unflatten(1, (-1, BLOCK))
        for x in (call.k, call.v)
    )
    group = torch.arange(call.groups, device=o.device)[:, None, None]
    step = max(PIECE_KEYS // (call.groups * call.picks * BLOCK), 1)
    for first in range(0, call.tokens, step):
        q, chosen, piece = (x[:, first : first + step] for x in (call.q, call.chosen, o))
        blocks = chosen.clamp(0, k.shape[1] - 1)
        keys, values = (x[group, blocks].flatten(2, 3) for x in (k, v))
        piece.copy_(attention(q.to(o.dtype), keys, values, ~_hidden(chosen, first)[:, :, None]))


def _exact(q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, seen: torch.Tensor) -> torch.Tensor:
    """A token that sees no key gets zeros."""
    scores = (q * q.shape[-1] ** -0.5 @ k.mT).masked_fill_(~seen, -torch.inf)
    return scores.softmax(dim=-1).nan_to_num_() @ v


def reference(call: Call) -> Tensors:
    o = torch.empty(call.q.shape, dtype=torch.float64)
    _in_pieces(call, o, _exact)
    return {"o": o}


def work(case: Case) -> dict[str, int]:
    """Only the keys that a token sees, and nothing for the choice."""
    keys = sum(min(t // BLOCK, case.picks - 1) * BLOCK + t % BLOCK + 1 for t in range(case.tokens))
    width = 4 * case.groups * case.dim
    return {"flops": width * case.heads * keys, "bytes": width * case.tokens * (case.heads + 1)}


def launch(kernel: Kernel, call: Call) -> None:
    choice = (call.summaries, call.picks) if getattr(call, "chooses", False) else (call.chosen,)
    kernel(call.q, call.k, call.v, *choice, call.o)


def gather_then_sdpa(call: Call) -> None:
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        _in_pieces(call, call.o, torch.nn.functional.scaled_dot_product_attention)


def masked_sdpa(call: Call) -> torch.Tensor:
    q, k, v, mask = call.q.transpose(1, 2), call.k[:, None], call.v[:, None], call.mask[:, None]
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        o = torch.nn.functional.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)
    return o.transpose(1, 2).contiguous()


# region: flex
FLEX_HEADS = 16


def _causal(
    batch: torch.Tensor, head: torch.Tensor, row: torch.Tensor, key: torch.Tensor
) -> torch.Tensor:
    return key <= row // FLEX_HEADS


def _flex(call: Call, chosen: torch.Tensor) -> torch.Tensor:
    """A token's 16 heads pose as one block of queries. Only its own block needs the mask."""
    own = torch.arange(call.tokens, dtype=torch.int32, device=chosen.device) // BLOCK
    own = own.repeat(call.groups, 1, 1)
    mask = BlockMask.from_kv_blocks(
        kv_num_blocks=torch.ones_like(own),
        kv_indices=own[..., None].repeat(1, 1, 1, call.picks),
        full_kv_num_blocks=own.clamp(max=call.picks - 1),
        full_kv_indices=chosen[:, None],
        BLOCK_SIZE=(FLEX_HEADS, BLOCK),
        mask_mod=_causal,
        seq_lengths=(call.tokens * FLEX_HEADS, call.tokens),
        compute_q_blocks=False,
    )
    q, k, v = (x[:, None] for x in (call.q.flatten(1, 2), call.k, call.v))
    options = {"BLOCK_M": FLEX_HEADS, "BLOCK_N": BLOCK, "num_warps": 2, "num_stages": 2}
    o = compiled(flex_attention)(q, k, v, block_mask=mask, kernel_options=options)
    return o.view(call.q.shape)


# endregion: flex


def flex(call: Call) -> torch.Tensor:
    return _flex(call, call.chosen)


def top_k_then_flex(call: Call) -> torch.Tensor:
    return _flex(call, torch_choice(call.q, call.summaries, call.picks))


def fla(call: Call) -> torch.Tensor:
    """With `chooses`, its selection runs first, and is timed.

    That rounds the scaled queries to BF16, which flips near ties. So its choice could not be
    checked, and the attention takes the given one.
    """
    from fla.ops.nsa.parallel import parallel_nsa_fwd, parallel_nsa_topk

    k, v, summaries, chosen = (x[:, :, None] for x in (call.k, call.v, call.summaries, call.chosen))
    sizes = (call.picks, BLOCK, call.dim**-0.5)
    if getattr(call, "chooses", False):
        parallel_nsa_topk(call.q, summaries, call.tokens, None, *sizes)
    o: torch.Tensor = parallel_nsa_fwd(call.q, k, v, chosen, *sizes)[0]
    return o
