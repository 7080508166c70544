// The GEMM of a linear layer, for any shape: C = A B^T + bias + residual, summed in FP32 and
// rounded once. A is M x K, B is N x K and C is M x N. Needs sm_90a. Compile with FP16 for __half.
//
// Strides count elements. A and B may both be contiguous along K, as in the forward pass; B along
// N, as for the input's gradient; or A along M and B along N, as for the weights' gradient. The
// bias has N values. It and the residual may be null, and the residual may be C itself.
#include "dispatch.cuh"

#ifdef FP16
using Value = __half;
#define GEMM gemm_any_fp16
#else
using Value = __nv_bfloat16;
#define GEMM gemm_any_bf16
#endif

// region: launcher
extern "C" cudaError_t GEMM(const Value* a, const Value* b, const Value* bias,
                            const Value* residual, Value* c, int64_t m, int64_t n, int64_t k,
                            int64_t a_stride_m, int64_t a_stride_k, int64_t b_stride_n,
                            int64_t b_stride_k, int64_t residual_stride, int64_t c_stride,
                            cudaStream_t stream) {
  const Operands<Value> operands = {.tokens = {a, m, k, a_stride_m, a_stride_k},
                                    .weights = {b, n, k, b_stride_n, b_stride_k},
                                    .output = {c, m, n, c_stride, 1},
                                    .residual = {residual, m, n, residual_stride, 1},
                                    .bias = bias};
  return launch_any(operands, stream);
}
// endregion: launcher
