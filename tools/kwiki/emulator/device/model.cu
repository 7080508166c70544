// A model of the instructions that sm_100a has and Hopper lacks. kwiki compiles it to PTX, and the
// rewriter puts that in front of a kernel's.
#include "allocation.cuh"
#include "launch_control.cuh"
#include "lifetime.cuh"
#include "load_store.cuh"
#include "queue.cuh"
#include "tma.cuh"

// cvt.rn.satfinite.e2m1x2.f32
KWIKI_INSTRUCTION uint32_t kwiki_to_e2m1x2(float upper, float lower) {
  return model::encode_e2m1(upper) << 4 | model::encode_e2m1(lower);
}

// cvt.rn.f16x2.e2m1x2
KWIKI_INSTRUCTION uint32_t kwiki_from_e2m1x2(uint32_t pair) {
  const auto half = [](uint32_t code) -> uint32_t {
    return __half_as_ushort(__float2half_rn(model::decode(model::e2m1(), code)));
  };
  return half(pair >> 4) << 16 | half(pair);
}
