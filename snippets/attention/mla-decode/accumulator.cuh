// The two warpgroups that each hold 256 columns of O. One of their warps also does the loading.
#pragma once

#include "cluster.cuh"
#include "mbarrier_bounded.cuh"
#include "quad_transpose.cuh"
#include "stage_ring.cuh"
#include "warp_roles.cuh"
#include "wgmma.cuh"
#include "wide_layout.cuh"

namespace wide {

constexpr int kLoadingWarp = 4;
constexpr int kHalfColumns = kValueDim / 2;
using Output = float[kHalfColumns / 2];

__device__ inline Load take_load(Shared& shared, const Parameters& p) {
  Loader loader = shared.loader;
  const Load load = loader.take(p);
  loader.move_on(shared.plan, p);
  __syncwarp();
  shared.loader = loader;
  __syncwarp();
  return load;
}

template <int kCluster>
__device__ void fill_stage(Shared& shared, const Parameters& p, int stage, Load load) {
  if (load.tokens == Load::kQueries)
    load_queries<kRows>(shared.pages[stage], p, load, &shared.loaded[stage]);
  else if (load.tokens != Load::kNothing)
    load_page<kCluster>(shared.pages[stage], p, load, &shared.loaded[stage]);
  __syncwarp();
}

template <int kCluster>
__device__ void fill_stages(Shared& shared, const Parameters& p) {
  shared.loader = Loader::at(shared.plan.first);
  __syncwarp();
#pragma unroll 1
  for (int stage = 0; stage < kStages; ++stage)
    fill_stage<kCluster>(shared, p, stage, take_load(shared, p));
}

template <bool kIsPart>
__device__ void store_piece(const Output& output, const Parameters& p, Destination to, int side) {
  float factor = 1;
  if constexpr (kIsPart) {
    float largest = 0;
#pragma unroll
    for (const float value : output)
      largest = fmaxf(largest, fabsf(value));
    const float unit = unit_for(largest_in_warp(largest));
    to.notes[upper_row()].units[side] = to.notes[upper_row() + 8].units[side] = unit;
    factor = __fdividef(1, unit);
  }
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int row = upper_row() + 8 * half;
    uint4* chunks = to.chunks + row * kRowChunks + side * kRowChunks / 2 + threadIdx.x % 4;
#pragma unroll
    for (int chunk = 0; chunk < kRowChunks / 2; chunk += 4) {
      uint32_t words[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const float* pair = output + 4 * (chunk + i) + 2 * half;
        words[i] = round_two<kIsPart>(pair[0] * factor, pair[1] * factor);
      }
      const uint4 values = transpose_in_quad(words);
      if (row < Tile{kRows}.rows(p)) chunks[chunk] = values;
    }
  }
}

__device__ inline void add_page(Output& output, const Shared& shared, int stage, int side) {
  const float2 correction = shared.corrections[stage][threadIdx.x % kWarpgroupThreads / 4];
  if (__any_sync(~0u, correction.x != 1 || correction.y != 1)) {
#pragma unroll
    for (int i = 0; i < kHalfColumns / 2; ++i)
      output[i] *= i / 2 % 2 ? correction.y : correction.x;
  }

  const uint64_t weights = describe(shared.pages[stage], kWeightAtom);
  const uint64_t values = describe(shared.pages[stage], side * kHalfColumns / kAtomColumns);
  pin_registers(output);
  wgmma_fence();
#pragma unroll
  for (int step = 0; step < kPageTokens / 16; ++step)
    wgmma<WgmmaBf16, WgmmaMajor::kK, WgmmaMajor::kMN>(
        output, advance_descriptor(weights, step * 32),
        advance_descriptor(values, step * 2 * sizeof(Band)), /*accumulate=*/true);
  wgmma_commit();
  wgmma_wait<0>();
  pin_registers(output);
}

template <int kCluster>
__device__ void accumulate_piece(Shared& shared, const Parameters& p, Piece piece,
                                 StageRing<kStages>& ring) {
  const int warp = warp_index(), side = warp / 4 - 1;
  Output output = {};
  // The first stage holds Q, and only has to be filled again.
#pragma unroll 1
  for (int page = piece.begin - 1; page < piece.end; ++page, ring.advance()) {
    const Load refill = warp == kLoadingWarp ? take_load(shared, p) : Load{0, Load::kNothing};
    mbarrier_wait_or_trap(&shared.weighed[ring.stage], ring.parity);
    if (page >= piece.begin) add_page(output, shared, ring.stage, side);
    if (threadIdx.x % 32 < kCluster)
      mbarrier_arrive_at_rank(&shared.empty[ring.stage], threadIdx.x % 32);
    if (refill.tokens != Load::kNothing) {
      mbarrier_wait_or_trap(&shared.empty[ring.stage], ring.parity);
      fill_stage<kCluster>(shared, p, ring.stage, refill);
    }
  }
  const Destination to = destination_of(p, Tile{kRows}, piece);
  to.notes ? store_piece<true>(output, p, to, side) : store_piece<false>(output, p, to, side);
}

}  // namespace wide
