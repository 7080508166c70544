// Caps a wgmma accumulator of scores, and masks it at both ends of a row.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "range.cuh"

template <int kScores>
__device__ void apply_tanh(float (&scores)[kScores]) {
#pragma unroll
  for (int i = 0; i < kScores; ++i)
    asm("tanh.approx.f32 %0, %0;" : "+f"(scores[i]));
}

// A bit for each of the lane's scores in one row, which is set for those left of `column`.
__device__ inline uint32_t scores_left_of(int column) {
  const int from_lane = min(max(column - 2 * static_cast<int>(threadIdx.x % 4), 0), 128);
  return (uint64_t{1} << (from_lane / 8 * 2 + min(from_lane % 8, 2))) - 1;
}

// Hides the other columns of one of the lane's rows. One R2P instruction turns several bits into
// predicates, so this costs about one instruction for each score, where comparing would cost three.
template <int kScores>
__device__ void keep_columns(float (&scores)[kScores], int half, Range columns) {
  static_assert(kScores <= 64, "a row's bits must fit in one word");
  const uint32_t kept = scores_left_of(columns.end) & ~scores_left_of(columns.begin);
#pragma unroll
  for (int bit = 0; bit < kScores / 2; ++bit)
    if (!(kept & 1u << bit)) scores[bit / 2 * 4 + 2 * half + bit % 2] = -INFINITY;
}

// Stands in for -inf as the reference of a row that has seen no key, so -inf - -inf cannot occur.
constexpr float kNoReference = -FLT_MAX;
