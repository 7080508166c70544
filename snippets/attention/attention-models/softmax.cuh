// The ladder's online softmax, extended to FP16, a soft cap, windows and rows that see no key.
#pragma once

#include <cstdint>

#include "../attention-hopper/softmax.cuh"
#include "arguments.cuh"
#include "rounded_pairs.cuh"
#include "scores.cuh"
#include "wgmma.cuh"

// A weight is exp2(scale_log2 * x), where x is factor * score, or with a cap the tanh of that.
// scale_log2 is positive, so that it keeps the order of the scores, and -inf.
struct Scaling {
  float factor, scale_log2;
  bool is_capped, changes_scores;

  static Scaling of(float scale, float cap) {
    if (cap != 0) return {scale / cap, cap * kLog2E, true, true};
    if (scale == 0) return {0, 1, false, true};
    return {scale < 0 ? -1.f : 1.f, std::abs(scale) * kLog2E, false, scale < 0};
  }

  template <int kScores>
  __device__ void apply(float (&scores)[kScores]) const {
    if (!changes_scores) return;
    apply_sign(scores, factor);
    if (is_capped) apply_tanh(scores);
  }
};

// The sum of a row's weights, and the score that has the weight 1.
struct alignas(8) RowTotal {
  float reference, sum;

  __device__ float inverse_sum() const { return sum == 0 ? 0 : __fdividef(1, sum); }
  __device__ float log_sum_exp(float scale_log2) const {
    return fmaf(reference, scale_log2 * (1 / kLog2E), __logf(sum));
  }
};

template <typename Format, int kScores>
struct MaskedSoftmax : OnlineSoftmax<kScores> {
  // kNoReference is far from 0, so its warp redoes each block until the row has met a key.
  __device__ void start(float (&scores)[kScores]) {
    for (int half = 0; half < 2; ++half) {
      this->reference[half] = fmaxf(quad_max(this->lane_max(scores, half)), kNoReference);
      this->sum[half] = 0;
    }
    this->choose_offsets(scores);
  }

  __device__ bool block_is_too_heavy() const {
    constexpr float kHeaviest = kIsFp16<Format> ? 0x1p15f : 0x1p20f;
    return __any_sync(~0u, !(this->block_sum[0] + this->block_sum[1] < kHeaviest));
  }

  __device__ RowTotal total(int half) const {
    return {this->reference[half], quad_sum(this->sum[half])};
  }
};
