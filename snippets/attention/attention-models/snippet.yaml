format: 1
title: Attention forward for real models
summary: Any strides, BF16 or FP16, unequal lengths, a window and a cap, from one query to 32K.
problem: attention-models
recommended: planned
targets: [sm_90a]
# Batch x heads x KV heads x queries x keys x head size x causal. Short queries on long keys have no
# mask, because torch cannot ask cuDNN for one that is aligned to the bottom right.
cases:
  # Llama-3-8B
  - 1x32x8x200x200x128x1
  - 32x32x8x200x200x128x1
  - 1x32x8x1000x1000x128x1
  - 16x32x8x1000x1000x128x1
  - 4x32x8x2048x2048x128x1
  - 1x32x8x8192x8192x128x1
  - 1x32x8x32768x32768x128x1
  - 1x32x8x16x32768x128x0
  - 1x32x8x512x8192x128x0
  - 64x32x8x1x4096x128x0
  # Llama-3-70B, split eight ways
  - 1x8x1x700x700x128x1
  - 64x8x1x512x512x128x1
  - 1x8x1x2048x2048x128x1
  - 4x8x1x8192x8192x128x1
  - 1x8x1x32768x32768x128x1
  - 1x8x1x128x32768x128x0
  - 16x8x1x4x16384x128x0
  # DeepSeek-V3
  - 1x128x128x200x200x192x1
  - 4x128x128x1024x1024x192x1
  - 1x128x128x8192x8192x192x1
  - 1x128x128x256x8192x192x0
  # Qwen2.5-0.5B
  - 1x14x2x200x200x64x1
  - 64x14x2x300x300x64x1
  - 1x14x2x2048x2048x64x1
  - 8x14x2x4096x4096x64x1
  - 1x14x2x32768x32768x64x1
  - 1x14x2x64x32768x64x0
  - 32x14x2x1x8192x64x0
  # Heads of 256, and FP16
  - 2x16x8x4096x4096x256x1
  - llama-fp16
  # Features that torch's cuDNN lacks
  - llama-packed
  - llama-mixed
  - llama-window
  - gemma-window-cap
check_cases: []
variants:
  planned:
    summary: Estimates which way to pack heads and split keys is the fastest, and takes it
    source: attention.cu
    entry: attention_models
    hard_data: true
    check_cases: [
      one, ragged, sevens, sevens-d128, one-kv-head, d192, d256, fused, heads-first,
      split, split-d64, split-d256, split-gain, window, window-of-1, window-both-ways, cap,
      packed, packed-mixed, cache, rows-without-keys,
      steep, steepest, gain, scale-negative, scale-zero, scale-huge,
    ]
    refuses: [dim-96, uneven-groups, too-many-keys]
    expect: {sass: [HGMMA, UTMALDG, USETMAXREG], no_sass: [STL]}
  planned-fp16:
    summary: The same launcher, held to the error of FP16
    source: attention.cu
    entry: attention_models
    tolerance: fp16
    cases: []
    check_cases: [fp16, fp16-d64, fp16-d192, fp16-d256]
  flashinfer-fa2:
    summary: FlashInfer's ragged prefill on mma.sync
    baseline: flashinfer_fa2
    cases:
      - 1x32x8x200x200x128x1
      - 32x32x8x200x200x128x1
      - 1x32x8x1000x1000x128x1
      - 16x32x8x1000x1000x128x1
      - 4x32x8x2048x2048x128x1
      - 1x32x8x8192x8192x128x1
      - 1x32x8x32768x32768x128x1
      - 1x32x8x16x32768x128x0
      - 1x32x8x512x8192x128x0
      - 64x32x8x1x4096x128x0
      - 1x8x1x700x700x128x1
      - 64x8x1x512x512x128x1
      - 1x8x1x2048x2048x128x1
      - 4x8x1x8192x8192x128x1
      - 1x8x1x32768x32768x128x1
      - 1x8x1x128x32768x128x0
      - 16x8x1x4x16384x128x0
      - 1x128x128x200x200x192x1
      - 4x128x128x1024x1024x192x1
      - 1x128x128x8192x8192x192x1
      - 1x128x128x256x8192x192x0
      - 1x14x2x200x200x64x1
      - 64x14x2x300x300x64x1
      - 1x14x2x2048x2048x64x1
      - 8x14x2x4096x4096x64x1
      - 1x14x2x32768x32768x64x1
      - 1x14x2x64x32768x64x0
      - 32x14x2x1x8192x64x0
      - 2x16x8x4096x4096x256x1
      - llama-fp16
      - llama-packed
      - llama-mixed
  flashinfer-fa3:
    summary: FlashInfer's ragged prefill on wgmma
    baseline: flashinfer_fa3
  cudnn:
    summary: cuDNN through torch, on the same tensors, writing the log-sum-exp
    baseline: cudnn
    cases:
      - 1x32x8x200x200x128x1
      - 32x32x8x200x200x128x1
      - 1x32x8x1000x1000x128x1
      - 16x32x8x1000x1000x128x1
      - 4x32x8x2048x2048x128x1
      - 1x32x8x8192x8192x128x1
      - 1x32x8x32768x32768x128x1
      - 1x32x8x16x32768x128x0
      - 1x32x8x512x8192x128x0
      - 64x32x8x1x4096x128x0
      - 1x8x1x700x700x128x1
      - 64x8x1x512x512x128x1
      - 1x8x1x2048x2048x128x1
      - 4x8x1x8192x8192x128x1
      - 1x8x1x32768x32768x128x1
      - 1x8x1x128x32768x128x0
      - 16x8x1x4x16384x128x0
      - 1x128x128x200x200x192x1
      - 4x128x128x1024x1024x192x1
      - 1x128x128x8192x8192x192x1
      - 1x128x128x256x8192x192x0
      - 1x14x2x200x200x64x1
      - 64x14x2x300x300x64x1
      - 1x14x2x2048x2048x64x1
      - 8x14x2x4096x4096x64x1
      - 1x14x2x32768x32768x64x1
      - 1x14x2x64x32768x64x0
      - 32x14x2x1x8192x64x0
      - 2x16x8x4096x4096x256x1
      - llama-fp16
