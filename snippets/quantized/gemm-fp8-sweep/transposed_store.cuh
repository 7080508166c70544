// The other way to write the fragments of direct_store.cuh: through shared memory and TMA.
#pragma once

#include "fp8_gemm/direct_store.cuh"
#include "operands.cuh"
#include "tma.cuh"
#include "warp_roles.cuh"

// Of a row of C in shared memory. The spare 16 bytes spread one stmatrix over all banks.
__host__ __device__ constexpr int staging_pitch(int warps) { return 32 * warps + 16; }

// Transposes into shared memory, and sends each row as one bulk copy, which needs no tensor map.
// The first `warps` warps call this with the same window.
template <int kCount>
__device__ void store_by_tma(const Operands& operands, const uint2 (&fragments)[kCount],
                             Window window, int warp, int warps, uint8_t* staging) {
  const auto sync_warps = [=] { asm volatile("bar.sync 1, %0;" ::"r"(32 * warps) : "memory"); };
  const int lane = threadIdx.x % 32, pitch = staging_pitch(warps);
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    const uint8_t* row = staging + (8 * i + lane % 8) * pitch + 32 * warp + 2 * (lane & 8);
    asm volatile(
        "stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(shared_address(row)),
        "r"(fragments[i].x), "r"(fragments[i].y)
        : "memory");
  }
  fence_async_proxy();
  sync_warps();  // Every warp has written its part of each row.
  if (elect_one_lane()) {
    for (int row = warp; row < 8 * kCount; row += warps) {
      const int token = window.first_token + row / 8 * window.token_stride + row % 8;
      if (token >= operands.m) break;
      asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(
                       operands.c + int64_t{token} * operands.n + window.first_weight),
                   "r"(shared_address(staging + row * pitch)),
                   "r"(2 * (window.end_weight - window.first_weight))
                   : "memory");
    }
    tma_store_commit();
    tma_store_wait_read<0>();
  }
  sync_warps();  // The rows have been read, so the next tile may overwrite them.
}
