// Which queries see which keys. Plain arithmetic, for host and device.
//
// Sequences that lie end to end count as one, whose mask keeps them apart. So tiles ignore their
// borders, and nothing else needs to know of them.
#pragma once

#include <cstdint>

#include "../attention-models/range.cuh"

constexpr int kEndless = 1 << 26;  // Further than any two tokens lie apart.

// What is left of a range on the token's side of a border between sequences.
__host__ __device__ constexpr Range beside(int token, Range range, int border) {
  return {border <= token ? greater(range.begin, border) : range.begin,
          border <= token ? range.end : lesser(range.end, border)};
}

struct Mask {
  int queries, keys;
  Range viewers_of_0;     // Every further key moves them on by one query.
  const int32_t* starts;  // Of the sequences that lie end to end, or null.
  int sequences;          // 1 without starts.

  __host__ __device__ int sequence_of(int token) const {
    return last_that_passes(sequences, [&](int each) { return starts[each] <= token; });
  }

  // The key's viewers but for the sequences. They may reach past the queries at both ends.
  // No query sees the zeros that pad the last tile.
  __host__ __device__ Range band_of(int key) const {
    return {key < keys ? key + viewers_of_0.begin : kEndless, key + viewers_of_0.end};
  }

  __host__ __device__ Range within_sequence(int token, Range range) const {
    if (!starts) return range;
    const int sequence = sequence_of(token);
    return {greater(range.begin, starts[sequence]), lesser(range.end, starts[sequence + 1])};
  }

  __host__ __device__ Range viewers(int key) const { return within_sequence(key, band_of(key)); }

  // The zeros that pad the last tile of queries borrow the last one's keys, so as to have some.
  __host__ __device__ Range seen_by(int query) const {
    query = lesser(query, queries - 1);
    return within_sequence(query, {greater(query + 1 - viewers_of_0.end, 0),
                                   lesser(query + 1 - viewers_of_0.begin, keys)});
  }
};
