// Linked into a library that runs under the model, with ld's --wrap for each of these functions.
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstring>

#include "tensor_map.h"

namespace {

decltype(&cuTensorMapEncodeTiled) driver_encode;

// Hopper's TMA has no 4-bit type. Without padding, two values are just a byte.
CUresult encode(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t dimensions, void* address,
                const cuuint64_t* extents, const cuuint64_t* strides, const cuuint32_t* box,
                const cuuint32_t* steps, CUtensorMapInterleave interleave,
                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                CUtensorMapFloatOOBfill fill) {
  constexpr cuuint32_t kMostDimensions = 5;
  if (type != CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B || dimensions > kMostDimensions)
    return driver_encode(map, type, dimensions, address, extents, strides, box, steps, interleave,
                         swizzle, promotion, fill);
  cuuint64_t byte_extents[kMostDimensions] = {};
  cuuint32_t byte_box[kMostDimensions] = {};
  std::copy_n(extents, dimensions, byte_extents);
  std::copy_n(box, dimensions, byte_box);
  if (byte_extents[0] % 2 || byte_box[0] % 2) return CUDA_ERROR_INVALID_VALUE;
  byte_extents[0] /= 2;
  byte_box[0] /= 2;
  const CUresult result =
      driver_encode(map, CU_TENSOR_MAP_DATA_TYPE_UINT8, dimensions, address, byte_extents, strides,
                    byte_box, steps, interleave, swizzle, promotion, fill);
  std::memcpy(reinterpret_cast<char*>(map) + 4 * model::kMarkWord, &model::kPackedFp4Mark, 4);
  return result;
}

}  // namespace

extern "C" decltype(cudaGetDriverEntryPointByVersion) __real_cudaGetDriverEntryPointByVersion;

extern "C" cudaError_t __wrap_cudaGetDriverEntryPointByVersion(
    const char* name, void** function, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult* found) {
  const cudaError_t error =
      __real_cudaGetDriverEntryPointByVersion(name, function, version, flags, found);
  if (error == cudaSuccess && *function && std::strcmp(name, "cuTensorMapEncodeTiled") == 0) {
    driver_encode = reinterpret_cast<decltype(driver_encode)>(*function);
    *function = reinterpret_cast<void*>(&encode);
  }
  return error;
}
