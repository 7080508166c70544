// The one thread that fills the ring. Past the end of K, TMA reads zeros.
#pragma once

#include "tile.cuh"
#include "tma.cuh"

// One operand's rows in one tile. If it is K-major, each block that shares it loads one tall box.
// Otherwise the matrix is described transposed, and the blocks take turns with boxes of 64 rows.
template <WgmmaMajor kMajor, int kSharers>
struct Panel {
  static constexpr bool kIsKMajor = kMajor == WgmmaMajor::kK;
  const CUtensorMap* map;
  int first_row, rows, own_row;

  __device__ Panel(const InputMaps& maps, int first, int tile_rows, int matrix_rows)
      : first_row(first), rows(min(tile_rows, matrix_rows - first)) {
    const int box_rows = kIsKMajor ? tile_rows / kSharers : 64;
    own_row = blockIdx.x % kSharers * box_rows;
    map = kIsKMajor && rows - own_row < box_rows ? &maps.last : &maps.whole;
    tma_prefetch_map(map);
  }

  __device__ int bytes() const { return (kIsKMajor ? rows : (rows + 63) / 64 * 64) * kRowBytes; }

  // Visits each box that this block loads, with its offset in the panel and its coordinates.
  template <typename Visit>
  __device__ void for_each_box(int k, Visit visit) const {
    if constexpr (kIsKMajor) {
      if (kSharers == 1 || own_row < rows) visit(own_row * kRowBytes, first_row + own_row, k);
    } else {
#pragma unroll 1
      for (int row = own_row; row < rows; row += 64 * kSharers)
        visit(row * kRowBytes, k, first_row + row);
    }
  }

  __device__ void load(uint8_t* boxes, int k, uint64_t* full) const {
    for_each_box(k, [&](int offset, int row, int column) {
      if constexpr (kSharers == 1)
        tma_load_2d(boxes + offset, map, row, column, full);
      else
        tma_load_2d_multicast(boxes + offset, map, row, column, full, 0b11 << 2 * blockIdx.y);
    });
  }

  // The `readers` tiles that need this panel take turns to ask L2 for its first steps.
  __device__ void prefetch(const Share& share, int steps, int reader, int readers) const {
#pragma unroll 1
    for (int step = reader; step < min(steps, share.steps); step += readers)
      for_each_box((share.first_step + step) * kStepK, [&](int /*offset*/, int row, int column) {
        asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {%1, %2}];" ::"l"(map),
                     "r"(column), "r"(row));
      });
  }
};

// A warpgroup's part of the residual has the shape of a box of tokens, so it takes a stage too.
__device__ inline void load_residual(Cursor& ring, Corner corner) {
  const Parameters& p = ring.p;
#pragma unroll 1
  for (int row = 0; row < p.height(); row += kWarpgroupRows, ring.advance()) {
    uint64_t* full = ring.barriers().claim(ring.position, p.live_columns * kRowBytes);
    tma_load_2d(ring.right(), &p.residual_map, corner.column, corner.row + row, full);
  }
}

template <typename D, int kSharers>
__device__ void produce(Cursor ring, const Share& share) {
  const Parameters& p = ring.p;
  int k = share.first_step * kStepK, k_stride = kStepK;
  for (int index = share.first_tile; index < p.tiles; index += share.tile_stride) {
    const Tile tile = tile_of(p, index);
    const Corner corner = {(tile.row * kSharers + share.sharer) * p.height(),
                           tile.column * D::kWidth};
    // The last pair's second tile may lie outside C. It repeats the first, and stores nothing.
    const int row = corner.row < p.rows ? corner.row : corner.row - p.height();
    const Panel<D::kLeftMajor, 1> left(p.left_maps, row, p.height(), p.rows);
    const Panel<D::kRightMajor, kSharers> right(p.right_maps, corner.column, D::kWidth, p.columns);

    // region: overlap
    if (index == share.first_tile) {
      // The kernel before may still be writing. L2 stays coherent, so it can be filled already.
      left.prefetch(share, p.prefetch_steps, tile.column, p.tile_columns);
      right.prefetch(share, p.prefetch_steps, tile.row, p.tile_rows);
      cudaGridDependencySynchronize();
    }
    // The next kernel may start only near the end, so that its prefetch comes as DRAM falls idle.
    const bool is_last = index + share.tile_stride >= p.tiles;
    const int trigger_at = is_last ? min(p.lead_steps, share.steps) : 0;
#pragma unroll 1
    for (int steps_left = share.steps; steps_left > 0; --steps_left, k += k_stride) {
      if (steps_left == trigger_at) cudaTriggerProgrammaticLaunchCompletion();
      uint64_t* full = ring.claim(corner, left.bytes() + right.bytes());
      left.load(ring.left(0), k, full);
      right.load(ring.right(), k, full);
      ring.advance();
    }
    // endregion: overlap
    // The next tile walks K the other way, and so starts with what this wave left in L2.
    k_stride = -k_stride;
    k += k_stride;
    if (p.has_residual && share.part == 0) load_residual(ring, corner);
  }

  // The other block of a pair arrives on this one's barriers, which must outlive that.
#pragma unroll 1
  for (int stage = 0; kSharers > 1 && stage < p.stages; ++stage, ring.advance())
    ring.barriers().wait_until_empty(ring.position);
}
