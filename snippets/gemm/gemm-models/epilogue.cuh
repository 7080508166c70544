// What happens to a warpgroup's sums. With swapped operands they are C transposed, and the
// transposing forms of ldmatrix and stmatrix convert to C's rows. Only those take a bias or
// residual.
#pragma once

#include "rounded_pairs.cuh"
#include "swizzle.cuh"
#include "tile.cuh"
#include "tma.cuh"
#include "warp_roles.cuh"

// Where this lane's row starts, for four 8 x 8 matrices that cover 16 columns of its warp's 16
// rows, in a swizzled box of tokens by 64 weights.
template <bool kSwapped>
__device__ uint32_t matrix_row(const uint8_t* box, int warp, int column) {
  const int lane = threadIdx.x % 32;
  const int row = warp % 4 * 16 + lane / 8 % 2 * 8, half = lane / 16 * 8;
  const int token = (kSwapped ? half : row) + lane % 8, weight = kSwapped ? row : half;
  const uint32_t first = swizzle_address(token * kRowBytes + 2 * weight, kRowBytes);
  return shared_address(box) + (kSwapped ? first + column * kRowBytes : first ^ 2 * column);
}

// A thread's sums belong to two weights, 8 apart.
template <typename D>
__device__ float2 load_bias(const Parameters& p, Corner corner, int warp) {
  const auto at = [&](int weight) {
    return unpack_pair<typename D::Format>(p.bias[min(weight, p.rows - 1)]).x;
  };
  const int weight = corner.row + 16 * warp + threadIdx.x % 32 / 4;
  return {at(weight), at(weight + 8)};
}

template <int kCount>
__device__ void add_bias(float (&sums)[kCount], float2 bias) {
#pragma unroll
  for (int i = 0; i < kCount; ++i)
    sums[i] += i / 2 % 2 ? bias.y : bias.x;
}

// region: residual
template <typename D>
__device__ void add_residual(float (&sums)[D::kWidth / 2], Cursor& ring, int warp) {
#pragma unroll 1
  for (int owner = 0; owner < ring.p.warpgroups; ++owner, ring.advance()) {
    ring.barriers().wait_until_full(ring.position);
    if (owner == warp / 4) {
#pragma unroll
      for (int token = 0; token < D::kWidth; token += 16) {
        uint32_t pairs[4];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                     : "r"(matrix_row<true>(ring.right(), warp, token))
                     : "memory");
#pragma unroll
        for (int i = 0; i < 4; ++i) {
          const float2 values = unpack_pair<typename D::Format>(pairs[i]);
          sums[token / 2 + 2 * i] += values.x;
          sums[token / 2 + 2 * i + 1] += values.y;
        }
      }
      fence_async_proxy();  // These reads come before TMA's next write.
    }
    __syncwarp();
    ring.release(ring.position.stage);
  }
}
// endregion: residual

constexpr int kStoreTokens = 16;  // Each warp sends this many of a slice.

__device__ inline void sync_warpgroup_of(int warp) {
  asm volatile("bar.sync %0, %1;" ::"r"(1 + warp / 4), "n"(kWarpgroupThreads) : "memory");
}

// Finished rows, which leave in slices of up to 64 columns. A whole warpgroup makes each call.
template <typename D>
struct Output {
  static constexpr int kColumns = slice_columns(D::kWidth), kSlices = ceil_div(D::kWidth, kColumns);

  uint32_t pairs[D::kWidth / 4];
  Corner corner;
  int buffer = 0;

  // Rounded, the sums take half the registers, and the accumulator is free for the next tile.
  __device__ void take(const float (&sums)[D::kWidth / 2], Corner tile) {
#pragma unroll
    for (int i = 0; i < D::kWidth / 4; ++i)
      pairs[i] = round_pair<typename D::Format>(sums[2 * i], sums[2 * i + 1]);
    corner = tile;
  }

  template <bool kSwapped>
  __device__ void write_box(uint8_t* box, int warp, int first) const {
#pragma unroll
    for (int column = 0; column < kColumns; column += 16) {
      const uint32_t* four = &pairs[(first + column) / 4];
      const uint32_t row = matrix_row<kSwapped>(box, warp, column);
      if constexpr (kSwapped)
        asm volatile(
            "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row),
            "r"(four[0]), "r"(four[1]), "r"(four[2]), "r"(four[3])
            : "memory");
      else
        asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row),
                     "r"(four[0]), "r"(four[1]), "r"(four[2]), "r"(four[3])
                     : "memory");
    }
  }

  // TMA drops what lies outside C.
  __device__ void store_slice(const Parameters& p, uint8_t* box, int warp, int slice,
                              bool reuses) const {
    // Where 64 does not divide the width, the last slice overlaps the one before it.
    const int first = min(slice * kColumns, D::kWidth - kColumns);
    const bool swapped = D::kWidth < kLeastUnswappedWidth || p.swapped;
    swapped ? write_box<true>(box, warp, first) : write_box<false>(box, warp, first);
    fence_async_proxy();
    if (reuses) tma_store_wait_read<0>();
    sync_warpgroup_of(warp);  // This box is written, and TMA has read the one to be reused next.
    const int row = corner.row + warp / 4 * kWarpgroupRows, column = corner.column + first;
    const int token = warp % 4 * kStoreTokens;
    const bool is_new = !swapped || first + token >= slice * kColumns;
    if (token < kColumns && is_new && elect_one_lane()) {
      tma_store_2d(&p.output_map, (swapped ? column : row) + token, swapped ? row : column,
                   box + token * kRowBytes);
      tma_store_commit();
    }
    __syncwarp();
  }

  // While the ring is busy with the next tile, slices alternate between two buffers.
  __device__ void store_through_buffer(const Cursor& ring, int warp, int slice) {
    uint8_t* box = ring.shared + kBarrierBytes + (warp / 4 * 2 + buffer) * kColumns * kRowBytes;
    buffer ^= 1;
    store_slice(ring.p, box, warp, slice, /*reuses=*/true);
  }

  // After the last tile, each slice takes the place of the warpgroup's own rows in one stage.
  __device__ void store_through_ring(const Cursor& ring, int warp) const {
    static_assert(kSlices <= kMinStages);
    uint8_t* box = ring.shared + ring.p.ring_offset + warp / 4 * kBoxBytes;
    sync_warpgroup_of(warp);  // No warp's wgmmas read them any more.
#pragma unroll
    for (int slice = 0; slice < kSlices; ++slice)
      store_slice(ring.p, box + slice * ring.p.stage_bytes, warp, slice, /*reuses=*/false);
    tma_store_wait_read<0>();  // Shared memory must outlive the stores that read it.
  }
};
