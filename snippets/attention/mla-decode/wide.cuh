// The kernel for tiles of 64 rows. One warpgroup computes the scores, and two hold the output.
#pragma once

#include "accumulator.cuh"
#include "plan.cuh"
#include "scorer.cuh"
#include "setmaxnreg.cuh"

namespace wide {

template <int kCluster>
__global__ void __launch_bounds__(kThreads, 1)
    mla_decode_wide(const __grid_constant__ Parameters p) {
  extern __shared__ __align__(1024) unsigned char memory[];
  auto& shared = *reinterpret_cast<Shared*>(memory);
  if (threadIdx.x < kStages) {
    mbarrier_init(&shared.loaded[threadIdx.x], 1);
    mbarrier_init(&shared.weighed[threadIdx.x], kWarpgroupThreads);
    mbarrier_init(&shared.empty[threadIdx.x], 8 * kCluster);
    mbarrier_init_fence();
  }
  cluster_sync_relaxed();
  const int warp = warp_index();
  plan_and_wait(shared.plan, p, Tile{kRows}, kLoadingWarp);
  if (warp == kLoadingWarp) fill_stages<kCluster>(shared, p);

  StageRing<kStages> ring;
  if (warp < 4) {
    acquire_registers_up_to<184>();  // Q takes 124, and the scores 32.
    for (Piece piece = shared.plan.first; !piece.is_empty(); piece = shared.plan.next(p, piece))
      score_piece(shared, p, piece, ring);
  } else {
    release_registers_down_to<160>();  // Half of O takes 128.
    for (Piece piece = shared.plan.first; !piece.is_empty(); piece = shared.plan.next(p, piece))
      accumulate_piece<kCluster>(shared, p, piece, ring);
  }
  cluster_sync_relaxed();  // The other block may still signal this one.
}

}  // namespace wide
