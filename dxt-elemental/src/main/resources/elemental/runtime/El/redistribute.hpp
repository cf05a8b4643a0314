// Moving a matrix from one distribution to another.
#ifndef DXTER_EL_REDISTRIBUTE_HPP
#define DXTER_EL_REDISTRIBUTE_HPP

#include "exchange.hpp"

namespace El {
namespace detail {

// Gives the target the source's size and, where it is free, an alignment that saves communication.
template <typename T>
void Shape(const Source<T>& A, ElementalMatrix<T>& B) {
  Require(A.grid == B.Grid(), "the matrices are on different grids");
  if (!B.Rows().constrained && Family(B.ColDist()) == Family(A.rows.dist))
    B.AlignCols(A.rows.align % B.ColStride(), false);
  if (!B.Cols().constrained && Family(B.RowDist()) == Family(A.cols.dist))
    B.AlignRows(A.cols.align % B.RowStride(), false);
  B.Resize(A.rows.length, A.cols.length);
  if (B.Viewing()) return;
  B.Rows().origin = A.rows.origin;
  B.Cols().origin = A.cols.origin;
}

template <typename T>
void Move(const Source<T>& A, ElementalMatrix<T>& B) {
  Shape(A, B);
  Deliver(A, B, {});
}

}  // namespace detail

template <typename T>
void Copy(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  if (&A != &B) detail::Move(detail::Source<T>(A), B);
}

template <typename T>
void Transpose(const ElementalMatrix<T>& A, ElementalMatrix<T>& B, bool conjugate = false) {
  detail::Require(&A != &B, "a matrix cannot be transposed into itself");
  detail::Move(detail::Source<T>(A).Transposed(conjugate), B);
}

template <typename T>
void Adjoint(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  Transpose(A, B, true);
}

}  // namespace El

#endif
