// tcgen05.ld, st and wait. A whole warp executes each.
// The data moves at once, as a register's dependency on it is honoured without any wait. But the
// columns count as busy until the warp waits.
#pragma once

#include "hazards.cuh"

namespace model {

struct Access {
  AccessShape shape;
  uint32_t address;
  int registers;
  int columns_per_register;  // Two if a register packs the low 16 bits of each.
  int second_half;           // The offset of 16x32bx2.

  __device__ int first_column() const {
    return cell_at(address).column + (thread_index() % 32 >= 16 ? second_half : 0);
  }

  // The columns of this thread's half of the warp.
  __device__ Span span() const {
    const int columns = cell_of_register(shape, 31, registers - 1).column + 1;
    return span_at(first_column(), columns * columns_per_register,
                   shape == AccessShape::k32x32b ? kBothHalves : half_at(address));
  }

  __device__ volatile uint32_t& word(Block& block, int index, int part) const {
    const Cell cell = cell_of_register(shape, thread_index() % 32, index);
    const int column = first_column() + cell.column * columns_per_register + part;
    return block.tmem[column][cell_at(address).lane + cell.lane];
  }
};

// Checks the access, and marks its columns as busy.
__device__ __noinline__ void begin_access(const Access& access, bool is_store) {
  const int warp = thread_index() / 32, lane = cell_at(access.address).lane;
  const int lanes = access.shape == AccessShape::k32x32b ? 32 : 16;
  if (__shfl_sync(~0u, access.address, 0) != access.address)
    fail("the threads of warp %d give tcgen05.ld or st different addresses", warp);
  if (lane / 32 != warp % 4 || lane % lanes)
    fault("warp %d names lane %d, but a warp reaches only its own lanes, here %d to %d", warp, lane,
          warp % 4 * 32, warp % 4 * 32 + 31);
  if (lane + lanes > kLanes) fail("an address names lane %d, past tensor memory", lane);
  const Span span = access.span();
  const int last = span.first + span.columns - 1;
  require_allocated(own_rank(), span);
  if (is_in_use(span, /*counts_reads=*/is_store))
    fault(is_store ? "tcgen05.st writes columns %d to %d before the commit of an MMA that uses them"
                   : "tcgen05.ld reads columns %d to %d before the commit of the MMA or copy that "
                     "writes them has arrived",
          span.first, last);
  Block& block = own_block();
  for (int column = span.first + thread_index() % 16; column <= last; column += 16) {
    for (int half = 0; half < 2; ++half) {
      Unwaited& unwaited = block.unwaited[column];
      if (field(span.halves, half, 1))
        atomicOr(is_store ? &unwaited.stores[half] : &unwaited.loads[half], 1u << warp);
    }
  }
}

KWIKI_INSTRUCTION void kwiki_ld(AccessShape shape, uint32_t address, int registers, int is_packed,
                                int second_half, uint32_t* values) {
  const Access access = {shape, address, registers, 1 + is_packed, second_half};
  begin_access(access, /*is_store=*/false);
  Block& block = own_block();
  bool is_written = false;
#pragma unroll 4
  for (int i = 0; i < registers; ++i) {
    const uint32_t word = access.word(block, i, 0);
    is_written |= word != kPoison;
    values[i] = is_packed ? (word & 0xFFFF) | access.word(block, i, 1) << 16 : word;
  }
  if (!__any_sync(~0u, is_written))
    fault(
        "tcgen05.ld reads from column %d on, where nothing has been written: it names the wrong "
        "columns, or comes before the commit of their MMA",
        cell_at(address).column);
}

KWIKI_INSTRUCTION void kwiki_st(AccessShape shape, uint32_t address, int registers, int is_packed,
                                int second_half, const uint32_t* values) {
  const Access access = {shape, address, registers, 1 + is_packed, second_half};
  begin_access(access, /*is_store=*/true);
  Block& block = own_block();
  for (int i = 0; i < registers; ++i) {
    access.word(block, i, 0) = is_packed ? values[i] & 0xFFFF : values[i];
    if (is_packed) access.word(block, i, 1) = values[i] >> 16;
  }
  __threadfence();
  __syncwarp();
}

KWIKI_INSTRUCTION void kwiki_wait(uint32_t is_for_stores) {
  Block& block = own_block();
  const uint32_t other_warps = ~(1u << thread_index() / 32);
  __threadfence();
  __syncwarp();
  for (int column = thread_index() % 32; column < kColumns; column += 32) {
    Unwaited& unwaited = block.unwaited[column];
    for (int half = 0; half < 2; ++half)
      atomicAnd(is_for_stores ? &unwaited.stores[half] : &unwaited.loads[half], other_warps);
  }
  __threadfence();
  __syncwarp();
}

}  // namespace model
