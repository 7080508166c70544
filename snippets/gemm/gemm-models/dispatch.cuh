// From the caller's operands to a plan, and its launch.
#pragma once

#include "choose.cuh"
#include "launch.cuh"

template <typename Element>
cudaError_t launch_any(const Operands<Element>& operands, cudaStream_t stream) {
  if (operands.output.rows == 0) return cudaSuccess;  // An empty batch.
  RETURN_IF_ERROR(check(operands));
  // The strides say which of a linear layer's three products this is.
  const auto& [tokens, weights, output, residual, bias] = operands;
  const Shape shape = {
      .m = output.rows,
      .n = output.columns,
      .k = tokens.columns,
      .tokens_transposed = !tokens.has_aligned_rows(),
      .weights_transposed = !tokens.has_aligned_rows() || !weights.has_aligned_rows(),
      .has_addends = bias || residual.data};
  REQUIRE(!shape.weights_transposed || weights.transposed().has_aligned_rows(),
          "if A is contiguous along M, B must be contiguous along N");
  const Gpu* gpu = nullptr;
  const auto kernel = linear_kernel<Design<Element, kMaxWidth, WgmmaMajor::kK, WgmmaMajor::kK>>;
  RETURN_IF_ERROR((describe_gpu<3 * kWarpgroupThreads, kSharedBytes>(&gpu, kernel)));
  return launch_plan(operands, shape, plan_for(shape, *gpu), stream);
}
