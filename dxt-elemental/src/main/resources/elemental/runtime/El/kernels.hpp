// Products on blocks of one process's memory.
#ifndef DXTER_EL_KERNELS_HPP
#define DXTER_EL_KERNELS_HPP

#include "blas.hpp"
#include "matrix.hpp"
#include "scalars.hpp"

namespace El::detail {

// Part of a local matrix. It does not keep track of constness: kernels write only their last block.
template <typename T>
struct Block {
  T* data;
  Int height, width, ldim;

  Block(T* corner, Int m, Int n, Int ld) : data(corner), height(m), width(n), ldim(ld) {}
  explicit Block(const Matrix<T>& A)
      : Block(const_cast<T*>(A.LockedBuffer()), A.Height(), A.Width(), A.LDim()) {}
  Block(Buffer<T>& memory, Int m, Int n)
      : Block(memory.Reserve(std::size_t(m) * n), m, n, std::max(m, 1)) {}

  bool Empty() const { return height == 0 || width == 0; }
  T& operator()(Int i, Int j) const { return data[i + std::ptrdiff_t(j) * ldim]; }
  Block operator()(IR rows, IR cols) const {
    Block part(data, (rows.end == END ? height : rows.end) - rows.beg,
               (cols.end == END ? width : cols.end) - cols.beg, ldim);
    if (!part.Empty()) part.data = &(*this)(rows.beg, cols.beg);
    return part;
  }
};

template <typename T>
void Scale(T alpha, Block<T> A) {
  if (alpha == T(1) || Skipped<T>(1.0 * A.height * A.width)) return;
  for (Int j = 0; j < A.width; j++) {
    for (Int i = 0; i < A.height; i++) A(i, j) = Times(alpha, A(i, j));
  }
}

// Whether alpha * A is sure to hold neither Inf nor NaN. One more than their exponent is the sign
// bit, and compilers vectorize that test.
template <typename T>
bool IsFinite(T alpha, Block<T> A) {
  if (Skipped<T>(0)) return true;
  using Real = Base<T>;
  const Real factor = SumOfParts(alpha);
  const Bits<Real> exponent = BitsOf(std::numeric_limits<Real>::infinity()),
                   one = BitsOf(std::numeric_limits<Real>::min());
  Bits<Real> seen = 0;
  for (Int j = 0; j < A.width && A.height > 0; j++) {
    const Real* const column = reinterpret_cast<const Real*>(&A(0, j));
    for (std::size_t i = 0, n = A.height * (sizeof(T) / sizeof(Real)); i < n; i++)
      seen |= (BitsOf(factor * column[i]) & exponent) + one;
  }
  return seen < exponent + one;
}

// op(A), as a factor of a product.
template <typename T>
struct Factor {
  Orientation orientation;
  Block<T> block;

  Int Width() const { return orientation == NORMAL ? block.width : block.height; }
  T operator()(Int i, Int j) const {
    return orientation == NORMAL    ? block(i, j)
           : orientation == ADJOINT ? Conj(block(j, i))
                                    : block(j, i);
  }
  Factor operator()(IR rows, IR cols) const {
    return {orientation, orientation == NORMAL ? block(rows, cols) : block(cols, rows)};
  }
};

template <typename T>
void Gemm(T alpha, Factor<T> A, Factor<T> B, T beta, Block<T> C) {
  if (C.Empty()) return;
  const Int k = A.Width();
  if (k == 0 || alpha == T(0)) return Scale(beta, C);
  if (Skipped<T>(2.0 * C.height * C.width * k)) return;
  // Strips this wide run at nearly the full rate, and let messages move in between.
  constexpr Int strip = 256;
  if (Underway::Advance() && C.width > 2 * strip) {
    Gemm(alpha, A, B(ALL, IR(0, strip)), beta, C(ALL, IR(0, strip)));
    return Gemm(alpha, A, B(ALL, IR(strip, END)), beta, C(ALL, IR(strip, END)));
  }
  // The BLAS would take a real factor for a complex one.
  if (isComplex<T> && std::imag(beta) == 0 && beta != T(0)) Scale(std::exchange(beta, T(1)), C);
  blas::Gemm(blas::Flag(A.orientation), blas::Flag(B.orientation), &C.height, &C.width, &k, &alpha,
             A.block.data, &A.block.ldim, B.block.data, &B.block.ldim, &beta, C.data, &C.ldim);
}

// The same, without the terms in which the factor on one side is zero.
template <typename T>
void GemmSkippingZeros(LeftOrRight side, T alpha, Factor<T> A, Factor<T> B, T beta, Block<T> C) {
  Scale(beta, C);
  for (Int j = 0; j < C.width; j++) {
    for (Int k = 0; k < A.Width(); k++) {
      for (Int i = 0; i < C.height; i++) {
        if ((side == LEFT ? A(i, k) : B(k, j)) != T(0)) C(i, j) += Times(alpha, A(i, k) * B(k, j));
      }
    }
  }
}

}  // namespace El::detail

#endif
