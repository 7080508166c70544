format: 1
title: Attention backward ladder for Hopper
summary: Five products on wgmma in three warpgroups, from atomics to bulk reductions and a folded causal order.
problem: attention-backward
recommended: scheduled
targets: [sm_90a]
check_cases: [short, ragged, ragged-causal, sunken, twice, gain-1e5]
variants:
  specialized: &rung
    summary: TMA loads, two warpgroups own the keys, and a third adds dQ with atomics
    source: backward.cu
    entry: attention_backward
    defines: {RUNG: Specialized}
    expect: {sass: [HGMMA, UTMALDG, REDG], no_sass: [UBLKRED, STL]}
    slow: true
  bulk-reduction:
    <<: *rung
    summary: TMA adds dQ from shared memory
    defines: {RUNG: BulkReduction}
    expect: &bulk {sass: [HGMMA, UTMALDG, UBLKRED], no_sass: [STL]}
  overlap:
    <<: *rung
    summary: dS is stored, and delta subtracted, while the tensor cores run
    defines: {RUNG: Overlap}
    expect: *bulk
  scheduled:
    summary: A cost model picks the order of the sweeps, and their splits
    source: backward.cu
    entry: attention_backward
    check_cases:
      [short, ragged, ragged-causal, sunken, twice,
       gain-1e1, gain-1e2, gain-1e3, gain-1e4, gain-1e5, gain-1e5-causal]
    hard_data: true
    expect: *bulk
  cudnn:
    summary: torch's cuDNN back end
    baseline: cudnn
    check_cases: []
computed:
  schedule: {source: check_schedule.cpp}
