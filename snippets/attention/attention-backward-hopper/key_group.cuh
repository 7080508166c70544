// A warpgroup that owns 64 keys, and does four of the five products. Its scores are transposed,
// with a key in each row, so P and dS go straight from the accumulators into the next products.
#pragma once

#include "../attention-models/scores.cuh"
#include "layout.cuh"
#include "ldmatrix.cuh"
#include "warp_roles.cuh"

template <typename L>
struct KeyGroup {
  using Format = typename L::Format;
  static constexpr int kGroupKeys = kTileKeys / kKeyGroups;
  static constexpr int kScores = kTileQueries / 2;  // Per thread.
  static constexpr int kDimSlices = L::kDim / 16, kQuerySlices = kTileQueries / 16;

  using Scores = float[kScores];
  using Operand = uint32_t[kQuerySlices][4];

  Shared<L>& shared;
  const Parameters& parameters;
  const unsigned warp;  // Among all key warps.

  StageRing<L::kStages> ring;
  StageRing<L::kDsStages> ds_ring;

  uint32_t k[kDimSlices][4], v[kDimSlices][4];  // Only if kKeysInRegisters.
  float dk[L::kDim / 2], dv[L::kDim / 2];

  __device__ int first_row() const { return warp * kWarpRows; }
  __device__ int first_key(const Sweep& sweep) const {
    return sweep.key_tile * kTileKeys + first_row();
  }

  // The value for the query in the column of an accumulator's element. Pairs share one load.
  __device__ static float of_query(const float (&values)[kTileQueries], int element) {
    const float2 pair = reinterpret_cast<const float2*>(values)[element / 4 * 4 + threadIdx.x % 4];
    return element % 2 ? pair.y : pair.x;
  }

  // S^T = K Q^T, or dP^T += V dO^T.
  __device__ void issue_product(Scores& product, const Tile<kTileKeys, L::kDim>& keys,
                                uint32_t (&key_registers)[kDimSlices][4],
                                const Tile<kTileQueries, L::kDim>& queries, bool accumulate) {
    wgmma_fence();
#pragma unroll
    for (int slice = 0; slice < kDimSlices; ++slice) {
      const uint64_t right = queries.column_slice(slice);
      if constexpr (L::kKeysInRegisters)
        wgmma<Format>(product, key_registers[slice], right, accumulate || slice > 0);
      else
        wgmma<Format>(product, keys.column_slice(slice, warp / 4 * kGroupKeys), right,
                      accumulate || slice > 0);
    }
    wgmma_commit();
  }

  // dV += P^T dO, or dK += dS^T Q.
  __device__ void issue_gradient(float (&gradient)[L::kDim / 2], Operand& left,
                                 const Tile<kTileQueries, L::kDim>& right, bool accumulate) {
#pragma unroll
    for (int slice = 0; slice < kQuerySlices; ++slice)
      wgmma<Format, WgmmaMajor::kK, WgmmaMajor::kMN>(gradient, left[slice], right.row_slice(slice),
                                                     accumulate || slice > 0);
  }

  __device__ void subtract_peaks(Scores& scores, const RowStatistics& rows) const {
#pragma unroll
    for (int i = 0; i < kScores; ++i)
      scores[i] -= of_query(rows.peaks, i);
  }

  // Mask::viewers for the lane's two keys. If lanes took different branches here, ptxas would give
  // up the uniform registers that the steps cannot do without.
  __device__ void mask(Scores& scores, StepNote note) const {
    const Sweep& sweep = shared.sweeps[note.sweep_parity];
    const int first_query = note.first_query;
    const Mask& mask = parameters.schedule.mask;
    const int key = first_key(sweep) + fresh_lane() / 4;
    Range viewers[] = {mask.band_of(key), mask.band_of(key + 8)};
    if (mask.starts) {
#pragma unroll 1
      for (int sequence = sweep.sequence;; ++sequence) {
        const int border = mask.starts[sequence];
        viewers[0] = beside(key, viewers[0], border);
        viewers[1] = beside(key + 8, viewers[1], border);
        if (__all_sync(~0u, border > key + 8 || sequence == mask.sequences)) break;
      }
    }
#pragma unroll
    for (int half = 0; half < 2; ++half)
      keep_columns(scores, half,
                   {viewers[half].begin - first_query, viewers[half].end - first_query});
  }

  __device__ static void round_operands(Operand& p, Operand& ds, const Scores& weights,
                                        const Scores& dp) {
#pragma unroll
    for (int i = 0; i < kScores; i += 2) {
      p[i / 8][i % 8 / 2] = round_pair<Format>(weights[i], weights[i + 1]);
      ds[i / 8][i % 8 / 2] = round_pair<Format>(weights[i] * dp[i], weights[i + 1] * dp[i + 1]);
    }
  }

  // region: operands
  // P = exp(scale * S - lse) and dS = P * (dP - delta), rounded into operands.
  __device__ void make_operands(Operand& p, Operand& ds) {
    const RowStatistics& rows = shared.statistics[ring.stage];
    // Without the zeros, which cost nothing, ptxas spills. Read its log after any change here.
    Scores scores = {}, offsets, weights, dp;
    issue_product(scores, shared.k, k, shared.q[ring.stage], false);
#pragma unroll
    for (int i = 0; i < kScores; ++i)
      offsets[i] = of_query(rows.offsets, i);
    const StepNote note = shared.notes[ring.stage];
    const bool has_peaks = rows.has_peaks;
    wgmma_wait<0>();
    pin_registers(scores);
    if (has_peaks) subtract_peaks(scores, rows);
    if (note.needs_mask) mask(scores, note);

    // This moves S out of the accumulator, so the exponentials can run under the product for dP.
    // If that product starts from -delta, the tensor cores also do the subtraction.
#pragma unroll
    for (int i = 0; i < kScores; ++i) {
      weights[i] = fmaf(scores[i], parameters.scale_log2, -offsets[i]);
      if constexpr (L::kOverlap) dp[i] = of_query(rows.minus_deltas, i);
    }
    if constexpr (L::kOverlap) pin_registers(dp);
    pin_registers(weights);
    issue_product(dp, shared.v, v, shared.d_o[ring.stage], /*accumulate=*/L::kOverlap);
#pragma unroll
    for (float& weight : weights)
      weight = exp2_sfu(weight);
    wgmma_wait<0>();
    pin_registers(dp);
    if constexpr (!L::kOverlap) {
#pragma unroll
      for (int i = 0; i < kScores; ++i)
        dp[i] += of_query(rows.minus_deltas, i);
    }
    round_operands(p, ds, weights, dp);
  }
  // endregion: operands

  // With t = tanh(cap_factor * S), dS gains the factor 1 - t^2. There are no registers for both t
  // and P beside dP, so here the exponentials wait for that product.
  __device__ void make_capped_operands(Operand& p, Operand& ds) {
    const RowStatistics& rows = shared.statistics[ring.stage];
    Scores scores = {}, t, dp;
    issue_product(scores, shared.k, k, shared.q[ring.stage], false);
    const StepNote note = shared.notes[ring.stage];
    wgmma_wait<0>();
    pin_registers(scores);
#pragma unroll
    for (int i = 0; i < kScores; ++i)
      t[i] = scores[i] * parameters.cap_factor;
    apply_tanh(t);
    if (note.needs_mask) mask(t, note);
#pragma unroll
    for (int i = 0; i < kScores; ++i)
      dp[i] = of_query(rows.minus_deltas, i);
    pin_registers(dp);
    pin_registers(t);
    issue_product(dp, shared.v, v, shared.d_o[ring.stage], /*accumulate=*/true);
    wgmma_wait<0>();
    pin_registers(dp);
#pragma unroll
    for (int i = 0; i < kScores; ++i) {
      dp[i] *= __saturatef(fmaf(-t[i], t[i], 1));  // 0 where the mask left -inf.
      t[i] = exp2_sfu(fmaf(t[i], parameters.scale_log2, -of_query(rows.offsets, i)));
    }
    round_operands(p, ds, t, dp);
  }

  // dQ sums over the keys of both groups, so dS goes to the query group through shared memory.
  __device__ void hand_over(const Operand& ds) {
    const unsigned lane = L::kIsCapped ? fresh_lane() : threadIdx.x % 32;  // Else a cap spills.
    shared.ds_ring.wait_until_empty(ds_ring);
#pragma unroll
    for (int slice = 0; slice < kQuerySlices; ++slice)
      stmatrix_x4(shared.ds[ds_ring.stage].matrix_row(first_row(), slice, lane), ds[slice]);
    fence_async_proxy();
    __syncwarp();
    if (elect_one_lane()) mbarrier_arrive(&shared.ds_ring.full[ds_ring.stage]);
    ds_ring.advance();
  }

  // region: step
  __device__ StepNote step(bool is_first) {
    Operand p, ds;
    shared.query_ring.wait_until_full(ring);
    if constexpr (L::kIsCapped)
      make_capped_operands(p, ds);
    else
      make_operands(p, ds);
    if constexpr (!L::kOverlap) hand_over(ds);
    wgmma_fence();
    issue_gradient(dv, p, shared.d_o[ring.stage], !is_first);
    issue_gradient(dk, ds, shared.q[ring.stage], !is_first);
    wgmma_commit();
    if constexpr (L::kOverlap) hand_over(ds);  // The stores and their fence run under the products.
    const StepNote note = shared.notes[ring.stage];
    wgmma_wait<0>();
    pin_registers(dv);
    pin_registers(dk);
    if (elect_one_lane()) mbarrier_arrive(&shared.query_ring.empty[ring.stage]);
    ring.advance();
    return note;
  }
  // endregion: step

  __device__ void store_gradients(const Sweep& sweep) {
    const Schedule& schedule = parameters.schedule;
    if (schedule.splits > 1) {
      const Workspace& workspace = parameters.workspace;
      const int tile = sweep.kv_head * schedule.key_tiles + sweep.key_tile;
      const int block = workspace.query_blocks + tile * Workspace::kBlocksPerKeyTile;
      add_atomically(workspace.sums<L::kDim>(block, warp)->quads, dk);
      add_atomically(workspace.sums<L::kDim>(block + workspace.key_blocks, warp)->quads, dv);
    } else {
      shared.ds_ring.wait_until_empty(ds_ring);  // Borrows the next stage of dS as scratch.
      auto& scratch = shared.ds[ds_ring.stage];
      const int head = sweep.kv_head, token = first_key(sweep);
      store_warp_rows<Format>(parameters.dv, head, token, dv, 1, scratch, first_row());
      store_warp_rows<Format>(parameters.dk, head, token, dk, parameters.scale, scratch,
                              first_row());
    }
  }

  __device__ void run() {
    for (bool parity = 0; await_sweep(shared, parity); parity = !parity) {
      if constexpr (L::kKeysInRegisters) {
#pragma unroll
        for (int slice = 0; slice < kDimSlices; ++slice) {
          ldmatrix_x4(k[slice], shared.k.matrix_row(first_row(), slice));
          ldmatrix_x4(v[slice], shared.v.matrix_row(first_row(), slice));
        }
      }
      StepNote note = {};
#pragma unroll 1
      for (bool is_first = true; !note.is_last; is_first = false)
        note = step(is_first);
      parity = note.sweep_parity;  // The same value, but it needed no register meanwhile.
      store_gradients(shared.sweeps[parity]);
    }
  }
};
