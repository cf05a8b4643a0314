// Races the generated function against threaded libraries. The environment sets the thread count.
#include "operands.hpp"
#include "race.hpp"

namespace {

template <class T>
void race(const harness::Request& request) {
  const Routine<T>& routine = all_routines<T>().front();
  request.require_room<T>(routine.seed, 3);
  const harness::Problem<T> start(routine.seed, request.shape);
  harness::Problem<T> expected = start, work = start;
  harness::solve(routine, harness::system_lapack(), expected);

  const std::string setting = std::string("threads=") + std::getenv("DXT_NUM_THREADS");
  const auto reset = [&] { work.operands = start.operands; };
  const auto right = [&] { return expected.difference(work).empty(); };
  std::vector<harness::Contender> contenders{
      {"dxter", setting, reset, [&] { run_generated(routine, work); }, right}};

  // This program holds BLIS, so a peer must be made to call its own BLAS and not that one.
  const harness::Peers usual{{"OpenBLAS", {"libopenblas.so.0"}}, {"BLIS", {"libblis.so.4"}}};
  const auto trial = [&](const harness::Library& library) {
    harness::solve(routine, library, work);
  };
  const std::vector<harness::Library> peers =
      harness::load_peers(usual, request, RTLD_DEEPBIND, trial);
  for (const harness::Library& peer : peers) {
    contenders.push_back({peer.name(), setting, reset, [&] { trial(peer); }, right});
  }
  harness::race(contenders, request.rounds, [] {});
}

}  // namespace

int main(int argc, char** argv) {
  const harness::Request request(all_routines<double>().front().seed, argc, argv);
  dxt_set_block_sizes(0, request.block, 0);
  harness::for_type(request.type, [&](auto zero) { race<decltype(zero)>(request); });
}
