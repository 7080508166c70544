// Merges the parts of the sequences that were cut. The grid is that of the kernel which wrote them,
// and each member of a team takes an equal run of the tile's chunks, from every member's part.
#pragma once

#include "exp2_sfu.cuh"
#include "layout.cuh"

// Even narrow tiles gain from the largest block, since the merge is all latency.
constexpr uint32_t kMergeThreads = 1024;
constexpr int kLoadsInFlight = 4;

// One chunk, summed over some parts. They are weighed by reference and sum, because a log-sum-exp
// of huge scores has no bits left for the sum.
struct alignas(8) Mean {
  float reference, sum, columns[8];

  __device__ void add(const Mean& other, float scale_log2, float unit = 1) {
    const float raised = fmaxf(reference, other.reference);
    const float own_weight = exp2_sfu((reference - raised) * scale_log2);
    const float weight = exp2_sfu((other.reference - raised) * scale_log2);
    reference = raised;
    sum = sum * own_weight + other.sum * weight;
#pragma unroll
    for (int i = 0; i < 8; ++i)
      columns[i] = columns[i] * own_weight + other.columns[i] * (weight * unit);
  }

  __device__ uint4 rounded() const {
    const float inverse = inverse_or_zero(sum);
    const auto pair = [&](int i) {
      return round_two<false>(columns[i] * inverse, columns[i + 1] * inverse);
    };
    return {pair(0), pair(2), pair(4), pair(6)};
  }
};

// Adds up one chunk of the parts of the members from `way` on, `ways` apart.
__device__ inline Mean gather(const Parameters& p, Tile tile, Team team, uint32_t chunk, int way,
                              int ways) {
  Mean mean = {kNoReference};
#pragma unroll 1
  for (int first = way; first < team.size; first += kLoadsInFlight * ways) {
    uint4 values[kLoadsInFlight];
    float4 notes[kLoadsInFlight];
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      // An absent part repeats the first, so that no load waits behind a branch.
      const int member = first + i * ways < team.size ? first + i * ways : first;
      const uint32_t row = tile.slot_row(team.slot(member));
      notes[i] = reinterpret_cast<const float4*>(p.notes)[row + chunk / kRowChunks];
      values[i] = p.parts[row * kRowChunks + chunk];
    }
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
      const auto [reference, sum, left_unit, right_unit] = notes[i];
      Mean part = {reference, first + i * ways < team.size ? sum : 0};
#pragma unroll
      for (int j = 0; j < 8; ++j)
        part.columns[j] = __half2float(reinterpret_cast<const __half*>(values + i)[j]);
      const bool is_left = chunk % kRowChunks < kRowChunks / 2;
      mean.add(part, p.scale_log2, part.sum * (is_left ? left_unit : right_unit));
    }
  }
  return mean;
}

// Neighbouring threads take neighbouring chunks. A large team leaves a block few chunks of many
// parts, so several threads share each chunk, and then add up their means as a tree.
__device__ inline void merge(const Parameters& p, Tile tile, Team team) {
  __shared__ Mean means[kMergeThreads];
  const uint32_t chunks = tile.rows(p) * kRowChunks;
  const uint32_t each = ((chunks - 1) / (2 * team.size) + 1) * 2;  // Two chunks make a sector.
  const uint32_t begin = (blockIdx.y - team.first) * each, end = min(begin + each, chunks);
  const uint32_t width = min(each, kMergeThreads), way = threadIdx.x / width;
  const uint32_t ways = min(kMergeThreads / width, (team.size - 1) / kLoadsInFlight + 1);
#pragma unroll 1
  for (uint32_t first = begin; first < end; first += width) {
    const uint32_t chunk = first + threadIdx.x % width;
    const bool has_work = chunk < end && way < ways;
    Mean mean = gather(p, tile, team, chunk, has_work ? way : team.size, ways);
#pragma unroll 1
    for (uint32_t left = ways; left > 1; left = (left + 1) / 2) {
      const uint32_t half = (left + 1) / 2;
      if (half <= way && way < left) means[threadIdx.x] = mean;
      __syncthreads();
      if (way + half < left) mean.add(means[threadIdx.x + half * width], p.scale_log2);
    }
    if (has_work && way == 0) tile.output(p, team.sequence)[chunk] = mean.rounded();
  }
  if (ways > 1) __syncthreads();  // The next team uses `means` too.
}

__global__ void __launch_bounds__(kMergeThreads)
    mla_decode_merge(const __grid_constant__ Parameters p, Tile tile) {
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
  const Team joined = teams_of_block(p)[0], led = teams_of_block(p)[1];
#pragma unroll 1
  for (int i = 0; i < 2; ++i)
    if (const Team team = i == 0 ? joined : led; team.size > 0) merge(p, tile, team);
}
