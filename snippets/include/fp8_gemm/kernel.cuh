// One kernel for every shape and both kinds of scale. The wgmmas of a step sum 128 products into a
// scratch accumulator, which the CUDA cores then add to the totals. Scales<D> says how a step or a
// tile is scaled: see gemm-fp8-models/row_scales.cuh and block-scale-models/block_scales.cuh.
#pragma once

#include "producer.cuh"
#include "setmaxnreg.cuh"
#include "split_sum.cuh"

// One thread's share of a warpgroup that multiplies.
template <typename D, typename Scales>
struct Consumer {
  const Block<D>& block;
  const typename Scales::Source& source;
  int warp;
  Scales scales;
  StageRing<kMaxStages> ring;
  float totals[D::kParts][D::kPartColumns / 2];
  float scratch[D::kPartColumns / 2];
  Corner corner;  // Of the tile that `totals` holds.

  // Starts the four wgmmas of a part. The first overwrites the scratch.
  __device__ void multiply(int stage, int part) {
    const auto describe = [&](const uint8_t* in_first_stage) {
      return advance_descriptor(wgmma_descriptor_128b(in_first_stage), stage * block.stage_bytes());
    };
    const uint64_t rows = describe(block.rows(0) + warp / 4 * kWarpgroupRows * kBoxK);
    const uint64_t columns = describe(block.columns(0) + part * D::kPartColumns * kBoxK);
    pin_registers(scratch);
    wgmma_fence();
#pragma unroll
    for (int k = 0; k < kBoxK; k += WgmmaE4m3::kK)
      wgmma<WgmmaE4m3>(scratch, advance_descriptor(rows, k), advance_descriptor(columns, k), k > 0);
    wgmma_commit();
  }

  __device__ void wait_for_stage() {
    block.barriers().wait_until_full(ring);
    if (Scales::kReadsAhead) scales.read_step(block, ring.stage, warp);
  }

  __device__ void store(int part, bool is_split) {
    scales.scale_totals(block, source, corner, totals[part], part);
    if constexpr (!D::kSwapped) {
      store_upright(block, totals[part], corner, warp, part);
    } else if (is_split) {
      SplitSum<D>{block}.send(totals[part], warp);
      SplitSum<D>{block}.add_and_store(corner, warp);
    } else {
      store_swapped(block.p, totals[part], corner, warp);
    }
  }

  // region: step
  // Starts with its first part already running, and returns with the next step's first running.
  // So between a wait and the next wgmma, there is nothing but the multiply-adds.
  template <bool kFirst>
  __device__ void step(bool has_next, bool follows_tile = false) {
    const int stage = ring.stage;
    ring.advance(block.p.stages);
#pragma unroll
    for (int part = 0; part < D::kParts; ++part) {
      if (part > 0) multiply(stage, part);
      // The wgmmas write only the scratch, so the tile before this one can leave while they run.
      if (kFirst && follows_tile) store(part, /*is_split=*/false);
      if (!Scales::kReadsAhead && part == 0) scales.read_step(block, stage, warp);
      scales.start_part(part);
      if (kFirst && part == D::kParts - 1) corner = block.barriers().corners[stage];
      if (part == D::kParts - 1 && has_next) wait_for_stage();

      wgmma_wait<0>();
      pin_registers(scratch);
      if (part == D::kParts - 1) block.release(stage);  // Its scales have been read too.
#pragma unroll
      for (int i = 0; i < D::kPartColumns / 2; ++i) {
        const float scale = scales.of_step(i);
        totals[part][i] = kFirst ? scale * scratch[i] : fmaf(scale, scratch[i], totals[part][i]);
      }
      pin_registers(totals[part]);
    }
    multiply(ring.stage, 0);
  }
  // endregion: step

  __device__ void run() {
    const Parameters& p = block.p;
    corner = block.corner_of(blockIdx.y);
    cudaGridDependencySynchronize();
    scales.fetch_tile(block, source, corner, warp);
    wait_for_stage();
    multiply(ring.stage, 0);
    for (int index = blockIdx.y; index < p.tiles; index += gridDim.y) {
      const int last_step = index + gridDim.y < p.tiles ? block.steps : block.steps - 1;
      step</*kFirst=*/true>(0 < last_step, index != blockIdx.y);
      if (index != blockIdx.y) scales.fetch_tile(block, source, corner, warp);
#pragma unroll 2
      for (int count = 1; count < block.steps; ++count)
        step</*kFirst=*/false>(count < last_step);
    }
    wgmma_wait<0>();  // The last step started one too many, on stale bytes. It is dropped.
    pin_registers(scratch);
    // An outbox that lies over the ring must wait until the other warpgroup has read that too.
    if (!D::kSwapped && p.outbox_offset == p.ring_offset)
      asm volatile("bar.sync 1, %0;" ::"r"(32 * p.consumer_warps) : "memory");
#pragma unroll
    for (int part = 0; part < D::kParts; ++part)
      store(part, p.split > 1);
    if (!D::kSwapped) tma_store_wait_read<0>();  // Shared memory must outlive the stores.
  }
};

// One warp loads operands and one scales. But only a whole warpgroup can hand its registers over.
template <typename D>
constexpr int kLoaderThreads = D::kIsWide ? kWarpgroupThreads : 64;

// The grid is the blocks of a cluster by the clusters. With a split, a cluster has only one tile.
// The bounds hold a thread to 96 or 168 registers at entry.
template <typename D, typename Scales>
__global__ void __launch_bounds__(D::kIsNarrow ? 320 : 384, D::kIsNarrow ? 2 : 1)
    scaled_kernel(const __grid_constant__ Parameters p,
                  const __grid_constant__ typename Scales::Source source) {
  extern __shared__ __align__(1024) uint8_t shared[];
  const Block<D> block(p, shared);
  const int warp = warp_index(), loader = warp - p.consumer_warps;

  // This set-up overlaps the kernel before. Barriers take a while each, so four warps share them.
  if (warp < 4 && elect_one_lane()) {
#pragma unroll 1
    for (int stage = warp; stage < p.stages; stage += 4)
      block.barriers().init_stage(stage, 1 + Scales::kArrivals, p.consumer_warps * p.sharers);
    if (D::kSwapped && warp == 3 && p.split > 1) SplitSum<D>{block}.init();
    mbarrier_init_fence();
  } else if (loader == 0 && elect_one_lane()) {
    tma_prefetch_map(&p.weight_maps.whole);
  }
  __syncthreads();                            // No thread uses a barrier before it exists,
  if (gridDim.x > 1) cluster_sync_relaxed();  // and no other block does.

  if (loader >= 0) {
    if constexpr (D::kIsWide) release_registers_down_to<40>();
    if (loader == 1) {
      Scales::produce(block, source);
    } else if (loader == 0 && elect_one_lane()) {
      produce(block);
    }
  } else {
    if constexpr (D::kIsWide) acquire_registers_up_to<D::kRegisters>();
    if (!D::kSwapped && warp == 0 && elect_one_lane()) tma_prefetch_map(&p.output_map);
    Consumer<D, Scales>{block, source, warp}.run();
  }
}
