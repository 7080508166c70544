// What the warpgroups agree on: sizes, shared memory and the kernel's parameters.
#pragma once

#include <cstddef>

#include "ring_barriers.cuh"
#include "rungs.cuh"
#include "workspace.cuh"

constexpr float kLog2E = 1.44269504f;

constexpr int kKeyGroups = 2, kWarpgroups = kKeyGroups + 2;
constexpr int kKeyWarps = 4 * kKeyGroups, kQueryWarps = 4;
static_assert(kKeyWarps * kWarpRows == kTileKeys && kQueryWarps * kWarpRows == kTileQueries);

// region: sizes
template <typename Rung, typename ElementFormat, int kHeadDim, bool kHasCap = false>
struct Layout : Rung {
  using Format = ElementFormat;
  static constexpr int kDim = kHeadDim;
  static constexpr bool kIsCapped = kHasCap;
  static constexpr int kThreads = kWarpgroups * kWarpgroupThreads;
  // At 128, dK and dV take 128 registers of a key group's thread, and ptxas keeps accumulators out
  // of the first 24. What is left holds only one accumulator, which S and dP use in turn.
  static constexpr int kKeyRegisters = kDim == 64 ? 200 : 208;
  static constexpr int kQueryRegisters = kDim == 64 ? 72 : 64;
  static constexpr int kLoaderRegisters = kDim == 64 ? 40 : 32;
  static constexpr bool kKeysInRegisters = kDim == 64;
  static constexpr int kStages = kDim == 64 ? 4 : 3, kDsStages = kDim == 64 ? 4 : 2;
};
// endregion: sizes

// What the loader tells the key groups with each step, since they have no registers to count in.
struct alignas(8) StepNote {
  int first_query;
  bool needs_mask, is_last, sweep_parity;
};

template <typename L>
struct Shared {
  Tile<kTileKeys, L::kDim> k, v;
  Tile<kTileQueries, L::kDim> q[L::kStages], d_o[L::kStages];
  Tile<kTileKeys, kTileQueries> ds[L::kDsStages];  // Transposed, as the key groups compute it.
  WarpSums<L::kDim> dq[kQueryWarps];
  RowStatistics statistics[L::kStages];
  StepNote notes[L::kStages];

  RingBarriers<L::kStages, 1> query_ring;
  RingBarriers<L::kDsStages, 1> ds_ring;
  uint64_t keys_full, keys_empty;
  // A sweep arrives with its keys, while the last one's gradients are being stored. It has the slot
  // of its barriers' parity. No steps means "stop".
  Sweep sweeps[2];
  // The loader has no registers for these.
  Sweep loading;
  int tasks_taken;
  Progress* progress;

  // Before and after the sweeps, each warpgroup works by itself, in two tiles that it borrows.
  using TilePair = Tile<kTileQueries, L::kDim>[2];
  uint64_t pair_full[kWarpgroups];
  int dealt[kWarpgroups][2];

  __device__ TilePair& pair(int warpgroup) {
    static_assert(kWarpgroups * sizeof(TilePair) <= offsetof(Shared, ds));
    return reinterpret_cast<TilePair*>(this)[warpgroup];
  }
};

struct Parameters {
  CUtensorMap q, k, v, o, d_o;
  HeadTensor dq, dk, dv;
  const float* lse;
  // A weight is exp2(scale_log2 * x - offset), where x is a score, or tanh(cap_factor * score).
  float scale, scale_log2, cap_factor;
  Schedule schedule;
  Workspace workspace;

  __host__ __device__ int blocks_of_sums() const { return workspace.blocks(schedule.splits > 1); }
};

// The queries of one step.
struct QueryRows {
  int head;  // Of the whole batch.
  int first;

  __device__ static QueryRows of(const Schedule& schedule, int kv_head, int step) {
    return {kv_head * schedule.group + step % schedule.group, step / schedule.group * kTileQueries};
  }

  __device__ static QueryRows of_block(const Schedule& schedule, int block) {
    return of(schedule, block / schedule.head_steps(), block % schedule.head_steps());
  }
};

// Waits for the next sweep, and says whether there is one.
template <typename L>
__device__ bool await_sweep(Shared<L>& shared, uint32_t parity) {
  mbarrier_wait(&shared.keys_full, parity);
  return shared.sweeps[parity].steps > 0;
}
