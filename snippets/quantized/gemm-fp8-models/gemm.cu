// The FP8 GEMM of a linear layer, for any shape. Needs sm_90a.
//
//   C[i, j] = scale_a[i] * scale_b[j] * dot(A[i], B[j]) + bias[j]
//
// A is M x K and B is N x K in E4M3, and C is M x N in BF16. Their rows are contiguous, and strides
// count elements. The bias may be null. Sums are promoted to FP32 after every 128 products, as
// torch._scaled_mm does by default.
#include "fp8_gemm/launch.cuh"
#include "row_scales.cuh"

// region: launcher
extern "C" cudaError_t gemm_fp8_any(const E4m3* a, const E4m3* b, const float* scale_a,
                                    const float* scale_b, const __nv_bfloat16* bias,
                                    __nv_bfloat16* c, int64_t m, int64_t n, int64_t k,
                                    int64_t a_stride, int64_t b_stride, int64_t c_stride,
                                    cudaStream_t stream) {
  if (m == 0) return cudaSuccess;  // An empty batch.
  REQUIRE(scale_a && scale_b, "both operands need scales");
  return launch_any<RowScales>({a, b, c, m, n, k, a_stride, b_stride, c_stride},
                               RowScaleSource{scale_a, scale_b, bias}, stream);
}
// endregion: launcher
