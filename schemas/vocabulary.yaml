# The words that frontmatter may use. A wiki's own copy of this file adds to these lists.
format: 1

languages: [cuda-cpp, ptx, cute-cpp, cute-dsl, triton, cutile, python]

# The site and the skill list pages under these, in this order.
topics:
  symptoms: Symptoms
  memory: Moving data
  reductions: Reductions and norms
  gemm: GEMM
  pipelines: Pipelines and barriers
  scheduling: Scheduling and launches
  quantized: Low precision
  attention: Attention
  blackwell: Blackwell
  measuring: Measuring and tuning
  languages: Languages and targets
  cutlass: CuTe and CUTLASS
  build-errors: Build errors
  run-errors: Run-time errors

tags:
  # Hardware
  - 2sm-cooperative
  - clc
  - cluster
  - cp-async
  - descriptors
  - distributed-shared-memory
  - fences
  - l2-cache
  - ldmatrix
  - mbarrier
  - mma-sync
  - named-barriers
  - pdl
  - registers
  - setmaxnreg
  - sfu
  - shared-memory
  - stmatrix
  - targets
  - tcgen05
  - tensor-cores
  - tma
  - tmem
  - wgmma
  - wmma
  # Number formats
  - bf16
  - block-scale
  - fp16
  - fp32
  - fp8
  - int8
  - nvfp4
  - tf32
  # Techniques
  - autotuning
  - bank-conflicts
  - benchmarking
  - cache-policy
  - coalescing
  - cuda-graphs
  - double-buffering
  - emulation
  - epilogue-fusion
  - kernel-fusion
  - multicast
  - numerics
  - occupancy
  - persistent-kernel
  - ping-pong-scheduling
  - pipeline-stages
  - profiling
  - quantization
  - register-budgeting
  - shared-memory-optimization
  - software-exp
  - split-k
  - stream-k
  - swizzling
  - tile-scheduling
  - tiling
  - vectorized-loads
  - warp-specialization
  - wave-quantization
  # Workloads
  - attention
  - decode
  - gemm
  - gemv
  - grouped-gemm
  - linear-attention
  - moe
  - normalization
  - reduction
  - softmax
  - transpose

symptoms:
  - bank-conflicts
  - compile-error
  - compute-bound
  - hang
  - launch-bound
  - launch-error
  - load-imbalance
  - low-l2-hit-rate
  - low-occupancy
  - low-sm-utilization
  - low-tensor-core-utilization
  - memory-bound
  - nan-output
  - noisy-benchmark
  - pipeline-stalls
  - precision-loss
  - register-pressure
  - sfu-bound
  - tail-effect
  - uncoalesced-access
  - wrong-results

# The tags that only some architectures can act on. `search --architecture` leaves a page out where
# its first tag or one in its id is lacking, and a kernel page also where one that shapes it is.
features:
  wgmma: {architectures: [sm90], shapes_kernel: true}
  tcgen05: {architectures: &tcgen05 [sm100, sm103, sm107, sm110], shapes_kernel: true}
  mma-sync:
    architectures: [sm80, sm86, sm89, sm90, sm100, sm103, sm107, sm110, sm120, sm121]
    shapes_kernel: true
  tmem: {architectures: *tcgen05}
  2sm-cooperative: {architectures: *tcgen05}
  fp8: {architectures: [sm89, sm90, sm100, sm103, sm107, sm110, sm120, sm121]}
  tma: {architectures: &since-hopper [sm90, sm100, sm103, sm107, sm110, sm120, sm121]}
  cluster: {architectures: *since-hopper}
  distributed-shared-memory: {architectures: *since-hopper}
  pdl: {architectures: *since-hopper}
  setmaxnreg: {architectures: *since-hopper}
  stmatrix: {architectures: *since-hopper}
  # These two rest on TMA and setmaxnreg.
  warp-specialization: {architectures: *since-hopper}
  ping-pong-scheduling: {architectures: *since-hopper}
  # On sm120 it compiles to a subroutine.
  multicast: {architectures: [sm90, sm100, sm103, sm107, sm110]}
  clc: {architectures: &since-blackwell [sm100, sm103, sm107, sm110, sm120, sm121]}
  nvfp4: {architectures: *since-blackwell}
