// What Blackwell adds to TMA: a barrier in the other block of a pair, and packed FP4.
#pragma once

#include "queue.cuh"
#include "tensor_map.h"

namespace model {

// The fields of a CUtensorMap. They lie where ptxas's code for tensormap.replace writes them.
struct TensorMap {
  const uint32_t* words;

  __device__ uint32_t swizzle_width() const { return 16 << field(words[2], 13, 2); }

  __device__ uint32_t box_bytes() const {
    const uint32_t type = field(words[2], 7, 4), dimensions = field(words[2], 4, 3) + 1;
    // In the numbering of tensormap.replace: u8, u16, u32, s32, u64, s64, f16, f32, f32.ftz, ...
    uint32_t bytes = field(0x4428442884421, 4 * type, 4);
    const uint64_t sides = uint64_t{words[14]} << 8 | words[13] >> 24;
    for (uint32_t i = 0; i < dimensions; ++i)
      bytes *= field(sides, 8 * i, 8) / (i ? field(words[13], 3 * i, 3) + 1 : 1) + 1;
    return bytes;
  }
};

// For a tensor map among the parameters that is not aligned as TMA needs. All threads of a launch
// write the same copy.
__device__ __align__(128) uint4 realigned_maps[32][8];

KWIKI_INSTRUCTION const uint4* kwiki_realigned_map(const uint4* map) {
  uint4* copy = realigned_maps[reinterpret_cast<uintptr_t>(map) / 128 % 32];
  for (int i = 0; i < 8; ++i)
    __stcg(copy + i, map[i]);
  asm volatile(
      "fence.proxy.tensormap::generic.release.gpu;\n"
      "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(copy)
      : "memory");
  return copy;
}

// The host has described packed FP4 to Hopper as bytes.
KWIKI_INSTRUCTION int kwiki_first_coordinate(const uint32_t* map, int coordinate) {
  return map[kMarkWord] == kPackedFp4Mark ? coordinate / 2 : coordinate;
}

// Comes before every tiled load. `ranks` is zero unless it is a multicast.
KWIKI_INSTRUCTION void kwiki_note_load(const uint32_t* map, uint32_t tile, uint32_t ranks) {
  const uint32_t width = TensorMap{map}.swizzle_width(), first = offset_of(tile) / 128;
  const uint32_t end = min(first + (TensorMap{map}.box_bytes() + 127) / 128, kSharedLines);
  for_each_rank((ranks ? ranks : 1u << rank_of(tile)) % (1u << cluster_size()), [&](uint32_t rank) {
    Block& block = block_at(rank);
    for (uint32_t line = first; line < end; ++line)
      fresh(block.loaded_width[line]) = width;
  });
}

// Hopper signals only a barrier in the block that the data lands in. So a load with cta_group::2
// becomes a plain one that signals the barrier returned here, and kwiki_end_relay does the rest.
KWIKI_INSTRUCTION uint32_t kwiki_begin_relay(const uint32_t* map, uint32_t tile, uint32_t ranks) {
  require_peer();
  if (ranks ? !field(ranks, own_rank(), 1) : rank_of(tile) != own_rank())
    fail("not modelled: a load with cta_group::2 that does not land in the block that issues it");
  const uint32_t relay = thread_index() % 32;
  wait_until([&] { return !field(atomicOr(&own_block().relays_in_use, 1u << relay), relay, 1); },
             "deadlock: the model's own relay stays locked");
  const uint32_t barrier = address_at(own_rank(), kRelayBarriers + 8 * relay);
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], 1;\n"
      "fence.proxy.async;\n"
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
      "r"(TensorMap{map}.box_bytes())
      : "memory");
  return barrier;
}

KWIKI_INSTRUCTION uint32_t kwiki_in_own_block(uint32_t tile) {
  return address_at(own_rank(), offset_of(tile));
}

KWIKI_INSTRUCTION void kwiki_end_relay(const uint32_t* map, uint32_t tile, uint32_t ranks,
                                       uint32_t barrier) {
  const uint32_t relay = thread_index() % 32, bytes = TensorMap{map}.box_bytes();
  const uint32_t relay_barrier = address_at(own_rank(), kRelayBarriers + 8 * relay);
  const auto has_landed = [&] {
    uint32_t complete;
    asm volatile(
        "{ .reg .pred complete;\n"
        "mbarrier.test_wait.parity.shared::cta.b64 complete, [%1], 0;\n"
        "selp.u32 %0, 1, 0, complete; }"
        : "=r"(complete)
        : "r"(relay_barrier)
        : "memory");
    return complete;
  };
  wait_until(has_landed, "deadlock: a load with cta_group::2 never lands");
  asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(relay_barrier) : "memory");
  __threadfence();
  atomicAnd(&own_block().relays_in_use, ~(1u << relay));

  if (ranks >> cluster_size())
    fail("a load is multicast to the ranks %#x, in a cluster of %d", ranks, cluster_size());
  if (!ranks && rank_of(barrier) / 2 != own_rank() / 2)
    fail("a load with cta_group::2 signals rank %d, which is outside its pair", rank_of(barrier));
  for_each_rank(ranks & ~(1u << own_rank()), [&](uint32_t rank) {
#pragma unroll 4
    for (uint32_t offset = offset_of(tile); offset < offset_of(tile) + bytes; offset += 16)
      store_shared_16(address_at(rank, offset), load_shared_16(address_at(own_rank(), offset)));
  });
  // In each pair that receives it, the block that is as even or odd as the barrier's is signalled.
  for_each_rank(ranks | 1u << own_rank(), [&](uint32_t rank) {
    complete_bytes(address_at((rank & ~1u) | rank_of(barrier) % 2, offset_of(barrier)), bytes);
  });
}

}  // namespace model
