// Products and solves with a triangle, on blocks of one process's memory.
//
// An optimized BLAS multiplies by the reciprocals of the diagonal, which may be out of range, and
// pads a triangle with zeros, which make NaN of an infinity. So it only gets data to which neither
// matters. Plain loops do the rest.
#ifndef DXTER_EL_TRIANGULAR_HPP
#define DXTER_EL_TRIANGULAR_HPP

#include "recursions.hpp"

namespace El::detail {

// Whether a solve starts at the first index. A product in place goes the other way.
inline bool SolvesForward(LeftOrRight side, UpperOrLower uplo, Orientation orientation) {
  return ((uplo == LOWER) == (orientation == NORMAL)) == (side == LEFT);
}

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
  if (Skipped<T>(1.0 * A.height * B.height * B.width)) return;
  if (!AreFinite(uplo, diag, alpha, A, B))
    return Unblocked(false, side, uplo, orientation, diag, alpha, A, B);
  blas::Trmm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &B.height, &B.width, &alpha,
             A.data, &A.ldim, B.data, &B.ldim);
}

template <typename T>
bool HasReciprocals(UnitOrNonUnit diag, Block<T> A) {
  for (Int i = 0; diag == NON_UNIT && i < A.height; i++) {
    if (!HasReciprocal(A(i, i))) return false;
  }
  return true;
}

inline constexpr Int unrolled = 8;

// Substitution with a real triangle of order `unrolled`, from its first index or from its last. The
// diagonal's reciprocals stand for divisions.
template <typename T>
void Substitute(LeftOrRight side, UpperOrLower uplo, bool forward, UnitOrNonUnit diag, T alpha,
                Block<T> A, Block<T> B) {
  const auto index = [&](Int i) { return forward ? i : unrolled - 1 - i; };
  T lower[unrolled][unrolled];
  for (Int i = 0; i < unrolled; i++) {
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
    T x[unrolled];
#pragma GCC unroll 8
    for (Int i = 0; i < unrolled; i++) {
      T rest = alpha * b[i * step];
#pragma GCC unroll 8
      for (Int k = 0; k < i; k++) rest -= lower[i][k] * x[k];
      b[i * step] = x[i] = rest * lower[i][i];
    }
  }
}

// The triangle that holds the entries of this one of op(A), or the other way round.
inline UpperOrLower Turned(UpperOrLower uplo, Orientation orientation) {
  return (uplo == LOWER) == (orientation == NORMAL) ? LOWER : UPPER;
}

// On a panel, OpenBLAS's real solves can run at a fifth of its products' rate. So a real triangle
// is halved, which leaves nearly all the work to products.
template <typename T>
void Trsm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag, T alpha,
          Block<T> A, Block<T> B) {
  using blas::Flag;
  if (B.Empty() || alpha == T(0)) return Scale(alpha, B);
  if (Skipped<T>(1.0 * A.height * B.height * B.width)) return;
  if ((isComplex<T> || blas::Threaded()) && HasReciprocals(diag, A) &&
      AreFinite(uplo, diag, alpha, A, B)) {
    return blas::Trsm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &B.height, &B.width,
                      &alpha, A.data, &A.ldim, B.data, &B.ldim);
  }
  const bool lower = Turned(uplo, orientation) == LOWER;
  const auto solve =
      side == LEFT ? (lower ? solve_ll<T> : solve_lu<T>) : (lower ? solve_rl<T> : solve_ru<T>);
  solve(diag, alpha, Part(A, orientation), Part(B));
}

// What the recursions call. Here `uplo` is the triangle of a part as that is taken.

template <typename T>
void Trmm(LeftOrRight side, UpperOrLower uplo, UnitOrNonUnit diag, T alpha, const Part<T>& A,
          const Part<T>& B) {
  const auto [orientation, a] = A.local;
  Trmm(side, Turned(uplo, orientation), orientation, diag, alpha, a, B.local.block);
}

template <typename T>
void Trsm(LeftOrRight side, UpperOrLower uplo, UnitOrNonUnit diag, T alpha, const Part<T>& A,
          const Part<T>& B) {
  const auto [orientation, a] = A.local;
  Trsm(side, Turned(uplo, orientation), orientation, diag, alpha, a, B.local.block);
}

template <typename T>
void SmallTrsm(LeftOrRight side, UpperOrLower uplo, UnitOrNonUnit diag, T alpha, const Part<T>& A,
               const Part<T>& B) {
  const auto [orientation, a] = A.local;
  const UpperOrLower stored = Turned(uplo, orientation);
  if constexpr (!isComplex<T>) {
    if (a.height == unrolled && HasReciprocals(diag, a))
      return Substitute(side, stored, SolvesForward(side, stored, orientation), diag, alpha, a,
                        B.local.block);
  }
  Unblocked(true, side, stored, orientation, diag, alpha, a, B.local.block);
}

}  // namespace El::detail

#endif
