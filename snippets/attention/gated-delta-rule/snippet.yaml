format: 1
title: Gated delta rule
summary: The recurrence, its chunked form, and chunks in segments that run side by side.
problem: gated-delta-rule
recommended: segmented
targets: [sm_90a]
check_cases: [lasting, alike, resets]
variants:
  recurrent:
    summary: Token by token, the state in registers
    language: triton
    source: recurrent.py
    entry: recurrent
    tolerance: recurrent
    check_cases: [lasting, alike, resets, faded, small-heads]
    hard_data: true
    examples: &long
      - ["bf16[1,32768,2,128]", "bf16[1,32768,2,128]", "bf16[1,32768,8,128]",
         "f32[1,32768,8]", "f32[1,32768,8]", "f32[1,8,128,128]",
         "bf16[1,32768,8,128]", "f32[1,8,128,128]"]
    expect: {no_sass: [HGMMA, HMMA, STL]}
  chunked:
    summary: Chunks of 64 tokens, one after another
    language: triton
    source: chunked.py
    entry: chunked
    defines: {segmented: 0}
    examples: *long
    slow: true
    expect: &tensor_cores {sass: [HGMMA, UTMALDG, UTMASTG], no_sass: [STL]}
  segmented:
    summary: Chunks, in as many segments as fill the SMs
    language: triton
    source: chunked.py
    entry: chunked
    examples: *long
    cases: [1x32k-h8, 1x8k-h32, 4x2k-h32, 16x64-h32]
    hard_data: true
    slow: true
    expect: *tensor_cores
  fla-chunked:
    summary: flash-linear-attention's chunk_gated_delta_rule
    baseline: fla_chunked
    cases: [1x32k-h8, 1x8k-h32, 4x2k-h32, 16x64-h32]
    check_cases: []
  fla-recurrent:
    summary: Its fused_recurrent_gated_delta_rule
    baseline: fla_recurrent
    tolerance: recurrent
    cases: [16x64-h32, decode]
    check_cases: []
computed:
  inverses: {source: inverses.py}
