// Lays out shared memory for a tiling, and starts its kernel.
#pragma once

#include <algorithm>
#include <iterator>

#include "cluster_launch.cuh"
#include "kernel.cuh"
#include "tensor_map.cuh"

constexpr int kSharedBytes = 227 * 1024;
constexpr int kHalfSharedBytes = 113 * 1024;
constexpr int kStreamingBytes = 136 * 1024;
constexpr int kBriefBytes = 400 * 1024;    // That a block loads in all.
constexpr int kPrefetchBytes = 32 * 1024;  // For each block.

constexpr int round_up(int value, int step) { return ceil_div(value, step) * step; }

template <typename Element>
cudaError_t describe_matrix(CUtensorMap* map, const Element* data, int64_t rows, int64_t columns,
                            int64_t stride, int box_rows, int box_columns, int swizzle_span) {
  constexpr CUtensorMapDataType kType = sizeof(Element) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                        : sizeof(Element) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                               : CU_TENSOR_MAP_DATA_TYPE_UINT32;
  const TensorAxis axes[] = {{columns, 1, box_columns}, {rows, rows == 1 ? 16 : stride, box_rows}};
  return make_tensor_map(map, kType, data, axes, tensor_map_swizzle(swizzle_span));
}

inline cudaError_t describe_input(InputMaps* maps, const E4m3* data, int64_t rows, int64_t k,
                                  int64_t stride, int tile_rows, bool pads) {
  const int last_rows = pads ? tile_rows : (rows - 1) % tile_rows + 1;
  RETURN_IF_ERROR(describe_matrix(&maps->last, data, rows, k, stride, last_rows, kBoxK, kBoxK));
  maps->whole = maps->last;
  if (last_rows == tile_rows || last_rows == rows) return cudaSuccess;
  return describe_matrix(&maps->whole, data, rows, k, stride, tile_rows, kBoxK, kBoxK);
}

// region: lay-out
// Fills in the places of the outbox and the ring, and returns the bytes that a block needs.
template <typename D, typename Scales>
int lay_out(Parameters* p, Tiling tiling, int waves) {
  const int64_t block_steps = int64_t{waves} * ceil_div(p->steps, tiling.split);
  const int outbox_bytes = !D::kSwapped       ? 2 * tiling.rows * D::kPartColumns
                           : tiling.split > 1 ? round_up(split_outbox_bytes(tiling), 1024)
                                              : 0;
  // A block's only tile leaves when the ring is free, so its outbox need not cost a stage.
  const bool is_over_ring = !D::kSwapped && waves == 1;
  const int apart_bytes = is_over_ring ? 0 : outbox_bytes;
  // wgmma reads whole groups of 64 rows, and so may run on past the last stage.
  const int overrun = (tiling.warpgroups() * kWarpgroupRows - tiling.rows) * kBoxK;
  const int stage_bytes = (tiling.tokens() + tiling.weights()) * kBoxK;
  const auto stages_in = [&](int bytes) {
    const int spare = bytes - apart_bytes - overrun - int{sizeof(Barriers)};
    return std::min(kMaxStages, spare / (stage_bytes + Scales::kStagedBytes));
  };
  // With half of an SM, the next kernel's block can start beside this one. But two of this kernel's
  // may also share an SM, and the ring is shorter. So it suits only a brief kernel.
  const bool leaves_registers = D::kIsNarrow || (!D::kIsWide && tiling.warpgroups() == 1);
  const int in_half = stages_in(kHalfSharedBytes);
  const bool is_brief = in_half >= 5 ? block_steps * stage_bytes <= kBriefBytes
                                     : in_half >= 2 && block_steps < 2 * in_half;
  // With few tokens, a ring of all of it would only lengthen the queues for DRAM.
  const int in_whole = stages_in(D::kColumns <= 32 ? kStreamingBytes : kSharedBytes);
  const int stages = leaves_registers && is_brief ? in_half : in_whole;
  p->stages = std::min<int64_t>(stages, block_steps);
  p->outbox_offset = round_up(sizeof(Barriers) + p->stages * Scales::kStagedBytes, 1024);
  p->ring_offset = p->outbox_offset + apart_bytes;
  return std::max(p->ring_offset + p->stages * stage_bytes + overrun,
                  p->outbox_offset + outbox_bytes);
}
// endregion: lay-out

template <typename D>
cudaError_t describe(Parameters* p, const Layer& layer, Tiling tiling) {
  const auto& [a, b, c, m, n, k, a_stride, b_stride, c_stride] = layer;
  p->output = {c, int(m), int(m == 1 ? n : c_stride)};
  p->m = m;
  p->n = n;
  p->steps = ceil_div(k, kBoxK);
  p->tile_rows = tiling.rows;
  p->consumer_warps = 4 * tiling.warpgroups();
  p->split = tiling.split;
  p->sharers = tiling.sharers;
  p->token_tiles = ceil_div(m, tiling.tokens() * tiling.sharers);
  p->weight_tiles = ceil_div(n, tiling.weights());
  p->tiles = p->token_tiles * p->weight_tiles;
  // Tiles that run at the same time then cover a patch of C about 2048 square, which suits L2.
  // With a short K, more tokens stay there, so that the weights are read fewer times.
  p->group_tiles = ceil_div(p->token_tiles, ceil_div(m, std::max<int64_t>(2048, (4 << 20) / k)));
  // Enough to keep DRAM busy between two kernels. More would delay the loads that follow.
  p->prefetch_steps = m <= kMaxRows ? kPrefetchBytes / (tiling.weights() * kBoxK) : 0;

  RETURN_IF_ERROR(
      describe_input(&p->token_maps, a, m, k, a_stride, tiling.tokens(), /*pads=*/false));
  RETURN_IF_ERROR(describe_input(&p->weight_maps, b, n, k, b_stride,
                                 tiling.weights() / tiling.sharers, /*pads=*/tiling.sharers > 1));
  if (D::kSwapped) return cudaSuccess;
  return describe_matrix(&p->output_map, c, m, n, c_stride, kWarpRows, Slices<D>::kColumns,
                         Slices<D>::kSwizzleSpan);
}

template <typename D, typename Scales>
cudaError_t launch(const Layer& layer, typename Scales::Source source, Tiling tiling,
                   const Gpu& gpu, cudaStream_t stream) {
  Parameters p;
  RETURN_IF_ERROR(describe<D>(&p, layer, tiling));
  RETURN_IF_ERROR(Scales::describe(&source, layer, tiling));
  // No more blocks than the waves call for, so that all get as many tiles.
  const int waves = tiling.split == 1 ? ceil_div(p.tiles, gpu.clusters[tiling.sharers]) : 1;
  const ClusterGrid grid = {.blocks = dim3(tiling.cluster_size(), ceil_div(p.tiles, waves)),
                            .threads = dim3(32 * p.consumer_warps + kLoaderThreads<D>),
                            .cluster = dim3(tiling.cluster_size()),
                            .shared_bytes = size_t(lay_out<D, Scales>(&p, tiling, waves))};
  const auto kernel = scaled_kernel<D, Scales>;
  RETURN_IF_ERROR(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes));
  return launch_dependent(kernel, grid, stream, p, source);
}

template <int kIndex>
using DesignAt = Design<kKinds[kIndex].is_swapped, kKinds[kIndex].columns>;

// Finds the tiling's kernel.
template <template <typename> typename Scales, int kIndex = 0, typename Source>
cudaError_t launch_tiling(const Layer& layer, const Source& source, Tiling tiling, const Gpu& gpu,
                          cudaStream_t stream) {
  if constexpr (kIndex + 1 < std::size(kKinds)) {
    if (tiling.kind.is_swapped != kKinds[kIndex].is_swapped ||
        tiling.kind.columns != kKinds[kIndex].columns)
      return launch_tiling<Scales, kIndex + 1>(layer, source, tiling, gpu, stream);
  }
  using D = DesignAt<kIndex>;
  return launch<D, Scales<D>>(layer, source, tiling, gpu, stream);
}

template <template <typename> typename Scales, typename Source>
cudaError_t launch_any(const Layer& layer, const Source& source, cudaStream_t stream) {
  using D = DesignAt<0>;
  RETURN_IF_ERROR(check(layer));
  const Gpu* gpu = nullptr;
  RETURN_IF_ERROR(
      (describe_gpu<kWarpgroupThreads, kSharedBytes>(&gpu, scaled_kernel<D, Scales<D>>)));
  const Tiling tiling = recall_tiling</*kScalesSteps=*/Scales<D>::kStagedBytes != 0>(layer, *gpu);
  return launch_tiling<Scales>(layer, source, tiling, *gpu, stream);
}
