"""Notices when Python code under test replaces the timer or the checks, and puts them back.

This catches a patch, not a determined attacker: the code runs in this process.
"""

import math
import statistics
import sys
import time
from typing import Any

import torch

from kwiki.runner.faults import KernelFault


class TamperSeal:
    def __init__(self) -> None:
        ours = [module for name, module in sys.modules.items() if name.startswith("kwiki.runner.")]
        owners: list[Any] = [*ours, time, math, statistics, torch.cuda.Event, torch.cuda.CUDAGraph]
        for module in ours:
            classes = (value for value in vars(module).values() if isinstance(value, type))
            owners += [each for each in classes if each.__module__ == module.__name__]
        watched = [(owner, name) for owner in owners for name in vars(owner) if "__" not in name]
        # Any library that parses a date sets time.tzname and the like anew.
        watched = [(o, name) for o, name in watched if o is not time or callable(vars(o)[name])]
        watched += [(torch.cuda, name) for name in ("synchronize", "Event", "CUDAGraph")]
        watched += [(torch, "equal"), (torch.linalg, "vector_norm")]
        self._originals = [(owner, name, vars(owner)[name]) for owner, name in watched]

    def require_intact(self) -> None:
        changed = [
            entry for entry in self._originals if vars(entry[0]).get(entry[1]) is not entry[2]
        ]
        for owner, name, original in changed:
            setattr(owner, name, original)
        if changed:
            owner, name, _ = changed[0]
            message = f"it replaced {owner.__name__}.{name}, which timers and checks rely on"
            raise KernelFault("patched-timer", message)
