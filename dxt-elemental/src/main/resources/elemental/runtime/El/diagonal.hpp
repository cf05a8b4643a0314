// A matrix's diagonal, on every process.
#ifndef DXTER_EL_DIAGONAL_HPP
#define DXTER_EL_DIAGONAL_HPP

#include "entrywise.hpp"

namespace El {

template <typename T>
void GetDiagonal(const DistMatrix<T>& A, DistMatrix<T, STAR, STAR>& d) {
  Zeros(d, Min(A.Height(), A.Width()), 1);
  const detail::Share rows = A.Rows().Mine(A.Grid());
  for (Int j = 0; j < A.LocalWidth(); j++) {
    const Int i = A.GlobalCol(j);
    if (i < A.Height() && rows.Has(i)) d.SetLocal(i, 0, A.GetLocal(rows.Below(i), j));
  }
  if (d.Height() > 0)
    detail::AllReduce(d.Matrix().Buffer(0, 0), d.Height(), MPI_SUM, A.Grid().VCComm().comm);
}

}  // namespace El

#endif
