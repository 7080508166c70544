"""What the problems of block-sparse attention share: the rule that chooses blocks, and its inputs.

Each head takes a softmax over the summaries of the blocks before the token's own. A block's
importance is the sum over the heads. The first block, the token's own and the one before it are
always chosen, and the earlier block wins a tie. The list rises, and ends in -1 where it is short.
"""

import torch
from _compiled import compiled

from kwiki.runner.api import Case, Tensors

BLOCK = 64
PIECE_TOKENS = 8192
# Closer than this, relatively, FP32 and FP64 may rightly disagree about the last choice.
LEAST_MARGIN = 1e-4
# Hard data has scores in the hundreds, whose rounding errors are larger by as much.
LEAST_HARD_MARGIN = 1e-2
FORCED = 1e9


def importance_of(q: torch.Tensor, summaries: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """[groups, tokens, blocks], with FORCED for the fixed choices and -1 for later blocks."""
    groups, tokens, heads, dim = q.shape
    block = torch.arange(summaries.shape[1], device=q.device)
    own = torch.arange(tokens, device=q.device)[:, None] // BLOCK
    importance = torch.empty(groups, tokens, len(block), dtype=dtype, device=q.device)
    step = max(PIECE_TOKENS // groups // BLOCK, 1) * BLOCK
    for first in range(0, tokens, step):
        rows, seen = slice(first, first + step), slice((first + step) // BLOCK)
        left, right = q[:, rows].flatten(1, 2), summaries[:, seen].mT
        if dtype == torch.float64:
            scores = left.double() @ right.double()
        else:
            scores = torch.bmm(left, right, out_dtype=dtype)
        hidden = torch.where(block[seen] < own[rows], 0.0, -torch.inf)[:, None]
        scores = torch.add(hidden, scores.unflatten(1, (-1, heads)), alpha=dim**-0.5)
        importance[:, rows, seen] = scores.softmax(dim=-1).sum(2)
    importance.masked_fill_((block == 0) | (block >= own - 1), FORCED)
    return importance.masked_fill_(block > own, -1)


def _as_list(values: torch.Tensor, blocks: torch.Tensor) -> torch.Tensor:
    return blocks.masked_fill(values < 0, 1 << 30).sort().values.masked_fill_(values < 0, -1).int()


def exact_choice(q: torch.Tensor, summaries: torch.Tensor, picks: int) -> torch.Tensor:
    ranked = importance_of(q, summaries, torch.float64).sort(descending=True, stable=True)
    return _as_list(ranked.values[..., :picks], ranked.indices[..., :picks])


def _choice(q: torch.Tensor, summaries: torch.Tensor, picks: int) -> torch.Tensor:
    return _as_list(*importance_of(q, summaries, torch.float32).topk(picks))


def torch_choice(q: torch.Tensor, summaries: torch.Tensor, picks: int) -> torch.Tensor:
    return compiled(_choice)(q, summaries, picks)


def queries_and_summaries(case: Case) -> Tensors:
    """Needs more blocks than picks. A near tie is made an exact one, by a query of zeros."""
    q = torch.randn(case.groups, case.tokens, case.heads, case.dim, dtype=torch.bfloat16)
    summaries = torch.randn(case.groups, -(-case.tokens // BLOCK), case.dim, dtype=torch.bfloat16)
    q, summaries = case.harden(q), case.harden(summaries)
    margin = LEAST_HARD_MARGIN if case.data_family else LEAST_MARGIN
    best = importance_of(q, summaries, torch.float64).topk(case.picks + 1).values
    close = best[..., -1] > best[..., -2] * (1 - margin)
    close &= best[..., -1] > 0
    return {"q": q.masked_fill_(close[..., None, None], 0), "summaries": summaries}
