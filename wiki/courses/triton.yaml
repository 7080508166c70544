format: 1
title: Writing Triton
summary: From a first kernel that is right and fairly timed to attention and linear recurrences.
steps:
  - page: lang-comparison
    why: First see what you gain and what you give up by choosing Triton over the other languages.
  - page: lang-triton
    why: This is the programming model, with the defaults that most often surprise a newcomer.
  - page: lang-triton-wrong-results
    why: These mistakes compile and run, and give wrong numbers without a word.
  - page: error-triton-compilation
    why: Your first kernels will be refused, and the messages teach the rules of the language.
  - page: technique-checking-numerics
    why: Once a kernel compiles, prove it right before you make it fast.
  - page: technique-benchmarking
    why: Tuning needs timings that measure the kernel, and not Python or a warm cache.
  - page: lang-triton-control
    why: Now that you can measure, learn the few options and hints that steer the compiler.
  - page: hw-shared-memory
    why: Triton allocates shared memory for you, and its size is what limits your tiles and stages.
  - page: technique-autotuning
    why: The best options depend on the shape, so race them and keep the winners.
  - page: hw-wgmma
    why: On Hopper `tl.dot` becomes this instruction, which explains the tile shapes that run well.
  - page: technique-online-softmax
    why: This is the algorithm that lets the next two kernels work on one tile of scores at a time.
  - page: kernel-nsa
    why: The first whole kernel is an attention forward pass, over blocks of keys that each token chooses.
  - page: kernel-attention-backward
    why: The backward pass recomputes those tiles. Read this for the formulas, since its fastest kernel is in CUDA.
  - page: technique-deterministic-attention
    why: Here is that pass in Triton, with two ways to add up results across programs.
  - page: technique-chunk-parallelism
    why: A recurrence has no matrix product to give `tl.dot` until you cut it into chunks.
  - page: kernel-gated-delta-net
    why: The last kernel applies that to a real layer, with one form for decoding and one for prefill.
