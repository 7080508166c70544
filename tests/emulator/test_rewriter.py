"""The rewriter changes what it knows, refuses what it lacks, and keeps all the rest."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwiki import emulator
from kwiki.emulator import forms
from kwiki.emulator.rewrite import rewrite
from kwiki.emulator.syntax import (
    Instruction,
    Unsupported,
    functions,
    instructions,
    split_list,
    without_comments,
)

DEVICE = Path(emulator.__file__).parent / "device"
HEADER = ".version 8.8\n.target sm_100a\n.address_size 64\n"
MODEL = HEADER + ".visible .func kwiki_model() { ret; }\n"
COMMIT = "tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%rd1];"
WAIT = "mbarrier.try_wait.parity.shared::cta.b64 %p1, [%r1+8], %r2, 1000;"


def kernel(body, name="k"):
    return f".visible .entry {name}(.param .u64 p) .maxntid 128\n{{\n{body}\n}}\n"


def bodies(ptx):
    return {each.name: ptx[each.start : each.end] for each in functions(ptx)}


def opcodes(body):
    return [each.opcode for each, _, _ in instructions(body)]


def calls(body):
    return re.findall(r"call (?:\(\w+\), )?kwiki_(\w+),", body)


def rewritten(body):
    return bodies(rewrite(HEADER + kernel(body), MODEL))["k"]


names = st.from_regex(r"%?[a-z][a-z0-9_]{0,5}", fullmatch=True)
vectors = st.lists(names, min_size=1, max_size=4).map(lambda each: f"{{{', '.join(each)}}}")
addresses = st.builds("[{}+{}]".format, names, st.integers(-99, 99)) | st.builds(
    "[{}, {}]".format, names, vectors
)
hopper_instructions = st.builds(
    Instruction,
    st.sampled_from(["add.s32", "ld.shared::cta.v4.b32", "bar.sync", "fence.proxy.async", "bra"]),
    st.lists(names | vectors | addresses | st.integers().map(str), max_size=4).map(tuple),
    st.none() | names | names.map("!{}".format),
)
# What may lie between instructions. Some of it looks like one.
filler = st.sampled_from(
    [
        *(" ", "\n\t", "\n$L__BB0_1:\n", " wait: ", "\n.loc 1 7 3\n", " .reg .b32 %x<4>; "),
        *(' .pragma "nounroll"; ', " { .reg .pred p; } ", f" // {COMMIT} }}\n", " /* ret;\n{ */ "),
    ]
)
programs = st.lists(st.tuples(filler, hopper_instructions), max_size=8)


def text_of(program):
    return "".join(f"{between}{instruction}" for between, instruction in program)


@given(programs)
def test_instructions_are_found_again_whatever_lies_between_them(program):
    found = [each for each, _, _ in instructions(without_comments(text_of(program)))]
    assert found == [instruction for _, instruction in program]


@given(st.lists(names | vectors | addresses, max_size=6))
def test_operands_split_only_at_their_own_commas(operands):
    assert split_list(" ,\t".join(operands)) == tuple(operands)


@given(programs)
def test_a_kernel_that_hopper_can_run_is_left_alone(program):
    body = f"{text_of(program)} {WAIT} setmaxnreg.inc.sync.aligned.u32 232; ret;"
    assert rewritten(body).strip() == without_comments(body).strip()


@given(programs, programs)
def test_the_instructions_around_a_modelled_one_keep_their_order_and_lines(before, after):
    body = f"{text_of(before)} {COMMIT} {text_of(after)}"
    new = rewritten(body)
    assert calls(new) == ["enter", "commit", "leave"]
    assert new.count("\n") == body.count("\n") + 2
    first, last = (without_comments(text_of(each)) for each in (before, after))
    assert new.index(first) <= new.index("kwiki_commit") <= new.rindex(last)


@given(st.from_regex(r"(tcgen05|clusterlaunchcontrol)(\.[a-z][a-z0-9_]{0,8}){0,3}", fullmatch=True))
def test_no_instruction_of_a_modelled_family_is_passed_on_or_dropped(start):
    opcode = f"{start}.unheard_of"
    with pytest.raises(Unsupported, match=re.escape(opcode)):
        rewritten(f"{opcode} [%r1];")


@pytest.mark.parametrize(
    ("opcode", "lack"),
    [
        ("tcgen05.mma.sp.cta_group::1.kind::f16", ".sp"),
        ("tcgen05.mma.ws.cta_group::1.kind::f16", ".ws"),
        ("tcgen05.mma.cta_group::1.kind::i8", ".kind::i8"),
        ("tcgen05.cp.cta_group::1.128x256b.b8x16.b4x16_p64", ".b8x16"),
        ("tcgen05.ld.red.sync.aligned.32x32b.x2.min.f32", ".red"),
        ("tcgen05.shift.cta_group::1.down", "tcgen05.shift"),
        ("cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global.tile::gather4", ".tile::g"),
    ],
)
def test_a_form_that_the_model_lacks_is_refused_by_name(opcode, lack):
    with pytest.raises(Unsupported, match=f"lacks {re.escape(lack)}"):
        rewritten(f"{opcode} [%r1], %rd1, %rd2, %r2, %p1;")


@pytest.mark.parametrize(("guard", "skip"), [("%p1", "!%p1"), ("!%p1", "%p1")])
def test_a_guard_skips_the_whole_replacement_and_the_warp_meets_again(guard, skip):
    new = rewritten(f"@{guard} {COMMIT}")
    assert re.search(rf"activemask.*@{skip} bra (\S+);.*kwiki_commit.*\1: bar.warp.sync", new)


def test_every_way_out_of_a_modelled_kernel_leaves_the_model():
    helper = ".func (.param .b32 r) helper() { @%p1 exit; ret; }\n"
    ptx = HEADER + helper + kernel(f"{COMMIT} call (r), helper, (); @%p1 ret; ret;")
    new = bodies(rewrite(ptx, MODEL))
    assert calls(new["k"]) == ["enter", "commit", "leave", "leave", "leave"]
    assert (calls(new["helper"]), opcodes(new["helper"])[-1]) == (["leave"], "ret")


def test_kernels_enter_the_model_only_if_they_reach_it():
    shared = f".func waits() {{ {WAIT} ret; }}\n"
    ptx = HEADER + shared + kernel(f"{COMMIT} call waits;") + kernel("call waits;", "shares")
    new = bodies(rewrite(ptx + kernel(WAIT, "apart"), MODEL))
    assert calls(new["waits"]) == ["waited"]
    assert (calls(new["shares"]), calls(new["apart"])) == (["enter", "leave"], [])


def test_a_load_for_a_pair_goes_through_the_relay_and_keeps_its_cache_hint():
    start = "cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global"
    end = "mbarrier::complete_tx::bytes.multicast::cluster.L2::cache_hint"
    new = rewritten(f"{start}.{end} [%r1], [%rd1, {{%r2, %r3}}], [%r4], %rs1, %rd2;")
    (load,) = (each for each, _, _ in instructions(new) if each.opcode.startswith("cp."))
    assert "cta_group" not in load.opcode and "multicast" not in load.opcode
    assert (len(load.operands), load.operands[-1]) == (4, "%rd2")
    assert new.index("begin_relay") < new.index(load.opcode) < new.index("end_relay")


@pytest.mark.parametrize(
    ("enumeration", "listed"),
    [("Kind", forms.KINDS), ("AccessShape", forms.ACCESS_SHAPES), ("CopyShape", forms.COPY_SHAPES)],
)
def test_the_rewriter_numbers_choices_as_the_headers_do(enumeration, listed):
    text = "".join(path.read_text() for path in DEVICE.glob("*.cuh"))
    members = re.search(rf"enum class {enumeration} : uint32_t {{(.*?)}}", text, re.DOTALL)[1]
    plain = [re.sub(r"\.warpx\d", "", each).replace("::", "_") for each in listed]
    assert [each.strip()[1:].lower() for each in members.split(",")] == plain
