// Chooses how to cut the work, by estimating the time of each way. It runs on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "arguments.cuh"
#include "parts.cuh"
#include "softmax.cuh"

struct Plan {
  int pack_heads;  // Query heads in a tile. A divisor of the group, and at most 64.
  int consumers;   // Warpgroups at work on a tile. Fewer make more and quicker tiles.
  int splits;      // Of each tile's keys.

  int tile_queries() const { return consumers * (kConsumerRows / pack_heads); }
};

inline Band band_of(const Attention& a) {
  constexpr int kEndless = 2 * kLongestAxis;
  const int reach = a.window ? std::min<int64_t>(a.window - 1, kEndless) : kEndless;
  return {reach, a.causal ? 0 : reach};
}

// The workspace that each split takes.
inline int64_t partial_bytes(const Attention& a) {
  return output_rows(a) * (a.value_dim * sizeof(float) + sizeof(RowTotal));
}

template <typename L>
struct Planner {
  // Times are in microseconds. They were fitted to sweeps of plans on an H200.
  static constexpr int kKeyBytes = (L::kDim + L::kValueDim) * sizeof(uint16_t);
  static constexpr float kExtraStepsPerPart = 1;
  static constexpr float kMergeTime = 2, kMeetingTimePerSm = 0.01f;
  static constexpr float kMemoryRate = 4.3e6f, kPartialRate = 1.5e6f;  // Bytes.

  const Attention& a;
  const int sms;
  // Unequal lengths are on the GPU, so their means stand for them.
  const bool has_unequal_keys = a.key_starts || a.key_lengths;
  const float queries = a.query_starts ? std::max(1.f, 1.f * a.queries / a.batch) : a.queries;
  const float keys = std::min<float>(a.key_starts ? 1.f * a.keys / a.batch : a.keys, most_keys(a));
  const Band band = band_of(a);

  float tiles(const Plan& plan) const {
    return a.batch * (a.heads / plan.pack_heads) * std::ceil(queries / plan.tile_queries());
  }

  // Of a tile whose last query stands at the last of these keys.
  float blocks(const Plan& plan, float keys_so_far) const {
    const float widest = 1.f * band.before + band.after + plan.tile_queries();
    return std::min(keys_so_far, widest) / L::kBlockKeys;
  }

  // A step lasts as long as the slowest of the products, the softmax and the loads into one SM.
  static float step_time(int consumers) {
    const float products = consumers * kKeyBytes / 115e3f;
    const float softmax = 3.9e-3f + consumers * 1.9e-3f;
    const float loads = kKeyBytes / 72e3f;
    return L::kBlockKeys * std::max({products, softmax, loads});
  }

  float time(const Plan& plan) const {
    const auto steps = [&](float keys_so_far) {
      const float whole = std::ceil(blocks(plan, keys_so_far));
      return std::max(whole / plan.splits, 1.f) + kExtraStepsPerPart;
    };
    const float hidden = a.causal ? std::max(0.f, queries - plan.tile_queries()) : 0;
    const float shortest = steps(keys - hidden), mean = steps(keys - hidden / 2);
    const float longest = std::ceil(steps(most_keys(a)) - kExtraStepsPerPart) + kExtraStepsPerPart;
    // Equal parts go in whole waves. What some have beyond that evens out, since they start first,
    // unless it depends on lengths that the order cannot know.
    const float waves = tiles(plan) * plan.splits / sms;
    const float balanced = has_unequal_keys
                               ? waves * mean + longest / 2
                               : std::ceil(waves) * shortest + waves * (mean - shortest);
    const float step = step_time(plan.consumers), computing = std::max(balanced, longest) * step;

    const float read_keys = std::min(keys, queries + band.before);
    const float streaming = read_keys * kKeyBytes * a.batch * a.kv_heads / kMemoryRate;
    // A last wave on a few SMs cannot saturate memory.
    const float before_last_wave = streaming * (std::ceil(waves) - 1) / waves;
    const float reading = std::max(streaming, before_last_wave + shortest * step);
    const float merging = plan.splits > 1
                              ? kMergeTime + kMeetingTimePerSm * sms * std::min(waves, 1.f) +
                                    plan.splits * partial_bytes(a) / kPartialRate
                              : 0;
    // Where memory sets the pace, the lesser time still counts for a little.
    return std::max(computing, reading) + std::min(computing, reading) / 64 + merging;
  }

  Plan best() const {
    constexpr int64_t kMostPartialBytes = 1 << 28;  // Which keeps the merge's indices in 32 bits.
    const int64_t room = std::min(a.workspace_bytes - kCounterBytes, kMostPartialBytes);
    const int most_splits = std::min<int64_t>(room / partial_bytes(a), sms);
    // Tensor cores truncate as they add. Past 2^18 keys, that can cost more than rounding to BF16.
    const int64_t most_seen = std::min(most_keys(a), int64_t{band.before} + band.after + 1);
    const int fewest_splits = std::clamp(most_splits, 1, ceil_div(most_seen, 1 << 18));
    const int group = a.heads / a.kv_heads;
    Plan chosen = {};
    float least = INFINITY;
    const auto consider = [&](const Plan& plan) {
      const float estimate = time(plan);
      if (estimate < least) chosen = plan, least = estimate;
    };
    for (int pack_heads = std::min(group, kConsumerRows); pack_heads > 0; --pack_heads) {
      if (group % pack_heads != 0) continue;
      for (int consumers = L::kConsumers; consumers > 0; --consumers) {
        Plan plan = {pack_heads, consumers, fewest_splits};
        consider(plan);
        // Splits that fill whole waves, or half a wave, which can be enough to saturate memory.
        // Unequal keys may also need the longest cut down to half of an SM's share.
        const float per_wave = sms / tiles(plan);
        const float evening = has_unequal_keys ? 2 * per_wave * most_keys(a) / keys : 0;
        for (const float splits : {per_wave / 2, per_wave, 2 * per_wave, 3 * per_wave, evening}) {
          plan.splits = std::min<float>(splits, most_splits);
          if (plan.splits > fewest_splits) consider(plan);
        }
      }
    }
    return chosen;
  }
};
