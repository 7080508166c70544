// Checks the launcher's arguments, and turns them into the kernel's parameters.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "layout.cuh"
#include "require.cuh"

struct Shape {
  int64_t batch, heads, kv_heads, queries, keys, dim;
};

// As in attention-models/arguments.cuh.
struct MaskArguments {
  bool causal;
  int64_t window;
  const int32_t* starts;
  int64_t sequences;
};

inline cudaError_t describe_mask(Mask* mask, const Shape& shape, const MaskArguments& arguments) {
  const auto [causal, window, starts, sequences] = arguments;
  REQUIRE(window >= 0, "the window must be a number of keys, or 0 for all");
  REQUIRE(!(causal || window) || shape.queries <= shape.keys,
          "the mask could leave some queries with no key");
  REQUIRE(!starts || (shape.batch == 1 && shape.queries == shape.keys),
          "sequences that lie end to end need a batch of 1, and as many queries as keys");
  REQUIRE(!starts || (0 < sequences && sequences <= kEndless), "the starts need their number");
  const int reach = window ? std::min<int64_t>(window, kEndless) : kEndless;
  const int at_key_0 = shape.queries - shape.keys;  // The query that stands there.
  *mask = {.queries = static_cast<int>(shape.queries),
           .keys = static_cast<int>(shape.keys),
           .viewers_of_0 = {causal ? at_key_0 : at_key_0 + 1 - reach, at_key_0 + reach},
           .starts = starts,
           .sequences = starts ? static_cast<int>(sequences) : 1};
  return cudaSuccess;
}

// The schedule is the plainest that gives right answers.
inline cudaError_t describe_schedule(Schedule* schedule, const Shape& shape,
                                     const MaskArguments& mask = {}) {
  constexpr int64_t kLimit = int64_t{1} << 24;
  // Tensor cores truncate their sums, so an error builds up over a sweep of more steps than this.
  constexpr int kLongestSweep = 2048;
  const auto [batch, heads, kv_heads, queries, keys, dim] = shape;
  // region: check
  REQUIRE(dim == 64 || dim == 128, "the head dimension must be 64 or 128");
  for (const int64_t size : {batch, heads, kv_heads, queries, keys})
    REQUIRE(0 < size && size <= kLimit, "every size must be from 1 to 2^24");
  REQUIRE(heads % kv_heads == 0, "each head of K and V must serve equally many query heads");
  // endregion: check
  const int query_tiles = ceil_div(queries, kTileQueries), key_tiles = ceil_div(keys, kTileKeys);
  REQUIRE(batch * heads <= kLimit / std::max(query_tiles, key_tiles), "too many tiles to index");
  *schedule = {.kv_heads = static_cast<int>(batch * kv_heads),
               .group = static_cast<int>(heads / kv_heads),
               .query_tiles = query_tiles,
               .key_tiles = key_tiles,
               .order = Order::kByHead};
  RETURN_IF_ERROR(describe_mask(&schedule->mask, shape, mask));
  schedule->splits = ceil_div(schedule->widest_steps(), kLongestSweep);
  REQUIRE(int64_t{schedule->kv_heads} * key_tiles * schedule->splits <= 1 << 30,
          "too many tasks to index");
  return cudaSuccess;
}

// Enough for any number of splits, wherever the workspace starts.
inline int64_t workspace_bytes(const Schedule& schedule, int64_t dim) {
  const Workspace workspace = Workspace::at(0, schedule);
  return 2 * Workspace::kLineBytes + workspace.query_blocks * sizeof(RowStatistics) +
         workspace.blocks(/*is_split=*/true) * dim * Workspace::kBlockRows * sizeof(float);
}

inline cudaError_t describe_scaling(Parameters* parameters, float scale, float cap) {
  REQUIRE(scale > 0 && std::isnormal(scale * kLog2E), "the scale must be positive and finite");
  // Under such a cap, lse stays small enough to be used as it is.
  REQUIRE(cap == 0 || (1e-6f <= cap && cap <= 1000 && std::isnormal(scale / cap)),
          "the cap must be 0, or from 1e-6 to 1000 and leave scale / cap finite and above 0");
  parameters->scale = scale;
  parameters->scale_log2 = (cap == 0 ? scale : cap) * kLog2E;
  parameters->cap_factor = cap == 0 ? 0 : scale / cap;
  return cudaSuccess;
}

// `strides` are those of the batch, the token and the head.
inline cudaError_t describe_tensor(HeadTensor* tensor, const void* data, const int64_t* strides,
                                   const Shape& shape, bool has_keys) {
  const int64_t heads = has_keys ? shape.kv_heads : shape.heads;
  const int64_t tokens = has_keys ? shape.keys : shape.queries;
  // Torch gives any stride to an axis of one element.
  const int64_t used[] = {shape.batch > 1 ? strides[0] : shape.dim,
                          tokens > 1 ? strides[1] : shape.dim, heads > 1 ? strides[2] : shape.dim};
  REQUIRE(data != nullptr && reinterpret_cast<uintptr_t>(data) % 16 == 0,
          "tensors must be aligned to 16 bytes");
  for (const int64_t stride : used)
    REQUIRE(stride >= shape.dim && stride % 8 == 0,
            "strides must be multiples of 8 elements, and at least the head dimension");
  *tensor = {static_cast<uint16_t*>(const_cast<void*>(data)),
             used[0],
             used[1],
             used[2],
             static_cast<int>(heads),
             static_cast<int>(tokens)};
  return cudaSuccess;
}

// `tensors` are Q, K, V, O, dO, dQ, dK and dV, and `strides` has three numbers for each.
inline cudaError_t describe_tensors(Parameters* parameters, const void* const (&tensors)[8],
                                    const int64_t* strides, const Shape& shape) {
  REQUIRE(strides != nullptr, "the strides must be 24 numbers in host memory");
  constexpr bool kHasKeys[] = {false, true, true, false, false, false, true, true};
  HeadTensor described[8];
  for (int i = 0; i < 8; ++i)
    RETURN_IF_ERROR(
        describe_tensor(&described[i], tensors[i], &strides[3 * i], shape, kHasKeys[i]));
  const HeadTensor* next = described;
  for (CUtensorMap* map :
       {&parameters->q, &parameters->k, &parameters->v, &parameters->o, &parameters->d_o})
    RETURN_IF_ERROR(make_box_map(map, *next++, shape.batch, shape.dim));
  for (HeadTensor* gradient : {&parameters->dq, &parameters->dk, &parameters->dv})
    *gradient = *next++;
  return cudaSuccess;
}
