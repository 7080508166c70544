// How the work is cut up and handed out. Plain arithmetic, for host and device.
//
// A step multiplies a tile of keys with a tile of one head's queries. The steps of a KV head are
// numbered tile by tile, and within a tile through the heads of its group. A sweep keeps one tile
// of keys, with its gradients, and takes it through the steps that see it.
#pragma once

#include <cstdint>

#include "grid.cuh"
#include "mask.cuh"

constexpr int kTileQueries = 64;
constexpr int kTileKeys = 128;

struct Sweep {
  int kv_head;  // Of the whole batch.
  int key_tile;
  int first_step, stride, steps;
  int turn;      // It starts so many steps in, and wraps around.
  int sequence;  // That of the first key, where sequences lie end to end.
  Range clear;   // The queries that see the whole tile.

  __host__ __device__ int step(int index) const {
    return first_step + stride * (index + turn < steps ? index + turn : index + turn - steps);
  }

  __host__ __device__ bool is_clear(int first_query) const {
    return clear.begin <= first_query && first_query + kTileQueries <= clear.end;
  }
};

enum class Order {
  kByHead,        // A head's sweeps run side by side, and share its queries in L2.
  kLongestFirst,  // Every head's first tile of keys, then every head's second.
  kFolded,        // As kByHead, but a task is a long sweep and then a short one.
};

struct Schedule {
  int kv_heads;  // Of the whole batch.
  int group;     // Query heads that share one head of K and V.
  int query_tiles, key_tiles;
  Mask mask;
  int splits;  // Sweeps that share a tile of keys, taking its steps in turn.
  Order order;

  __host__ __device__ int head_steps() const { return query_tiles * group; }

  // The viewers of a tile's first key, and of its last but for padding.
  struct Edges {
    Range first, last;
  };

  __host__ __device__ Edges edges(int key_tile) const {
    const int first_key = key_tile * kTileKeys;
    return {mask.viewers(first_key), mask.viewers(lesser(first_key + kTileKeys, mask.keys) - 1)};
  }

  // Keys that no query sees still get the steps of one tile, so that their gradients are written.
  __host__ __device__ Range visible_steps(Edges edges) const {
    const int first = greater(edges.first.begin, 0) / kTileQueries;
    const int last = lesser((edges.last.end - 1) / kTileQueries, query_tiles - 1);
    return {first * group, (greater(last, first) + 1) * group};
  }

  // The most steps that see one tile of keys, give or take a tile of queries.
  __host__ __device__ int widest_steps() const {
    const int band = mask.viewers_of_0.end - mask.viewers_of_0.begin + kTileKeys - 1;
    return lesser((band + kTileQueries - 1) / kTileQueries, query_tiles) * group;
  }

  // Under a window, each sweep's queries lie a little beyond its neighbour's. Starting at a
  // multiple of the window makes them want the same queries at the same time, which L2 then serves.
  __host__ __device__ int turn(Range visible, int steps) const {
    const int past_multiple = visible.end % widest_steps() / splits;
    return past_multiple < steps ? past_multiple : 0;
  }

  // Whether a step has any query from this row of its tile on.
  __host__ __device__ bool has_row(int step, int row) const {
    return step < head_steps() - group || (query_tiles - 1) * kTileQueries + row < mask.queries;
  }

  __host__ __device__ int sweeps() const { return kv_heads * splits * key_tiles; }
  __host__ __device__ int tasks_per_split() const {
    return order == Order::kFolded ? ceil_div(key_tiles, 2) : key_tiles;
  }
  __host__ __device__ int tasks() const { return kv_heads * splits * tasks_per_split(); }
  __host__ __device__ int sweeps_per_task() const { return order == Order::kFolded ? 2 : 1; }

  // region: fold
  // Folding pairs the first tile of keys with the last, the second with the last but one, and so
  // on, so that causal tasks cost the same. The long sweep runs from the last query to the
  // diagonal, and the short one back again. All of a head's tasks then want the same queries, and
  // add to the same sums, at the same time: L2 serves them however long the sequence is.
  __host__ __device__ Sweep sweep(int task, bool is_return) const {
    const bool by_head = order != Order::kLongestFirst;
    const int width = by_head ? tasks_per_split() : kv_heads * splits;
    const int position = by_head ? task % width : task / width;
    const int share = by_head ? task / width : task % width;
    const int kv_head = share / splits, split = share % splits;

    const int key_tile = is_return ? key_tiles - 1 - position : position;
    const Edges viewers = edges(key_tile);
    const Range visible = visible_steps(viewers);
    const bool is_padded = (key_tile + 1) * kTileKeys > mask.keys;
    const int steps = (visible.end - visible.begin - split + splits - 1) / splits;
    const int last_step = visible.end - 1 - split;
    const bool is_unpaired = is_return && key_tile == position;
    return {.kv_head = kv_head,
            .key_tile = key_tile,
            .first_step = is_return ? last_step - (steps - 1) * splits : last_step,
            .stride = is_return ? splits : -splits,
            .steps = is_unpaired ? 0 : steps,
            .turn = order == Order::kByHead ? turn(visible, steps) : 0,
            .sequence = mask.sequence_of(key_tile * kTileKeys),
            .clear = {is_padded ? kEndless : viewers.last.begin, viewers.first.end}};
  }
  // endregion: fold
};
