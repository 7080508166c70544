// Holds the model's layouts and number formats to CUTLASS's, and prints what it compared.
#include <cstdint>
#include <cstdio>
#include <cute/arch/util.hpp>

// CuTe can take a shared-memory address only on a GPU. Here a pointer's value is that address.
namespace cute {
inline uint32_t pointer_value(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
}  // namespace cute
#define cast_smem_ptr_to_uint pointer_value
#include <cute/tensor.hpp>

#include "descriptors.cuh"
#include "layouts.cuh"

using namespace cute;
using model::AccessShape;
using model::CopyShape;
using model::Kind;
using UMMA::Major;

struct Tally {
  const char* name;
  int compared = 0, different = 0;

  void add(double ours, double theirs) {
    ++compared;
    different += ours != theirs && (ours == ours || theirs == theirs);
  }
  ~Tally() { std::printf("%s %d %d\n", name, compared, different); }
};
Tally formats{"formats"}, instructions{"instructions"}, operands{"operands"}, accesses{"accesses"},
    copies{"copies"}, accumulators{"accumulators"}, scales{"scales"};

template <typename Theirs>
void compare_format(model::Format ours) {
  for (uint32_t code = 0; code < 1u << ours.bits; ++code)
    formats.add(model::decode(ours, code), float(Theirs::bitcast(code)));
}

void compare_formats() {
  compare_format<half_t>(model::f16());
  compare_format<bfloat16_t>(model::bf16());
  compare_format<float_e4m3_t>(model::e4m3());
  compare_format<float_e5m2_t>(model::e5m2());
  compare_format<float_e3m2_t>(model::e3m2());
  compare_format<float_e2m3_t>(model::e2m3());
  compare_format<float_e2m1_t>(model::e2m1());
  for (uint32_t code = 0; code < 256; ++code) {
    const uint32_t word = code * 0x01010F01;
    formats.add(model::decode(model::tf32(), word), model::same_bits<float>(word & ~0x1FFF));
    formats.add(model::decode_ue8m0(code), float(float_ue8m0_t::bitcast(code)));
    formats.add(model::decode_ue4m3(code / 2), float(float_ue4m3_t::bitcast(code / 2)));
    const float value = (int(code) - 128) / 16.0f;
    formats.add(model::decode(model::e2m1(), model::encode_e2m1(value)),
                float(float_e2m1_t(value)));
  }
}

template <typename A, typename B>
void compare_instruction(Kind kind, model::Format a, model::Format b) {
  const auto theirs = UMMA::make_instr_desc<A, B, float, 64, 24, Major::MN, Major::K,
                                            UMMA::ScaleIn::One, UMMA::ScaleIn::Neg>();
  const model::InstructionDescriptor ours = {theirs.desc_, kind};
  instructions.add(model::same_bits<uint32_t>(ours.a().format), model::same_bits<uint32_t>(a));
  instructions.add(model::same_bits<uint32_t>(ours.b().format), model::same_bits<uint32_t>(b));
  instructions.add(ours.m() == 64 && ours.n() == 24 && ours.d_type() == 1, true);
  instructions.add(ours.a().is_mn_major && !ours.b().is_mn_major, true);
  instructions.add(!ours.a().is_negated && ours.b().is_negated, true);
}

template <typename Scale>
void compare_scaled_instruction() {
  auto theirs = UMMA::make_instr_desc_block_scaled<float_e2m1_t, float_e2m1_t, float, Scale, 256,
                                                   192, Major::K, Major::K>();
  theirs.a_sf_id_ = 2;
  theirs.b_sf_id_ = 1;
  const model::InstructionDescriptor ours = {theirs.desc_, Kind::kMxf4nvf4};
  instructions.add(ours.m() == 256 && ours.n() == 192 && ours.a().format.bits == 4, true);
  instructions.add(ours.a().first_scale_byte == 2 && ours.b().first_scale_byte == 1, true);
  instructions.add(ours.has_ue8m0_scales(), std::is_same_v<Scale, float_ue8m0_t>);
}

// CuTe lays a tile out and describes each MMA's part. The model must find every element again.
template <Major kMajor, typename Element, template <typename> typename Atom>
void compare_operand() {
  constexpr int kRows = 256, kK = model::kRowBytes / sizeof(Element);
  const auto tile = make_tensor(make_smem_ptr(reinterpret_cast<Element*>(uintptr_t{3 * 1024})),
                                tile_to_shape(Atom<Element>{}, Shape<Int<kRows>, Int<8 * kK>>{}));
  const auto descriptors =
      make_tensor<UMMA::smem_desc<kMajor>>(tiled_divide(tile, Shape<Int<kRows>, Int<kK>>{}));
  for (int k = 0; k < 8 * kK; ++k) {
    const model::MatrixDescriptor ours = {descriptors(0, 0, k / kK)};
    operands.add(ours.version(), 1);
    for (int row = 0; row < kRows; ++row)
      operands.add(kMajor == Major::K ? ours.k_major(row, k % kK * sizeof(Element))
                                      : ours.mn_major(row * sizeof(Element), k % kK),
                   pointer_value(&tile(row, k)));
  }
}

template <typename Element>
void compare_operands() {
  compare_operand<Major::K, Element, UMMA::Layout_K_INTER_Atom>();
  compare_operand<Major::K, Element, UMMA::Layout_K_SW32_Atom>();
  compare_operand<Major::K, Element, UMMA::Layout_K_SW64_Atom>();
  compare_operand<Major::K, Element, UMMA::Layout_K_SW128_Atom>();
  compare_operand<Major::MN, Element, UMMA::Layout_MN_INTER_Atom>();
  compare_operand<Major::MN, Element, UMMA::Layout_MN_SW32_Atom>();
  compare_operand<Major::MN, Element, UMMA::Layout_MN_SW64_Atom>();
  compare_operand<Major::MN, Element, UMMA::Layout_MN_SW128_Atom>();
}

// CuTe counts tensor memory in bits.
int bit_of(model::Cell cell) { return cell.lane * TMEM::DP_b{} + cell.column * 32; }

template <typename Load>
void compare_access(AccessShape shape, int columns_per_register = 1) {
  using Traits = Copy_Traits<Load>;
  const int registers = size<1>(typename Traits::DstLayout{}) / 32;
  for (int thread = 0; thread < 32; ++thread) {
    for (int index = 0; index < registers; ++index) {
      model::Cell ours = model::cell_of_register(shape, thread, index);
      // CuTe's offset puts the second half right behind the first.
      if (shape == AccessShape::k16x32bx2 && thread >= 16) ours.column += registers;
      ours.column *= columns_per_register;
      const int bit = typename Traits::DstLayout{}(thread, 32 * index);
      accesses.add(bit_of(ours), typename Traits::ValID{}(bit));
    }
  }
}

// A source's bits are numbered along the rows of its first atoms of 32, 64 or 128 rows.
template <typename Copy>
void compare_copy(CopyShape shape, int rows_per_atom) {
  using Traits = Copy_Traits<Copy>;
  const int row_bits = 32 * model::columns_of(shape);
  for (int bit = 0; bit < size(typename Traits::ValID{}); ++bit) {
    const int lane = typename Traits::ValID{}(bit) / TMEM::DP_b{};
    const int source = typename Traits::SrcLayout{}(0, bit);
    copies.add(model::row_copied_to(shape, lane),
               source % rows_per_atom + source / (rows_per_atom * row_bits) * rows_per_atom);
  }
}

template <int kCtas, int kM,
          template <typename, typename, typename, int, int, Major, Major, UMMA::ScaleIn,
                    UMMA::ScaleIn> typename Operation>
void compare_accumulator() {
  constexpr int kN = 64;
  constexpr auto kOne = UMMA::ScaleIn::One;
  const auto mma =
      make_tiled_mma(Operation<half_t, half_t, float, kM, kN, Major::K, Major::K, kOne, kOne>{});
  const auto theirs = mma.make_fragment_C(partition_shape_C(mma, Shape<Int<kM>, Int<kN>>{}));
  int elements = 0;
  for (int lane = 0; lane < model::kLanes; ++lane) {
    const model::LaneOfD ours = model::lane_of_d(kCtas, kM, kN, 0, lane);
    for (int i = 0; i < ours.columns; ++i, ++elements)
      accumulators.add(lane << 16 | i,
                       theirs.layout()(make_coord(ours.row, ours.first_n + i), 0, 0));
  }
  accumulators.add(elements, size(theirs));
}

template <bool kIsA, int kRows>
void compare_scales() {
  using Fragment = UMMA::tmem_sf_frg<float_ue4m3_t, 16, 1, kIsA>;
  const auto theirs = make_tensor<Fragment>(Shape<Shape<Int<kRows>, Shape<_16, _4>>, _1, _1>{});
  for (int row = 0; row < kRows; ++row) {
    for (int quarter = 0; quarter < 4; ++quarter) {
      const model::Cell ours = model::cell_of_scales(row, 32 * quarter + 5);
      const auto place = theirs.layout()(make_coord(make_coord(row, quarter), 0), 0, 0);
      scales.add(ours.lane << 16 | ours.column, (theirs.data() + place).get());
    }
  }
}

int main() {
  compare_formats();
  compare_instruction<half_t, bfloat16_t>(Kind::kF16, model::f16(), model::bf16());
  compare_instruction<tfloat32_t, tfloat32_t>(Kind::kTf32, model::tf32(), model::tf32());
  compare_instruction<float_e4m3_t, float_e5m2_t>(Kind::kF8f6f4, model::e4m3(), model::e5m2());
  compare_instruction<cutlass::detail::float_e2m3_unpacksmem_t,
                      cutlass::detail::float_e3m2_unpacksmem_t>(Kind::kF8f6f4, model::e2m3(),
                                                                model::e3m2());
  compare_scaled_instruction<float_ue4m3_t>();
  compare_scaled_instruction<float_ue8m0_t>();
  compare_operands<uint8_t>();
  compare_operands<half_t>();
  compare_operand<Major::K, tfloat32_t, UMMA::Layout_K_SW128_Atom>();
  compare_operand<Major::MN, tfloat32_t, UMMA::Layout_MN_SW128_32B_Atom>();
  compare_access<SM100_TMEM_LOAD_32dp32b8x>(AccessShape::k32x32b);
  compare_access<SM100_TMEM_LOAD_16dp64b8x>(AccessShape::k16x64b);
  compare_access<SM100_TMEM_LOAD_16dp128b8x>(AccessShape::k16x128b);
  compare_access<SM100_TMEM_LOAD_16dp256b8x>(AccessShape::k16x256b);
  compare_access<SM100_TMEM_LOAD_16dp32b8x>(AccessShape::k16x32bx2);
  compare_access<SM100_TMEM_LOAD_32dp32b8x_16b>(AccessShape::k32x32b, 2);
  compare_access<SM100_TMEM_LOAD_16dp256b2x_16b>(AccessShape::k16x256b, 2);
  compare_copy<SM100_UTCCP_4x32dp128bit_1cta>(CopyShape::k32x128b, 32);
  compare_copy<SM100_UTCCP_2x64dp128bitlw0213_1cta>(CopyShape::k64x128b_02_13, 64);
  compare_copy<SM100_UTCCP_2x64dp128bitlw0123_1cta>(CopyShape::k64x128b_01_23, 32);
  compare_accumulator<1, 64, SM100_MMA_F16BF16_SS>();
  compare_accumulator<1, 128, SM100_MMA_F16BF16_SS>();
  compare_accumulator<2, 128, SM100_MMA_F16BF16_2x1SM_SS>();
  compare_accumulator<2, 256, SM100_MMA_F16BF16_2x1SM_SS>();
  compare_scales<true, 128>();
  compare_scales<false, 256>();
}
