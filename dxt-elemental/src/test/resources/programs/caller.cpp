// Calls a generated library on a prime number of ranks: which winner runs, and in what workspace.
#include "checks.hpp"

#include "dxter.hpp"

DistMatrix<double> sample(int m, int n, const Grid& g) {
  DistMatrix<double> A(m, n, g);
  for (int j = 0; j < A.LocalWidth(); j++) {
    for (int i = 0; i < A.LocalHeight(); i++)
      A.SetLocal(i, j, A.GlobalRow(i) == A.GlobalCol(j) ? 4 : 1.0 / m);
  }
  return A;
}

template <typename Call>
double words(Call call) {
  Statistics().wordsSent = 0;
  call();
  return double(Statistics().wordsSent);
}

template <typename Call>
double workspace(Call call) {
  const auto before = Statistics().peakWorkspaceBytes = Statistics().workspaceBytes;
  call();
  return double(Statistics().peakWorkspaceBytes - before) / sizeof(double);
}

// With a narrow C, moving A would cost far more than keeping it still.
void choosesByShape(const Grid& g) {
  const DistMatrix<double> A = sample(800, 800, g), B = sample(800, 8, g);
  DistMatrix<double> C = sample(800, 8, g);
  const double chosen = words([&] { dxter::gemm_nn(1.0, A, B, 0.0, C); });
  CHECK(10 * chosen < words([&] { dxter::shapes::gemm_nn_1(1.0, A, B, 0.0, C); }));
}

// A panel is a block of whole rows or columns, as a process that gathers it holds it.
void needsFewPanels(const Grid& g) {
  const int m = 200, wide = 20000, n = 400, nb = Blocksize();
  const DistMatrix<double> L = sample(m, m, g);
  DistMatrix<double> B = sample(m, wide, g), A = sample(n, n, g);
  const double panel = double(nb) * (wide / g.Width() + m / g.Height());
  CHECK(workspace([&] { dxter::trsm_lln(NON_UNIT, 1.0, L, B); }) < 3 * panel);
  CHECK(workspace([&] { dxter::trmm_lln(NON_UNIT, 1.0, L, B); }) < 3 * panel);
  CHECK(workspace([&] { dxter::spd_inv_l(A); }) < 6 * nb * n);
  CHECK(workspace([&] { DistMatrix<double, STAR, STAR> whole(B); }) > 3 * panel);
  DistPermutation P(g);
  CHECK(workspace([&] { dxter::lu(A, P); }) < 6 * nb * n);
}

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid row(mpi::COMM_WORLD, 1), column(mpi::COMM_WORLD, 5);
  SetBlocksize(16);
  choosesByShape(row);
  needsFewPanels(row);
  needsFewPanels(column);
  MPI_Barrier(MPI_COMM_WORLD);
  if (row.Rank() == 0) std::puts("passed");
}
