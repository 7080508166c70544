// Attention backward on Hopper, in BF16 or FP16. -DRUNG picks a rung of rungs.cuh, by default the
// fastest. Sums are added in the order in which they arrive, so last bits can differ between calls.
#include "kernel.cuh"
#include "plan.cuh"
#include "shape.cuh"

#ifndef RUNG
#define RUNG Scheduled
#endif

template <typename Format, int kDim>
cudaError_t launch_for_dim(const Parameters& parameters, int sms, cudaStream_t stream) {
  if (parameters.cap_factor == 0)
    return launch_backward<Layout<RUNG, Format, kDim>>(parameters, sms, stream);
  REQUIRE(RUNG::kScheduled, "only the top rung has a cap");
  return launch_backward<Layout<RUNG, Format, kDim, RUNG::kScheduled>>(parameters, sms, stream);
}

template <typename Format>
cudaError_t launch_for_format(const Parameters& parameters, int dim, int sms, cudaStream_t stream) {
  return dim == 64 ? launch_for_dim<Format, 64>(parameters, sms, stream)
                   : launch_for_dim<Format, 128>(parameters, sms, stream);
}

// region: entry
// Returns 0 for a shape that attention_backward refuses.
extern "C" int64_t attention_backward_workspace_bytes(int64_t batch, int64_t heads,
                                                      int64_t kv_heads, int64_t queries,
                                                      int64_t keys, int64_t dim) {
  // endregion: entry
  Schedule schedule;
  const Shape shape = {batch, heads, kv_heads, queries, keys, dim};
  return describe_schedule(&schedule, shape) == cudaSuccess ? workspace_bytes(schedule, dim) : 0;
}

// region: entry
// `strides` is in host memory: for each of q, k, v, o, d_o, dq, dk and dv, the elements from one
// sequence to the next, from one token to the next, and from one head to the next. `lse` is a dense
// [batch, heads, queries], in base e. Zero the workspace once, and give every stream its own.
// `causal`, `window` and `cap` are as in the forward pass, and 0 turns each off.
// `starts` is null, or is on the GPU and cuts a batch of 1 into `sequences`: it runs from 0 to the
// number of tokens. Without a window, pass the longest length as `window`, for a better plan.
extern "C" cudaError_t attention_backward(
    const void* q, const void* k, const void* v, const void* o, const void* d_o, const float* lse,
    void* dq, void* dk, void* dv, const int64_t* strides, void* workspace, int64_t workspace_size,
    int64_t batch, int64_t heads, int64_t kv_heads, int64_t queries, int64_t keys, int64_t dim,
    const int32_t* starts, int64_t sequences, int64_t causal, int64_t window, int64_t is_fp16,
    float scale, float cap, cudaStream_t stream) {
  // endregion: entry
  const Shape shape = {batch, heads, kv_heads, queries, keys, dim};
  Parameters parameters = {.lse = lse};
  Schedule& schedule = parameters.schedule;
  RETURN_IF_ERROR(describe_schedule(&schedule, shape, {causal != 0, window, starts, sequences}));
  RETURN_IF_ERROR(describe_scaling(&parameters, scale, cap));
  REQUIRE(lse != nullptr, "the forward pass must save the log-sum-exp");
  const auto address = reinterpret_cast<uintptr_t>(workspace);
  REQUIRE(address != 0 && address % 16 == 0, "the workspace must be aligned to 16 bytes");
  REQUIRE(workspace_size >= workspace_bytes(schedule, dim), "the workspace is too small");
  RETURN_IF_ERROR(describe_tensors(&parameters, {q, k, v, o, d_o, dq, dk, dv}, strides, shape));

  int sms;
  RETURN_IF_ERROR(get_sm_count(&sms));
  if (RUNG::kScheduled) schedule = fastest_schedule(schedule, dim, sms);
  parameters.workspace = Workspace::at(address, schedule);
  return is_fp16 ? launch_for_format<WgmmaFp16>(parameters, dim, sms, stream)
                 : launch_for_format<WgmmaBf16>(parameters, dim, sms, stream);
}
