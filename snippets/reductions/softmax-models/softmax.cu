// The softmax of BF16 or FP16 rows of any width up to 262144, at any stride. Needs sm_90 or later.
#include "../softmax/max_and_sum.cuh"
#include "row_team/launch.cuh"

// A whole warp finds the maximum of integers in one instruction. Floats order as integers do, once
// the negative ones have all but their sign flipped.
__device__ inline float max_of_warp(float value) {
  const auto flip = [](int bits) { return bits ^ (bits >> 31 & INT32_MAX); };
  return __int_as_float(flip(__reduce_max_sync(0xffffffff, flip(__float_as_int(value)))));
}

// With the maximum settled first, a lane rescales once instead of at each exchange.
template <int kLanes>
__device__ MaxAndSum::Value reduce_lanes(MaxAndSum, MaxAndSum::Value own) {
  const float max =
      kLanes == kWarpLanes ? max_of_warp(own.max) : reduce_lanes<kLanes>(Max{}, own.max);
  return {max, reduce_lanes<kLanes>(Sum{}, own.sum * exp_below(own.max, max))};
}

// region: kernel
template <typename Share>
__global__ void __maxnreg__(Share::kRegisters)
    softmax_rows_kernel(const Rows rows, const RowPlan plan) {
  const typename Share::template Reducer<MaxAndSum> reduce{};
  const Share share(rows);
  share.begin(rows, plan);

  const auto x = share.load_input(-INFINITY);
  auto own = MaxAndSum::identity();
  own.max = fmaxf(own.max, x.max());
  // Taken from the thread's own maximum and kept, so that each is computed once.
  float exponentials[Share::kSize];
#pragma unroll
  for (int i = 0; i < Share::kSize; ++i) {
    exponentials[i] = exp_below(x[i], own.max);
    own.sum += exponentials[i];
  }
  const auto row = reduce(own);

  const float scale = __fdividef(exp_below(own.max, row.max), row.sum);
  share.store([&](int i) { return exponentials[i] * scale; });
}
// endregion: kernel

struct SoftmaxRows {
  static constexpr int kInputs = 1;

  template <typename Share>
  static auto instance() {
    return softmax_rows_kernel<Share>;
  }
};

// region: launcher
// Strides count elements. `y` may be `x`, and must not overlap it in any other way.
extern "C" cudaError_t softmax_rows(const void* x, void* y, ElementType type, int64_t rows,
                                    int64_t cols, int64_t x_stride, int64_t y_stride,
                                    cudaStream_t stream) {
  // endregion: launcher
  return launch_teams<SoftmaxRows>({x, y, rows, cols, x_stride, y_stride}, type,
                                   /*others_are_aligned=*/true, stream);
}
