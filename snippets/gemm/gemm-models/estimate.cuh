// How long a plan should take, in nanoseconds. Only the order of the estimates matters. The rates
// are fitted to timings on an H100 and an H200, so that the plans that they choose lose least.
#pragma once

#include "plan.cuh"

// What one block loads in a step, in rows of 128 bytes.
struct Loads {
  float left, right;

  Loads(const Shape& shape, const Plan& p) : left(p.height()), right(p.live_columns) {
    // Boxes that straddle cache lines cost more, unless a pair shares them.
    if (shape.is_right_transposed(p.swapped) && p.width % 64 != 0)
      right = p.sharers == 1 ? 384 : 256;
  }
};

// SMs that are near each other seem to merge their requests for one line. Each of these gives the
// rows per block that then remain. Here the near ones are blocks with consecutive indices,
inline float rows_among_neighbours(const Plan& p, Loads loads) {
  const float tiles = p.neighbours(), patch = std::min(p.patch_tiles, p.weight_tiles());
  float rows = std::min<float>(p.group_tiles, tiles / patch);
  float columns = std::max(patch, std::ceil(tiles / p.group_tiles));
  if (p.swapped) std::swap(rows, columns);
  return (rows * loads.left + columns * loads.right / p.sharers) / tiles;
}

// and here any 16 blocks of a wave, since a block's place on the chip is not ours to choose.
inline float rows_among_strangers(const Plan& p, Loads loads) {
  const float wave = p.clusters;
  float rows = std::clamp<float>(wave / p.weight_tiles(), p.group_tiles, p.token_tiles());
  float columns = std::min<float>(p.weight_tiles(), wave / rows);
  if (p.swapped) std::swap(rows, columns);
  const auto unmerged = [&](float panels) {
    return panels / (panels + 16.0f / p.sharers / p.split);
  };
  return unmerged(rows) * loads.left + unmerged(columns) * loads.right / p.sharers;
}

// Limits overlap, but not fully when they are about equal. This is the 4-norm.
inline float overlapped(float a, float b) { return std::sqrt(std::hypot(a * a, b * b)); }

// region: step
// A step of 64 along K waits for the tensor cores, for the SM's intake, or for L2. `busy` is the
// share of SMs that work: the more, the lower the clock.
inline float step_time(const Gpu& gpu, const Plan& p, Loads loads, float busy) {
  const bool paired = p.sharers > 1;
  const float multiply = p.width * p.warpgroups * (0.66f + 0.41f * busy);
  const float intake = 0.65f * (loads.left + loads.right) + (paired ? 0.29f * loads.right : 0);
  const float requested = loads.left + loads.right / p.sharers;
  const float distinct = rows_among_strangers(p, loads);
  const float l2_rows = (0.14f + (p.split > 1 && !paired ? 0.41f : 0)) * requested +
                        1.31f * rows_among_neighbours(p, loads) + 1.20f * distinct;
  // The GPU with the faster DRAM also has more slices of L2.
  const float l2 = busy * l2_rows * std::sqrt(3352 / gpu.dram_bytes_per_ns);
  const float slowest =
      std::sqrt(overlapped(overlapped(multiply * multiply, intake * intake), l2 * l2));
  return slowest + 0.21f * busy * distinct + 16;
}
// endregion: step

inline float estimate(const Shape& shape, const Gpu& gpu, const Plan& p) {
  const bool paired = p.sharers > 1;
  const float busy = float(p.clusters * p.sharers * p.split) / gpu.clusters[1];
  const float steps = float(p.waves) * ceil_div(p.steps, p.split);
  const float on_sms = steps * step_time(gpu, p, Loads(shape, p), busy) + 276 * p.waves;

  // DRAM is used best by at most half of the SMs or by all, and through a long ring.
  const float uneven = busy > 0.5f && !p.half_sm ? (1 - busy) * (paired ? 0.33f : 0.45f) : 0;
  // Two small blocks that belong to no cluster may land on one SM.
  const float crowded = p.half_sm && !paired && p.split == 1 ? 0.04f * busy : 0;
  const float bytes = 2.0f * (shape.m * shape.k + shape.n * shape.k + shape.m * shape.n);
  const float in_dram =
      bytes / gpu.dram_bytes_per_ns * (1.07f + uneven + crowded) + 316 * steps / (p.stages - 1);

  const float columns_sent = p.live_columns * p.warpgroups * (1 - 1.0f / p.split);
  const float exchange = p.split > 1 ? 224 + 8.5f * columns_sent : 0;
  const float pairing = paired ? 70 + 4.58f * steps / p.waves : 0;
  return overlapped(on_sms, in_dram) + exchange + pairing - (p.half_sm ? 556 : 0);
}
