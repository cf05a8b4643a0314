// The steps of an export that are no seeds.
#ifndef DXTER_SCALAPACK_STEPS_HPP
#define DXTER_SCALAPACK_STEPS_HPP

#include "vectors.hpp"

namespace dxter::scalapack {

template <typename T>
El::DistMatrix<T> part(El::DistMatrix<T>& A, Int top, Int left, Int rows, Int columns) {
  return A(El::IR(top, top + rows), El::IR(left, left + columns));
}

template <typename Matrix>
void nonsingular(El::UnitOrNonUnit diag, Matrix&& A) {
  if (diag == El::UNIT) return;
  Int first = El::detail::noBadPivot;
  El::detail::ForEachOnDiagonal(A, [&](Int i, auto entry) {
    if (entry == decltype(entry)(0)) first = std::min(first, i);
  });
  El::detail::AllReduce(&first, 1, MPI_MIN, A.Grid().VCComm().comm);
  if (first != El::detail::noBadPivot) throw El::SingularMatrixException(first);
}

template <typename Matrix>
void real_diagonal(Matrix&& A) {
  El::MakeDiagonalReal(A);
}

template <typename Matrix>
void swap_rows(const El::DistPermutation& P, Matrix&& A) {
  P.PermuteRows(A);
}

template <typename Matrix>
void unswap_rows(const El::DistPermutation& P, Matrix&& A) {
  P.InversePermuteRows(A);
}

template <typename Real>
void assign(double value, Real* target) {
  *target = Real(value);
}

}  // namespace dxter::scalapack

#endif
