"""The gated delta rule: S *= exp(gate); S += beta * (v - S k) k^T; o = S q / sqrt(dim).

Q and K are [batch, tokens, key_heads, dim], V and O [batch, tokens, heads, dim], and the states
[batch, heads, value, key]. The first head hardly forgets, and the last one within a few tokens.
`alike` gives the keys a common direction, which makes a chunk's triangular system hard. A small
`strength` (the largest beta) makes the state last, so that a wrong handover shows. A named case
may add `resets`, the share of gates that are -inf or -1e6, as where packed documents meet,
or `fade`, which lowers every gate by that much.
"""

from collections.abc import Callable

import torch

from kwiki.runner.api import Call, Case, Kernel, Tensors

PARAMS = ["batch", "tokens", "key_heads", "heads", "dim", "alike", "strength"]
# fmt: off
NAMED_CASES = {
    "1x32k-h8": {
        "batch": 1, "tokens": 32768, "key_heads": 2, "heads": 8,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "1x8k-h32": {
        "batch": 1, "tokens": 8192, "key_heads": 16, "heads": 32,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "4x2k-h32": {
        "batch": 4, "tokens": 2048, "key_heads": 16, "heads": 32,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "16x64-h32": {
        "batch": 16, "tokens": 64, "key_heads": 16, "heads": 32,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "decode": {
        "batch": 64, "tokens": 1, "key_heads": 16, "heads": 32,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "lasting": {
        "batch": 2, "tokens": 1100, "key_heads": 1, "heads": 3,
        "dim": 128, "alike": 0, "strength": 0.1,
    },
    "alike": {
        "batch": 3, "tokens": 203, "key_heads": 3, "heads": 3,
        "dim": 64, "alike": 2, "strength": 1,
    },
    "resets": {
        "batch": 2, "tokens": 203, "key_heads": 1, "heads": 3,
        "dim": 128, "alike": 0, "strength": 1, "resets": 0.03,
    },
    "faded": {
        "batch": 2, "tokens": 1, "key_heads": 1, "heads": 3,
        "dim": 128, "alike": 0, "strength": 0, "fade": 20,
    },
    "small-heads": {
        "batch": 80, "tokens": 3, "key_heads": 16, "heads": 32,
        "dim": 8, "alike": 0, "strength": 1,
    },
    "1k": {
        "batch": 2, "tokens": 1024, "key_heads": 1, "heads": 3,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "256k": {
        "batch": 1, "tokens": 262144, "key_heads": 1, "heads": 3,
        "dim": 128, "alike": 0, "strength": 1,
    },
    "many-states": {
        "batch": 4200, "tokens": 1, "key_heads": 16, "heads": 32,
        "dim": 128, "alike": 0, "strength": 1,
    },
}
# fmt: on
CASES = ["1x32k-h8", "1x8k-h32", "4x2k-h32", "16x64-h32", "decode"]
CHECK_CASES = ["lasting", "alike"]
# Rounding to BF16 costs 1.7e-3. The recurrence rounds only O, and the chunked form six operands.
TOLERANCES = {"default": 8e-3, "recurrent": 2.5e-3}
PEAK = "bf16"
BASELINES = ["torch_chunked", "torch_recurrent", "fla_chunked", "fla_recurrent"]
PACKAGES = {
    "fla_chunked": ["fla-core==0.6.2", "einops==0.8.2"],
    "fla_recurrent": ["fla-core==0.6.2", "einops==0.8.2"],
}
HARD_DATA = {
    "inputs": ["q", "v", "initial"],
    "cases": ["1k"],
    # The context of Qwen3-Next.
    "longest": ["256k"],
    "huge": ["many-states"],
    "vendor": {"default": "torch_bf16_products", "recurrent": "torch_fp32"},
}

LONGEST_RECURRENCE = 1100
PIECE_SEQUENCES = 128
Result = tuple[torch.Tensor, torch.Tensor]
Rounding = Callable[[torch.Tensor], torch.Tensor]


def inputs(case: Case) -> Tensors:
    rows = (case.batch, case.tokens, case.heads)
    q, k = torch.randn(2, case.batch, case.tokens, case.key_heads, case.dim)
    # Hard data turns the keys, but they keep their unit length.
    k = case.harden(k) + case.alike * torch.randn(case.key_heads, case.dim)
    tensors = {
        "q": torch.nn.functional.normalize(q, dim=-1).bfloat16(),
        "k": torch.nn.functional.normalize(k, dim=-1).bfloat16(),
        "v": torch.randn(*rows, case.dim, dtype=torch.bfloat16),
        "gate": -torch.rand(rows) * torch.logspace(-4, 0.7, case.heads),
        "beta": case.strength * torch.rand(rows),
        "initial": 0.1 * torch.randn(case.batch, case.heads, case.dim, case.dim),
    }
    tensors["gate"] -= getattr(case, "fade", 0)
    if share := getattr(case, "resets", 0):
        draws = torch.rand(rows)
        tensors["gate"].masked_fill_(draws < share, -1e6).masked_fill_(
            draws < share / 2, -torch.inf
        )
    return tensors


def outputs(case: Case) -> Tensors:
    return {
        "o": torch.empty(case.batch, case.tokens, case.heads, case.dim, dtype=torch.bfloat16),
        "final": torch.empty(case.batch, case.heads, case.dim, case.dim),
    }


def _by_head(call: Call, dtype: torch.dtype) -> list[torch.Tensor]:
    """Q, K, V, gate and beta as [batch * heads, tokens, width]."""
    q, k = (x.repeat_interleave(call.heads // call.key_heads, dim=2) for x in (call.q, call.k))
    tensors = (q, k, call.v, call.gate[..., None], call.beta[..., None])
    return [x.transpose(1, 2).flatten(0, 1).to(dtype) for x in tensors]


def _result(call: Call, o: torch.Tensor, state: torch.Tensor) -> Result:
    o = o.unflatten(0, (call.batch, call.heads)).transpose(1, 2) * call.dim**-0.5
    return o.contiguous(), state.view(call.initial.shape)


def _recurrence(call: Call, dtype: torch.dtype) -> Result:
    q, k, v, gate, beta = _by_head(call, dtype)
    state, rows = call.initial.flatten(0, 1).to(dtype), []
    for query, key, value, decay, strength in zip(
        *(x.split(1, dim=1) for x in (q, k, v, gate.exp(), beta)), strict=True
    ):
        state = state * decay
        state.addcmul_((strength * (value - key @ state.mT)).mT, key)
        rows.append(query @ state.mT)
    return _result(call, torch.cat(rows, dim=1), state)


def _in_chunks(
    call: Call, dtype: torch.dtype, chunk: int, operand: Rounding = lambda x: x
) -> Result:
    """Only two products stay in the loop. The tokens must be whole chunks.

    `operand` rounds each intermediate result that goes into a product.
    """
    q, k, v, gate, beta = (x.unflatten(1, (-1, chunk)) for x in _by_head(call, dtype))
    log_decay = gate.cumsum(2)
    between, decay = (log_decay - log_decay.mT).exp_().tril_(), log_decay.exp()
    identity = torch.eye(chunk, dtype=dtype, device=k.device)
    lower = (beta * k) @ k.mT * between
    inverse = torch.linalg.solve_triangular(lower, identity, upper=False, unitriangular=True)
    solve = operand(inverse * beta.mT)
    w, u = operand(solve @ operand(decay * k)), solve @ v
    remaining = operand(k * (log_decay[:, :, -1:] - log_decay).exp())
    state, states, updates = call.initial.flatten(0, 1).to(dtype), [], []
    for i in range(q.shape[1]):
        states.append(operand(state))
        updates.append(operand(torch.baddbmm(u[:, i], w[:, i], states[i].mT, alpha=-1)))
        state = (state * decay[:, i, -1:]).baddbmm_(updates[i].mT, remaining[:, i])
    o = (q * decay) @ torch.stack(states, 1).mT + operand(q @ k.mT * between) @ torch.stack(
        updates, 1
    )
    return _result(call, o.flatten(1, 2), state)


def _in_pieces(call: Call, form: Callable[[Call], Result], results: Result) -> None:
    """A few sequences at a time, so that the temporaries of a huge batch fit."""
    names = ("q", "k", "v", "gate", "beta", "initial")
    for first in range(0, call.batch, PIECE_SEQUENCES):
        rows = slice(first, first + PIECE_SEQUENCES)
        piece = {name: getattr(call, name)[rows] for name in names}
        parts = form(Call(**vars(call) | piece | {"batch": len(piece["v"])}))
        for result, part in zip(results, parts, strict=True):
            result[rows] = part


def _unrounded(call: Call, dtype: torch.dtype) -> Result:
    """The definition itself, unless its many launches would take seconds."""
    short = call.tokens <= LONGEST_RECURRENCE
    return _recurrence(call, dtype) if short else _in_chunks(call, dtype, 128)


def reference(call: Call) -> Tensors:
    o, final = (torch.empty(x.shape, dtype=torch.float64) for x in (call.v, call.initial))
    _in_pieces(call, lambda piece: _unrounded(piece, torch.float64), (o, final))
    return {"o": o, "final": final}


def work(case: Case) -> dict[str, int]:
    """The FLOPs are the recurrence's three products."""
    tokens, state = case.batch * case.tokens, case.heads * case.dim**2
    token_bytes = 4 * case.dim * (case.key_heads + case.heads) + 8 * case.heads
    return {"bytes": tokens * token_bytes + 8 * case.batch * state, "flops": 6 * tokens * state}


def launch(kernel: Kernel, call: Call) -> None:
    kernel(call.q, call.k, call.v, call.gate, call.beta, call.initial, call.o, call.final)


def _fla(rule: Callable[..., Result], call: Call) -> Result:
    states = {"initial_state": call.initial, "output_final_state": True, "state_v_first": True}
    return rule(call.q, call.k, call.v, g=call.gate, beta=call.beta, **states)


def fla_chunked(call: Call) -> Result:
    from fla.ops.gated_delta_rule import chunk_gated_delta_rule

    return _fla(chunk_gated_delta_rule, call)


def fla_recurrent(call: Call) -> Result:
    from fla.ops.gated_delta_rule import fused_recurrent_gated_delta_rule

    return _fla(fused_recurrent_gated_delta_rule, call)


def torch_chunked(call: Call) -> Result:
    """In TF32, as the rival also uses the tensor cores."""
    before = torch.backends.cuda.matmul.allow_tf32
    torch.backends.cuda.matmul.allow_tf32 = True
    try:
        o, final = _in_chunks(call, torch.float32, getattr(call, "chunk", 64))
    finally:
        torch.backends.cuda.matmul.allow_tf32 = before
    return o.bfloat16(), final


def torch_recurrent(call: Call) -> Result:
    o, final = _recurrence(call, torch.float32)
    return o.bfloat16(), final


def torch_fp32(call: Call) -> None:
    _in_pieces(call, lambda piece: _unrounded(piece, torch.float32), (call.o, call.final))


def torch_bf16_products(call: Call) -> None:
    """The precision of the libraries' chunked kernels: BF16 operands, and FP32 sums and state."""

    def form(piece: Call) -> Result:
        return _in_chunks(
            piece, torch.float32, min(call.tokens, 64), lambda x: x.bfloat16().float()
        )

    _in_pieces(call, form, (call.o, call.final))
