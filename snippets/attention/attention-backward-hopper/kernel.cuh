// One persistent kernel in three phases: it prepares the sums, adds the products, and rounds.
#pragma once

#include "gemm/launch.cuh"
#include "key_group.cuh"
#include "loader.cuh"
#include "prepare.cuh"
#include "query_group.cuh"
#include "round.cuh"
#include "setmaxnreg.cuh"

template <typename L>
__device__ void set_up(Shared<L>& shared, const Parameters& parameters) {
  if (threadIdx.x == 0) {
    for (const CUtensorMap* map :
         {&parameters.o, &parameters.d_o, &parameters.q, &parameters.k, &parameters.v})
      tma_prefetch_map(map);
    for (int stage = 0; stage < L::kStages; ++stage)
      shared.query_ring.init_stage(stage, /*loaders=*/1, kKeyWarps);
    for (int stage = 0; stage < L::kDsStages; ++stage)
      shared.ds_ring.init_stage(stage, kKeyWarps, kQueryWarps);
    for (uint64_t& full : shared.pair_full)
      mbarrier_init(&full, 1);
    mbarrier_init(&shared.keys_full, 1);
    mbarrier_init(&shared.keys_empty, kQueryWarps);
    mbarrier_init_fence();
    shared.tasks_taken = 0;
    shared.progress = parameters.workspace.progress;
  }
  __syncthreads();
}

// The blocks of sums go backward, which leaves the first ones in L2.
template <typename L>
__device__ void prepare_sums(Shared<L>& shared, const Parameters& parameters) {
  const int warpgroup = warp_index() / 4;
  Phase& phase = parameters.workspace.progress->preparing;
  Preparer<L> preparer{parameters, shared.pair(warpgroup), shared.pair_full[warpgroup]};
  const int taken = Dealer{phase, shared.dealt[warpgroup]}.for_each(
      parameters.blocks_of_sums(), [&](int block) { preparer.prepare(block); });
  if (thread_in_warpgroup() == 0) phase.report(taken);
}

// Unlike __syncthreads, warps may reach it at different places in the code.
__device__ inline void meet_other_roles() {
  __syncwarp();
  asm volatile("barrier.sync 0;" ::: "memory");
}

// region: kernel
// The roles meet before they undo their trade of registers. Else one could take its share back
// before the key groups have got it.
template <typename L>
__device__ void sweep(Shared<L>& shared, const Parameters& parameters) {
  constexpr int kEvenShare = 65536 / L::kThreads;
  static_assert(kKeyGroups * L::kKeyRegisters + L::kQueryRegisters + L::kLoaderRegisters <=
                    kWarpgroups * kEvenShare,
                "the key groups ask for more registers than the others give up");
  const unsigned warp = warp_index();
  if (warp < kKeyWarps) {
    acquire_registers_up_to<L::kKeyRegisters>();
    KeyGroup<L>{shared, parameters, warp}.run();
    meet_other_roles();
    release_registers_down_to<kEvenShare>();
  } else if (warp < kKeyWarps + kQueryWarps) {
    release_registers_down_to<L::kQueryRegisters>();
    QueryGroup<L>{shared, parameters, warp - kKeyWarps}.run();
    meet_other_roles();
    acquire_registers_up_to<kEvenShare>();
  } else {
    release_registers_down_to<L::kLoaderRegisters>();
    if (warp % 4 == 0 && elect_one_lane()) Loader<L>{shared, parameters}.run();
    meet_other_roles();
    acquire_registers_up_to<kEvenShare>();
  }
}
// endregion: kernel

// Backward again, since the last sums are still in L2.
template <typename L>
__device__ void round_sums(Shared<L>& shared, const Parameters& parameters) {
  const int warpgroup = warp_index() / 4;
  Progress& progress = *shared.progress;
  if (fresh_thread() == 0) progress.sweeping.report(shared.tasks_taken);
  Dealer dealer{progress.rounding, shared.dealt[warpgroup]};
  if (fresh_thread() == 0) progress.sweeping.await(parameters.schedule.tasks());
  __syncthreads();
  auto& scratch = reinterpret_cast<Tile<Workspace::kBlockRows, kBoxSide>&>(shared.pair(warpgroup));
  dealer.for_each(parameters.blocks_of_sums(), [&](int block) {
    round_block<typename L::Format, L::kDim>(parameters, block, scratch);
  });
  __syncthreads();  // Every warpgroup has drawn for the last time.
  if (fresh_thread() == 0) progress.depart();
}

template <typename L>
__global__ void __launch_bounds__(L::kThreads, 1)
    backward_kernel(const __grid_constant__ Parameters parameters) {
  auto& shared = dynamic_shared<Shared<L>>();
  cudaTriggerProgrammaticLaunchCompletion();
  set_up(shared, parameters);
  cudaGridDependencySynchronize();  // The kernel before may still be running until here.
  prepare_sums(shared, parameters);
  sweep(shared, parameters);
  round_sums(shared, parameters);
}

template <typename L>
cudaError_t launch_backward(const Parameters& parameters, int sms, cudaStream_t stream) {
  const Grid grid = {sms, L::kThreads, /*dependent=*/true};
  return launch<Shared<L>>(backward_kernel<L>, grid, stream, parameters);
}
