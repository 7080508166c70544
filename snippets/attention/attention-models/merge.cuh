// Joins the splits of each row. Up to 16 lanes share the splits of four columns, so that a few
// rows with a hundred splits do not wait for one load after another.
#pragma once

#include <algorithm>

#include "exp2_sfu.cuh"
#include "layout.cuh"
#include "warp_roles.cuh"

constexpr int kLoadsInFlight = 8;

// Four columns of a row, summed over some of its keys. Splits are weighed by their references and
// not by a log-sum-exp, which for huge scores has no bits left for the sum.
struct Share {
  RowTotal total = {kNoReference, 0};
  float4 sums = {};

  template <int kCount>
  __device__ void add(const Share (&others)[kCount], float scale_log2) {
    Share all;
    all.total.reference = total.reference;
    for (const Share& other : others)
      all.total.reference = fmaxf(all.total.reference, other.total.reference);
    const auto include = [&](const Share& share) {
      const float weight = exp2_sfu((share.total.reference - all.total.reference) * scale_log2);
      all.total.sum += weight * share.total.sum;
      all.sums = {all.sums.x + weight * share.sums.x, all.sums.y + weight * share.sums.y,
                  all.sums.z + weight * share.sums.z, all.sums.w + weight * share.sums.w};
    };
    include(*this);
    for (const Share& other : others)
      include(other);
    *this = all;
  }

  __device__ Share of_lane_xor(int bit) const {
    const auto fetch = [=](float value) { return __shfl_xor_sync(~0u, value, bit); };
    return {{fetch(total.reference), fetch(total.sum)},
            {fetch(sums.x), fetch(sums.y), fetch(sums.z), fetch(sums.w)}};
  }
};

// How many lanes share the splits of four columns: a power of two.
inline int merge_ways(int64_t chunks, int splits, int threads) {
  int ways = 1;
  while (2 * ways <= std::min<int64_t>(16, threads / chunks) && 2 * ways < splits)
    ways *= 2;
  return ways;
}

// The consumers do this once every block has stored its last part.
template <typename L>
struct Merger {
  static constexpr int kThreads = L::kConsumers * kWarpgroupThreads;
  static constexpr int kRowChunks = L::kValueDim / 4;  // A chunk is four columns of a row.

  Shared<L>& shared;
  const Parameters& parameters;
  const Output& output = parameters.output;
  const float scale_log2 = parameters.scaling.scale_log2;

  // Of the consumers and the usher's warp.
  static __device__ void sync() {
    __syncwarp();
    asm volatile("barrier.sync 7, %0;" ::"n"(kThreads + 32) : "memory");
  }

  // A spare warp speaks for the block at the meeting.
  __device__ void usher() const {
    cudaGridDependencySynchronize();
    if (elect_one_lane()) parameters.counters->meeting.enter();
    sync();  // The consumers have stored their parts.
    if (elect_one_lane()) shared.seat = parameters.counters->meeting.attend();
    sync();
    if (elect_one_lane()) parameters.counters->meeting.depart();
  }

  // This lane takes the splits from `way` on, merge_ways apart.
  __device__ Share gather(uint32_t chunk, int way) const {
    const float4* chunks = reinterpret_cast<const float4*>(output.partial_outputs);
    const int splits = parameters.parts.splits.value(), ways = parameters.merge_ways;
    Share share;
#pragma unroll 1
    for (int first = way; first < splits; first += kLoadsInFlight * ways) {
      Share loaded[kLoadsInFlight];
#pragma unroll
      for (int i = 0; i < kLoadsInFlight; ++i) {
        const uint32_t split = first + i * ways, first_row = split * output.rows;
        if (split < splits)
          loaded[i] = {output.partial_totals[first_row + chunk / kRowChunks],
                       chunks[first_row * kRowChunks + chunk]};
      }
      share.add(loaded, scale_log2);
    }
    return share;
  }

  __device__ void store(uint32_t chunk, const Share& share) const {
    const uint32_t index = chunk / kRowChunks;
    const int head = index / output.queries;
    const Row row = {head / output.heads, head % output.heads,
                     static_cast<int>(index % output.queries)};
    if (const int32_t* starts = parameters.parts.query_starts)
      if (row.query < starts[0] || row.query >= starts[parameters.parts.batch]) return;
    const float inverse_sum = share.total.inverse_sum();
    reinterpret_cast<uint2*>(output.address_of(row))[chunk % kRowChunks] = {
        round_pair<typename L::Format>(share.sums.x * inverse_sum, share.sums.y * inverse_sum),
        round_pair<typename L::Format>(share.sums.z * inverse_sum, share.sums.w * inverse_sum)};
    if (chunk % kRowChunks == 0) output.store_lse(row, share.total, scale_log2);
  }

  __device__ void merge() const {
    sync();
    sync();  // The usher is back from the meeting.
    const Seat seat = shared.seat;
    if (seat.count == 0) return;
    // Where lanes share chunks, a warp stays within one row, and so leaves the loop as a whole.
    const uint32_t lane = threadIdx.x % 32, width = 32 / parameters.merge_ways;
    const uint32_t warp = (threadIdx.x / 32 - 4) * seat.count + seat.index;
    const uint32_t step = seat.count * kThreads / 32 * width, chunks = output.rows * kRowChunks;
    for (uint32_t chunk = warp * width + lane % width; chunk < chunks; chunk += step) {
      Share share = gather(chunk, lane / width);
      for (int bit = width; bit < 32; bit *= 2)
        share.add({share.of_lane_xor(bit)}, scale_log2);
      if (lane < width) store(chunk, share);
    }
  }
};
