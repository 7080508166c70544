// What the caller gives, apart from scales: C = A B^T, with A of M x K, B of N x K and C of M x N.
// In a linear layer A holds the tokens and B the weights, and the code names them so.
#pragma once

#include <cuda_bf16.h>

#include <cstdint>

#include "aligned.cuh"
#include "require.cuh"
#include "wgmma_e4m3.cuh"

// Rows are contiguous, and strides count elements.
struct Layer {
  const E4m3* tokens;
  const E4m3* weights;
  __nv_bfloat16* output;
  int64_t m, n, k;
  int64_t token_stride, weight_stride, output_stride;
};

// region: check
inline cudaError_t check(const Layer& layer) {
  const auto& [a, b, c, m, n, k, a_stride, b_stride, c_stride] = layer;
  constexpr int64_t kLongestSide = 1 << 24;
  REQUIRE(m > 0 && n > 0 && k > 0, "the matrices must not be empty");
  REQUIRE(m <= kLongestSide && n <= kLongestSide && k <= kLongestSide && m * n <= int64_t{1} << 38,
          "coordinates and tile indices are 32-bit");
  REQUIRE(n % 8 == 0, "rows of C must be a multiple of 16 bytes: pad N to a multiple of 8");
  REQUIRE(a && b && c && aligned_for<uint4>(a, b, c), "each matrix must start at a multiple of 16");
  // The stride of a single row is never used, and torch may give it any value.
  REQUIRE((m == 1 || (a_stride >= 0 && a_stride % 16 == 0)) && b_stride >= 0 && b_stride % 16 == 0,
          "rows of A and of B must lie a multiple of 16 bytes apart");
  REQUIRE(m == 1 || (c_stride % 8 == 0 && n <= c_stride && c_stride <= INT32_MAX),
          "rows of C must lie a multiple of 16 bytes apart, from N to 2^31 elements");
  return cudaSuccess;
}
// endregion: check
