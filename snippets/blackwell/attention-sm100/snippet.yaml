format: 1
title: Attention forward for Blackwell
summary: Scores, weights and output in tensor memory, with softmax and correction warps, as in FlashAttention-4.
problem: attention-forward
recommended: attention
targets: [sm_100a]
cases: [4k, 4k-causal, 16k, 16k-causal]
check_cases: [one, short, ragged, growing, growing-d64, steep, steep-d64, steepest, gain-1e5, gain-1e15-d64, scale-tiny, scale-huge]
variants:
  attention:
    summary: Conditional rescale, and one exponential in four by a polynomial
    source: attention.cu
    entry: attention_forward
    hard_data: true
    refuses: [dim-96, uneven-groups, rows-without-keys, too-many-keys, scale-negative, scale-zero, scale-overflow]
    expect: &expected {sass: [UTCHMMA, LDTM, STTM, MUFU.EX2, FADD2], no_sass: [STL]}
  plain-softmax:
    summary: Rescales at every new maximum, with every exponential on the special function unit
    source: attention.cu
    entry: attention_forward
    defines: {RESCALE_THRESHOLD: 0, POLYNOMIAL_EVERY: 0}
    cases: [4k]
    check_cases: [ragged, steep]
    slow: true
    expect: *expected
  cudnn:
    baseline: cudnn
    check_cases: []
