// Keeps the inversion of a triangle within the range of its numbers.
//
// LAPACK divides each entry by the diagonal entry of its row first, so the scale of a row does not
// matter to it. Other algorithms divide by that of its column, and form the ratio of two rows'
// scales. If that may overflow, we invert D * A, whose diagonal is near 1, and multiply by D.
#ifndef DXTER_EL_EQUILIBRATE_HPP
#define DXTER_EL_EQUILIBRATE_HPP

#include <cmath>

#include "entrywise.hpp"

namespace El {

template <typename T>
class Equilibration {
 public:
  // Scales the rows of A by powers of two, unless its diagonal entries are of like sizes.
  Equilibration(UpperOrLower uplo, UnitOrNonUnit diag, ElementalMatrix<T>& A) : uplo_(uplo), A_(A) {
    if (diag == NON_UNIT) exponents_ = Exponents(A);
    if (!exponents_.empty()) Divide([&](Int i, Int) { return A.GlobalRow(i); });
  }

  // Once A has been inverted, makes it the inverse of what it was at first.
  void Undo() const {
    if (!exponents_.empty()) Divide([&](Int, Int j) { return A_.GlobalCol(j); });
  }

 private:
  // Those of the diagonal, or none if they lie close enough.
  static detail::Vector<int> Exponents(ElementalMatrix<T>& A) {
    constexpr int unknown = std::numeric_limits<int>::min();
    detail::Vector<int> exponents(A.Height(), unknown);
    detail::ForEachOnDiagonal(A, [&](Int i, T entry) {
      const Base<T> size = detail::LargerPart(entry);
      exponents[i] = size > 0 && std::isfinite(size) ? std::ilogb(size) : 0;
    });
    detail::AllReduce(exponents.data(), exponents.size(), MPI_MAX, A.Grid().VCComm().comm);
    const auto [least, most] = std::minmax_element(exponents.begin(), exponents.end());
    if (!exponents.empty() && *most - *least <= std::numeric_limits<Base<T>>::max_exponent / 2)
      exponents.clear();
    return exponents;
  }

  template <typename Index>
  void Divide(Index index) const {
    Matrix<T>& a = A_.Matrix();
    detail::ForEachInTrapezoid(uplo_, A_, 0, [&](Int i, Int j) {
      auto* const parts = reinterpret_cast<Base<T>*>(a.Buffer(i, j));
      for (int k = 0; k <= detail::isComplex<T>; k++)
        parts[k] = std::ldexp(parts[k], -exponents_[index(i, j)]);
    });
  }

  UpperOrLower uplo_;
  ElementalMatrix<T>& A_;
  detail::Vector<int> exponents_;
};

}  // namespace El

#endif
