// The one thread that picks sweeps and loads their tiles.
#pragma once

#include "layout.cuh"

__device__ inline void bulk_load(void* to, const void* from, uint32_t bytes, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(shared_address(to)),
      "l"(from), "r"(bytes), "r"(shared_address(barrier))
      : "memory");
}

template <typename L>
struct Loader {
  Shared<L>& shared;
  const Parameters& parameters;
  StageRing<L::kStages> ring;
  uint32_t sweep_parity = 0;

  __device__ void load_queries(const Sweep& sweep, int index) {
    const Schedule& schedule = parameters.schedule;
    const int step = sweep.step(index);
    const QueryRows rows = QueryRows::of(schedule, sweep.kv_head, step);
    const int sequence = rows.head / parameters.dq.heads, head = rows.head % parameters.dq.heads;

    shared.query_ring.wait_until_empty(ring);
    shared.notes[ring.stage] = {rows.first, !sweep.is_clear(rows.first), index == sweep.steps - 1,
                                sweep_parity == 1};
    uint64_t* full = &shared.query_ring.full[ring.stage];
    mbarrier_arrive_expect_bytes(full, 2 * sizeof(shared.q[0]) + sizeof(RowStatistics));
    shared.q[ring.stage].load(parameters.q, sequence, head, rows.first, full);
    shared.d_o[ring.stage].load(parameters.d_o, sequence, head, rows.first, full);
    bulk_load(&shared.statistics[ring.stage],
              &parameters.workspace.statistics[sweep.kv_head * schedule.head_steps() + step],
              sizeof(RowStatistics), full);
    ring.advance();
  }

  __device__ void announce(const Sweep& sweep, uint32_t bytes) {
    mbarrier_wait(&shared.keys_empty, sweep_parity ^ 1);
    shared.sweeps[sweep_parity] = sweep;
    mbarrier_arrive_expect_bytes(&shared.keys_full, bytes);
  }

  // K and V have one buffer, which is busy to the end of the last sweep. They wait for it in L2.
  __device__ void load_keys(const Sweep& sweep) {
    const int sequence = sweep.kv_head / parameters.dk.heads;
    const int head = sweep.kv_head % parameters.dk.heads, first_key = sweep.key_tile * kTileKeys;
    shared.k.prefetch(parameters.k, sequence, head, first_key);
    shared.v.prefetch(parameters.v, sequence, head, first_key);
    announce(sweep, sizeof(shared.k) + sizeof(shared.v));
    shared.k.load(parameters.k, sequence, head, first_key, &shared.keys_full);
    shared.v.load(parameters.v, sequence, head, first_key, &shared.keys_full);
  }

  // region: loader
  __device__ void run() {
    const Schedule& schedule = parameters.schedule;
    int task = shared.progress->sweeping.draw();
    shared.progress->preparing.await(parameters.blocks_of_sums());
    fence_global_proxy();
    for (; task < schedule.tasks(); task = shared.progress->sweeping.draw()) {
      ++shared.tasks_taken;
#pragma unroll 1
      for (int leg = 0; leg < schedule.sweeps_per_task(); ++leg) {
        const Sweep& sweep = shared.loading = schedule.sweep(task, leg == 1);
#pragma unroll 1
        for (int i = 0; i < sweep.steps; ++i) {
          load_queries(sweep, i);
          if (i == 0) load_keys(sweep);  // After the first queries, whose stage comes free sooner.
        }
        sweep_parity ^= sweep.steps > 0;
      }
    }
    announce({}, 0);
  }
  // endregion: loader
};
