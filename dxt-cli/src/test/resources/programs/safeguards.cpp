// The cases of safeguards.h on target elemental.
#include "safeguards.h"

#include "copy-inverse.hpp"
#include "from-factor.hpp"
#include "trsm-rlt.hpp"

using Matrix = El::DistMatrix<double>;

static Matrix& filled(Matrix& A, double entry(int, int)) {
  El::Zeros(A, N, N);
  for (int at = 0; at < N * N; at++) A.Set(at % N, at / N, entry(at % N, at / N));
  return A;
}

static int differs(const Matrix& A, double entry(int, int)) {
  El::DistMatrix<double, El::STAR, El::STAR> all(A.Grid());
  all = A;
  int wrong = 0;
  for (int j = 0; j < N; j++)
    for (int i = j; i < N; i++) wrong += all.GetLocal(i, j) != entry(i, j);
  return wrong;
}

int main(int argc, char** argv) {
  const El::Environment environment(argc, argv);
  const El::Grid grid(El::mpi::COMM_WORLD);
  Matrix A(grid), B(grid);
  dxter::copy_inverse(filled(A, triangle), filled(B, triangle));
  const int first = differs(B, inverse);
  dxter::from_factor(filled(A, factor));
  const int second = differs(A, product);
  dxter::trsm_rlt(El::NON_UNIT, ALPHA, filled(A, huge_diagonal), filled(B, right_side));
  const int third = differs(B, solution);
  if (grid.Rank() == 0) report(first, second, third);
}
