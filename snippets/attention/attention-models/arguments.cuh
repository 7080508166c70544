// What a caller asks for: O = softmax(scale * Q K^T) V, and optionally each row's log-sum-exp.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "aligned.cuh"
#include "require.cuh"

constexpr float kLog2E = 1.44269504f;
constexpr int kLongestAxis = 1 << 28;
constexpr int kCounterBytes = 128;  // At the start of the workspace, and a whole cache line.

// region: arguments
// In elements, and multiples of 8. The values of one head are contiguous.
struct Strides {
  int64_t batch, token, head;
};

struct Attention {
  const void *q, *k, *v;
  void* o;
  float* lse;  // Dense [batch, heads, queries], in natural logarithms. May be null.
  Strides q_strides, k_strides, v_strides, o_strides;
  bool is_fp16;  // Else BF16.

  int64_t batch, heads, kv_heads;
  int64_t queries, keys;   // The lengths of the token axes.
  int64_t dim, value_dim;  // 64, 128 or 256 for both, or 192 and 128.

  // For unequal lengths. Each is on the GPU, where its values are not checked, and may be null.
  // With starts, the tensors have no batch axis, and sequence i is tokens starts[i] to starts[i+1].
  const int32_t* query_starts;  // Of Q, O and lse.
  const int32_t* key_starts;    // Of K and V.
  const int32_t* key_lengths;   // How many of each sequence's keys are in use, as in a cache.
  int64_t longest_keys;         // A bound on any sequence's keys, to plan with. 0 means `keys`.

  // A sequence's last query stands at its last key. A query that sees no key gives 0 and -inf.
  bool causal;
  int64_t window;  // A query sees only keys that are less far away than this. 0 means all.
  float scale;
  float cap;  // Turns a scaled score s into cap * tanh(s / cap). 0 means no cap.

  // Zeroed once, and not shared between streams. 128 bytes will do, but 32 MiB let it split keys.
  void* workspace;
  int64_t workspace_bytes;
};
// endregion: arguments

inline int64_t query_batches(const Attention& a) { return a.query_starts ? 1 : a.batch; }
inline int64_t key_batches(const Attention& a) { return a.key_starts ? 1 : a.batch; }
inline int64_t output_rows(const Attention& a) { return query_batches(a) * a.heads * a.queries; }
inline int64_t most_keys(const Attention& a) {
  return a.longest_keys ? std::min(a.longest_keys, a.keys) : a.keys;
}

// An axis of one element may have any stride, since no address depends on it.
inline cudaError_t check_tensor(const void* tensor, Strides* strides, int64_t batches,
                                int64_t tokens, int64_t heads) {
  if (batches == 1) strides->batch = 8;
  if (tokens == 1) strides->token = 8;
  if (heads == 1) strides->head = 8;
  REQUIRE(tensor && aligned_for<uint4>(tensor), "tensors must be aligned to 16 bytes");
  for (const int64_t stride : {strides->batch, strides->token, strides->head})
    REQUIRE(0 <= stride && stride < int64_t{1} << 39 && stride % 8 == 0,
            "strides must be multiples of 8, from 0 to 2^39");
  return cudaSuccess;
}

inline cudaError_t check_attention(Attention* attention) {
  Attention& a = *attention;
  for (const int64_t size : {a.batch, a.heads, a.kv_heads, a.queries, a.keys})
    REQUIRE(0 < size && size <= kLongestAxis, "every size must be from 1 to 2^28");
  const int64_t all_queries = a.query_starts ? a.queries + a.batch : a.queries * a.batch;
  REQUIRE(all_queries <= (1 << 30) / a.heads, "too many rows for a 32-bit index");
  REQUIRE(a.heads % a.kv_heads == 0, "each head of K and V must serve equally many query heads");
  REQUIRE(0 < most_keys(a) && most_keys(a) <= 1 << 20,
          "a sum over more than 2^20 keys loses accuracy: split them, and merge by lse");
  REQUIRE(a.window >= 0, "the window must be a number of keys, or 0 for all");
  REQUIRE(std::isfinite(a.scale * kLog2E), "the scale must be a number from -2.3e38 to 2.3e38");
  REQUIRE(a.cap == 0 || (1e-6f <= a.cap && a.cap <= 1e6f && std::isfinite(a.scale / a.cap)),
          "the cap must be 0, or from 1e-6 to 1e6 and leave scale / cap finite");
  REQUIRE(a.workspace && aligned_for<uint4>(a.workspace) && a.workspace_bytes >= kCounterBytes,
          "the workspace must have at least 128 bytes, and be aligned to 16");
  RETURN_IF_ERROR(check_tensor(a.q, &a.q_strides, query_batches(a), a.queries, a.heads));
  RETURN_IF_ERROR(check_tensor(a.k, &a.k_strides, key_batches(a), a.keys, a.kv_heads));
  RETURN_IF_ERROR(check_tensor(a.v, &a.v_strides, key_batches(a), a.keys, a.kv_heads));
  RETURN_IF_ERROR(check_tensor(a.o, &a.o_strides, query_batches(a), a.queries, a.heads));
  REQUIRE(a.o_strides.batch && a.o_strides.token && a.o_strides.head, "O cannot be a broadcast");
  return cudaSuccess;
}
