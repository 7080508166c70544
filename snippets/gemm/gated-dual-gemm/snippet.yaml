format: 1
title: Gated dual GEMM (SwiGLU)
summary: The gate and up projections in one wgmma, gated in the epilogue.
problem: gated-gemm
recommended: fused
targets: [sm_90a]
variants:
  fused:
    summary: One kernel, which writes only the gated result
    source: gated_gemm.cu
    entry: gated_gemm
    kernel: "silu("
    args: {stores_products: false}
    check_cases: [1x16x8, 333x528x200, 2500x2320x1096, closed-gates]
    refuses: [128x264x64, 128x256x60, 8x16x262152]
    hard_data: true
    expect: {sass: [HGMMA, UTMALDG.MULTICAST, UTMASTG, MUFU.EX2], no_sass: [MUFU.TANH, STL]}
  fused-tanh:
    summary: The same, with one tanh.approx for each silu
    source: gated_gemm.cu
    entry: gated_gemm_tanh
    kernel: silu_by_tanh
    args: {stores_products: false}
    expect: {sass: [MUFU.TANH], no_sass: [MUFU.EX2, STL]}
  tanh-closed:
    summary: The tanh form, on gates that are all very negative
    source: gated_gemm.cu
    entry: gated_gemm_tanh
    kernel: silu_by_tanh
    args: {stores_products: false}
    cases: []
    check_cases: [closed-gates]
    fault: wrong-output
  separate:
    summary: The same main loop, then a vectorized pass over both products
    source: separate.cu
    entry: gemm_then_gate
    args: {stores_products: true}
    tolerance: rounded-products
    slow: true
  compiled:
    summary: cuBLAS for both products, then the gate as torch.compile fuses it
    baseline: torch_compile
    tolerance: rounded-products
    check_cases: []
  flashinfer:
    summary: cuBLAS, then FlashInfer's silu_and_mul
    baseline: flashinfer
    tolerance: rounded-products
    check_cases: []
  liger:
    summary: cuBLAS, then Liger's SwiGLU kernel
    baseline: liger
    tolerance: rounded-products
    check_cases: []
  cublas-alone:
    summary: Only the torch.matmul, with no gate
    problem: gemm-bf16
    baseline: cublas
    check_cases: []
