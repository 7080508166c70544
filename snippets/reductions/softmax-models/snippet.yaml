format: 1
title: Softmax for models
summary: The softmax to call, for BF16 and FP16 rows of any width and stride, from one row up.
problem: softmax-models
recommended: rows
targets: [sm_90a]
cases: [
  # Head sizes and latent ranks
  14x64, 114688x64, 1024x128, 262144x128, 32768x192, 100x512, 8192x1536,
  # Widths
  1x896, 8192x896, 32x4096, 8192x4096, 700x7168, 1x8192, 2048x8192,
  # Vocabularies
  1x16032, 32x16032, 256x16032, 2048x16032, 256x16032-of-128256,
  1x128256, 8x128256, 32x128256, 256x128256, 2048x128256,
  1x129280, 8x129280, 100x129280, 700x129280,
  1x151936, 8x151936, 32x151936, 100x151936, 700x151936,
  # GPT-2's is odd, and Gemma 3's is the longest that the kernel takes.
  8x50257, 700x50257, 1x262144, 256x262144,
  65536x128-fp16, 2048x4096-fp16, 32x128256-fp16]
check_cases: []
variants:
  rows:
    summary: A part of a warp, a block or a cluster holds each row, as the shape asks
    source: softmax.cu
    entry: softmax_rows
    slow: true
    check_cases: [3x1, 37x7, 37x24, 333x77, 20001x100, 333x64-unaligned, 333x1000-apart, 2001x4099,
                  19x40008-unaligned, 3x262143, 333x64-masked, 32x151936-masked]
    hard_data: true
    refuses: [1x262145]
    expect: {sass: [LDG.128, STG.128, STAS, ACQBULK], no_sass: [STL, LDG.CONSTANT, MEMBAR.GPU]}
  rows_fp16:
    summary: The same launcher, held to FP16's tolerance
    source: softmax.cu
    entry: softmax_rows
    slow: true
    tolerance: fp16
    cases: [2048x4096-fp16]
    check_cases: [333x128-fp16, 333x1001-fp16, 64x1001-masked-fp16, 19x20008-fp16]
  torch:
    summary: torch.softmax
    baseline: torch_softmax
  compiled:
    summary: The same under torch.compile, for each shape
    baseline: torch_compile
  flashinfer:
    summary: FlashInfer's FP32 softmax, with conversions to and from it
    baseline: flashinfer
  liger:
    summary: Liger's forward kernel
    baseline: liger
