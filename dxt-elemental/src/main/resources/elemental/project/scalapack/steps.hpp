// The steps of an export that are no seeds.
#ifndef DXTER_SCALAPACK_STEPS_HPP
#define DXTER_SCALAPACK_STEPS_HPP

#include "vectors.hpp"

namespace dxter::scalapack {

template <typename T>
El::DistMatrix<T> part(El::DistMatrix<T>& A, Int top, Int left, Int rows, Int columns) {
  return A(El::IR(top, top + rows), El::IR(left, left + columns));
}

// Lets a routine write to a part, which lives until the routine returns.
template <typename T>
T& held(T&& view) {
  return view;
}

template <typename T>
void nonsingular(El::UnitOrNonUnit diag, El::DistMatrix<T>& A) {
  if (diag == El::UNIT) return;
  Int first = El::detail::noBadPivot;
  El::detail::ForEachOnDiagonal(A, [&](Int i, const T& entry) {
    if (entry == T(0)) first = std::min(first, i);
  });
  El::detail::AllReduce(&first, 1, MPI_MIN, A.Grid().VCComm().comm);
  if (first != El::detail::noBadPivot) throw El::SingularMatrixException(first);
}

template <typename T>
void real_diagonal(El::DistMatrix<T>& A) {
  El::MakeDiagonalReal(A);
}

template <typename T>
void swap_rows(const El::DistPermutation& P, El::DistMatrix<T>& A) {
  P.PermuteRows(A);
}

template <typename T>
void unswap_rows(const El::DistPermutation& P, El::DistMatrix<T>& A) {
  P.InversePermuteRows(A);
}

template <typename Real>
void assign(double value, Real* target) {
  *target = Real(value);
}

}  // namespace dxter::scalapack

#endif
