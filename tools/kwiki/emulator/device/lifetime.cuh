// What the rewriter puts at the start of a kernel, and wherever a thread ends.
#pragma once

#include "launch_control.cuh"

namespace model {

constexpr uint32_t kCancelled = ~0u;

__device__ inline void release_blocks(uint32_t first, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    atomicExch(&machine.is_taken[first + i], 0);
}

__device__ inline bool take_blocks(uint32_t first) {
  for (uint32_t i = 0; i < cluster_size(); ++i) {
    if (fresh(machine.is_taken[first + i]) || atomicExch(&machine.is_taken[first + i], 1)) {
      release_blocks(first, i);
      return false;
    }
  }
  return true;
}

// Waits until there is room for this cluster. Under launch control there is room for only a quarter
// of the grid, so that even a small case hands tiles over.
__device__ inline uint32_t take_seat(bool may_be_cancelled) {
  uint32_t seats = kBlocks / cluster_size(), attempt = cluster_index(), first;
  if (may_be_cancelled) {
    if (cluster_count() > kMostClusters) fail("not modelled: launch control of over 2^20 clusters");
    seats = min(seats, (cluster_count() + 3) / 4);
  }
  bool is_seated = false;
  const auto is_settled = [&] {
    if (may_be_cancelled && is_claimed(cluster_index())) return true;
    first = attempt++ % seats * cluster_size();
    return is_seated = take_blocks(first);
  };
  // A running block that is stuck can say more, so it gets the first word.
  while (!is_settled()) {
    if (idle_nanoseconds() > 4'000'000'000)
      fail("deadlock: the blocks that are running never end, and none waits on an mbarrier");
    __nanosleep(2000);
  }
  if (is_seated && (!may_be_cancelled || claim(cluster_index()))) return first;
  if (is_seated) release_blocks(first, cluster_size());
  end_cluster();
  return kCancelled;
}

__device__ inline void sync_cluster() {
  __threadfence();
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Returns whether the cluster is to run.
KWIKI_INSTRUCTION uint32_t kwiki_enter(uint32_t may_be_cancelled) {
  sync_cluster();  // Every block has started, so its shared memory may be written.
  if (own_rank() == 0 && thread_index() == 0) {
    note_progress();
    const uint32_t first = take_seat(may_be_cancelled);
    for (uint32_t rank = 0; rank < cluster_size(); ++rank)
      store_shared(address_at(rank, kSeat), first);
  }
  sync_cluster();
  if (seat() == kCancelled) return false;

  Block& block = own_block();
  const uint32_t threads = blockDim.x * blockDim.y * blockDim.z;
  for (uint32_t line = thread_index(); line < kSharedLines; line += threads)
    fresh(block.loaded_width[line]) = 0;
  if (thread_index() == 0) {
    Queue& queue = block.queue;
    queue.head = queue.tail = queue.due = queue.is_being_extended = queue.is_being_run = 0;
    queue.next_task = kTasks;
    block.allocated = block.first_units = block.allocations = block.has_relinquished = 0;
    block.relays_in_use = block.ended_blocks = 0;
    block.last_allocation_columns = kColumns;
    block.running_threads = threads;
    block.may_be_cancelled = may_be_cancelled;
  }
  sync_cluster();
  __syncwarp();
  return true;
}

// A block's last thread stays until the whole cluster has ended, since the model may yet deliver a
// commit to its shared memory.
KWIKI_INSTRUCTION void kwiki_leave() {
  Block& block = own_block();
  __threadfence();
  if (atomicSub(&block.running_threads, 1) != 1) return;
  __threadfence();
  if (const uint32_t units = fresh(block.allocated))
    fault("tensor memory is never freed: the block ends with %d columns allocated",
          __popc(units) * kAllocationUnit);
  note_progress();
  for (uint32_t rank = 0; rank < cluster_size(); ++rank)
    wait_until([&] { return fresh(block_at(rank).running_threads) == 0; },
               "deadlock: this block has ended, but another block of its cluster never does");
  // The blocks go back only when nobody will look at them again.
  const uint32_t first = seat();
  if (atomicAdd(&machine.blocks[first].ended_blocks, 1) + 1 < cluster_size()) return;
  if (fresh(block.may_be_cancelled)) end_cluster();
  __threadfence();
  release_blocks(first, cluster_size());
}

}  // namespace model
