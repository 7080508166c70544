// Writes rows straight from the accumulators, where TMA cannot.
#pragma once

#include <cstdint>

#include "arguments.cuh"
#include "quad_transpose.cuh"
#include "softmax.cuh"

struct Row {
  int batch, head, query;
};

struct Output {
  uint16_t* o;
  Strides strides;
  float* lse;
  int heads, queries;
  // For split keys, each [split, row]. The outputs are not yet divided by their sums.
  float* partial_outputs;
  RowTotal* partial_totals;
  int rows;

  __device__ int index_of(Row row) const {
    return (row.batch * heads + row.head) * queries + row.query;
  }
  __device__ uint16_t* address_of(Row row) const {
    return o + row.batch * strides.batch + row.head * strides.head + row.query * strides.token;
  }
  __device__ void store_lse(Row row, RowTotal total, float scale_log2) const {
    if (lse) lse[index_of(row)] = total.log_sum_exp(scale_log2);
  }
};

// The whole warp calls this. A lane holds 2 of every 8 columns, and trades them for 8 in a row.
template <typename Format, int kOutputs>
__device__ void store_row(const Output& output, Row row, bool exists, const float (&sums)[kOutputs],
                          int half, RowTotal total, float scale_log2) {
  const int quad_lane = threadIdx.x % 4;
  if (exists && quad_lane == 0) output.store_lse(row, total, scale_log2);
  const float inverse_sum = total.inverse_sum();
  uint4* const chunks = reinterpret_cast<uint4*>(output.address_of(row)) + quad_lane;
#pragma unroll
  for (int chunk = 0; chunk < kOutputs / 4; chunk += 4) {
    uint32_t words[4];
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const int i = 4 * (chunk + j) + 2 * half;
      words[j] = round_pair<Format>(sums[i] * inverse_sum, sums[i + 1] * inverse_sum);
    }
    const uint4 values = transpose_in_quad(words);
    if (exists) chunks[chunk] = values;
  }
}

template <int kOutputs>
__device__ void store_partial_row(const Output& output, Row row, int split,
                                  const float (&sums)[kOutputs], int half, RowTotal total) {
  const int quad_lane = threadIdx.x % 4;
  const int64_t index = int64_t{split} * output.rows + output.index_of(row);
  if (quad_lane == 0) output.partial_totals[index] = total;
  float2* const pairs = reinterpret_cast<float2*>(output.partial_outputs) + index * kOutputs;
#pragma unroll
  for (int i = 0; i < kOutputs; i += 4)
    pairs[i + quad_lane] = {sums[i + 2 * half], sums[i + 2 * half + 1]};
}
