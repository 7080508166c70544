// Walks the shares of random batches as the kernel does, and counts the batches that go wrong.
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "shares.cuh"

using Page = std::pair<int, int>;  // Its sequence, and its number there.

// What the shares must cover, found token by token.
std::vector<Page> pages_in_use(const Batch& batch) {
  std::vector<Page> pages;
  for (int s = 0; s < batch.sequences; ++s)
    for (int page = 0; page < batch.page_starts[s + 1] - batch.page_starts[s] &&
                       page * kPageTokens < batch.lengths[s];
         ++page)
      pages.emplace_back(s, page);
  return pages;
}

Shares shares_of(const Batch& batch, int workers, Costs costs) {
  const Shares packing = {.gap = costs.piece};
  int packed = 0, longest = 1;
  for (int s = 0; s < batch.sequences; ++s) {
    packed += packing.length_of(batch.pages_of(s));
    longest = std::max(longest, batch.pages_of(s));
  }
  return Shares::choose(batch.sequences, std::max(packed, 1), longest, workers, costs);
}

// Every page in use is visited once and no other, no worker has more than its share, and
// the merge finds just the slots of its own sequence.
bool is_sound(const Batch& batch, int workers, Costs costs) {
  const Shares shares = shares_of(batch, workers, costs);
  std::vector<Page> visited;
  std::map<int, int> written, merged;  // The sequence in each slot.
  for (int worker = 0; worker < workers; ++worker) {
    int pages = 0;
    for (Piece piece = shares.seek(batch, worker, 0, 0); !piece.is_empty();
         piece = shares.next(batch, worker, piece)) {
      for (int page = piece.begin; page < piece.end; ++page, ++pages)
        visited.emplace_back(piece.sequence, page);
      const Team team = shares.team_of(batch, piece);
      const bool is_whole = piece.end - piece.begin == batch.pages_of(piece.sequence);
      if (is_whole != (team.size == 1)) return false;
      if (is_whole) continue;
      if (!written.emplace(Team::slot_of(worker, piece.begin == 0), piece.sequence).second)
        return false;
      for (int member = 0; member < team.size; ++member)
        merged[team.slot(member)] = team.sequence;
    }
    if (pages > shares.share) return false;
  }
  return visited == pages_in_use(batch) && written == merged;
}

int main() {
  constexpr int kBatches = 20000;
  std::mt19937 random(1);
  const auto below = [&](int limit) -> int { return random() % limit; };
  int unsound = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    const int sequences = 1 + below(40), workers = 1 + below(132), width = below(512);
    const int usual_length = below(2) ? below(20000) : 0;  // Some batches are nearly even.
    std::vector<int> starts = {below(3)}, lengths;
    for (int i = 0; i < sequences; ++i) {
      // A few lengths are negative, or more than a row of the table holds.
      lengths.push_back(usual_length + below(kPageTokens << below(usual_length ? 2 : 10)) - 8);
      const int tight = (lengths.back() + kPageTokens - 1) / kPageTokens;
      const int owned[] = {tight, tight + below(4), width};
      starts.push_back(starts.back() + owned[batch % 3]);
    }
    const Costs costs = {below(3), below(5)};
    unsound += !is_sound({starts.data(), lengths.data(), sequences}, workers, costs);
  }
  std::printf("{\"batches\": %d, \"unsound_batches\": %d}\n", kBatches, unsound);
}
