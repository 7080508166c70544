format: 1
title: Quantizing to FP8 in blocks
summary: A kernel for 1 x 128 scales, and the error that each shape of block leaves beside outliers.
problem: quantize-fp8-blocks
recommended: one-pass
targets: [sm_90a]
variants:
  one-pass:
    summary: Sixteen lanes find a block's maximum and convert it
    source: quantize.cu
    entry: quantize
    refuses: [16x200]
    expect: {sass: [F2FP.SATFINITE.E4M3, LDG.E.128, STG.E.64], no_sass: [STL]}
  compiled:
    summary: The same steps under torch.compile
    baseline: torch_compile
    tolerance: next-code
    check_cases: []
  stream:
    summary: A vectorized copy that moves as many bytes
    problem: stream
    source: stream/copy.cu
    entry: copy_vector
    check_cases: []
computed:
  granularity: {source: granularity.py}
