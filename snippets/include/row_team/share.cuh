// A thread's share of a row: which elements they are, and how they are loaded and stored.
//
// A row is cut where the output's 16-byte packs lie. In a *ragged* launch that leaves a few
// elements at either end, the *edges*, and an input's packs may lie at any even address.
#pragma once

#include "plan.cuh"

// Reads a pack with the widest accesses that its address allows, and nothing outside it.
template <typename Pack, int kAlignment>
__device__ Pack load_pack(const void* from) {
  if constexpr (kAlignment == kPackBytes) {
    return *static_cast<const Pack*>(from);
  } else if constexpr (kAlignment == sizeof(uint32_t)) {
    const auto* words = static_cast<const uint32_t*>(from);
    return {words[0], words[1], words[2], words[3]};
  } else {
    const auto* halves = static_cast<const uint16_t*>(from);
    const auto* middle = reinterpret_cast<const uint32_t*>(halves + 1);
    const uint32_t first = halves[0], a = middle[0], b = middle[1], c = middle[2], last = halves[7];
    return {__byte_perm(first, a, 0x5410), __byte_perm(a, b, 0x5432), __byte_perm(b, c, 0x5432),
            __byte_perm(c, last, 0x5432)};
  }
}

template <typename Elements, typename Threads, int kPacks, bool kRagged>
class RowShare {
 public:
  using Team = Threads;
  using One = typename Elements::One;
  using Pair = typename Elements::Pair;
  using Pack = typename Elements::Pack;
  template <typename Op>
  using Reducer = typename Team::template Reducer<Op>;
  static constexpr int kSize = kPacks * kPackSize + kRagged;
  // For __maxnreg__. Left alone, the compiler takes more, and fewer loads are in flight on an SM.
  static constexpr int kRegisters = kPacks < kMaxPacks ? (kRagged ? 40 : 32) : (kRagged ? 64 : 48);

  // Reads as one long pack of FP32 values.
  struct Values {
    static constexpr int kSize = RowShare::kSize;
    Pack packs[kPacks];
    One edge;

    __device__ float operator[](int i) const {
      return i < kPacks * kPackSize ? packs[i / kPackSize][i % kPackSize] : edge[0];
    }

    __device__ float max() const {
      float most = kRagged ? edge[0] : packs[0].max();
#pragma unroll
      for (int i = kRagged ? 0 : 1; i < kPacks; ++i)
        most = fmaxf(most, packs[i].max());
      return most;
    }
  };

  __device__ explicit RowShare(const Rows& rows) {
    One* const y = static_cast<One*>(rows.y) + Team::row() * rows.y_stride;
    // A team past the last row gets an empty one, since its lanes must still join the shuffles.
    const int cols = Team::row() < uint32_t(rows.count) ? rows.cols : 0;
    const int to_boundary = -reinterpret_cast<uintptr_t>(y) % kPackBytes / kElementBytes;
    const int head = kRagged ? min(cols, to_boundary) : 0;
    const int body = kRagged ? (cols - head) & -kPackSize : cols;
    const int place = Team::rank() * Team::threads() * kPacks + threadIdx.x;
    const int edge = place < head ? place : body + place;
    first_ = head + place * kPackSize;
    left_ = body - place * kPackSize;
    to_edge_ = edge - first_;
    has_edge_ = kRagged && edge < cols;
    x_ = start_in(static_cast<const One*>(rows.x) + Team::row() * rows.x_stride);
    y_ = start_in(y);
  }

  // This thread's first pack in a row. The empty statement has the address computed here, while the
  // kernel before still runs. It would else be computed at its use, after the wait.
  template <typename Element>
  __device__ Element* start_in(Element* row) const {
    row += first_;
    asm volatile("" : "+l"(row));
    __builtin_assume(__isGlobal(row));
    return row;
  }

  __device__ void prefetch_input(const Rows& rows, const RowPlan& plan) const {
    if (Team::row() < plan.rows_ahead) prefetch(x_);
    if (Team::row() < plan.prefetching_rows) prefetch(x_ + plan.rows_ahead * rows.x_stride);
  }

  // Asks L2 for data, waits for the kernel before, and lets the next one start. Unlike a load, a
  // prefetch is safe before the wait: L2 also takes whatever the kernel before still writes.
  __device__ void begin(const Rows& rows, const RowPlan& plan) const {
    prefetch_input(rows, plan);
    cudaGridDependencySynchronize();
    if (Team::row() >= plan.triggering_from) cudaTriggerProgrammaticLaunchCompletion();
  }

  __device__ Values load_input(float padding) const { return load(x_, padding); }

  // This thread's columns of any row, from its start_in(). Those past the end read as `padding`.
  __device__ Values load(const One* start, float padding) const {
    const One edge = has_edge_ ? start[to_edge_] : One::of([&](int) { return padding; });
    const uintptr_t address = kRagged ? reinterpret_cast<uintptr_t>(start) : 0;
    Values values = address % kPackBytes == 0 ? load_packs<kPackBytes>(start, padding)
                    : address % 4 == 0        ? load_packs<4>(start, padding)
                                              : load_packs<2>(start, padding);
    values.edge = edge;
    return values;
  }

  __device__ void store(const Values& values) const {
#pragma unroll
    for (int i = 0; i < kPacks; ++i)
      if (offset(i) < left_) *reinterpret_cast<Pack*>(y_ + offset(i)) = values.packs[i];
    if (has_edge_) y_[to_edge_] = values.edge;
  }

  // Writes value_at(0) to value_at(kSize - 1), in the order of Values.
  template <typename ValueAt>
  __device__ void store(ValueAt value_at) const {
    Values values;
#pragma unroll
    for (int i = 0; i < kPacks; ++i)
      values.packs[i] = Pack::of([&](int j) { return value_at(i * kPackSize + j); });
    values.edge = One::of([&](int) { return value_at(kSize - 1); });
    store(values);
  }

  // This block's part of a row, from its start_in(), with one request from each thread.
  __device__ void prefetch(const One* start) const {
    static_assert(kPacks * kPackBytes <= 64, "one request may bring no more than 64 bytes");
    const int place = threadIdx.x * (kPacks - 1) * kPackSize;
    if (place < left_) asm volatile("prefetch.global.L2 [%0];" ::"l"(start + place));
  }

 private:
  // From this thread's first pack to its i-th. Neighbouring lanes take neighbouring packs.
  __device__ static int offset(int i) { return i * Team::threads() * kPackSize; }

  template <int kAlignment>
  __device__ Values load_packs(const One* start, float padding) const {
    Values values;
#pragma unroll
    for (int i = 0; i < kPacks; ++i) {
      values.packs[i] = Pack::of([&](int) { return padding; });
      if (offset(i) < left_) values.packs[i] = load_pack<Pack, kAlignment>(start + offset(i));
    }
    return values;
  }

  const One* x_;
  One* y_;
  int first_;    // the column of this thread's first pack
  int left_;     // columns from there to the end of the last whole pack
  int to_edge_;  // and to this thread's edge element, if it has one
  bool has_edge_;
};
