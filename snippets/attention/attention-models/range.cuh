// Runs of tokens, for host and device.
#pragma once

#include <cuda_runtime.h>

struct Range {
  int begin, end;
};

__host__ __device__ constexpr int lesser(int a, int b) { return a < b ? a : b; }
__host__ __device__ constexpr int greater(int a, int b) { return a > b ? a : b; }

// The last of 0 to count - 1 that passes a test which all before it pass too, or else 0.
template <typename Test>
__host__ __device__ int last_that_passes(int count, Test test) {
  int low = 0, high = count;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (test(middle) ? low : high) = middle;
  }
  return low;
}
