// Cluster launch control. Hopper starts every cluster, so each first claims its own index, and one
// that finds it claimed by a try_cancel ends at once.
#pragma once

#include "queue.cuh"

namespace model {

constexpr uint32_t kMostClusters = 1 << 20;

struct Launch {
  uint32_t number;  // Counts the launches that use launch control.
  uint32_t next_to_cancel, ended_clusters;
  uint32_t claimed_in[kMostClusters];  // One more than the number of the last launch that did.
};

__device__ Launch launch;

__device__ inline uint32_t cluster_count() {
  const dim3 grid = __clusterGridDimInClusters();
  return grid.x * grid.y * grid.z;
}

__device__ inline uint32_t cluster_index() {
  const dim3 grid = __clusterGridDimInClusters(), index = __clusterIdx();
  return index.x + grid.x * (index.y + grid.y * index.z);
}

__device__ inline bool is_claimed(uint32_t cluster) {
  return fresh(launch.claimed_in[cluster]) == fresh(launch.number) + 1;
}

__device__ inline bool claim(uint32_t cluster) {
  const uint32_t mark = fresh(launch.number) + 1;
  return atomicExch(&launch.claimed_in[cluster], mark) != mark;
}

// Once for every cluster of the grid, whether it ran or not.
__device__ inline void end_cluster() {
  __threadfence();
  if (atomicAdd(&launch.ended_clusters, 1) + 1 < cluster_count()) return;
  fresh(launch.ended_clusters) = 0;
  fresh(launch.next_to_cancel) = 0;
  atomicAdd(&launch.number, 1);
}

// A reply holds the index of the cancelled cluster's first block, and then whether there is one.
KWIKI_INSTRUCTION void kwiki_try_cancel(uint32_t reply, uint32_t barrier, uint32_t is_multicast) {
  uint32_t cluster;
  do {
    cluster = atomicAdd(&launch.next_to_cancel, 1);
  } while (cluster < cluster_count() && !claim(cluster));
  const dim3 grid = __clusterGridDimInClusters(), size = __clusterDim();
  uint4 words = {kPoison, kPoison, kPoison, 0};
  if (cluster < cluster_count())
    words = {cluster % grid.x * size.x, cluster / grid.x % grid.y * size.y,
             cluster / grid.x / grid.y * size.z, 1};
  for_each_rank(is_multicast ? (1u << cluster_size()) - 1 : 1u << own_rank(), [&](uint32_t rank) {
    store_shared_16(address_at(rank, offset_of(reply)), words);
    complete_bytes(address_at(rank, offset_of(barrier)), sizeof(words));
  });
}

}  // namespace model
