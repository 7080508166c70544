"""Times one graph replay on the device, and reads the clock that it ran at."""

import ctypes
import statistics
from collections.abc import Callable
from ctypes import c_float, c_uint64, c_void_p
from dataclasses import dataclass

import torch

from kwiki.runner import cuda, host_cost

_MAX_SMS = 1024
_FIRST_DELAY_NS = 150_000
_LONGEST_DELAY_NS = 20_000_000

# `stamp` stores its SM's cycle counter and the time. `spin` waits, and stores how much of the wait
# fell into gaps of over 0.1 ms, which only another process on the GPU causes.
_PTX = b"""
.version 7.0
.target sm_80
.address_size 64

.visible .entry stamp(.param .u64 table) {
  .reg .u32 sm;
  .reg .u64 slot, cycles, now;
  ld.param.u64 slot, [table];
  mov.u32 sm, %smid;
  mad.wide.u32 slot, sm, 16, slot;
  mov.u64 cycles, %clock64;
  mov.u64 now, %globaltimer;
  st.global.v2.u64 [slot], {cycles, now};
  ret;
}

.visible .entry spin(.param .u64 result, .param .u64 nanoseconds) {
  .reg .pred is_gap, is_early;
  .reg .u64 address, end, last, now, step, lost;
  ld.param.u64 address, [result];
  ld.param.u64 end, [nanoseconds];
  mov.u64 last, %globaltimer;
  add.u64 end, end, last;
  mov.u64 lost, 0;
again:
  mov.u64 now, %globaltimer;
  sub.u64 step, now, last;
  setp.gt.s64 is_gap, step, 100000;
  @is_gap add.u64 lost, lost, step;
  mov.u64 last, now;
  setp.lt.u64 is_early, now, end;
  @is_early bra again;
  st.global.u64 [address], lost;
  ret;
}
"""


@dataclass(frozen=True)
class Reading:
    duration_us: float
    clock_mhz: int


class Stopwatch:
    def __init__(self, sm_count: int) -> None:
        self._sm_count = sm_count
        self._stamps = torch.zeros(2, _MAX_SMS, 2, dtype=torch.int64, device="cuda")
        self._lost_ns = torch.zeros(1, dtype=torch.int64, device="cuda")
        module = cuda.fetch("cuModuleLoadData", c_void_p, _PTX)
        self._stamp = cuda.fetch("cuModuleGetFunction", c_void_p, module, b"stamp")
        self._spin = cuda.fetch("cuModuleGetFunction", c_void_p, module, b"spin")
        self._start, self._stop = (cuda.fetch("cuEventCreate", c_void_p, 0) for _ in range(2))

    @staticmethod
    def _stream() -> c_void_p:
        return c_void_p(torch.cuda.current_stream().cuda_stream)

    def _launch(self, kernel: c_void_p, blocks: int, *arguments: int) -> None:
        values = [c_uint64(argument) for argument in arguments]
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        cuda.call(
            "cuLaunchKernel", kernel, blocks, 1, 1, 1, 1, 1, 0, self._stream(), pointers, None
        )

    def time(
        self,
        graph: torch.cuda.CUDAGraph,
        replays: int = 1,
        lead_in: int = 0,
        prepare: Callable[[], None] = lambda: None,
    ) -> Reading:
        """The time of one replay, averaged over `replays` that follow `lead_in` untimed ones.

        `prepare` queues untimed work before each attempt.
        """
        first_stamp, last_stamp = (table.data_ptr() for table in self._stamps)
        delay_ns = _FIRST_DELAY_NS
        while True:
            prepare()
            self._stamps.zero_()
            # The GPU waits here while the host queues the rest, so launch time is not measured.
            self._launch(self._spin, 1, self._lost_ns.data_ptr(), delay_ns)
            for _ in range(lead_in):
                graph.replay()
            self._launch(self._stamp, self._sm_count, first_stamp)
            cuda.call("cuEventRecord", self._start, self._stream())
            graph.replay()
            host_was_late = cuda.library().cuEventQuery(self._start) == 0
            for _ in range(replays - 1):
                graph.replay()
            cuda.call("cuEventRecord", self._stop, self._stream())
            host_was_late |= replays == 1 and cuda.library().cuEventQuery(self._start) == 0
            self._launch(self._stamp, self._sm_count, last_stamp)
            cuda.call("cuCtxSynchronize")
            if not host_was_late or delay_ns > _LONGEST_DELAY_NS:
                break
            delay_ns *= 4
        elapsed_ms = cuda.fetch("cuEventElapsedTime", c_float, self._start, self._stop).value
        return Reading(1e3 * elapsed_ms / replays, self._clock_mhz())

    def _clock_mhz(self) -> int:
        """Cycle counters differ between SMs, so each SM is compared with itself."""
        first, last = self._stamps[:, : 2 * self._sm_count].tolist()
        clocks = [
            1e3 * (end[0] - start[0]) / (end[1] - start[1])
            for start, end in zip(first, last, strict=True)
            if 0 < start[1] < end[1]
        ]
        return round(statistics.median(clocks)) if clocks else 0

    def launch_nothing(self) -> None:
        """The cheapest launch, on the clock of foreign calls."""
        values = (c_uint64(self._lost_ns.data_ptr()), c_uint64(0))
        pointers = (c_void_p * 2)(*map(ctypes.addressof, values))
        launch, shape = cuda.library().cuLaunchKernel, (1, 1, 1, 1, 1, 1, 0)
        host_cost.clock.call(launch, self._spin, *shape, self._stream(), pointers, None)

    def share_lost_to_others(self, window_ns: int = 30_000_000) -> float:
        self._launch(self._spin, 1, self._lost_ns.data_ptr(), window_ns)
        return int(self._lost_ns) / window_ns
