// The state of the modelled GPU, and how a fault is reported.
// It lies in global memory, since a kernel may need all of shared memory for itself.
#pragma once

#include <cstdio>

#include "descriptors.cuh"
#include "layouts.cuh"

// The rewriter calls these by name.
#define KWIKI_INSTRUCTION extern "C" __device__ __noinline__

namespace model {

// A NaN as FP32, FP16, BF16 and E4M3, which no arithmetic gives. It fills fresh columns.
constexpr uint32_t kPoison = 0xFFFF7FFF;
constexpr int kAllocationUnit = 32;
constexpr int kQueueLength = 256;
constexpr int kBlocks = 160;  // More than Hopper has SMs, so that a block on each can run at once.
constexpr int kSharedLines = 228 * 1024 / 128;

// Columns of tensor memory. An M of 64 and the 16-lane accesses use half of each warp's lanes.
struct Span {
  uint16_t first, columns;
  uint32_t halves;  // Bit 0 for a warp's lower 16 lanes, and bit 1 for its upper 16.

  __device__ bool overlaps(Span other) const {
    const int end = min(first + columns, other.first + other.columns);
    return (halves & other.halves) && max(int{first}, int{other.first}) < end;
  }
};

// An asynchronous instruction that has been issued.
struct alignas(16) Operation {
  enum class Type : uint32_t { kMma, kCopy, kCommit } type;
  uint32_t ctas;
  uint32_t targets;  // The ranks whose tensor memory or barrier it changes, one bit for each.
  uint32_t address;  // Of what it writes in tensor memory, or a commit's barrier.
  uint64_t a, b;     // Matrix descriptors, unless A is in tensor memory. A copy has only `a`.
  InstructionDescriptor instruction;
  uint32_t a_scales, b_scales, values_per_scale;
  uint32_t a_is_in_tmem, accumulates, halvings_of_d;
  CopyShape copy_shape;
  uint32_t checksum;  // Of what it would have read from shared memory when it was issued.
  Span written, read[3];
};

// Operations are numbered as they are issued, and those from `head` up to `tail` are pending.
struct Queue {
  uint32_t head, tail;
  uint32_t due;  // Somebody waits for the operations before this one.
  uint32_t is_being_extended, is_being_run;
  uint32_t next_task, finished_tasks;  // Of the operation at the head.
  Operation operations[kQueueLength];
};

// The warps, one bit for each, that have accessed a column and not yet waited for that.
struct alignas(16) Unwaited {
  uint32_t loads[2], stores[2];  // For each half of the lanes.
};

struct Block {
  uint32_t tmem[kColumns][kLanes];
  Queue queue;
  Unwaited unwaited[kColumns];
  uint32_t allocated;    // One bit for each unit of columns.
  uint32_t first_units;  // The units at which an allocation starts.
  uint32_t allocations, last_allocation_columns, has_relinquished;
  uint32_t running_threads, may_be_cancelled;
  uint32_t ended_blocks;  // Of the cluster, counted in its first block.
  uint32_t relays_in_use;
  uint8_t loaded_width[kSharedLines];  // Of the swizzle with which TMA last wrote these 128 bytes.
};

struct Machine {
  Block blocks[kBlocks];
  uint32_t is_taken[kBlocks];
  uint32_t has_failed, is_speaking;
  unsigned long long last_fault, last_suspicion;
  uint64_t last_progress;
};

__device__ Machine machine;

// Threads of several SMs share the state, so no access may be served by an L1.
template <typename T>
__device__ volatile T& fresh(T& value) {
  return value;
}

template <typename T>
__device__ T fresh_copy(const T& value) {
  static_assert(sizeof(T) % 4 == 0);
  struct {
    uint32_t words[sizeof(T) / 4];
  } copy;
  for (int i = 0; i < sizeof(T) / 4; ++i)
    copy.words[i] = reinterpret_cast<const volatile uint32_t*>(&value)[i];
  return same_bits<T>(copy);
}

__device__ inline uint32_t thread_index() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline uint32_t own_rank() { return __clusterRelativeBlockRank(); }
__device__ inline uint32_t cluster_size() { return __clusterSizeInBlocks(); }

// An address in a cluster's shared memory holds the block's rank above the offset.
__device__ inline uint32_t offset_of(uint32_t address) { return field(address, 0, 24); }
__device__ inline uint32_t rank_of(uint32_t address) { return address >> 24; }
__device__ inline uint32_t address_at(uint32_t rank, uint32_t offset) {
  return rank << 24 | offset;
}

__device__ inline uint32_t load_shared(uint32_t address) {
  uint32_t word;
  asm volatile("ld.volatile.shared::cluster.b32 %0, [%1];" : "=r"(word) : "r"(address) : "memory");
  return word;
}

__device__ inline uint4 load_shared_16(uint32_t address) {
  uint4 v;
  asm volatile("ld.volatile.shared::cluster.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
               : "r"(address)
               : "memory");
  return v;
}

__device__ inline void store_shared(uint32_t address, uint32_t word) {
  asm volatile("st.volatile.shared::cluster.b32 [%0], %1;" ::"r"(address), "r"(word) : "memory");
}

__device__ inline void store_shared_16(uint32_t address, uint4 v) {
  asm volatile("st.volatile.shared::cluster.v4.b32 [%0], {%1, %2, %3, %4};" ::"r"(address),
               "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w)
               : "memory");
}

// Counts bytes off on a barrier of any block of the cluster, after this thread's writes.
__device__ inline void complete_bytes(uint32_t barrier, uint32_t bytes) {
  __threadfence();
  asm volatile("mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [%0], %1;" ::"r"(barrier),
               "r"(bytes)
               : "memory");
}

// CUDA reserves a block's first kilobyte of shared memory, and Hopper leaves its upper half unused.
constexpr uint32_t kReservedBytes = 1024;
constexpr uint32_t kRelayBarriers = 512;  // 32 of them.
constexpr uint32_t kSeat = 768;           // The index of the cluster's first Block.

__device__ inline uint32_t seat() { return load_shared(address_at(own_rank(), kSeat)); }
__device__ inline Block& block_at(uint32_t rank) { return machine.blocks[seat() + rank]; }
__device__ inline Block& own_block() { return block_at(own_rank()); }

// The runner looks for these two prefixes.
__device__ __noinline__ void say(const char* prefix, const char* format, const int (&numbers)[4]) {
  while (atomicExch(&machine.is_speaking, 1))  // Or two threads' lines would mix.
    __nanosleep(1000);
  printf(prefix);
  printf(format, numbers[0], numbers[1], numbers[2], numbers[3]);
  printf(" (block %d,%d,%d, thread %d)\n", blockIdx.x, blockIdx.y, blockIdx.z, thread_index());
  atomicExch(&machine.is_speaking, 0);
}

// True once in each launch.
__device__ inline bool is_first(unsigned long long& last_launch) {
  unsigned long long launch;
  asm("mov.u64 %0, %%gridid;" : "=l"(launch));
  return fresh(last_launch) != launch + 1 && atomicExch(&last_launch, launch + 1) != launch + 1;
}

// For a broken rule. The kernel goes on, because stopping it would cost the process its context.
__device__ __noinline__ void fault(const char* format, int a = 0, int b = 0, int c = 0, int d = 0) {
  if (is_first(machine.last_fault)) say("tcgen05 fault: ", format, {a, b, c, d});
}

// For a fault after which the model cannot go on.
__device__ __noinline__ void fail(const char* format, int a = 0, int b = 0, int c = 0, int d = 0) {
  if (atomicExch(&machine.has_failed, 1) == 0) {
    say("tcgen05 fault: ", format, {a, b, c, d});
    __trap();
  }
  for (int i = 0; i < 2000; ++i)  // A second trap now would cut the first one's message off.
    __nanosleep(1'000'000);
  __trap();
}

// For what is nearly always a mistake but may be meant. It counts only if the output is wrong.
__device__ __noinline__ void suspect(const char* format, int a = 0, int b = 0, int c = 0) {
  if (is_first(machine.last_suspicion)) say("tcgen05 suspects: ", format, {a, b, c, 0});
}

__device__ inline uint64_t now() {
  uint64_t nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

__device__ inline int64_t idle_nanoseconds() {
  const uint64_t last = fresh(machine.last_progress);
  return now() - last;
}

__device__ inline void note_progress() {
  if (idle_nanoseconds() > 1'000'000) fresh(machine.last_progress) = now();
}

// No block has started or ended, passed a barrier or finished an operation for three seconds.
__device__ inline bool is_deadlocked() { return idle_nanoseconds() > 3'000'000'000; }

template <typename Condition>
__device__ void wait_until(Condition is_done, const char* deadlock) {
  while (!is_done()) {
    if (is_deadlocked()) fail(deadlock);
    __nanosleep(500);
  }
}

}  // namespace model
