// The kernel for tiles of 16 or 32 rows. A wgmma's M is always 64, so the operands trade places:
// S^T = K Q^T and O^T = V^T P^T, with the rows as N. One warpgroup computes and one warp loads.
#pragma once

#include "exp2_sfu.cuh"
#include "mbarrier_bounded.cuh"
#include "page_loads.cuh"
#include "plan.cuh"
#include "stage_ring.cuh"

namespace narrow {

constexpr int kThreads = kWarpgroupThreads + 32;
constexpr int kStages = 2, kWarps = 4;
constexpr Costs kCosts = {.piece = 1, .merge = 1};
constexpr int kValueAtoms = kValueDim / kAtomColumns;

template <int kRows>
struct Shared {
  alignas(1024) Page pages[kStages];
  union {
    QueryTile<kRows> queries;
    uint4 results[kRows][kRowChunks + 1];  // Padded against bank conflicts.
  } tiles[kStages];
  __nv_bfloat16 weights[kRows][kPageTokens];  // Swizzled.
  float of_warps[kWarps][kRows], largest[kWarps];
  uint64_t page_loaded[kStages], page_free[kStages], tile_loaded[kStages], tile_free[kStages];
  Plan plan;
};

__device__ inline void sync_warps() { asm volatile("bar.sync 1, 128;" ::: "memory"); }

__device__ inline bool sync_warps_any(bool condition) {
  uint32_t any;
  asm volatile(
      "{\n"
      ".reg .pred p;\n"
      "setp.ne.u32 p, %1, 0;\n"
      "bar.red.or.pred p, 1, 128, p;\n"
      "selp.u32 %0, 1, 0, p;\n"
      "}"
      : "=r"(any)
      : "r"(uint32_t{condition})
      : "memory");
  return any;
}

// A lane's accumulators belong to a quarter of the rows. Accumulator i has the row of this number.
__device__ constexpr int own_row(int i) { return i / 4 * 2 + i % 2; }
__device__ inline int tile_row(int own) { return own / 2 * 8 + threadIdx.x % 4 * 2 + own % 2; }

// Stores a warp's 16 x kRows accumulators transposed. `place(row, chunk)` gives the address of
// 16 bytes, of which the warpgroup has eight in each row.
template <bool kIsPart, int kCount, typename Place>
__device__ void store_transposed(const float (&values)[kCount], Place place) {
#pragma unroll
  for (int i = 0; i < kCount; i += 8) {
    const int row = 2 * i + threadIdx.x / 16 % 2 * 8 + threadIdx.x % 8;
    const auto pair = [&](int j) { return round_two<kIsPart>(values[i + j], values[i + j + 1]); };
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                     shared_address(place(row, threadIdx.x / 32 * 2 + threadIdx.x / 8 % 2))),
                 "r"(pair(0)), "r"(pair(2)), "r"(pair(4)), "r"(pair(6))
                 : "memory");
  }
}

// The state of one piece.
template <int kRows>
struct Attention {
  static constexpr int kCount = kRows / 2, kOwnRows = kRows / 4;
  Shared<kRows>& shared;
  const Parameters& p;
  float output[kValueAtoms][kCount] = {};
  float references[kOwnRows], sums[kOwnRows] = {};

  // A row's tokens are spread over eight lanes in each of the four warps.
  template <typename Combine>
  __device__ void reduce_over_tokens(float (&values)[kOwnRows], Combine combine) {
#pragma unroll
    for (int own = 0; own < kOwnRows; ++own) {
#pragma unroll
      for (int bit = 4; bit < 32; bit *= 2)
        values[own] = combine(values[own], __shfl_xor_sync(~0u, values[own], bit));
      if (threadIdx.x % 32 < 4) shared.of_warps[threadIdx.x / 32][tile_row(own)] = values[own];
    }
    sync_warps();
#pragma unroll
    for (int own = 0; own < kOwnRows; ++own) {
      const auto of = [&](int warp) { return shared.of_warps[warp][tile_row(own)]; };
      values[own] = combine(combine(of(0), of(1)), combine(of(2), of(3)));
    }
  }

  __device__ void scale_output(const float (&factors)[kOwnRows]) {
#pragma unroll
    for (auto& atom : output)
#pragma unroll
      for (int i = 0; i < kCount; ++i)
        atom[i] *= factors[own_row(i)];
  }

  __device__ void raise_references(const float (&scores)[kCount]) {
    float tops[kOwnRows], corrections[kOwnRows];
#pragma unroll
    for (int own = 0; own < kOwnRows; ++own) {
      const int i = own / 2 * 4 + own % 2;
      tops[own] = fmaxf(references[own], fmaxf(scores[i], scores[i + 2]));
    }
    reduce_over_tokens(tops, [](float x, float y) { return fmaxf(x, y); });
#pragma unroll
    for (int own = 0; own < kOwnRows; ++own) {
      corrections[own] = exp2_sfu((references[own] - tops[own]) * p.scale_log2);
      references[own] = tops[own];
      sums[own] *= corrections[own];
    }
    scale_output(corrections);
  }

  __device__ void hide_tail(float (&scores)[kCount], int tokens_left) const {
    const int slot = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const int row = Tile{kRows}.first_row() + tile_row(own_row(i));
      const uint32_t visible = visible_slots(p, row, tokens_left) >> slot;
      if (!(visible >> i / 2 % 2 * 8 & 1)) scores[i] = -INFINITY;
    }
  }

  __device__ void add_page(const Page& page, const QueryTile<kRows>& tile, int tokens_left) {
    const uint64_t tokens = describe(page, 0), queries = wgmma_descriptor_128b(tile);
    float scores[kCount];
    wgmma_fence();
#pragma unroll
    for (int step = 0; step < kSteps; ++step)
      wgmma<WgmmaBf16>(scores, advance_descriptor(tokens, step / 4 * sizeof(Atom) + step % 4 * 32),
                       advance_descriptor(queries, step / 4 * sizeof(tile[0]) + step % 4 * 32),
                       step > 0);
    wgmma_commit();
    wgmma_wait<0>();
    pin_registers(scores);

    if (needs_mask(p, tokens_left)) hide_tail(scores, tokens_left);

    // region: vote
    // A maximum over tokens would cross all four warps. One vote shows that it is seldom needed.
    const auto exponent = [&](int i) {
      return (scores[i] - references[own_row(i)]) * p.scale_log2;
    };
    bool is_too_large = false;
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      is_too_large |= exponent(i) > kLargestExponent;
    if (sync_warps_any(is_too_large)) raise_references(scores);
    // endregion: vote
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      scores[i] = exp2_sfu(exponent(i));
      sums[own_row(i)] += scores[i];
    }
    // The vote also showed that every warp is done with the last page's weights.
    store_transposed<false>(
        scores, [&](int row, int chunk) { return &shared.weights[row][(chunk ^ row % 8) * 8]; });
    fence_async_proxy();
    sync_warps();

    const uint64_t weights = wgmma_descriptor_128b(shared.weights);
#pragma unroll
    for (auto& atom : output)
      pin_registers(atom);
    wgmma_fence();
#pragma unroll
    for (int step = 0; step < kPageTokens / 16; ++step)
#pragma unroll
      for (int atom = 0; atom < kValueAtoms; ++atom)
        wgmma<WgmmaBf16, WgmmaMajor::kMN>(
            output[atom], advance_descriptor(tokens, atom * sizeof(Atom) + step * 2 * sizeof(Band)),
            advance_descriptor(weights, step * 32), /*accumulate=*/true);
    wgmma_commit();
    wgmma_wait<0>();
#pragma unroll
    for (auto& atom : output)
      pin_registers(atom);
  }

  // Scales the output for FP16, and notes what the merge needs.
  __device__ void prepare_part(RowNote* notes, float (&factors)[kOwnRows]) {
    float largest = 0;
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      float top = 0;
#pragma unroll
      for (const auto& atom : output)
        top = fmaxf(top, fabsf(atom[i]));
      largest = fmaxf(largest, top * factors[own_row(i)]);
    }
    shared.largest[threadIdx.x / 32] = largest_in_warp(largest);
    sync_warps();
#pragma unroll
    for (const float other : shared.largest)
      largest = fmaxf(largest, other);
    const float unit = unit_for(largest);
#pragma unroll
    for (int own = 0; own < kOwnRows; ++own) {
      factors[own] *= __fdividef(1, unit);
      if (threadIdx.x < 4) notes[tile_row(own)] = {references[own], sums[own], {unit, unit}};
    }
  }

  // The results pass through the buffer that held Q, to be written in whole rows.
  __device__ void store(uint4 (&results)[kRows][kRowChunks + 1], Destination to) {
    reduce_over_tokens(sums, [](float x, float y) { return x + y; });
    float factors[kOwnRows];
#pragma unroll
    for (int own = 0; own < kOwnRows; ++own)
      factors[own] = inverse_or_zero(sums[own]);
    if (to.notes) prepare_part(to.notes, factors);
    scale_output(factors);
#pragma unroll
    for (int atom = 0; atom < kValueAtoms; ++atom) {
      const auto place = [&](int row, int chunk) { return &results[row][8 * atom + chunk]; };
      to.notes ? store_transposed<true>(output[atom], place)
               : store_transposed<false>(output[atom], place);
    }
    fence_async_proxy();  // TMA writes here next.
    sync_warps();
#pragma unroll
    for (int first = 0; first < kRows; first += kWarpgroupThreads / kRowChunks) {
      const int row = first + threadIdx.x / kRowChunks, chunk = threadIdx.x % kRowChunks;
      const uint4 values = results[row][chunk];
      if (row < Tile{kRows}.rows(p)) to.chunks[row * kRowChunks + chunk] = values;
    }
  }
};

template <int kRows>
__device__ void compute(Shared<kRows>& shared, const Parameters& p) {
  StageRing<kStages> pages, tiles;
  for (Piece piece = shared.plan.first; !piece.is_empty();
       piece = shared.plan.next(p, piece), tiles.advance()) {
    Attention<kRows> attention = {shared, p};
#pragma unroll
    for (float& reference : attention.references)
      reference = kNoReference;
    const int tokens = p.batch.tokens_of(piece.sequence);
    const Destination destination = destination_of(p, Tile{kRows}, piece);
    // The shuffles change no value, but let the descriptors be made in uniform registers.
    auto& tile = shared.tiles[__shfl_sync(~0u, tiles.stage, 0)];
    mbarrier_wait_or_trap(&shared.tile_loaded[tiles.stage], tiles.parity);
#pragma unroll 1
    for (int page = piece.begin; page < piece.end; ++page, pages.advance()) {
      mbarrier_wait_or_trap(&shared.page_loaded[pages.stage], pages.parity);
      attention.add_page(shared.pages[__shfl_sync(~0u, pages.stage, 0)], tile.queries,
                         tokens - page * kPageTokens);
      mbarrier_arrive(&shared.page_free[pages.stage]);
    }
    attention.store(tile.results, destination);
    mbarrier_arrive(&shared.tile_free[tiles.stage]);
  }
}

template <int kRows>
__device__ void load(Shared<kRows>& shared, const Parameters& p) {
  StageRing<kStages> pages, tiles;
  for (Loader loader = Loader::at(shared.plan.first); !loader.piece.is_empty();
       loader.move_on(shared.plan, p)) {
    if (const Load next = loader.take(p); next.tokens == Load::kQueries) {
      mbarrier_wait_or_trap(&shared.tile_free[tiles.stage], tiles.parity ^ 1);
      load_queries<kRows>(&shared.tiles[tiles.stage], p, next, &shared.tile_loaded[tiles.stage]);
      tiles.advance();
    } else {
      mbarrier_wait_or_trap(&shared.page_free[pages.stage], pages.parity ^ 1);
      load_page<1>(shared.pages[pages.stage], p, next, &shared.page_loaded[pages.stage]);
      pages.advance();
    }
    __syncwarp();
  }
}

template <int kRows>
__global__ void __launch_bounds__(kThreads, 1)
    mla_decode_narrow(const __grid_constant__ Parameters p) {
  extern __shared__ __align__(1024) unsigned char memory[];
  auto& shared = *reinterpret_cast<Shared<kRows>*>(memory);
  if (threadIdx.x < kStages) {
    mbarrier_init(&shared.page_loaded[threadIdx.x], 1);
    mbarrier_init(&shared.tile_loaded[threadIdx.x], 1);
    mbarrier_init(&shared.page_free[threadIdx.x], kWarpgroupThreads);
    mbarrier_init(&shared.tile_free[threadIdx.x], kWarpgroupThreads);
    mbarrier_init_fence();
  }
  const int warp = warp_index();
  plan_and_wait(shared.plan, p, Tile{kRows}, kWarps);
  if (warp < kWarps)
    compute(shared, p);
  else
    load(shared, p);
}

}  // namespace narrow
