// Chooses a plan from the shape, as the one with the least estimated time. It runs on the host.
#pragma once

#include <climits>
#include <tuple>

#include "estimate.cuh"

// Visits the plans for one orientation and width.
template <typename Visit>
void for_each_grid(const Shape& shape, const Gpu& gpu, bool swapped, int width, Visit visit) {
  for (const int warpgroups : {1, 2}) {
    for (const int sharers : {1, 2}) {
      for (int split = 1; sharers * split <= kMaxCluster; ++split) {
        const int fitting = gpu.clusters[sharers * split];
        if (fitting == 0) break;
        const Plan plan = lay_out(shape, gpu, {swapped, warpgroups, width, sharers, split, false});
        // A split only fills SMs that would idle, and gives each block two steps or more.
        if (split > 1 && (plan.tiles > fitting || plan.steps < 2 * split)) break;
        visit(plan);
        if (warpgroups * width > 128) continue;  // Two such blocks would run out of registers.
        const Plan half = lay_out(shape, gpu, {swapped, warpgroups, width, sharers, split, true});
        if (half.stages >= kMinStages) visit(half);
      }
    }
  }
}

template <typename Visit>
void for_each_plan(const Shape& shape, const Gpu& gpu, Visit visit) {
  for (const bool swapped : {true, false}) {
    if (!swapped && (shape.has_addends || shape.m <= kWarpgroupRows)) break;
    int fewest_tiles = INT_MAX;
    for (int width = swapped ? kWidthStep : kLeastUnswappedWidth; width <= kMaxWidth;
         width += kWidthStep) {
      if (!has_width(shape.is_left_transposed(swapped), shape.is_right_transposed(swapped), width))
        continue;
      // A wider tile is of use only if fewer of them cover C.
      const int tiles = ceil_div(swapped ? shape.m : shape.n, width);
      if (tiles < fewest_tiles) for_each_grid(shape, gpu, swapped, width, visit);
      fewest_tiles = tiles;
    }
  }
}

inline Plan choose_plan(const Shape& shape, const Gpu& gpu) {
  Plan best = {};
  float least = INFINITY;
  for_each_plan(shape, gpu, [&](const Plan& plan) {
    if (const float time = estimate(shape, gpu, plan); time < least) {
      least = time;
      best = plan;
    }
  });
  plan_overlap(&best, shape, gpu);
  return best;
}

// A model has few shapes, and a search takes longer than a launch, so recent plans are kept.
inline const Plan& plan_for(const Shape& shape, const Gpu& gpu) {
  struct Entry {
    const Gpu* gpu;
    Shape shape;
    Plan plan;
  };
  constexpr int kEntries = 251;
  static thread_local Entry recent[kEntries];
  const auto key = [](const Shape& s) {
    return std::tie(s.m, s.n, s.k, s.tokens_transposed, s.weights_transposed, s.has_addends);
  };
  Entry& entry = recent[(shape.m + 31 * shape.n + 97 * shape.k + 7 * shape.has_addends +
                         13 * shape.weights_transposed) %
                        kEntries];
  if (entry.gpu != &gpu || key(entry.shape) != key(shape))
    entry = {&gpu, shape, choose_plan(shape, gpu)};
  return entry.plan;
}
