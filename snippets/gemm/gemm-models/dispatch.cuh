// From the caller's operands to a plan, and its launch.
#pragma once

#include "choose.cuh"
#include "launch.cuh"

// Asked once for each device and thread, since asking takes longer than a launch.
template <typename Element>
cudaError_t describe_gpu(const Gpu** gpu) {
  constexpr int kMaxDevices = 64;
  static thread_local Gpu known[kMaxDevices];
  int device = 0;
  RETURN_IF_ERROR(cudaGetDevice(&device));
  REQUIRE(device < kMaxDevices, "this machine has too many GPUs");
  *gpu = &known[device];
  if (known[device].clusters[1] > 0) return cudaSuccess;

  Gpu found;
  int kilohertz = 0, bus_bits = 0;
  RETURN_IF_ERROR(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device));
  RETURN_IF_ERROR(cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device));
  found.dram_bytes_per_ns = 2e-6f * kilohertz * bus_bits / 8;
  const auto kernel = linear_kernel<Design<Element, kMaxWidth, WgmmaMajor::kK, WgmmaMajor::kK>>;
  RETURN_IF_ERROR(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes));
  for (unsigned blocks = 1; blocks <= kMaxCluster; ++blocks) {
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    size.val.clusterDim = {blocks, 1, 1};
    const cudaLaunchConfig_t config = {
        dim3(blocks), dim3(3 * kWarpgroupThreads), kSharedBytes, nullptr, &size, 1};
    RETURN_IF_ERROR(cudaOccupancyMaxActiveClusters(&found.clusters[blocks], kernel, &config));
  }
  REQUIRE(found.clusters[1] > 0, "no block of this size fits on this GPU");
  known[device] = found;
  return cudaSuccess;
}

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
  RETURN_IF_ERROR(describe_gpu<Element>(&gpu));
  return launch_plan(operands, shape, plan_for(shape, *gpu), stream);
}
