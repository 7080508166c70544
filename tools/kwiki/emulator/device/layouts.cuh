// Where things lie in tensor memory. Arithmetic only, so the host can check it.
#pragma once

#include "formats.cuh"

namespace model {

constexpr int kLanes = 128;
constexpr int kColumns = 512;

struct Cell {
  int lane, column;
};

__host__ __device__ constexpr Cell cell_at(uint32_t address) {
  return {static_cast<int>(address >> 16), static_cast<int>(address & 0xFFFF)};
}

// Of tcgen05.ld and tcgen05.st, in the order of the rewriter's ACCESS_SHAPES.
enum class AccessShape : uint32_t { k32x32b, k16x64b, k16x128b, k16x256b, k16x32bx2 };

// The cell behind a register of a thread of the warp, counted from the instruction's address.
// With 16x32bx2, the upper 16 threads also add the instruction's offset.
__host__ __device__ constexpr Cell cell_of_register(AccessShape shape, int thread, int index) {
  switch (shape) {
    case AccessShape::k32x32b:
      return {thread, index};
    case AccessShape::k16x64b:
      return {thread / 4 + thread % 2 * 8, index * 2 + thread / 2 % 2};
    case AccessShape::k16x128b:
      return {thread / 4 + index % 2 * 8, index / 2 * 4 + thread % 4};
    case AccessShape::k16x256b:
      return {thread / 4 + index / 2 % 2 * 8, index / 4 * 8 + thread % 4 * 2 + index % 2};
    default:
      return {thread % 16, index};
  }
}

// Of tcgen05.cp, in the order of the rewriter's COPY_SHAPES.
enum class CopyShape : uint32_t { k128x256b, k128x128b, k64x128b_02_13, k64x128b_01_23, k32x128b };

__host__ __device__ constexpr int columns_of(CopyShape shape) {
  return shape == CopyShape::k128x256b ? 8 : 4;
}

// The row of shared memory that a lane receives.
__host__ __device__ constexpr int row_copied_to(CopyShape shape, int lane) {
  switch (shape) {
    case CopyShape::k64x128b_02_13:
      return lane % 64;
    case CopyShape::k64x128b_01_23:
      return lane / 64 * 32 + lane % 32;
    case CopyShape::k32x128b:
      return lane % 32;
    default:
      return lane;
  }
}

// The part of D that one lane holds, from the first column of D's address on.
struct LaneOfD {
  int row;  // Among the rows of the lane's own block.
  int first_n;
  int columns;  // Zero if the lane holds nothing.
};

// `first_lane` is that of D's address: 0, or 16 to put an M of 64 in the other lanes.
__host__ __device__ constexpr LaneOfD lane_of_d(int ctas, int m, int n, int first_lane, int lane) {
  if (m == kLanes * ctas) return {lane, 0, n};
  if (ctas == 2) return {lane % 64, lane / 64 * (n / 2), n / 2};
  return {lane / 32 * 16 + lane % 16, 0, (lane & 16) == first_lane ? n : 0};
}

// The word of scales for a row of A or B, counted from their address. Each quarter of the lanes
// reads its own copy.
__host__ __device__ constexpr Cell cell_of_scales(int row, int reading_lane) {
  return {reading_lane / 32 * 32 + row % 32, row / 32};
}

}  // namespace model
