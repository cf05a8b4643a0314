// The same as root_threads.c, on a grid.
#include "root.hpp"

int main(int argc, char** argv) {
  const El::Environment environment(argc, argv);
  const El::Grid grid(El::mpi::COMM_WORLD);
  const int n = 300;
  El::DistMatrix<double> U(grid);
  El::Zeros(U, n, n);
  for (int at = 0; at < n * n; at++) U.Set(at % n, at / n, at / n - at % n + 1);
  dxter::triangular_root(U);
  int wrong = 0;
  for (int j = 0; j < U.LocalWidth(); j++) {
    for (int i = 0; i < U.LocalHeight(); i++)
      wrong |= U.GlobalRow(i) <= U.GlobalCol(j) && !(std::abs(U.GetLocal(i, j) - 1) < 1e-9);
  }
  return wrong;
}
