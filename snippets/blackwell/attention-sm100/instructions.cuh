// What attention needs of tcgen05 and TMA beyond a GEMM. Needs sm_100a.
#pragma once

#include <cuda.h>

#include "shared_address.cuh"

// Set in an instruction descriptor if B's contiguous dimension is N.
constexpr uint32_t kMnMajorB = 1 << 16;

// As tcgen05_mma_f16, but `a` is a TMEM address: a lane holds a row, two values to a column.
__device__ inline void tcgen05_mma_f16_from_tmem(uint32_t d, uint32_t a, uint64_t b,
                                                 uint32_t instruction, bool accumulate) {
  asm volatile(
      "{\n"
      ".reg .pred accumulate;\n"
      "setp.ne.u32 accumulate, %4, 0;\n"
      "tcgen05.mma.cta_group::1.kind::f16 [%0], [%1], %2, %3, accumulate;\n"
      "}" ::"r"(d),
      "r"(a), "l"(b), "r"(instruction), "r"(uint32_t{accumulate})
      : "memory");
}

// Thread t of the warp writes four consecutive columns of the t-th lane from `address` on.
__device__ inline void tmem_store(uint32_t address, uint4 words) {
  asm volatile("tcgen05.st.sync.aligned.32x32b.x4.b32 [%0], {%1, %2, %3, %4};" ::"r"(address),
               "r"(words.x), "r"(words.y), "r"(words.z), "r"(words.w)
               : "memory");
}

__device__ inline void tmem_wait_for_stores() {
  asm volatile("tcgen05.wait::st.sync.aligned;" ::: "memory");
}

__device__ inline void tma_load_3d(void* tile, const CUtensorMap* map, int head, int row,
                                   int column, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(tile)),
      "l"(map), "r"(column), "r"(row), "r"(head), "r"(shared_address(barrier))
      : "memory");
}
