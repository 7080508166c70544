// The arguments, and what lies where in a block. A block takes two tiles of queries of one head.
#pragma once

#include "../gemm-bf16-sm100/gemm.cuh"
#include "stage_ring.cuh"

namespace attention {

constexpr int kTiles = 2;
constexpr int kRows = kTmemLanes;  // Queries in a tile, and keys in a step.
constexpr int kBoxColumns = 64;    // 128 bytes, the width of the swizzle.

struct Problem {
  CUtensorMap q_map, k_map, v_map;
  Bf16* o;
  float* lse;
  int heads;  // Of the whole batch.
  int group;  // Query heads that share one head of K and V.
  int queries, keys;
  bool causal;
  float scale;

  // A query sees the keys before this one. The causal mask is aligned to the bottom right.
  __device__ int key_end(int query) const {
    return causal ? min(query + 1 + keys - queries, keys) : keys;
  }
};

struct Work {
  int head, first_query, steps;
};

// The last queries of a causal head see the most keys, so their blocks come first.
__device__ inline Work own_work(const Problem& problem) {
  const int blocks_per_head = gridDim.x / problem.heads;
  const int first_query = (blocks_per_head - 1 - blockIdx.x % blocks_per_head) * kTiles * kRows;
  const int key_end = problem.key_end(first_query + kTiles * kRows - 1);
  return {static_cast<int>(blockIdx.x / blocks_per_head), first_query, ceil_div(key_end, kRows)};
}

// region: tmem
// The columns of a tile's scores S, its weights P and its output O. P is BF16, and overwrites half
// of the S that it was made from.
__device__ constexpr uint32_t s_column(int tile) { return tile * kRows; }
__device__ constexpr uint32_t p_column(int tile) { return s_column(tile) + kRows / 2; }
__device__ constexpr uint32_t o_column(int tile) { return (kTiles + tile) * kRows; }
// endregion: tmem

// 128 rows of Q, K or V, as TMA leaves them.
template <int kDim>
struct alignas(1024) Rows {
  Bf16 boxes[kDim / kBoxColumns][kRows][kBoxColumns];
  static constexpr uint32_t kEightRowsBytes = 8 * sizeof(boxes[0][0]);

  // Q and K are summed along the features, 16 from this one on.
  __device__ uint64_t from_feature(int feature) const {
    const uint32_t start = shared_address(&boxes[feature / kBoxColumns][0][feature % kBoxColumns]);
    return tcgen05_descriptor(start, 16, kEightRowsBytes, Tcgen05Swizzle::k128B);
  }

  // V is summed along the keys, so it is MN-major: the leading offset then leads to the next box.
  __device__ uint64_t from_key(int key) const {
    return tcgen05_descriptor(shared_address(&boxes[0][key]), sizeof(boxes[0]), kEightRowsBytes,
                              Tcgen05Swizzle::k128B);
  }
};

template <int kDim>
struct Shared {
  static constexpr int kStages = 128 * 1024 / sizeof(Rows<kDim>);
  using Ring = StageRing<kStages>;

  Rows<kDim> q[kTiles];
  Rows<kDim> stages[kStages];  // K and V take turns.
  float corrections[kTiles][kRows], inverse_sums[kTiles][kRows];

  // region: barriers
  uint64_t q_landed[kTiles], full[kStages], empty[kStages];
  uint64_t scored[kTiles];    // The MMAs have written S, and all that were queued before are done.
  uint64_t decided[kTiles];   // Softmax has written this step's corrections.
  uint64_t weighted[kTiles];  // Softmax has written P, and O has been corrected.
  uint64_t summed[kTiles];    // Softmax has written the inverse sums.
  uint64_t finished[kTiles];  // The last MMA has written O.
  // endregion: barriers
  uint32_t tmem;

  __device__ void init() {
    for (int stage = 0; stage < kStages; ++stage) {
      mbarrier_init(&full[stage], 1);   // The arrival that announces the bytes.
      mbarrier_init(&empty[stage], 1);  // One commit.
    }
    for (int tile = 0; tile < kTiles; ++tile) {
      mbarrier_init(&q_landed[tile], 1);
      mbarrier_init(&scored[tile], 1);
      mbarrier_init(&decided[tile], kRows);
      mbarrier_init(&weighted[tile], 2 * kRows);
      mbarrier_init(&summed[tile], kRows);
      mbarrier_init(&finished[tile], 1);
    }
    mbarrier_init_fence();
  }
};

}  // namespace attention
