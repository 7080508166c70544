format: 1
title: Block-sparse attention with top-k selection
summary: Each token chooses 16 blocks of 64 keys, and its 16 heads attend to them together.
problem: block-sparse-attention
recommended: choose-and-attend
targets: [sm_90a]
variants:
  choose:
    summary: Importance and top-k, in three kernels
    language: triton
    source: choose.py
    entry: choose
    problem: block-top-k
    check_cases: [ragged, short]
    examples: [["bf16[1,65536,16,128]", "bf16[1,1024,128]", "i32[1,65536,16]"]]
    expect: {sass: [HGMMA, UTMALDG, REDUX], no_sass: [STL]}
  attend:
    summary: Attention over given blocks
    language: triton
    source: attend.py
    entry: attend
    check_cases: [ragged, short, holes]
    hard_data: true
    examples:
      - ["bf16[1,65536,16,128]", "bf16[1,65536,128]", "bf16[1,65536,128]", "i32[1,65536,16]",
         "bf16[1,65536,16,128]"]
    expect: {sass: [HMMA, UTMALDG], no_sass: [STL]}
  choose-and-attend:
    summary: Both
    language: triton
    source: choose_and_attend.py
    entry: choose_and_attend
    args: {chooses: true}
    hard_data: true
    examples:
      - ["bf16[1,8192,16,128]", "bf16[1,8192,128]", "bf16[1,8192,128]", "bf16[1,128,128]", 16,
         "bf16[1,8192,16,128]"]
    slow: true
    expect: {sass: [HGMMA, HMMA], no_sass: [STL]}
  torch-choose:
    summary: bmm, softmax, sum and topk under torch.compile
    baseline: torch_top_k
    problem: block-top-k
    check_cases: []
  flex:
    summary: Compiled FlexAttention over given blocks
    baseline: flex
    check_cases: []
  torch-choose-and-flex:
    summary: Both
    baseline: top_k_then_flex
    check_cases: []
  fla:
    summary: flash-linear-attention's NSA kernel over given blocks
    baseline: fla
    check_cases: []
  fla-choose-and-attend:
    summary: Its selection too
    baseline: fla
    args: {chooses: true}
    check_cases: []
  masked-sdpa:
    summary: cuDNN with the given blocks as an additive mask
    baseline: masked_sdpa
    cases: [8k]
    check_cases: []
  dense:
    summary: cuDNN's causal attention over all keys
    baseline: cudnn
    problem: dense-grouped-attention
    check_cases: []
