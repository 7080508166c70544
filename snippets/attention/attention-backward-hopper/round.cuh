// The phase after the products. It turns the FP32 sums into gradients.
#pragma once

#include "layout.cuh"

// A warpgroup calls this for one block of sums.
template <typename Format, int kDim>
__device__ void round_block(const Parameters& parameters, int block,
                            Tile<Workspace::kBlockRows, kBoxSide>& scratch) {
  const Schedule& schedule = parameters.schedule;
  const Workspace& workspace = parameters.workspace;
  const int warp = thread_in_warpgroup() / 32;
  const auto store = [&](const HeadTensor& tensor, int head, int first_token, float scale) {
    const int row = warp * kWarpRows;
    if (first_token + row >= tensor.tokens) return;
    float sums[kDim / 2];
#pragma unroll
    for (int i = 0; i < kDim / 8; ++i) {
      const float4 quad = __ldcg(&workspace.sums<kDim>(block, warp)->quads[i][threadIdx.x % 32]);
      sums[4 * i] = quad.x, sums[4 * i + 1] = quad.y;
      sums[4 * i + 2] = quad.z, sums[4 * i + 3] = quad.w;
    }
    store_warp_rows<Format>(tensor, head, first_token + row, sums, scale, scratch, row);
  };
  if (block < workspace.query_blocks) {
    const QueryRows rows = QueryRows::of_block(schedule, block);
    store(parameters.dq, rows.head, rows.first, parameters.scale);
  } else {
    const int index = (block - workspace.query_blocks) % workspace.key_blocks;
    const bool is_dk = block < workspace.query_blocks + workspace.key_blocks;
    const int head_blocks = schedule.key_tiles * Workspace::kBlocksPerKeyTile;
    store(is_dk ? parameters.dk : parameters.dv, index / head_blocks,
          index % head_blocks * Workspace::kBlockRows, is_dk ? parameters.scale : 1);
  }
}
