// The two roles that take one thread each: the loads, and the products S = Q K^T and O += P V.
#pragma once

#include "instructions.cuh"
#include "layout.cuh"

namespace attention {

// Rows past the end of the head arrive as zeros.
template <int kDim>
__device__ void load_rows(Rows<kDim>& rows, const CUtensorMap& map, int head, int first,
                          uint64_t* landed) {
  mbarrier_arrive_expect_bytes(landed, sizeof(rows));
  for (int box = 0; box < kDim / kBoxColumns; ++box)
    tma_load_3d(rows.boxes[box], &map, head, first, box * kBoxColumns, landed);
}

template <int kDim>
__device__ void load(Shared<kDim>& shared, const Problem& problem, Work work) {
  for (int tile = 0; tile < kTiles; ++tile)
    load_rows(shared.q[tile], problem.q_map, work.head, work.first_query + tile * kRows,
              &shared.q_landed[tile]);
  typename Shared<kDim>::Ring ring;
  for (int turn = 0; turn < 2 * work.steps; ++turn, ring.advance()) {
    mbarrier_wait_or_trap(&shared.empty[ring.stage], ring.parity ^ 1);  // The last lap is done.
    load_rows(shared.stages[ring.stage], turn % 2 ? problem.v_map : problem.k_map,
              work.head / problem.group, turn / 2 * kRows, &shared.full[ring.stage]);
  }
  // No commit may arrive in a block that has exited.
  for (int i = 0; i < shared.kStages; ++i, ring.advance())
    mbarrier_wait_or_trap(&shared.empty[ring.stage], ring.parity ^ 1);
}

template <int kDim>
__device__ void queue_scores(Shared<kDim>& shared, uint32_t tmem, int tile, int stage) {
  tcgen05_fence_after_sync();
#pragma unroll
  for (int feature = 0; feature < kDim; feature += kMmaK)
    tcgen05_mma_f16<1>(tmem + s_column(tile), shared.q[tile].from_feature(feature),
                       shared.stages[stage].from_feature(feature),
                       tcgen05_instruction_bf16<1, kRows, kRows>(), /*accumulate=*/feature > 0);
  tcgen05_commit<1>(&shared.scored[tile]);
}

template <int kDim>
__device__ void queue_output(Shared<kDim>& shared, uint32_t tmem, int tile, int stage, int step) {
  tcgen05_fence_after_sync();
#pragma unroll
  for (int key = 0; key < kRows; key += kMmaK)
    tcgen05_mma_f16_from_tmem(tmem + o_column(tile), tmem + p_column(tile) + key / 2,
                              shared.stages[stage].from_key(key),
                              tcgen05_instruction_bf16<1, kRows, kDim>() | kMnMajorB,
                              /*accumulate=*/step > 0 || key > 0);
}

template <int kDim>
__device__ void multiply(Shared<kDim>& shared, uint32_t tmem, Work work) {
  typename Shared<kDim>::Ring ring;
  const auto next_stage = [&] {
    mbarrier_wait_or_trap(&shared.full[ring.stage], ring.parity);
    ring.advance();
    return ring.previous_stage();
  };
  int k = next_stage();
  for (int tile = 0; tile < kTiles; ++tile) {
    mbarrier_wait_or_trap(&shared.q_landed[tile], 0);
    queue_scores(shared, tmem, tile, k);
  }
  // region: order
  for (int step = 0; step < work.steps; ++step) {
    const bool is_last = step == work.steps - 1;
    tcgen05_commit<1>(&shared.empty[k]);
    const int v = next_stage();
    // One tile's products run while the other's softmax does.
#pragma unroll 1
    for (int tile = 0; tile < kTiles; ++tile) {
      mbarrier_wait_or_trap(&shared.weighted[tile], step % 2);
      queue_output(shared, tmem, tile, v, step);
      if (is_last) {
        tcgen05_commit<1>(&shared.finished[tile]);
      } else {
        if (tile == 0) k = next_stage();
        queue_scores(shared, tmem, tile, k);  // Overwrites P, after the MMAs that read it.
      }
    }
    tcgen05_commit<1>(&shared.empty[v]);
  }
  // endregion: order
}

}  // namespace attention
