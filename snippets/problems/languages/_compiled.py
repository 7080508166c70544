"""torch.compile for baselines, in its default mode and specialized to each shape."""

from typing import Any, TypeVar

import torch

Function = TypeVar("Function")

_made: dict[Any, Any] = {}


def compiled(function: Function) -> Function:
    """As one graph, so that no part of it silently runs eagerly."""
    if function not in _made:
        _made[function] = torch.compile(function, dynamic=False, fullgraph=True)
    whole: Function = _made[function]
    return whole
