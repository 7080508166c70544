// Each block plans for itself, with one warp and one pass over the lengths.
#pragma once

#include "page_loads.cuh"
#include "tma.cuh"

// One whole warp calls this. Each lane adds up a run of neighbouring sequences.
__device__ inline Plan make_plan(const Parameters& p) {
  const int lane = threadIdx.x % 32, sequences = p.batch.sequences, each = (sequences + 31) / 32;
  const Shares packing = {.gap = p.costs.piece};
  int length = 0, longest = 1;
  for (int first = 0; first < each; first += 4) {
#pragma unroll
    for (int i = first; i < first + 4; ++i) {
      // Without a branch, four sequences' loads are in flight at once.
      const int sequence = lane * each + i, pages = p.batch.pages_of(min(sequence, sequences - 1));
      length += i < each && sequence < sequences ? packing.length_of(pages) : 0;
      longest = max(longest, pages);
    }
  }
  const Shares shares = Shares::choose(sequences, max(__reduce_add_sync(~0u, length), 1),
                                       __reduce_max_sync(~0u, longest), gridDim.y, p.costs);

  const uint32_t start = blockIdx.y * shares.share;
  int sequence, place;
  if (shares.stride > 0) {
    sequence = min(start / shares.stride, sequences);
    place = sequence * shares.stride;
  } else {
    int run_end = length;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2)
      if (const int before = __shfl_up_sync(~0u, run_end, distance); lane >= distance)
        run_end += before;
    const int runs_before = __popc(__ballot_sync(~0u, run_end <= start));
    sequence = runs_before * each;
    place = __shfl_sync(~0u, run_end - length, runs_before % 32);
  }
  return {shares, shares.seek(p.batch, blockIdx.y, sequence, place)};
}

// The tables may be half written, so nothing read from them is trusted as an index.
__device__ inline void prefetch_first_page(const Parameters& p, Piece piece) {
  const int page = piece.begin + blockIdx.x;  // The tiles all read the same pages.
  if (page >= piece.end) return;
  const uint32_t entry = p.batch.page_starts[piece.sequence] + page;
  if (entry >= p.table_entries) return;
  if (const uint32_t id = p.page_ids[entry]; id < p.cache_pages)
    prefetch_page(p, {static_cast<int>(id), p.batch.tokens_in(piece.sequence, page)});
}

// A sequence of no tokens is in nobody's share, and gives zeros. One whole warp calls this.
__device__ inline void clear_empty_sequences(const Parameters& p, Tile tile) {
  for (int sequence = blockIdx.y; sequence < p.batch.sequences; sequence += gridDim.y)
    if (p.batch.tokens_of(sequence) == 0)
      for (int chunk = threadIdx.x % 32; chunk < tile.rows(p) * kRowChunks; chunk += 32)
        tile.output(p, sequence)[chunk] = {};
}

// Every thread calls this. It returns once the kernel ahead is complete, and there is a plan.
__device__ inline void plan_and_wait(Plan& plan, const Parameters& p, Tile tile, int planner) {
  cudaTriggerProgrammaticLaunchCompletion();
  if (threadIdx.x == 0) {
    tma_prefetch_map(&p.query_map);
    tma_prefetch_map(&p.cache_map);
  }
  const int warp = warp_index();
  // region: rehearse
  // While the kernel ahead ends, one warp rehearses. That plan may be wrong and is thrown away, but
  // it leaves the code, the tables and the first page in the caches.
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
    if (pass == 1) cudaGridDependencySynchronize();
    if (warp != planner) continue;
    plan = make_plan(p);
    if (pass == 0 && elect_one_lane()) prefetch_first_page(p, plan.first);
    __syncwarp();
  }
  // endregion: rehearse
  if (warp == planner) teams_of_block(p)[threadIdx.x % 2] = {};
  if (warp == 0) clear_empty_sequences(p, tile);
  __syncthreads();
}
