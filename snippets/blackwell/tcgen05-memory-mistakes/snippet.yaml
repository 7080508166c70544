format: 1
title: Mistakes with memory in a tcgen05 GEMM
summary: Seven mistakes with tensor memory, scales and descriptors, for the model of tcgen05 to catch.
problem: gemm-bf16
targets: [sm_100a]
cases: []
check_cases: [333x264x136]
variants:
  other-lanes:
    summary: Every warp names lane 0
    source: tcgen05-mistakes/mistakes.cu
    entry: other_lanes
    fault: model-fault
  past-allocation:
    summary: The accumulator ends 32 columns past its allocation
    source: tcgen05-mistakes/mistakes.cu
    entry: past_allocation
    fault: model-fault
  never-freed:
    summary: Exits without tcgen05.dealloc
    source: tcgen05-mistakes/mistakes.cu
    entry: never_freed
    fault: model-fault
  accumulates-at-first:
    summary: The first MMA adds to fresh tensor memory
    source: tcgen05-mistakes/mistakes.cu
    entry: accumulates_at_first
    fault: model-fault
  wrong-scales:
    summary: Copies the scales of 128 rows for a B of 256
    source: tcgen05-mistakes/mistakes.cu
    entry: wrong_scales
    fault: model-fault
  wrong-swizzle:
    summary: The descriptors name a swizzle of 64 bytes, and TMA used 128
    source: tcgen05-mistakes/mistakes.cu
    entry: wrong_swizzle
    fault: suspect-descriptor
  wrong-stride:
    summary: The descriptors put 512 bytes between groups of eight rows, not 1024
    source: tcgen05-mistakes/mistakes.cu
    entry: wrong_stride
    fault: suspect-descriptor
