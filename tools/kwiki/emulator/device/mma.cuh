// tcgen05.mma, dense. With cta_group::2, each block has its own rows of A and D, and half of B.
// Products are summed in FP32 and rounded to nearest, so the last bits differ from a tensor core's.
#pragma once

#include <cuda_fp16.h>

#include "hazards.cuh"
#include "operands.cuh"

namespace model {

__device__ inline Operand operand_of(const Operation& mma, uint64_t descriptor, Input input,
                                     int rows) {
  const int mn_major_bytes = input.is_mn_major ? input.format.bits / 8 : 0;
  return {{descriptor}, rows / static_cast<int>(mma.ctas), kRowBytes / 16, mn_major_bytes};
}
__device__ inline Operand a_of(const Operation& mma) {
  return operand_of(mma, mma.a, mma.instruction.a(), mma.instruction.m());
}
__device__ inline Operand b_of(const Operation& mma) {
  return operand_of(mma, mma.b, mma.instruction.b(), mma.instruction.n());
}

__device__ inline void require_valid_input(const Operation& mma, Input input, bool is_in_tmem) {
  const Kind kind = mma.instruction.kind;
  if (input.format.bits == 0)
    fail("the instruction descriptor %#x names a type that this kind of MMA lacks",
         mma.instruction.bits);
  if (input.is_mn_major && (is_in_tmem || is_packed_fp4(kind)))
    fail("packed FP4, and an A in tensor memory, must be K-major");
  if (input.format.bits < 8 && !is_packed_fp4(kind) && (input.is_mn_major || is_in_tmem))
    fail("not modelled: padded FP6 or FP4 that is MN-major or in tensor memory");
  if (is_scaled(kind) && input.first_scale_byte % (k_of(kind) / mma.values_per_scale))
    fail("wrong scale layout: a row's %d scales cannot start at byte %d of their word",
         k_of(kind) / mma.values_per_scale, input.first_scale_byte);
}

__device__ inline void require_valid_instruction(const Operation& mma) {
  const InstructionDescriptor instruction = mma.instruction;
  const Kind kind = instruction.kind;
  const int m = instruction.m(), n = instruction.n(), ctas = mma.ctas;
  if (instruction.is_sparse() || instruction.has_k96())
    fail("not modelled: a sparse MMA, or one with a K of 96");
  if ((m != 64 * ctas && m != 128 * ctas) || n == 0 || n > 256 || n % (8 * ctas))
    fail("the instruction descriptor gives M = %d and N = %d, which cta_group::%d does not have", m,
         n, ctas);
  if (is_scaled(kind) && m != 128 * ctas)
    fail("not modelled: a block-scaled MMA with 64 rows in each block");
  if (instruction.d_type() > 1 || (instruction.d_type() == 0 && kind == Kind::kTf32))
    fail("the instruction descriptor %#x names a type of D that this kind lacks", instruction.bits);
  if (is_scaled(kind) && !instruction.has_ue8m0_scales() && mma.values_per_scale != 16)
    fail("wrong scale layout: UE4M3 scales need blocks of 16 values");
  require_valid_input(mma, instruction.a(), mma.a_is_in_tmem);
  require_valid_input(mma, instruction.b(), false);
}

// Checks an MMA that is being issued, and notes the columns that it uses.
__device__ inline void describe_mma(Operation& mma) {
  require_valid_instruction(mma);
  const int m = mma.instruction.m(), n = mma.instruction.n(), lane = cell_at(mma.address).lane;
  if (lane != 0 && !(lane == 16 && m == 64))
    fail("the address of an accumulator with M = %d cannot name lane %d", m, lane);
  const uint32_t halves = m == 64 ? half_at(mma.address) : kBothHalves;
  mma.written = span_at(mma.address, lane_of_d(mma.ctas, m, n, 0, 0).columns, halves);
  if (mma.a_is_in_tmem) {
    if (cell_at(mma.a).lane != lane) fail("A and D must start at the same lane of tensor memory");
    mma.read[0] = span_at(mma.a, kRowBytes / 4, halves);
  } else {
    require_readable(a_of(mma));
  }
  require_readable(b_of(mma));
  if (is_scaled(mma.instruction.kind)) {
    mma.read[1] = span_at(mma.a_scales, cell_of_scales(kLanes - 1, 0).column + 1);
    mma.read[2] = span_at(mma.b_scales, cell_of_scales(n - 1, 0).column + 1);
  }
}

// Under f8f6f4, each 16 bytes hold 16 values. Narrow ones are packed at the start.
template <int kK>
__device__ float element(const Row& row, Format format, int k) {
  if constexpr (kK == 32) {
    const int bit = k / 16 * 128 + k % 16 * format.bits;
    return decode(format, __funnelshift_r(row.words[bit / 32], row.words[(bit / 32 + 1) % 8], bit));
  }
  constexpr int kPerWord = kK / 8;
  return decode(kK == 64 ? e2m1() : format,
                row.words[k / kPerWord] >> k % kPerWord * 32 / kPerWord);
}

// The scales of a row, from its first byte on.
__device__ inline uint32_t scales_of(Block& block, Span span, Input input, int row, int lane) {
  const Cell cell = cell_of_scales(row, lane);
  const uint32_t word = fresh(block.tmem[span.first + cell.column][cell.lane]);
  if (word == kPoison)
    fault(
        "wrong scale layout: the MMA reads the scales of row %d from lane %d of column %d, where "
        "nothing has been written",
        row, cell.lane, span.first + cell.column);
  return word >> input.first_scale_byte * 8;
}

__device__ inline float add_to_d(const Operation& mma, uint32_t d, float sum, int column) {
  if (!mma.accumulates) return sum;
  if (d == kPoison)
    fault(
        "an MMA adds to column %d, where nothing has been written: the first MMA of a tile must "
        "not accumulate",
        column);
  const float value = mma.instruction.d_type() ? __uint_as_float(d) : decode(f16(), d);
  return value / (1 << mma.halvings_of_d) + sum;
}

template <int kK>
__device__ __noinline__ void multiply_lane(const Operation& mma, uint32_t rank, int lane) {
  const InstructionDescriptor instruction = mma.instruction;
  const Input a_input = instruction.a(), b_input = instruction.b();
  const LaneOfD own =
      lane_of_d(mma.ctas, instruction.m(), instruction.n(), cell_at(mma.address).lane, lane);
  if (own.columns == 0) return;
  Block& block = block_at(rank);

  Row row;
  if (!mma.a_is_in_tmem) a_of(mma).read(rank, own.row, row);
  for (int i = 0; i < mma.read[0].columns; ++i)
    row.words[i] = fresh(block.tmem[mma.read[0].first + i][lane]);
  float a[kK];
  for (int k = 0; k < kK; ++k)
    a[k] = element<kK>(row, a_input.format, k);

  const bool scaled = kK >= 32 && is_scaled(instruction.kind);
  const auto scale = [&](uint32_t scales, int k) {
    const uint32_t code = scales >> k / mma.values_per_scale * 8;
    return instruction.has_ue8m0_scales() ? decode_ue8m0(code) : decode_ue4m3(code);
  };
  const uint32_t a_scales = scaled ? scales_of(block, mma.read[1], a_input, own.row, lane) : 0;
  const Operand b = b_of(mma);
  for (int i = 0; i < own.columns; ++i) {
    const int n = own.first_n + i, column = mma.written.first + i;
    const uint32_t d = fresh(block.tmem[column][lane]);
    const uint32_t b_scales = scaled ? scales_of(block, mma.read[2], b_input, n, lane) : 0;
    b.read(mma.ctas == 2 ? (rank & ~1u) + n / b.rows : rank, n % b.rows, row);
    float sum = 0;
    constexpr int kRun = kK < 16 ? kK : 16;  // No scale changes within a run.
#pragma unroll 1
    for (int first = 0; first < kK; first += kRun) {
      float run = 0;
#pragma unroll 8
      for (int k = first; k < first + kRun; ++k)
        run += a[k] * element<kK>(row, b_input.format, k);
      sum += scaled ? run * (scale(a_scales, first) * scale(b_scales, first)) : run;
    }
    sum = add_to_d(mma, d, a_input.is_negated != b_input.is_negated ? -sum : sum, column);
    fresh(block.tmem[column][lane]) =
        instruction.d_type() ? __float_as_uint(sum) : __half_as_ushort(__float2half_rn(sum));
  }
}

__device__ inline void multiply_lane(const Operation& mma, uint32_t rank, int lane) {
  switch (k_of(mma.instruction.kind)) {
    case 8:
      return multiply_lane<8>(mma, rank, lane);
    case 16:
      return multiply_lane<16>(mma, rank, lane);
    case 32:
      return multiply_lane<32>(mma, rank, lane);
    default:
      return multiply_lane<64>(mma, rank, lane);
  }
}

}  // namespace model
