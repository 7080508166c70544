// Deals the batch's pages out to the workers. Plain arithmetic, for host and device.
// The sequences are laid along one line, measured in pages, and each worker takes an equal length.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

constexpr int kPageTokens = 64;

// Sequence s owns the entries page_starts[s] to page_starts[s + 1] of one table.
struct Batch {
  const int *page_starts, *lengths;
  int sequences;

  // The length decides, so spare entries are never read and weigh nothing in the shares.
  __host__ __device__ int tokens_of(int sequence) const {
    const int length = lengths[sequence];
    const int64_t room = int64_t{page_starts[sequence + 1] - page_starts[sequence]} * kPageTokens;
    return length < 0 ? 0 : length < room ? length : room;
  }
  __host__ __device__ int tokens_in(int sequence, int page) const {
    const uint32_t rest = tokens_of(sequence) - page * kPageTokens;
    return rest < kPageTokens ? rest : kPageTokens;
  }
  __host__ __device__ int pages_of(int sequence) const {
    return (tokens_of(sequence) + (kPageTokens - 1u)) / kPageTokens;
  }
};

// What one worker does of one sequence.
struct Piece {
  int sequence;
  int place;       // Where the sequence starts on the line.
  int begin, end;  // Pages of the sequence.

  __host__ __device__ bool is_empty() const { return begin >= end; }
};

// The workers that share a sequence.
struct alignas(16) Team {
  int sequence, first, size;

  // Only a share's first and last pieces can be cut, so each worker needs two slots for results.
  __host__ __device__ static int slot_of(int worker, bool leads) { return 2 * worker + leads; }
  __host__ __device__ int slot(int member) const { return slot_of(first + member, member == 0); }
};

// In units of the time that a worker takes for one page.
struct Costs {
  int piece, merge;
};

struct Shares {
  int share;   // The length of the line that each worker takes.
  int stride;  // The length that every sequence takes, or 0 if they are packed.
  int gap;     // Before each packed sequence, for what starting it costs.

  // region: choose
  // `packed` is the length of the line if the sequences are packed, and `longest` is in pages.
  __host__ __device__ static Shares choose(int sequences, int packed, int longest, int workers,
                                           Costs costs) {
    const auto divide_up = [](uint32_t total, uint32_t parts) -> int {
      return (total + parts - 1) / parts;
    };
    const int even = divide_up(packed, workers);
    // A few idle workers cost nothing, since the others get their bandwidth and their power.
    const int limit = even + even / 32 + costs.merge;
    // Whole sequences for each worker need no merge.
    const int each = divide_up(sequences, workers);
    if (int64_t{each} * (longest + costs.piece) - costs.piece <= limit)
      return {each * longest, longest, 0};
    // Whole workers for each sequence start only one piece each.
    if (const int team = workers / sequences; team > 1)
      if (const int share = divide_up(longest, team); share + costs.merge <= limit)
        return {share, share * team, 0};
    return {even, 0, costs.piece};
  }
  // endregion: choose

  __host__ __device__ int length_of(int pages) const {
    return stride > 0 ? stride : pages > 0 ? gap + pages : 0;
  }

  // The worker's first piece from this sequence on. It is empty if there is none.
  __host__ __device__ Piece seek(const Batch& batch, int worker, int sequence, int place) const {
    for (; sequence < batch.sequences && place < (worker + 1) * share; ++sequence) {
      const int pages = batch.pages_of(sequence), from = worker * share - place - gap;
      const Piece piece = {sequence, place, from > 0 ? from : 0,
                           from + share < pages ? from + share : pages};
      if (!piece.is_empty()) return piece;
      place += length_of(pages);
    }
    return {};
  }

  __host__ __device__ Piece next(const Batch& batch, int worker, Piece last) const {
    const int place = last.place + length_of(batch.pages_of(last.sequence));
    return seek(batch, worker, last.sequence + 1, place);
  }

  __host__ __device__ Team team_of(const Batch& batch, Piece piece) const {
    const uint32_t start = piece.place + gap, last = start + batch.pages_of(piece.sequence) - 1;
    const int first = start / share;
    return {piece.sequence, first, static_cast<int>(last / share) - first + 1};
  }
};
