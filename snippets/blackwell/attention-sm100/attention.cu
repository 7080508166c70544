// O = softmax(scale * Q K^T) V in BF16 for sm_100a, in the manner of FlashAttention-4: the scores,
// the weights and the output all stay in tensor memory.
// Q and O are [batch, heads, queries, dim], K and V [batch, kv_heads, keys, dim], all dense.
#include <cmath>

#include "correction.cuh"
#include "products.cuh"
#include "setmaxnreg.cuh"
#include "softmax.cuh"

namespace attention {

constexpr int kWarpgroups = kTiles + 2, kThreads = kWarpgroups * kRows;
constexpr int kSoftmaxRegisters = 184, kCorrectionRegisters = 64, kOtherRegisters = 80;
static_assert((kTiles * kSoftmaxRegisters + kCorrectionRegisters + kOtherRegisters) * kRows <=
                  65536,
              "asking for more registers than the block has would wait forever");

template <int kDim>
__global__ void __launch_bounds__(kThreads, 1)
    attention_kernel(const __grid_constant__ Problem problem) {
  auto& shared = dynamic_shared<Shared<kDim>>();
  if (threadIdx.x == 0) shared.init();
  const uint32_t tmem = open_tmem<1, kTmemColumns>(&shared.tmem);
  const Work work = own_work(problem);

  // region: roles
  const int warp = warp_index(), warpgroup = warp / 4;
  if (warpgroup < kTiles) {
    acquire_registers_up_to<kSoftmaxRegisters>();
    softmax(shared, problem, tmem, work, /*tile=*/warpgroup);
  } else if (warpgroup == kTiles) {
    release_registers_down_to<kCorrectionRegisters>();
    correct_and_store(shared, problem, tmem, work);
  } else {
    release_registers_down_to<kOtherRegisters>();
    if (warp % 4 == 0 && elect_one_lane()) multiply(shared, tmem, work);
    if (warp % 4 == 1 && elect_one_lane()) load(shared, problem, work);
  }
  // endregion: roles
  close_tmem<1, kTmemColumns>(tmem);
}

// With the head as an axis of its own, a box never runs over into the next head.
inline cudaError_t map_heads(CUtensorMap* map, const Bf16* tensor, int64_t heads, int64_t rows,
                             int64_t dim) {
  const TensorAxis axes[] = {{dim, 1, kBoxColumns}, {rows, dim, kRows}, {heads, rows * dim, 1}};
  return make_tensor_map(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, tensor, axes,
                         CU_TENSOR_MAP_SWIZZLE_128B);
}

}  // namespace attention

// `lse` may be null.
extern "C" cudaError_t attention_forward(const Bf16* q, const Bf16* k, const Bf16* v, Bf16* o,
                                         float* lse, int64_t batch, int64_t heads, int64_t kv_heads,
                                         int64_t queries, int64_t keys, int64_t dim, int64_t causal,
                                         float scale, cudaStream_t stream) {
  using namespace attention;
  constexpr int64_t kLimit = int64_t{1} << 29;
  REQUIRE(dim == 64 || dim == 128, "the head dimension must be 64 or 128");
  for (const int64_t size : {batch, heads, kv_heads, queries, keys})
    REQUIRE(0 < size && size <= kLimit, "every size must be from 1 to 2^29");
  const int blocks_per_head = ceil_div(queries, kTiles * kRows);
  REQUIRE(keys <= 1 << 20, "so long a sum loses accuracy: split the keys, and merge by lse");
  REQUIRE(batch * heads <= kLimit / blocks_per_head, "too many blocks for a 32-bit index");
  REQUIRE(heads % kv_heads == 0, "each head of K and V must serve equally many query heads");
  REQUIRE(!causal || queries <= keys, "the causal mask would leave some queries with no key");
  REQUIRE(0 < scale && scale < 2e38f,
          "the scale must lie between 0 and 2e38: negate Q for its sign");
  REQUIRE(reinterpret_cast<uintptr_t>(o) % 16 == 0, "O must start at a multiple of 16");

  Problem problem;
  RETURN_IF_ERROR(map_heads(&problem.q_map, q, batch * heads, queries, dim));
  RETURN_IF_ERROR(map_heads(&problem.k_map, k, batch * kv_heads, keys, dim));
  RETURN_IF_ERROR(map_heads(&problem.v_map, v, batch * kv_heads, keys, dim));
  problem.o = o;
  problem.lse = lse;
  problem.heads = batch * heads;
  problem.group = heads / kv_heads;
  problem.queries = queries;
  problem.keys = keys;
  problem.causal = causal;
  problem.scale = scale;
  const Grid grid = {problem.heads * blocks_per_head, kThreads};
  return dim == 64 ? launch<Shared<64>>(attention_kernel<64>, grid, stream, problem)
                   : launch<Shared<128>>(attention_kernel<128>, grid, stream, problem);
}
