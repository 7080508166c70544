// Starts the kernel with a given plan.
#pragma once

#include <algorithm>

#include "cluster_launch.cuh"
#include "kernel.cuh"

template <typename Element>
cudaError_t describe_input(InputMaps* maps, const Matrix<Element>& matrix, WgmmaMajor major,
                           int tile_rows) {
  if (major == WgmmaMajor::kMN) {
    RETURN_IF_ERROR(matrix.transposed().describe(&maps->whole, kStepK));
    maps->last = maps->whole;
    return cudaSuccess;
  }
  const int last_rows = (matrix.rows - 1) % tile_rows + 1;
  RETURN_IF_ERROR(matrix.describe(&maps->last, last_rows));
  maps->whole = maps->last;
  const bool needs_both = last_rows < tile_rows && last_rows < matrix.rows;
  return needs_both ? matrix.describe(&maps->whole, tile_rows) : cudaSuccess;
}

template <typename D>
cudaError_t describe(Parameters* p, const Operands<typename D::Element>& operands) {
  const auto& [tokens, weights, output, residual, bias] = operands;
  const auto &left = p->swapped ? weights : tokens, &right = p->swapped ? tokens : weights;
  p->bias = reinterpret_cast<const uint16_t*>(bias);
  p->output = reinterpret_cast<uint16_t*>(const_cast<typename D::Element*>(output.data));
  p->output_stride = output.row_stride;
  p->has_residual = residual.data != nullptr;
  p->rows = left.rows;
  p->columns = right.rows;
  RETURN_IF_ERROR(describe_input(&p->left_maps, left, D::kLeftMajor, p->height()));
  RETURN_IF_ERROR(describe_input(&p->right_maps, right, D::kRightMajor, p->width / p->sharers));
  if (p->has_residual) RETURN_IF_ERROR(residual.describe(&p->residual_map, p->live_columns));
  return output.describe(&p->output_map, kStoreTokens);
}

template <typename D>
cudaError_t launch(const Operands<typename D::Element>& operands, const Plan& plan,
                   cudaStream_t stream) {
  Parameters p = {plan};
  RETURN_IF_ERROR(describe<D>(&p, operands));
  const int ring_bytes = std::max(p.stages * p.stage_bytes, p.split == 1 ? 0 : inbox_bytes(p));
  const ClusterGrid grid = {.blocks = dim3(p.sharers, p.split, p.clusters),
                            .threads = dim3(p.warpgroups * kWarpgroupThreads + kProducerThreads<D>),
                            .cluster = dim3(p.sharers, p.split),
                            .shared_bytes = size_t(p.ring_offset + ring_bytes)};
  RETURN_IF_ERROR(cudaFuncSetAttribute(linear_kernel<D>,
                                       cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes));
  return launch_dependent(linear_kernel<D>, grid, stream, p);
}

// Finds the kernel for the plan's width.
template <typename Element, WgmmaMajor kLeft, WgmmaMajor kRight, int kWidth = kMaxWidth>
cudaError_t launch_width(const Operands<Element>& operands, const Plan& plan, cudaStream_t stream) {
  if constexpr (has_width(kLeft != WgmmaMajor::kK, kRight != WgmmaMajor::kK, kWidth)) {
    if (plan.width == kWidth)
      return launch<Design<Element, kWidth, kLeft, kRight>>(operands, plan, stream);
  }
  if constexpr (kWidth > kWidthStep)
    return launch_width<Element, kLeft, kRight, kWidth - kWidthStep>(operands, plan, stream);
  return cudaErrorInvalidConfiguration;
}

template <typename Element>
cudaError_t launch_plan(const Operands<Element>& operands, const Shape& shape, const Plan& plan,
                        cudaStream_t stream) {
  constexpr auto kK = WgmmaMajor::kK, kMN = WgmmaMajor::kMN;
  if (shape.tokens_transposed) return launch_width<Element, kMN, kMN>(operands, plan, stream);
  if (!shape.weights_transposed) return launch_width<Element, kK, kK>(operands, plan, stream);
  return plan.swapped ? launch_width<Element, kMN, kK>(operands, plan, stream)
                      : launch_width<Element, kK, kMN>(operands, plan, stream);
}
