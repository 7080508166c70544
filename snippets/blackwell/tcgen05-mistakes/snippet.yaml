format: 1
title: Mistakes of order in a tcgen05 GEMM
summary: One small GEMM, right and with five mistakes in who does what and when, for the model of tcgen05 to catch.
problem: gemm-bf16
targets: [sm_100a]
cases: []
check_cases: [333x264x136]
variants:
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
  wrong-block:
    summary: The odd block of a pair issues its MMAs
    source: mistakes.cu
    entry: wrong_block
    fault: model-fault
  lost-bytes:
    summary: Expects the bytes of both operands, and loads one
    source: mistakes.cu
    entry: lost_bytes
    fault: model-fault
  right:
    summary: No mistake, in one block
    source: mistakes.cu
    entry: right
  right-pair:
    summary: No mistake, in a pair of blocks
    source: mistakes.cu
    entry: right_pair
