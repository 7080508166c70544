// Writes fragments of C^T to a row-major C. A fragment is 16 weights x 8 tokens, held as two 8 x 8
// halves: in each, a lane has one weight's results for two tokens, as a BF16 pair.
#pragma once

#include <cstdint>

// What a block writes of C: groups of 8 tokens, `token_stride` apart, by a range of weights.
struct Window {
  int first_token, token_stride;
  int first_weight, end_weight;
};

// Transposes in registers, until a lane holds four neighbouring weights of one token. Four lanes
// then write 32 bytes, the size of a sector. `output.c` has `output.m` rows, `output.n` apart.
template <typename Output, int kCount>
__device__ void store_directly(const Output& output, const uint2 (&fragments)[kCount],
                               Window window, int warp) {
  const int lane = threadIdx.x % 32;
  const bool is_odd = lane % 2;
  const int weight = window.first_weight + 16 * warp + 8 * is_odd + 2 * (lane & 2);
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    uint2 halves = fragments[i];
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(halves.x));
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(halves.y));
    const uint32_t traded = __shfl_xor_sync(~0u, is_odd ? halves.x : halves.y, 1);
    const uint2 run = is_odd ? uint2{traded, halves.y} : uint2{halves.x, traded};
    const int token = window.first_token + i * window.token_stride + lane / 4;
    // A predicate, not a branch, so that the shuffles of several fragments overlap.
    asm volatile(
        "{\n.reg .pred inside;\nsetp.ne.b32 inside, %3, 0;\n"
        "@inside st.global.v2.b32 [%0], {%1, %2};\n}" ::"l"(output.c + int64_t{token} * output.n +
                                                            weight),
        "r"(run.x), "r"(run.y), "r"(int{token < output.m && weight < window.end_weight}));
  }
}
