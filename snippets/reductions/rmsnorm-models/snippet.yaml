format: 1
title: RMSNorm for models
summary: The RMSNorm to call, for BF16 and FP16 rows of any width and stride, from one row up.
problem: rmsnorm-models
recommended: rows
targets: [sm_90a]
cases: [
  # Head sizes. There is a row for each head of each token.
  14x64, 1400x64, 114688x64, 32x128, 1024x128, 22400x128, 262144x128, 128x192, 32768x192,
  # Latent ranks
  1x512, 700x512, 32x512-of-2112, 8192x512-of-2112, 1x1536, 700x1536, 32x1536-of-2112, 8192x1536-of-2112,
  # Widths
  1x896, 32x896, 256x896, 2048x896, 8192x896,
  1x4096, 32x4096, 256x4096, 2048x4096, 8192x4096,
  1x7168, 8x7168, 100x7168, 700x7168, 8192x7168,
  1x8192, 32x8192, 256x8192, 2048x8192, 8192x8192,
  65536x128-fp16, 700x896-fp16, 8x4096-fp16, 8192x4096-fp16]
check_cases: []
variants:
  rows:
    summary: A part of a warp, a block or a cluster holds each row, as the shape asks
    source: rmsnorm.cu
    entry: rmsnorm_rows
    slow: true
    check_cases: [3x1, 37x7, 37x24, 333x77, 20001x100, 333x64-unaligned, 333x1000-apart, 2001x4099,
                  19x40008-unaligned, 1x151936, 70x50257, 3x262143]
    hard_data: true
    refuses: [1x262145]
    expect: {sass: [LDG.128, STG.128, STAS, ACQBULK], no_sass: [STL, LDG.CONSTANT, MEMBAR.GPU]}
  rows_fp16:
    summary: The same launcher, held to FP16's tolerance
    source: rmsnorm.cu
    entry: rmsnorm_rows
    slow: true
    tolerance: fp16
    cases: [8x4096-fp16]
    check_cases: [333x128-fp16, 333x1001-fp16, 19x40008-fp16]
  torch:
    summary: torch.nn.functional.rms_norm
    baseline: torch_rms_norm
  compiled:
    summary: The same under torch.compile, for each shape
    baseline: torch_compile
  flashinfer:
    summary: FlashInfer's rmsnorm
    baseline: flashinfer
  flashinfer_heads:
    summary: Its kernel for attention heads, which gives each row to a warp
    baseline: flashinfer
    args: {heads: true}
  liger:
    summary: Liger's forward kernel
    baseline: liger
  rows_warm:
    summary: Our launcher on an input that stays in L2
    source: rmsnorm.cu
    entry: rmsnorm_rows
    slow: true
    cache: warm
    cases: &warm [1024x128, 32x4096, 256x4096, 700x7168]
  compiled_warm:
    summary: torch.compile on that input
    baseline: torch_compile
    cache: warm
    cases: *warm
  flashinfer_warm:
    summary: FlashInfer on that input
    baseline: flashinfer
    cache: warm
    cases: *warm
  liger_warm:
    summary: Liger on that input
    baseline: liger
    cache: warm
    cases: *warm
