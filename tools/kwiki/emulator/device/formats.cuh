// The number formats of tcgen05's operands and scales. Arithmetic only, so the host can check it.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstring>

namespace model {

__host__ __device__ constexpr uint32_t field(uint64_t word, int first, int bits) {
  return word >> first & ((uint64_t{1} << bits) - 1);
}

template <typename To, typename From>
__host__ __device__ To same_bits(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  memcpy(&result, &value, sizeof(To));
  return result;
}

// What a format means by its largest exponent.
enum class Top : uint8_t { kNumbers, kOneNan, kInfinityAndNans };

struct Format {
  uint8_t bits;  // Zero for a code that the ISA does not define.
  uint8_t exponent_bits;
  uint8_t mantissa_bits;  // Any bits below these are ignored.
  Top top;
};

#define KWIKI_FORMAT(name, ...) \
  __host__ __device__ constexpr Format name() { return {__VA_ARGS__}; }
KWIKI_FORMAT(tf32, 32, 8, 10, Top::kInfinityAndNans)
KWIKI_FORMAT(bf16, 16, 8, 7, Top::kInfinityAndNans)
KWIKI_FORMAT(f16, 16, 5, 10, Top::kInfinityAndNans)
KWIKI_FORMAT(e5m2, 8, 5, 2, Top::kInfinityAndNans)
KWIKI_FORMAT(e4m3, 8, 4, 3, Top::kOneNan)
KWIKI_FORMAT(e3m2, 6, 3, 2, Top::kNumbers)
KWIKI_FORMAT(e2m3, 6, 2, 3, Top::kNumbers)
KWIKI_FORMAT(e2m1, 4, 2, 1, Top::kNumbers)
#undef KWIKI_FORMAT

// Reads the low `format.bits` of `code`.
__host__ __device__ inline float decode(Format format, uint32_t code) {
  const int width = format.exponent_bits + format.mantissa_bits;
  const uint32_t magnitude = field(code, format.bits - 1 - width, width);
  const uint32_t infinity = ((1u << format.exponent_bits) - 1) << format.mantissa_bits;
  // Laid over an FP32, the fields are right but for the bias, and subnormals stay subnormal.
  const uint32_t bias = (1u << (format.exponent_bits - 1)) - 1;
  float value = same_bits<float>(magnitude << (23 - format.mantissa_bits)) *
                same_bits<float>((254 - bias) << 23);
  if (format.top == Top::kOneNan && magnitude == (1u << width) - 1) value = NAN;
  if (format.top == Top::kInfinityAndNans && magnitude >= infinity)
    value = magnitude == infinity ? INFINITY : NAN;
  return field(code, format.bits - 1, 1) ? -value : value;
}

__host__ __device__ inline float decode_ue4m3(uint32_t code) { return decode(e4m3(), code & 0x7F); }

__host__ __device__ inline float decode_ue8m0(uint32_t code) {
  code &= 0xFF;
  return code == 0xFF ? NAN : same_bits<float>(code ? code << 23 : 1u << 22);
}

// Rounds to the nearest even code. Too large a value saturates, and NaN gives the largest.
__host__ __device__ inline uint32_t encode_e2m1(float value) {
  if (value != value) return 7;
  uint32_t code = 0;
  for (; code < 7; ++code) {
    const float middle = (decode(e2m1(), code) + decode(e2m1(), code + 1)) / 2;
    if (fabsf(value) < middle || (fabsf(value) == middle && code % 2 == 0)) break;
  }
  return code | same_bits<uint32_t>(value) >> 31 << 3;
}

}  // namespace model
