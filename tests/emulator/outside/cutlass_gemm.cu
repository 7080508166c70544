// CUTLASS's own Blackwell GEMM, C = A B^T. Only the configuration is ours.
// CTAS is 1 or 2 blocks to an MMA, and NVFP4 chooses the block-scaled kernel over BF16.
#include <cutlass/cutlass.h>

#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/kernel/gemm_universal.hpp>
// Needs the kernel's header first.
#include <cutlass/gemm/device/gemm_universal_adapter.h>

#ifndef BLOCK_ROWS
#define BLOCK_ROWS 128
#endif
#ifndef CLUSTER_COLUMNS
#define CLUSTER_COLUMNS 1
#endif

using cute::Int;
using Output = cutlass::bfloat16_t;
using RowMajor = cutlass::layout::RowMajor;
// TRANSPOSED computes C^T = B A^T, so the epilogue reads tensor memory in another shape.
#ifdef TRANSPOSED
using OutputLayout = cutlass::layout::ColumnMajor;
#else
using OutputLayout = RowMajor;
#endif
#ifdef NVFP4
using Input = cutlass::nv_float4_t<cutlass::float_e2m1_t>;
using Operation = cutlass::arch::OpClassBlockScaledTensorOp;
constexpr int kAlignment = 32, kTileK = 256;
#else
using Input = cutlass::bfloat16_t;
using Operation = cutlass::arch::OpClassTensorOp;
constexpr int kAlignment = 8, kTileK = 64;
#endif
using Tile = cute::Shape<Int<BLOCK_ROWS * CTAS>, Int<128 * CTAS>, Int<kTileK>>;
using Cluster = cute::Shape<Int<CTAS>, Int<CLUSTER_COLUMNS>, Int<1>>;

using Epilogue = cutlass::epilogue::collective::CollectiveBuilder<
    cutlass::arch::Sm100, Operation, Tile, Cluster, cutlass::epilogue::collective::EpilogueTileAuto,
    float, float, void, OutputLayout, 8, Output, OutputLayout, 8,
    cutlass::epilogue::collective::EpilogueScheduleAuto>::CollectiveOp;
using Mainloop = cutlass::gemm::collective::CollectiveBuilder<
    cutlass::arch::Sm100, Operation, Input, RowMajor, kAlignment, Input,
    cutlass::layout::ColumnMajor, kAlignment, float, Tile, Cluster,
    cutlass::gemm::collective::StageCountAutoCarveout<sizeof(Epilogue::SharedStorage)>,
    cutlass::gemm::collective::KernelScheduleAuto>::CollectiveOp;
using Kernel =
    cutlass::gemm::kernel::GemmUniversal<cute::Shape<int, int, int, int>, Mainloop, Epilogue, void>;
using Gemm = cutlass::gemm::device::GemmUniversalAdapter<Kernel>;

static Gemm::Arguments describe(const void* a, const void* b, Output* c, int m, int n, int k) {
  Gemm::Arguments arguments{cutlass::gemm::GemmUniversalMode::kGemm, {m, n, k, 1}};
  arguments.mainloop.ptr_A = static_cast<decltype(arguments.mainloop.ptr_A)>(a);
  arguments.mainloop.ptr_B = static_cast<decltype(arguments.mainloop.ptr_B)>(b);
  arguments.mainloop.dA = cute::make_stride(int64_t{k}, Int<1>{}, int64_t{0});
  arguments.mainloop.dB = cute::make_stride(int64_t{k}, Int<1>{}, int64_t{0});
  arguments.epilogue.ptr_D = c;
#ifdef TRANSPOSED
  arguments.epilogue.dD = cute::make_stride(Int<1>{}, int64_t{m}, int64_t{0});
#else
  arguments.epilogue.dD = cute::make_stride(int64_t{n}, Int<1>{}, int64_t{0});
#endif
  return arguments;
}

static cudaError_t run(const Gemm::Arguments& arguments, cudaStream_t stream) {
  if (Gemm::can_implement(arguments) != cutlass::Status::kSuccess) return cudaErrorInvalidValue;
  const cutlass::Status status = Gemm{}.run(arguments, nullptr, stream);
  return status == cutlass::Status::kSuccess ? cudaSuccess : cudaErrorUnknown;
}

#ifdef NVFP4
__device__ float alpha;
__global__ void set_alpha(const float* a, const float* b) { alpha = *a * *b; }

extern "C" cudaError_t cutlass_nvfp4(const void* a, const cutlass::float_ue4m3_t* a_scales,
                                     const float* a_factor, const void* b,
                                     const cutlass::float_ue4m3_t* b_scales, const float* b_factor,
                                     Output* c, int64_t m, int64_t n, int64_t k,
                                     cudaStream_t stream) {
  using Scales = Mainloop::Sm1xxBlkScaledConfig;
  Gemm::Arguments arguments = describe(a, b, c, m, n, k);
  arguments.mainloop.ptr_SFA = a_scales;
  arguments.mainloop.ptr_SFB = b_scales;
  arguments.mainloop.layout_SFA = Scales::tile_atom_to_shape_SFA(arguments.problem_shape);
  arguments.mainloop.layout_SFB = Scales::tile_atom_to_shape_SFB(arguments.problem_shape);
  void* product;
  if (const cudaError_t error = cudaGetSymbolAddress(&product, alpha)) return error;
  arguments.epilogue.thread.alpha_ptr = static_cast<float*>(product);
  set_alpha<<<1, 1, 0, stream>>>(a_factor, b_factor);
  return run(arguments, stream);
}
#else
extern "C" cudaError_t cutlass_bf16(const void* a, const void* b, Output* c, int64_t m, int64_t n,
                                    int64_t k, cudaStream_t stream) {
  constexpr bool kIsPlain = std::is_same_v<OutputLayout, RowMajor>;
  return run(kIsPlain ? describe(a, b, c, m, n, k) : describe(b, a, c, n, m, k), stream);
}
#endif
