// A barrier for the whole grid that cannot hang when other kernels hold some of the SMs.
// A block that arrives before all have started leaves, which frees its SM. The rest share the work.
#pragma once

#include <cstdint>

// A block's place among those that stayed. None for one that left.
struct Seat {
  int index, count;
};

// One thread of each block calls enter, attend and depart in turn. It is 0 between launches.
class Meeting {
 public:
  __device__ void enter() {
    const uint64_t before = add(kStarted, 1);
    if (get(before, kStarted) == gridDim.x - 1) add(kGoneEarly, get(before, kArrived));
  }

  // Orders the writes of all blocks before the reads that follow.
  __device__ Seat attend() {
    uint64_t counts;
    asm volatile("atom.acq_rel.gpu.global.add.u64 %0, [%1], %2;"
                 : "=l"(counts)
                 : "l"(&counts_), "l"(unit(kArrived))
                 : "memory");
    const int ticket = get(counts, kArrived);
    if (get(counts, kStarted) < gridDim.x) return {};
    for (counts += unit(kArrived); get(counts, kArrived) < gridDim.x;)
      asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(counts) : "l"(&counts_) : "memory");
    const int gone = get(counts, kGoneEarly);
    return {ticket - gone, static_cast<int>(gridDim.x) - gone};
  }

  __device__ void depart() {
    if (get(add(kDeparted, 1), kDeparted) == gridDim.x - 1) counts_ = 0;
  }

 private:
  enum Count { kStarted, kArrived, kGoneEarly, kDeparted };  // Of 16 bits each.

  static __device__ uint64_t unit(Count which) { return uint64_t{1} << 16 * which; }
  static __device__ int get(uint64_t counts, Count which) { return counts >> 16 * which & 0xffff; }
  __device__ uint64_t add(Count which, uint64_t n) { return atomicAdd(&counts_, n * unit(which)); }

  unsigned long long counts_;
};
