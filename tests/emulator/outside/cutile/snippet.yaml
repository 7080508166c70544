title: A GEMM whose Blackwell code cuTile's compiler writes
problem: gemm-bf16
language: cutile
targets: [sm_100a]
cases: []
check_cases: [336x528x1040]
variants:
  one-block: &gemm
    source: gemm.py
    entry: gemm
    examples: [["bf16[336,1040]", "bf16[528,1040]", "bf16[336,528]", 336, 528, 1040]]
  pair:
    <<: *gemm
    defines: {blocks: 2}
