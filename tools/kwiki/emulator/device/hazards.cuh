// The rules on which columns of tensor memory an instruction may touch, and when.
#pragma once

#include "machine.cuh"

namespace model {

constexpr uint32_t kBothHalves = 0b11;

__device__ inline Span span_at(uint32_t address, int columns, uint32_t halves = kBothHalves) {
  return {static_cast<uint16_t>(cell_at(address).column), static_cast<uint16_t>(columns), halves};
}

// For what uses 16 lanes of each warp's 32.
__device__ inline uint32_t half_at(uint32_t address) { return cell_at(address).lane & 16 ? 2 : 1; }

__device__ inline uint32_t units_of(Span span) {
  const int last = (span.first + span.columns - 1) / kAllocationUnit;
  return (2u << last) - (1u << span.first / kAllocationUnit);
}

__device__ __noinline__ void require_allocated(uint32_t rank, Span span) {
  const int end = span.first + span.columns;
  const uint32_t allocated = fresh(block_at(rank).allocated);
  if (span.columns == 0) return;
  if (end > kColumns) fail("column %d lies past the allocation, and past tensor memory", end - 1);
  if ((units_of(span) & ~allocated) == 0) return;
  fault(
      "columns %d to %d lie past the allocation: the block of rank %d holds %d columns of tensor "
      "memory",
      span.first, end - 1, rank, __popc(allocated) * kAllocationUnit);
}

// Whether `matches` holds for a pending operation of this queue. If so, `number` is the first's.
template <typename Predicate>
__device__ bool find_pending(Queue& queue, uint32_t& number, Predicate matches) {
  number = fresh(queue.head);
  for (const uint32_t tail = fresh(queue.tail); number != tail; ++number) {
    // An operation that has finished meanwhile may have been overwritten.
    if (matches(queue.operations[number % kQueueLength]) && fresh(queue.head) <= number)
      return true;
  }
  return false;
}

// Whether an MMA or a copy that is not known to be complete touches these columns of this block.
__device__ __noinline__ bool is_in_use(Span span, bool counts_reads) {
  const auto touches = [&](Operation& operation) {
    bool found = fresh_copy(operation.written).overlaps(span);
    for (int i = 0; i < 3 && counts_reads; ++i)
      found |= fresh_copy(operation.read[i]).overlaps(span);
    return found && field(fresh(operation.targets), own_rank(), 1);
  };
  uint32_t number;
  const uint32_t leader = own_rank() & ~1u;
  return find_pending(own_block().queue, number, touches) ||
         (leader != own_rank() && find_pending(block_at(leader).queue, number, touches));
}

// Before an MMA or a copy is issued, the warps must have waited for their own accesses.
__device__ __noinline__ void require_waited(uint32_t rank, Span span, bool is_written) {
  const Block& block = block_at(rank);
  uint32_t loads = 0, stores = 0;
#pragma unroll 8
  for (int i = 0; i < span.columns; ++i) {
    const uint4 warps = __ldcg(reinterpret_cast<const uint4*>(&block.unwaited[span.first + i]));
    loads |= (span.halves & 1 ? warps.x : 0) | (span.halves & 2 ? warps.y : 0);
    stores |= (span.halves & 1 ? warps.z : 0) | (span.halves & 2 ? warps.w : 0);
  }
  const int last = span.first + span.columns - 1;
  if (loads && is_written)
    fault(
        "missing tcgen05.wait::ld: columns %d to %d are overwritten while warp %d of rank %d may "
        "still be loading them",
        span.first, last, __ffs(loads) - 1, rank);
  if (stores)
    fault(
        "missing tcgen05.wait::st: columns %d to %d are used while warp %d of rank %d may still "
        "be storing to them",
        span.first, last, __ffs(stores) - 1, rank);
}

}  // namespace model
