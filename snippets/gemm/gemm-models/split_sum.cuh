// Adds up the parts of a split K. A warp's sums are cut into groups of 8 columns, and each group
// goes straight from registers to the block that owns it, which adds them in a fixed order.
#pragma once

#include "epilogue.cuh"

// A block's inbox lies over its ring. It has a float4 for each owned group, part and thread.
constexpr int inbox_bytes(const Tiling& tiling) {
  return ceil_div(tiling.width / 8, tiling.split) * tiling.split * tiling.warpgroups *
         kWarpgroupThreads * sizeof(float4);
}

// Writes to another block's shared memory, and counts the bytes off on its barrier.
__device__ inline void send(float4* slot, float4 sums, uint64_t* barrier, int rank) {
  asm volatile(
      "st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [%0], {%1, %2, %3, %4}, "
      "[%5];" ::"r"(cluster_address(slot, rank)),
      "f"(sums.x), "f"(sums.y), "f"(sums.z), "f"(sums.w), "r"(cluster_address(barrier, rank))
      : "memory");
}

// A warp stores an 8 x 8 piece of its tile, of which each lane holds two neighbours in a row.
__device__ inline void store_piece(const Parameters& p, uint32_t pair, int row, int column) {
  if (row >= p.rows || column >= p.columns) return;
  if (p.swapped) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(pair));
  const int lane = threadIdx.x % 32;
  const int64_t token = (p.swapped ? column : row) + lane / 4;
  const int weight = (p.swapped ? row : column) + lane % 4 * 2;
  if (token < (p.swapped ? p.columns : p.rows))
    *reinterpret_cast<uint32_t*>(p.output + token * p.output_stride + weight) = pair;
}

// region: sum
// All consumers of all blocks call this, once.
template <typename D>
__device__ void sum_and_store(const float (&sums)[D::kWidth / 2], const Cursor& ring,
                              const Share& share, Corner corner, int warp) {
  const Parameters& p = ring.p;
  const int threads = p.warpgroups * kWarpgroupThreads;
  const int groups = (min(D::kWidth, p.columns - corner.column) + 7) / 8;
  float4* inbox = reinterpret_cast<float4*>(ring.shared + p.ring_offset) + threadIdx.x;
  uint64_t* arrived = &ring.barriers().sums_arrived[warp];
  // Owners take turns, and each warp starts with another, so that even one group is shared out.
  const int first_owner = warp % unsigned(p.split);
  int owner = first_owner, slot = share.part, owned = 0;
  cluster_sync_relaxed();  // No block reads its ring any more.
#pragma unroll
  for (int group = 0; group < D::kWidth / 8; ++group) {
    if (group >= groups) break;
    const float* four = &sums[4 * group];
    const float4 part = {four[0], four[1], four[2], four[3]};
    if (owner == share.part) {
      inbox[slot * threads] = part;
      ++owned;
    } else {
      send(&inbox[slot * threads], part, arrived, rank_of(p, share.sharer, owner));
    }
    if (++owner == p.split) owner = 0;
    if (owner == first_owner) slot += p.split;
  }
  if (elect_one_lane())
    mbarrier_arrive_expect_bytes(arrived, owned * (p.split - 1) * 32 * sizeof(float4));
  mbarrier_wait(arrived, 0);  // This also keeps the block alive while others write to it.

  int group = share.part - first_owner + (share.part < first_owner ? p.split : 0);
#pragma unroll 1
  for (; group < groups; group += p.split, inbox += p.split * threads) {
    float4 total = {};
#pragma unroll
    for (int part = 0; part < kMaxCluster; ++part) {
      const float4 more = part < p.split ? inbox[part * threads] : float4{};
      total = {total.x + more.x, total.y + more.y, total.z + more.z, total.w + more.w};
    }
    const int row = corner.row + 16 * warp, column = corner.column + 8 * group;
    store_piece(p, round_pair<typename D::Format>(total.x, total.y), row, column);
    store_piece(p, round_pair<typename D::Format>(total.z, total.w), row + 8, column);
  }
}
// endregion: sum
