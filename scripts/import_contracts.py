"""A rule for import-linter, whose own rules can forbid listed packages but not all others."""

import sys

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output


class Portable(Contract):
    def check(self, graph: ImportGraph, verbose: bool, **kwargs: object) -> ContractCheck:
        parts = ("kwiki.runner", "kwiki.emulator")
        runner = {module for part in parts for module in (part, *graph.find_descendants(part))}
        allowed = {"torch", *sys.stdlib_module_names, *runner}
        faults = [
            f"{module} -> {imported}"
            for module in sorted({"kwiki", *runner})
            for imported in graph.find_modules_directly_imported_by(module) - allowed
        ]
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check: ContractCheck) -> None:
        output.print_error("\n".join(check.metadata["faults"]))
