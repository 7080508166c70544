format: 1
title: Attention backward for real models
summary: The top of the Hopper ladder on grouped heads in [batch, token, head, dim], from 200 tokens to 32K.
problem: attention-backward-models
recommended: scheduled
targets: [sm_90a]
variants:
  scheduled:
    summary: A cost model picks the order of the sweeps, and their splits
    source: attention-backward-hopper/backward.cu
    entry: attention_backward
    hard_data: true
    refuses: [dim-96, odd-strides, huge-cap]
  cudnn:
    summary: torch's cuDNN back end, on the same tensors
    baseline: cudnn
    check_cases: []
