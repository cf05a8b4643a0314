// Runs each generated function against LAPACK, on the grid whose height is the argument.
#include "operands.hpp"
#include "recorded.hpp"

namespace {

#ifdef DXTER_EL_HPP
constexpr bool positions = true;
const std::string implementation = "";

template <class Error>
int position(const Error& error) {
  return error.Position() + 1;
}
#else
// Elemental's errors carry no position, and only some of its routines look for a zero.
constexpr bool positions = false;
const std::string implementation = " on Elemental " EL_VERSION_MAJOR "." EL_VERSION_MINOR;

int position(const std::exception&) { return -1; }
#endif

template <class T>
using Routine = harness::Routine<T, harness::Lapack<T>, Operands<T>>;

// Empty if this rank ends as LAPACK does: with the same entries, or failing at the same position.
template <class T>
std::string run(const Routine<T>& routine, const El::Grid& grid, const harness::Problem<T>& start,
                const harness::Expectation<T>& expected) {
  const int wanted = expected.info;
  Operands<T> operands(start, grid);
  int info = 0;
  try {
    routine.generated(operands);
  } catch (const El::NonHPDMatrixException& error) {
    info = position(error);
  } catch (const El::SingularMatrixException& error) {
    info = position(error);
  }
  if (positions ? info != wanted : (info == 0) != (wanted == 0)) {
    return "it fails at pivot " + std::to_string(info) + ", and LAPACK at " +
           std::to_string(wanted);
  }
  return info == 0 ? operands.difference(expected.results) : "";
}

template <class T>
void verify(const Routine<T>& routine, const El::Grid& grid, int b, int large,
            std::size_t most_cases, harness::Tally& tally) {
  El::SetBlocksize(b);
  const auto compare = [&](const harness::Problem<T>& start,
                           const harness::Expectation<T>& expected) {
    if (!on_all_ranks(expected.sound)) return;
    const std::string difference = run(routine, grid, start, expected);
    const bool right = on_all_ranks(difference.empty());
    tally.add(start, right || !difference.empty() ? difference : "another rank is wrong");
  };
  const std::vector<int> edges{large, 0, 1, b - 1, b, b + 1};
  harness::for_each_case<T>(
      routine, harness::cases(routine.seed, edges, most_cases, tally.count, positions), compare);
}

}  // namespace

int main(int argc, char** argv) {
  return run_ranks(argc, argv, [&](int) {
    const El::Grid grid(El::mpi::COMM_WORLD, argc > 1 ? std::atoi(argv[1]) : 1);
    const auto named = routines<double, harness::Lapack<double>, Operands<double>>();
    std::vector<harness::Tally> tallies(named.size());
    harness::for_each_type([&](auto zero) {
      using T = decltype(zero);
      const auto all = routines<T, harness::Lapack<T>, Operands<T>>();
      const std::size_t crowd = all.size() * all.size();
      for (std::size_t i = 0; i < all.size(); i++) {
        // A block size coprime to the grid's sides starts the blocks on every process in turn. The
        // more routines there are, the fewer cases each gets.
        verify(all[i], grid, 5, 38, std::max<std::size_t>(6, 216 / crowd), tallies[i]);
        verify(all[i], grid, 128, 301, 24 / crowd, tallies[i]);
      }
    });
    for (std::size_t i = 0; i < named.size(); i++) {
      tallies[i].report(named[i].name, name_of(grid) + implementation);
    }
  });
}
