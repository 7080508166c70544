// The FP8 MMA of a pair, and the forms that reach the other pairs of a cluster. Needs sm_100a.
#pragma once

#include "cluster.cuh"

// Dense E4M3 inputs, whose type code is 0, both K-major, and an FP32 accumulator.
template <int kM, int kN>
__device__ void tcgen05_mma_e4m3_for_pair(uint32_t d, uint64_t a, uint64_t b, bool accumulate) {
  static_assert(kM == 256 && kN % 16 == 0 && kN <= 256, "each block takes 128 rows and half of N");
  constexpr uint32_t kFp32 = 1, kInstruction = kFp32 << 4 | (kN / 8) << 17 | (kM / 16) << 24;
  asm volatile(
      "{\n"
      ".reg .pred accumulate;\n"
      "setp.ne.u32 accumulate, %4, 0;\n"
      "tcgen05.mma.cta_group::2.kind::f8f6f4 [%0], %1, %2, %3, accumulate;\n"
      "}" ::"r"(d),
      "l"(a), "l"(b), "r"(kInstruction), "r"(uint32_t{accumulate})
      : "memory");
}

// Arrives on `barrier` in each block of `rank_mask`, once this thread's MMAs are complete.
__device__ inline void tcgen05_commit_to(uint64_t* barrier, uint16_t rank_mask) {
  asm volatile(
      "tcgen05.commit.cta_group::2.mbarrier::arrive::one.shared::cluster"
      ".multicast::cluster.b64 [%0], %1;" ::"r"(shared_address(barrier)),
      "h"(rank_mask)
      : "memory");
}

// region: multicast
// The box lands in each block of `rank_mask`, and is counted off on the barrier of that block's
// leader, because `leader`, the rank of this block's own, is even.
__device__ inline void tma_multicast_for_pairs(void* tile, const CUtensorMap* map, int row,
                                               int column, uint64_t* barrier, int leader,
                                               uint16_t rank_mask) {
  asm volatile(
      "cp.async.bulk.tensor.2d.cta_group::2.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(tile)),
      "l"(map), "r"(column), "r"(row), "r"(cluster_address(barrier, leader)), "h"(rank_mask)
      : "memory");
}
// endregion: multicast
