// Calls a routine on matrices that live in the caller's own memory. The argument is the number of
// rows of the process grid.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "dxter.hpp"

// A positive definite matrix. The process in grid row s and column t holds the rows s, s + r, ...
// and the columns t, t + c, ..., stored by columns.
struct Sample {
  std::vector<double> entries;
  El::DistMatrix<double> matrix;

  Sample(int n, const El::Grid& grid) : matrix(grid) {
    for (int j = grid.Col(); j < n; j += grid.Width()) {
      for (int i = grid.Row(); i < n; i += grid.Height()) entries.push_back(i == j ? 4 : 1.0 / n);
    }
    const int rows = (n - grid.Row() + grid.Height() - 1) / grid.Height();
    matrix.Attach(n, n, grid, 0, 0, entries.data(), std::max(rows, 1));
  }
};

void report(const char* routine, const El::DistMatrix<double>& result) {
  const double corner = result.Get(0, 0);
  if (result.Grid().Rank() == 0) std::printf("%s: the result starts with %g\n", routine, corner);
}

int main(int argc, char** argv) {
  El::Environment environment(argc, argv);
  const El::Grid grid(El::mpi::COMM_WORLD, argc > 1 ? std::atoi(argv[1]) : 1);
  const int n = 300;
  // GENERATED
}
