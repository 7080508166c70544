// C = A B^T from E4M3 to BF16, scaled by row and by column, for sm_100a. All are row-major.
//
// A pair of blocks computes a tile of 256 x 128. A cluster is one pair, or two side by side that
// share their loads of A, and its tiles form a patch. A persistent cluster loops over patches with
// two accumulators, and a one-shot cluster computes one.
#include <algorithm>

#include "../gemm-bf16-sm100/pipeline.cuh"
#include "instructions.cuh"

namespace fp8 {

constexpr int kBlockRows = 128, kColumns = 128;
constexpr int kStepK = 128;  // Rows of 128 bytes, the width of the swizzle.
constexpr int kMmaK = 32;
constexpr int kStages = 8;

struct Gemm {
  CUtensorMap a_map, b_map;
  const float *scale_a, *scale_b;
  Bf16* c;
  int m, n;
  int patch_rows, patch_columns;
  int steps;
};

struct alignas(1024) Stage {
  uint8_t a[kBlockRows][kStepK], b[kColumns / 2][kStepK];
};

template <int kPairs, bool kPersistent>
struct Cluster {
  static constexpr int kSize = 2 * kPairs;
  static constexpr int kAccumulators = kPersistent ? 2 : 1;
  static constexpr int kLoadedRows = kBlockRows / kPairs;  // Of A, by each block.

  Stage stages[kStages];
  uint64_t full[kStages];            // Only the leaders' are used.
  uint64_t empty[kStages];           // Each block waits on its own.
  uint64_t finished[kAccumulators];  // Each block waits on its own.
  uint64_t stored[kAccumulators];    // Only the leaders' are used.
  uint32_t tmem;

  __device__ static int rank() { return blockIdx.x % kSize; }
  __device__ static int pair() { return rank() / 2; }
  __device__ static int side() { return rank() % 2; }
  __device__ static int leader() { return rank() - side(); }

  __device__ void init() {
    for (int stage = 0; stage < kStages; ++stage) {
      mbarrier_init(&full[stage], 1);        // The leader's arrival, which announces all the bytes.
      mbarrier_init(&empty[stage], kPairs);  // A load overwrites the stage in every pair.
    }
    for (int i = 0; i < kAccumulators; ++i) {
      mbarrier_init(&finished[i], 1);  // One commit.
      mbarrier_init(&stored[i], 2 * kEpilogueThreads);
    }
    mbarrier_init_fence();
  }

  // region: walk
  // Calls `action` with the first element of this block's part of each of the cluster's patches.
  template <typename Action>
  __device__ static void for_each_patch(const Gemm& gemm, Action action) {
    const auto visit = [&](Tile patch) {
      action(Corner{(2 * patch.row + side()) * kBlockRows,
                    (kPairs * patch.column + pair()) * kColumns});
    };
    const int first = blockIdx.x / kSize;
    if constexpr (kPersistent) {
      constexpr int kRowsOfGroup = kGroupRows / (2 * kBlockRows);
      for (int i = first; i < gemm.patch_rows * gemm.patch_columns; i += gridDim.x / kSize)
        visit(grouped_order(i, gemm.patch_rows, gemm.patch_columns, kRowsOfGroup));
    } else {
      visit({static_cast<int>(blockIdx.y), first});
    }
  }
  // endregion: walk

  // region: load
  // A block whose tile lies outside C takes part all the same, since TMA reads zeros there.
  __device__ void load(const Gemm& gemm) {
    const uint16_t same_side = (kPairs == 2 ? 0b0101 : 0b01) << side();
    StageRing<kStages> ring;
    for_each_patch(gemm, [&](Corner corner) {
      for (int step = 0; step < gemm.steps; ++step, ring.advance()) {
        Stage& stage = stages[ring.stage];
        uint64_t* landed = &full[ring.stage];
        const int k = step * kStepK, first = pair() * kLoadedRows;
        mbarrier_wait_or_trap(&empty[ring.stage], ring.parity ^ 1);  // Every pair has read it.
        if (side() == 0) mbarrier_arrive_expect_bytes(landed, 2 * sizeof(Stage));
        tma_multicast_for_pairs(stage.a[first], &gemm.a_map, corner.row + first, k, landed,
                                leader(), same_side);
        tma_multicast_for_pairs(stage.b, &gemm.b_map, corner.column + side() * kColumns / 2, k,
                                landed, leader(), 1 << rank());
      }
    });
    // No commit may arrive in a block that has exited.
    for (int i = 0; i < kStages; ++i, ring.advance())
      mbarrier_wait_or_trap(&empty[ring.stage], ring.parity ^ 1);
  }
  // endregion: load

  __device__ void multiply(const Gemm& gemm, uint32_t accumulators) {
    const auto describe = [](const uint8_t* start) {
      return tcgen05_descriptor(shared_address(start), 16, 8 * kStepK, Tcgen05Swizzle::k128B);
    };
    StageRing<kStages> ring;
    StageRing<kAccumulators> turn;
    for_each_patch(gemm, [&](Corner) {
      // Both blocks have read what this accumulator held.
      if (kPersistent) mbarrier_wait_or_trap(&stored[turn.stage], turn.parity ^ 1);
      for (int step = 0; step < gemm.steps; ++step, ring.advance()) {
        const Stage& stage = stages[ring.stage];
        mbarrier_wait_or_trap(&full[ring.stage], ring.parity);
        tcgen05_fence_after_sync();  // For both waits.
#pragma unroll
        for (int k = 0; k < kStepK; k += kMmaK)
          tcgen05_mma_e4m3_for_pair<2 * kBlockRows, kColumns>(
              accumulators + turn.stage * kColumns, describe(&stage.a[0][k]),
              describe(&stage.b[0][k]), /*accumulate=*/step > 0 || k > 0);
        tcgen05_commit_to(&empty[ring.stage], (1 << kSize) - 1);
      }
      tcgen05_commit_to(&finished[turn.stage], 0b11 << leader());
      turn.advance();
    });
  }

  __device__ void store(const Gemm& gemm, uint32_t accumulators) {
    const uint32_t lanes = accumulators + accumulator_offset(warp_index(), 0);
    StageRing<kAccumulators> turn;
    for_each_patch(gemm, [&](Corner corner) {
      const int64_t row = corner.row + threadIdx.x;
      const float row_scale = row < gemm.m ? gemm.scale_a[row] : 0;
      mbarrier_wait_or_trap(&finished[turn.stage], turn.parity);
      tcgen05_fence_after_sync();  // No load below may start before that wait.
#pragma unroll 2
      for (int first = 0; first < kColumns; first += kLoadColumns) {
        float sums[kLoadColumns];
        __syncwarp();  // The whole warp loads, even threads whose row lies outside C.
        tmem_load(sums, lanes + turn.stage * kColumns + first);
        if (row < gemm.m) store_scaled(gemm, row, corner.column + first, sums, row_scale);
      }
      if (kPersistent) {
        tcgen05_fence_before_sync();  // These loads come before the MMA that overwrites them.
        mbarrier_arrive_at_rank(&stored[turn.stage], leader());
      }
      turn.advance();
    });
  }

  __device__ static void store_scaled(const Gemm& gemm, int64_t row, int first,
                                      float (&sums)[kLoadColumns], float row_scale) {
    constexpr int kVector = 8;  // 16 bytes of C. N is a multiple, so none straddles the edge.
#pragma unroll
    for (int i = 0; i < kLoadColumns; i += kVector) {
      if (first + i >= gemm.n) return;
#pragma unroll
      for (int j = i; j < i + kVector; ++j)
        sums[j] = sums[j] * row_scale * gemm.scale_b[first + j];
      *reinterpret_cast<uint4*>(gemm.c + row * gemm.n + first + i) = round_to_bf16(&sums[i]);
    }
  }
};

template <int kPairs, bool kPersistent>
__global__ void __launch_bounds__(kSpecializedThreads)
    gemm_kernel(const __grid_constant__ Gemm gemm) {
  auto& cluster = dynamic_shared<Cluster<kPairs, kPersistent>>();
  constexpr int kAllocated = Cluster<kPairs, kPersistent>::kAccumulators * kColumns;
  if (threadIdx.x == 0) cluster.init();
  const uint32_t tmem = open_tmem<2, kAllocated>(&cluster.tmem);
  const int warp = warp_index();
  if (warp == kLoadWarp && elect_one_lane()) {
    cluster.load(gemm);
  } else if (warp == kMmaWarp && cluster.side() == 0 && elect_one_lane()) {
    cluster.multiply(gemm, tmem);
  } else if (warp < kEpilogueWarps) {
    cluster.store(gemm, tmem);
  }
  close_tmem<2, kAllocated>(tmem);
}

template <int kPairs, bool kPersistent>
cudaError_t run(const uint8_t* a, const uint8_t* b, const float* scale_a, const float* scale_b,
                Bf16* c, int64_t m, int64_t n, int64_t k, cudaStream_t stream) {
  using Shared = Cluster<kPairs, kPersistent>;
  REQUIRE(m > 0 && n > 0 && k > 0, "the matrices must not be empty");
  REQUIRE(k % 16 == 0, "rows of A and B must be a multiple of 16 bytes: pad K to a multiple of 16");
  REQUIRE(n % 8 == 0, "rows of C must be a multiple of 16 bytes: pad N to a multiple of 8");
  REQUIRE(reinterpret_cast<uintptr_t>(c) % 16 == 0, "C must start at a multiple of 16");
  REQUIRE(m <= 1 << 30 && n <= 1 << 30 && m * n <= int64_t{1} << 40, "tile indices are 32-bit");
  RETURN_IF_ERROR(check_sum_length(k));

  Gemm gemm;
  constexpr auto kType = CU_TENSOR_MAP_DATA_TYPE_UINT8;
  constexpr auto kMode = CU_TENSOR_MAP_SWIZZLE_128B;
  RETURN_IF_ERROR(make_tensor_map(&gemm.a_map, kType, a, m, k, Shared::kLoadedRows, kStepK, kMode));
  RETURN_IF_ERROR(make_tensor_map(&gemm.b_map, kType, b, n, k, kColumns / 2, kStepK, kMode));
  gemm.scale_a = scale_a;
  gemm.scale_b = scale_b;
  gemm.c = c;
  gemm.m = m;
  gemm.n = n;
  gemm.patch_rows = ceil_div(m, 2 * kBlockRows);
  gemm.patch_columns = ceil_div(n, kPairs * kColumns);
  gemm.steps = ceil_div(k, kStepK);

  // region: grid
  constexpr auto kKernel = gemm_kernel<kPairs, kPersistent>;
  dim3 blocks(gemm.patch_columns * Shared::kSize, gemm.patch_rows);
  if constexpr (kPersistent) {
    int resident;
    RETURN_IF_ERROR(
        (count_resident_clusters<Shared, Shared::kSize>(&resident, kKernel, kSpecializedThreads)));
    blocks = dim3(std::min(resident, gemm.patch_rows * gemm.patch_columns) * Shared::kSize);
  } else {
    REQUIRE(gemm.patch_rows < 1 << 16, "a grid has too few rows for M: use the persistent form");
  }
  // endregion: grid
  RETURN_IF_ERROR(allow_shared<Shared>(kKernel));
  cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {Shared::kSize, 1, 1};
  const cudaLaunchConfig_t config = {blocks, kSpecializedThreads, sizeof(Shared), stream, &size, 1};
  return cudaLaunchKernelEx(&config, kKernel, gemm);
}

}  // namespace fp8

#define LAUNCHER(name, pairs, persistent)                                                     \
  extern "C" cudaError_t name(const uint8_t* a, const uint8_t* b, const float* scale_a,       \
                              const float* scale_b, Bf16* c, int64_t m, int64_t n, int64_t k, \
                              cudaStream_t stream) {                                          \
    return fp8::run<pairs, persistent>(a, b, scale_a, scale_b, c, m, n, k, stream);           \
  }
LAUNCHER(gemm_pair_one_shot, 1, false)
LAUNCHER(gemm_pair_persistent, 1, true)
LAUNCHER(gemm_four_one_shot, 2, false)
LAUNCHER(gemm_four_persistent, 2, true)
