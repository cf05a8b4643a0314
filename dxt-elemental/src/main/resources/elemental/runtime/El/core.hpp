// Scalars, flags, ranges and exceptions.
#ifndef DXTER_EL_CORE_HPP
#define DXTER_EL_CORE_HPP

// MPI's C++ bindings are obsolete, and warn.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace El {

using Int = int;

template <typename Real>
using Complex = std::complex<Real>;

template <typename T>
using Base = decltype(std::abs(T()));

template <typename T>
T Conj(const T& value) {
  return value;
}

template <typename Real>
Complex<Real> Conj(const Complex<Real>& value) {
  return std::conj(value);
}

enum Orientation { NORMAL, TRANSPOSE, ADJOINT };
enum LeftOrRight { LEFT, RIGHT };
enum UpperOrLower { LOWER, UPPER };
enum UnitOrNonUnit { NON_UNIT, UNIT };
enum Dist { MC, MR, VC, VR, STAR };

namespace detail {

// The message of the last logic error, until this process calls MPI again.
inline thread_local std::array<char, 128> lastRefusal;

class Breakdown : public std::runtime_error {
 public:
  Breakdown(const std::string& message, Int position)
      : std::runtime_error(message + " (at row " + std::to_string(position) + ", counting from 0)"),
        position_(position) {}

  // The row of the bad pivot that was met first, from 0. A backward solve starts from the end.
  Int Position() const { return position_; }

 private:
  Int position_;
};

}  // namespace detail

[[noreturn]] inline void LogicError(const std::string& message) {
  std::snprintf(detail::lastRefusal.data(), detail::lastRefusal.size(), "%s", message.c_str());
  throw std::logic_error(message);
}

struct NonHPDMatrixException : detail::Breakdown {
  explicit NonHPDMatrixException(Int position)
      : Breakdown("the matrix is not Hermitian positive definite", position) {}
};

struct SingularMatrixException : detail::Breakdown {
  explicit SingularMatrixException(Int position) : Breakdown("the matrix is singular", position) {}
};

template <typename T>
const T& Min(const T& a, const T& b) {
  return std::min(a, b);
}

// Where the last block starts.
inline Int LastOffset(Int n, Int blocksize) { return (n - 1) / blocksize * blocksize; }

// Half open. END as the upper bound means all the rest.
template <typename T>
struct Range {
  T beg, end;
  constexpr Range(T begin, T finish) : beg(begin), end(finish) {}
};

using IR = Range<Int>;
inline constexpr Int END = -100;
inline constexpr IR ALL(0, END);

namespace detail {

inline Int blocksize = 128;

// Whether solves and pivoted LU go on past a zero on the diagonal, as the BLAS and LAPACK do.
inline bool pressOn = false;

#ifdef NDEBUG
inline constexpr bool debug = false;
#else
inline constexpr bool debug = true;
#endif

template <typename T>
inline constexpr bool isComplex = !std::is_same_v<T, Base<T>>;

inline void Require(bool condition, const char* message) {
  if (!condition) LogicError(message);
}

// Whether a distribution depends on a process's grid row, or on its grid column.
inline bool UsesRow(Dist dist) { return dist != MR && dist != STAR; }
inline bool UsesCol(Dist dist) { return dist != MC && dist != STAR; }

// The distribution that this one can be aligned with.
inline Dist Family(Dist dist) { return dist == VC ? MC : dist == VR ? MR : dist; }

}  // namespace detail

inline Int Blocksize() { return detail::blocksize; }

inline void SetBlocksize(Int size) {
  detail::Require(size > 0, "the block size must be positive");
  detail::blocksize = size;
}

}  // namespace El

#endif
