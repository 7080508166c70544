// How a block sees its work. wgmma's rows come in groups of 64, but its columns in steps of 8. So
// an upright tile has 64 or 128 tokens as its rows and any number of weights as its columns, and a
// swapped tile has up to 128 weights as its rows and any number of tokens as its columns.
#pragma once

#include "layer.cuh"
#include "plan.cuh"
#include "ring_barriers.cuh"
#include "tile_order.cuh"

constexpr int kMaxStages = 20;

// region: design
// The choices that are made at compile time.
template <bool kIsSwapped, int kTileColumns>
struct Design {
  static constexpr bool kSwapped = kIsSwapped;
  static constexpr int kColumns = kTileColumns;
  static constexpr int kParts = Kind{kSwapped, kColumns}.parts();
  static constexpr int kPartColumns = kColumns / kParts;
  // A narrow tile needs so few registers that the next kernel's block fits on the SM beside it.
  static constexpr bool kIsNarrow = kColumns <= 64;
  // A wide one needs more than an equal share, so the loading warps hand theirs over.
  static constexpr bool kIsWide = kColumns > (kSwapped ? 104 : kWidestShortTile);
  static constexpr int kRegisters = kIsNarrow ? 96 : kIsWide ? 232 : 168;  // Of a consumer.
  static_assert(kPartColumns % (kSwapped ? 8 : 16) == 0, "stores take this many columns at once");
};
// endregion: design

// The first token and the first weight of a tile.
struct alignas(8) Corner {
  int token, weight;
};

// Shared memory starts with these, and goes on with each stage's scales, the outbox and the ring.
struct alignas(128) Barriers : RingBarriers<kMaxStages, /*kClusterSize=*/1> {
  uint64_t sums_full;          // With a split: every block's sums have landed in the outbox.
  Corner corners[kMaxStages];  // Of each stage's tile, which spares consumers three divisions.
};

// TMA is slow to pad a box with zeros, so a last tile that is short has a box of its own. The rest
// of its stage holds garbage, which reaches no result that is stored.
struct InputMaps {
  CUtensorMap whole, last;
};

struct Parameters {
  InputMaps token_maps, weight_maps;
  CUtensorMap output_map;  // For upright tiles.
  struct {
    __nv_bfloat16* c;
    int m, n;  // Its rows, and their stride.
  } output;    // For swapped ones.
  int m, n, steps;
  int tile_rows, consumer_warps;
  int token_tiles, weight_tiles, tiles, group_tiles;  // A pair of tiles counts as one.
  int split, sharers;
  int stages, outbox_offset, ring_offset;
  int prefetch_steps;
};

template <typename D>
struct Block {
  const Parameters& p;
  uint8_t* shared;
  int rank, first_step, steps;  // Its place in the split, and its part of K.

  __device__ Block(const Parameters& parameters, uint8_t* memory)
      : p(parameters), shared(memory), rank(0), first_step(0), steps(p.steps) {
    if (!D::kSwapped || p.split == 1) return;
    rank = blockIdx.x;
    first_step = p.steps * rank / unsigned(p.split);
    steps = p.steps * (rank + 1) / unsigned(p.split) - first_step;
  }

  __device__ int tile_tokens() const {
    return D::kSwapped ? D::kColumns : D::kIsWide ? kMaxRows : p.tile_rows;
  }
  __device__ int tile_weights() const { return D::kSwapped ? p.tile_rows : D::kColumns; }
  __device__ int stage_bytes() const { return (tile_tokens() + tile_weights()) * kBoxK; }

  __device__ Barriers& barriers() const { return *reinterpret_cast<Barriers*>(shared); }
  __device__ uint8_t* outbox() const { return shared + p.outbox_offset; }
  __device__ uint8_t* columns(int stage) const {
    return shared + p.ring_offset + stage * stage_bytes();
  }
  __device__ uint8_t* rows(int stage) const { return columns(stage) + D::kColumns * kBoxK; }
  __device__ uint8_t* tokens(int stage) const { return D::kSwapped ? columns(stage) : rows(stage); }
  __device__ uint8_t* weights(int stage) const {
    return D::kSwapped ? rows(stage) : columns(stage);
  }
  template <typename Staged>
  __device__ Staged& scales(int stage) const {
    return reinterpret_cast<Staged*>(shared + sizeof(Barriers))[stage];
  }

  // Each warp arrives. A multicast overwrites the stage in both blocks, so lane r tells rank r.
  __device__ void release(int stage) const {
    const int lane = threadIdx.x % 32;
    if (D::kSwapped) {
      barriers().release(stage);
    } else if (lane < p.sharers) {
      mbarrier_arrive_at_rank(&barriers().empty[stage], lane);
    }
  }

  // Tokens are taken in groups, and every second group walks the weights backwards, so that it
  // starts with those that the group before it left in L2.
  __device__ Corner corner_of(int index) const {
    const Tile tile = grouped_order(index, p.token_tiles, p.weight_tiles, p.group_tiles);
    const bool mirrored = tile.row / p.group_tiles % 2 == 1;
    const int row = D::kSwapped ? tile.row : p.sharers * tile.row + blockIdx.x;
    const int column = mirrored ? p.weight_tiles - 1 - tile.column : tile.column;
    return {row * tile_tokens(), column * tile_weights()};
  }

  // The walk of each loading warp. `start_tile(corner, is_first)` returns what loads a step of that
  // tile. Every second tile starts at the end of K where the wave before it stopped, for L2.
  template <typename StartTile>
  __device__ StageRing<kMaxStages> for_each_step(StartTile start_tile) const {
    StageRing<kMaxStages> ring;
    bool backwards = false;
    for (int index = blockIdx.y; index < p.tiles; index += gridDim.y, backwards = !backwards) {
      const auto load = start_tile(corner_of(index), index == blockIdx.y);
      // As late as can be: the kernel before is then done, and its writes are visible.
      if (index == blockIdx.y) cudaGridDependencySynchronize();
#pragma unroll 1
      for (int step = 0; step < steps; ++step, ring.advance(p.stages))
        load(ring, first_step + (backwards ? steps - 1 - step : step));
    }
    return ring;
  }
};
