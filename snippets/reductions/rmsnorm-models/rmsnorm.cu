// RMSNorm of BF16 or FP16 rows of any width up to 262144, at any stride. Needs sm_90 or later.
#include "../rmsnorm/rms.cuh"
#include "row_team/launch.cuh"

// region: kernel
// No pointer is __restrict__: the kernel before may write any of them until begin() returns.
template <typename Share>
__global__ void __maxnreg__(Share::kRegisters)
    rmsnorm_rows_kernel(const Rows rows, const RowPlan plan, const void* weight, float epsilon) {
  const typename Share::template Reducer<Sum> reduce{};
  const Share share(rows);
  const auto* own_weight = share.start_in(static_cast<const typename Share::One*>(weight));
  if (Share::Team::row() == 0) share.prefetch(own_weight);
  share.begin(rows, plan);

  // The weights first: else the compiler starts their loads only once `x` has arrived.
  const auto weights = share.load(own_weight, 0.0f);
  auto x = share.load_input(0.0f);
  const float squares = reduce(sum_of_squares(x));
  const float scale = inverse_rms(squares, rows.cols, epsilon);

#pragma unroll
  for (auto& pack : x.packs)
    pack = unpack_again(pack);
  share.store([&](int i) { return x[i] * scale * weights[i]; });
}
// endregion: kernel

struct RmsNormRows {
  static constexpr int kInputs = 1;

  template <typename Share>
  static auto instance() {
    return rmsnorm_rows_kernel<Share>;
  }
};

// region: launcher
// Strides count elements. `y` may be `x`, and must not overlap an input in any other way.
extern "C" cudaError_t rmsnorm_rows(const void* x, const void* weight, void* y, ElementType type,
                                    int64_t rows, int64_t cols, int64_t x_stride, int64_t y_stride,
                                    float epsilon, cudaStream_t stream) {
  // endregion: launcher
  REQUIRE(weight && aligned_for<uint16_t>(weight), "the weight's address is null or odd");
  REQUIRE(epsilon >= 0, "epsilon is negative");
  return launch_teams<RmsNormRows>({x, y, rows, cols, x_stride, y_stride}, type,
                                   aligned_for<Bf16x8>(weight), stream, weight, epsilon);
}
