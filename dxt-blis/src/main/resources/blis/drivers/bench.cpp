// Races the generated function against threaded libraries. The environment sets the thread
// count and may name a built library to race instead.
#include <thread>

#include "operands.hpp"
#include "probe_table.hpp"
#include "race.hpp"

namespace {

// OpenMP's threads spin for a while after a call, and would slow whoever runs next.
double after_a_pause(const std::function<void()>& reset, const std::function<void()>& run) {
  if (std::atoi(std::getenv("DXT_NUM_THREADS")) > 1)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return harness::by_turns([](double seconds) { return seconds; })(reset, run);
}

// The clock is too coarse for one tiny call, so a batch of about so many bytes is timed at once.
constexpr double batch_bytes = 16384;

template <class T>
void race(const harness::Request& request) {
  const std::vector<Routine<T>> candidates = request.candidates(all_routines<T>());
  const Routine<T>& routine = candidates.front();
  request.require_room<T>(routine.seed, 3);
  const harness::Problem<T> start = harness::race_data<T>(routine, request.shape);
  const harness::Problem<T> expected = harness::expected_results(routine, start);
  const double copies = std::clamp(batch_bytes / request.bytes_of<T>(routine.seed), 1.0, 64.0);
  std::vector<harness::Problem<T>> batch(std::size_t(copies), start);

  const std::string threads = std::getenv("DXT_NUM_THREADS"), setting = "threads=" + threads;
  const auto reset = [&] {
    for (auto& work : batch) work.operands = start.operands;
  };
  const auto right = [&] { return expected.difference(batch.back()).empty(); };
  std::vector<harness::Contender> contenders;
  for (const Routine<T>& each : candidates) {
    const auto run = [&] {
      for (auto& work : batch) run_generated(each, work);
    };
    const auto agrees = [&](harness::Problem<T> work, const harness::Problem<T>& results) {
      run_generated(each, work);
      return results.difference(work).empty();
    };
    const auto checked = [&, agrees] {
      return each.reference ? right() : harness::passes_recorded<T>(each, agrees);
    };
    contenders.push_back(
        {harness::candidate(contenders.size()), setting, reset, run, checked, !contenders.empty()});
  }

  const harness::Peers usual{{"OpenBLAS", {"libopenblas.so.0"}}, {"BLIS", {"libblis.so.4"}}};
  const auto trial = [&](const harness::Library& library) {
    for (auto& work : batch) harness::solve(routine, library, work);
  };
  if (const char* built = std::getenv("DXT_LIBRARY")) {
    try {
      const harness::Library library(built, {built}, RTLD_DEEPBIND);
      trial(library);
      contenders[0].run = [=] { trial(library); };
    } catch (const harness::Absent& absent) {
      harness::stop(harness::refused, std::string("--library ") + absent.what());
    }
  }
  const std::vector<harness::Library> peers =
      harness::peers_of(routine, usual, request, RTLD_DEEPBIND, trial);
  for (const harness::Library& peer : peers) {
    const std::string kernels = peer.kernels().empty() ? "" : " kernels=" + peer.kernels();
    contenders.push_back({peer.name(), setting + kernels, reset, [&] { trial(peer); }, right});
  }
  for (harness::Contender& each : contenders) each.calls = int(batch.size());
  probing::Blocks blocks;
  std::optional<harness::Probe> yardstick;
  if (request.paced) yardstick = probes(blocks).front();
  harness::race(contenders, request.rounds, yardstick, after_a_pause);
}

}  // namespace

int main(int argc, char** argv) {
  const harness::Request request(all_routines<harness::Type>(), argc, argv);
  dxt_set_block_sizes(0, request.block, 0);
  race<harness::Type>(request);
}
