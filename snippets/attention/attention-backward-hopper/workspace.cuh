// What the three phases hand each other through global memory.
#pragma once

#include <cstdint>

#include "progress.cuh"
#include "schedule.cuh"
#include "tiles.cuh"

// What a step must know of its queries. A weight is exp2((score - peak) * scale_log2 - offset).
struct alignas(16) RowStatistics {
  float offsets[kTileQueries];
  float minus_deltas[kTileQueries];  // -rowsum(O * dO)
  float peaks[kTileQueries];         // Only if has_peaks, and otherwise taken as 0.
  int has_peaks;
};

// region: sums
// FP32 sums for a warp's 16 rows of a gradient. They lie as the accumulator does in registers, so
// that they are written without bank conflicts and added in one contiguous piece.
template <int kDim>
struct WarpSums {
  float4 quads[kDim / 8][32];
};
// endregion: sums

template <int kCount>
__device__ float4 quad_of(const float (&accumulator)[kCount], int index) {
  const float* first = &accumulator[4 * index];
  return {first[0], first[1], first[2], first[3]};
}

// Adds an accumulator to the sums from `quads` on, 16 bytes at a time.
template <int kCount>
__device__ void add_atomically(float4 (*quads)[32], const float (&accumulator)[kCount]) {
#pragma unroll
  for (int i = 0; i < kCount / 4; ++i) {
    const float4 quad = quad_of(accumulator, i);
    asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(&quads[i][threadIdx.x % 32]),
                 "f"(quad.x), "f"(quad.y), "f"(quad.z), "f"(quad.w)
                 : "memory");
  }
}

// Sums come in blocks of 64 rows: one for each step's dQ, then those of dK, then those of dV.
// The last two kinds are used only where sweeps are split.
struct Workspace {
  static constexpr int kBlockRows = kTileQueries, kBlockWarps = kBlockRows / kWarpRows;
  static constexpr int kBlocksPerKeyTile = kTileKeys / kBlockRows;
  static constexpr uintptr_t kLineBytes = 128;

  int query_blocks, key_blocks;
  Progress* progress;
  RowStatistics* statistics;
  void* first_sums;

  static Workspace at(uintptr_t address, const Schedule& schedule) {
    static_assert(sizeof(Progress) <= kLineBytes);
    const int query_blocks = schedule.kv_heads * schedule.head_steps();
    const uintptr_t statistics = address + kLineBytes;
    const uintptr_t end = statistics + query_blocks * sizeof(RowStatistics);
    return {query_blocks, schedule.kv_heads * schedule.key_tiles * kBlocksPerKeyTile,
            reinterpret_cast<Progress*>(address), reinterpret_cast<RowStatistics*>(statistics),
            reinterpret_cast<void*>((end / kLineBytes + 1) * kLineBytes)};
  }

  __host__ __device__ int blocks(bool is_split) const {
    return query_blocks + (is_split ? 2 * key_blocks : 0);
  }

  // `warp` may run on into the next block.
  template <int kDim>
  __host__ __device__ WarpSums<kDim>* sums(int block, unsigned warp) const {
    return static_cast<WarpSums<kDim>*>(first_sums) + (block * kBlockWarps + warp);
  }
};
