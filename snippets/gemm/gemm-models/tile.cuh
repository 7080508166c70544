// How a block sees its work. wgmma computes left * right^T: each warpgroup takes 64 rows of the
// left operand, and 16 to 256 rows of the right one become the tile's columns, its width. If the
// operands are swapped, the weights are on the left, and a tile is a piece of C transposed.
#pragma once

#include "grid.cuh"
#include "operands.cuh"
#include "plan.cuh"
#include "ring_barriers.cuh"
#include "tile_order.cuh"

constexpr int kBoxBytes = 64 * kRowBytes;

// The choices that are made at compile time.
template <typename ElementType, int kTileWidth, WgmmaMajor kLeftOrder, WgmmaMajor kRightOrder>
struct Design {
  using Element = ElementType;
  using Format = ::Format<Element>;
  static constexpr int kWidth = kTileWidth;
  static constexpr WgmmaMajor kLeftMajor = kLeftOrder, kRightMajor = kRightOrder;
  static_assert(kWidth % 16 == 0, "one stmatrix holds 16 columns");
};

// The first row and the first column of a tile.
struct Corner {
  int row, column;
};

struct alignas(1024) Barriers : RingBarriers<kMaxStages, /*kClusterSize=*/1> {
  uint64_t sums_arrived[8];    // For each consumer warp, if K is split.
  Corner corners[kMaxStages];  // Of each stage's tile, which spares the consumers its divisions.
};
static_assert(sizeof(Barriers) == kBarrierBytes);

// TMA is slow to pad a box with zeros, so a last box that is short has a map of its own. The rest
// of its stage holds garbage, which reaches no result that is stored.
struct InputMaps {
  CUtensorMap whole, last;
};

struct Parameters : Plan {
  InputMaps left_maps, right_maps;
  CUtensorMap output_map, residual_map;
  const uint16_t* bias;
  uint16_t* output;
  int64_t output_stride;
  bool has_residual;
  int rows, columns;
};

// The grid is sharers x split x clusters. The blocks along x have tiles one above the other, and
// share the right operand. Those along y share out K, and then their cluster has only one turn.
struct Share {
  int sharer, part, first_tile, tile_stride, first_step, steps;

  __device__ explicit Share(const Parameters& p)
      : sharer(blockIdx.x),
        part(blockIdx.y),
        first_tile(blockIdx.z),
        tile_stride(gridDim.z),
        first_step(p.steps * part / unsigned(p.split)),
        steps(p.steps * (part + 1) / unsigned(p.split) - first_step) {}
};

__device__ inline int rank_of(const Parameters& p, int sharer, int part) {
  return part * p.sharers + sharer;
}

// Where a role stands in the ring. A stage holds each warpgroup's rows, and then the right operand.
struct Cursor {
  const Parameters& p;
  uint8_t* shared;
  int offset = p.ring_offset;  // Of the stage.
  Barriers::Ring position;

  __device__ Barriers& barriers() const { return *reinterpret_cast<Barriers*>(shared); }
  __device__ uint8_t* left(int warpgroup) const { return shared + offset + warpgroup * kBoxBytes; }
  __device__ uint8_t* right() const { return left(p.warpgroups); }
  __device__ void advance() {
    position.advance(p.stages);
    offset = position.stage == 0 ? p.ring_offset : offset + p.stage_bytes;
  }

  // The producer calls this before it refills the stage. Its copies count on the result.
  __device__ uint64_t* claim(Corner corner, int bytes) const {
    barriers().wait_until_empty(position);
    barriers().corners[position.stage] = corner;
    mbarrier_arrive_expect_bytes(&barriers().full[position.stage], bytes);
    return &barriers().full[position.stage];
  }

  // The shuffles tell the compiler that all lanes agree, which keeps descriptors in uniform
  // registers.
  __device__ Corner corner(int stage) const {
    const auto [row, column] = barriers().corners[stage];
    return {__shfl_sync(~0u, row, 0), __shfl_sync(~0u, column, 0)};
  }

  // Each warp tells every block that loads into this one.
  __device__ void release(int stage) const {
    const int lane = threadIdx.x % 32;
    if (lane < p.sharers)
      mbarrier_arrive_at_rank(&barriers().empty[stage], rank_of(p, lane, blockIdx.y));
  }
};

// Tokens are taken in groups, and every second group walks the weights backwards, so that it starts
// with those that the group before it left in L2. Within a group, neighbours form compact patches.
__device__ inline Tile tile_of(const Parameters& p, int index) {
  const int token_tiles = p.token_tiles(), weight_tiles = p.weight_tiles();
  const int group = index / unsigned(p.group_tiles * weight_tiles), first = group * p.group_tiles;
  const auto [ahead, later] = grouped_order(index - first * weight_tiles, weight_tiles,
                                            min(p.group_tiles, token_tiles - first), p.patch_tiles);
  const int tokens = first + later, weights = group % 2 ? weight_tiles - 1 - ahead : ahead;
  return p.swapped ? Tile{weights, tokens} : Tile{tokens, weights};
}
