// A race on a made-up machine, on which work takes twice as long in every other spell of
// 19 timings. Each piece of work says how long it would take at full rate.
#include "rounds.hpp"

int main(int, char** argv) {
  double work = 0;
  int timings = 0;
  const harness::Timer time = [&](const auto&, const auto& run) {
    run();
    return work * (timings++ / 19 % 2 == 0 ? 1 : 2);
  };
  std::vector<harness::Contender> contenders;
  for (const auto& [name, seconds] : {std::pair{"dxter", 1.0},
                                      {"dxter 2", 0.5},
                                      {"dxter 3", 1.02},
                                      {"dxter 4", 2.0},
                                      {"peer", 3.0}}) {
    contenders.push_back({name, "any", [] {}, [&work, seconds = seconds] { work = seconds; },
                          [] { return true; }, std::strchr(name, ' ') != nullptr});
  }
  std::optional<harness::Probe> yardstick;
  if (std::atoi(argv[1]))
    yardstick = {"yardstick", {{"flop", 6e7}, {"per_update", 1e7}}, [&] { work = 0.01; }};
  harness::race(contenders, 21, yardstick, time);
}
