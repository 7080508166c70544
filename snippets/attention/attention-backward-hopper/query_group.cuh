// The warpgroup that does the fifth product, dQ = dS K, and adds it to the sums in global memory.
// It has its own accumulator, so the key groups wait neither for each other nor for the adding.
#pragma once

#include "layout.cuh"
#include "warp_roles.cuh"

// region: reduce
// TMA reads FP32 values from shared memory, and L2 adds them. It completes as a TMA store does.
__device__ inline void bulk_add(void* to, const void* from, uint32_t bytes) {
  asm volatile(
      "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(to),
      "r"(shared_address(from)), "r"(bytes)
      : "memory");
}
// endregion: reduce

template <typename L>
struct QueryGroup {
  // The registers hold 64 columns of dQ at a time.
  static constexpr int kParts = L::kDim / kBoxSide, kQuads = kBoxSide / 8;

  Shared<L>& shared;
  const Parameters& parameters;
  const unsigned warp;

  StageRing<L::kDsStages> ring;
  float dq[kBoxSide / 2];

  // Both operands have a key in each row, so both are MN-major.
  __device__ void multiply(int part) {
    wgmma_fence();
#pragma unroll
    for (int slice = 0; slice < kTileKeys / 16; ++slice)
      wgmma<typename L::Format, WgmmaMajor::kMN, WgmmaMajor::kMN>(
          dq, shared.ds[ring.stage].row_slice(slice), shared.k.row_slice(slice, part), slice > 0);
    wgmma_commit();
    wgmma_wait<0>();
    pin_registers(dq);
  }

  // region: add
  // Each warp adds its own rows, so no barrier is needed among warps.
  __device__ void add_in_bulk(WarpSums<L::kDim>* sums, int part) {
    const int first = part * kQuads;
    tma_store_wait_read<kParts - 1>();  // TMA has read what this part held before.
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kQuads; ++i)
      shared.dq[warp].quads[first + i][threadIdx.x % 32] = quad_of(dq, i);
    fence_async_proxy();
    __syncwarp();
    if (elect_one_lane()) {
      bulk_add(sums->quads[first], shared.dq[warp].quads[first], sizeof(*sums) / kParts);
      tma_store_commit();
    }
  }
  // endregion: add

  __device__ void step(int kv_head, int number, bool is_last) {
    const Schedule& schedule = parameters.schedule;
    auto* sums = parameters.workspace.sums<L::kDim>(kv_head * schedule.head_steps() + number, warp);
    const bool has_rows = __all_sync(~0u, schedule.has_row(number, warp * kWarpRows));
    shared.ds_ring.wait_until_full(ring);
#pragma unroll
    for (int part = 0; part < kParts; ++part) {
      multiply(part);
      if (part == kParts - 1 && elect_one_lane()) {
        mbarrier_arrive(&shared.ds_ring.empty[ring.stage]);
        // This speaks for the key groups too, which read K and V before they made dS.
        if (is_last) mbarrier_arrive(&shared.keys_empty);
      }
      if (!has_rows) continue;
      if constexpr (L::kBulkReduction)
        add_in_bulk(sums, part);
      else
        add_atomically(&sums->quads[part * kQuads], dq);
    }
    ring.advance();
  }

  __device__ void run() {
    for (uint32_t parity = 0; await_sweep(shared, parity); parity ^= 1) {
      const Sweep& sweep = shared.sweeps[parity];
      const int steps = sweep.steps;
#pragma unroll 1
      for (int i = 0; i < steps; ++i)
        step(sweep.kv_head, sweep.step(i), i == steps - 1);
    }
    // The sums are read next, so it is not enough that TMA has read shared memory.
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
    fence_global_proxy();
  }
};
