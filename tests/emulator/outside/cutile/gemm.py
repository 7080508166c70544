import cuda.tile as ct
import torch

TILE_K = 64


@ct.kernel
def gemm_kernel(a, b, c, tile: ct.Constant[int]):
    row, column, zero = ct.bid(0), ct.bid(1), ct.PaddingMode.ZERO
    sums = ct.zeros((tile, tile), dtype=ct.float32)
    for step in range(ct.cdiv(a.shape[1], TILE_K)):
        x = ct.load(a, (row, step), (tile, TILE_K), padding_mode=zero)
        y = ct.load(b, (column, step), (tile, TILE_K), padding_mode=zero)
        sums = ct.mma(x, ct.transpose(y), sums)
    ct.store(c, (row, column), sums.astype(c.dtype))


def gemm(a, b, c, m, n, k, *, blocks=1):
    tile, kernel = 128 * blocks, gemm_kernel.replace_hints(num_ctas=blocks)
    grid = (ct.cdiv(m, tile), ct.cdiv(n, tile))
    ct.launch(torch.cuda.current_stream(), grid, kernel, (a, b, c, tile))
