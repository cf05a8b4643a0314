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
  std::function<void(int)> run;          // so many times
  std::function<void()> before = {};     // other work, not timed, that comes before each run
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

// The probes take turns, so that the machine's noise falls on all alike. `agree` gives every
// process the same number.
inline void measure(const std::vector<Probe>& probes, const std::function<double(double)>& agree) {
  const double turn = 0.02;
  // Some two minutes. A shared machine's mean rate over half a minute still moves by 10%.
  const int rounds = 141;
  const auto time = [&](const Probe& probe, int runs) {
    agree(0);
    const auto start = std::chrono::steady_clock::now();
    probe.run(runs);
    return agree(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  };
  const auto per_run = [&](const Probe& probe, int runs) {
    // A run that fills a turn has swept the caches by itself.
    if (!probe.before || runs == 1) return time(probe, runs) / runs;
    const int few = std::min(runs, 5);
    double sum = 0;
    probe.run(1);
    for (int run = 0; run < few; run++) {
      probe.before();
      sum += time(probe, 1);
    }
    return sum / few;
  };
  std::vector<int> runs(probes.size(), 1);
  std::vector<std::vector<double>> times(probes.size());
  for (std::size_t i = 0; i < probes.size(); i++) {
    time(probes[i], 1);
    while (time(probes[i], runs[i]) < turn / 2) runs[i] *= 2;
  }
  for (int round = 0; round < rounds; round++) {
    for (std::size_t i = 0; i < probes.size(); i++) times[i].push_back(per_run(probes[i], runs[i]));
  }
  for (std::size_t i = 0; i < probes.size(); i++) {
    std::sort(times[i].begin(), times[i].end());
    // A routine's time is the sum of its steps', slow ones included, which a median would leave
    // out.
    const double sum = std::accumulate(times[i].begin() + 1, times[i].end() - 1, 0.0);
    report(probes[i], sum / (rounds - 2));
  }
}

// Where a block lies at each turn. Blocks move through a large square matrix, as a factorization's
// do, so that they start cold.
inline std::pair<int, int> top_left(int order, int rows, int columns, int turn) {
  const int across = order / columns, down = order / rows;
  return {turn / across % down * rows, turn % across * columns};
}

// The row that a block's row is swapped with. It lies far down, as on random data.
inline int pivot_row(int row, int block, int rows) { return block + row * 389 % (rows - block); }

inline std::string dimensions(std::initializer_list<int> sizes) {
  std::string text;
  for (int size : sizes) text += (text.empty() ? " " : "x") + std::to_string(size);
  return text;
}

}  // namespace harness
