// The moves of a consumer warpgroup, which owns 64 rows. consumer.cuh puts them in order.
#pragma once

#include "layout.cuh"
#include "ldmatrix.cuh"
#include "stage_ring.cuh"
#include "stmatrix.cuh"
#include "warp_roles.cuh"

template <typename L>
struct Warpgroup {
  using Format = typename L::Format;
  static constexpr int kStepsPerBox = kBoxColumns / 16;
  static_assert(L::kBlockKeys % 16 == 0, "P V takes 16 keys at a step");

  Shared<L>& shared;
  const Parameters& parameters;
  const int consumer, warp;

  StageRing<L::kQueryStages> q_ring;
  StageRing<L::kKeyStages> k_ring;
  StageRing<L::kValueStages> v_ring;
  uint32_t begun = 0;  // Parts. The rest of what describes them stays in shared memory.
  int blocks;
  Range clear;

  uint32_t q[L::kDim / 16][4];
  float scores[L::kScores];
  uint32_t p[L::kBlockKeys / 16][4];
  float output[L::kValueDim / 2];

  __device__ const Part& part() const { return shared.parts[(begun - 1) % kPartsKept]; }
  __device__ const Part& part_before() const { return shared.parts[(begun - 2) % kPartsKept]; }

  // Read anew, so that what depends on it is not kept in registers from one part to the next.
  static __device__ int lane() {
    int lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
  }

  // Rows go query by query, and within a query through the heads of the pack.
  struct Place {
    Row row;
    bool exists;
  };

  __device__ Place place_of(const Part& part, int half) const {
    const int row = 16 * warp + 8 * half + lane() / 4;
    const int offset = row * parameters.pack_reciprocal >> 16;
    const int query = part.first_query + consumer * parameters.consumer_queries + offset;
    return {{.batch = part.query_batch,
             .head = part.first_head + row - offset * parameters.parts.pack_heads,
             .query = query},
            offset < parameters.consumer_queries && query >= part.sequence_begin};
  }

  // What this lane names in an ldmatrix or stmatrix of the warp's rows, from column 16 * step.
  template <int kBoxes>
  __device__ void* matrix_row(uint16_t (&boxes)[kBoxes][kConsumerRows][kBoxColumns], int lane,
                              int step) const {
    const int row = 16 * warp + lane % 16;
    const int chunk = (2 * (step % kStepsPerBox) + lane / 16) ^ (row % 8);  // 16 bytes, swizzled.
    return &boxes[step / kStepsPerBox][row][8 * chunk];
  }

  // Returns false if there is no further part.
  __device__ bool begin_part() {
    mbarrier_wait(&shared.q_slots[consumer][q_ring.stage].full, q_ring.parity);
    ++begun;
    // As in warp_index, the shuffles tell the compiler that the loops are the same for all lanes.
    blocks = __shfl_sync(~0u, part().blocks, 0);
    clear = {__shfl_sync(~0u, part().clear.begin, 0), __shfl_sync(~0u, part().clear.end, 0)};
    if constexpr (L::kQueriesInRegisters) {
      const int own_lane = lane();
#pragma unroll
      for (int step = 0; step < L::kDim / 16; ++step)
        ldmatrix_x4(q[step], matrix_row(shared.q[consumer][q_ring.stage], own_lane, step));
    }
    return blocks > 0;
  }

  // Named barrier 1 + c opens when consumer c waits at it and the consumer before c has arrived.
  __device__ void take_turn() const {
    if (parameters.consumers > 1)
      asm volatile("bar.sync %0, %1;" ::"r"(1 + consumer), "n"(2 * kWarpgroupThreads) : "memory");
  }

  __device__ void pass_turn() const {
    const int next = consumer == parameters.consumers - 1 ? 0 : consumer + 1;
    if (parameters.consumers > 1)
      asm volatile("bar.arrive %0, %1;" ::"r"(1 + next), "n"(2 * kWarpgroupThreads) : "memory");
  }

  __device__ void await_keys() { mbarrier_wait(&shared.k_slots[k_ring.stage].full, k_ring.parity); }
  __device__ void await_values() {
    mbarrier_wait(&shared.v_slots[v_ring.stage].full, v_ring.parity);
  }

  // S = Q K^T.
  __device__ void issue_scores() {
    // Else every step's descriptor is kept for the whole launch, which at 256 spills registers.
    uint64_t queries = wgmma_descriptor_128b(shared.q[consumer][q_ring.stage]);
    if constexpr (L::kDim > 128) asm volatile("" : "+l"(queries));
    const uint64_t keys = wgmma_descriptor_128b(shared.k[k_ring.stage]);
    wgmma_fence();
#pragma unroll
    for (int step = 0; step < L::kDim / 16; ++step) {
      const auto at_step = [=](uint64_t descriptor, int rows) {
        const int box = step / kStepsPerBox;
        return advance_descriptor(descriptor, box * rows * kBoxRowBytes + step % kStepsPerBox * 32);
      };
      if constexpr (L::kQueriesInRegisters)
        wgmma<Format>(scores, q[step], at_step(keys, L::kBlockKeys), step > 0);
      else
        wgmma<Format>(scores, at_step(queries, kConsumerRows), at_step(keys, L::kBlockKeys),
                      step > 0);
    }
    wgmma_commit();
  }

  // O += P V, with V as the MN-major operand.
  __device__ void issue_output(bool accumulate) {
    const uint64_t values =
        wgmma_descriptor(shared_address(shared.v[v_ring.stage]), L::kBlockKeys * kBoxRowBytes,
                         8 * kBoxRowBytes, WgmmaSwizzle::k128B);
    wgmma_fence();
#pragma unroll
    for (int step = 0; step < L::kBlockKeys / 16; ++step)
      wgmma<Format, WgmmaMajor::kK, WgmmaMajor::kMN>(
          output, p[step], advance_descriptor(values, 16 * step * kBoxRowBytes),
          accumulate || step > 0);
    wgmma_commit();
  }

  // Each warp speaks for itself: another of the warpgroup may still be reading.
  template <int kStages>
  __device__ void release(Slot (&slots)[kStages], StageRing<kStages>& ring, int stages = kStages) {
    if (elect_one_lane()) mbarrier_arrive(&slots[ring.stage].empty);
    ring.advance(stages);
  }

  __device__ void mask(int block) {
    const KeyBlock keys = key_block<L::kBlockKeys>(part().keys, block);
    const int key_of_column_0 = keys.first_key - keys.padding;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      // Rows before the sequence borrow its first query's keys, since a row without any is slow.
      const int query = max(place_of(part(), half).row.query, part().sequence_begin);
      const Range seen = parameters.parts.band.around(query + part().diagonal - key_of_column_0);
      keep_columns(scores, half, {max(seen.begin, keys.padding), seen.end});
    }
  }

  // Call once Q K^T is complete.
  __device__ void collect_scores(int block) {
    pin_registers(scores);
    release(shared.k_slots, k_ring);
    if (block == (L::kQueriesInRegisters ? 0 : blocks - 1))
      release(shared.q_slots[consumer], q_ring);
    parameters.scaling.apply(scores);
    if (block < clear.begin || block >= clear.end) mask(block);
  }

  // Call once P V is complete.
  __device__ void collect_output() {
    pin_registers(output);
    release(shared.v_slots, v_ring, L::kOutputStages ? parameters.value_stages : L::kValueStages);
  }

  // Two neighbouring 16 x 8 accumulator tiles, rounded in order, are one 16 x 16 operand.
  __device__ void round_weights(const float (&weights)[L::kScores]) {
#pragma unroll
    for (int i = 0; i < L::kScores / 2; ++i)
      p[i / 4][i % 4] = round_pair<Format>(weights[2 * i], weights[2 * i + 1]);
  }

  // Barriers 1 to 3 are the turns.
  __device__ void sync() const {
    asm volatile("bar.sync %0, %1;" ::"r"(4 + consumer), "n"(kWarpgroupThreads) : "memory");
  }

  // Leaves the writing of O to TMA.
  __device__ void stage_part_before(const RowTotal (&totals)[2]) const {
    auto& staged = shared.staged_output(consumer);
    const int own_lane = lane();
    if (warp == 0) tma_store_wait_read<0>();
    const float inverse_sums[] = {totals[0].inverse_sum(), totals[1].inverse_sum()};
    sync();  // TMA has read the last part's rows.
#pragma unroll
    for (int step = 0; step < L::kValueDim / 16; ++step) {
      uint32_t words[4];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        words[i] = round_pair<Format>(output[8 * step + 2 * i] * inverse_sums[i % 2],
                                      output[8 * step + 2 * i + 1] * inverse_sums[i % 2]);
      stmatrix_x4(matrix_row(staged, own_lane, step), words);
    }
    fence_async_proxy();
    sync();  // Every warp has written its rows.
    if (warp == 0 && elect_one_lane())
      store_boxes(staged, parameters.o, parameters.query_corner(part_before(), consumer));
    // A quad's first two lanes write one row's log-sum-exp each.
    const int half = own_lane % 4;
    const Place place = place_of(part_before(), half);
    if (half < 2 && place.exists)
      parameters.output.store_lse(place.row, half ? totals[1] : totals[0],
                                  parameters.scaling.scale_log2);
    __syncwarp();
  }

  __device__ void store_part_before(const RowTotal (&totals)[2]) const {
    // A box must not reach back before the sequence, where the rows belong to another.
    if (L::kOutputStages > 0 && parameters.value_stages < L::kValueStages) {
      const int first = part_before().first_query + consumer * parameters.consumer_queries;
      if (__all_sync(~0u, first >= part_before().sequence_begin)) return stage_part_before(totals);
    }
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const Place place = place_of(part_before(), half);
      if (parameters.parts.splits.value() == 1)
        store_row<Format>(parameters.output, place.row, place.exists, output, half, totals[half],
                          parameters.scaling.scale_log2);
      else if (place.exists)
        store_partial_row(parameters.output, place.row, part_before().split, output, half,
                          totals[half]);
    }
    __syncwarp();  // Else ptxas doubts that the lanes meet again, and avoids uniform registers.
  }
};
