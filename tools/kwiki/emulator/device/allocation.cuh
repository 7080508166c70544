// tcgen05.alloc, dealloc and relinquish_alloc_permit. A whole warp executes each.
// Every block has 512 columns to itself, so blocks never wait for each other's.
#pragma once

#include "hazards.cuh"

namespace model {

__device__ inline void require_allocation_size(uint32_t columns) {
  if (columns < kAllocationUnit || columns > kColumns || __popc(columns) != 1)
    fail("tensor memory comes in a power of two from 32 to 512 columns, not %d", columns);
}

__device__ inline void require_peer() {
  if (cluster_size() % 2)
    fail("cta_group::2 needs a cluster of an even size, not %d", cluster_size());
}

// Returns the first column.
__device__ inline uint32_t take_columns(Block& block, uint32_t columns) {
  require_allocation_size(columns);
  if (fresh(block.has_relinquished)) fault("tcgen05.alloc follows relinquish_alloc_permit");
  if (columns > fresh(block.last_allocation_columns))
    fault("tcgen05.alloc asks for %d columns after %d, but a request may not grow", columns,
          fresh(block.last_allocation_columns));
  fresh(block.last_allocation_columns) = columns;
  uint32_t first;
  const auto has_taken = [&] {
    const uint32_t held = fresh(block.allocated);
    for (first = 0; first < kColumns; first += columns) {
      const uint32_t units = units_of(span_at(first, columns));
      if (!(held & units)) return atomicCAS(&block.allocated, held, held | units) == held;
    }
    return false;
  };
  wait_until(has_taken, "deadlock: tcgen05.alloc waits for columns that its own block holds");
  atomicOr(&block.first_units, 1u << first / kAllocationUnit);
  return first;
}

KWIKI_INSTRUCTION void kwiki_alloc(uint32_t ctas, uint32_t slot, uint32_t columns) {
  Block& block = own_block();
  const int thread = thread_index() % 32;
  __syncwarp();
  const uint32_t first = __shfl_sync(~0u, thread == 0 ? take_columns(block, columns) : 0, 0);
  for (uint32_t column = first; column < first + columns; ++column) {
    __stcg(reinterpret_cast<uint4*>(block.tmem[column]) + thread,
           {kPoison, kPoison, kPoison, kPoison});
    if (column % 32 == thread) __stcg(reinterpret_cast<uint4*>(&block.unwaited[column]), {});
  }
  __threadfence();
  __syncwarp();
  if (thread == 0) {
    const uint32_t count = atomicAdd(&block.allocations, 1) + 1;
    if (ctas == 2) {
      require_peer();
      wait_until([&] { return fresh(block_at(own_rank() ^ 1).allocations) >= count; },
                 "deadlock: only one block of the pair executes tcgen05.alloc.cta_group::2");
    }
    store_shared(address_at(own_rank(), offset_of(slot)), first);
  }
  __syncwarp();
}

KWIKI_INSTRUCTION void kwiki_dealloc(uint32_t address, uint32_t columns) {
  __syncwarp();
  if (thread_index() % 32 == 0) {
    Block& block = own_block();
    const Span span = span_at(address, columns);
    require_allocation_size(columns);
    require_allocated(own_rank(), span);
    if (address % kAllocationUnit || !field(fresh(block.first_units), span.first / 32, 1))
      fault("tcgen05.dealloc names column %d, where no allocation starts", span.first);
    if (is_in_use(span, /*counts_reads=*/true))
      fault(
          "tcgen05.dealloc frees columns that an MMA or a copy may still use: wait for its commit");
    atomicAnd(&block.first_units, ~units_of(span));
    atomicAnd(&block.allocated, ~units_of(span));
  }
  __syncwarp();
}

KWIKI_INSTRUCTION void kwiki_relinquish() { fresh(own_block().has_relinquished) = 1; }

}  // namespace model
