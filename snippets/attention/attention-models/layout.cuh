// What the roles agree on: sizes, shared memory and the kernel's parameters.
#pragma once

#include <cstdint>

#include "maps.cuh"
#include "meeting.cuh"
#include "output.cuh"
#include "parts.cuh"
#include "softmax.cuh"
#include "wgmma.cuh"

template <typename ElementFormat, int kKeyDim, int kValueDimension = kKeyDim>
struct Layout {
  using Format = ElementFormat;
  static constexpr int kDim = kKeyDim, kValueDim = kValueDimension;
  // At 64 it takes two other warpgroups' products to cover one softmax.
  static constexpr int kConsumers = kDim == 64 ? 3 : 2;
  static constexpr int kConsumerRegisters = kDim == 64 ? 160 : 240;
  static constexpr int kProducerRegisters = kDim == 64 ? 32 : 24;
  static constexpr int kThreads = (1 + kConsumers) * kWarpgroupThreads;
  // These take what registers are left. The early scores are exponentiated under P V.
  static constexpr bool kQueriesInRegisters = kDim == 128;
  static constexpr int kEarlyScores = kDim == 64 ? 16 : kDim == 256 ? 0 : 24;
  // These take what shared memory is left.
  static constexpr int kBlockKeys = kDim == 256 ? 80 : 128;
  static constexpr int kKeyStages = kDim == 64 ? 4 : kDim == 128 ? 3 : 2;
  static constexpr int kValueStages = kDim == 64 ? 6 : kKeyStages;
  // So many of V's stages can hold O on its way to TMA instead. Wider heads have none to spare.
  static constexpr int kOutputStages =
      kDim <= 128 ? ceil_div(kConsumers * kConsumerRows, kBlockKeys) : 0;
  static constexpr int kQueryStages = kDim == 64 ? 2 : 1;
  static constexpr int kScores = kBlockKeys / 2;  // Per thread and block.
};

struct Slot {
  uint64_t full, empty;
};

// A part is described before its queries are loaded, and is read until after the next has begun.
constexpr int kPartsKept = 8;

// K and V have separate barriers, because a block of K is used a whole turn before its V.
template <typename L>
struct Shared {
  static_assert(kPartsKept >= L::kQueryStages + 3, "the scheduler would overwrite a part in use");

  alignas(1024) Boxes<kConsumerRows, L::kDim> q[L::kConsumers][L::kQueryStages];
  Boxes<L::kBlockKeys, L::kDim> k[L::kKeyStages];
  Boxes<L::kBlockKeys, L::kValueDim> v[L::kValueStages];
  Slot q_slots[L::kConsumers][L::kQueryStages], k_slots[L::kKeyStages], v_slots[L::kValueStages];
  Slot part_slot;  // From the scheduler to the producer.
  Part parts[kPartsKept];
  Seat seat;
  volatile float sink[L::kThreads];  // See make_weights.

  __device__ auto& staged_output(int consumer) {
    using Rows = Boxes<kConsumerRows, L::kValueDim>;
    return reinterpret_cast<Rows*>(v[L::kValueStages - L::kOutputStages])[consumer];
  }
};

// At the start of the workspace, and 0 between launches.
struct Counters {
  uint32_t parts_drawn;
  Meeting meeting;
};
static_assert(sizeof(Counters) <= kCounterBytes);

struct Parameters {
  CUtensorMap q, k, v, o;
  Parts parts;
  Scaling scaling;
  Output output;
  Counters* counters;
  int part_count;
  int merge_ways;
  int value_stages;  // Fewer than the layout's if O is staged.
  bool reads_keys_once;
  int consumers;         // How many of the layout's are at work.
  int consumer_queries;  // Each takes a row for every head of the pack. Spare rows are zeros.
  int pack_reciprocal;   // 2^16 / pack_heads, rounded up: exact enough to divide a row number.

  __device__ Corner query_corner(const Part& part, int consumer) const {
    return {0, part.first_query + consumer * consumer_queries, part.first_head, part.query_batch};
  }

  template <int kBlockKeys>
  __device__ Corner key_corner(const Part& part, int block) const {
    const KeyBlock keys = key_block<kBlockKeys>(part.keys, block);
    return {-keys.padding, keys.first_key, part.kv_head, part.key_batch};
  }
};
