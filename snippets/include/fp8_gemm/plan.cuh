// Chooses the tiling from the shape, by estimating the time of each. It runs on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "gemm/gpu.cuh"
#include "grid.cuh"
#include "layer.cuh"

constexpr int kWarpRows = 16;
constexpr int kWarpgroupRows = 64;
constexpr int kMaxRows = 2 * kWarpgroupRows;
constexpr int kWidestShortTile = 128;  // Wider upright tiles always have 128 rows.
constexpr int kMaxSplit = kMaxCluster;

// A kernel is compiled for each of these.
struct Kind {
  bool is_swapped;
  int columns;

  // A part is what one wgmma covers. Over 96 totals leave a thread no room for as much scratch.
  __host__ __device__ constexpr int parts() const { return columns > 192 ? 2 : 1; }
};
constexpr Kind kKinds[] = {{true, 8},    {true, 16},   {true, 32},   {true, 56},   {true, 64},
                           {true, 88},   {true, 104},  {true, 128},  {false, 48},  {false, 64},
                           {false, 80},  {false, 96},  {false, 112}, {false, 128}, {false, 144},
                           {false, 160}, {false, 176}, {false, 192}, {false, 224}, {false, 256}};

struct Tiling {
  Kind kind;
  int rows;     // Up to 128 weights if swapped, and else 64 or 128 tokens.
  int split;    // The blocks that share out a swapped tile's K.
  int sharers;  // 2 if a pair of upright tiles shares its weights by multicast, and else 1.

  int tokens() const { return kind.is_swapped ? kind.columns : rows; }
  int weights() const { return kind.is_swapped ? rows : kind.columns; }
  int warpgroups() const { return ceil_div(rows, kWarpgroupRows); }
  int cluster_size() const { return split * sharers; }
};

// region: estimate
// In nanoseconds, without what every tiling pays. The rates are fitted to timings.
inline float estimate(const Layer& layer, const Gpu& gpu, Tiling tiling, int tiles,
                      bool scales_steps) {
  const auto [is_swapped, columns] = tiling.kind;
  const int parts = tiling.kind.parts(), warpgroups = tiling.warpgroups();
  const int waves = ceil_div(tiles, gpu.clusters[tiling.cluster_size()]);
  const float busy_share = float(tiles) * tiling.cluster_size() / waves / gpu.clusters[1];
  const float tokens = std::min<int64_t>(tiling.tokens(), layer.m), weights = tiling.weights();

  // A step waits for the tensor cores, for one warpgroup's chain of wgmmas and multiply-adds, for
  // its rows to enter the SM, or for L2 to serve all SMs. Loads also cost power, and so clock.
  float chain = 79 * parts + 1.54f * columns + 55 * (warpgroups - 1);
  const int bands = columns / std::gcd(columns / parts, kBoxK);  // Of weights under one scale.
  if (scales_steps) chain += is_swapped ? 1.16f * columns : 10.6f * bands * (warpgroups - 1);
  const float from_l2 = (tokens + weights / tiling.sharers) * busy_share;
  const float step =
      std::max({1.28f * columns * warpgroups, chain, 1.21f * (tokens + weights), 1.43f * from_l2}) +
      0.04f * from_l2;
  const float store = 423 + (is_swapped ? 0.0519f : 0.038f) * columns * tiling.rows;
  const float on_sms = waves * (ceil_div(ceil_div(layer.k, kBoxK), tiling.split) * step + store);

  // DRAM is a little faster when fewer SMs queue for it.
  const float bytes = (layer.m + layer.n) * layer.k + 2 * layer.m * layer.n;
  const float in_dram = bytes / (0.914f * gpu.dram_bytes_per_ns) * (1 + 0.0515f * busy_share);
  // The two overlap, but not fully when they are about equal.
  const auto fourth_power = [](double time) { return time * time * time * time; };
  const float main_loop = std::sqrt(std::sqrt(fourth_power(on_sms) + fourth_power(in_dram)));

  const float sent = tokens * weights * (tiling.split - 1) / tiling.split;
  const float start = 4.03f * from_l2 + 167 * busy_share + 42 * (warpgroups - 1);
  const float cluster = tiling.split > 1 ? 242 + 0.3f * sent : 892 * (tiling.sharers - 1);
  return start + main_loop + cluster;
}
// endregion: estimate

// region: choose
// `scales_steps` says that each step has scales of its own.
inline Tiling choose_tiling(const Layer& layer, const Gpu& gpu, bool scales_steps) {
  Tiling best = {};
  float least = INFINITY;
  const auto consider = [&](Tiling tiling, int tiles) {
    if (const float time = estimate(layer, gpu, tiling, tiles, scales_steps); time < least) {
      least = time;
      best = tiling;
    }
  };
  bool tokens_fit = false;  // In one tile of a kind that has been tried.
  for (const Kind kind : kKinds) {
    if (!kind.is_swapped) {
      if (layer.m <= kWarpgroupRows) break;
      for (const int rows : {kMaxRows, kWarpgroupRows}) {
        const int token_tiles = ceil_div(layer.m, rows);
        const int tiles = token_tiles * ceil_div(layer.n, kind.columns);
        if (rows < kMaxRows && (kind.columns > kWidestShortTile || tiles > gpu.clusters[1])) break;
        consider({kind, rows, 1, 1}, tiles);
        if (token_tiles % 2 == 0) consider({kind, rows, 1, 2}, tiles / 2);
      }
    } else if (!tokens_fit) {
      tokens_fit = layer.m <= kind.columns;
      for (int rows = kMaxRows; rows >= 2 * kWarpRows; rows -= kWarpRows) {
        const int tiles = ceil_div(layer.m, kind.columns) * ceil_div(layer.n, rows);
        // Small tiles, and a split, only serve to fill SMs that would idle.
        if (!tokens_fit && tiles > gpu.clusters[1] && (rows < kMaxRows || kind.columns < 56)) break;
        consider({kind, rows, 1, 1}, tiles);
        for (int split = 2; split <= kMaxSplit; ++split) {
          if (tiles > gpu.clusters[split] || layer.k < split * kBoxK) break;
          consider({kind, rows, split, 1}, tiles);
        }
      }
    }
  }
  return best;
}
// endregion: choose

// A model has few shapes, and the search can take longer than a launch, so recent results are kept.
template <bool kScalesSteps>
Tiling recall_tiling(const Layer& layer, const Gpu& gpu) {
  struct Entry {
    const Gpu* gpu;
    int64_t m, n, k;
    Tiling tiling;
  };
  constexpr int kEntries = 251;
  static thread_local Entry recent[kEntries];
  Entry& entry = recent[(layer.m + 31 * layer.n + 97 * layer.k) % kEntries];
  if (entry.gpu != &gpu || entry.m != layer.m || entry.n != layer.n || entry.k != layer.k)
    entry = {&gpu, layer.m, layer.n, layer.k, choose_tiling(layer, gpu, kScalesSteps)};
  return entry.tiling;
}
