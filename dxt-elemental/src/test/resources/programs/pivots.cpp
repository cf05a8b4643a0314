// Permutes rows, factors panels and meets bad pivots, on every grid of 6 ranks.
#include "checks.hpp"

extern "C" {
void dgetrf_(const int*, const int*, double*, const int*, int*, int*);
void cgetrf_(const int*, const int*, Complex<float>*, const int*, int*, int*);
}

template <Dist U, Dist V>
void permute(const Grid& g) {
  const int m = 17, offset = 3;
  DistPermutation P(g), Q(g);
  P.MakeIdentity(m);
  P.ReserveSwaps(m);
  Q.MakeIdentity(m - 4);
  std::vector<int> rows(m);
  for (int i = 0; i < m; i++) rows[i] = i;
  for (int i = 0; i < 9; i++) {
    P.Swap(i, 5 * i % m);
    std::swap(rows[i], rows[5 * i % m]);
  }
  for (int i = 0; i < 6; i++) {
    Q.Swap(i, 7 * i % 11);
    std::swap(rows[2 + i], rows[2 + 7 * i % 11]);
  }
  P.SwapSequence(Q, 2);
  for (int i = 0; i < m; i++) CHECK(P.Preimage(i) == rows[i] && P.Image(rows[i]) == i);

  const auto label = [](int i, int j) { return 100.0 * i + j; };
  DistMatrix<double, U, V> whole(m + 6, 5, g);
  fill(whole, label);
  auto A = whole(IR(1, END), IR(1, END));
  Statistics().wordsSent = 0;
  P.PermuteRows(A, offset);
  CHECK(holds(whole, [&](int i, int j) {
    return label(j > 0 && i >= 4 && i < m + 4 ? rows[i - 4] + 4 : i, j);
  }));
  int leaving = 0;
  const auto mine = [&](int i) { return (i + offset) % A.ColStride() == A.ColShift(); };
  for (int i = 0; i < m; i++) leaving += mine(rows[i]) && !mine(i);
  CHECK(Statistics().wordsSent == leaving * A.LocalWidth());
  P.InversePermuteRows(A, offset);
  CHECK(holds(whole, label));
  CHECK(refuses([&] { P.PermuteRows(A, 6); }) && refuses([&] { P.Swap(0, m); }));
  CHECK(refuses([&] { Q.SwapSequence(P); }));
}

template <typename T, typename Getrf, typename Entry>
void factor(const Grid& g, int m, int n, Getrf getrf, Entry entry) {
  const int ldim = std::max(m, 1);
  std::vector<T> expected(ldim * n);
  for (int at = 0; at < m * n; at++) expected[at] = entry(at % m, at / m);
  std::vector<int> pivots(n);
  int info;
  getrf(&m, &n, expected.data(), &ldim, pivots.data(), &info);
  DistPermutation P(g), theirs(g);
  theirs.MakeIdentity(m);
  for (int j = 0; j < n; j++) theirs.Swap(j, pivots[j] - 1);

  DistMatrix<T> whole(m + 1, n + 2, g);
  auto A = whole(IR(1, END), IR(2, END));
  fill(A, entry);
  LU(A, P);
  CHECK(P.Height() == m);
  for (int i = 0; i < m; i++) CHECK(P.Preimage(i) == theirs.Preimage(i));
  for (int j = 0; j < A.LocalWidth(); j++) {
    for (int i = 0; i < A.LocalHeight(); i++) {
      const T error = A.GetLocal(i, j) - expected[A.GlobalRow(i) + A.GlobalCol(j) * ldim];
      CHECK(std::abs(error) < 1000 * std::numeric_limits<Base<T>>::epsilon());
    }
  }
}

template <typename Error, typename Action>
bool failsAt(int position, Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.Position() == position &&
           std::string(error.what()).find("row " + std::to_string(position)) != std::string::npos;
  }
  return false;
}

void errors(const Grid& g) {
  using Singular = SingularMatrixException;
  DistMatrix<double> whole(g);
  Zeros(whole, 60, 60);
  auto A = whole(IR(7, END), IR(7, END));
  FillDiagonal(A, 1.0);
  A.Set(31, 31, 0);
  DistMatrix<double, STAR, STAR> block(g), other(g);
  DistMatrix<double, STAR, VR> B(g);
  DistPermutation P(g);
  Zeros(other, 30, 30);
  Zeros(B, 30, 1);
  {
    const Origins origins{&A, &other, &A};
    auto A11 = A(IR(10, 40), IR(10, 40)), panel = A(IR(10, END), IR(10, 40));
    CHECK(failsAt<NonHPDMatrixException>(31, [&] { Cholesky(UPPER, block = A11); }));
    CHECK(failsAt<Singular>(31, [&] { LU(block = A11); }));
    CHECK(failsAt<Singular>(31, [&] { LU(panel, P); }));
    CHECK(failsAt<Singular>(31, [&] { LocalTriangularInverse(LOWER, NON_UNIT, block = A11); }));
    CHECK(failsAt<Singular>(31, [&] { TwoSidedTrsm(LOWER, NON_UNIT, other, block); }));
    Transpose(A11, B);
    block = B;
    Zeros(B, 30, 1);
    CHECK(failsAt<Singular>(
        31, [&] { LocalTrsm(LEFT, UPPER, NORMAL, NON_UNIT, 1.0, block, B, true); }));
    LocalTrsm(LEFT, UPPER, NORMAL, UNIT, 1.0, block, B, true);
    LocalTriangularInverse(LOWER, UNIT, block);
  }
  // Positions count from the corner of the whole matrix again.
  auto A11 = A(IR(10, 40), IR(10, 40)), panel = A(IR(10, END), IR(10, 40));
  A.Set(31, 31, 1);
  A.Set(25, 12, std::numeric_limits<double>::quiet_NaN());
  CHECK(failsAt<NonHPDMatrixException>(32, [&] { Cholesky(LOWER, block = A11); }));
  // NaN is no error in LU, but the ranks must still agree on the pivots.
  fill(panel, noise<double>);
  A.Set(45, 12, std::numeric_limits<double>::quiet_NaN());
  LU(panel, P);
  for (int i = 0; i < P.Height(); i++) {
    int row = P.Preimage(i);
    MPI_Bcast(&row, 1, MPI_INT, 0, MPI_COMM_WORLD);
    CHECK(row == P.Preimage(i));
  }
  auto wide = A(IR(0, 2), ALL);
  CHECK(refuses([&] { LU(wide, P); }));
}

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  for (int height : {1, 2, 3, 6}) {
    const Grid g(mpi::COMM_WORLD, height);
    permute<MC, MR>(g);
    permute<VR, STAR>(g);
    permute<STAR, VC>(g);
    for (const auto& [m, n] :
         {std::pair(0, 0), {5, 0}, {1, 1}, {4, 3}, {9, 9}, {50, 17}, {131, 70}}) {
      factor<double>(g, m, n, dgetrf_, noise<double>);
      factor<Complex<float>>(g, m, n, cgetrf_, noise<Complex<float>>);
    }
    // Each column ties between several rows, on several ranks.
    factor<double>(g, 40, 5, dgetrf_, [](int i, int j) {
      return i > 2 * j && i % 5 == j ? (i % 2 ? 2.0 : -2.0) : 0.0;
    });
    errors(g);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (Grid().Rank() == 0) std::puts("passed");
}
