// A small, slow GEMM on tcgen05, and the mistakes that people make in one. Each launcher makes one.
// C = A B^T in BF16. A block computes two tiles in turn, so that it reuses its accumulator.
#include "../gemm-bf16-sm100/gemm.cuh"
#include "../gemm-bf16-sm100/tma_pair.cuh"
#include "tcgen05_nvfp4.cuh"

enum class Mistake : int {
  kNone,
  kEarlyRead,
  kNoLoadWait,
  kEarlyReuse,
  kOtherLanes,
  kPastAllocation,
  kNeverFreed,
  kWrongSwizzle,
  kWrongStride,
  kAccumulatesAtFirst,
  kLostBytes,
  kWrongBlock,
};

template <int kCtas>
struct Shared {
  Stage<kCtas> stage;
  uint64_t full, empty, finished;
  uint32_t tmem;
};

__device__ inline void tmem_load_without_wait(float& value, uint32_t address) {
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=f"(value) : "r"(address));
}

template <typename Operand>
__device__ uint64_t describe_operand(const Operand& operand, int k, Mistake mistake) {
  const uint32_t start = shared_address(&operand) + k * kElementBytes;
  // TMA numbers its swizzles in another way, and 512 bytes are eight rows of a narrower tile.
  const auto swizzle =
      mistake == Mistake::kWrongSwizzle ? Tcgen05Swizzle::k64B : Tcgen05Swizzle::k128B;
  return tcgen05_descriptor(start, 16, mistake == Mistake::kWrongStride ? 512 : 1024, swizzle);
}

// One thread of each block calls this. `turn` counts the steps of all tiles.
template <int kCtas>
__device__ void multiply_tile(Shared<kCtas>& shared, const Gemm& gemm, Corner corner, uint32_t tmem,
                              int& turn, Mistake mistake) {
  const int rank = block_rank<kCtas>();
  constexpr auto load = kCtas == 1 ? tma_load_2d : tma_load_2d_for_pair;
  for (int step = 0; step < gemm.steps; ++step, ++turn) {
    const bool is_last = step == gemm.steps - 1;
    if (rank == 0) mbarrier_arrive_expect_bytes(&shared.full, shared.stage.kBytesOfAllBlocks);
    load(&shared.stage.a, &gemm.a_map, corner.row, step * kTileK, &shared.full);
    if (mistake != Mistake::kLostBytes)
      load(&shared.stage.b, &gemm.b_map, corner.column + first_row_of_b(rank), step * kTileK,
           &shared.full);
    if (rank == (mistake == Mistake::kWrongBlock)) {
      if (rank == 0) mbarrier_wait_or_trap(&shared.full, turn % 2);
      tcgen05_fence_after_sync();
      for (int k = 0; k < kTileK; k += kMmaK)
        tcgen05_mma_f16<kCtas>(tmem, describe_operand(shared.stage.a, k, mistake),
                               describe_operand(shared.stage.b, k, mistake), kInstruction<kCtas>,
                               step > 0 || k > 0 || mistake == Mistake::kAccumulatesAtFirst);
      // A plain arrival says that the MMAs have been issued, not that they are done.
      mistake == Mistake::kEarlyReuse && !is_last ? mbarrier_arrive(&shared.empty)
                                                  : tcgen05_commit<kCtas>(&shared.empty);
      if (is_last) tcgen05_commit<kCtas>(&shared.finished);
    }
    if (mistake != Mistake::kEarlyRead || !is_last) mbarrier_wait_or_trap(&shared.empty, turn % 2);
  }
}

__device__ inline void store_rows(const Gemm& gemm, Corner corner, uint32_t tmem, Mistake mistake) {
  const int64_t row = corner.row + threadIdx.x;
  const int warp = mistake == Mistake::kOtherLanes ? 0 : warp_index();
  for (int column = 0; column < kTileN; ++column) {
    float value;
    __syncwarp();
    tmem_load_without_wait(value, tmem + accumulator_offset(warp, column));
    if (row < gemm.m && corner.column + column < gemm.n)
      gemm.c[row * gemm.n + corner.column + column] = __float2bfloat16(value);
  }
  __syncwarp();
  if (mistake != Mistake::kNoLoadWait) asm volatile("tcgen05.wait::ld.sync.aligned;" ::: "memory");
}

template <int kCtas>
__global__ void __launch_bounds__(kEpilogueThreads)
    mistaken_kernel(const __grid_constant__ Gemm gemm, Mistake mistake) {
  auto& shared = dynamic_shared<Shared<kCtas>>();
  if (threadIdx.x == 0) {
    mbarrier_init(&shared.full, 1);
    mbarrier_init(&shared.empty, 1);
    mbarrier_init(&shared.finished, 1);
    mbarrier_init_fence();
  }
  const uint32_t tmem = open_tmem<kCtas, kTileN>(&shared.tmem);
  const uint32_t accumulator = tmem + (mistake == Mistake::kPastAllocation ? 32 : 0);
  int turn = 0, parity = 0;
  for (int tile = blockIdx.x / kCtas; tile < gemm.tiles; tile += gridDim.x / kCtas, parity ^= 1) {
    const Corner corner = corner_of<kCtas>(gemm, tile);
    if (threadIdx.x == 0) multiply_tile(shared, gemm, corner, accumulator, turn, mistake);
    __syncwarp();
    if (mistake != Mistake::kEarlyRead) mbarrier_wait_or_trap(&shared.finished, parity);
    sync_blocks<kCtas>();  // Says only that the MMAs have been issued.
    store_rows(gemm, corner, accumulator, mistake);
    sync_blocks<kCtas>();  // The loads are done.
  }
  if (mistake != Mistake::kNeverFreed) close_tmem<kCtas, kTileN>(tmem);
}

// Just one block-scaled MMA, on whatever shared memory holds. A chunk has the scales of 128 rows,
// so a B of 256 rows needs two.
__global__ void one_chunk_for_b_kernel() {
  auto& shared = dynamic_shared<Shared<1>>();
  if (threadIdx.x == 0) mbarrier_init(&shared.empty, 1);
  const uint32_t tmem = open_tmem<1, kTmemColumns>(&shared.tmem);
  if (threadIdx.x == 0) {
    const uint32_t a_scales = tmem + kTileN, b_scales = a_scales + kChunkColumns;
    for (const uint32_t scales : {a_scales, b_scales})
      tcgen05_copy_chunk<1>(scales, chunk_descriptor(shared_address(&shared.stage)));
    tcgen05_mma_nvfp4<1>(tmem, describe_operand(shared.stage.a, 0, Mistake::kNone),
                         describe_operand(shared.stage.b, 0, Mistake::kNone),
                         tcgen05_instruction_nvfp4<1, kTileM, kTileN>(), a_scales, b_scales,
                         /*accumulate=*/false);
    tcgen05_commit<1>(&shared.empty);
  }
  mbarrier_wait_or_trap(&shared.empty, 0);
  close_tmem<1, kTmemColumns>(tmem);
}

extern "C" cudaError_t wrong_scales(const Bf16*, const Bf16*, Bf16*, int64_t, int64_t, int64_t,
                                    cudaStream_t stream) {
  return launch<Shared<1>>(one_chunk_for_b_kernel, {1, kEpilogueThreads}, stream);
}

template <int kCtas>
cudaError_t run(const Matrices& matrices, Mistake mistake, cudaStream_t stream) {
  Gemm gemm;
  RETURN_IF_ERROR(describe<kCtas>(&gemm, matrices));
  const Grid grid = {(gemm.tiles + 1) / 2, kEpilogueThreads};
  return launch<Shared<kCtas>, kCtas>(mistaken_kernel<kCtas>, grid, stream, gemm, mistake);
}

#define LAUNCHER(name, ctas, mistake)                                                      \
  extern "C" cudaError_t name(const Bf16* a, const Bf16* b, Bf16* c, int64_t m, int64_t n, \
                              int64_t k, cudaStream_t stream) {                            \
    return run<ctas>({a, b, c, m, n, k}, Mistake::mistake, stream);                        \
  }
LAUNCHER(right, 1, kNone)
LAUNCHER(right_pair, 2, kNone)
LAUNCHER(early_read, 1, kEarlyRead)
LAUNCHER(no_load_wait, 1, kNoLoadWait)
LAUNCHER(early_reuse, 1, kEarlyReuse)
LAUNCHER(other_lanes, 1, kOtherLanes)
LAUNCHER(past_allocation, 1, kPastAllocation)
LAUNCHER(never_freed, 1, kNeverFreed)
LAUNCHER(wrong_swizzle, 1, kWrongSwizzle)
LAUNCHER(wrong_stride, 1, kWrongStride)
LAUNCHER(accumulates_at_first, 1, kAccumulatesAtFirst)
LAUNCHER(lost_bytes, 1, kLostBytes)
LAUNCHER(wrong_block, 2, kWrongBlock)
