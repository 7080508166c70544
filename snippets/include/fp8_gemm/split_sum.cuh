// Adds up the swapped tiles of a cluster's blocks. Fragments are dealt to the blocks in turn, and
// each block writes its sums straight into their owners' outboxes. So the end of the kernel has no
// barrier of the cluster, and no read that waits for another SM.
#pragma once

#include "output.cuh"

using Fragment = float4[32];  // 16 weights by 8 tokens.

// An owner has a slot for each of its fragments from each block, itself included.
inline int split_outbox_bytes(Tiling tiling) {
  const int fragments = tiling.rows / kWarpRows * tiling.kind.columns / 8;
  return ceil_div(fragments, tiling.split) * tiling.split * sizeof(Fragment);
}

template <typename D>
struct SplitSum {
  static constexpr int kWarpFragments = D::kColumns / 8;
  const Block<D>& block;

  __device__ int fragments() const { return block.p.tile_rows / kWarpRows * kWarpFragments; }
  __device__ float4& slot(int index) const {
    return reinterpret_cast<Fragment*>(block.outbox())[index][threadIdx.x % 32];
  }

  // One thread calls this, before a barrier of the whole cluster.
  __device__ void init() const {
    const unsigned split = block.p.split, owned = (fragments() - block.rank + split - 1) / split;
    uint64_t* full = &block.barriers().sums_full;
    mbarrier_init(full, 1 + block.p.consumer_warps);
    mbarrier_arrive_expect_bytes(full, owned * (split - 1) * sizeof(Fragment));
  }

  // region: sum
  __device__ void send(const float (&sums)[D::kColumns / 2], int warp) const {
    const int split = block.p.split;
    uint64_t* full = &block.barriers().sums_full;
    if (warp * kWarpRows < block.p.tile_rows) {
      int owner = warp * kWarpFragments % unsigned(split);
#pragma unroll
      for (int i = 0; i < kWarpFragments; ++i, owner = owner + 1 == split ? 0 : owner + 1) {
        const float4 value = {sums[4 * i], sums[4 * i + 1], sums[4 * i + 2], sums[4 * i + 3]};
        float4& target = slot(warp * kWarpFragments + i - owner + block.rank);
        if (owner == block.rank) {
          target = value;
        } else {
          asm volatile(
              "st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [%0], {%2, %3, %4, "
              "%5}, "
              "[%1];" ::"r"(cluster_address(&target, owner)),
              "r"(cluster_address(full, owner)), "f"(value.x), "f"(value.y), "f"(value.z),
              "f"(value.w)
              : "memory");
        }
      }
    }
    __syncwarp();  // One lane's arrival publishes what the warp has kept for its own block.
    if (threadIdx.x % 32 == 0) mbarrier_arrive(full);
  }

  __device__ void add_and_store(Corner corner, int warp) const {
    constexpr int kBatch = D::kColumns < 32 ? 1 : 2;  // Fragments in flight at once.
    const int split = block.p.split, stride = block.p.consumer_warps * split;
    // Nothing is sent here after this, so the block may exit when it likes.
    mbarrier_wait(&block.barriers().sums_full, 0);
    for (int first = warp * split + block.rank; first < fragments(); first += kBatch * stride) {
      float totals[kBatch][4] = {};
#pragma unroll
      for (int i = 0; i < kBatch * kMaxSplit; ++i) {  // In a fixed order, so that results repeat.
        const int fragment = first + i % kBatch * stride, rank = i / kBatch;
        const bool exists = rank < split && fragment < fragments();
        const float4 part = exists ? slot(fragment - block.rank + rank) : float4{};
        float* total = totals[i % kBatch];
        total[0] += part.x, total[1] += part.y, total[2] += part.z, total[3] += part.w;
      }
#pragma unroll
      for (int i = 0; i < kBatch;
           ++i) {  // One past the last lies outside the tile, and is dropped.
        const unsigned fragment = first + i * stride;
        const int token = corner.token + 8 * (fragment % kWarpFragments);
        store_swapped(block.p, totals[i], {token, corner.weight}, fragment / kWarpFragments);
      }
    }
  }
  // endregion: sum
};
