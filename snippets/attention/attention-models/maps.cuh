// TMA for strided [batch, token, head, dim] tensors of 16-bit values.
#pragma once

#include "arguments.cuh"
#include "mbarrier.cuh"
#include "parts.cuh"
#include "tensor_map.cuh"
#include "tma.cuh"

// A box is as wide as the 128-byte swizzle, so a row of 128 values lies in two boxes.
constexpr int kBoxColumns = 64;
constexpr int kBoxRowBytes = kBoxColumns * sizeof(uint16_t);
static_assert(kBoxRowBytes == 128, "the maps and the descriptors assume the 128-byte swizzle");

template <int kRows, int kDim>
using Boxes = uint16_t[kDim / kBoxColumns][kRows][kBoxColumns];

// The coordinates of a box, after its column.
struct Corner {
  int axes[4];
};

inline cudaError_t make_map(CUtensorMap* map, const void* tensor, const TensorAxis (&axes)[5]) {
  return make_tensor_map(map, CU_TENSOR_MAP_DATA_TYPE_UINT16, static_cast<const uint16_t*>(tensor),
                         axes, CU_TENSOR_MAP_SWIZZLE_128B);
}

// For Q or O. A box holds as many queries as fit in a consumer's rows, each in all the heads of a
// pack.
inline cudaError_t make_query_map(CUtensorMap* map, const Attention& a, const void* tensor,
                                  const Strides& strides, int dim, int pack_heads) {
  return make_map(map, tensor,
                  {{dim, 1, kBoxColumns},
                   {pack_heads, strides.head, pack_heads},
                   {a.queries, strides.token, kConsumerRows / pack_heads},
                   {a.heads, strides.head, 1},
                   {query_batches(a), strides.batch, 1}});
}

// The tokens have two axes: the row within a block, and the block's first key. A box that starts
// at row -n gets n rows of zeros, so a block can be cut short anywhere. Masking is not enough,
// because the next tokens may be NaN, and a weight of 0 times NaN is NaN.
inline cudaError_t make_key_map(CUtensorMap* map, const Attention& a, const void* tensor,
                                const Strides& strides, int dim, int block_keys) {
  return make_map(map, tensor,
                  {{dim, 1, kBoxColumns},
                   {block_keys, strides.token, block_keys},
                   {a.keys, strides.token, 1},
                   {a.kv_heads, strides.head, 1},
                   {key_batches(a), strides.batch, 1}});
}

// What is read only once may leave L2 first. The rest gets no hint: createpolicy's evict_normal is
// not the default policy.
__device__ inline void load_box(void* box, const CUtensorMap& map, int column, Corner corner,
                                bool is_read_once, uint64_t* barrier) {
  asm volatile(
      "{\n"
      ".reg .pred once;\n"
      ".reg .b64 policy;\n"
      "setp.ne.b32 once, %8, 0;\n"
      "createpolicy.fractional.L2::evict_first.b64 policy;\n"
      "@once cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".L2::cache_hint [%0], [%1, {%2, %3, %4, %5, %6}], [%7], policy;\n"
      "@!once cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4, %5, %6}], [%7];\n"
      "}" ::"r"(shared_address(box)),
      "l"(&map), "r"(column), "r"(corner.axes[0]), "r"(corner.axes[1]), "r"(corner.axes[2]),
      "r"(corner.axes[3]), "r"(shared_address(barrier)), "r"(int{is_read_once})
      : "memory");
}

// `rows` is how many the map's box has.
template <int kBoxes, int kRows>
__device__ void load_boxes(uint16_t (&boxes)[kBoxes][kRows][kBoxColumns], const CUtensorMap& map,
                           Corner corner, int rows, bool is_read_once, uint64_t* barrier) {
  static_assert(kRows % 8 == 0, "each box must start where the swizzle's 8 rows start again");
  mbarrier_arrive_expect_bytes(barrier, kBoxes * rows * kBoxRowBytes);
#pragma unroll
  for (int box = 0; box < kBoxes; ++box)
    load_box(boxes[box], map, box * kBoxColumns, corner, is_read_once, barrier);
}

template <int kBoxes, int kRows>
__device__ void store_boxes(const uint16_t (&boxes)[kBoxes][kRows][kBoxColumns],
                            const CUtensorMap& map, Corner corner) {
#pragma unroll
  for (int box = 0; box < kBoxes; ++box)
    asm volatile(
        "cp.async.bulk.tensor.5d.global.shared::cta.bulk_group [%1, {%2, %3, %4, %5, %6}], [%0];" ::
            "r"(shared_address(boxes[box])),
        "l"(&map), "r"(box * kBoxColumns), "r"(corner.axes[0]), "r"(corner.axes[1]),
        "r"(corner.axes[2]), "r"(corner.axes[3])
        : "memory");
  tma_store_commit();
}

// Brings the same boxes as far as L2.
template <int kDim>
__device__ void prefetch_boxes(const CUtensorMap& map, Corner corner) {
#pragma unroll
  for (int column = 0; column < kDim; column += kBoxColumns)
    asm volatile(
        "cp.async.bulk.prefetch.tensor.5d.L2.global [%0, {%1, %2, %3, %4, %5}];" ::"l"(&map),
        "r"(column), "r"(corner.axes[0]), "r"(corner.axes[1]), "r"(corner.axes[2]),
        "r"(corner.axes[3])
        : "memory");
}
