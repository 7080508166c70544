// C = A B^T with a block for each row, under cluster launch control. One launcher drops the rows
// that it takes over, so its output is wrong if and only if the model hands any over.
#include "../../snippets/blackwell/gemm-bf16-sm100/tile_queue.cuh"
#include "gemm/shape.cuh"

__global__ void row_kernel(Matrices x, bool drops_rows) {
  __shared__ TileQueue<1, 1> queue;
  queue.init();
  mbarrier_init_fence();
  TileQueue<1, 1>::Ring ring;
  for (int row = blockIdx.x; row != kNoTile; row = queue.next_tile(ring)) {
    queue.request(ring);
    for (int column = 0; column < x.n && (row == blockIdx.x || !drops_rows); ++column) {
      float sum = 0;
      for (int i = 0; i < x.k; ++i)
        sum += __bfloat162float(x.a[row * x.k + i]) * __bfloat162float(x.b[column * x.k + i]);
      x.c[row * x.n + column] = __float2bfloat16(sum);
    }
  }
}

extern "C" cudaError_t takes_rows_over(const Bf16* a, const Bf16* b, Bf16* c, int64_t m, int64_t n,
                                       int64_t k, cudaStream_t stream) {
  row_kernel<<<m, 1, 0, stream>>>({a, b, c, m, n, k}, false);
  return cudaGetLastError();
}

extern "C" cudaError_t drops_rows(const Bf16* a, const Bf16* b, Bf16* c, int64_t m, int64_t n,
                                  int64_t k, cudaStream_t stream) {
  row_kernel<<<m, 1, 0, stream>>>({a, b, c, m, n, k}, true);
  return cudaGetLastError();
}
