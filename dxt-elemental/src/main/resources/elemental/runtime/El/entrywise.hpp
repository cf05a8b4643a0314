// Scaling and filling a matrix or a part of it.
#ifndef DXTER_EL_ENTRYWISE_HPP
#define DXTER_EL_ENTRYWISE_HPP

#include "redistribute.hpp"

namespace El {
namespace detail {

// Calls action(i, j) on local indices. The offset counts diagonals upwards from the main one.
template <typename T, typename Action>
void ForEachInTrapezoid(UpperOrLower uplo, const ElementalMatrix<T>& A, Int offset, Action action) {
  if (Skipped<T>(1.0 * A.LocalHeight() * A.LocalWidth())) return;
  const Share rows = A.Rows().Mine(A.Grid()), cols = A.Cols().Mine(A.Grid());
  for (Int j = 0; j < A.LocalWidth(); j++) {
    const IR inside = InTriangle(uplo, rows, A.LocalHeight(), cols.Global(j) - offset);
    for (Int i = inside.beg; i < inside.end; i++) action(i, j);
  }
}

// Calls action(i, entry) with global indices, on the entries held here.
template <typename T, typename Action>
void ForEachOnDiagonal(ElementalMatrix<T>& A, Action action) {
  const Share rows = A.Rows().Mine(A.Grid());
  Matrix<T>& a = A.Matrix();
  for (Int j = 0; j < A.LocalWidth(); j++) {
    const Int i = A.GlobalCol(j);
    if (i < A.Height() && rows.Has(i)) action(i, *a.Buffer(rows.Below(i), j));
  }
}

}  // namespace detail

// A factor of zero clears the entries, whatever they held.
template <typename T>
void ScaleTrapezoid(T alpha, UpperOrLower uplo, ElementalMatrix<T>& A, Int offset = 0) {
  Matrix<T>& a = A.Matrix();
  if (alpha == T(1)) return;
  detail::ForEachInTrapezoid(uplo, A, offset, [&a, alpha](Int i, Int j) {
    *a.Buffer(i, j) = detail::Times(alpha, *a.Buffer(i, j));
  });
}

template <typename T>
void Scale(T alpha, ElementalMatrix<T>& A) {
  ScaleTrapezoid(alpha, LOWER, A, A.Width());
}

template <typename T>
void Zeros(ElementalMatrix<T>& A, Int height, Int width) {
  A.Resize(height, width);
  Scale(T(0), A);
}

// Clears what lies outside the trapezoid.
template <typename T>
void MakeTrapezoidal(UpperOrLower uplo, ElementalMatrix<T>& A, Int offset = 0) {
  ScaleTrapezoid(T(0), uplo == LOWER ? UPPER : LOWER, A, uplo == LOWER ? offset + 1 : offset - 1);
  A.SetTrapezoidal(true);
}

template <typename T>
void FillDiagonal(ElementalMatrix<T>& A, T alpha) {
  const bool trapezoidal = A.Trapezoidal();
  detail::ForEachOnDiagonal(A, [alpha](Int, T& entry) { entry = alpha; });
  A.SetTrapezoidal(trapezoidal);
}

template <typename T>
void MakeDiagonalReal(ElementalMatrix<T>& A) {
  if (detail::isComplex<T>)
    detail::ForEachOnDiagonal(A, [](Int, T& entry) { entry = std::real(entry); });
}

// Multiplies A by the diagonal matrix whose entries are the column d.
template <typename T>
void DiagonalScale(LeftOrRight side, Orientation orientation, const ElementalMatrix<T>& d,
                   ElementalMatrix<T>& A) {
  detail::Require(d.Width() == 1 && d.Height() == (side == LEFT ? A.Height() : A.Width()),
                  "the diagonal does not conform");
  const DistMatrix<T, STAR, STAR> all(d);
  const detail::Share rows = A.Rows().Mine(A.Grid());
  for (Int j = 0; j < A.LocalWidth(); j++) {
    T* const a = A.Matrix().Buffer(0, j);
    for (Int i = 0, column = A.GlobalCol(j); i < A.LocalHeight(); i++) {
      const T factor = all.GetLocal(side == LEFT ? rows.Global(i) : column, 0);
      a[i] *= orientation == ADJOINT ? Conj(factor) : factor;
    }
  }
}

// Adds a multiple of the column d to the diagonal.
template <typename T>
void UpdateDiagonal(ElementalMatrix<T>& A, T alpha, const ElementalMatrix<T>& d) {
  detail::Require(d.Width() == 1 && d.Height() == Min(A.Height(), A.Width()),
                  "the diagonal does not conform");
  const DistMatrix<T, STAR, STAR> all(d);
  detail::ForEachOnDiagonal(
      A, [&](Int i, T& entry) { entry += detail::Times(alpha, all.GetLocal(i, 0)); });
}

}  // namespace El

#endif
