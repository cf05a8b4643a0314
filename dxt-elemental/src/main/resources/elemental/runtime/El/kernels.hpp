// Products on blocks of one process's memory.
#ifndef DXTER_EL_KERNELS_HPP
#define DXTER_EL_KERNELS_HPP

#include <initializer_list>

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
  for (Int j = 0; alpha != T(1) && j < A.width; j++) {
    for (Int i = 0; i < A.height; i++) A(i, j) = Times(alpha, A(i, j));
  }
}

// Whether alpha * A is sure to hold neither Inf nor NaN. One more than their exponent is the sign
// bit, and compilers vectorize that test.
template <typename T>
bool IsFinite(T alpha, Block<T> A) {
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

// The order at which recursions end. BLAS kernels are fastest on its multiples.
inline constexpr Int leaf = 8;

// Where a recursion cuts n > leaf indices.
inline Int Half(Int n) { return (n + leaf) / (2 * leaf) * leaf; }

// A triangle cut into two triangles and the block between them.
template <typename T>
struct Halves {
  IR one, two;
  Block<T> first, between, second;

  Halves(UpperOrLower uplo, Block<T> A)
      : one(0, Half(A.height)),
        two(one.end, A.height),
        first(A(one, one)),
        between(uplo == LOWER ? A(two, one) : A(one, two)),
        second(A(two, two)) {}
};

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

template <typename T>
struct Product {
  T alpha;
  Factor<T> A, B;
};

// One triangle of C := the sum of some products + beta * C, where C holds some of the rows and
// columns of a square matrix.
template <typename T>
struct TriangleUpdate {
  UpperOrLower uplo;
  std::initializer_list<Product<T>> products;
  T beta;
  Block<T> C;
  Share myRows{}, myCols{};

  // Covers the global indices [begin, end). Halving leaves nearly all the work in large products; a
  // small triangle is formed whole and then masked.
  void Run(Int begin, Int end) const {
    // Cuts at multiples of this leave few ragged edges in the local products.
    const Int unit =
        16 * std::max({myRows.stride / myRows.tiles.size, myCols.stride / myCols.tiles.size, 2});
    const IR rows(myRows.Below(begin), myRows.Below(end)),
        cols(myCols.Below(begin), myCols.Below(end));
    if (rows.beg == rows.end || cols.beg == cols.end) return;
    if (end - begin <= 2 * unit) return Mask(rows, cols);
    const Int middle = begin + ((end - begin) / unit + 1) / 2 * unit, i = myRows.Below(middle),
              j = myCols.Below(middle);
    const IR offRows = uplo == LOWER ? IR(i, rows.end) : IR(rows.beg, i);
    const IR offCols = uplo == LOWER ? IR(cols.beg, j) : IR(j, cols.end);
    Run(begin, middle);
    Multiply(offRows, offCols, beta, C(offRows, offCols));
    Run(middle, end);
  }

  void Multiply(IR rows, IR cols, T scale, Block<T> target) const {
    for (const Product<T>& p : products)
      Gemm(p.alpha, p.A(rows, ALL), p.B(ALL, cols), std::exchange(scale, T(1)), target);
  }

  void Mask(IR rows, IR cols) const {
    Buffer<T> memory;
    const Block<T> sum(memory, rows.end - rows.beg, cols.end - cols.beg);
    const auto inside = [&](Int j) {
      const IR all = InTriangle(uplo, myRows, rows.end, myCols.Global(j));
      return IR(std::max(all.beg, rows.beg), all.end);
    };
    // These columns are too short for the hardware to fetch them ahead.
    for (Int j = cols.beg; j < cols.end; j++) {
      for (auto [i, end] = inside(j); i < end; i += 64 / sizeof(T)) __builtin_prefetch(&C(i, j), 1);
    }
    Multiply(rows, cols, T(0), sum);
    const T scale = beta;
    for (Int j = cols.beg; j < cols.end; j++) {
      for (auto [i, end] = inside(j); i < end; i++)
        C(i, j) = sum(i - rows.beg, j - cols.beg) + Times(scale, C(i, j));
    }
  }
};

}  // namespace El::detail

#endif
