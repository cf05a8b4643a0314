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

// LAPACK's lauum would take the diagonal to be real, and always conjugates.
template <typename T>
void Trtrmm(UpperOrLower uplo, Orientation flip, Block<T> A) {
  const LeftOrRight side = uplo == LOWER ? LEFT : RIGHT;
  const Int n = A.height;
  if (n <= 64) {
    Buffer<T> memory;
    const Block<T> full(memory, n, n);
    std::fill_n(full.data, n * n, T(0));
    ForEachInTriangle(uplo, n, [&](Int i, Int j) { full(i, j) = A(i, j); });
    Trmm(side, uplo, flip, NON_UNIT, T(1), A, full);
    return ForEachInTriangle(uplo, n, [&](Int i, Int j) { A(i, j) = full(i, j); });
  }
  const Halves<T> a(uplo, A);
  const Factor<T> plain{NORMAL, a.between}, flipped{flip, a.between};
  const Product<T> square =
      uplo == LOWER ? Product<T>{T(1), flipped, plain} : Product<T>{T(1), plain, flipped};
  Trtrmm(uplo, flip, a.first);
  TriangleUpdate<T>{uplo, {square}, T(1), a.first}.Run(0, a.first.height);
  Trmm(side, uplo, flip, NON_UNIT, T(1), a.second, a.between);
  Trtrmm(uplo, flip, a.second);
}

// Applies B or its inverse to both sides of a full copy of A. LAPACK's hegst would need a real
// diagonal in B, and write to B.
template <typename T>
void TwoSided(bool solve, UpperOrLower uplo, UnitOrNonUnit diag, Block<T> B, Block<T> A) {
  Require(A.height == B.height, "the operands of a local operation do not conform");
  const Int n = A.height;
  Buffer<T> memory;
  // The spare rows keep the entries of a row out of a single cache set.
  const Block<T> full = Block<T>(memory, n + 8, n)(IR(0, n), ALL);
  ForEachInTriangle(uplo, n, [&](Int i, Int j) {
    full(j, i) = Conj(A(i, j));
    full(i, j) = A(i, j);
  });
  MakeDiagonalReal(full);
  const auto apply = solve ? Trsm<T> : Trmm<T>;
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
void InvertByColumns(UpperOrLower uplo, UnitOrNonUnit diag, Block<T> A) {
  for (Int count = 0; count < A.height; count++) {
    const Int j = uplo == LOWER ? A.height - 1 - count : count;
    const IR done = uplo == LOWER ? IR(j + 1, A.height) : IR(0, j);
    Unblocked(false, LEFT, uplo, NORMAL, diag, T(-1), A(done, done), A(done, IR(j, j + 1)));
    if (diag == UNIT) continue;
    for (Int i = done.beg; i < done.end; i++) A(i, j) /= A(j, j);
    A(j, j) = T(1) / A(j, j);
  }
}

// As in LAPACK, the block between the halves meets an inverse from the left first. So the scale of
// a row cancels at once, and cannot cause an overflow.
template <typename T>
void Invert(UpperOrLower uplo, UnitOrNonUnit diag, Block<T> A) {
  if (A.height <= leaf) return InvertByColumns(uplo, diag, A);
  const Halves<T> a(uplo, A);
  const Block<T> left = uplo == LOWER ? a.second : a.first,
                 right = uplo == LOWER ? a.first : a.second;
  Invert(uplo, diag, left);
  Trmm(LEFT, uplo, NORMAL, diag, T(-1), left, a.between);
  Trsm(RIGHT, uplo, NORMAL, diag, T(1), right, a.between);
  Invert(uplo, diag, right);
}

}  // namespace detail

template <typename T>
void Cholesky(UpperOrLower uplo, DistMatrix<T, STAR, STAR>& A) {
  const detail::Block<T> a = detail::Square(A.Matrix());
  if (a.Empty()) return;
  int info = 0;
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
  detail::Invert(uplo, diag, a);
  detail::Agree(A);
}

// One triangle of L' * L, or of U * U'.
template <typename T>
void Trtrmm(UpperOrLower uplo, DistMatrix<T, STAR, STAR>& A, bool conjugate = false) {
  const detail::Block<T> a = detail::Square(A.Matrix());
  detail::Trtrmm(uplo, conjugate ? ADJOINT : TRANSPOSE, a);
  if (conjugate) detail::MakeDiagonalReal(a);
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
