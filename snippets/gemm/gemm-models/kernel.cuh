// One kernel for every shape: a producer, and one or two consumer warpgroups of 64 rows each.
// Without a split, a block stays on its SM and stores each tile while it multiplies the next.
#pragma once

#include "epilogue.cuh"
#include "producer.cuh"
#include "setmaxnreg.cuh"
#include "split_sum.cuh"

// region: step
// Queues one step's wgmmas and returns with them still running, and with their stage.
template <typename D>
__device__ int multiply_step(float (&sums)[D::kWidth / 2], Cursor& ring, int warpgroup,
                             bool first_step, int stage_before) {
  // Along K, an operand advances by 16 columns of its box if it is K-major, and else by 16 rows.
  const auto slab = [](const uint8_t* box, WgmmaMajor major, int k) {
    const uint64_t start =
        wgmma_descriptor(shared_address(box), kBoxBytes, 8 * kRowBytes, WgmmaSwizzle::k128B);
    return advance_descriptor(start, k * (major == WgmmaMajor::kK ? 2 : kRowBytes));
  };
  ring.barriers().wait_until_full(ring.position);
  wgmma_fence();
#pragma unroll
  for (int k = 0; k < kStepK; k += 16)
    wgmma<typename D::Format, D::kLeftMajor, D::kRightMajor>(
        sums, slab(ring.left(warpgroup), D::kLeftMajor, k), slab(ring.right(), D::kRightMajor, k),
        !first_step || k > 0);
  wgmma_commit();
  const int stage = ring.position.stage;
  ring.advance();
  if (!first_step) {
    wgmma_wait<1>();
    ring.release(stage_before);
  }
  return stage;
}
// endregion: step

// In a block's last tile, the second warpgroup holds back its last steps until the first has queued
// all of its own, and multiplies while that one stores. This is the first such step, or -1.
template <typename D>
__device__ int staggered_step(const Parameters& p, const Share& share, int index) {
  const bool staggers =
      D::kWidth > 64 && p.warpgroups == 2 && p.split == 1 && index + share.tile_stride >= p.tiles;
  // The ring must hold those steps and the one before, or each would wait for the other.
  return staggers ? share.steps - min(4, p.stages - 1) : -1;
}

// region: consume
template <typename D>
__device__ void consume(Cursor ring, const Share& share, int warp) {
  const Parameters& p = ring.p;
  const int warpgroup = warp / 4;
  float sums[D::kWidth / 2];
  Output<D> finished;
  for (int index = share.first_tile; index < p.tiles; index += share.tile_stride) {
    int stage = multiply_step<D>(sums, ring, warpgroup, /*first_step=*/true, 0), step = 1;
    const Corner corner = ring.corner(stage);
    if (index != share.first_tile) {
#pragma unroll  // Registers cannot be indexed at run time.
      for (int slice = 0; slice < finished.kSlices; ++slice) {
        if (slice > 0 && step < share.steps) {
          stage = multiply_step<D>(sums, ring, warpgroup, /*first_step=*/false, stage);
          ++step;
        }
        finished.store_through_buffer(ring, warp, slice);
      }
    }
    const bool adds_bias = p.bias && share.part == 0;
    const float2 bias = adds_bias ? load_bias<D>(p, corner, warp) : float2{};

    const int held_step = staggered_step<D>(p, share, index);
    const bool lets_go = held_step >= step && warpgroup == 0;
#pragma unroll 1
    for (; step < share.steps; ++step) {
      if (step == held_step && warpgroup == 1) asm volatile("bar.sync 3, 256;" ::: "memory");
      stage = multiply_step<D>(sums, ring, warpgroup, /*first_step=*/false, stage);
    }
    if (lets_go) asm volatile("bar.arrive 3, 256;" ::: "memory");
    wgmma_wait<0>();
    pin_registers(sums);
    ring.release(stage);

    if (adds_bias) add_bias(sums, bias);
    if (p.has_residual && share.part == 0) add_residual<D>(sums, ring, warp);
    if (p.split > 1) return sum_and_store<D>(sums, ring, share, corner, warp);
    finished.take(sums, corner);
  }
  finished.store_through_ring(ring, warp);  // The grid has no more blocks than tiles.
}
// endregion: consume

// Wide tiles need the producer's registers, and only a whole warpgroup can hand them over.
template <typename D>
constexpr bool kMovesRegisters = D::kWidth > 128;
template <typename D>
constexpr int kProducerThreads = kMovesRegisters<D> ? kWarpgroupThreads : 32;

template <typename D>
__global__ void __launch_bounds__(2 * kWarpgroupThreads + kProducerThreads<D>, 1)
    linear_kernel(const __grid_constant__ Parameters p) {
  extern __shared__ __align__(1024) uint8_t shared[];
  const Cursor ring = {p, shared};
  const Share share(p);
  const int warp = warp_index(), consumer_warps = 4 * p.warpgroups;

  // This set-up overlaps the kernel before. Barriers take a while each, so the warps share them.
  if (warp < consumer_warps && elect_one_lane()) {
#pragma unroll 1
    for (int stage = warp; stage < p.stages; stage += consumer_warps)
      ring.barriers().init_stage(stage, /*loaders=*/1, consumer_warps * p.sharers);
    mbarrier_init(&ring.barriers().sums_arrived[warp], 1);
    mbarrier_init_fence();
  } else if (warp == consumer_warps && elect_one_lane()) {
    tma_prefetch_map(&p.left_maps.whole);
    tma_prefetch_map(p.columns < D::kWidth ? &p.right_maps.last : &p.right_maps.whole);
  }
  __syncthreads();
  if (p.sharers > 1) cluster_sync_relaxed();  // The other block's barriers exist too.

  if (warp >= consumer_warps) {
    if constexpr (kMovesRegisters<D>) release_registers_down_to<40>();
    if (warp == consumer_warps && elect_one_lane())
      p.sharers == 1 ? produce<D, 1>(ring, share) : produce<D, 2>(ring, share);
  } else {
    if constexpr (kMovesRegisters<D>) acquire_registers_up_to<232>();
    if (warp == 0 && elect_one_lane()) tma_prefetch_map(&p.output_map);
    cudaGridDependencySynchronize();
    consume<D>(ring, share, warp);
  }
}
