// What the MLA kernels agree on: sizes, the layout of a page, parameters, and where results go.
// A row is one head of one query token. The grid is (tile of rows, worker), with a block on each
// SM.
#pragma once

#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cfloat>
#include <cstdint>

#include "shares.cuh"
#include "wgmma.cuh"

constexpr int kKeyDim = 576, kValueDim = 512;
constexpr int kAtomTokens = 8, kAtomColumns = 64;  // The unit of the 128-byte swizzle.
constexpr int kAtoms = kKeyDim / kAtomColumns, kBands = kPageTokens / kAtomTokens;
constexpr int kSteps = kKeyDim / 16;       // The wgmmas of one Q K^T.
constexpr int kRowChunks = kValueDim / 8;  // Of 16 bytes, in a row of results.

// A row's weights are 2^((score - reference) * scale_log2). Weights of up to 2^8 do no harm, and a
// reference that stays put saves rescaling the output.
constexpr float kLargestExponent = 8;
constexpr float kNoReference = -FLT_MAX;  // Not -inf, which a hidden token would turn into NaN.

using Atom = __nv_bfloat16[kAtomTokens][kAtomColumns];
using Band = Atom[kAtoms];  // Eight whole tokens, which are contiguous in the cache too.
using Page = Band[kBands];
template <int kRows>
using QueryTile = __nv_bfloat16[kAtoms][kRows][kAtomColumns];

// Goes with a row of a piece that has to be merged. The row is kept in FP16, which has three more
// bits than the output, in units that bring it within range.
struct alignas(16) RowNote {
  float reference, sum;
  float units[2];  // For each half of the columns.
};

__device__ inline float unit_for(float largest) { return fmaxf(largest * 0x1p-15f, FLT_MIN); }

struct Parameters {
  CUtensorMap cache_map, query_map;
  const __nv_bfloat16* cache;
  const int* page_ids;
  uint4* o;
  Team* teams;     // Two for each block.
  uint4* parts;    // [slot, tile, row of the tile, chunk]
  RowNote* notes;  // [slot, tile, row of the tile]
  Batch batch;
  Costs costs;
  int heads, queries, rows;
  uint32_t table_entries, cache_pages;
  float scale_log2;
};

// The team that a block joins, and the one that it leads. The size is 0 if there is none.
__device__ inline Team* teams_of_block(const Parameters& p) {
  return p.teams + 2 * (blockIdx.y * gridDim.x + blockIdx.x);
}

// What a block knows of its work, in shared memory.
struct Plan {
  Shares shares;
  Piece first;

  __device__ Piece next(const Parameters& p, Piece last) const {
    return shares.next(p.batch, blockIdx.y, last);
  }
};

// For the page's columns from this atom on: K-major as keys or weights, and transposed as values.
__device__ inline uint64_t describe(const Page& page, int atom) {
  return wgmma_descriptor(shared_address(page[0][atom]), sizeof(Atom), sizeof(Band),
                          WgmmaSwizzle::k128B);
}

// A band's copy starts this many rows before the band, where TMA reads nothing and writes zeros.
// So the unused slots of a last page cost no bandwidth, and may hold NaN.
__device__ inline int unused_slots(int band, int tokens) {
  return min(max((band + 1) * kAtomTokens - tokens, 0), kAtomTokens);
}

// A bit for each slot of a page that the row may see, given the tokens left from this page on.
__device__ inline uint64_t visible_slots(const Parameters& p, int row, int tokens_left) {
  // The newest tokens are the queries themselves, and each is hidden from those before it.
  const int hidden = p.queries == 1 ? 0 : max(p.queries - 1 - row / p.heads, 0);
  const int seen = max(tokens_left - hidden, 0), tokens = min(tokens_left, kPageTokens);
  const uint64_t bits = seen >= kPageTokens ? ~0ull : (1ull << seen) - 1;
  // The tokens of a band that is not full lie at its end.
  const int band = (tokens - 1) / kAtomTokens;
  const uint64_t moved = bits & ~0ull << band * kAtomTokens;
  return (bits ^ moved) | moved << unused_slots(band, tokens);
}

__device__ inline bool needs_mask(const Parameters& p, int tokens_left) {
  return tokens_left < kPageTokens + p.queries - 1;
}

// This block's rows.
struct Tile {
  int height;

  __device__ int first_row() const { return blockIdx.x * height; }
  __device__ int rows(const Parameters& p) const { return min(height, p.rows - first_row()); }
  __device__ uint4* output(const Parameters& p, int sequence) const {
    return p.o + (int64_t{sequence} * p.rows + first_row()) * kRowChunks;
  }
  __device__ int slot_row(int slot) const { return (slot * gridDim.x + blockIdx.x) * height; }
};

// Where a tile's results go. Only a piece that is less than its sequence has notes.
struct Destination {
  uint4* chunks;
  RowNote* notes;
};

__device__ inline Destination destination_of(const Parameters& p, Tile tile, Piece piece) {
  if (piece.begin == 0 && piece.end == p.batch.pages_of(piece.sequence))
    return {tile.output(p, piece.sequence), nullptr};
  const int row = tile.slot_row(Team::slot_of(blockIdx.y, piece.begin == 0));
  return {p.parts + row * kRowChunks, p.notes + row};
}

// A row that sees no token gives zeros.
__device__ inline float inverse_or_zero(float sum) { return sum == 0 ? 0 : __fdividef(1, sum); }

// Rounds to FP16 for a part, and to BF16 for the output.
template <bool kIsPart>
__device__ uint32_t round_two(float low, float high) {
  uint32_t pair;
  if constexpr (kIsPart)
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  else
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

// The largest of a warp's values, none of which is negative. Their bits are ordered as they are.
__device__ inline float largest_in_warp(float value) {
  return __uint_as_float(__reduce_max_sync(~0u, __float_as_uint(value)));
}
