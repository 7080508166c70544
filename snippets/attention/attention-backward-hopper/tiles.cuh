// Tiles of 16-bit values: how they reach shared memory, enter a product, and leave again.
#pragma once

#include <cstdint>

#include "../attention-hopper/softmax.cuh"
#include "../attention-models/stmatrix.cuh"
#include "mbarrier.cuh"
#include "rounded_pairs.cuh"
#include "tensor_map.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

// A [batch, token, head, dim] tensor in any order of its first three axes. Strides are in elements.
struct HeadTensor {
  uint16_t* data;
  int64_t batch_stride, token_stride, head_stride;
  int heads, tokens;

  // `head` counts through the whole batch.
  __device__ uint16_t* row(int head, int token) const {
    return data + head / heads * batch_stride + head % heads * head_stride + token * token_stride;
  }
};

// TMA copies square boxes as wide as the 128-byte swizzle, so a row of 128 values lies in two.
constexpr int kBoxSide = 64;
constexpr int kBoxRowBytes = kBoxSide * sizeof(uint16_t);
constexpr int kWarpRows = 16;
static_assert(kBoxRowBytes == 128, "maps, descriptors and chunk() assume the 128-byte swizzle");

// The compiler would keep what it derives from threadIdx in registers, even if it is rarely used.
__device__ inline unsigned fresh_lane() {
  unsigned lane;
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

template <int kRows, int kColumns>
struct alignas(1024) Tile {
  static constexpr int kBoxes = kColumns / kBoxSide;
  static constexpr int kBoxBytes = kRows * kBoxRowBytes;
  uint16_t boxes[kBoxes][kRows][kBoxSide];

  // The 16 bytes that start at column 8 * index.
  __device__ uint4& chunk(unsigned row, unsigned index) {
    return reinterpret_cast<uint4*>(boxes[index / 8][row])[index % 8 ^ row % 8];
  }

  // What this lane names in an ldmatrix or stmatrix of 16 x 16, from column 16 * slice.
  __device__ void* matrix_row(int first_row, int slice, unsigned lane = threadIdx.x % 32) {
    const unsigned first_slice = lane % 16 * kBoxRowBytes + (lane / 16 ^ lane % 8) * sizeof(uint4);
    return reinterpret_cast<char*>(boxes[slice / 4][first_row]) + (first_slice ^ slice % 4 * 32);
  }

  // region: descriptors
  // For a product that sums along the rows, over the 16 columns from 16 * slice.
  __device__ uint64_t column_slice(int slice, int first_row = 0) const {
    return advance_descriptor(wgmma_descriptor_128b(boxes[0][first_row]),
                              slice / 4 * kBoxBytes + slice % 4 * 32);
  }

  // For one that sums down the columns, over 16 rows. The same bytes serve as an MN-major operand.
  __device__ uint64_t row_slice(int slice, int first_box = 0) const {
    const uint64_t start = wgmma_descriptor(shared_address(boxes[first_box]), kBoxBytes,
                                            8 * kBoxRowBytes, WgmmaSwizzle::k128B);
    return advance_descriptor(start, 16 * slice * kBoxRowBytes);
  }
  // endregion: descriptors

  // Rows past the end of the sequence arrive as zeros. The caller expects sizeof(Tile) bytes.
  __device__ void load(const CUtensorMap& map, int sequence, int head, int token,
                       uint64_t* barrier) {
#pragma unroll
    for (int box = 0; box < kBoxes; ++box)
#pragma unroll
      for (int row = 0; row < kRows; row += kBoxSide)
        asm volatile(
            "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
            " [%0], [%1, {%2, %3, %4, %5}], [%6];" ::"r"(shared_address(boxes[box][row])),
            "l"(&map), "r"(box * kBoxSide), "r"(token + row), "r"(head), "r"(sequence),
            "r"(shared_address(barrier))
            : "memory");
  }

  // Brings into L2 what `load` will ask for.
  __device__ static void prefetch(const CUtensorMap& map, int sequence, int head, int token) {
#pragma unroll
    for (int box = 0; box < kBoxes; ++box)
#pragma unroll
      for (int row = 0; row < kRows; row += kBoxSide)
        asm volatile(
            "cp.async.bulk.prefetch.tensor.4d.L2.global [%0, {%1, %2, %3, %4}];" ::"l"(&map),
            "r"(box * kBoxSide), "r"(token + row), "r"(head), "r"(sequence)
            : "memory");
  }
};

inline cudaError_t make_box_map(CUtensorMap* map, const HeadTensor& tensor, int batch, int dim) {
  const TensorAxis axes[] = {{dim, 1, kBoxSide},
                             {tensor.tokens, tensor.token_stride, kBoxSide},
                             {tensor.heads, tensor.head_stride, 1},
                             {batch, tensor.batch_stride, 1}};
  return make_tensor_map(map, CU_TENSOR_MAP_DATA_TYPE_UINT16, tensor.data, axes,
                         CU_TENSOR_MAP_SWIZZLE_128B);
}

// Scales and rounds a warp's 16 rows of an accumulator, and writes them from `first_token` on.
// They pass through the warp's rows of `scratch`, so that each store writes whole cache lines.
template <typename Format, int kCount, int kRows>
__device__ void store_warp_rows(const HeadTensor& tensor, int head, int first_token,
                                const float (&sums)[kCount], float scale,
                                Tile<kRows, kBoxSide>& scratch, int first_row) {
  const unsigned lane = fresh_lane();
  const int token = first_token + lane / 8;
  uint16_t* const corner = tensor.row(head, token) + 8 * (lane % 8);
#pragma unroll
  for (int box = 0; box < 2 * kCount / kBoxSide; ++box) {
#pragma unroll
    for (int slice = 0; slice < kBoxSide / 16; ++slice) {
      const float* values = &sums[kBoxSide / 2 * box + 8 * slice];
      uint32_t pairs[4];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        pairs[i] = round_pair<Format>(values[2 * i] * scale, values[2 * i + 1] * scale);
      stmatrix_x4(scratch.matrix_row(first_row, slice), pairs);
    }
    __syncwarp();
#pragma unroll
    for (int row = 0; row < kWarpRows; row += 4) {
      const uint4 values = scratch.chunk(first_row + row + lane / 8, lane % 8);
      if (token + row < tensor.tokens)
        *reinterpret_cast<uint4*>(corner + row * tensor.token_stride + box * kBoxSide) = values;
    }
    __syncwarp();
  }
}
