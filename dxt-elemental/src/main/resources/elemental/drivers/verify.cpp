// Runs the generated function against LAPACK, on the grid whose height is the argument.
#include "operands.hpp"

namespace {

template <class T>
void verify(const harness::Library& lapack, const El::Grid& grid, int b, int large,
            std::size_t most_cases, harness::Tally& tally) {
  El::SetBlocksize(b);
  for (const harness::Case& c :
       harness::cases(describe(), {0, 1, b - 1, b, b + 1, large}, most_cases)) {
    const harness::Problem<T> start(describe(), c);
    harness::Problem<T> expected = start;
    const bool definite = harness::solve(lapack, expected) == 0;
    Operands<T> operands(start, grid);
    std::string difference;
    try {
      generated(operands);
      difference = definite ? operands.difference(expected) : "an indefinite matrix is accepted";
    } catch (const El::NonHPDMatrixException&) {
      difference = definite ? "a definite matrix is refused" : "";
    }
    const bool right = on_all_ranks(difference.empty());
    tally.add(start,
              right || !difference.empty() ? difference : "an entry on another rank is wrong");
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_ranks(argc, argv, [&](int) {
    const harness::Library lapack = harness::system_lapack();
    const El::Grid grid(El::mpi::COMM_WORLD, std::atoi(argv[1]));
    harness::Tally tally;
    harness::for_each_type([&](auto zero) {
      // A block size coprime to the grid's sides starts the blocks on every process in turn.
      verify<decltype(zero)>(lapack, grid, 5, 38, 216, tally);
      verify<decltype(zero)>(lapack, grid, 128, 301, 24, tally);
    });
    tally.report("grid " + std::to_string(grid.Height()) + "x" + std::to_string(grid.Width()));
  });
}
