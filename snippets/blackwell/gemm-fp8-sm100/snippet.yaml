format: 1
title: Scaled FP8 GEMM for Blackwell
summary: One shot against a persistent loop, each on pairs of blocks and on clusters of four.
problem: gemm-fp8-scaled
recommended: pair-persistent
targets: [sm_100a]
cases: [512x4096x2048, 4096x4096x4096]  # one wave of a B200, and about seven
check_cases:
  - 1x16x16         # all but one block of the cluster lie outside C
  - 333x528x400     # an odd number of tiles along N
  - 700x1040x2064   # the ring of stages wraps
  - 5000x4112x144   # many short patches for each persistent cluster, so the accumulators wrap
variants:
  pair-one-shot:
    summary: A pair of blocks for each tile
    source: gemm.cu
    entry: gemm_pair_one_shot
    kernel: gemm_kernel<1, false>
    expect: &expected {sass: [UTCQMMA.2CTA, UTCBAR.2CTA.MULTICAST, UTMALDG.2CTA, LDTM], no_sass: [STL]}
  pair-persistent:
    summary: Resident pairs loop over the tiles, with two accumulators
    source: gemm.cu
    entry: gemm_pair_persistent
    kernel: gemm_kernel<1, true>
    hard_data: true
    refuses: [8x64x40, 8x60x64]
    expect: *expected
  four-one-shot:
    summary: Two pairs side by side, which share their loads of A
    source: gemm.cu
    entry: gemm_four_one_shot
    kernel: gemm_kernel<2, false>
    expect: *expected
  four-persistent:
    summary: Resident clusters of four loop over the patches
    source: gemm.cu
    entry: gemm_four_persistent
    kernel: gemm_kernel<2, true>
    expect: *expected
  torch:
    summary: torch._scaled_mm
    baseline: torch_precise
