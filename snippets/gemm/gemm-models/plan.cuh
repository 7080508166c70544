// The choices that differ from shape to shape, and what follows from them. It runs on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "gemm/gpu.cuh"
#include "grid.cuh"

constexpr int kStepK = 64;
constexpr int kRowBytes = 128;  // Of a box in shared memory, whichever dimension is contiguous.
constexpr int kWarpgroupRows = 64;
constexpr int kWidthStep = 16, kLeastUnswappedWidth = 64, kMaxWidth = 256;
constexpr int kMinStages = 4, kMaxStages = 16;
constexpr int kBarrierBytes = 1024, kSharedBytes = 227 * 1024, kHalfSharedBytes = 113 * 1024;

// The columns of one slice of a finished tile.
__host__ __device__ constexpr int slice_columns(int width) { return width < 64 ? width : 64; }

// Which kernels are compiled. A transposed operand comes in boxes of 64, so other widths waste
// loads. One such width is kept, because many models are a multiple of 7 wide.
constexpr bool has_width(bool left_transposed, bool right_transposed, int width) {
  if (right_transposed) return width % 64 == 0 || width == 224;
  return width % (left_transposed ? 32 : 16) == 0;
}

struct Shape {
  int64_t m, n, k;
  bool tokens_transposed, weights_transposed;  // Contiguous along M or N, instead of K.
  bool has_addends;                            // A bias or a residual.

  bool is_left_transposed(bool swapped) const {
    return swapped ? weights_transposed : tokens_transposed;
  }
  bool is_right_transposed(bool swapped) const { return is_left_transposed(!swapped); }
};

// region: tiling
struct Tiling {
  bool swapped;    // The weights are wgmma's rows, and the tokens its columns.
  int warpgroups;  // 1 or 2. A tile has 64 rows for each,
  int width;       // and 16 to 256 columns.
  int sharers;     // If 2, a pair of blocks loads the columns' operand once, by multicast.
  int split;       // The blocks that share out a tile's K.
  bool half_sm;    // A block leaves room for the next kernel's to start beside it.
};
// endregion: tiling

struct Plan : Tiling {
  int tile_rows, tile_columns, tiles;  // A pair of tiles counts as one.
  int live_columns, steps, waves, clusters;
  int stages, stage_bytes, ring_offset;
  int group_tiles;     // Along the tokens: these meet all weights before the next ones start.
  int patch_tiles;     // Along the weights: these have consecutive indices.
  int prefetch_steps;  // Asked of L2 before the kernel before has ended.
  int lead_steps;      // Still to be loaded when the next kernel may start.

  __host__ __device__ int height() const { return warpgroups * kWarpgroupRows; }
  __host__ __device__ int token_tiles() const { return swapped ? tile_columns : tile_rows; }
  __host__ __device__ int weight_tiles() const { return swapped ? tile_rows : tile_columns; }
  int tile_tokens() const { return swapped ? width : height() * sharers; }
  int tile_weights() const { return swapped ? height() * sharers : width; }
  // The tiles that fit in one of the chip's groups of SMs.
  float neighbours() const { return 18.0f / (sharers * split); }
};

// Fills in the grid, the ring and the order of the tiles, which is all that an estimate needs.
inline Plan lay_out(const Shape& shape, const Gpu& gpu, const Tiling& tiling) {
  Plan p = {tiling};
  const int64_t rows = p.swapped ? shape.n : shape.m, columns = p.swapped ? shape.m : shape.n;
  p.tile_rows = ceil_div(rows, p.height() * p.sharers);
  p.tile_columns = ceil_div(columns, p.width);
  p.tiles = p.tile_rows * p.tile_columns;
  p.live_columns = std::min<int64_t>(p.width, columns);
  p.steps = ceil_div(shape.k, kStepK);
  p.waves = p.split == 1 ? ceil_div(p.tiles, gpu.clusters[p.sharers]) : 1;
  p.clusters = ceil_div(p.tiles, p.waves);  // No more than it takes, so that all get as many tiles.

  // A block's last tile leaves through the ring, so only earlier ones need buffers.
  const int buffers = p.waves > 1 ? 2 * p.warpgroups : 0;
  const int right_rows =
      shape.is_right_transposed(p.swapped) ? ceil_div(p.width, 64) * 64 : p.width;
  p.ring_offset = kBarrierBytes + buffers * slice_columns(p.width) * kRowBytes;
  p.stage_bytes = (p.height() + right_rows) * kRowBytes;
  const int ring_bytes = (p.half_sm ? kHalfSharedBytes : kSharedBytes) - p.ring_offset;
  p.stages = std::min(kMaxStages, ring_bytes / p.stage_bytes);

  // A wave then covers a part of C about 2048 square, which suits L2.
  p.group_tiles = ceil_div(p.token_tiles(), ceil_div(shape.m, 2048));
  // Without patches, neighbours would form one long strip of tiles, and share few of their loads.
  const bool is_strip =
      p.group_tiles > 8 && p.neighbours() * p.tile_tokens() >= 7.8f * p.tile_weights();
  p.patch_tiles = is_strip ? 4 : 1;
  return p;
}

inline void plan_overlap(Plan* p, const Shape& shape, const Gpu& gpu) {
  const int64_t weights = int64_t{ceil_div(p->clusters, p->group_tiles)} * p->tile_weights();
  const int64_t wave_rows = std::min<int64_t>(shape.m, 2048) + std::min(shape.n, weights);
  const float dram_ns_per_step = wave_rows * p->split * kRowBytes / gpu.dram_bytes_per_ns;
  // As much as DRAM delivers in the pause between two kernels. A block that has to wait for its SM
  // sees less of that pause, and a long prefetch would hold up its first loads.
  p->prefetch_steps =
      std::lround(p->half_sm ? 2000 / dram_ns_per_step : std::min(4.0f, 1100 / dram_ns_per_step));
  // A long product of many tokens gains nothing, and its blocks had better start in step.
  if (!p->half_sm && shape.m > 256 && int64_t{p->waves} * p->steps > 32 * p->split)
    p->prefetch_steps = 0;
  // If even the prefetch leaves DRAM idle, the next kernel has nothing to wait for.
  const bool is_tiny = p->half_sm && p->waves == 1 && dram_ns_per_step * p->steps / p->split < 1100;
  p->lead_steps = is_tiny ? 10 : 5;
}
