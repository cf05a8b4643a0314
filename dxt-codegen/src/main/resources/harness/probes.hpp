// Times small pieces of work, for dxter to fit the cost model's prices to.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <numeric>

#include "harness.hpp"

namespace harness {

struct Probe {
  std::string name;
  std::map<std::string, double> counts;  // how often one run pays each price
  std::function<void()> run;
  std::function<void()> before = [] {};  // not timed
};

inline std::string field(double seconds) {
  char text[32];
  std::snprintf(text, sizeof text, "\t%.6e", seconds);
  return text;
}

inline void report(const Probe& probe, double seconds) {
  std::string counts;
  for (const auto& [price, count] : probe.counts)
    counts += (counts.empty() ? "" : " ") + price + "=" + std::to_string(count);
  say("probe\t" + probe.name + field(seconds) + "\t" + counts);
}

inline int tuning_rounds() {
  const char* const wish = std::getenv("DXTER_TUNE_ROUNDS");
  // Some two minutes. A shared machine's mean rate over half a minute still moves by 10%.
  if (wish == nullptr) return 141;
  char* rest;
  const long rounds = std::strtol(wish, &rest, 10);
  if (*rest != 0 || rounds < 3 || rounds > 10000)
    stop(refused, "DXTER_TUNE_ROUNDS must be a number from 3 to 10000");
  return int(rounds);
}

// The probes take turns, so that the machine's noise falls on all alike. `agree` gives every
// process the largest of their numbers.
inline void measure(const std::vector<Probe>& probes, const std::function<double(double)>& agree) {
  const double turn = 0.02;
  const int rounds = tuning_rounds();
  const auto since = [&](std::chrono::steady_clock::time_point start) {
    return agree(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  };
  const auto once = [&](const Probe& probe) {
    probe.before();
    agree(0);
    const auto start = std::chrono::steady_clock::now();
    probe.run();
    return since(start);
  };
  // The first run wakes the processors, and counts only if it fills the turn.
  const auto mean = [&](const Probe& probe) {
    const double first = once(probe);
    if (first > turn / 2) return first;
    const auto start = std::chrono::steady_clock::now();
    double sum = 0;
    int runs = 0;
    do {
      sum += once(probe);
      runs++;
    } while (since(start) < turn / 2);
    return sum / runs;
  };
  std::vector<std::vector<double>> times(probes.size());
  for (int round = 0; round < rounds; round++) {
    for (std::size_t i = 0; i < probes.size(); i++) times[i].push_back(mean(probes[i]));
  }
  for (std::size_t i = 0; i < probes.size(); i++) {
    std::sort(times[i].begin(), times[i].end());
    // A routine's time is the sum of its steps', slow ones included, which a median would leave
    // out.
    const double sum = std::accumulate(times[i].begin() + 1, times[i].end() - 1, 0.0);
    report(probes[i], sum / (rounds - 2));
  }
}

// The order of the matrices that a probe's operands are blocks of.
constexpr int order = 2400;

// An operand of a probe. Pivots have no columns, and a scalar has no rows either.
struct Block {
  int rows, columns;
  bool dominant, written;  // a dominant diagonal makes a triangle or a symmetric matrix harmless

  // Blocks move from run to run, as a factorization's do. The larger one is, the more places it
  // visits, so that only small ones stay in the cache.
  std::pair<int, int> top_left(int run) const {
    const int across = order / columns, down = order / rows;
    const int place = run % (1 + rows * columns / 1000);
    return {(dominant ? place : place / across) % down * rows, place % across * columns};
  }

  double entry(int row, int column) const {
    static const std::vector<double> noise = [] {
      std::mt19937 random;
      std::vector<double> small(8192);
      for (double& each : small) each = std::uniform_real_distribution(-1e-4, 1e-4)(random);
      return small;
    }();
    return dominant && row == column ? 1 : noise[unsigned(row + 37 * column) % 8192];
  }
};

// What a probe runs on.
struct Stage {
  int workers;  // the threads, or the rows of the grid
  int block;    // the main block size
  std::vector<Block> operands;
};

// The row that a row is swapped with. It mostly lies far down, as on random data.
inline int pivot_row(int row, int rows) { return row + row * 389 % (rows - row); }

// A target's blocks put back what the last run wrote, and move on.
template <class Blocks, class Call>
Probe probe(Blocks& blocks, const std::string& name, const std::map<std::string, double>& counts,
            const Stage& stage, Call call) {
  const auto run = [name, call] {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
    } else if (const int status = call()) {
      stop(refused, "the probe " + name + " ended with status " + std::to_string(status));
    }
  };
  return {name, counts, run, [&blocks, stage, runs = 0]() mutable { blocks.move(stage, runs++); }};
}

}  // namespace harness
