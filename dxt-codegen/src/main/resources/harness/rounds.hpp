// Times contenders in turn, so that the machine's noise falls on all of them alike.
#pragma once

#include <optional>

#include "probes.hpp"

namespace harness {

struct Contender {
  std::string name, setting;
  std::function<void()> reset, run;
  std::function<bool()> right;
  bool runner_up = false;
  int block = 0;  // the main block size, if the setting has its own
  int calls = 1;  // in one run
};

// The seconds of one call of `run`, which follows a call of `reset`.
using Timer =
    std::function<double(const std::function<void()>& reset, const std::function<void()>& run)>;

inline double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

// A turn takes up to 200 calls, until 25 ms have passed. It counts with their median, so short
// calls are timed on processors that are awake. `agree` gives every process the largest of their
// numbers.
inline Timer by_turns(const std::function<double(double)>& agree) {
  return [agree](const std::function<void()>& reset, const std::function<void()>& run) {
    const auto since = [&](std::chrono::steady_clock::time_point start) {
      return agree(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    };
    std::vector<double> times;
    const auto first = std::chrono::steady_clock::now();
    do {
      reset();
      agree(0);
      const auto start = std::chrono::steady_clock::now();
      run();
      times.push_back(since(start));
    } while (times.size() < 200 && since(first) < 0.025);
    return median(times);
  };
}

// Whether a contender is a runner-up whose best turn is far behind the winner's usual one. That
// could be luck after few rounds, so the margin starts wide.
inline bool has_lost(const std::vector<Contender>& contenders,
                     const std::vector<std::vector<double>>& times, std::size_t i) {
  const double rounds = times[i].size();
  if (!contenders[i].runner_up || rounds < 5) return false;
  const double best = *std::min_element(times[i].begin(), times[i].end());
  for (std::size_t j = 0; j < contenders.size(); j++) {
    if (contenders[j].name == contenders[0].name && best > (1.05 + 1 / rounds) * median(times[j]))
      return true;
  }
  return false;
}

// One round warms up and has its results compared. Each later one starts with another contender.
//
// A shared machine's rate can halve for seconds. A yardstick, timed before and after each turn,
// shows the rate of the moment, and the turn's time is scaled to the mean rate of the race.
inline void race(const std::vector<Contender>& contenders, int rounds,
                 const std::optional<Probe>& yardstick, const Timer& time) {
  std::vector<std::string> lines;
  for (const Contender& contender : contenders) {
    contender.reset();
    contender.run();
    say("block\t" + contender.setting + "\t" + std::to_string(contender.block));
    lines.push_back("times\t" + contender.name + "\t" + contender.setting +
                    (contender.right() ? "\tright" : "\twrong"));
  }
  const auto unit = [&] { return yardstick ? time(yardstick->before, yardstick->run) : 1.0; };
  std::vector<double> units{unit()};
  std::vector<std::vector<double>> times(contenders.size());
  std::vector<std::size_t> running(contenders.size());
  std::iota(running.begin(), running.end(), 0);
  for (int round = 0; round < rounds; round++) {
    for (std::size_t turn = 0; turn < running.size(); turn++) {
      const std::size_t i = running[(round + turn) % running.size()];
      const double before = units.back(), seconds = time(contenders[i].reset, contenders[i].run);
      units.push_back(unit());
      times[i].push_back(2 * seconds / contenders[i].calls / (before + units.back()));
    }
    const auto lost = [&](std::size_t i) { return has_lost(contenders, times, i); };
    running.erase(std::remove_if(running.begin(), running.end(), lost), running.end());
  }
  const double mean = std::accumulate(units.begin(), units.end(), 0.0) / units.size();
  for (std::size_t i = 0; i < lines.size(); i++) {
    for (double each : times[i]) lines[i] += field(each * mean);
    say(lines[i]);
  }
  if (yardstick) report(*yardstick, mean);
}

}  // namespace harness
