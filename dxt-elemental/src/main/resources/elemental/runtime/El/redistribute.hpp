// Moving a matrix from one distribution to another.
#ifndef DXTER_EL_REDISTRIBUTE_HPP
#define DXTER_EL_REDISTRIBUTE_HPP

#include <functional>

#include "exchange.hpp"

namespace El {
namespace detail {

// Gives the target the source's size and, where it is free, an alignment that saves communication.
template <typename T>
void Shape(const Source<T>& A, ElementalMatrix<T>& B) {
  Require(A.grid == B.Grid(), "the matrices are on different grids");
  B.Follow(A.rows, A.cols);
  B.Resize(A.rows.length, A.cols.length);
  if (B.Viewing()) return;
  B.Rows().origin = A.rows.origin;
  B.Cols().origin = A.cols.origin;
}

// A, or a copy of it in `memory` if writing B would overwrite it: when A is part of B, or they are
// views with the same corner. Other views must not overlap.
template <typename T>
Source<T> Apart(Source<T> A, const ElementalMatrix<T>& B, Buffer<T>& memory) {
  const Matrix<T>& b = B.LockedMatrix();
  const Int m = A.rows.Mine(A.grid).Below(A.rows.length),
            n = A.cols.Mine(A.grid).Below(A.cols.length);
  if (m == 0 || n == 0 || b.Height() == 0 || b.Width() == 0) return A;
  const T* const last =
      B.Viewing() ? b.LockedBuffer() : b.LockedBuffer(b.Height() - 1, b.Width() - 1);
  if (std::less<>()(A.local.data, b.LockedBuffer()) || std::less<>()(last, A.local.data)) return A;
  const Strided<T> copy{memory.Reserve(std::size_t(m) * n), 1, m};
  Transfer(m, n, A.local, copy);
  A.local = copy;
  return A;
}

template <typename T>
void Move(const Source<T>& A, ElementalMatrix<T>& B) {
  Buffer<T> memory;
  const Source<T> source = Apart(A, B, memory);
  Shape(source, B);
  Deliver(source, B, {});
}

}  // namespace detail

template <typename T>
void Copy(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  if (&A != &B) detail::Move(detail::Source<T>(A), B);
}

template <typename T>
void Transpose(const ElementalMatrix<T>& A, ElementalMatrix<T>& B, bool conjugate = false) {
  detail::Move(detail::Source<T>(A).Transposed(conjugate), B);
}

template <typename T>
void Adjoint(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  Transpose(A, B, true);
}

}  // namespace El

#endif
