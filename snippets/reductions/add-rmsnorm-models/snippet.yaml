format: 1
title: Residual add and RMSNorm for models
summary: The fused add and RMSNorm to call, in place or not, for BF16 and FP16 rows of any width and stride.
problem: add-rmsnorm-models
recommended: rows
targets: [sm_90a]
cases: [1x4096, 32x896, 32x7168, 256x8192, 700x7168, 2048x4096, 8192x896, 8192x8192]
check_cases: []
variants:
  rows:
    summary: A part of a warp, a block or a cluster holds each row, as the shape asks
    source: add_rmsnorm.cu
    entry: add_rmsnorm_rows
    slow: true
    check_cases: [3x1, 37x24, 333x77, 333x1000-apart, 333x1001-fp16, 2001x4099, 19x40008-unaligned, 3x262143]
    hard_data: true
    refuses: [1x262145]
    expect: {sass: [LDG.128, STG.128, STAS, ACQBULK], no_sass: [STL, LDG.CONSTANT, MEMBAR.GPU]}
  compiled:
    summary: An addition and rms_norm under torch.compile, for each shape
    baseline: torch_compile
    tolerance: unrounded-sum
  liger:
    summary: Liger's fused forward kernel
    baseline: liger
  rows_in_place:
    summary: The same launcher, writing over its inputs
    problem: add-rmsnorm-in-place
    source: add_rmsnorm.cu
    entry: add_rmsnorm_rows
    slow: true
    check_cases: [333x77, 19x40008-unaligned]
  flashinfer:
    summary: FlashInfer's fused_add_rmsnorm, which always works in place
    problem: add-rmsnorm-in-place
    baseline: flashinfer
    tolerance: unrounded-sum
