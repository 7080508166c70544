format: 1
title: MLA decoding for real models
summary: DeepSeek-V3's heads, whole and split eight ways, on batches of 1 to 256 sequences and up to 32K tokens.
problem: mla-models
recommended: mla
targets: [sm_90a]
variants:
  mla:
    summary: Picks a tile of 16, 32 or 64 heads, and plans on the GPU
    source: mla-decode/mla.cu
    entry: mla_decode
    hard_data: true
    refuses: [128x33x1x64x64x1]
    expect: {sass: [HGMMA, UTMALDG.MULTICAST], no_sass: [STL]}
  flashinfer-fa2:
    summary: FlashInfer's paged MLA on mma.sync, planned beforehand
    baseline: flashinfer_fa2
    check_cases: []
  flashinfer-fa3:
    summary: FlashInfer's paged MLA on wgmma, planned beforehand
    baseline: flashinfer_fa3
    check_cases: []
