// An FP32 scale for every 1 x 128 of the tokens, and for every 128 x 128 of the weights. A step is
// one block of scales, which travel with its stage, so that no consumer waits for global memory.
#pragma once

#include <numeric>

#include "fp8_gemm/launch.cuh"

constexpr int kScaleBlock = kBoxK;

struct BlockScaleSource {
  const float* of_tokens;   // A row for each step, so that a tile's scales lie together.
  const float* of_weights;  // A row for every 128 weights.
  int64_t token_stride, weight_stride;
  CUtensorMap token_map;
};

template <typename D>
struct BlockScales {
  using Source = BlockScaleSource;
  static constexpr int kTokens = D::kSwapped ? D::kColumns : kMaxRows;  // At most.
  // A band is a run of weights that lies under one scale, wherever the tile starts.
  static constexpr int kBandWeights =
      D::kSwapped ? kWarpRows : std::gcd(D::kPartColumns, kScaleBlock);
  static constexpr int kBands = (D::kSwapped ? kMaxRows : D::kColumns) / kBandWeights;

  struct alignas(128) Staged {
    float of_tokens[kTokens];
    float of_bands[kBands];
  };
  static constexpr int kStagedBytes = sizeof(Staged);
  static constexpr int kArrivals = 1 + kBands;  // On a stage's barrier.

  static cudaError_t describe(Source* source, const Layer& layer, Tiling tiling) {
    return describe_matrix(&source->token_map, source->of_tokens, ceil_div(layer.k, kScaleBlock),
                           layer.m, source->token_stride, 1, tiling.tokens(), kSwizzleChunkBytes);
  }

  // region: load
  // A whole warp calls this. TMA moves no less than 16 bytes, so a band's scale goes by cp.async.
  __device__ static void produce(const Block<D>& block, const Source& source) {
    const int band = threadIdx.x % 32;
    if (elect_one_lane()) tma_prefetch_map(&source.token_map);
    block.for_each_step([&](Corner corner, bool) {
      const int weight = min(corner.weight + band * kBandWeights, block.p.n - 1);
      const float* scales = source.of_weights + weight / kScaleBlock * source.weight_stride;
      return [=, &block, &source](const StageRing<kMaxStages>& ring, int step) {
        Staged& staged = block.template scales<Staged>(ring.stage);
        uint64_t* full = &block.barriers().full[ring.stage];
        block.barriers().wait_until_empty(ring);
        if (band < kBands)
          asm volatile(
              "cp.async.ca.shared.global [%0], [%1], 4;\n"
              "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%2];" ::"r"(
                  shared_address(&staged.of_bands[band])),
              "l"(scales + step), "r"(shared_address(full))
              : "memory");
        if (elect_one_lane()) {
          mbarrier_arrive_expect_bytes(full, block.tile_tokens() * sizeof(float));
          tma_load_2d(staged.of_tokens, &source.token_map, step, corner.token, full);
        }
      };
    });
    asm volatile("cp.async.wait_all;" ::: "memory");  // A thread must outlive its copies.
  }
  // endregion: load

  // region: products
  // An upright thread has two tokens in each band. A swapped one has one band, and a quarter of the
  // tile's tokens.
  static constexpr int kOwnTokens = D::kSwapped ? kTokens / 4 : 2;
  static constexpr int kOwnBands = D::kSwapped ? 1 : kBands;
  static constexpr int kPartBands = kOwnBands / D::kParts, kProducts = kPartBands * kOwnTokens;
  float of_tokens[kOwnTokens], of_bands[kOwnBands], products[kProducts];

  // A read of shared memory outlasts a small tile's wgmmas. So scales are read a step early, if
  // they fit beside the sums and about 20 other registers. The 14 bands of 224 columns lose by it.
  static constexpr int kSums = (D::kColumns + D::kPartColumns) / 2;
  static constexpr bool kReadsAhead =
      kSums + kProducts + kOwnTokens + kOwnBands + 20 <= D::kRegisters && kOwnBands < 14;

  __device__ void read_step(const Block<D>& block, int stage, int warp) {
    const Staged& staged = block.template scales<Staged>(stage);
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < kOwnTokens; ++i)
      of_tokens[i] = staged.of_tokens[D::kSwapped ? i / 2 * 8 + lane % 4 * 2 + i % 2
                                                  : warp * kWarpRows + lane / 4 + i * 8];
#pragma unroll
    for (int i = 0; i < kOwnBands; ++i)
      of_bands[i] = staged.of_bands[D::kSwapped ? warp : i];
  }

  __device__ void start_part(int part) {
#pragma unroll
    for (int i = 0; i < kProducts; ++i)
      products[i] = of_bands[part * kPartBands + i / kOwnTokens] * of_tokens[i % kOwnTokens];
    pin_registers(products);
  }

  // For a thread's i-th sum of the part.
  __device__ float of_step(int i) const {
    return products[D::kSwapped ? i / 4 * 2 + i % 2 : i / (kBandWeights / 2) * 2 + i / 2 % 2];
  }
  // endregion: products

  // The totals are scaled already.
  __device__ void fetch_tile(const Block<D>&, const Source&, Corner, int) {}
  __device__ void scale_totals(const Block<D>&, const Source&, Corner, float*, int) const {}
};
