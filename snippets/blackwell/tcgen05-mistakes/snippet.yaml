format: 1
title: Mistakes in a tcgen05 GEMM
summary: One small GEMM, right and with each of eleven mistakes, for the model of tcgen05 to catch.
problem: gemm-bf16
targets: [sm_100a]
cases: []
check_cases: [333x264x136]
variants:
  wrong-block:
    summary: The odd block of a pair issues its MMAs
    source: mistakes.cu
    entry: wrong_block
    fault: model-fault
  early-read:
    summary: Reads the accumulator without waiting for the last commit
    source: mistakes.cu
    entry: early_read
    fault: model-fault
  no-load-wait:
    summary: Lets the next tile start with no tcgen05.wait::ld
    source: mistakes.cu
    entry: no_load_wait
    fault: model-fault
  early-reuse:
    summary: Frees a stage by a plain arrival, not by a commit
    source: mistakes.cu
    entry: early_reuse
    fault: model-fault
  other-lanes:
    summary: Every warp names lane 0
    source: mistakes.cu
    entry: other_lanes
    fault: model-fault
  past-allocation:
    summary: The accumulator ends 32 columns past its allocation
    source: mistakes.cu
    entry: past_allocation
    fault: model-fault
  never-freed:
    summary: Exits without tcgen05.dealloc
    source: mistakes.cu
    entry: never_freed
    fault: model-fault
  accumulates-at-first:
    summary: The first MMA adds to fresh tensor memory
    source: mistakes.cu
    entry: accumulates_at_first
    fault: model-fault
  wrong-scales:
    summary: Copies the scales of 128 rows for a B of 256
    source: mistakes.cu
    entry: wrong_scales
    fault: model-fault
  wrong-swizzle:
    summary: The descriptors name a swizzle of 64 bytes, and TMA used 128
    source: mistakes.cu
    entry: wrong_swizzle
    fault: suspect-descriptor
  wrong-stride:
    summary: The descriptors put 512 bytes between groups of eight rows, not 1024
    source: mistakes.cu
    entry: wrong_stride
    fault: suspect-descriptor
  right:
    summary: No mistake, in one block
    source: mistakes.cu
    entry: right
  right-pair:
    summary: No mistake, in a pair of blocks
    source: mistakes.cu
    entry: right_pair
