// tcgen05.cp. With cta_group::2, each block of the pair copies from its own shared memory.
#pragma once

#include "hazards.cuh"
#include "operands.cuh"

namespace model {

__device__ inline Operand source_of(const Operation& copy) {
  const int rows = row_copied_to(copy.copy_shape, kLanes - 1) + 1;
  return {{copy.a}, rows, columns_of(copy.copy_shape) / 4};
}

__device__ inline Operation describe_copy(uint32_t ctas, CopyShape shape, uint32_t address,
                                          uint64_t source) {
  Operation copy = {Operation::Type::kCopy, ctas};
  copy.copy_shape = shape;
  copy.address = address;
  copy.a = source;
  copy.written = span_at(address, columns_of(shape));
  if (cell_at(address).lane)
    fail("tcgen05.cp writes all 128 lanes, but its address names lane %d", cell_at(address).lane);
  require_readable(source_of(copy));
  return copy;
}

__device__ inline void copy_lane(const Operation& copy, uint32_t rank, int lane) {
  Row row;
  source_of(copy).read(rank, row_copied_to(copy.copy_shape, lane), row);
  for (int i = 0; i < copy.written.columns; ++i)
    fresh(block_at(rank).tmem[copy.written.first + i][lane]) = row.words[i];
}

}  // namespace model
