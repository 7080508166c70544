// Stores tensor-core fragments to shared memory, a warp at a time.
#pragma once

#include <cstdint>

#include "shared_address.cuh"

// The inverse of ldmatrix_x4.
__device__ inline void stmatrix_x4(void* row, const uint32_t (&words)[4]) {
  asm volatile(
      "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
      "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
      : "memory");
}
