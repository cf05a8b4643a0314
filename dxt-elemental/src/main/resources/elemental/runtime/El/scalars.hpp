// Arithmetic that holds at the ends of the range, and for Inf and NaN.
#ifndef DXTER_EL_SCALARS_HPP
#define DXTER_EL_SCALARS_HPP

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core.hpp"
#include "host.hpp"

namespace El::detail {

template <typename Real>
using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <typename Real>
Bits<Real> BitsOf(Real x) {
  Bits<Real> bits;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
}

// alpha * x as the BLAS means it. Zero clears whatever x holds, and a real factor leaves the parts
// of x apart, where a complex product would make NaN of an infinity.
template <typename T>
T Times(T alpha, T x) {
  if (alpha == T(0)) return T(0);
  return std::imag(alpha) == 0 ? std::real(alpha) * x : alpha * x;
}

// The size by which LAPACK compares pivots.
template <typename T>
Base<T> SumOfParts(T x) {
  if constexpr (isComplex<T>) return std::abs(x.real()) + std::abs(x.imag());
  return std::abs(x);
}

template <typename T>
Base<T> LargerPart(T x) {
  return std::max(std::abs(std::real(x)), std::abs(std::imag(x)));
}

// Whether 1 / x is a normal number, so that a product with it can stand for a division by x.
template <typename T>
bool HasReciprocal(T x) {
  constexpr Base<T> least = 4 * std::numeric_limits<Base<T>>::min();
  return least <= SumOfParts(x) && SumOfParts(x) <= 1 / least;
}

}  // namespace El::detail

#endif
