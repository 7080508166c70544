// The sizes and the shared memory of the kernel for tiles of 64 rows.
#pragma once

#include "page_loads.cuh"

namespace wide {

constexpr int kRows = 64;  // One wgmma's M.
constexpr int kThreads = 3 * kWarpgroupThreads;
constexpr int kRegisterSteps = 31;  // The steps of Q K^T whose Q fits in registers.
constexpr int kStages = 3;
constexpr Costs kCosts = {.piece = 3, .merge = 4};

// region: shared
// The last atoms hold the positional part of the keys, which is no part of the values. Once the
// scores exist they are dead, and the 64 x 64 weights take their place.
constexpr int kWeightAtom = kAtoms - 1;

struct Shared {
  alignas(1024) Page pages[kStages];  // Q passes through too, as if it were a piece's first page.
  uint4 query_end[kSteps - kRegisterSteps][2][kRows];  // Not swizzled.
  float2 corrections[kStages][kRows / 2];              // For the two rows of each quad of lanes.
  uint64_t loaded[kStages], weighed[kStages], empty[kStages];
  Plan plan;
  Loader loader;  // No registers are free for it.
};
static_assert(sizeof(Shared) <= 227 * 1024 && sizeof(QueryTile<kRows>) == sizeof(Page));
// endregion: shared

// A lane's accumulators lie in this row of the tile, and in the row 8 below.
__device__ inline int upper_row() { return threadIdx.x / 32 % 4 * 16 + threadIdx.x % 32 / 4; }

}  // namespace wide
