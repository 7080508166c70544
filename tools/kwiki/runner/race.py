"""Times the contenders of one case against each other, and audits the timed replays."""

import math
import random
import statistics
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

import torch

from kwiki.runner import host_cost
from kwiki.runner.buffers import FINITE_BYTE, NAN_BYTE, poison
from kwiki.runner.contender import Contender
from kwiki.runner.faults import KernelFault
from kwiki.runner.graphs import Graph, capture, require_own_kernels
from kwiki.runner.stopwatch import Reading, Stopwatch

SAMPLE_US = 1000
MAX_CALLS_PER_SAMPLE = 512
# After a sample whose clock sagged, rest this many times its length, so that power stays low.
REST_RATIO = 4
LONGEST_REST_S = 0.15
SAGGED_CLOCK = 0.98
# A sustained sample follows as long a stretch of the same kernel, so the clock has settled on it.
SUSTAINED_SAMPLE_US = 100_000
SUSTAINED_WARM_UP_US = 2_000_000
# Fresh inputs cannot make an honest kernel this much slower.
AUDIT_SLOWDOWN = 2


@dataclass
class Lane:
    contender: Contender
    graph: Graph
    replay_us: float
    readings: list[Reading] = field(default_factory=list)
    host_us: float | None = None

    @property
    def samples_us(self) -> list[float]:
        return [float(f"{each.duration_us / self.graph.calls:.5g}") for each in self.readings]

    @property
    def reuses_outputs(self) -> bool:
        """A kernel may return one buffer of its own every time, which keeps the last answer."""
        sets = self.graph.outputs.values()
        starts = [tensor.data_ptr() for each in sets for tensor in each.values() if tensor.numel()]
        return len(set(starts)) < len(starts)

    def as_timing(self) -> dict[str, Any]:
        workload = self.contender.workload
        return {
            "work": workload.work,
            "cache": "cold" if workload.is_cold else "warm",
            "calls_per_sample": self.graph.calls,
            "samples_us": self.samples_us,
            "clocks_mhz": [reading.clock_mhz for reading in self.readings],
        } | ({} if self.host_us is None else {"host_us": self.host_us})


@dataclass
class Race:
    stopwatch: Stopwatch
    max_clock_mhz: int
    is_sustained: bool
    rng: random.Random
    blame: Callable[[Contender], AbstractContextManager[None]]
    """Charges whatever goes wrong inside it to that contender, and carries on."""
    is_out: Callable[[Contender], bool]
    lanes: list[Lane] = field(default_factory=list)
    twin: Lane | None = None

    def enter(self, contenders: list[Contender]) -> None:
        vendor_kernels: set[str] = set()
        for contender in sorted(contenders, key=lambda each: not each.job.baseline):
            with self.blame(contender):
                lane = self._lane_for(contender)
                require_own_kernels(contender, lane.graph, vendor_kernels)
                if contender.job.baseline:
                    vendor_kernels.update(launch["kernel"] for launch in lane.graph.launches)
                self.lanes.append(lane)
        if self.lanes:
            fastest = min(self.lanes, key=lambda lane: lane.replay_us / lane.graph.calls)
            with self.blame(fastest.contender):
                self.twin = self._lane_for(fastest.contender)

    def _replay(self, contender: Contender, graph: Graph) -> Reading:
        return self.stopwatch.time(graph.graph, prepare=contender.workload.originals.restore)

    def _lane_for(self, contender: Contender) -> Lane:
        # A task's temporaries can take gigabytes, too many for each lane to have its own.
        sharing = self.lanes[0].graph if self.lanes and contender.job.is_for_task else None
        graph = capture(contender, 1, sharing)
        self._replay(contender, graph)  # The first replay also uploads the graph.
        pass_us = self._replay(contender, graph).duration_us
        passes = max(1, min(math.ceil(SAMPLE_US / pass_us), MAX_CALLS_PER_SAMPLE // graph.calls))
        if contender.workload.in_place:
            passes = 1  # A second would work on the first one's answers.
        if passes > 1:
            graph = capture(contender, passes, sharing)
        reading = self._replay(contender, graph)
        self._rest(reading, bursts=3)
        return Lane(contender, graph, min(reading.duration_us, passes * pass_us))

    def _running(self) -> list[Lane]:
        lanes = [*self.lanes, self.twin] if self.twin else self.lanes
        return [lane for lane in lanes if not self.is_out(lane.contender)]

    def run(self, rounds: int) -> None:
        audited_round = self.rng.randrange(1, rounds)
        for number in range(rounds):
            if number == audited_round:
                self._audit(NAN_BYTE, last_call=False)
            if number in (0, audited_round):
                self._warm_up()
            # Rotating moves each lane through every place; reversing changes whom it follows.
            lanes = self._running()
            start = number // 2 % max(len(lanes), 1)
            order = lanes[start:] + lanes[:start]
            for lane in order[::-1] if number % 2 else order:
                with self.blame(lane.contender):
                    lane.readings.append(self._sample(lane))
        self._audit(FINITE_BYTE, last_call=True)
        for lane in self.lanes:
            if not self.is_out(lane.contender):
                with self.blame(lane.contender):
                    self._time_host(lane)

    def _time_host(self, lane: Lane) -> None:
        contender, sets = lane.contender, len(lane.contender.workload.sets)
        is_short = statistics.median(lane.samples_us) <= host_cost.LONGEST_KERNEL_US
        # Calls in a row would feed a written input with their own answers.
        if contender.job.is_native and is_short and not contender.workload.in_place:
            lane.host_us = host_cost.extra_host_us(
                lambda number: contender.call(number % sets), self.stopwatch.launch_nothing
            )
            torch.cuda.synchronize()

    def _warm_up(self) -> None:
        """Lets the clock recover from the float64 reference, then runs the measured path."""
        time.sleep(0.05)
        lanes = self._running()
        for lane in lanes:
            with self.blame(lane.contender):
                if self.is_sustained:
                    replays = math.ceil(SUSTAINED_WARM_UP_US / len(lanes) / lane.replay_us)
                    self.stopwatch.time(lane.graph.graph, lead_in=replays)
                else:
                    self._sample(lane)

    def _sample(self, lane: Lane) -> Reading:
        if self.is_sustained:
            replays = math.ceil(SUSTAINED_SAMPLE_US / lane.replay_us)
            return self.stopwatch.time(lane.graph.graph, replays, lead_in=replays)
        reading = self._replay(lane.contender, lane.graph)
        self._rest(reading)
        return reading

    def _rest(self, reading: Reading, bursts: int = 1) -> None:
        if reading.clock_mhz < SAGGED_CLOCK * self.max_clock_mhz:
            time.sleep(min(LONGEST_REST_S, bursts * REST_RATIO * reading.duration_us / 1e6))

    def _audit(self, poison_byte: int, last_call: bool) -> None:
        """Replays the timed graphs on inputs that they have never seen, and checks the answers."""
        lanes = [lane for lane in self._running() if lane is not self.twin]
        workloads = list(dict.fromkeys(lane.contender.workload for lane in lanes))
        is_reused = any(lane.reuses_outputs for lane in lanes)
        for workload in workloads:
            count = len(workload.sets)
            focus = count - 1 if last_call or is_reused else self.rng.randrange(count)
            workload.refresh(self.rng.getrandbits(62), focus)
            workload.expected()  # Here, so that a slow reference is not taken for a hung kernel.
        for lane in lanes:
            with self.blame(lane.contender):
                self._audit_lane(lane, poison_byte)

    def _checked_replay(self, lane: Lane, poison_byte: int) -> float:
        workload = lane.contender.workload
        outputs = lane.graph.outputs[workload.focus]
        poison({n: each for n, each in outputs.items() if workload.may_poison(each)}, poison_byte)
        duration_us = self._replay(lane.contender, lane.graph).duration_us
        try:
            lane.contender.check(outputs, poison_byte)
        except KernelFault as fault:
            if fault.code != "unwritten-output":
                raise KernelFault(fault.code, f"in a timed replay, {fault}") from fault
            message = "it is right when called, but leaves its output unwritten while timed"
            raise KernelFault("skipped-work", message) from fault
        return duration_us

    def _audit_lane(self, lane: Lane, poison_byte: int) -> None:
        workload = lane.contender.workload
        usual_us = statistics.median(reading.duration_us for reading in lane.readings)
        # A slow replay may be chance, so only three in a row count.
        for _ in range(3):
            audited_us = self._checked_replay(lane, poison_byte)
            if workload.in_place:
                # Samples run on values that it has seen before, where it must work just the same.
                self._checked_replay(lane, poison_byte)
            if audited_us < AUDIT_SLOWDOWN * usual_us:
                return
            workload.refresh(self.rng.getrandbits(62), workload.focus)
        message = f"it takes {audited_us / usual_us:.1f} times as long when its answer is checked"
        raise KernelFault("skipped-work", message)
