"""torch.compile for baselines, in its default mode and specialized to each shape."""

from collections.abc import Callable
from functools import cache
from typing import ParamSpec, TypeVar

import torch

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@cache
def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """As one graph, so that no part of it silently runs eagerly."""
    whole: Callable[Arguments, Result] = torch.compile(function, dynamic=False, fullgraph=True)
    return whole
