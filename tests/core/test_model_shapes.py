"""The snippets for real models time every shape that the models' configurations give."""

import re
from types import SimpleNamespace

import pytest
import yaml

from support import REPOSITORY, real_wiki

DATA = yaml.safe_load((REPOSITORY / "snippets/problems/models.yaml").read_text())
MODELS = [SimpleNamespace(**{"split": 1} | each) for each in DATA["models"].values()]


def linear_layers(model):
    """As outputs by inputs, with projections of one input fused as serving engines fuse them."""
    width, heads = model.hidden_size, model.num_attention_heads // model.split
    inner_sizes = [model.intermediate_size // model.split]
    if hasattr(model, "kv_lora_rank"):
        yield model.q_lora_rank + model.kv_lora_rank + model.qk_rope_head_dim, width
        yield heads * (model.qk_nope_head_dim + model.qk_rope_head_dim), model.q_lora_rank
        yield heads * (model.qk_nope_head_dim + model.v_head_dim), model.kv_lora_rank
        yield width, heads * model.v_head_dim
        yield model.n_routed_experts, width
        inner_sizes.append(model.moe_intermediate_size)
    else:
        head_size = width // model.num_attention_heads
        yield (heads + 2 * model.num_key_value_heads // model.split) * head_size, width
        yield width, heads * head_size
    for inner in inner_sizes:
        yield from [(2 * inner, width), (width, inner)]
    yield model.vocab_size // model.split, width


LAYERS = [layer for model in MODELS for layer in linear_layers(model)]


def sizes_of(snippet):
    """Of its cases that are a shape."""
    shapes = (re.match(r"\d+(x\d+)+", case) for case in real_wiki().snippets[snippet].cases)
    return [tuple(map(int, each[0].split("x"))) for each in shapes if each]


@pytest.mark.parametrize("snippet", ["gemm-models", "gemm-fp8-models", "block-scale-models"])
def test_a_gemm_times_every_layer_at_every_batch(snippet):
    wanted = {f"{m}x{n}x{k}" for n, k in LAYERS for m in DATA["tokens"]}
    assert set(real_wiki().snippets[snippet].cases) == wanted


def test_the_gradients_time_every_layer_from_2048_tokens():
    steps = [(m, n, k) for n, k in LAYERS for m in DATA["tokens"] if m >= 2048]
    wanted = {case for m, n, k in steps for case in (f"{m}x{k}x{n}x1", f"{n}x{k}x{m}x2")}
    assert set(real_wiki().snippets["gemm-models-backward"].cases) == wanted


@pytest.mark.parametrize("model", MODELS)
def test_attention_times_short_and_long_prompts_and_short_queries(model):
    heads = model.num_attention_heads // model.split
    lengths = [case[3:5] for case in sizes_of("attention-models") if case[1] == heads]
    prompts = [queries for queries, keys in lengths if queries == keys]
    assert min(prompts) <= 512 and max(prompts) >= 8192
    assert any(32 * queries <= keys for queries, keys in lengths)


@pytest.mark.parametrize("model", MODELS)
def test_the_row_kernels_time_one_row_and_many(model):
    vocabulary = model.vocab_size // model.split
    for snippet, width in [("rmsnorm-models", model.hidden_size), ("softmax-models", vocabulary)]:
        counts = [rows for rows, columns in sizes_of(snippet) if columns == width]
        assert min(counts) == 1 and max(counts) >= 700
