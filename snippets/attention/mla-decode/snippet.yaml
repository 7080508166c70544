format: 1
title: MLA decoding
summary: Absorbed latent attention over a paged cache, with swapped operands for few heads and three warpgroups for many.
problem: mla-decode
recommended: mla
targets: [sm_90a]
cases: [h16, h128, h128-ragged, h16-single, h16-padded]
check_cases: [one-token, with-empty, odd-heads, many-short, padded, padded-with-empty]
variants:
  mla: &mla
    summary: The whole design
    source: mla.cu
    entry: mla_decode
    hard_data: true
    expect: {sass: [HGMMA, UTMALDG.MULTICAST], no_sass: [STL]}
  early-handover:
    <<: *mla
    summary: The weights are handed over at the start of the next Q K^T
    defines: {HANDOVER_STEPS: 1}
    hard_data: false
    cases: [h128]
    check_cases: [with-empty]
    slow: true
  no-multicast:
    <<: *mla
    summary: Each tile of heads loads the pages for itself
    defines: {MULTICAST: 0}
    hard_data: false
    expect: {sass: [HGMMA], no_sass: [STL]}
    cases: [h128]
    check_cases: [with-empty]
    slow: true
  wide-only:
    <<: *mla
    summary: Few heads are padded to a tile of 64, instead of swapping the operands
    defines: {NARROW_TILES: 0}
    hard_data: false
    cases: [h16, h16-single]
    check_cases: [with-empty]
    slow: true
  matmuls:
    summary: Two torch.bmm and a softmax, on a contiguous, padded copy of the cache
    baseline: matmuls
    cases: [h16, h128, h128-ragged, h16-single]
    check_cases: []
  compiled:
    summary: The same, with the steps between the products fused by torch.compile
    baseline: compiled
    cases: [h16, h128]
    check_cases: []
  sdpa:
    summary: torch's memory-efficient attention, on the same copy
    baseline: sdpa
    cases: [h16, h128, h128-ragged]
    check_cases: []
  read:
    summary: Ceiling. A kernel that only reads as many bytes
    problem: stream-read
    source: stream-read/read.cu
    entry: read_four
    cases: [h16, h16-single, h16-padded]
    check_cases: []
computed:
  shares: {source: check_shares.cpp, reads: [shares.cuh]}
  absorption: {source: absorption.py}
