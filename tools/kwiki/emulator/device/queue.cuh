// The asynchronous side of tcgen05: mma, cp and commit join their block's queue, and run in order.
// Nothing runs until a thread waits in vain on the barrier of a later commit, which is the last
// moment that the ISA allows. All threads of the cluster that are waiting then share the work.
#pragma once

#include "allocation.cuh"
#include "copy.cuh"
#include "mma.cuh"

namespace model {

constexpr uint32_t kTasks = 2 * kLanes;  // One for each lane of a pair.

template <typename Action>
__device__ void for_each_rank(uint32_t ranks, Action action) {
  for (; ranks; ranks &= ranks - 1)
    action(__ffs(ranks) - 1);
}

__device__ __noinline__ uint32_t checksum_of(const Operation& operation) {
  uint32_t sum = 0;
  for_each_rank(operation.targets, [&](uint32_t rank) {
    const auto add = [&](const Operand& operand) { sum = sum * 3 + checksum_of(operand, rank); };
    if (operation.type == Operation::Type::kCopy) return add(source_of(operation));
    if (!operation.a_is_in_tmem) add(a_of(operation));
    add(b_of(operation));
  });
  return sum;
}

__device__ inline void arrive(uint32_t barrier) {
  asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(barrier)
               : "memory");
}

__device__ inline void retire_head(Queue& queue) {
  __threadfence();
  atomicAdd(&queue.head, 1);
  __threadfence();
}

// The thread that runs the queue calls this. It delivers the commits at the head, and then either
// offers the next operation's tasks or stops running the queue.
__device__ __noinline__ void advance(Queue& queue) {
  for (uint32_t head; (head = fresh(queue.head)) != fresh(queue.tail);) {
    __threadfence();
    const Operation next = fresh_copy(queue.operations[head % kQueueLength]);
    if (next.type != Operation::Type::kCommit) {
      if (head >= fresh(queue.due)) break;
      fresh(queue.finished_tasks) = 0;
      __threadfence();
      atomicExch(&queue.next_task, 0);
      return;
    }
    retire_head(queue);
    for_each_rank(next.targets, [&](uint32_t rank) { arrive(address_at(rank, next.address)); });
  }
  __threadfence();
  atomicExch(&queue.is_being_run, 0);
}

__device__ inline void try_to_advance(Queue& queue) {
  if (!fresh(queue.is_being_run) && atomicExch(&queue.is_being_run, 1) == 0) advance(queue);
}

// Does one task for each of `threads`, which belong to one warp and all call this.
// Returns whether there were any.
__device__ __noinline__ bool help(Queue& queue, uint32_t threads) {
  const uint32_t place = __popc(threads & ((1u << thread_index() % 32) - 1));
  uint32_t first = kTasks;
  if (place == 0) {
    if (fresh(queue.head) < fresh(queue.due)) try_to_advance(queue);
    if (fresh(queue.next_task) < kTasks) first = atomicAdd(&queue.next_task, __popc(threads));
  }
  first = __shfl_sync(threads, first, __ffs(threads) - 1);
  if (first >= kTasks) return false;

  __threadfence();
  const Operation operation = fresh_copy(queue.operations[fresh(queue.head) % kQueueLength]);
  const uint32_t task = first + place, rank = __ffs(operation.targets) - 1 + task / kLanes;
  if (task < operation.ctas * kLanes) {
    if (operation.type == Operation::Type::kCopy) copy_lane(operation, rank, task % kLanes);
    if (operation.type == Operation::Type::kMma) multiply_lane(operation, rank, task % kLanes);
  }
  __threadfence();
  __syncwarp(threads);

  const uint32_t count = min(__popc(threads), kTasks - first);
  if (place == 0 && atomicAdd(&queue.finished_tasks, count) + count == kTasks) {
    if (checksum_of(operation) != operation.checksum)
      fault(
          "shared memory changed under an MMA or a copy whose commit had not arrived: the stage "
          "at %d was reused too early, or read before its load had landed",
          MatrixDescriptor{operation.b ? operation.b : operation.a}.start());
    note_progress();
    retire_head(queue);
    advance(queue);
  }
  __syncwarp(threads);
  return true;
}

// This thread alone sees to it that the operations before number `end` have run.
__device__ __noinline__ void run_until(Queue& queue, uint32_t end) {
  atomicMax(&queue.due, end);
  while (fresh(queue.head) < end) {
    if (!help(queue, 1u << thread_index() % 32) && is_deadlocked())
      fail("deadlock: the model's own queue does not move");
  }
}

__device__ __noinline__ void enqueue(const Operation& operation) {
  Queue& queue = own_block().queue;
  wait_until([&] { return atomicExch(&queue.is_being_extended, 1) == 0; },
             "deadlock: the model's own queue stays locked");
  const uint32_t tail = fresh(queue.tail);
  if (tail >= kQueueLength) run_until(queue, tail - kQueueLength + 1);
  auto* place = reinterpret_cast<uint4*>(&queue.operations[tail % kQueueLength]);
  for (int i = 0; i < sizeof(Operation) / sizeof(uint4); ++i)
    __stcg(place + i, reinterpret_cast<const uint4*>(&operation)[i]);
  __threadfence();
  fresh(queue.tail) = tail + 1;
  __threadfence();
  atomicExch(&queue.is_being_extended, 0);
  note_progress();
}

// For an MMA or a copy.
__device__ __noinline__ void issue(Operation& operation) {
  if (operation.ctas == 2) {
    require_peer();
    if (own_rank() % 2)
      fail("a pair's instruction comes from the wrong block: rank %d issues it, not the even rank",
           own_rank());
  }
  operation.targets = (operation.ctas == 2 ? 0b11 : 0b1) << own_rank();
  for_each_rank(operation.targets, [&](uint32_t rank) {
    require_allocated(rank, operation.written);
    require_waited(rank, operation.written, /*is_written=*/true);
    for (const Span span : operation.read) {
      require_allocated(rank, span);
      require_waited(rank, span, /*is_written=*/false);
    }
  });
  operation.checksum = checksum_of(operation);
  enqueue(operation);
}

KWIKI_INSTRUCTION void kwiki_mma(uint32_t ctas, Kind kind, uint32_t d, uint32_t a_is_in_tmem,
                                 uint64_t a, uint64_t b, uint32_t instruction,
                                 uint32_t values_per_scale, uint32_t a_scales, uint32_t b_scales,
                                 uint32_t disabled_lanes, uint32_t accumulates,
                                 uint32_t halvings_of_d) {
  if (disabled_lanes) fail("not modelled: an MMA with disabled output lanes");
  Operation mma = {Operation::Type::kMma,
                   ctas,
                   /*targets=*/0,
                   d,
                   a,
                   b,
                   {instruction, kind},
                   a_scales,
                   b_scales,
                   values_per_scale,
                   a_is_in_tmem,
                   accumulates,
                   halvings_of_d};
  describe_mma(mma);
  issue(mma);
}

KWIKI_INSTRUCTION void kwiki_cp(uint32_t ctas, CopyShape shape, uint32_t address, uint64_t source) {
  Operation copy = describe_copy(ctas, shape, address, source);
  issue(copy);
}

KWIKI_INSTRUCTION void kwiki_commit(uint32_t barrier, uint32_t is_multicast, uint32_t ranks) {
  const uint32_t targets = is_multicast ? ranks : 1u << rank_of(barrier);
  if (targets >> cluster_size())
    fail("tcgen05.commit signals the ranks %#x, in a cluster of %d", targets, cluster_size());
  enqueue({Operation::Type::kCommit, /*ctas=*/0, targets, offset_of(barrier)});
  try_to_advance(own_block().queue);
}

// Follows every mbarrier.try_wait and test_wait.
KWIKI_INSTRUCTION void kwiki_waited(uint32_t barrier, uint32_t has_passed) {
  const uint32_t threads = __activemask();
  if (has_passed) note_progress();
  if (__all_sync(threads, has_passed)) return;
  const auto signals_barrier = [&](Operation& operation) {
    return fresh(operation.address) == offset_of(barrier) &&
           fresh(operation.type) == Operation::Type::kCommit &&
           field(fresh(operation.targets), own_rank(), 1);
  };
  bool has_helped = false;
  for (uint32_t rank = 0; rank < cluster_size(); ++rank)
    has_helped |= help(block_at(rank).queue, threads);
  if (has_helped) return;
  for (uint32_t rank = 0, number; rank < cluster_size() && !has_passed; ++rank) {
    Queue& queue = block_at(rank).queue;
    if (find_pending(queue, number, signals_barrier)) atomicMax(&queue.due, number + 1);
  }
  if (!has_passed && is_deadlocked())
    fail(
        "deadlock: nothing has moved for three seconds, and this thread waits on the mbarrier at "
        "%d of shared memory",
        offset_of(barrier));
  __nanosleep(500);
  __syncwarp(threads);
}

}  // namespace model
