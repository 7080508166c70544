// The two 16-bit formats behind one interface, which is that of bf16_pack.cuh.
#pragma once

#include <cuda_fp16.h>

#include "bf16_pack.cuh"

enum class ElementType : int64_t { kBf16 = 0, kFp16 = 1 };

struct Fp16x1 {
  __half value;

  __device__ float operator[](int) const { return __half2float(value); }

  template <typename ValueAt>
  __device__ static Fp16x1 of(ValueAt value_at) {
    return {__float2half(value_at(0))};
  }
};

struct alignas(16) Fp16x8 {
  static constexpr int kSize = 8;
  uint32_t pairs[kSize / 2];

  __device__ __half2 pair(int i) const { return reinterpret_cast<const __half2&>(pairs[i]); }

  __device__ float operator[](int i) const {
    return i % 2 ? __high2float(pair(i / 2)) : __low2float(pair(i / 2));
  }

  __device__ float max() const {
    const __half2 two = __hmax2(__hmax2(pair(0), pair(1)), __hmax2(pair(2), pair(3)));
    return __half2float(__hmax(two.x, two.y));
  }

  template <typename ValueAt>
  __device__ static Fp16x8 of(ValueAt value_at) {
    Fp16x8 pack;
#pragma unroll
    for (int i = 0; i < kSize; i += 2) {
      const __half2_raw two = __floats2half2_rn(value_at(i), value_at(i + 1));
      pack.pairs[i / 2] = two.x | uint32_t{two.y} << 16;
    }
    return pack;
  }
};

// It only moves bytes, so the BF16 form serves.
__device__ inline Fp16x8 unpack_again(Fp16x8 pack) {
  const Bf16x8 bytes = unpack_again(reinterpret_cast<const Bf16x8&>(pack));
  return reinterpret_cast<const Fp16x8&>(bytes);
}

struct Bf16Elements {
  using One = Bf16x1;
  using Pair = __nv_bfloat162;
  using Pack = Bf16x8;
};

struct Fp16Elements {
  using One = Fp16x1;
  using Pair = __half2;
  using Pack = Fp16x8;
};

constexpr int kElementBytes = 2, kPackSize = 8, kPackBytes = kPackSize * kElementBytes;
static_assert(sizeof(Bf16x8) == kPackBytes && sizeof(Fp16x8) == kPackBytes);
