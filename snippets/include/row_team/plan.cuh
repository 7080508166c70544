// Chooses from the shape which team holds a row in its registers, and how much each thread holds.
#pragma once

#include <algorithm>

#include "elements.cuh"
#include "row_on_chip.cuh"
#include "teams.cuh"

constexpr int kMaxPacks = 4;
constexpr int kMaxCols = kPortableCluster * kMaxThreads * kMaxPacks * kPackSize;
// Eight lanes read a whole line of 128 bytes. A ragged row needs a lane for each edge element.
constexpr int kFewestLanes = 8, kFewestRaggedLanes = 16;
static_assert(kFewestRaggedLanes >= 2 * (kPackSize - 1));

// The input and the output. Strides count elements.
struct Rows {
  const void* x;
  void* y;
  int64_t count, cols, x_stride, y_stride;
};

struct RowPlan {
  int packs;                  // that a thread holds: 1, 2 or 4
  int threads;                // of a block that share a row: 8, 16 or whole warps
  int block_rows;             // more than one only if a team is at most a warp
  int blocks;                 // that share a row, as a cluster
  uint32_t rows_ahead;        // how far the prefetch runs ahead
  uint32_t prefetching_rows;  // the rows before this one prefetch a later row
  uint32_t triggering_from;   // the first row that lets the next kernel start
};

struct DeviceLimits {
  int sms, largest_cluster;
};

// Roughly: an SM runs 1280 to 2048 threads at once, by their registers.
inline bool is_one_wave(int64_t sm_packs, int packs) {
  constexpr int kResidentThreads = 1536;
  return sm_packs <= packs * kResidentThreads;
}

// region: plan
// Rows of up to 1024 elements need no barrier: a warp holds one, or several of the shortest.
inline RowPlan plan_lanes(int64_t rows, int row_packs, bool is_ragged, DeviceLimits device) {
  int packs = 1, lanes = is_ragged ? kFewestRaggedLanes : kFewestLanes;
  while (lanes * packs < row_packs)
    (lanes < kWarpLanes ? lanes : packs) *= 2;
  // The GPU starts about one block a nanosecond, too few for DRAM unless each brings some KB.
  constexpr int kSmallBlock = 128, kLargeBlock = 512, kBlockPacks = 512;
  int block_rows = kSmallBlock / lanes;
  while (block_rows * lanes < kLargeBlock && block_rows * row_packs < kBlockPacks &&
         rows >= 2 * block_rows * device.sms) {
    block_rows *= 2;
  }
  return {packs, lanes, block_rows, 1};
}

// Longer rows take a block or a cluster. `sm_packs` is an SM's share of the whole matrix.
inline RowPlan plan_blocks(int64_t rows, int row_packs, int64_t sm_packs, DeviceLimits device) {
  // With little work only latency counts, and it is least with one pack in each thread. With more,
  // threads hold more, so that one wave takes it all and leaves room for the next kernel to start.
  constexpr int kSmThreads = 512;
  int packs = 1;
  while (packs < kMaxPacks && (sm_packs > packs * kSmThreads ||
                               row_packs > packs * kMaxThreads * device.largest_cluster)) {
    packs *= 2;
  }

  // A cluster's exchange pays only if the row is too long for a block, or SMs would stand idle.
  // Its blocks are small, since those fit more evenly into the chip's groups of SMs.
  constexpr int kShortRow = 512, kLongRow = 2048, kClusterBlock = 256;
  int blocks = 1;
  if (row_packs > (2 * rows >= device.sms ? kLongRow : kShortRow)) {
    blocks = std::min(ceil_div(row_packs, packs * kClusterBlock), device.largest_cluster);
  } else if (!is_one_wave(sm_packs, packs) || row_packs > packs * kMaxThreads) {
    static_assert(kLongRow <= 2 * kMaxThreads);
    packs = 2;  // Over many waves, this keeps DRAM busiest.
  }
  return {packs, ceil_div(row_packs, packs * blocks * kWarpLanes) * kWarpLanes, 1, blocks};
}
// endregion: plan

// The kernel reads `inputs` matrices of this shape, which share the prefetch's room in L2.
inline RowPlan plan_rows(const Rows& rows, int inputs, bool is_ragged, DeviceLimits device) {
  const int row_packs = rows.cols / kPackSize;
  const int64_t sm_packs = rows.count * row_packs / device.sms;
  RowPlan plan = row_packs <= kWarpLanes * kMaxPacks
                     ? plan_lanes(rows.count, row_packs, is_ragged, device)
                     : plan_blocks(rows.count, row_packs, sm_packs, device);
  plan.rows_ahead = lookahead_rows(inputs * rows.cols);
  if (is_one_wave(sm_packs, plan.packs)) return plan;  // The later rows are already loading.

  // Running ahead makes up for having few loads in flight, or for a cluster's waits once the matrix
  // is far larger than L2. Where a block has many loads in flight, an H100 loses by it.
  constexpr int64_t kLargeMatrixBytes = 64 << 20;
  const bool is_large = rows.count * rows.cols * kElementBytes > kLargeMatrixBytes;
  const uint32_t last_stretch = std::max<int64_t>(rows.count - plan.rows_ahead, 0);
  if (plan.packs == 1 || is_ragged || (plan.blocks > 1 && is_large)) {
    plan.prefetching_rows = last_stretch;
  }
  // Small blocks start too slowly if each one triggers. Their exit counts as a trigger too.
  constexpr int kSmallBlockPacks = 192;
  if (plan.block_rows * row_packs < kSmallBlockPacks) plan.triggering_from = last_stretch;
  return plan;
}
