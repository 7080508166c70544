"""The instruction forms that the model knows, and what takes the place of each.

The header of the same family in `device/` says what an instruction does.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from kwiki.emulator.emit import BUFFER, Code
from kwiki.emulator.syntax import Instruction, Unsupported, inside

KINDS = ("f16", "tf32", "f8f6f4", "mxf8f6f4", "mxf4", "mxf4nvf4")
ACCESS_SHAPES = ("32x32b", "16x64b", "16x128b", "16x256b", "16x32bx2")
COPY_SHAPES = (
    "128x256b",
    "128x128b",
    "64x128b.warpx2::02_13",
    "64x128b.warpx2::01_23",
    "32x128b.warpx4",
)
_CLOCK_SLOWDOWN_BITS = 10


class Role(Enum):
    STATEFUL = auto()
    """Uses the model's state, so its kernel must enter the model."""
    OBSERVED = auto()
    """Hopper has it too, and it changes only in a kernel that has entered the model."""
    PLAIN = auto()
    """Needs no state."""


Writer = Callable[[Code, Instruction], None]


@dataclass(frozen=True)
class Form:
    name: re.Pattern[str]
    modifiers: re.Pattern[str]
    """Every modifier after the name must match."""
    role: Role
    write: Writer


FORMS: list[Form] = []


def _form(name: str, modifiers: str, role: Role = Role.STATEFUL) -> Callable[[Writer], Writer]:
    def register(write: Writer) -> Writer:
        FORMS.append(Form(re.compile(rf"(?:{name})(?=\.|$)"), re.compile(modifiers), role, write))
        return write

    return register


def form_of(instruction: Instruction) -> Form | None:
    """None for what is left to Hopper. Raises Unsupported for a form that the model lacks."""
    opcode = instruction.opcode
    if opcode.startswith("mov.") and "%globaltimer" not in instruction.operands[-1]:
        return None
    for form in FORMS:
        if name := form.name.match(opcode):
            for modifier in opcode[name.end() :].split(".")[1:]:
                if not form.modifiers.fullmatch(modifier):
                    raise Unsupported(f"the model lacks .{modifier} in {opcode}")
            return form
    if opcode.startswith(("tcgen05.", "clusterlaunchcontrol.")):
        raise Unsupported(f"the model lacks {opcode}")
    return None


def _ctas(instruction: Instruction) -> int:
    return 2 if "cta_group::2" in instruction.modifiers else 1


def _choice(instruction: Instruction, choices: tuple[str, ...], prefix: str = "") -> int:
    for place, choice in enumerate(choices):
        if all(prefix + part in instruction.modifiers for part in choice.split(".")):
            return place
    raise Unsupported(f"the model lacks {instruction.opcode}")


def _without(instruction: Instruction, *modifiers: str) -> Instruction:
    kept = [part for part in instruction.opcode.split(".") if part not in modifiers]
    return replace(instruction, opcode=".".join(kept))


_WARP_WIDE = r"cta_group::[12]|sync|aligned|b32"


@_form(r"tcgen05\.alloc", rf"{_WARP_WIDE}|shared(::cta)?")
def _alloc(code: Code, instruction: Instruction) -> None:
    code.call("alloc", _ctas(instruction), *map(code.value, instruction.operands))


@_form(r"tcgen05\.dealloc", _WARP_WIDE)
def _dealloc(code: Code, instruction: Instruction) -> None:
    code.call("dealloc", *map(code.value, instruction.operands))


@_form(r"tcgen05\.relinquish_alloc_permit", _WARP_WIDE)
def _relinquish(code: Code, instruction: Instruction) -> None:
    code.call("relinquish")


def _access(code: Code, instruction: Instruction, place: list[str], registers: int) -> None:
    address, second_half = code.value(place[0]), code.value(place[1] if place[1:] else 0)
    buffer = code.register("b64")
    code.add(f"cvta.local.u64 {buffer}, {BUFFER};")
    shape, is_packed = _choice(instruction, ACCESS_SHAPES), "pack::16b" in instruction.opcode
    code.call(instruction.modifiers[0], shape, address, registers, is_packed, second_half, buffer)


_ACCESS = rf"sync|aligned|b32|x\d+|{'|'.join(ACCESS_SHAPES)}"


@_form(r"tcgen05\.ld", rf"{_ACCESS}|pack::16b")
def _load(code: Code, instruction: Instruction) -> None:
    vector, *place = instruction.operands
    _access(code, instruction, place, len(inside(vector)))
    for index, register in enumerate(inside(vector)):
        if register != "_":
            code.add(f"ld.local.b32 {register}, [{BUFFER}+{4 * index}];")


@_form(r"tcgen05\.st", rf"{_ACCESS}|unpack::16b")
def _store(code: Code, instruction: Instruction) -> None:
    *place, vector = instruction.operands
    for index, register in enumerate(inside(vector)):
        code.add(f"st.local.b32 [{BUFFER}+{4 * index}], {register};")
    _access(code, instruction, place, len(inside(vector)))


@_form(r"tcgen05\.wait::(ld|st)", "sync|aligned")
def _wait(code: Code, instruction: Instruction) -> None:
    code.call("wait", "wait::st" in instruction.modifiers)


@_form(r"tcgen05\.fence::(before|after)_thread_sync", "", Role.PLAIN)
def _fence(code: Code, instruction: Instruction) -> None:
    """The model's instructions take effect in program order, so a missing fence does not show."""
    code.add("fence.acq_rel.cta;")


def _values_per_scale(instruction: Instruction, kind: str) -> int:
    if size := re.search(r"\.block(\d+)", instruction.opcode):
        return int(size[1])
    if count := re.search(r"\.scale_vec::(\d)X", instruction.opcode):
        return (32 if kind == "mxf8f6f4" else 64) // int(count[1])
    return 32


# A collector only permits the reuse of what must not have changed anyway.
@_form(
    r"tcgen05\.mma",
    rf"cta_group::[12]|kind::({'|'.join(KINDS)})|block_scale|block(16|32)|scale_vec::[124]X"
    r"|collector::a::\w+",
)
def _mma(code: Code, instruction: Instruction) -> None:
    d, a, b, descriptor, *rest = instruction.operands
    kind, a_is_in_tmem = _choice(instruction, KINDS, "kind::"), a.startswith("[")
    scales = [rest.pop(0), rest.pop(0)] if "block_scale" in instruction.modifiers else ["0", "0"]
    disabled_lanes = code.value(0)
    for word in inside(rest.pop(0)) if rest[0].startswith("{") else ():
        code.add(f"or.b32 {disabled_lanes}, {disabled_lanes}, {word};")
    arguments: list[str | int] = [_ctas(instruction), kind, code.value(d), a_is_in_tmem]
    arguments += [code.value(a, 64, 32 if a_is_in_tmem else 64), code.value(b, 64)]
    arguments += [code.value(descriptor), _values_per_scale(instruction, KINDS[kind])]
    arguments += [*map(code.value, scales), disabled_lanes, code.truth(rest[0])]
    code.call("mma", *arguments, code.value(rest[1] if rest[1:] else 0))


@_form(r"tcgen05\.cp", r"cta_group::[12]|128x256b|(128|64|32)x128b|warpx4|warpx2::(02_13|01_23)")
def _copy(code: Code, instruction: Instruction) -> None:
    address, source = instruction.operands
    shape = _choice(instruction, COPY_SHAPES)
    code.call("cp", _ctas(instruction), shape, code.value(address), code.value(source, 64))


@_form(
    r"tcgen05\.commit",
    r"cta_group::[12]|mbarrier::arrive::one|shared::cluster|multicast::cluster|b64",
)
def _commit(code: Code, instruction: Instruction) -> None:
    barrier, *ranks = instruction.operands
    mask = code.value(ranks[0] if ranks else 0, source_bits=16)
    code.call("commit", code.value(barrier), bool(ranks), mask)


@_form(r"mbarrier\.(try|test)_wait", ".*", Role.OBSERVED)
def _barrier_wait(code: Code, instruction: Instruction) -> None:
    """A thread that slept in try_wait could not help with the work that it waits for."""
    passed, barrier, phase = instruction.operands[:3]
    opcode = instruction.opcode.replace("try_wait", "test_wait")
    code.add(str(Instruction(opcode, (passed, barrier, phase))))
    code.call("waited", code.value(barrier), code.truth(passed))


def _tensor_copy(code: Code, instruction: Instruction) -> None:
    operands = list(instruction.operands)
    is_load = "mbarrier::complete_tx::bytes" in instruction.modifiers
    address, vector = inside(operands[is_load])
    tensor_map, (first, *others) = code.value(address, 64), inside(vector)
    first = code.call("first_coordinate", tensor_map, code.value(first), returns=True)
    operands[is_load] = f"[{address}, {{{', '.join([first, *others])}}}]"
    plain = _without(instruction, "cta_group::1", "cta_group::2")
    if not is_load:
        return code.add(str(Instruction(plain.opcode, tuple(operands))))

    is_multicast = "multicast::cluster" in instruction.modifiers
    tile, ranks = code.value(operands[0]), code.value(operands[3] if is_multicast else 0, 32, 16)
    code.call("note_load", tensor_map, tile, ranks)
    if _ctas(instruction) == 1:
        return code.add(str(Instruction(plain.opcode, tuple(operands))))

    barrier = code.value(operands[2])
    relay = code.call("begin_relay", tensor_map, tile, ranks, returns=True)
    operands[0] = f"[{code.call('in_own_block', tile, returns=True)}]"
    operands[2 : 3 + is_multicast] = [f"[{relay}]"]
    code.add(str(Instruction(_without(plain, "multicast::cluster").opcode, tuple(operands))))
    code.call("end_relay", tensor_map, tile, ranks, barrier)
    return None


_TILED = r"[1-5]d|tile|global|shared::(cta|cluster)|mbarrier::complete_tx::bytes|bulk_group"
_TILED += r"|multicast::cluster|L2::cache_hint|cta_group::[12]"
_form(r"cp\.async\.bulk\.tensor(?=.*\.cta_group)", _TILED)(_tensor_copy)
_form(r"cp\.async\.bulk\.tensor(?!.*(im2col|tile::))", _TILED, Role.OBSERVED)(_tensor_copy)


@_form(
    r"clusterlaunchcontrol\.try_cancel",
    r"async|shared::cta|mbarrier::complete_tx::bytes|multicast::cluster::all|b128",
)
def _try_cancel(code: Code, instruction: Instruction) -> None:
    is_multicast = "multicast::cluster::all" in instruction.modifiers
    code.call("try_cancel", *map(code.value, instruction.operands), is_multicast)


@_form(
    r"clusterlaunchcontrol\.query_cancel",
    r"is_canceled|get_first_ctaid(::[xyz])?|pred|v4|b32|b128",
    Role.PLAIN,
)
def _query_cancel(code: Code, instruction: Instruction) -> None:
    result, reply = instruction.operands
    low, high = code.register("b64"), code.register("b64")
    x, y, z, is_cancelled = (code.register() for _ in range(4))
    code.add(f"mov.b128 {{{low}, {high}}}, {reply};")
    code.add(f"mov.b64 {{{x}, {y}}}, {low}; mov.b64 {{{z}, {is_cancelled}}}, {high};")
    if "is_canceled" in instruction.modifiers:
        return code.add(f"setp.ne.b32 {result}, {is_cancelled}, 0;")
    axis = re.search(r"::([xyz])", instruction.opcode)
    words = [x, y, z]["xyz".index(axis[1]) if axis else 0 :]
    for register, word in zip(inside(result), words, strict=False):
        if register != "_":
            code.add(f"mov.b32 {register}, {word};")
    return None


@_form(r"setmaxnreg|griddepcontrol\.launch_dependents", ".*", Role.OBSERVED)
def _drop(code: Code, instruction: Instruction) -> None:
    """Both only affect speed. The model needs every warp's registers, and one launch at a time."""


@_form(r"mov\.[bu]64", "", Role.OBSERVED)
def _slow_clock(code: Code, instruction: Instruction) -> None:
    """So that a kernel's own time-outs allow for the model."""
    code.add(str(instruction))
    result = instruction.operands[0]
    code.add(f"shr.u64 {result}, {result}, {_CLOCK_SLOWDOWN_BITS};")


@_form(r"(add|sub|mul|fma)(?=.*\.f32x2$)", r"r[nzmp]|ftz|f32x2", Role.PLAIN)
def _packed_fp32(code: Code, instruction: Instruction) -> None:
    pairs = [(code.register(), code.register()) for _ in instruction.operands]
    result, *sources = instruction.operands
    for (low, high), source in zip(pairs[1:], sources, strict=True):
        whole = code.register("b64")
        code.add(f"mov.b64 {whole}, {source}; mov.b64 {{{low}, {high}}}, {whole};")
    for halves in zip(*pairs, strict=True):
        code.add(str(Instruction(instruction.opcode.removesuffix("x2"), halves)))
    code.add(f"mov.b64 {result}, {{{', '.join(pairs[0])}}};")


@_form(r"(min|max)(?=.*\.f32$)", ".*", Role.PLAIN)
def _extreme_of_three(code: Code, instruction: Instruction) -> None:
    result, *sources = instruction.operands
    if len(sources) == 2:
        return code.add(str(instruction))
    copies = [code.register() for _ in sources]
    for copy, source in zip(copies, sources, strict=True):
        code.add(f"{'abs' if 'abs' in instruction.modifiers else 'mov'}.f32 {copy}, {source};")
    opcode = _without(instruction, "abs").opcode
    code.add(str(Instruction(opcode, (copies[0], *copies[:2]))))
    return code.add(str(Instruction(opcode, (result, copies[0], copies[2]))))


@_form(r"cvt(?=.*\.e2m1x2\.f32$)", r"rn|satfinite|e2m1x2|f32", Role.PLAIN)
def _to_fp4(code: Code, instruction: Instruction) -> None:
    result, *sources = instruction.operands
    copies = [code.register() for _ in sources]
    for copy, source in zip(copies, sources, strict=True):
        code.add(f"mov.f32 {copy}, {source};")
    code.add(f"cvt.u8.u32 {result}, {code.call('to_e2m1x2', *copies, returns=True)};")


@_form(r"cvt(?=.*\.f16x2\.e2m1x2$)", r"rn|f16x2|e2m1x2", Role.PLAIN)
def _from_fp4(code: Code, instruction: Instruction) -> None:
    result, source = instruction.operands
    pair = code.call("from_e2m1x2", code.value(source, source_bits=8), returns=True)
    code.add(f"mov.b32 {result}, {pair};")


@_form(r"(ld|st)(?=.*\.(v8\.[bsuf]32|v4\.[bsuf]64)$)", r"(?!L2::evict).*", Role.PLAIN)
def _wide_access(code: Code, instruction: Instruction) -> None:
    """32 bytes at once become two accesses of 16."""
    is_store = instruction.opcode.startswith("st")
    opcode = instruction.opcode.replace(".v4.", ".v2.").replace(".v8.", ".v4.")
    operands = list(instruction.operands)
    address, values = code.value(operands[not is_store], 64), inside(operands[is_store])
    for half, part in enumerate((values[: len(values) // 2], values[len(values) // 2 :])):
        operands[not is_store] = f"[{address}+{16 * half}]"
        operands[is_store] = f"{{{', '.join(part)}}}"
        code.add(str(Instruction(opcode, tuple(operands))))
