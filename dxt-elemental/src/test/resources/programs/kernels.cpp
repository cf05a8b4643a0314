// Checks local computation against plain products. What must not be touched holds NaN.
#include "checks.hpp"

template <typename T>
struct Checks {
  using Whole = DistMatrix<T, STAR, STAR>;
  const Grid& g;
  const int n;
  const UpperOrLower uplo;
  const T nan = T(std::numeric_limits<Base<T>>::quiet_NaN()), alpha = noise<T>(-1, 0);

  template <typename Entry>
  Whole make(int height, int width, Entry entry) const {
    Whole A(height, width, g);
    fill(A, entry);
    return A;
  }
  Whole product(Orientation oA, const Whole& A, Orientation oB, const Whole& B) const {
    Whole C(g);
    LocalGemm(oA, oB, T(1), A, B, C);
    return C;
  }
  bool stored(int i, int j, UnitOrNonUnit diag) const {
    return i == j ? diag == NON_UNIT : (i > j) == (uplo == LOWER);
  }
  Whole triangular(UnitOrNonUnit diag) const {
    Whole A = make(
        n, n, [&](int i, int j) { return i == j ? noise<T>(i, j) + T(3) : noise<T>(i, j) / T(n); });
    MakeTrapezoidal(uplo, A);
    if (diag == UNIT) FillDiagonal(A, T(1));
    return A;
  }
  Whole hermitian() const {
    return make(n, n, [](int i, int j) { return noise<T>(i, j) + Conj(noise<T>(j, i)); });
  }
  Whole masked(const Whole& A, UnitOrNonUnit diag = NON_UNIT) const {
    return make(n, n, [&](int i, int j) { return stored(i, j, diag) ? A.GetLocal(i, j) : nan; });
  }
  bool near(const Whole& A, const Whole& B) const {
    const Base<T> tolerance = 500 * std::numeric_limits<Base<T>>::epsilon();
    for (int j = 0; j < A.Width(); j++) {
      for (int i = 0; i < A.Height(); i++) {
        const T a = A.GetLocal(i, j), b = B.GetLocal(i, j);
        if (b != b ? a == a : !(std::norm(a - b) <= tolerance * tolerance)) return false;
      }
    }
    return true;
  }

  void solves(UnitOrNonUnit diag) const {
    const Whole L = triangular(diag), given = masked(L, diag);
    for (LeftOrRight side : {LEFT, RIGHT}) {
      for (Orientation o : {NORMAL, TRANSPOSE, ADJOINT}) {
        Whole X = side == LEFT ? make(n, 9, noise<T>) : make(9, n, noise<T>), Y = X;
        Whole B = side == LEFT ? product(o, L, NORMAL, X) : product(NORMAL, X, o, L);
        LocalTrmm(side, uplo, o, diag, T(1), given, Y);
        CHECK(near(Y, B));
        LocalTrsm(side, uplo, o, diag, alpha, given, B, true);
        Scale(alpha, X);
        CHECK(near(B, X));
        fill(B, [&](int, int) { return nan; });
        LocalTrsm(side, uplo, o, diag, T(0), given, B, true);
        CHECK(near(B, make(B.Height(), B.Width(), [](int, int) { return T(0); })));
      }
    }
    Whole inverse = given, expected = make(n, n, [](int i, int j) { return T(i == j); });
    LocalTriangularInverse(uplo, diag, inverse);
    LocalTrsm(LEFT, uplo, NORMAL, diag, T(1), given, expected);
    CHECK(near(inverse, masked(expected, diag)));
  }

  void twoSided(UnitOrNonUnit diag) const {
    const Whole L = triangular(diag), given = masked(L, diag), H = hermitian();
    const Whole inner = product(NORMAL, product(ADJOINT, L, NORMAL, H), NORMAL, L),
                outer = product(NORMAL, product(NORMAL, L, NORMAL, H), ADJOINT, L);
    Whole A = masked(H), B = masked(uplo == LOWER ? outer : inner);
    TwoSidedTrmm(uplo, diag, A.Matrix(), given.LockedMatrix());
    CHECK(near(A, masked(uplo == LOWER ? inner : outer)));
    TwoSidedTrsm(uplo, diag, B, given);
    CHECK(near(B, masked(H)));
  }

  void factorizations() const {
    Whole L = triangular(NON_UNIT);
    Whole A = masked(L);
    Trtrmm(uplo, A, true);
    CHECK(near(A, masked(uplo == LOWER ? product(ADJOINT, L, NORMAL, L)
                                       : product(NORMAL, L, ADJOINT, L))));
    FillDiagonal(L, T(2));
    A = masked(uplo == LOWER ? product(NORMAL, L, ADJOINT, L) : product(ADJOINT, L, NORMAL, L));
    Cholesky(uplo, A);
    CHECK(near(A, masked(L)));

    const Whole lower = Checks{g, n, LOWER}.triangular(UNIT),
                upper = Checks{g, n, UPPER}.triangular(NON_UNIT);
    A = product(NORMAL, lower, NORMAL, upper);
    LU(A);
    CHECK(
        near(A, make(n, n, [&](int i, int j) { return (i > j ? lower : upper).GetLocal(i, j); })));
  }

  void updates() const {
    const Whole X = make(n, 5, noise<T>),
                Y = make(n, 5, [](int i, int j) { return noise<T>(j, i); }), H = hermitian();
    Whole Z(n, 5, g);
    Hemm(LEFT, uplo, T(1), masked(H).LockedMatrix(), X.LockedMatrix(), T(0), Z.Matrix());
    CHECK(near(Z, product(NORMAL, H, NORMAL, X)));

    DistMatrix<T> whole(n + 1, n + 2, g);
    auto E = whole(IR(1, END), IR(2, END));
    DistMatrix<T, MC, STAR> A(g);
    DistMatrix<T, MR, STAR> B(g);
    DistMatrix<T, STAR, MC> C(g);
    DistMatrix<T, STAR, MR> D(g);
    for (ElementalMatrix<T>* factor : std::initializer_list<ElementalMatrix<T>*>{&A, &B, &C, &D})
      factor->AlignWith(E);
    A = X;
    B = Y;
    Transpose(Y, C);
    Adjoint(X, D);
    Whole sum = H;
    E = masked(H);
    LocalTrr2k(uplo, NORMAL, ADJOINT, TRANSPOSE, NORMAL, alpha, A, B, T(2), C, D, T(3), E);
    LocalGemm(NORMAL, ADJOINT, alpha, X, Y, T(3), sum);
    LocalGemm(NORMAL, ADJOINT, T(2), Y, X, T(1), sum);
    CHECK(near(E, masked(sum)));
    ScaleTrapezoid(nan, uplo, E);
    LocalTrrk(uplo, T(1), A, D, T(0), E);
    CHECK(near(E, masked(product(NORMAL, X, ADJOINT, X))));
    ScaleTrapezoid(nan, uplo, E);
    ScaleTrapezoid(T(0), uplo, E);
    AxpyTrapezoid(uplo, T(1), H, E);
    CHECK(near(E, masked(H)));
    MakeTrapezoidal(uplo, E, uplo == LOWER ? -1 : 1);
    CHECK(near(
        E, make(n, n, [&](int i, int j) { return stored(i, j, UNIT) ? H.GetLocal(i, j) : T(0); })));
  }

  // The ranks share the work on whole matrices, each on a grid of its own.
  void run() const {
    const Grid own(MPI_COMM_SELF);
    const Checks alone{own, n, uplo};
    if (g.Rank() < 2) alone.solves(g.Rank() == 0 ? UNIT : NON_UNIT);
    if (g.Rank() / 2 == 1) alone.twoSided(g.Rank() == 2 ? UNIT : NON_UNIT);
    if (g.Rank() == 4) alone.factorizations();
    updates();
  }
};

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid g(mpi::COMM_WORLD, 2);
  for (int n : {0, 1, 7, 37, 139}) {
    for (UpperOrLower uplo : {LOWER, UPPER}) {
      Checks<float>{g, n, uplo}.run();
      Checks<double>{g, n, uplo}.run();
      Checks<Complex<float>>{g, n, uplo}.run();
      Checks<Complex<double>>{g, n, uplo}.run();
    }
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (g.Rank() == 0) std::puts("passed");
}
