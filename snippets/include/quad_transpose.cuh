// Gathers the words of an accumulator fragment into 16-byte chunks, without shared memory.
#pragma once

#include <cstdint>

// A quad of lanes holds four chunks, a word of each in each lane. This gives each lane one chunk.
__device__ inline uint4 transpose_in_quad(uint32_t (&words)[4]) {
#pragma unroll
  for (int bit = 1; bit <= 2; ++bit) {
    const bool is_upper = threadIdx.x & bit;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i & bit) continue;
      const uint32_t got = __shfl_xor_sync(~0u, is_upper ? words[i] : words[i + bit], bit);
      words[i] = is_upper ? got : words[i];
      words[i + bit] = is_upper ? words[i + bit] : got;
    }
  }
  return {words[0], words[1], words[2], words[3]};
}
