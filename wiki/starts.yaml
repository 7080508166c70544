# From the kernel that you must write to the code to start from. The skill opens with this table.
format: 1
starts:
  - task: Elementwise operation or copy
    snippet: stream
    page: technique-vectorized-loads
    matters: Move 16 bytes per thread, so that enough bytes are in flight. Then fuse it with its neighbours.
  - task: Transpose
    snippet: transpose
    page: kernel-transpose
    matters: Read and write whole rows through a shared tile, XORed or padded against bank conflicts. TMA adds nothing.
  - task: Sum or other reduction
    snippet: reduction
    page: kernel-reduction
    matters: Add many elements in each thread before combining. Finish in a second kernel, since atomics vary the result.
  - task: Softmax or another pass over rows
    snippet: softmax-models
    page: kernel-softmax
    matters: Read the row once and keep it in registers; give a long row to a cluster. The snippet `softmax` has simpler forms, and one for any length.
  - task: RMSNorm or LayerNorm
    snippet: rmsnorm-models
    page: kernel-rmsnorm
    matters: Use 16-byte accesses, keep the row in registers, and put several short rows in a warp. The snippet `rmsnorm` has simpler forms.
  - task: Residual add with RMSNorm
    snippet: add-rmsnorm-models
    page: kernel-add-rmsnorm
    matters: Normalize the sum while it is still in registers.
  - task: BF16 GEMM on Hopper
    snippet: gemm-bf16
    page: kernel-gemm-bf16
    matters: TMA and wgmma with the 128-byte swizzle, a ring of stages, 128 x 256 tiles in grouped order, and a TMA store. The snippet `gemm-bf16-flat` has these in one file, and is easier to change.
  - task: GEMM with bias and activation
    snippet: gemm-bias-gelu
    page: technique-epilogue-fusion
    matters: Apply them to the FP32 accumulators, in few instructions, since the tensor cores wait meanwhile.
  - task: Gated MLP (SwiGLU)
    snippet: gated-dual-gemm
    page: kernel-gated-dual-gemm
    matters: Put gate and up rows in one tile, so that a thread holds both factors of an output.
  - task: GEMM with few output tiles
    snippet: gemm-split-k
    variant: split-k
    page: technique-split-k
    matters: Split K until every SM has work. Use Stream-K when only the last wave is short.
  - task: TF32 GEMM
    snippet: gemm-tf32
    page: kernel-gemm-tf32
    matters: Use wgmma, which tuning of mma.sync cannot match, and let TMA round the operands. On Ampere or Ada take the variant `wide_tile`.
  - task: GEMM with FP32 accuracy
    snippet: gemm-tf32x3
    page: technique-tf32x3
    matters: Split each operand into two TF32 values, and add the partial sums outside the tensor cores.
  - task: FP8 GEMM with row scales, or for decoding
    snippet: gemm-fp8-models
    page: kernel-fp8-scaled-gemm
    matters: With few tokens, swap A and B, use a deep ring, and split K only over idle SMs. Add every 128 products into FP32.
  - task: FP8 GEMM with block scales
    snippet: block-scale-models
    page: kernel-fp8-block-scale-gemm
    matters: Scale each step's sum while the other warpgroup multiplies. Choose the tile's width by counting waves.
  - task: Quantization to FP8
    snippet: fp8-quantize
    page: technique-fine-grained-quantization
    matters: Find a block's maximum and convert it in one pass. Write the scales in the GEMM's layout. Unfused, `torch.compile` is as fast.
  - task: Grouped GEMM
    snippet: grouped-gemm
    page: kernel-grouped-gemm
    matters: Draw all experts' tiles from one list with a counter, and skip the empty half of a tile.
  - task: Mixture-of-experts layer
    snippet: fused-moe
    page: kernel-fused-moe
    matters: Sort in one kernel, gather tokens inside the first GEMM, and gate in registers.
  - task: Attention forward on Hopper
    snippet: attention-models
    page: kernel-attention-hopper
    matters: Let wgmma warpgroups take turns at the softmax, rescale rarely, pack a group's heads into one tile, and split long keys. `attention-hopper` is the short form to read.
  - task: Attention backward on Hopper
    snippet: attention-backward-models
    page: kernel-attention-backward
    matters: Recompute P from the log-sum-exp, keep dK and dV in registers, and let TMA add dQ. `attention-backward`, in Triton, is deterministic and slower.
  - task: Decoding over a paged KV cache (Triton)
    snippet: split-kv-decode
    page: technique-split-kv-decode
    matters: Cut the batch's pages into equal shares and merge by the log-sum-exp. Load K and V once for a group of heads.
  - task: MLA decoding
    snippet: mla-decode
    page: kernel-flashmla
    matters: Load each page once as both key and value. Swap the operands for few heads, and give every SM an equal share of pages.
  - task: Attention over chosen tokens
    snippet: sparse-mla
    page: kernel-sparse-mla
    matters: Gather rows straight into shared memory with cp.async. The variant `triton` is short, and slower.
  - task: Attention over chosen blocks (Triton)
    snippet: block-sparse-attention
    page: kernel-nsa
    matters: Tile over the heads that share a choice. Find the top k by a threshold, without sorting.
  - task: Linear attention (Triton)
    snippet: gated-delta-rule
    page: kernel-gated-delta-net
    matters: For prefill, work in chunks with the state in the accumulator. To decode, take the variant `recurrent`.
  - task: GEMV with 4-bit weights
    snippet: gemv-nvfp4
    page: kernel-nvfp4-gemv
    matters: Decode the vector once, decode weights by byte permutes, and scale whole sums.
  - task: BF16 GEMM on Blackwell
    snippet: gemm-bf16-sm100
    page: kernel-gemm-bf16-sm100
    matters: One thread issues tcgen05 MMAs for a pair of SMs. Keep two accumulators in TMEM, so that the store overlaps.
  - task: NVFP4 GEMM on Blackwell
    snippet: gemm-nvfp4-sm100
    page: kernel-nvfp4-gemm
    matters: Bring the block scales with each stage, and copy them to TMEM just before their MMAs.
  - task: FP8 decoding GEMM on Blackwell (CuTe DSL)
    snippet: gemm-fp8-skinny-dsl
    page: kernel-fp8-skinny-sm100
    matters: Swap A and B, and split K over the idle SMs.
  - task: GEMM in Triton
    snippet: languages-gemm
    variant: triton
    page: lang-triton
    matters: Load through tensor descriptors, with 128 x 256 tiles on eight warps. The same snippet has it in CuTe, CuTe DSL and cuTile.
