// total = x + residual and y = RMSNorm(total), on BF16 or FP16 rows of any width up to 262144, at
// any stride. The sum is rounded before it is normalized. Needs sm_90 or later.
#include "../rmsnorm/rms.cuh"
#include "row_team/launch.cuh"

// Two rows are in flight. A block of 1024 threads has 64 registers for each.
template <typename Share>
constexpr int kRegistersForTwoRows = std::min(Share::kRegisters + Share::kSize / 2, 64);

// Two values at a time, which rounds as an FP32 sum would and needs no registers for one.
template <typename Pair, typename Pack>
__device__ void add_to(Pack& sum, const Pack& other) {
#pragma unroll
  for (int i = 0; i < kPackSize / 2; ++i) {
    Pair& pair = reinterpret_cast<Pair&>(sum.pairs[i]);
    pair = __hadd2(pair, reinterpret_cast<const Pair&>(other.pairs[i]));
  }
}

// region: kernel
// `rows` leads from x to y, and `residual_rows` from the residual to the total.
template <typename Share>
__global__ void __maxnreg__(kRegistersForTwoRows<Share>)
    add_rmsnorm_rows_kernel(const Rows rows, const RowPlan plan, const Rows residual_rows,
                            const void* weight, float epsilon) {
  const typename Share::template Reducer<Sum> reduce{};
  const Share share(rows), residual_share(residual_rows);
  const auto* own_weight = share.start_in(static_cast<const typename Share::One*>(weight));
  if (Share::Team::row() == 0) share.prefetch(own_weight);
  residual_share.prefetch_input(residual_rows, plan);
  share.begin(rows, plan);

  // The weights load with the rows if there are registers for all three, and else after the sum.
  constexpr bool kHoldsThree = Share::kSize <= 2 * kPackSize;
  typename Share::Values weights;
  if (kHoldsThree) weights = share.load(own_weight, 0.0f);
  const auto x = share.load_input(0.0f);
  auto total = residual_share.load_input(0.0f);
#pragma unroll
  for (int i = 0; i < Share::kSize / kPackSize; ++i)
    add_to<typename Share::Pair>(total.packs[i], x.packs[i]);
  total.edge.value = __hadd(total.edge.value, x.edge.value);
  residual_share.store(total);
  if (!kHoldsThree) weights = share.load(own_weight, 0.0f);
  const float scale = inverse_rms(reduce(sum_of_squares(total)), rows.cols, epsilon);

#pragma unroll
  for (auto& pack : total.packs)
    pack = unpack_again(pack);
  share.store([&](int i) { return total[i] * scale * weights[i]; });
}
// endregion: kernel

struct AddRmsNormRows {
  static constexpr int kInputs = 2;

  template <typename Share>
  static auto instance() {
    return add_rmsnorm_rows_kernel<Share>;
  }
};

// region: launcher
// `y` has the stride of `x`, and may be `x`. So it is with `total` and `residual`. Arrays must not
// overlap in any other way.
extern "C" cudaError_t add_rmsnorm_rows(const void* x, const void* residual, const void* weight,
                                        void* y, void* total, ElementType type, int64_t rows,
                                        int64_t cols, int64_t x_stride, int64_t residual_stride,
                                        float epsilon, cudaStream_t stream) {
  // endregion: launcher
  const Rows residual_rows = {residual, total, rows, cols, residual_stride, residual_stride};
  RETURN_IF_ERROR(check_rows(residual_rows, type));
  REQUIRE(weight && aligned_for<uint16_t>(weight), "the weight's address is null or odd");
  REQUIRE(epsilon >= 0, "epsilon is negative");
  // A thread must hold the same columns of both, and rows are cut where the output's packs lie.
  REQUIRE((reinterpret_cast<uintptr_t>(y) - reinterpret_cast<uintptr_t>(total)) % kPackBytes == 0 &&
              (rows == 1 || (x_stride - residual_stride) % kPackSize == 0),
          "the rows of y and of total must be a multiple of 16 bytes apart");
  return launch_teams<AddRmsNormRows>({x, y, rows, cols, x_stride, x_stride}, type,
                                      aligned_for<Bf16x8>(weight, residual), stream, residual_rows,
                                      weight, epsilon);
}
