// A persistent kernel for sm_90a: a scheduler, a producer, and up to three consumer warpgroups.
#pragma once

#include "consumer.cuh"
#include "gemm/launch.cuh"
#include "merge.cuh"
#include "plan.cuh"
#include "producer.cuh"
#include "scheduler.cuh"
#include "setmaxnreg.cuh"

template <typename L>
__device__ void prepare(Shared<L>& shared, const Parameters& parameters) {
  if (threadIdx.x == 0) {
    tma_prefetch_map(&parameters.k);
    tma_prefetch_map(&parameters.q);
    tma_prefetch_map(&parameters.v);
    const auto init = [](auto& slots, int reading_warps) {
      for (Slot& slot : slots) {
        mbarrier_init(&slot.full, 1);
        mbarrier_init(&slot.empty, reading_warps);
      }
    };
    for (auto& slots : shared.q_slots)
      init(slots, 4);
    init(shared.k_slots, 4 * parameters.consumers);
    init(shared.v_slots, 4 * parameters.consumers);
    mbarrier_init(&shared.part_slot.full, 1);
    mbarrier_init(&shared.part_slot.empty, 1);
    mbarrier_init_fence();
  }
  // Packs of 7 fill only 63 rows. Stale bytes in the last would make its warp redo every block.
  if (parameters.consumer_queries * parameters.parts.pack_heads < kConsumerRows) {
    for (int i = threadIdx.x; i < sizeof(shared.q) / sizeof(uint4); i += L::kThreads)
      reinterpret_cast<uint4*>(shared.q)[i] = {};
    fence_async_proxy();
  }
  __syncthreads();
}

template <typename L>
__global__ void __launch_bounds__(L::kThreads, 1)
    attention_kernel(const __grid_constant__ Parameters parameters) {
  static_assert(L::kProducerRegisters + L::kConsumers * L::kConsumerRegisters <=
                    (1 + L::kConsumers) * (65536 / L::kThreads / 8 * 8),
                "the consumers ask for more registers than the producer gives up");
  auto& shared = dynamic_shared<Shared<L>>();
  cudaTriggerProgrammaticLaunchCompletion();
  prepare(shared, parameters);

  const int warp = warp_index();
  const bool is_split = parameters.parts.splits.value() > 1;
  if (warp < 4) {
    release_registers_down_to<L::kProducerRegisters>();
    if (warp == 2 && is_split) Merger<L>{shared, parameters}.usher();
    if (warp > 1 || !elect_one_lane()) return;
    if (warp == 0)
      Producer<L>{shared, parameters}.run();
    else
      schedule(shared, parameters);
  } else {
    acquire_registers_up_to<L::kConsumerRegisters>();
    Warpgroup<L> group{shared, parameters, warp / 4 - 1, warp % 4};
    if (group.consumer < parameters.consumers) consume(group);
    tma_store_wait_read<0>();  // Shared memory must outlive the copy.
    if (is_split) Merger<L>{shared, parameters}.merge();
  }
}

inline Parts parts_of(const Attention& a, const Plan& plan) {
  // Q and O count too: they stream through L2 between one use of K and V and the next.
  constexpr int64_t kSectionBytes = 24 << 20;
  const int packs = a.heads / plan.pack_heads;
  const int64_t queries = a.query_starts ? a.queries / a.batch : a.queries;
  const int64_t head_rows = most_keys(a) + queries * (a.heads / a.kv_heads);
  const int64_t head_bytes = head_rows * (a.dim + a.value_dim) * sizeof(uint16_t);
  return {.query_starts = a.query_starts,
          .key_starts = a.key_starts,
          .key_lengths = a.key_lengths,
          .batch = static_cast<int>(a.batch),
          .queries = static_cast<int>(a.queries),
          .keys = static_cast<int>(a.keys),
          .band = band_of(a),
          .pack_heads = plan.pack_heads,
          .section_packs = heads_per_section(query_batches(a) * packs, packs / a.kv_heads,
                                             head_bytes, kSectionBytes),
          .group = Divisor(a.heads / a.kv_heads),
          .packs = Divisor(packs),
          .tile_queries = Divisor(plan.tile_queries()),
          .splits = Divisor(plan.splits)};
}

// The workspace holds the counters, then the partial outputs, then their totals.
inline Output output_of(const Attention& a, int splits) {
  Output output = {.o = static_cast<uint16_t*>(a.o),
                   .strides = a.o_strides,
                   .lse = a.lse,
                   .heads = static_cast<int>(a.heads),
                   .queries = static_cast<int>(a.queries),
                   .rows = static_cast<int>(output_rows(a))};
  if (splits > 1) {
    output.partial_outputs = static_cast<float*>(a.workspace) + kCounterBytes / sizeof(float);
    output.partial_totals =
        reinterpret_cast<RowTotal*>(output.partial_outputs + splits * output_rows(a) * a.value_dim);
  }
  return output;
}

template <typename L>
cudaError_t launch_attention(const Attention& a, const Plan& plan, int sms, cudaStream_t stream) {
  Parameters parameters = {.parts = parts_of(a, plan),
                           .scaling = Scaling::of(a.scale, a.cap),
                           .output = output_of(a, plan.splits),
                           .counters = static_cast<Counters*>(a.workspace),
                           .consumers = plan.consumers,
                           .consumer_queries = kConsumerRows / plan.pack_heads,
                           .pack_reciprocal = ceil_div(1 << 16, plan.pack_heads)};
  parameters.part_count = parameters.parts.count();
  // With less than a tile of queries, memory sets the pace, and V has more use for the stages.
  const bool stages_output =
      L::kOutputStages > 0 && plan.splits == 1 && a.queries >= plan.tile_queries();
  parameters.value_stages = L::kValueStages - (stages_output ? L::kOutputStages : 0);
  parameters.reads_keys_once =
      plan.pack_heads == a.heads / a.kv_heads && a.queries <= plan.tile_queries();
  RETURN_IF_ERROR(make_query_map(&parameters.q, a, a.q, a.q_strides, L::kDim, plan.pack_heads));
  if (stages_output)
    RETURN_IF_ERROR(
        make_query_map(&parameters.o, a, a.o, a.o_strides, L::kValueDim, plan.pack_heads));
  RETURN_IF_ERROR(make_key_map(&parameters.k, a, a.k, a.k_strides, L::kDim, L::kBlockKeys));
  RETURN_IF_ERROR(make_key_map(&parameters.v, a, a.v, a.v_strides, L::kValueDim, L::kBlockKeys));
  const Grid grid = {std::min(parameters.part_count, sms), L::kThreads, /*dependent=*/true};
  parameters.merge_ways = merge_ways(output_rows(a) * Merger<L>::kRowChunks, plan.splits,
                                     grid.clusters * Merger<L>::kThreads);
  return launch<Shared<L>>(attention_kernel<L>, grid, stream, parameters);
}
