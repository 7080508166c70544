// What a GEMM's cost model needs to know of the GPU. It runs on the host.
#pragma once

#include "require.cuh"

constexpr int kMaxCluster = 8;  // The largest that is portable.

struct Gpu {
  // By their size, how many run at once. A cluster must fit in one of the chip's groups of SMs, so
  // 132 SMs hold only 30 clusters of four.
  int clusters[kMaxCluster + 1] = {};
  float dram_bytes_per_ns = 0;
};

// For blocks of `kernel` with these threads and this shared memory. Asked once for each device and
// thread, since asking takes longer than a launch.
template <int kThreads, int kBlockBytes, typename Kernel>
cudaError_t describe_gpu(const Gpu** gpu, Kernel kernel) {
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
  RETURN_IF_ERROR(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBlockBytes));
  for (unsigned size = 1; size <= kMaxCluster; ++size) {
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {size, 1, 1};
    const cudaLaunchConfig_t config = {dim3(size), dim3(kThreads), kBlockBytes,
                                       nullptr,    &cluster,       1};
    RETURN_IF_ERROR(cudaOccupancyMaxActiveClusters(&found.clusters[size], kernel, &config));
  }
  REQUIRE(found.clusters[1] > 0, "no block of this size fits on this GPU");
  known[device] = found;
  return cudaSuccess;
}
