"""Writes the PTX that takes an instruction's place."""

import re
from collections.abc import Collection

from kwiki.emulator.syntax import inside

BUFFER = "kwiki_registers"
"""Local memory through which tcgen05.ld and st pass up to 128 registers."""
_SUM = re.compile(r"([^+-]+?|-[^+-]+?)\s*(?:\+\s*(.+)|(-.+))?")


class Code:
    """The lines of one replacement, which get a scope of their own."""

    def __init__(self, variables: Collection[str] = ()) -> None:
        self.lines: list[str] = []
        self._variables = variables
        self._widths: dict[str, str] = {}

    def add(self, line: str) -> None:
        self.lines.append(line)

    def register(self, kind: str = "b32") -> str:
        name = f"%kwiki_{len(self._widths)}"
        self._widths[name] = kind
        self.add(f".reg .{kind} {name};")
        return name

    def value(self, operand: str | int, bits: int = 32, source_bits: int | None = None) -> str:
        """A new register that holds a number, a register's low bits, or an address in brackets."""
        parts = _SUM.fullmatch(inside(str(operand))[0])
        assert parts
        base, offset = parts[1], parts[2] or parts[3]
        result = self.register(f"b{bits}")
        if base[0] in "-0123456789" or base in self._variables:
            self.add(f"mov.u{bits} {result}, {base};")
        else:
            # Unlike mov, cvt takes a wider register. A generic address of shared memory ends in
            # the 32 bits of the plain one.
            self.add(f"cvt.u{bits}.u{source_bits or bits} {result}, {base};")
        if offset:
            self.add(f"add.s{bits} {result}, {result}, {offset};")
        return result

    def truth(self, predicate: str) -> str:
        if predicate[0] in "-0123456789":
            return self.value(int(int(predicate, 0) != 0))
        result, choices = self.register(), "0, 1" if predicate[0] == "!" else "1, 0"
        self.add(f"selp.b32 {result}, {choices}, {predicate.lstrip('! ')};")
        return result

    def call(self, function: str, *arguments: str | int, returns: bool = False) -> str:
        """Takes numbers and this code's own registers. Returns the register of the result."""
        result = self.register() if returns else ""
        self.add("{")
        names = [f"kwiki_argument_{place}" for place in range(len(arguments))]
        for name, argument in zip(names, arguments, strict=True):
            kind = "b32" if isinstance(argument, int) else self._widths[argument]
            number = int(argument) if isinstance(argument, int) else argument
            self.add(f".param .{kind} {name}; st.param.{kind} [{name}], {number};")
        if returns:
            self.add(".param .b32 kwiki_result;")
        self.add(f"call {'(kwiki_result), ' * returns}kwiki_{function}, ({', '.join(names)});")
        if returns:
            self.add(f"ld.param.b32 {result}, [kwiki_result];")
        self.add("}")
        return result
