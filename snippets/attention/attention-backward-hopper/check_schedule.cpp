// Checks that every schedule takes each tile of keys through each step that sees it, exactly once.
// It also checks that a step goes without a mask only if the mask hides nothing in it.
#include <algorithm>
#include <cstdio>
#include <map>
#include <tuple>
#include <vector>

#include "schedule.cuh"

// How many scores of a step the mask lets through.
int visible_scores(const Schedule& schedule, int key_tile, int step) {
  const int first = step / schedule.group * kTileQueries, first_key = key_tile * kTileKeys;
  int scores = 0;
  for (int query = first; query < first + kTileQueries; ++query) {
    const Range seen = schedule.mask.seen_by(query);
    scores += greater(lesser(seen.end, first_key + kTileKeys) - greater(seen.begin, first_key), 0);
  }
  return scores;
}

int wrong_visits(const Schedule& schedule) {
  int wrong = 0;
  std::map<std::tuple<int, int, int>, int> visits;
  for (int task = 0; task < schedule.tasks(); ++task)
    for (int leg = 0; leg < schedule.sweeps_per_task(); ++leg) {
      const Sweep sweep = schedule.sweep(task, leg == 1);
      for (int i = 0; i < sweep.steps; ++i) {
        const int step = sweep.step(i);
        ++visits[{sweep.kv_head, sweep.key_tile, step}];
        wrong += step < 0 || step >= schedule.head_steps();
        wrong += sweep.is_clear(step / schedule.group * kTileQueries) &&
                 visible_scores(schedule, sweep.key_tile, step) < kTileQueries * kTileKeys;
      }
    }

  for (int kv_head = 0; kv_head < schedule.kv_heads; ++kv_head)
    for (int key_tile = 0; key_tile < schedule.key_tiles; ++key_tile) {
      std::vector<int> wanted(schedule.head_steps());
      for (int step = 0; step < schedule.head_steps(); ++step)
        wanted[step] = visible_scores(schedule, key_tile, step) > 0;
      if (std::count(wanted.begin(), wanted.end(), 1) == 0)
        std::fill_n(wanted.begin(), schedule.group, 1);
      for (int step = 0; step < schedule.head_steps(); ++step)
        wrong += visits[{kv_head, key_tile, step}] != wanted[step];
    }
  return wrong;
}

int wrong_visits(const Mask& mask) {
  constexpr int kKvHeads = 2;
  int wrong = 0;
  for (const int group : {1, 3})
    for (const int splits : {1, 2, 5})
      for (const Order order : {Order::kByHead, Order::kLongestFirst, Order::kFolded})
        wrong += wrong_visits({kKvHeads, group, ceil_div(mask.queries, kTileQueries),
                               ceil_div(mask.keys, kTileKeys), mask, splits, order});
  return wrong;
}

int main() {
  int wrong = 0;
  for (int keys = 1; keys < 900; keys += 85)
    for (int queries = 1; queries <= keys; queries += 85)
      for (const int reach : {1, 200, kEndless})
        for (const int ahead : {0, reach - 1}) {
          const Range viewers = {queries - keys - ahead, queries - keys + reach};
          const int32_t starts[] = {0, keys / 9, keys / 9, keys / 8, keys / 2, keys};
          wrong += wrong_visits({queries, keys, viewers, nullptr, 1});
          if (queries == keys) wrong += wrong_visits({queries, keys, viewers, starts, 5});
        }
  std::printf(R"({"wrong_visits": %d})", wrong);
}
