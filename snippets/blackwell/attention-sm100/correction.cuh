// Four warps rescale O in TMEM, off the softmax's critical path, and store it at the end.
#pragma once

#include "instructions.cuh"
#include "layout.cuh"

namespace attention {

// Hands each 16 columns of this thread's row of O, times `factor`, to `use`.
template <int kDim, typename Use>
__device__ void read_output(uint32_t address, float factor, Use use) {
  tcgen05_fence_after_sync();
#pragma unroll 2
  for (int first = 0; first < kDim; first += kLoadColumns) {
    float values[kLoadColumns];
    __syncwarp();  // The whole warp loads, even threads whose row lies past the end.
    tmem_load(values, address + first);
    for (float& value : values)
      value *= factor;
    use(first, values);
  }
}

// region: correct
template <int kDim>
__device__ void correct(Shared<kDim>& shared, uint32_t lanes, int tile, int step) {
  // That step's S was queued after the MMAs that last wrote O, so they are done too.
  mbarrier_wait_or_trap(&shared.decided[tile], step % 2);
  const float correction = shared.corrections[tile][threadIdx.x % kRows];
  if (__any_sync(~0u, correction != 1)) {
    const uint32_t address = lanes + o_column(tile);
    read_output<kDim>(address, correction, [&](int first, const float* values) {
      const auto bits = [&](int i) { return __float_as_uint(values[i]); };
#pragma unroll
      for (int i = 0; i < kLoadColumns; i += 4)
        tmem_store(address + first + i, {bits(i), bits(i + 1), bits(i + 2), bits(i + 3)});
    });
    tmem_wait_for_stores();
    tcgen05_fence_before_sync();  // The stores come before the MMAs that add to them.
  }
  mbarrier_arrive(&shared.weighted[tile]);
}
// endregion: correct

template <int kDim>
__device__ void correct_and_store(Shared<kDim>& shared, const Problem& problem, uint32_t tmem,
                                  Work work) {
  const uint32_t lanes = tmem + accumulator_offset(warp_index() % 4, 0);
  for (int step = 0; step < work.steps; ++step) {
    for (int tile = 0; tile < kTiles; ++tile)
      correct(shared, lanes, tile, step);
  }
  for (int tile = 0; tile < kTiles; ++tile) {
    const int row = threadIdx.x % kRows, query = work.first_query + tile * kRows + row;
    mbarrier_wait_or_trap(&shared.summed[tile], 0);
    mbarrier_wait_or_trap(&shared.finished[tile], 0);
    const auto store = [&](int first, const float* values) {
      if (query >= problem.queries) return;
      Bf16* out = problem.o + (int64_t{work.head} * problem.queries + query) * kDim + first;
      for (int i = 0; i < kLoadColumns; i += 8)
        *reinterpret_cast<uint4*>(out + i) = round_to_bf16(values + i);
    };
    read_output<kDim>(lanes + o_column(tile), shared.inverse_sums[tile][row], store);
  }
}

}  // namespace attention
