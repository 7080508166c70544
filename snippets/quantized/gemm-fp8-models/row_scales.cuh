// An FP32 scale for each token and for each row of weights, applied once, to a tile's totals.
#pragma once

#include "fp8_gemm/tile.cuh"

struct RowScaleSource {
  const float *of_tokens, *of_weights;
  const __nv_bfloat16* bias;  // Or null.
};

template <typename D>
struct RowScales {
  using Source = RowScaleSource;

  // The totals and the scratch leave no room for the scales of all of a thread's columns. So a lane
  // holds every 32nd of the tile's, and hands them out at the end.
  static constexpr int kHeld = ceil_div(D::kColumns, 32);
  float rows[2], columns[kHeld];
  float row_bias[2];  // Of a swapped tile. An upright one has no registers to fetch it early.

  // Indices are clamped, since what lies outside C is never stored.
  template <typename Value>
  __device__ static Value at(const Value* values, int index, int count) {
    return values[min(index, count - 1)];
  }

  // These land during the tile's steps.
  __device__ void fetch_tile(const Block<D>& block, const Source& source, Corner corner, int warp) {
    const auto fetch = [&](bool is_weight, int offset) {
      return is_weight ? at(source.of_weights, corner.weight + offset, block.p.n)
                       : at(source.of_tokens, corner.token + offset, block.p.m);
    };
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int row = warp * kWarpRows + lane / 4 + 8 * half;
      rows[half] = fetch(D::kSwapped, row);
      row_bias[half] = D::kSwapped && source.bias && block.rank == 0
                           ? __bfloat162float(at(source.bias, corner.weight + row, block.p.n))
                           : 0;
    }
#pragma unroll
    for (int i = 0; i < kHeld; ++i)
      columns[i] = fetch(!D::kSwapped, 32 * i + lane);
  }

  // Calls `apply(total, half, value)` for each total of a part, with its column's value.
  template <typename Apply>
  __device__ static void hand_out(const float (&held)[kHeld], float* totals, int part,
                                  Apply apply) {
#pragma unroll
    for (int i = 0; i < D::kPartColumns / 4; ++i) {
      const int group = i / 2, odd = i % 2, first = part * D::kPartColumns + 8 * group;
      const float value =
          __shfl_sync(~0u, held[first / 32], first % 32 + threadIdx.x % 4 * 2 + odd);
      apply(totals[4 * group + odd], 0, value);
      apply(totals[4 * group + odd + 2], 1, value);
    }
  }

  // region: scale
  __device__ void scale_totals(const Block<D>& block, const Source& source, Corner corner,
                               float* totals, int part) const {
    hand_out(columns, totals, part, [&](float& total, int half, float column) {
      total = fmaf(total * column, rows[half], row_bias[half]);
    });
    if (!D::kSwapped && source.bias) {
      float bias[kHeld];
#pragma unroll
      for (int i = 0; i < kHeld; ++i)
        bias[i] =
            __bfloat162float(at(source.bias, corner.weight + 32 * i + threadIdx.x % 32, block.p.n));
      hand_out(bias, totals, part, [](float& total, int, float value) { total += value; });
    }
  }
  // endregion: scale

  // A step has no scales of its own.
  static constexpr int kStagedBytes = 0, kArrivals = 0;
  static constexpr bool kReadsAhead = false;
  static cudaError_t describe(Source*, const Layer&, Tiling) { return cudaSuccess; }
  __device__ static void produce(const Block<D>&, const Source&) {}
  __device__ void read_step(const Block<D>&, int, int) {}
  __device__ void start_part(int) {}
  __device__ float of_step(int) const { return 1; }
};
