"""Kernels whose Blackwell code Triton's compiler writes. The GEMMs give C = A B^T."""

import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def _by_pointers(
    a, b, c, m, n, k, a_steps, b_steps, TM: tl.constexpr, TN: tl.constexpr, TK: tl.constexpr
):
    rows = tl.program_id(0) * TM + tl.arange(0, TM)[:, None]
    columns = tl.program_id(1) * TN + tl.arange(0, TN)[None, :]
    sums = tl.zeros((TM, TN), tl.float32)
    for first in range(0, k, TK):
        ks = first + tl.arange(0, TK)
        x = tl.load(
            a + rows * a_steps[0] + ks[None, :] * a_steps[1], (rows < m) & (ks[None, :] < k), 0.0
        )
        y = tl.load(
            b + columns * b_steps[0] + ks[:, None] * b_steps[1],
            (columns < n) & (ks[:, None] < k),
            0.0,
        )
        sums = tl.dot(x, y, sums)
    tl.store(c + rows * n + columns, sums, (rows < m) & (columns < n))


def by_pointers(a, b, c, tile):
    """Of any type, and with any strides."""
    (m, k), n, tile = a.shape, b.shape[0], [int(size) for size in tile.split("x")]
    warps = 8 if tile[1] == 256 else 4
    grid = (triton.cdiv(m, tile[0]), triton.cdiv(n, tile[1]))
    _by_pointers[grid](a, b, c, m, n, k, a.stride(), b.stride(), *tile, num_warps=warps)


@triton.jit
def _by_tma(a, b, c, k, SPECIALIZE: tl.constexpr):
    row, column = tl.program_id(0) * 128, tl.program_id(1) * 128
    sums = tl.zeros((128, 128), tl.float32)
    for step in tl.range(tl.cdiv(k, 64), warp_specialize=SPECIALIZE):
        sums = tl.dot(a.load([row, step * 64]), b.load([column, step * 64]).T, sums)
    c.store([row, column], sums.to(tl.bfloat16))


def _launch_by_tma(a, b, c, specialize):
    inputs = [TensorDescriptor.from_tensor(each, [128, 64]) for each in (a, b)]
    grid = [triton.cdiv(size, 128) for size in c.shape]
    _by_tma[grid](*inputs, TensorDescriptor.from_tensor(c, [128, 128]), a.shape[1], specialize)


def by_tma(a, b, c):
    _launch_by_tma(a, b, c, specialize=False)


def specialized(a, b, c):
    _launch_by_tma(a, b, c, specialize=True)


@triton.jit
def _scales(chunks, slab, step, COUNT: tl.constexpr):
    loaded = chunks.load([0, slab, step * (COUNT // 4), 0, 0])
    return loaded.reshape(1, COUNT // 4, 32, 4, 4).trans(0, 3, 2, 1, 4).reshape(128, COUNT)


@triton.jit
def _scaled(a, a_chunks, b, b_chunks, c, steps, FORMAT: tl.constexpr, SCALES: tl.constexpr):
    row, column = tl.program_id(0), tl.program_id(1)
    sums = tl.zeros((128, 128), tl.float32)
    for step in tl.range(steps, num_stages=3):
        x, y = a.load([row * 128, step * 128]), b.load([column * 128, step * 128])
        x_scales, y_scales = (
            _scales(a_chunks, row, step, SCALES),
            _scales(b_chunks, column, step, SCALES),
        )
        sums = tl.dot_scaled(x, x_scales, FORMAT, y.T, y_scales, FORMAT, sums)
    c.store([row * 128, column * 128], sums.to(tl.bfloat16))


def block_scaled(a, a_chunks, b, b_chunks, c, format, block):
    """A step is 128 bytes of a row. The scales lie in chunks of 128 rows by 4."""
    scales_per_step = (256 if format == "e2m1" else 128) // block
    arguments = []
    for values, chunks in ((a, a_chunks), (b, b_chunks)):
        view = chunks.view(1, chunks.shape[0], chunks.shape[1], 2, 256)
        arguments.append(TensorDescriptor.from_tensor(values, [128, 128]))
        arguments.append(TensorDescriptor.from_tensor(view, [1, 1, scales_per_step // 4, 2, 256]))
    grid, steps = [triton.cdiv(size, 128) for size in c.shape], triton.cdiv(a.shape[1], 128)
    _scaled[grid](
        *arguments, TensorDescriptor.from_tensor(c, [128, 128]), steps, format, scales_per_step
    )


@triton.jit
def _attention(q, k, v, out, keys, ROWS: tl.constexpr):
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    features = tl.arange(0, 64)[None, :]
    queries = tl.load(q + rows * 64 + features)
    top, total = tl.full((ROWS,), -1e30, tl.float32), tl.zeros((ROWS,), tl.float32)
    sums = tl.zeros((ROWS, 64), tl.float32)
    for first in range(0, keys, 64):
        places = (first + tl.arange(0, 64)[:, None]) * 64 + features
        scores = tl.dot(queries, tl.load(k + places).T) / 8
        new_top = tl.maximum(top, tl.max(scores, 1))
        weights, shrink = tl.exp(scores - new_top[:, None]), tl.exp(top - new_top)
        total, top = total * shrink + tl.sum(weights, 1), new_top
        sums = tl.dot(weights.to(tl.bfloat16), tl.load(v + places), sums * shrink[:, None])
    tl.store(out + rows * 64 + features, sums / total[:, None])


def attention(q, k, v, out, rows):
    """Not a GEMM: it stores to tensor memory, and takes an A from there."""
    _attention[(q.shape[0] // rows,)](q, k, v, out, k.shape[0], rows)
