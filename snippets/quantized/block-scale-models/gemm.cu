// DeepSeek's block-scaled FP8 GEMM, for any shape: C = A B^T. Needs sm_90a.
//
// A is M x K and B is N x K in E4M3, and C is M x N in BF16. With quotients rounded up, a_scales is
// K / 128 x M and b_scales is N / 128 x K / 128, as DeepGEMM keeps them. The rows of all five are
// contiguous, and strides count elements.
#include "block_scales.cuh"

// region: launcher
extern "C" cudaError_t gemm_block_scaled_any(const E4m3* a, const E4m3* b, const float* a_scales,
                                             const float* b_scales, __nv_bfloat16* c, int64_t m,
                                             int64_t n, int64_t k, int64_t a_stride,
                                             int64_t b_stride, int64_t a_scales_stride,
                                             int64_t b_scales_stride, int64_t c_stride,
                                             cudaStream_t stream) {
  if (m == 0) return cudaSuccess;  // An empty batch.
  REQUIRE(a_scales && b_scales, "both operands need scales");
  REQUIRE(k <= kScaleBlock || (a_scales_stride >= 0 && a_scales_stride % 4 == 0),
          "rows of a_scales must lie a multiple of 16 bytes apart");
  return launch_any<BlockScales>(
      {a, b, c, m, n, k, a_stride, b_stride, c_stride},
      BlockScaleSource{a_scales, b_scales, a_scales_stride, b_scales_stride}, stream);
}
// endregion: launcher
