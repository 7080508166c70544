// What the bits of tcgen05's descriptors mean. Arithmetic only, so the host can check it.
#pragma once

#include "formats.cuh"

namespace model {

// In the order of the rewriter's KINDS.
enum class Kind : uint32_t { kF16, kTf32, kF8f6f4, kMxf8f6f4, kMxf4, kMxf4nvf4 };

__host__ __device__ constexpr bool is_scaled(Kind kind) { return kind >= Kind::kMxf8f6f4; }
__host__ __device__ constexpr bool is_packed_fp4(Kind kind) { return kind >= Kind::kMxf4; }

// Every dense MMA takes 32 bytes from each row of A and of B.
constexpr int kRowBytes = 32;

__host__ __device__ constexpr int k_of(Kind kind) {
  return kind == Kind::kTf32 ? 8 : kind == Kind::kF16 ? 16 : is_packed_fp4(kind) ? 64 : 32;
}

__host__ __device__ constexpr Format format_of(Kind kind, uint32_t code) {
  if (kind == Kind::kF16) return code == 0 ? f16() : code == 1 ? bf16() : Format{};
  if (kind == Kind::kTf32) return code == 2 ? tf32() : Format{};
  if (is_packed_fp4(kind)) return code == 1 ? e2m1() : Format{};
  switch (code) {
    case 0:
      return e4m3();
    case 1:
      return e5m2();
    case 3:
      return e2m3();
    case 4:
      return e3m2();
    case 5:
      return e2m1();
    default:
      return {};
  }
}

// One of the two inputs, as the instruction descriptor gives it.
struct Input {
  Format format;
  bool is_negated;
  bool is_mn_major;
  uint32_t first_scale_byte;
};

struct InstructionDescriptor {
  uint32_t bits;
  Kind kind;

  __host__ __device__ constexpr int m() const { return field(bits, 24, 5) * 16; }
  __host__ __device__ constexpr int n() const { return field(bits, 17, 6) * 8; }
  __host__ __device__ constexpr bool is_sparse() const { return field(bits, 2, 1); }
  __host__ __device__ constexpr bool has_k96() const { return is_packed_fp4(kind) && bits >> 31; }
  __host__ __device__ constexpr bool has_ue8m0_scales() const { return field(bits, 23, 1); }
  // 0 is FP16 and 1 is FP32.
  __host__ __device__ constexpr uint32_t d_type() const {
    return is_scaled(kind) ? 1 : field(bits, 4, 2);
  }
  __host__ __device__ constexpr Input a() const { return input(7, 13, 15, 29); }
  __host__ __device__ constexpr Input b() const { return input(10, 14, 16, 4); }

  __host__ __device__ constexpr Input input(int type, int negate, int major, int scale) const {
    return {format_of(kind, field(bits, type, 3)), field(bits, negate, 1) != 0,
            field(bits, major, 1) != 0, is_scaled(kind) ? field(bits, scale, 2) : 0};
  }
};

// A matrix in shared memory. It is made of atoms: eight lines of `width()` bytes, which run along K
// in a K-major matrix and along M or N otherwise.
struct MatrixDescriptor {
  uint64_t bits;

  __host__ __device__ constexpr uint32_t start() const { return field(bits, 0, 14) * 16; }
  __host__ __device__ constexpr uint32_t leading() const { return field(bits, 16, 14) * 16; }
  __host__ __device__ constexpr uint32_t stride() const { return field(bits, 32, 14) * 16; }
  __host__ __device__ constexpr uint32_t version() const { return field(bits, 46, 3); }
  __host__ __device__ constexpr uint32_t base_offset() const { return field(bits, 49, 3); }
  __host__ __device__ constexpr bool has_absolute_leading() const { return field(bits, 52, 1); }
  __host__ __device__ constexpr uint32_t mode() const { return field(bits, 61, 3); }
  // This mode swizzles pieces of 32 bytes, and its atom has four lines.
  __host__ __device__ constexpr bool has_wide_pieces() const { return mode() == 1; }

  // 16 without a swizzle, and 0 for a mode that the ISA does not define.
  __host__ __device__ constexpr uint32_t width() const {
    return mode() == 0 ? 16 : mode() <= 2 ? 128 : mode() == 4 ? 64 : mode() == 6 ? 32 : 0;
  }

  // The swizzle is a function of the address, not of the place in the matrix.
  __host__ __device__ constexpr uint32_t swizzled(uint32_t address) const {
    if (has_wide_pieces()) return address ^ field(address, 7, 2) << 5;
    return address ^ (address >> 7 & (width() / 16 - 1)) << 4;
  }

  // Where a row keeps this one of its 32 bytes.
  __host__ __device__ constexpr uint32_t k_major(uint32_t row, uint32_t byte) const {
    const uint32_t along_k = mode() == 0 ? byte / 16 * leading() + byte % 16 : byte;
    return swizzled(start() + row / 8 * stride() + row % 8 * width() + along_k);
  }

  // Where element `k` lies of the row that starts `byte` bytes along M or N.
  __host__ __device__ constexpr uint32_t mn_major(uint32_t byte, uint32_t k) const {
    const uint32_t lines = has_wide_pieces() ? 4 : 8;
    const uint32_t next_along_mn = mode() == 0 ? stride() : leading();
    const uint32_t next_along_k = mode() == 0 ? leading() : stride();
    return swizzled(start() + byte / width() * next_along_mn + byte % width() +
                    k / lines * next_along_k + k % lines * width());
  }
};

}  // namespace model
