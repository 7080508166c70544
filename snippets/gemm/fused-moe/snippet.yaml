format: 1
title: A mixture-of-experts layer in four launches
summary: Sort, a gated grouped GEMM that gathers its rows, a second grouped GEMM, and a weighted sum.
problem: moe-layer
recommended: fused
targets: [sm_90a]
variants:
  fused:
    summary: The first GEMM gathers the tokens itself
    source: moe.cu
    entry: fused_moe
    check_cases: &with-remote
      - 1x2x4x64x8x0x0
      - 333x3x7x192x200x1x0
      - 2500x6x150x2368x264x2x0
      - 777x4x5x320x136x0x6
      - 2500x1x9x192x200x30x0  # one expert has every token
      - all-remote
    refuses: [16x2x4x72x64x0x0, 16x2x4x64x60x0x0]
    hard_data: true
    expect: {sass: [HGMMA, LDGSTS, UTMALDG, UTMASTG], no_sass: [STL]}
  permuted:
    summary: A fifth kernel copies the tokens into expert order first
    source: moe.cu
    entry: permuted_moe
    check_cases: *with-remote
    hard_data: true
  compiled:
    summary: torch.compile around a sort and two calls of torch._grouped_mm
    baseline: torch_compile
    tolerance: unfused
    check_cases: []
  products-alone:
    summary: Two torch.bmm calls on equal shares, and nothing else
    problem: moe-even-products
    baseline: two_bmms
    check_cases: []
