// Triangular solves on blocks of one process's memory.
#ifndef DXTER_EL_SOLVE_HPP
#define DXTER_EL_SOLVE_HPP

#include "kernels.hpp"

namespace El::detail {

// Substitution with a real triangle of order `leaf`, from its first index or from its last. As in
// optimized BLAS, the diagonal's reciprocals stand for divisions.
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

// On a panel, OpenBLAS's real solves can run at a fifth of its products' rate. Halving the triangle
// leaves nearly all the work to products.
template <typename T>
void Trsm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag, T alpha,
          Block<T> A, Block<T> B) {
  using blas::Flag;
  if (B.Empty()) return;
  if (isComplex<T> || A.height < leaf || alpha == T(0)) {
    return blas::Trsm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &B.height, &B.width,
                      &alpha, A.data, &A.ldim, B.data, &B.ldim);
  }
  const bool forward = ((uplo == LOWER) == (orientation == NORMAL)) == (side == LEFT);
  if (A.height == leaf) return Substitute(side, uplo, forward, diag, alpha, A, B);
  const Halves<T> a(uplo, A);
  const auto part = [&](IR range) { return side == LEFT ? B(range, ALL) : B(ALL, range); };
  const Block<T> early = part(forward ? a.one : a.two), late = part(forward ? a.two : a.one);
  const Factor<T> between{orientation, a.between}, solved{NORMAL, early};
  Trsm(side, uplo, orientation, diag, alpha, forward ? a.first : a.second, early);
  Gemm(T(-1), side == LEFT ? between : solved, side == LEFT ? solved : between, alpha, late);
  Trsm(side, uplo, orientation, diag, T(1), forward ? a.second : a.first, late);
}

}  // namespace El::detail

#endif
