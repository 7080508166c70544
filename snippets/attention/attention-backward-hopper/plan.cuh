// Chooses the order of the sweeps and their splits, by estimating the time of each choice.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "schedule.cuh"

// The steps that see the first, the middle and the last tile of keys.
struct Profile {
  int first, middle, last;

  // The starts are on the GPU, so only the window tells how far a sequence reaches.
  static Profile of(Schedule schedule) {
    schedule.mask.starts = nullptr;
    const auto steps = [&](int key_tile) {
      const Range visible = schedule.visible_steps(schedule.edges(key_tile));
      return visible.end - visible.begin;
    };
    return {steps(0), steps(schedule.key_tiles / 2), steps(schedule.key_tiles - 1)};
  }
};

// region: cost
// In the time of one step.
inline float estimate_time(const Schedule& schedule, const Profile& profile, int sms) {
  const bool is_split = schedule.splits > 1;
  const float sweep_cost = is_split ? 3 : 2;  // To load K and V, and to add or store dK and dV.
  const float tile_cost = is_split ? 8 : 0;   // To zero the sums of dK and dV, and to round them.
  const auto sweep_time = [&](int steps) { return ceil_div(steps, schedule.splits) + sweep_cost; };
  const float longest = sweep_time(std::max({profile.first, profile.middle, profile.last}));
  const float shortest = sweep_time(profile.last);
  // Between a triangle and, under a window, a rectangle.
  const float average = std::max((longest + shortest) / 2, sweep_time(profile.middle));
  const float passes = tile_cost * schedule.kv_heads * schedule.key_tiles / sms;
  if (schedule.order == Order::kLongestFirst) {
    constexpr float kMissCost = 1.03f;  // This order shares less in L2.
    // The short tasks fill the gaps at the end.
    const float even_share = average * schedule.tasks() / sms + shortest / 2;
    return kMissCost * std::max(longest, even_share) + passes;
  }
  const int waves = ceil_div(schedule.tasks(), sms);
  return std::max(longest, waves * schedule.sweeps_per_task() * average) + passes;
}
// endregion: cost

// Longest first spreads the SMs over all heads, and each reads its head's queries at another time.
// That is harmless if the queries fit in L2, or if all sweeps start at once.
inline bool may_go_longest_first(const Schedule& schedule, int dim, int sms) {
  constexpr int64_t kL2Bytes = 32 << 20;
  constexpr int kBytesPerElement = 8;  // Of Q, dO and the sums of dQ.
  const int64_t rows = int64_t{schedule.kv_heads} * schedule.head_steps() * kTileQueries;
  return rows * dim * kBytesPerElement <= kL2Bytes || schedule.sweeps() <= sms;
}

// Tries the orders and the numbers of splits that may pay.
inline Schedule fastest_schedule(Schedule schedule, int dim, int sms) {
  constexpr int kFurtherSplits = 32, kEnoughWaves = 16;
  const Profile profile = Profile::of(schedule);
  const bool tapers = profile.last < profile.first && !schedule.mask.starts;
  // Two tiles of keys would fold into one task, with no other to share its queries.
  const bool folds = tapers && profile.first == schedule.head_steps() && schedule.key_tiles > 2;

  Schedule best = schedule;
  float best_time = INFINITY;
  const auto consider = [&](Order order) {
    schedule.order = order;
    const float time = estimate_time(schedule, profile, sms);
    if (time < best_time) best = schedule, best_time = time;
  };
  const int most_splits = std::min(schedule.splits + kFurtherSplits, schedule.head_steps());
  for (; schedule.splits <= most_splits; ++schedule.splits) {
    consider(folds ? Order::kFolded : Order::kByHead);
    if (tapers && may_go_longest_first(schedule, dim, sms)) consider(Order::kLongestFirst);
    if (schedule.sweeps() >= kEnoughWaves * sms) break;
  }
  return best;
}
