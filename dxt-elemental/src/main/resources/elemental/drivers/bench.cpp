// Races the candidates for one seed against ScaLAPACK, each at several block sizes, and on every
// grid unless the environment names one.
#include <optional>

#include "operands.hpp"
#include "probe_table.hpp"
#include "race.hpp"
#include "scalapack.hpp"

namespace {

template <class T>
void race(const harness::Request& request, int ranks) {
  const auto candidates = request.candidates(routines<T, harness::Lapack<T>, Operands<T>>());
  const auto& routine = candidates.front();
  const auto reference = routines<T, BlockCyclic<T>, Operands<T>>().at(request.position).reference;
  request.require_room<T>(routine.seed, 2 * ranks + 2);
  const harness::Problem<T> start = harness::race_data<T>(routine, request.shape);
  const harness::Problem<T> expected = harness::expected_results(routine, start);

  const harness::Problem<T> tiny(routine.seed, harness::plain(routine.seed, 8));
  const auto trial = [&](const harness::Library& library) {
    BlockCyclic<T> calls(library, 1, ranks, 2, tiny);
    reference(calls, tiny);
  };
  const harness::Peers usual{
      {"ScaLAPACK", {"libscalapack.so", "libscalapack-openmpi.so", "libscalapack-openmpi.so.2.2"}}};
  const std::vector<harness::Library> peers = harness::peers_of(routine, usual, request, 0, trial);

  std::deque<El::Grid> grids;
  std::optional<Operands<T>> ours;
  std::optional<BlockCyclic<T>> theirs;
  std::vector<harness::Contender> contenders;
  for (int height = 1; height <= ranks; height++) {
    const char* const only = std::getenv("DXT_GRID_HEIGHT");
    if (ranks % height != 0 || (only && height != std::atoi(only))) continue;
    const El::Grid* grid = &grids.emplace_back(El::mpi::COMM_WORLD, height);
    for (int block : request.block > 0 ? std::vector<int>{request.block}
                                       : std::vector<int>{32, 64, 128, 192, 256}) {
      const std::string setting = "grid=" + std::to_string(height) + "x" +
                                  std::to_string(ranks / height) +
                                  " block=" + std::to_string(block);
      const auto reset = [&, grid, block] {
        El::SetBlocksize(block);
        ours.emplace(start, *grid);
      };
      for (std::size_t i = 0; i < candidates.size(); i++) {
        const auto agrees = [&, grid, i](const harness::Problem<T>& sample,
                                         const harness::Problem<T>& results) {
          Operands<T> small(sample, *grid);
          candidates[i].generated(small);
          return small.difference(results).empty();
        };
        const auto right = [&, agrees] {
          return on_all_ranks(routine.reference ? ours->difference(expected).empty()
                                                : harness::passes_recorded<T>(routine, agrees));
        };
        contenders.push_back({harness::candidate(i), setting, reset,
                              [&, i] { candidates[i].generated(*ours); }, right, i > 0, block});
      }
      for (const harness::Library& peer : peers) {
        contenders.push_back(
            {peer.name(), setting,
             [&, height, block] { theirs.emplace(peer, height, ranks / height, block, start); },
             [&] { reference(*theirs, start); },
             [&] { return on_all_ranks(theirs->agrees(expected)); }});
      }
    }
  }
  probing::Blocks blocks;
  std::optional<harness::Probe> yardstick;
  if (request.paced) yardstick = probes(blocks).front();
  harness::race(contenders, request.rounds, yardstick, harness::by_turns(probing::slowest));
}

}  // namespace

int main(int argc, char** argv) {
  using T = harness::Type;
  const harness::Request request(routines<T, harness::Lapack<T>, Operands<T>>(), argc, argv);
  return run_ranks(argc, argv, [&](int ranks) { race<T>(request, ranks); });
}
