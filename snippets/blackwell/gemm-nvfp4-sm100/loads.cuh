// The arguments, the tensor maps and the loads of one step.
#pragma once

#include <cuda_bf16.h>

#include "../gemm-bf16-sm100/tma_pair.cuh"
#include "cluster.cuh"
#include "gemm/longest_sum.cuh"
#include "grid.cuh"
#include "mbarrier.cuh"
#include "tensor_map.cuh"
#include "tile_order.cuh"
#include "tiling.cuh"
#include "tma.cuh"

namespace nvfp4 {

struct Operand {
  const uint8_t* values;
  const uint8_t* scales;
  const float* factor;
  int64_t rows;
};

struct Gemm {
  CUtensorMap a_map, b_map, a_scale_map, b_scale_map;
  const float *a_factor, *b_factor;
  __nv_bfloat16* c;
  int m, n;
  int tile_rows, tile_columns, tiles;
  int steps;
  int padded_chunk;  // Of the last step, if K ends in the middle of one. Otherwise -1.
};

// region: maps
// A side of a box is at most 256 elements. In words of 8 bytes, that is a step's four chunks.
constexpr int kWordsPerChunk = kChunkBytes / sizeof(uint64_t);
constexpr int kWordsPerStep = kMmas * kWordsPerChunk;

inline cudaError_t map_operand(CUtensorMap* values, CUtensorMap* scales, const Operand& operand,
                               int64_t k, int box_rows, int box_slabs) {
  RETURN_IF_ERROR(make_tensor_map(values, CU_TENSOR_MAP_DATA_TYPE_UINT8, operand.values,
                                  operand.rows, k / 2, box_rows, kRowBytes,
                                  CU_TENSOR_MAP_SWIZZLE_128B));
  // The scales as a matrix with one row for each slab.
  return make_tensor_map(scales, CU_TENSOR_MAP_DATA_TYPE_UINT64,
                         reinterpret_cast<const uint64_t*>(operand.scales),
                         ceil_div(operand.rows, kChunkRows), ceil_div(k, kChunkK) * kWordsPerChunk,
                         box_slabs, kWordsPerStep, CU_TENSOR_MAP_SWIZZLE_NONE);
}
// endregion: maps

template <typename T>
cudaError_t describe(Gemm* gemm, const Operand& a, const Operand& b, __nv_bfloat16* c, int64_t k) {
  const int64_t m = a.rows, n = b.rows;
  REQUIRE(m > 0 && n > 0 && k > 0, "the matrices must not be empty");
  REQUIRE(k % 32 == 0, "rows of A and B must be a multiple of 16 bytes: pad K to a multiple of 32");
  REQUIRE(n % 8 == 0, "rows of C must be a multiple of 16 bytes: pad N to a multiple of 8");
  REQUIRE(reinterpret_cast<uintptr_t>(c) % 16 == 0, "C must start at a multiple of 16");
  REQUIRE(m <= 1 << 30 && n <= 1 << 30 && m * n <= int64_t{1} << 40, "tile indices are 32-bit");
  RETURN_IF_ERROR(check_sum_length(k));  // A tile then also ends long before a wait for it traps.
  gemm->a_factor = a.factor;
  gemm->b_factor = b.factor;
  gemm->c = c;
  gemm->m = m;
  gemm->n = n;
  gemm->tile_rows = ceil_div(m, T::kCtas * kBlockRows);
  gemm->tile_columns = ceil_div(n, T::kColumns);
  gemm->tiles = gemm->tile_rows * gemm->tile_columns;
  gemm->steps = ceil_div(k, kStepK);
  gemm->padded_chunk = k % kChunkK ? k % kStepK / kChunkK : -1;
  RETURN_IF_ERROR(map_operand(&gemm->a_map, &gemm->a_scale_map, a, k, T::A::kRows, 1));
  return map_operand(&gemm->b_map, &gemm->b_scale_map, b, k, T::B::kRows, T::ScalesOfB::kSlabs);
}

// The first element of this block's part of a tile of C.
struct Corner {
  int row, column;
};

template <typename T>
__device__ Corner locate(const Gemm& gemm, int index) {
  constexpr int kRows = T::kCtas * kBlockRows, kRowsOfGroup = 2048;
  const Tile tile = grouped_order(index, gemm.tile_rows, gemm.tile_columns, kRowsOfGroup / kRows);
  const int rank = blockIdx.x % T::kCtas;
  return {tile.row * kRows + rank * kBlockRows, tile.column * T::kColumns};
}

// region: load
// One thread of each block calls this. TMA reads zeros outside the values and outside the scales.
template <typename T>
__device__ void load_stage(typename T::Stage& stage, uint64_t* landed, const Gemm& gemm,
                           Corner corner, int step) {
  const int rank = blockIdx.x % T::kCtas;
  // The peer's bytes may come first. The phase still cannot end without this arrival.
  if (rank == 0) mbarrier_arrive_expect_bytes(landed, T::kBytesOfAllBlocks);
  constexpr auto load = T::kCtas == 1 ? tma_load_2d : tma_load_2d_for_pair;
  const int byte = step * kRowBytes, word = step * kWordsPerStep;
  load(&stage.a, &gemm.a_map, corner.row, byte, landed);
  load(&stage.b, &gemm.b_map, corner.column + rank * T::B::kRows, byte, landed);
  load(&stage.a_scales, &gemm.a_scale_map, corner.row / kChunkRows, word, landed);
  load(&stage.b_scales, &gemm.b_scale_map, corner.column / kChunkRows, word, landed);
}
// endregion: load

// Padding along K scales the zeros that TMA fills in, so a NaN there would spread to a whole row or
// column of C. One thread calls this once a step has landed, and clears the padding in all blocks.
template <typename T>
__device__ void clear_padding(typename T::Stage& stage, const Gemm& gemm, int step) {
  if (gemm.padded_chunk < 0 || step < gemm.steps - 1) return;
  const auto clear = [&](auto& scales, int rank) {
#pragma unroll 1
    for (int slab = 0; slab < scales.kSlabs; ++slab) {
      const uint32_t chunk = cluster_address(scales.chunks[slab][gemm.padded_chunk], rank);
#pragma unroll 4
      for (int row = 0; row < kChunkRows; ++row) {  // A row's last two scales of four.
        const uint32_t address = chunk + scale_offset(row, kChunkK / 2, 1);
        asm volatile("st.shared::cluster.u16 [%0], 0;" ::"r"(address) : "memory");
      }
    }
  };
  for (int rank = 0; rank < T::kCtas; ++rank) {
    clear(stage.a_scales, rank);
    clear(stage.b_scales, rank);
  }
  // The stores reach both blocks before tcgen05.cp, which is in the async proxy, reads them.
  asm volatile("fence.acq_rel.cluster; fence.proxy.async.shared::cluster;" ::: "memory");
}

}  // namespace nvfp4
