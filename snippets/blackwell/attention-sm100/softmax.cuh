// The softmax of one tile, by four warps. A thread holds a whole row, so nothing is shuffled.
#pragma once

#include "exp2_packed.cuh"
#include "exp2_sfu.cuh"
#include "instructions.cuh"
#include "layout.cuh"

// A row keeps its reference until a score is this much higher, in units of log2.
#ifndef RESCALE_THRESHOLD
#define RESCALE_THRESHOLD 8
#endif
// One pair of exponentials in this many avoids the special function unit. 0 leaves all on it.
#ifndef POLYNOMIAL_EVERY
#define POLYNOMIAL_EVERY 4
#endif

namespace attention {

// Keys from `end` on get -inf. Returns the largest score.
__device__ inline float read_scores(float (&scores)[kRows], uint32_t address, int end) {
#pragma unroll
  for (int first = 0; first < kRows; first += kLoadColumns)
    tmem_load(reinterpret_cast<float (&)[kLoadColumns]>(scores[first]), address + first);
  if (end < kRows) {
#pragma unroll
    for (int key = 0; key < kRows; ++key)
      if (key >= end) scores[key] = -INFINITY;
  }
  float largest = scores[0];
#pragma unroll
  for (int key = 1; key < kRows; ++key)
    largest = fmaxf(largest, scores[key]);
  return largest;
}

// region: weights
// Writes P in BF16, and returns the sum of the row's weights.
__device__ inline float write_weights(uint32_t address, float (&scores)[kRows], float reference,
                                      float scale_log2) {
  constexpr int kEvery = POLYNOMIAL_EVERY ? POLYNOMIAL_EVERY : kRows, kVector = 8;
  float2 sums = {0, 0};
#pragma unroll
  for (int key = 0; key < kRows; key += 2) {
    // The difference is exact for the scores that count, however large they are.
    const float2 below = __fadd2_rn({scores[key], scores[key + 1]}, both(-reference));
    const float2 x = __fmul2_rn(below, both(scale_log2));
    const bool in_software = key / 2 % kEvery == kEvery - 1;
    const float2 weights = in_software ? exp2_packed<3>(x) : float2{exp2_sfu(x.x), exp2_sfu(x.y)};
    sums = __fadd2_rn(sums, weights);
    scores[key] = weights.x;
    scores[key + 1] = weights.y;
    if (const int first = key + 2 - kVector; first % kVector == 0)
      tmem_store(address + first / 2, round_to_bf16(&scores[first]));
  }
  tmem_wait_for_stores();
  return sums.x + sums.y;
}
// endregion: weights

template <int kDim>
__device__ void softmax(Shared<kDim>& shared, const Problem& problem, uint32_t tmem, Work work,
                        int tile) {
  const int row = threadIdx.x % kRows, query = work.first_query + tile * kRows + row;
  const uint32_t lanes = tmem + accumulator_offset(warp_index() % 4, 0);
  const float scale_log2 = problem.scale * 1.44269504f;
  float reference = 0, sum = 0;  // The reference is the score, not yet scaled, whose weight is 1.
  for (int step = 0; step < work.steps; ++step) {
    mbarrier_wait_or_trap(&shared.scored[tile], step % 2);
    tcgen05_fence_after_sync();
    __syncwarp();  // The whole warp loads together.
    float scores[kRows];
    const int end = problem.key_end(query) - step * kRows;
    const float largest = read_scores(scores, lanes + s_column(tile), end);

    // region: conditional
    // Every row sees key 0, so the reference is finite from the first step on.
    const float growth = step == 0 ? 0 : (largest - reference) * scale_log2;
    const bool has_outgrown = growth > RESCALE_THRESHOLD;
    if (step == 0 || has_outgrown) reference = largest;
    const float correction = has_outgrown ? exp2_sfu(-growth) : 1;
    shared.corrections[tile][row] = correction;
    tcgen05_fence_before_sync();  // Passes on that the last step's MMAs have written O.
    mbarrier_arrive(&shared.decided[tile]);
    // endregion: conditional

    __syncwarp();
    sum = sum * correction + write_weights(lanes + p_column(tile), scores, reference, scale_log2);
    tcgen05_fence_before_sync();  // The loads and stores come before the next MMAs.
    mbarrier_arrive(&shared.weighted[tile]);
  }
  shared.inverse_sums[tile][row] = 1 / sum;
  mbarrier_arrive(&shared.summed[tile]);
  if (problem.lse && query < problem.queries)
    problem.lse[int64_t{work.head} * problem.queries + query] =
        fmaf(reference, problem.scale, logf(sum));
}

}  // namespace attention
