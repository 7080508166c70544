// The one thread that loads each part's queries, keys and values.
#pragma once

#include "layout.cuh"
#include "stage_ring.cuh"

// The next part is asked for with this many blocks still to load. Asking sooner would hand parts to
// SMs that are not about to be free.
constexpr int kBlocksOfNotice = 2;

template <typename L>
struct Producer {
  Shared<L>& shared;
  const Parameters& parameters;
  StageRing<L::kKeyStages> k_ring;
  StageRing<L::kValueStages> v_ring;
  StageRing<L::kQueryStages> q_ring;

  __device__ uint64_t* claim_queries(int consumer) {
    Slot& slot = shared.q_slots[consumer][q_ring.stage];
    mbarrier_wait(&slot.empty, q_ring.parity ^ 1);
    return &slot.full;
  }

  __device__ void load_queries(const Part& part) {
    const int rows = parameters.consumer_queries * parameters.parts.pack_heads;
#pragma unroll 1
    for (int consumer = 0; consumer < parameters.consumers; ++consumer)
      load_boxes(shared.q[consumer][q_ring.stage], parameters.q,
                 parameters.query_corner(part, consumer), rows, false, claim_queries(consumer));
    q_ring.advance();
  }

  __device__ void load_part(const Part& part) {
#pragma unroll 1
    for (int block = 0; block < part.blocks; ++block) {
      if (block == max(part.blocks - kBlocksOfNotice, 0)) mbarrier_arrive(&shared.part_slot.empty);
      const Corner corner = parameters.key_corner<L::kBlockKeys>(part, block);
      const auto load = [&](auto& stages, Slot* slots, auto& ring, const CUtensorMap& map) {
        mbarrier_wait(&slots[ring.stage].empty, ring.parity ^ 1);
        load_boxes(stages[ring.stage], map, corner, L::kBlockKeys, parameters.reads_keys_once,
                   &slots[ring.stage].full);
      };
      load(shared.k, shared.k_slots, k_ring, parameters.k);
      k_ring.advance();
      if (block == 0) load_queries(part);  // After the first K, whose stage comes free sooner.
      load(shared.v, shared.v_slots, v_ring, parameters.v);
      v_ring.advance(parameters.value_stages);
    }
  }

  __device__ void run() {
    // For the kernel before. The consumers need not wait: they write only once they have queries.
    cudaGridDependencySynchronize();
    for (uint32_t begun = 0;; ++begun) {
      mbarrier_wait(&shared.part_slot.full, begun % 2);
      const Part& part = shared.parts[begun % kPartsKept];
      if (part.blocks == 0) break;
      load_part(part);
    }
    for (int consumer = 0; consumer < parameters.consumers; ++consumer)
      mbarrier_arrive(claim_queries(consumer));
  }
};
