// Brings Q and the pages into shared memory with TMA, in the order in which a block needs them.
#pragma once

#include "layout.cuh"
#include "mbarrier.cuh"
#include "tensor_map.cuh"
#include "warp_roles.cuh"

// The dimensions are those of Page, innermost first. A box is one band.
inline cudaError_t make_cache_map(CUtensorMap* map, const __nv_bfloat16* cache, int64_t pages) {
  const TensorAxis axes[] = {{kAtomColumns, 1, kAtomColumns},
                             {kAtomTokens, kKeyDim, kAtomTokens},
                             {kAtoms, kAtomColumns, kAtoms},
                             {pages * kBands, kAtomTokens * kKeyDim, 1}};
  return make_tensor_map(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, cache, axes,
                         CU_TENSOR_MAP_SWIZZLE_128B);
}

inline cudaError_t make_query_map(CUtensorMap* map, const __nv_bfloat16* q, int64_t sequences,
                                  int64_t rows, int tile_rows) {
  const TensorAxis axes[] = {{kAtomColumns, 1, kAtomColumns},
                             {rows, kKeyDim, tile_rows},
                             {kAtoms, kAtomColumns, kAtoms},
                             {sequences, rows * kKeyDim, 1}};
  return make_tensor_map(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, q, axes,
                         CU_TENSOR_MAP_SWIZZLE_128B);
}

// What is read once leaves L2 first, so that the parts are still there for the merge.
__device__ inline uint64_t read_once() {
  uint64_t policy;
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
  return policy;
}

// With a cluster, the box goes to all of its blocks.
template <int kCluster>
__device__ void load_box(void* to, const CUtensorMap* map, int row, int outer, uint64_t* barrier) {
  if constexpr (kCluster == 1)
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".L2::cache_hint [%0], [%1, {0, %2, 0, %3}], [%4], %5;" ::"r"(shared_address(to)),
        "l"(map), "r"(row), "r"(outer), "r"(shared_address(barrier)), "l"(read_once())
        : "memory");
  else
    asm volatile(
        "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
        ".multicast::cluster.L2::cache_hint [%0], [%1, {0, %2, 0, %3}], [%4], %5, %6;" ::"r"(
            shared_address(to)),
        "l"(map), "r"(row), "r"(outer), "r"(shared_address(barrier)),
        "h"(uint16_t{(1 << kCluster) - 1}), "l"(read_once())
        : "memory");
}

// A page with its count of tokens, or else a sequence's Q, or nothing.
struct Load {
  static constexpr int kQueries = 0, kNothing = -1;
  int index, tokens;
};

template <int kRows>
__device__ void load_queries(void* tile, const Parameters& p, Load load, uint64_t* barrier) {
  if (!elect_one_lane()) return;
  mbarrier_arrive_expect_bytes(barrier, sizeof(QueryTile<kRows>));
  load_box<1>(tile, &p.query_map, Tile{kRows}.first_row(), load.index, barrier);
}

// The blocks of a cluster have other rows but the same pages. Each loads some bands, for all.
template <int kCluster>
__device__ void load_page(Page& page, const Parameters& p, Load load, uint64_t* barrier) {
  if (!elect_one_lane()) return;
  mbarrier_arrive_expect_bytes(barrier, sizeof(Page));
#pragma unroll
  for (int i = 0; i < kBands / kCluster; ++i) {
    const int band = i * kCluster + blockIdx.x % kCluster;
    load_box<kCluster>(page[band], &p.cache_map, -unused_slots(band, load.tokens),
                       load.index * kBands + band, barrier);
  }
}

__device__ inline void prefetch_page(const Parameters& p, Load load) {
  const auto* start = p.cache + int64_t{load.index} * kPageTokens * kKeyDim;
  const uint32_t bytes = load.tokens * kKeyDim * sizeof(*start);
  asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], %1, %2;" ::"l"(start),
               "r"(bytes), "l"(read_once()));
}

// Walks a block's share, ahead of the products: each piece's Q, and then its pages. One whole warp
// calls its functions.
struct Loader {
  Piece piece;
  int page;  // One before the piece's first stands for Q.

  __device__ static Loader at(Piece piece) { return {piece, piece.begin - 1}; }

  __device__ Load take(const Parameters& p) {
    if (piece.is_empty()) return {0, Load::kNothing};
    const int number = page++;
    if (number < piece.begin) return {piece.sequence, Load::kQueries};
    return {p.page_ids[p.batch.page_starts[piece.sequence] + number],
            p.batch.tokens_in(piece.sequence, number)};
  }

  // Call this after each take. As it leaves a piece that was cut, it tells the merge.
  __device__ void move_on(const Plan& plan, const Parameters& p) {
    if (piece.is_empty() || page < piece.end) return;
    if (const Team team = plan.shares.team_of(p.batch, piece); team.size > 1)
      teams_of_block(p)[piece.begin == 0] = team;
    *this = at(plan.next(p, piece));
  }
};
