// Checks the arguments of a kernel over rows, picks its instance and launches it.
#pragma once

#include <atomic>

#include "aligned.cuh"
#include "cluster_launch.cuh"
#include "require.cuh"
#include "share.cuh"

inline cudaError_t check_rows(const Rows& rows, ElementType type) {
  REQUIRE(type == ElementType::kBf16 || type == ElementType::kFp16, "the type is not BF16 or FP16");
  REQUIRE(rows.count > 0 && rows.count <= INT32_MAX, "no rows, or 2^31 and more");
  REQUIRE(rows.cols > 0 && rows.cols <= kMaxCols, "a row must have 1 to 262144 elements");
  REQUIRE(rows.x && rows.y && aligned_for<uint16_t>(rows.x, rows.y), "an address is null or odd");
  REQUIRE(rows.x_stride >= 0, "the input's stride is negative");
  REQUIRE(rows.count == 1 || rows.y_stride >= rows.cols, "the output's rows overlap");
  REQUIRE(rows.count == 1 || rows.x != rows.y || rows.x_stride == rows.y_stride,
          "in place, the strides must be equal");
  return cudaSuccess;
}

inline bool has_ragged_rows(const Rows& rows) {
  const int64_t strides = rows.count > 1 ? rows.x_stride | rows.y_stride : 0;
  return (rows.cols | strides) % kPackSize != 0 || !aligned_for<Bf16x8>(rows.x, rows.y);
}

// A kernel comes as a class whose `instance<Share>()` gives its instance for that RowShare, and
// whose `kInputs` counts the matrices that it reads.
template <typename Kernel, typename Elements, typename Team, bool kRagged>
auto instance_for(int packs) {
  if (packs == 1) return Kernel::template instance<RowShare<Elements, Team, 1, kRagged>>();
  if (packs == 2) return Kernel::template instance<RowShare<Elements, Team, 2, kRagged>>();
  return Kernel::template instance<RowShare<Elements, Team, kMaxPacks, kRagged>>();
}

template <typename Kernel, typename Elements, bool kRagged>
auto instance_for(const RowPlan& plan) {
  if (plan.blocks > 1) return instance_for<Kernel, Elements, ClusterTeam, kRagged>(plan.packs);
  if (plan.threads > kWarpLanes)
    return instance_for<Kernel, Elements, BlockTeam, kRagged>(plan.packs);
  if (plan.threads == kWarpLanes)
    return instance_for<Kernel, Elements, LaneTeam<kWarpLanes>, kRagged>(plan.packs);
  if constexpr (!kRagged) {
    if (plan.threads == kFewestLanes)
      return Kernel::template instance<RowShare<Elements, LaneTeam<kFewestLanes>, 1, false>>();
  }
  return Kernel::template instance<RowShare<Elements, LaneTeam<kWarpLanes / 2>, 1, kRagged>>();
}

template <typename Kernel>
auto instance_for(const RowPlan& plan, ElementType type, bool is_ragged) {
  if (type == ElementType::kBf16) {
    return is_ragged ? instance_for<Kernel, Bf16Elements, true>(plan)
                     : instance_for<Kernel, Bf16Elements, false>(plan);
  }
  return is_ragged ? instance_for<Kernel, Fp16Elements, true>(plan)
                   : instance_for<Kernel, Fp16Elements, false>(plan);
}

template <typename Instance>
cudaError_t allow_large_clusters(Instance instance) {
  return cudaFuncSetAttribute(instance, cudaFuncAttributeNonPortableClusterSizeAllowed, true);
}

// Not every GPU, nor every slice of one, can run clusters of 16. The query is slow, so it is kept.
template <typename Kernel>
cudaError_t get_device_limits(DeviceLimits* limits) {
  constexpr int kMaxDevices = 256;
  static std::atomic<int> largest_clusters[kMaxDevices];
  int device = 0;
  RETURN_IF_ERROR(cudaGetDevice(&device));
  REQUIRE(device < kMaxDevices, "too many devices");
  if (largest_clusters[device] == 0) {
    const auto heaviest = instance_for<Kernel, Bf16Elements, ClusterTeam, true>(kMaxPacks);
    const cudaLaunchConfig_t config = {dim3(kLargestCluster), dim3(kMaxThreads)};
    int size = 0;
    RETURN_IF_ERROR(allow_large_clusters(heaviest));
    RETURN_IF_ERROR(cudaOccupancyMaxPotentialClusterSize(&size, heaviest, &config));
    largest_clusters[device] = size >= kLargestCluster ? kLargestCluster : kPortableCluster;
  }
  limits->largest_cluster = largest_clusters[device];
  return get_sm_count(&limits->sms);
}

template <typename Instance, typename... Arguments>
cudaError_t launch_plan(Instance instance, const Rows& rows, const RowPlan& plan,
                        cudaStream_t stream, Arguments... arguments) {
  if (plan.blocks > kPortableCluster) RETURN_IF_ERROR(allow_large_clusters(instance));
  const ClusterGrid grid = {.blocks = dim3(ceil_div(rows.count, plan.block_rows), plan.blocks),
                            .threads = dim3(plan.threads, plan.block_rows),
                            .cluster = dim3(1, plan.blocks)};
  return launch_dependent(instance, grid, stream, rows, plan, arguments...);
}

// The kernel gets the rows, the plan and then `arguments`. Say whether any further row that it
// reads is aligned to 16 bytes.
template <typename Kernel, typename... Arguments>
cudaError_t launch_teams(const Rows& rows, ElementType type, bool others_are_aligned,
                         cudaStream_t stream, Arguments... arguments) {
  RETURN_IF_ERROR(check_rows(rows, type));
  DeviceLimits device;
  RETURN_IF_ERROR(get_device_limits<Kernel>(&device));
  const bool is_ragged = has_ragged_rows(rows) || !others_are_aligned;
  const RowPlan plan = plan_rows(rows, Kernel::kInputs, is_ragged, device);
  return launch_plan(instance_for<Kernel>(plan, type, is_ragged), rows, plan, stream, arguments...);
}
