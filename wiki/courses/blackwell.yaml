format: 1
title: Porting to Blackwell
summary: What changes for a Hopper kernel on the B200 and what carries over, up to an NVFP4 GEMM and attention.
architecture: sm100
assumes: [hw-mbarrier, hw-tma, hw-wgmma, hw-clusters, technique-online-softmax]
steps:
  - page: hw-targets
    why: A kernel built for `sm_90a` does not run on Blackwell, so a port starts with the compile target.
  - page: migration-wgmma-to-tcgen05
    why: This is the map of the port, which says what to keep and what the next pages replace.
  - page: hw-tcgen05-mma
    why: The new matrix instruction is the centre of the change, and the rest follows from it.
  - page: hw-tcgen05-descriptors
    why: Its shape, types and layouts are bit fields that you fill yourself, and that no compiler checks.
  - page: hw-tmem
    why: The instruction accumulates in a memory of its own, which you must allocate, read and free.
  - page: migration-register-to-tmem
    why: Your epilogue expected the accumulator in registers, so it is the next thing to rewrite.
  - page: hw-2sm-cooperative
    why: Once a kernel works on one SM, a pair of SMs can share each MMA and its operands.
  - page: hw-clc
    why: The hardware can also hand out the tiles, in place of a persistent kernel's own scheduler.
  - page: kernel-gemm-bf16-sm100
    why: The parts now come together in a whole GEMM, built up one change at a time.
  - page: technique-testing-blackwell
    why: You can check your own port on an H100, and have its commonest mistakes named.
  - page: hw-number-formats
    why: Blackwell adds narrower floats, and you need their ranges before you can choose their scales.
  - page: hw-nvfp4
    why: Four bits are usable only with a scale for each small block, which the MMA itself applies.
  - page: hw-block-scaled-mma
    why: The MMA reads those scales from tensor memory, so they need a copy instruction of their own.
  - page: kernel-nvfp4-gemm
    why: This is the BF16 GEMM again, with a second path that brings the scales to the tensor cores.
  - page: technique-software-exp
    why: Faster tensor cores leave attention waiting for its exponentials, and this is one way to share them out.
  - page: kernel-flash-attention-4
    why: The course ends with attention rebuilt around tensor memory and a cheaper softmax.
