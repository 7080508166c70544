"""Measures what a native launcher costs the host when it is called eagerly."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# Behind a longer kernel, the host's work is hidden.
LONGEST_KERNEL_US = 100
# Few enough that the launch queue never fills.
_CALLS = 33


@dataclass
class ForeignClock:
    """Runs only during calls into C, so that the Python around them does not count."""

    total_ns: int = 0

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        start_ns = time.perf_counter_ns()
        status = function(*arguments)
        self.total_ns += time.perf_counter_ns() - start_ns
        return status

    def us_during(self, action: Callable[[int], object], number: int) -> float:
        before_ns = self.total_ns
        action(number)
        return (self.total_ns - before_ns) / 1e3


clock = ForeignClock()


def extra_host_us(call: Callable[[int], object], empty_launch: Callable[[], object]) -> float:
    """The median cost of `call`, less that of an empty launch. `call` gets its number."""
    ours = statistics.median(clock.us_during(call, number) for number in range(_CALLS))
    empty = statistics.median(clock.us_during(lambda _: empty_launch(), 0) for _ in range(_CALLS))
    return round(max(0, ours - empty), 1)
