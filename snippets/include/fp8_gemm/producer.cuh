// The one thread that fills the ring with operands. Past the end of K, TMA reads zeros.
#pragma once

#include "tile.cuh"
#include "tma.cuh"

// One operand's rows in one tile.
struct Panel {
  const CUtensorMap* map;
  int first_row, rows;

  __device__ Panel(const InputMaps& maps, int first, int tile_rows, int matrix_rows)
      : first_row(first), rows(min(tile_rows, matrix_rows - first)) {
    map = rows < tile_rows ? &maps.last : &maps.whole;
    tma_prefetch_map(map);
  }

  __device__ void load(uint8_t* box, int step, uint64_t* full) const {
    tma_load_2d(box, map, first_row, step * kBoxK, full);
  }

  // For data that is read once: L2 gives up these lines before any others.
  __device__ void load_once(uint8_t* box, int step, uint64_t* full) const {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint"
        " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(box)),
        "l"(map), "r"(step * kBoxK), "r"(first_row), "r"(shared_address(full)), "l"(policy)
        : "memory");
  }

  // region: prefetch
  // Safe while the kernel before still runs, even if it writes these bytes: its writes go to L2
  // too.
  __device__ void prefetch_to_l2(int step) const {
    asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {%1, %2}];" ::"l"(map),
                 "r"(step * kBoxK), "r"(first_row)
                 : "memory");
  }
  // endregion: prefetch
};

// region: produce
template <typename D>
__device__ void produce(const Block<D>& block) {
  const Parameters& p = block.p;
  const bool is_paired = !D::kSwapped && p.sharers == 2;
  auto ring = block.for_each_step([&](Corner corner, bool is_first) {
    const Panel tokens(p.token_maps, corner.token, block.tile_tokens(), p.m);
    // Each block of a pair loads half of the weights for both, padded with zeros.
    const int half = block.tile_weights() / 2, offset = is_paired ? blockIdx.x * half : 0;
    const Panel weights(p.weight_maps, corner.weight + offset,
                        is_paired ? half : block.tile_weights(), is_paired ? INT32_MAX : p.n);
    const int bytes = (tokens.rows + (is_paired ? 2 * half : weights.rows)) * kBoxK;
#pragma unroll 1
    for (int step = 0; is_first && step < min(block.steps, p.prefetch_steps); ++step)
      weights.prefetch_to_l2(block.first_step + step);

    return [=, &block, &p](const StageRing<kMaxStages>& ring, int step) {
      uint64_t* full = &block.barriers().full[ring.stage];
      block.barriers().wait_until_empty(ring);
      block.barriers().corners[ring.stage] = corner;  // The arrival publishes it.
      mbarrier_arrive_expect_bytes(full, bytes);
      uint8_t* box = block.weights(ring.stage) + offset * kBoxK;
      if (is_paired) {
        tma_load_2d_multicast(box, weights.map, weights.first_row, step * kBoxK, full, 0b11);
      } else if (p.token_tiles == 1) {
        weights.load_once(box, step, full);
      } else {
        weights.load(box, step, full);
      }
      tokens.load(block.tokens(ring.stage), step, full);
    };
  });
  // Any sooner, and the next kernel's prefetches would compete with this one's loads.
  cudaTriggerProgrammaticLaunchCompletion();
  // The other block of a pair arrives on this one's barriers, which must outlive that.
  for (int stage = 0; is_paired && stage < p.stages; ++stage, ring.advance(p.stages))
    block.barriers().wait_until_empty(ring);
}
// endregion: produce
