// The warpgroup that holds Q in registers, and turns each page into 64 x 64 softmax weights.
#pragma once

#include "exp2_sfu.cuh"
#include "ldmatrix.cuh"
#include "mbarrier_bounded.cuh"
#include "stage_ring.cuh"
#include "tma.cuh"
#include "wgmma.cuh"
#include "wgmma_store_tma.cuh"
#include "wide_layout.cuh"

// The weights of a page are handed over after this many steps of the next page's Q K^T.
#ifndef HANDOVER_STEPS
#define HANDOVER_STEPS 30
#endif

static_assert(1 <= HANDOVER_STEPS && HANDOVER_STEPS <= kSteps);

namespace wide {

using Queries = uint32_t[kRegisterSteps][4];
using Scores = float[kPageTokens / 2];

__device__ inline void sync_scorer() { asm volatile("bar.sync 1, 128;" ::: "memory"); }

// Moves Q out of its stage: into registers, but for its end.
__device__ inline void take_queries(Queries& q, Shared& shared, StageRing<kStages>& ring) {
  const auto& tile = reinterpret_cast<const QueryTile<kRows>&>(shared.pages[ring.stage]);
  const int row = threadIdx.x / 32 * 16 + threadIdx.x % 16, half = threadIdx.x / 16 % 2;
  const auto chunk = [&](int step) {
    return reinterpret_cast<const uint4*>(tile[step / 4][row]) + ((step % 4 * 2 + half) ^ row % 8);
  };
  mbarrier_wait_or_trap(&shared.loaded[ring.stage], ring.parity);
#pragma unroll
  for (int step = kRegisterSteps; step < kSteps; ++step)
    shared.query_end[step - kRegisterSteps][half][row] = *chunk(step);
#pragma unroll
  for (int step = 0; step < kRegisterSteps; ++step)
    ldmatrix_x4(q[step], chunk(step));
  fence_async_proxy();  // wgmma reads the end.
  sync_scorer();
  mbarrier_arrive(&shared.weighed[ring.stage]);
  ring.advance();
}

__device__ inline void hide_tail(Scores& scores, const Parameters& p, int tokens_left) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int row = Tile{kRows}.first_row() + upper_row() + 8 * half;
    const uint64_t visible = visible_slots(p, row, tokens_left) >> threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < kPageTokens / 2; ++i)
      if (i / 2 % 2 == half && !(visible >> (i / 4 * 8 + i % 2) & 1)) scores[i] = -INFINITY;
  }
}

// One of a lane's two rows, which it shares with three other lanes.
struct Row {
  float reference = kNoReference;  // A score, not yet scaled.
  float sum = 0;
  float correction;  // For the output so far.

  // Replaces the row's scores by their weights.
  __device__ void weigh(Scores& scores, int half, float scale_log2) {
    float top = -INFINITY;
#pragma unroll
    for (int i = 2 * half; i < kPageTokens / 2; i += 4)
      top = fmaxf(top, fmaxf(scores[i], scores[i + 1]));
    top = fmaxf(top, __shfl_xor_sync(~0u, top, 1));
    top = fmaxf(top, __shfl_xor_sync(~0u, top, 2));
    const bool raise = (top - reference) * scale_log2 > kLargestExponent;
    correction = raise ? exp2_sfu((reference - top) * scale_log2) : 1;
    reference = raise ? top : reference;
    sum *= correction;
    // Subtract, then scale. One FMA would leave the rounding error of a huge scaled maximum.
#pragma unroll
    for (int i = 2 * half; i < kPageTokens / 2; i += 4) {
      scores[i] = exp2_sfu((scores[i] - reference) * scale_log2);
      scores[i + 1] = exp2_sfu((scores[i + 1] - reference) * scale_log2);
      sum += scores[i] + scores[i + 1];
    }
  }

  // Folds the division by the sum into the last weights and correction.
  __device__ void finish(Scores& weights, int half, RowNote* notes) {
    sum += __shfl_xor_sync(~0u, sum, 1);
    sum += __shfl_xor_sync(~0u, sum, 2);
    const float inverse = inverse_or_zero(sum);
    correction *= inverse;
#pragma unroll
    for (int i = 2 * half; i < kPageTokens / 2; i += 4)
      weights[i] *= inverse, weights[i + 1] *= inverse;
    if (notes) {
      notes[upper_row() + 8 * half].reference = reference;
      notes[upper_row() + 8 * half].sum = sum;
    }
  }
};

__device__ inline void store_weights(Page& page, const Scores& weights) {
  const int row = threadIdx.x / 32 * 16 + threadIdx.x % 16;
#pragma unroll
  for (int step = 0; step < kPageTokens / 16; ++step) {
    const int chunk = 2 * step + threadIdx.x / 16 % 2;
    stmatrix_bf16(&page[row / 8][kWeightAtom][row % 8][(chunk ^ row % 8) * 8], weights + 8 * step);
  }
}

__device__ inline void score_piece(Shared& shared, const Parameters& p, Piece piece,
                                   StageRing<kStages>& ring) {
  int tokens_left = p.batch.tokens_of(piece.sequence) - piece.begin * kPageTokens;
  Queries q;
  take_queries(q, shared, ring);
  const uint64_t query_end =
      wgmma_descriptor(shared_address(shared.query_end), sizeof(shared.query_end[0][0]),
                       8 * sizeof(uint4), WgmmaSwizzle::kNone);
  Row rows[2];
#pragma unroll 1
  for (int page = piece.begin; page < piece.end; ++page, tokens_left -= kPageTokens) {
    // The shuffle changes no value, but lets the 36 descriptors be made in uniform registers.
    const uint64_t keys = describe(shared.pages[__shfl_sync(~0u, ring.stage, 0)], 0);
    Scores scores;
    mbarrier_wait_or_trap(&shared.loaded[ring.stage], ring.parity);
    wgmma_fence();
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      const uint64_t columns = advance_descriptor(keys, step / 4 * sizeof(Atom) + step % 4 * 32);
      if (const int rest = step - kRegisterSteps; rest < 0)
        wgmma<WgmmaBf16>(scores, q[step], columns, step > 0);
      else
        wgmma<WgmmaBf16>(scores, advance_descriptor(query_end, rest * sizeof(shared.query_end[0])),
                         columns, true);
      // Held back until now, P V of the last page runs during the softmax of this one.
      if (step + 1 == HANDOVER_STEPS && page > piece.begin)
        mbarrier_arrive(&shared.weighed[ring.previous_stage()]);
    }
    wgmma_commit();
    wgmma_wait<0>();
    pin_registers(scores);
    sync_scorer();  // Every warp reads the whole page, so none may write to it any sooner.

    if (needs_mask(p, tokens_left)) hide_tail(scores, p, tokens_left);
    rows[0].weigh(scores, 0, p.scale_log2);
    rows[1].weigh(scores, 1, p.scale_log2);
    if (page + 1 == piece.end) {
      RowNote* notes = destination_of(p, Tile{kRows}, piece).notes;
      rows[0].finish(scores, 0, notes);
      rows[1].finish(scores, 1, notes);
    }
    store_weights(shared.pages[ring.stage], scores);
    shared.corrections[ring.stage][threadIdx.x / 4] = {rows[0].correction, rows[1].correction};
    fence_async_proxy();  // wgmma reads the weights.
    ring.advance();
  }
  mbarrier_arrive(&shared.weighed[ring.previous_stage()]);
}

}  // namespace wide
