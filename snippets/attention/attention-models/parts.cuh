// How the work is cut up. Plain arithmetic, for host and device.
//
// A *pack* is some query heads that share K and V. A *tile* is a run of one sequence's queries in
// every head of a pack. A *part* is a tile with all the keys that it sees, or with a split of them.
// Queries and keys are numbered along the tensors' token axes, not within their sequence.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "../attention-hopper/schedule.cuh"
#include "divisor.cuh"
#include "grid.cuh"
#include "range.cuh"

constexpr int kConsumerRows = 64;  // One wgmma's.

// How many keys a query sees on either side of the one at which it stands.
struct Band {
  int before, after;

  __host__ __device__ Range around(int key) const { return {key - before, key + after + 1}; }
};

struct Part {
  int blocks;   // Of keys. 0 means that there is no such part.
  Range clear;  // The blocks that need no mask.
  int split;
  int query_batch, key_batch;  // On the batch axes.
  int first_head, kv_head;
  int first_query;     // Tiles are aligned to the sequence's end, so this may lie before
  int sequence_begin;  // its first query. The partial tile is then the cheapest causal one.
  int diagonal;        // Query i stands at key i + diagonal.
  Range keys;
};

struct Parts {
  const int32_t *query_starts, *key_starts, *key_lengths;
  int batch, queries, keys;
  Band band;
  int pack_heads;
  int section_packs;  // See Schedule.
  Divisor group;      // Query heads that share one head of K and V.
  Divisor packs;      // Per sequence.
  Divisor tile_queries, splits;

  __host__ __device__ int count() const {
    const int slots = query_starts ? tile_queries.quotient(queries) + batch
                                   : batch * tile_queries.quotient_up(queries);
    return slots * packs.value() * splits.value();
  }

  // Sequences that lie end to end need no prefix sum over their tiles. This gives each enough
  // slots, of which at most one stays empty.
  __host__ __device__ int first_slot(int sequence) const {
    return tile_queries.quotient(query_starts[sequence]) + sequence;
  }

  __host__ __device__ Range keys_of(int sequence) const {
    const int begin = key_starts ? key_starts[sequence] : 0;
    if (key_lengths) return {begin, begin + key_lengths[sequence]};
    return {begin, key_starts ? key_starts[sequence + 1] : keys};
  }

  template <int kBlockKeys>
  __host__ __device__ Part at(int index) const {
    Part part = {};
    part.split = splits.remainder(index);
    int tile = splits.quotient(index), sequence = 0;
    Range own = {0, queries};
    if (query_starts) {
      const int slot = packs.quotient(tile);
      sequence = last_that_passes(batch, [&](int each) { return first_slot(each) <= slot; });
      tile -= first_slot(sequence) * packs.value();
      own = {query_starts[sequence], query_starts[sequence + 1]};
    }
    const Schedule schedule = {.heads = (query_starts ? 1 : batch) * packs.value(),
                               .tiles_per_head = tile_queries.quotient_up(own.end - own.begin),
                               .section_heads = section_packs,
                               .longest_first = true};
    if (tile < 0 || tile >= schedule.tiles()) return part;

    const Tile place = schedule.tile(tile);
    sequence += packs.quotient(place.head);
    part.query_batch = query_starts ? 0 : sequence;
    part.key_batch = key_starts ? 0 : sequence;
    part.first_head = packs.remainder(place.head) * pack_heads;
    part.kv_head = group.quotient(part.first_head);
    part.first_query = own.end - (schedule.tiles_per_head - place.position) * tile_queries.value();
    part.sequence_begin = own.begin;
    const Range all_keys = keys_of(sequence);
    part.diagonal = all_keys.end - own.end;
    choose_keys<kBlockKeys>(part, all_keys);
    return part;
  }

  // A part without keys still gets one block, wholly masked, so that its rows are written.
  template <int kBlockKeys>
  __host__ __device__ void choose_keys(Part& part, Range all_keys) const {
    const Range top = band.around(greater(part.first_query, part.sequence_begin) + part.diagonal);
    const Range bottom = band.around(part.first_query + tile_queries.value() - 1 + part.diagonal);
    const int begin = greater(top.begin, all_keys.begin);
    const int end = greater(begin, lesser(bottom.end, all_keys.end));
    const int blocks = ceil_div(end - begin, kBlockKeys);
    const int first = splits.quotient(blocks * part.split);
    const int last = splits.quotient(blocks * (part.split + 1));
    part.blocks = greater(last - first, 1);
    part.keys = {begin + first * kBlockKeys, lesser(begin + last * kBlockKeys, end)};
    part.clear = {ceil_div(greater(bottom.begin - part.keys.begin, 0), kBlockKeys),
                  (lesser(top.end, part.keys.end) - part.keys.begin) / kBlockKeys};
  }
};

// A short last block lies at the end of its buffer, behind rows of zeros.
struct KeyBlock {
  int first_key, padding;
};

template <int kBlockKeys>
__host__ __device__ KeyBlock key_block(Range keys, int block) {
  const int first_key = keys.begin + block * kBlockKeys;
  return {first_key, greater(first_key + kBlockKeys - keys.end, 0)};
}
