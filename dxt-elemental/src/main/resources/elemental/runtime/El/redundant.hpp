// Operations on a diagonal block, which every process repeats. All of them must call these, and
// all throw or none does.
#ifndef DXTER_EL_REDUNDANT_HPP
#define DXTER_EL_REDUNDANT_HPP

#include <cmath>

#include "local.hpp"

namespace El {
namespace detail {

template <typename T>
Block<T> Square(const Matrix<T>& A) {
  Require(A.Height() == A.Width(), "the matrix must be square");
  return Block(A);
}

template <typename Action>
void ForEachInTriangle(UpperOrLower uplo, Int n, Action action) {
  for (Int j = 0; j < n; j++) {
    for (Int i = uplo == LOWER ? j : 0, end = uplo == LOWER ? n : j + 1; i < end; i++) action(i, j);
  }
}

template <typename T>
void MakeDiagonalReal(Block<T> A) {
  for (Int i = 0; i < A.height; i++) A(i, i) = std::real(A(i, i));
}

// LAPACK's lauum would take the diagonal to be real.
template <typename T>
void SmallSquare(UpperOrLower uplo, const Part<T>& triangle) {
  const Block<T> A = triangle.local.block;
  const Int n = A.height;
  Buffer<T> memory;
  const Block<T> full(memory, n, n);
  std::fill_n(full.data, n * n, T(0));
  ForEachInTriangle(uplo, n, [&](Int i, Int j) { full(i, j) = A(i, j); });
  Trmm(uplo == LOWER ? LEFT : RIGHT, uplo, ADJOINT, NON_UNIT, T(1), A, full);
  ForEachInTriangle(uplo, n, [&](Int i, Int j) { A(i, j) = full(i, j); });
}

// Applies B or its inverse to both sides of a full copy of A. LAPACK's hegst would need a real
// diagonal in B, and write to B.
template <typename T>
void TwoSided(bool solve, UpperOrLower uplo, UnitOrNonUnit diag, Block<T> B, Block<T> A) {
  Require(A.height == B.height, "the operands of a local operation do not conform");
  const Int n = A.height;
  if (Skipped<T>(1.0 * n * n * n)) return;
  Buffer<T> memory;
  // The spare rows keep the entries of a row out of a single cache set.
  const Block<T> full = Block<T>(memory, n + 8, n)(IR(0, n), ALL);
  ForEachInTriangle(uplo, n, [&](Int i, Int j) {
    full(j, i) = Conj(A(i, j));
    full(i, j) = A(i, j);
  });
  MakeDiagonalReal(full);
  const auto apply = [&](auto... arguments) { solve ? Trsm(arguments...) : Trmm(arguments...); };
  const bool plainOnLeft = solve == (uplo == LOWER);
  apply(LEFT, uplo, plainOnLeft ? NORMAL : ADJOINT, diag, T(1), B, full);
  // One triangle of the result depends on only that triangle so far: the lower one in a solve.
  for (Int top = 0; top < n; top += 64) {
    const IR rows(top, std::min(top + 64, n)), cols = solve ? IR(0, rows.end) : IR(top, n);
    apply(RIGHT, uplo, plainOnLeft ? ADJOINT : NORMAL, diag, T(1), B(cols, cols), full(rows, cols));
  }
  MakeDiagonalReal(full);
  ForEachInTriangle(uplo, n,
                    [&](Int i, Int j) { A(i, j) = plainOnLeft ? full(i, j) : Conj(full(j, i)); });
}

template <typename T>
void SmallInverse(UpperOrLower uplo, UnitOrNonUnit diag, const Part<T>& triangle) {
  const Block<T> A = triangle.local.block;
  for (Int count = 0; count < A.height; count++) {
    const Int j = uplo == LOWER ? A.height - 1 - count : count;
    const IR done = uplo == LOWER ? IR(j + 1, A.height) : IR(0, j);
    Unblocked(false, LEFT, uplo, NORMAL, diag, T(-1), A(done, done), A(done, IR(j, j + 1)));
    if (diag == UNIT) continue;
    for (Int i = done.beg; i < done.end; i++) A(i, j) /= A(j, j);
    A(j, j) = T(1) / A(j, j);
  }
}

}  // namespace detail

template <typename T>
void Cholesky(UpperOrLower uplo, DistMatrix<T, STAR, STAR>& A) {
  const detail::Block<T> a = detail::Square(A.Matrix());
  if (a.Empty()) return;
  int info = 0;
  if (detail::Skipped<T>(std::pow(a.height, 3) / 3))
    return detail::AgreeOnFactors<NonHPDMatrixException>(A, detail::noBadPivot);
  detail::blas::Potrf(detail::blas::Flag(uplo), &a.height, a.data, &a.ldim, &info);
  // OpenBLAS takes NaN for a positive pivot.
  Int verdict = detail::noBadPivot;
  for (Int i = a.height; i-- > 0;) {
    if (i + 1 == info || std::isnan(std::real(a(i, i)))) verdict = i;
  }
  detail::AgreeOnFactors<NonHPDMatrixException>(A, verdict);
}

template <typename T>
void LocalTriangularInverse(UpperOrLower uplo, UnitOrNonUnit diag, DistMatrix<T, STAR, STAR>& A) {
  const detail::Block<T> a = detail::Square(A.Matrix());
  detail::RequireInvertible(diag, A);
  if (!detail::Skipped<T>(std::pow(a.height, 3) / 3))
    (uplo == LOWER ? detail::invert_l<T> : detail::invert_u<T>)(diag, detail::Part(a));
  detail::Agree(A);
}

// One triangle of L' * L, or of U * U'.
template <typename T>
void Trtrmm(UpperOrLower uplo, DistMatrix<T, STAR, STAR>& A, bool conjugate = false) {
  const detail::Block<T> a = detail::Square(A.Matrix());
  detail::Require(conjugate || !detail::isComplex<T>,
                  "Trtrmm takes only a complex triangle's adjoint");
  if (detail::Skipped<T>(std::pow(a.height, 3) / 3)) return;
  (uplo == LOWER ? detail::square_l<T> : detail::square_u<T>)(detail::Part(a));
  detail::MakeDiagonalReal(a);
}

// One triangle of A := L' * A * L, or of U * A * U', where A is Hermitian and B holds L or U.
template <typename T>
void TwoSidedTrmm(UpperOrLower uplo, UnitOrNonUnit diag, Matrix<T>& A, const Matrix<T>& B) {
  detail::TwoSided(false, uplo, diag, detail::Square(B), detail::Square(A));
}

// Likewise A := inv(L) * A * inv(L)', or inv(U)' * A * inv(U).
template <typename T>
void TwoSidedTrsm(UpperOrLower uplo, UnitOrNonUnit diag, Matrix<T>& A, const Matrix<T>& B) {
  detail::TwoSided(true, uplo, diag, detail::Square(B), detail::Square(A));
}

template <typename T>
void TwoSidedTrsm(UpperOrLower uplo, UnitOrNonUnit diag, DistMatrix<T, STAR, STAR>& A,
                  const DistMatrix<T, STAR, STAR>& B) {
  detail::RequireSide(LEFT, B, A);
  detail::RequireInvertible(diag, B);
  TwoSidedTrsm(uplo, diag, A.Matrix(), B.LockedMatrix());
  detail::Agree(A);
}

}  // namespace El

#endif
