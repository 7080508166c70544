// How tcgen05.mma and tcgen05.cp read a matrix from shared memory.
#pragma once

#include "machine.cuh"

namespace model {

// The 32 bytes that one instruction takes from a row, in the order of K.
struct alignas(16) Row {
  uint32_t words[kRowBytes / 4];
};

// One block's rows of a matrix.
struct Operand {
  MatrixDescriptor descriptor;
  int rows;
  int pieces_per_row = kRowBytes / 16;
  int mn_major_bytes = 0;  // Of an element, or zero if the matrix is K-major.

  // A piece is 16 bytes, which no swizzle separates.
  __device__ int pieces() const {
    return mn_major_bytes ? (rows * mn_major_bytes + 15) / 16 * k() : rows * pieces_per_row;
  }
  __device__ int k() const { return kRowBytes / mn_major_bytes; }
  __device__ uint32_t piece(int index) const {
    if (mn_major_bytes) return descriptor.mn_major(index / k() * 16, index % k());
    return descriptor.k_major(index / pieces_per_row, index % pieces_per_row * 16);
  }

  __device__ void read(uint32_t rank, int row, Row& into) const {
    if (!mn_major_bytes) {
      for (int i = 0; i < pieces_per_row; ++i)
        reinterpret_cast<uint4*>(into.words)[i] =
            load_shared_16(address_at(rank, descriptor.k_major(row, i * 16)));
      return;
    }
    into = {};
    for (int i = 0; i < k(); ++i) {
      const uint32_t offset = descriptor.mn_major(row * mn_major_bytes, i);
      const uint32_t word = load_shared(address_at(rank, offset & ~3u));
      const int byte = i * mn_major_bytes;
      into.words[byte / 4] |= field(word, offset % 4 * 8, mn_major_bytes * 8) << byte % 4 * 8;
    }
  }
};

__device__ __noinline__ uint32_t checksum_of(const Operand& operand, uint32_t rank) {
  uint32_t sum = 0;
#pragma unroll 4
  for (int i = 0; i < operand.pieces(); ++i) {
    const uint4 v = load_shared_16(address_at(rank, operand.piece(i)));
    constexpr uint32_t kOdd = 0x9E3779B1;
    sum = (((sum ^ sum >> 15 ^ v.x) * kOdd + v.y) * kOdd + v.z) * kOdd + v.w;
  }
  return sum;
}

// The model sees TMA's writes but not ordinary stores, so a disagreement is only a suspicion.
__device__ inline void compare_with_tma(const Operand& operand) {
  const MatrixDescriptor descriptor = operand.descriptor;
  Block& block = own_block();
  const auto loaded = [&](int piece) {
    return fresh(block.loaded_width[operand.piece(piece) / 128]);
  };
  const uint32_t width = descriptor.width(), loaded_width = loaded(0);
  if (loaded_width == 0) return;
  if (loaded_width != width)
    suspect(
        "wrong swizzle: a descriptor says %d bytes, but TMA wrote that tile with %d (0 is none)",
        width == 16 ? 0 : width, loaded_width == 16 ? 0 : loaded_width);
  else if (width > 16 && !operand.mn_major_bytes && operand.rows > 8 &&
           descriptor.stride() != 8 * width)
    suspect("wrong stride: a descriptor puts %d bytes between groups of eight rows, but TMA put %d",
            descriptor.stride(), 8 * width);
  else if (loaded(operand.pieces() - 1) != width)
    suspect(
        "wrong stride: a descriptor with offsets of %d (leading) and %d (stride) leads out of "
        "the tile that TMA wrote",
        descriptor.leading(), descriptor.stride());
}

__device__ __noinline__ void require_readable(const Operand& operand) {
  const MatrixDescriptor descriptor = operand.descriptor;
  if (descriptor.version() != 1)
    fail("bits 46 to 48 of a matrix descriptor must be 1, not %d as for wgmma",
         descriptor.version());
  if (descriptor.width() == 0)
    fail("wrong swizzle: a matrix descriptor has no mode %d", descriptor.mode());
  if (descriptor.has_wide_pieces() != (operand.mn_major_bytes == 4))
    fail("wrong swizzle: MN-major TF32, and nothing else, takes the mode with 32-byte atoms");
  // A base offset shifts the swizzle's pattern, so it means nothing without one.
  if ((descriptor.base_offset() && descriptor.mode()) || descriptor.has_absolute_leading())
    fail("not modelled: a swizzle with a base offset, or an absolute leading address");
  uint32_t own_bytes;
  asm("mov.u32 %0, %%total_smem_size;" : "=r"(own_bytes));
  if (descriptor.start() < kReservedBytes)
    fail("a matrix descriptor starts at %d, before the block's shared memory", descriptor.start());
  if (operand.piece(operand.pieces() - 1) >= kReservedBytes + own_bytes)
    fail(
        "wrong stride: a descriptor that starts at %d, with offsets of %d (leading) and %d "
        "(stride), leads past the block's %d bytes of shared memory",
        descriptor.start(), descriptor.leading(), descriptor.stride(), own_bytes);
  compare_with_tma(operand);
}

}  // namespace model
