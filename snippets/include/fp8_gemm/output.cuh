// The ways out for a warp's 16 rows of a tile. None makes a warp wait for another of its block.
#pragma once

#include "direct_store.cuh"
#include "rounded_pairs.cuh"
#include "swizzle.cuh"
#include "tile.cuh"
#include "tma.cuh"
#include "warp_roles.cuh"

// An upright part leaves through the outbox, in slices that are as wide as a swizzle if they can
// be.
template <typename D>
struct Slices {
  static constexpr int kPart = D::kPartColumns;
  static constexpr int kColumns = kPart % 64 == 0 ? 64 : kPart % 32 == 0 ? 32 : kPart;
  static constexpr int kCount = kPart / kColumns, kRowBytes = 2 * kColumns;
  static constexpr int kSwizzleSpan = kPart % 32 == 0 ? kRowBytes : kSwizzleChunkBytes;
  static constexpr int kBytes = kWarpRows * kRowBytes;
};

// TMA drops what lies outside C.
template <typename D>
__device__ void store_upright(const Block<D>& block, const float (&totals)[D::kPartColumns / 2],
                              Corner corner, int warp, int part) {
  using S = Slices<D>;
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int index = 0; index < S::kCount; ++index) {
    const uint8_t* slice = block.outbox() + (warp * S::kCount + index) * S::kBytes;
    tma_store_wait_read<S::kCount - 1>();  // TMA has read what this slice held before,
    __syncwarp();                          // which only the lane that sent it knows.
#pragma unroll
    for (int column = 0; column < S::kColumns; column += 16) {
      const float* values = &totals[(index * S::kColumns + column) / 2];
      const auto pair = [&](int i) { return round_pair<WgmmaBf16>(values[i], values[i + 1]); };
      const int offset = lane % 16 * S::kRowBytes + 2 * column + lane / 16 * 16;
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                       shared_address(slice) + swizzle_address(offset, S::kSwizzleSpan)),
                   "r"(pair(0)), "r"(pair(2)), "r"(pair(4)), "r"(pair(6))
                   : "memory");
    }
    fence_async_proxy();
    __syncwarp();  // Every lane has written and fenced.
    if (elect_one_lane()) {
      tma_store_2d(&block.p.output_map, corner.token + warp * kWarpRows,
                   corner.weight + part * S::kPart + index * S::kColumns, slice);
      tma_store_commit();
    }
  }
}

// A swapped tile leaves from registers, in fragments of 16 weights by 8 tokens.
template <int kSums>
__device__ void store_swapped(const Parameters& p, const float (&sums)[kSums], Corner corner,
                              int warp) {
  uint2 fragments[kSums / 4];
#pragma unroll
  for (int i = 0; i < kSums; i += 4)
    fragments[i / 4] = {round_pair<WgmmaBf16>(sums[i], sums[i + 1]),
                        round_pair<WgmmaBf16>(sums[i + 2], sums[i + 3])};
  const Window window = {corner.token, 8, corner.weight, min(corner.weight + p.tile_rows, p.n)};
  store_directly(p.output, fragments, window, warp);
}
