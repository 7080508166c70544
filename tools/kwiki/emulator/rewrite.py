"""Turns PTX for Blackwell into PTX for Hopper that calls the model."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from kwiki.emulator.emit import BUFFER, Code
from kwiki.emulator.forms import Form, Role, form_of
from kwiki.emulator.syntax import (
    Function,
    Instruction,
    Unsupported,
    functions,
    instructions,
    without_comments,
)

_HEADER = re.compile(r"\.target\s[^\n]*\s*\.address_size\s+64")
_VARIABLE = re.compile(r"\.(?:shared|global)\s+(?:\.align\s+\d+\s+)?(?:\.\w+\s+)+([\w$]+)")
_PRINTF = re.compile(r"\.extern\s+\.func\s*\([^)]*\)\s*vprintf\s*\([^)]*\)\s*;")


@dataclass(frozen=True)
class _Site:
    instruction: Instruction
    form: Form | None
    start: int
    end: int


def _sites(body: str) -> list[_Site]:
    return [_Site(found, form_of(found), start, end) for found, start, end in instructions(body)]


def _reachable(name: str, sites: dict[str, list[_Site]]) -> set[str]:
    """The function itself, and those that it calls or takes the address of."""
    found, unvisited = {name}, [name]
    while unvisited:
        named = {each for site in sites[unvisited.pop()] for each in site.instruction.operands}
        unvisited += (new := named & sites.keys() - found)
        found |= new
    return found


def _all_sites(names: Collection[str], sites: dict[str, list[_Site]]) -> list[_Site]:
    return [site for name in names for site in sites[name]]


def _uses_state(site: _Site) -> bool:
    return site.form is not None and site.form.role is Role.STATEFUL


def _scope(code: Code, guard: str | None = None, label: str = "", rejoins: bool = False) -> str:
    """On one line. The threads that a guard parts are brought together again, as they were."""
    lines = code.lines
    if guard:
        skip = f"@{guard[1:] if guard[0] == '!' else '!' + guard} bra {label};"
        lines = [skip, *lines, f"{label}:"]
        if rejoins:
            note = ".reg .b32 %kwiki_threads; activemask.b32 %kwiki_threads;"
            lines = [note, *lines, "bar.warp.sync %kwiki_threads;"]
    return f"{{ {' '.join(lines)} }}"


def _prologue(may_be_cancelled: bool) -> str:
    code = Code()
    runs, is_cancelled = code.call("enter", may_be_cancelled, returns=True), code.register("pred")
    code.add(f"setp.eq.b32 {is_cancelled}, {runs}, 0; @{is_cancelled} ret;")
    return _scope(code)


def _ending() -> Code:
    code = Code()
    code.call("leave")
    code.add("exit;")
    return code


def _pieces(
    function: Function, body: str, sites: list[_Site], is_modelled: bool, variables: Collection[str]
) -> Iterator[str]:
    done = 0
    for site in sites:
        instruction, form = site.instruction, site.form
        name = instruction.opcode.partition(".")[0]
        is_ending = is_modelled and (name == "exit" or (name == "ret" and function.is_kernel))
        if is_ending:
            code = _ending()
        elif form and (is_modelled or form.role is Role.PLAIN):
            form.write(code := Code(variables), replace(instruction, guard=None))
        else:
            continue
        yield body[done : site.start]
        rejoins = not is_ending and any(line.startswith("call") for line in code.lines)
        yield _scope(code, instruction.guard, f"$kwiki_skip_{site.start}", rejoins)
        yield "\n" * body.count("\n", site.start, site.end)
        done = site.end
    yield body[done:]


def _model_declarations(model: str) -> str:
    """Private to the module, so that ptxas drops what no kernel calls."""
    text = without_comments(model)
    header = _HEADER.search(text)
    assert header
    text = re.sub(r"\.(visible|weak)\s+", "", text[header.end() :])
    return re.sub(r"\$str\b", "$kwiki_text", text)


def rewrite(ptx: str, model: str) -> str:
    """`model` is the PTX of device/model.cu. Raises Unsupported, and names what it lacks.

    What is neither known here nor to Hopper is left for ptxas to refuse.
    """
    text = without_comments(ptx)
    header = _HEADER.search(text)
    if header is None:
        raise Unsupported("the model takes PTX with a .target and 64-bit addresses")
    text = _PRINTF.sub("", text[header.end() :]) if _PRINTF.search(model) else text[header.end() :]
    found = list(functions(text))
    sites = {each.name: _sites(text[each.start : each.end]) for each in found}

    reached = {each.name: _reachable(each.name, sites) for each in found}
    stateful = {name for name in sites if any(map(_uses_state, _all_sites(reached[name], sites)))}
    # A function that is shared with such a kernel changes, so its other callers must enter too.
    hooked = {each for name in stateful for each in reached[name]}
    entering = {each.name for each in found if reached[each.name] & hooked}
    variables = set(_VARIABLE.findall(text))

    pieces, done = [], 0
    for function in found:
        name, body = function.name, text[function.start : function.end]
        is_modelled = name in (entering if function.is_kernel else hooked)
        new = "".join(_pieces(function, body, sites[name], is_modelled, variables))
        if function.is_kernel and is_modelled:
            opcodes = [site.instruction.opcode for site in _all_sites(reached[name], sites)]
            prologue = _prologue(may_be_cancelled=any("try_cancel" in each for each in opcodes))
            new = f"{prologue}{new}{_scope(_ending())}"
        buffer = f".local .align 16 .b8 {BUFFER}[512];" if BUFFER in new else ""
        pieces += [text[done : function.start], buffer, new]
        done = function.end
    start = without_comments(ptx)[: header.start()] + ".target sm_90a\n.address_size 64\n"
    return "".join([start, _model_declarations(model), *pieces, text[done:]])
