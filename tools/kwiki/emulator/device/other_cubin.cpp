// Makes a CuTe DSL library load the file CUBIN in place of the kernels that it holds.
#include <cuda_runtime.h>

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "other_cubin: .incbin \"" CUBIN
    "\"\n"
    ".popsection");

extern "C" __attribute__((visibility("hidden"))) const char other_cubin[];
extern "C" decltype(cudaLibraryLoadData) __real_cudaLibraryLoadData;

extern "C" cudaError_t __wrap_cudaLibraryLoadData(cudaLibrary_t* library, const void*,
                                                  cudaJitOption* jit_options, void** jit_values,
                                                  unsigned jit_count, cudaLibraryOption* options,
                                                  void** values, unsigned count) {
  return __real_cudaLibraryLoadData(library, other_cubin, jit_options, jit_values, jit_count,
                                    options, values, count);
}
