format: 1
title: Split-KV decoding
summary: Grouped-query attention over a paged cache, unsplit, in equal splits and in equal shares.
problem: attention-decode
recommended: shares
targets: [sm_90a]
cases: [1x4k, 1x128k, 128x1k, skewed, skewed-padded]
check_cases: [one-token, with-empty, page-1, page-256, padded, padded-with-empty]
variants:
  unsplit: &triton
    summary: One program for each sequence and KV head
    language: triton
    source: equal_splits.py
    entry: decode
    defines: {splits: 1}
    examples:
      - [&q "bf16[8,32,128]", &cache "bf16[8192,16,8,128]", *cache, "i32[8192]", "i32[9]", "i32[8]", *q]
    expect: {sass: [HMMA, LDGSTS.128], no_sass: [STL]}
    check_cases: []
    slow: true
  splits:
    <<: *triton
    summary: Every sequence in the same number of parts
    defines: {}
    check_cases: [one-token, with-empty, padded-with-empty]
    hard_data: true
  shares:
    <<: *triton
    summary: Every program takes as many pages
    source: equal_shares.py
    defines: {}
    check_cases: [one-token, with-empty, page-1, page-256, padded, padded-with-empty]
    hard_data: true
    slow: false
  flashinfer:
    summary: FlashInfer's paged decoding on the tensor cores
    baseline: flashinfer
    cases: &unpadded [1x4k, 1x128k, 128x1k, skewed]
    check_cases: []
  flashinfer-cores:
    summary: Its kernel on the CUDA cores
    baseline: flashinfer
    args: {tensor_cores: false}
    cases: *unpadded
    check_cases: []
  cudnn:
    summary: torch's cuDNN back end, on a contiguous copy of the cache
    baseline: cudnn
    cases: [1x4k, 1x128k, 128x1k]
    check_cases: []
  flash:
    summary: torch's FlashAttention-2, on the same copy
    baseline: flash
    cases: [1x128k]
    check_cases: []
  flash-varlen:
    summary: Its entry point for ragged batches
    baseline: flash_varlen
    cases: [skewed]
    check_cases: []
  flash-loop:
    summary: One call of it for each sequence
    baseline: flash_loop
    cases: [skewed]
    check_cases: []
  gather:
    summary: index_select from the pages, then FlashAttention-2
    baseline: gather_then_flash
    cases: [1x128k]
    check_cases: []
  read:
    summary: Ceiling. A kernel that only reads as many bytes
    problem: stream-read
    source: stream-read/read.cu
    entry: read_four
    check_cases: []
