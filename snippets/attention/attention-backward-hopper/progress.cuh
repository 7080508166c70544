// How the blocks of one launch go through its three phases together.
//
// All work is drawn from counters, and a phase ends when its work is done, not when every block has
// arrived. So the launch also finishes if other kernels keep some of its blocks from starting.
#pragma once

#include <cstdint>

#include "wgmma_store_tma.cuh"

// region: phase
struct Phase {
  uint32_t drawn, done;

  __device__ int draw() { return atomicAdd(&drawn, 1); }

  // Also speaks for the writes of threads with which this one has met at a barrier.
  __device__ void report(int count) {
    if (count > 0)
      asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(&done), "r"(count) : "memory");
  }

  __device__ void await(int total) const {
    for (int seen = 0; seen < total;)
      asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(&done) : "memory");
  }
};
// endregion: phase

// All zeros between launches.
struct Progress {
  Phase preparing, sweeping, rounding;
  uint32_t departed;

  // One thread calls this, once its block has drawn for the last time.
  __device__ void depart() {
    if (atomicInc(&departed, gridDim.x - 1) == gridDim.x - 1) preparing = sweeping = rounding = {};
  }
};

// Orders this thread's ordinary accesses to global memory with those of TMA.
__device__ inline void fence_global_proxy() {
  asm volatile("fence.proxy.async.global;" ::: "memory");
}

// Read anew, so that what one phase derives from it is not kept in registers through the next.
__device__ inline unsigned fresh_thread() {
  unsigned thread;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
  return thread;
}

__device__ inline unsigned thread_in_warpgroup() { return fresh_thread() % kWarpgroupThreads; }

// Hands a warpgroup blocks of sums. It draws one ahead, which hides the atomic's latency.
struct Dealer {
  Phase& phase;
  int (&slots)[2];  // In shared memory.
  int next = draw();

  __device__ int draw() const { return thread_in_warpgroup() == 0 ? phase.draw() : 0; }

  // Goes from the last block to the first, and returns how many were this warpgroup's.
  template <typename Work>
  __device__ int for_each(int blocks, Work work) {
    for (int taken = 0;; ++taken) {
      if (thread_in_warpgroup() == 0) slots[taken % 2] = next;
      sync_warpgroup();  // Also, every warp is done with the block before.
      const int index = __shfl_sync(~0u, slots[taken % 2], 0);
      if (index >= blocks) return taken;
      next = draw();
      work(blocks - 1 - index);
    }
  }
};
