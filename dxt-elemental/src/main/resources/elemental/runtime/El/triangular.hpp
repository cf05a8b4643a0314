// Products and solves with a triangle, on blocks of one process's memory.
//
// An optimized BLAS multiplies by the reciprocals of the diagonal, which may be out of range, and
// pads a triangle with zeros, which make NaN of an infinity. So it only gets data to which neither
// matters. Otherwise the triangle is halved until plain loops can do the rest.
#ifndef DXTER_EL_TRIANGULAR_HPP
#define DXTER_EL_TRIANGULAR_HPP

#include "kernels.hpp"

namespace El::detail {

// Whether a solve starts at the first index. A product in place goes the other way.
inline bool SolvesForward(LeftOrRight side, UpperOrLower uplo, Orientation orientation) {
  return ((uplo == LOWER) == (orientation == NORMAL)) == (side == LEFT);
}

// A solve or a product cut in two. The late part of B depends on the early one.
template <typename T>
struct Stages {
  Block<T> earlyTriangle, early, lateTriangle, late;
  Factor<T> left, right;  // their product is what the early part adds to the late one

  static Stages Of(LeftOrRight side, UpperOrLower uplo, Orientation orientation, Block<T> A,
                   Block<T> B) {
    const bool forward = SolvesForward(side, uplo, orientation);
    const Halves<T> a(uplo, A);
    const auto part = [&](IR range) { return side == LEFT ? B(range, ALL) : B(ALL, range); };
    const Factor<T> between{orientation, a.between}, early{NORMAL, part(forward ? a.one : a.two)};
    return {forward ? a.first : a.second,   early.block,
            forward ? a.second : a.first,   part(forward ? a.two : a.one),
            side == LEFT ? between : early, side == LEFT ? early : between};
  }
};

// Whether the entries of a triangle that are read, and those of alpha * B, are all finite.
template <typename T>
bool AreFinite(UpperOrLower uplo, UnitOrNonUnit diag, T alpha, Block<T> A, Block<T> B) {
  const Int skipped = diag == UNIT;
  for (Int j = 0; j < A.width; j++) {
    const IR rows = uplo == LOWER ? IR(j + skipped, A.height) : IR(0, j + 1 - skipped);
    if (!IsFinite(T(1), A(rows, IR(j, j + 1)))) return false;
  }
  return IsFinite(alpha, B);
}

// A solve or a product by its definition.
template <typename T>
void Unblocked(bool solve, LeftOrRight side, UpperOrLower uplo, Orientation orientation,
               UnitOrNonUnit diag, T alpha, Block<T> A, Block<T> B) {
  const Int n = A.height;
  const bool forward = SolvesForward(side, uplo, orientation);
  const Factor<T> op{orientation, A};
  const auto index = [&](Int i) { return forward ? i : n - 1 - i; };
  const auto lower = [&](Int i, Int k) {
    return side == LEFT ? op(index(i), index(k)) : op(index(k), index(i));
  };
  Scale(alpha, B);
  for (Int j = 0; j < (side == LEFT ? B.width : B.height); j++) {
    const auto x = [&](Int i) -> T& { return side == LEFT ? B(index(i), j) : B(j, index(i)); };
    for (Int i = 0; solve && i < n; i++) {
      for (Int k = 0; k < i; k++) x(i) -= lower(i, k) * x(k);
      if (diag == NON_UNIT) x(i) /= lower(i, i);
    }
    for (Int i = n; !solve && i-- > 0;) {
      if (diag == NON_UNIT) x(i) *= lower(i, i);
      for (Int k = 0; k < i; k++) x(i) += lower(i, k) * x(k);
    }
  }
}

template <typename T>
void Trmm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag, T alpha,
          Block<T> A, Block<T> B) {
  using blas::Flag;
  if (B.Empty() || alpha == T(0)) return Scale(alpha, B);
  if (AreFinite(uplo, diag, alpha, A, B)) {
    return blas::Trmm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &B.height, &B.width,
                      &alpha, A.data, &A.ldim, B.data, &B.ldim);
  }
  if (A.height <= leaf) return Unblocked(false, side, uplo, orientation, diag, alpha, A, B);
  const auto s = Stages<T>::Of(side, uplo, orientation, A, B);
  Trmm(side, uplo, orientation, diag, alpha, s.lateTriangle, s.late);
  Gemm(alpha, s.left, s.right, T(1), s.late);
  Trmm(side, uplo, orientation, diag, alpha, s.earlyTriangle, s.early);
}

template <typename T>
bool HasReciprocals(UnitOrNonUnit diag, Block<T> A) {
  for (Int i = 0; diag == NON_UNIT && i < A.height; i++) {
    if (!HasReciprocal(A(i, i))) return false;
  }
  return true;
}

// Substitution with a real triangle of order `leaf`, from its first index or from its last. The
// diagonal's reciprocals stand for divisions.
template <typename T>
void Substitute(LeftOrRight side, UpperOrLower uplo, bool forward, UnitOrNonUnit diag, T alpha,
                Block<T> A, Block<T> B) {
  const auto index = [&](Int i) { return forward ? i : leaf - 1 - i; };
  T lower[leaf][leaf];
  for (Int i = 0; i < leaf; i++) {
    for (Int k = 0; k < i; k++)
      lower[i][k] = (uplo == LOWER) == forward ? A(index(i), index(k)) : A(index(k), index(i));
    lower[i][i] = diag == UNIT ? T(1) : T(1) / A(index(i), index(i));
  }
  // Each column of B is a system of its own, or from the right each row.
  const std::ptrdiff_t along = side == LEFT ? 1 : B.ldim, across = side == LEFT ? B.ldim : 1;
  const std::ptrdiff_t step = forward ? along : -along;
  const Int systems = side == LEFT ? B.width : B.height;
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (Int j = 0; j < systems; j++) {
    T* const b = B.data + j * across + index(0) * along;
    T x[leaf];
#pragma GCC unroll 8
    for (Int i = 0; i < leaf; i++) {
      T rest = alpha * b[i * step];
#pragma GCC unroll 8
      for (Int k = 0; k < i; k++) rest -= lower[i][k] * x[k];
      b[i * step] = x[i] = rest * lower[i][i];
    }
  }
}

// On a panel, OpenBLAS's real solves can run at a fifth of its products' rate. So a real triangle
// is always halved, which leaves nearly all the work to products.
template <typename T>
void Trsm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag, T alpha,
          Block<T> A, Block<T> B) {
  using blas::Flag;
  if (B.Empty() || alpha == T(0)) return Scale(alpha, B);
  if constexpr (isComplex<T>) {
    if (HasReciprocals(diag, A) && AreFinite(uplo, diag, alpha, A, B)) {
      return blas::Trsm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &B.height, &B.width,
                        &alpha, A.data, &A.ldim, B.data, &B.ldim);
    }
  } else if (A.height == leaf && HasReciprocals(diag, A)) {
    return Substitute(side, uplo, SolvesForward(side, uplo, orientation), diag, alpha, A, B);
  }
  if (A.height <= leaf) return Unblocked(true, side, uplo, orientation, diag, alpha, A, B);
  const auto s = Stages<T>::Of(side, uplo, orientation, A, B);
  Trsm(side, uplo, orientation, diag, alpha, s.earlyTriangle, s.early);
  Gemm(T(-1), s.left, s.right, alpha, s.late);
  Trsm(side, uplo, orientation, diag, T(1), s.lateTriangle, s.late);
}

}  // namespace El::detail

#endif
