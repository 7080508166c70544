format: 1
title: FP16 GEMM for linear layers
summary: The same kernel, compiled for FP16, on a model that it was not fitted to.
problem: gemm-linear-fp16
targets: [sm_90a]
# The layers of Phi-3-mini's blocks. The cost model was fitted neither to them nor to these batches.
cases: [
  2x9216x3072, 48x9216x3072, 300x9216x3072, 1200x9216x3072, 3000x9216x3072,
  2x3072x3072, 48x3072x3072, 300x3072x3072, 1200x3072x3072, 3000x3072x3072,
  2x16384x3072, 48x16384x3072, 300x16384x3072, 1200x16384x3072, 3000x16384x3072,
  2x3072x8192, 48x3072x8192, 300x3072x8192, 1200x3072x8192, 3000x3072x8192,
  ]
variants:
  any:
    summary: A cost model picks the tiling
    source: gemm-models/gemm.cu
    entry: gemm_any_fp16
    defines: {FP16: 1}
    refuses: [128x250x64]
    hard_data: true
    expect: {sass: [HGMMA, UTMALDG, STSM, UTMASTG], no_sass: [STL]}
  cublas:
    summary: torch.matmul
    baseline: cublas
