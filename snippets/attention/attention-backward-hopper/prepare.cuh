// The phase before the products. It zeroes the sums, and finds each query's statistics.
#pragma once

#include "../attention-models/scores.cuh"
#include "layout.cuh"

template <typename Format>
__device__ float dot(uint4 left, uint4 right) {
  const auto pair = [](uint32_t left, uint32_t right) {
    const float2 a = unpack_pair<Format>(left), b = unpack_pair<Format>(right);
    return a.x * b.x + a.y * b.y;
  };
  return pair(left.x, right.x) + pair(left.y, right.y) + pair(left.z, right.z) +
         pair(left.w, right.w);
}

template <typename L>
struct Preparer {
  using Format = typename L::Format;
  static constexpr float kLargestLse = 1024;  // Below this, FP32 values lie at most 2^-14 apart.

  const Parameters& parameters;
  typename Shared<L>::TilePair& tiles;
  uint64_t& full;
  const unsigned thread = thread_in_warpgroup();
  uint32_t parity = 0;

  __device__ int sequence_of(QueryRows rows) const { return rows.head / parameters.dq.heads; }
  __device__ int head_of(QueryRows rows) const { return rows.head % parameters.dq.heads; }

  __device__ void await_tiles() {
    mbarrier_wait(&full, parity);
    parity ^= 1;
  }

  // delta = rowsum(O * dO). Eight lanes share a row.
  __device__ void find_deltas(RowStatistics& statistics) {
#pragma unroll
    for (int first_row = 0; first_row < kTileQueries; first_row += kWarpgroupThreads / 8) {
      const int row = first_row + thread / 8;
      float sum = 0;
#pragma unroll
      for (int first = 0; first < L::kDim / 8; first += 8) {
        const int index = first + thread % 8;
        sum += dot<Format>(tiles[0].chunk(row, index), tiles[1].chunk(row, index));
      }
      sum = quad_sum(sum + __shfl_xor_sync(~0u, sum, 4));
      if (thread % 8 == 0) statistics.minus_deltas[row] = -sum;
    }
  }

  // region: peaks
  // Finds each row's largest score and its sum again. The sweeps get the same scores to the last
  // bit, from the same instruction, so subtracting the peak is exact for the scores that count.
  __device__ void find_peaks(RowStatistics& statistics, QueryRows rows) {
    const Mask& mask = parameters.schedule.mask;
    const int row = thread / 32 * kWarpRows + thread % 32 / 4;
    const Range seen[] = {mask.seen_by(rows.first + row), mask.seen_by(rows.first + row + 8)};
    const int begin = __shfl_sync(~0u, mask.seen_by(rows.first).begin, 0);
    const int end = __shfl_sync(~0u, mask.seen_by(rows.first + kTileQueries - 1).end, 0);
    float scores[kBoxSide / 2];
    OnlineSoftmax<kBoxSide / 2> softmax = {.scale_log2 = parameters.scale_log2,
                                           .reference = {kNoReference, kNoReference}};
    for (int key = begin; key < end; key += kBoxSide) {
      sync_warpgroup();  // Every warp has read the tiles.
      if (thread == 0) {
        const int kv_head = head_of(rows) / parameters.schedule.group;
        mbarrier_arrive_expect_bytes(&full, sizeof(tiles));
        tiles[0].load(parameters.q, sequence_of(rows), head_of(rows), rows.first, &full);
        tiles[1].load(parameters.k, sequence_of(rows), kv_head, key, &full);
      }
      await_tiles();
      wgmma_fence();
#pragma unroll
      for (int slice = 0; slice < L::kDim / 16; ++slice)
        wgmma<Format>(scores, tiles[0].column_slice(slice), tiles[1].column_slice(slice),
                      slice > 0);
      wgmma_commit();
      wgmma_wait<0>();
      pin_registers(scores);
      for (int half = 0; half < 2; ++half)
        keep_columns(scores, half, {seen[half].begin - key, seen[half].end - key});
      softmax.raise_reference(scores);
      softmax.exponentiate(scores, scores);
      softmax.accept_block();
    }
    for (int half = 0; half < 2; ++half) {
      statistics.peaks[row + 8 * half] = softmax.reference[half];
      statistics.offsets[row + 8 * half] = __log2f(quad_sum(softmax.sum[half]));
    }
  }
  // endregion: peaks

  __device__ void zero_sums(int block) const {
    for (auto& quads : parameters.workspace.sums<L::kDim>(block, thread / 32)->quads)
      quads[thread % 32] = {};
  }

  __device__ float lse_of(QueryRows rows, int row) const {
    const int query = rows.first + row, queries = parameters.dq.tokens;
    return query < queries ? parameters.lse[int64_t{rows.head} * queries + query] : 0;
  }

  __device__ void prepare(int block) {
    if (block >= parameters.workspace.query_blocks) return zero_sums(block);
    const QueryRows rows = QueryRows::of_block(parameters.schedule, block);
    if (thread == 0) {
      mbarrier_arrive_expect_bytes(&full, sizeof(tiles));
      tiles[0].load(parameters.o, sequence_of(rows), head_of(rows), rows.first, &full);
      tiles[1].load(parameters.d_o, sequence_of(rows), head_of(rows), rows.first, &full);
    }
    // Every warp reads all 64 rows, so that they agree on has_peaks without a barrier.
    const float lse = lse_of(rows, thread % 64), other_lse = lse_of(rows, thread % 64 ^ 32);
    if (rows.first + thread / 32 * kWarpRows < parameters.dq.tokens) zero_sums(block);

    RowStatistics& statistics = parameters.workspace.statistics[block];
    await_tiles();
    find_deltas(statistics);
    const bool has_peaks = __any_sync(~0u, fmaxf(fabsf(lse), fabsf(other_lse)) >= kLargestLse);
    if (thread == 0) statistics.has_peaks = has_peaks;
    if (has_peaks)
      find_peaks(statistics, rows);
    else if (thread < kTileQueries)
      statistics.offsets[thread] = lse * kLog2E;
  }
};
