// The one thread that draws parts and describes them. That takes about as long as a block of keys,
// so the producer asks ahead, and goes on loading meanwhile.
#pragma once

#include "layout.cuh"

// Every index is followed by one draw, so the last draw wraps the counter back to 0.
__device__ inline int draw_index(const Parameters& parameters) {
  const int count = parameters.part_count;
  if (count == gridDim.x) return count;
  return gridDim.x + atomicInc(&parameters.counters->parts_drawn, count - 1);
}

// Brings a part's first loads as far as L2. That is safe even while they are still being written.
template <typename L>
__device__ void prefetch_part(const Parameters& parameters, const Part& part) {
#pragma unroll 1
  for (int consumer = 0; consumer < parameters.consumers; ++consumer)
    prefetch_boxes<L::kDim>(parameters.q, parameters.query_corner(part, consumer));
  const Corner corner = parameters.key_corner<L::kBlockKeys>(part, 0);
  prefetch_boxes<L::kDim>(parameters.k, corner);
  prefetch_boxes<L::kValueDim>(parameters.v, corner);
}

// The kernel before may still be running. Only the first part can be described without waiting for
// it, and only if that takes no table.
template <typename L>
__device__ void schedule(Shared<L>& shared, const Parameters& parameters) {
  const Parts& parts = parameters.parts;
  if (parts.query_starts || parts.key_starts || parts.key_lengths) cudaGridDependencySynchronize();
  uint32_t described = 0;
  for (int index = blockIdx.x; index < parameters.part_count; index = draw_index(parameters)) {
    Part& part = shared.parts[described % kPartsKept];
    part = parts.at<L::kBlockKeys>(index);
    if (part.blocks == 0) continue;
    mbarrier_arrive(&shared.part_slot.full);
    prefetch_part<L>(parameters, part);
    cudaGridDependencySynchronize();
    mbarrier_wait(&shared.part_slot.empty, described++ % 2);
  }
  shared.parts[described % kPartsKept].blocks = 0;
  mbarrier_arrive(&shared.part_slot.full);
}
