// Computation on each process's own entries, with no communication.
#ifndef DXTER_EL_LOCAL_HPP
#define DXTER_EL_LOCAL_HPP

#include "blas.hpp"
#include "matrix.hpp"

namespace El {
namespace detail {

// op(A), as a factor of a product.
template <typename T>
struct Factor {
  Orientation orientation;
  const ElementalMatrix<T>& matrix;

  const Axis& Rows() const { return orientation == NORMAL ? matrix.Rows() : matrix.Cols(); }
  const Axis& Cols() const { return orientation == NORMAL ? matrix.Cols() : matrix.Rows(); }
  Int LocalWidth() const {
    return orientation == NORMAL ? matrix.LocalWidth() : matrix.LocalHeight();
  }
  const T* At(Int i, Int j) const {
    return orientation == NORMAL ? matrix.LockedMatrix().LockedBuffer(i, j)
                                 : matrix.LockedMatrix().LockedBuffer(j, i);
  }
};

inline void RequireAlike(const Axis& a, const Axis& b) {
  Require(a.length == b.length, "the operands of a local operation do not conform");
  if (debug) {
    Require(a.dist == b.dist, "the operands of a local operation are in the wrong distributions");
    Require(a.align == b.align, "the operands of a local operation are not aligned");
  }
}

template <typename T>
void RequireProduct(Factor<T> A, Factor<T> B, const ElementalMatrix<T>& C) {
  RequireAlike(A.Rows(), C.Rows());
  RequireAlike(A.Cols(), B.Rows());
  RequireAlike(B.Cols(), C.Cols());
}

// c := alpha * A(rows, :) * B(:, cols) + beta * c, in local indices.
template <typename T>
void Multiply(T alpha, Factor<T> A, IR rows, Factor<T> B, IR cols, T beta, T* c, Int ldc) {
  const Int m = rows.end - rows.beg, n = cols.end - cols.beg, k = A.LocalWidth();
  const Int lda = A.matrix.LockedMatrix().LDim(), ldb = B.matrix.LockedMatrix().LDim();
  if (m == 0 || n == 0) return;
  Gemm(Flag(A.orientation), Flag(B.orientation), &m, &n, &k, &alpha, A.At(rows.beg, 0), &lda,
       B.At(0, cols.beg), &ldb, &beta, c, &ldc);
}

// Updates the triangle over the global indices [begin, end). Halving leaves nearly all the work in
// large products; a small triangle is formed whole and then masked.
template <typename T>
void Trrk(UpperOrLower uplo, T alpha, Factor<T> A, Factor<T> B, T beta, ElementalMatrix<T>& C,
          Int begin, Int end) {
  constexpr Int small = 48;
  const Progression myRows = C.Rows().Mine(C.Grid()), myCols = C.Cols().Mine(C.Grid());
  const IR rows(myRows.Below(begin), myRows.Below(end)),
      cols(myCols.Below(begin), myCols.Below(end));
  Matrix<T>& c = C.Matrix();
  if (rows.end - rows.beg > small || cols.end - cols.beg > small) {
    const Int middle = begin + (end - begin) / 2, i = myRows.Below(middle),
              j = myCols.Below(middle);
    const IR offRows = uplo == LOWER ? IR(i, rows.end) : IR(rows.beg, i);
    const IR offCols = uplo == LOWER ? IR(cols.beg, j) : IR(j, cols.end);
    Trrk(uplo, alpha, A, B, beta, C, begin, middle);
    Multiply(alpha, A, offRows, B, offCols, beta, c.Buffer(offRows.beg, offCols.beg), c.LDim());
    Trrk(uplo, alpha, A, B, beta, C, middle, end);
    return;
  }
  thread_local Buffer<T> memory;
  T* const product = memory.Reserve(small * small);
  Multiply(alpha, A, rows, B, cols, T(0), product, small);
  for (Int j = cols.beg; j < cols.end; j++) {
    const Int edge = myRows.Below(myCols.shift + j * myCols.stride + (uplo == UPPER));
    for (Int i = uplo == LOWER ? edge : rows.beg; i < (uplo == LOWER ? rows.end : edge); i++) {
      T& entry = *c.Buffer(i, j);
      entry = product[i - rows.beg + (j - cols.beg) * small] + (beta == T(0) ? T(0) : beta * entry);
    }
  }
}

template <typename T>
void RequireSide(LeftOrRight side, const DistMatrix<T, STAR, STAR>& A,
                 const ElementalMatrix<T>& B) {
  RequireAlike(A.Rows(), A.Cols());
  RequireAlike(A.Rows(), side == LEFT ? B.Rows() : B.Cols());
}

}  // namespace detail

// A factor of zero clears the matrix, whatever it held.
template <typename T>
void Scale(T alpha, ElementalMatrix<T>& A) {
  if (alpha == T(1)) return;
  for (Int j = 0; j < A.LocalWidth(); j++) {
    T* const column = A.Matrix().Buffer(0, j);
    for (Int i = 0, height = A.LocalHeight(); i < height; i++)
      column[i] = alpha == T(0) ? T(0) : alpha * column[i];
  }
}

template <typename T>
void LocalGemm(Orientation oA, Orientation oB, T alpha, const ElementalMatrix<T>& A,
               const ElementalMatrix<T>& B, T beta, ElementalMatrix<T>& C) {
  const detail::Factor<T> a{oA, A}, b{oB, B};
  detail::RequireProduct(a, b, C);
  if (a.LocalWidth() == 0) return Scale(beta, C);
  detail::Multiply(alpha, a, IR(0, C.LocalHeight()), b, IR(0, C.LocalWidth()), beta,
                   C.Matrix().Buffer(), C.Matrix().LDim());
}

// C is resized, but keeps its alignment.
template <typename T>
void LocalGemm(Orientation oA, Orientation oB, T alpha, const ElementalMatrix<T>& A,
               const ElementalMatrix<T>& B, ElementalMatrix<T>& C) {
  C.Resize(oA == NORMAL ? A.Height() : A.Width(), oB == NORMAL ? B.Width() : B.Height());
  LocalGemm(oA, oB, alpha, A, B, T(0), C);
}

// One triangle of C := alpha * op(A) * op(B) + beta * C. As in Elemental, an operand's type says
// whether it is transposed, and only then is its orientation named.
template <typename T, Dist UA, Dist VA, Dist UB, Dist VB>
void LocalTrrk(UpperOrLower uplo, Orientation oA, Orientation oB, T alpha,
               const DistMatrix<T, UA, VA>& A, const DistMatrix<T, UB, VB>& B, T beta,
               DistMatrix<T>& C) {
  const detail::Factor<T> a{oA, A}, b{oB, B};
  detail::RequireProduct(a, b, C);
  detail::Require(C.Height() == C.Width(), "LocalTrrk needs a square matrix");
  if (a.LocalWidth() > 0 || beta != T(1)) detail::Trrk(uplo, alpha, a, b, beta, C, 0, C.Height());
}

template <typename T>
void LocalTrrk(UpperOrLower uplo, T alpha, const DistMatrix<T, MC, STAR>& A,
               const DistMatrix<T, STAR, MR>& B, T beta, DistMatrix<T>& C) {
  LocalTrrk(uplo, NORMAL, NORMAL, alpha, A, B, beta, C);
}

template <typename T>
void LocalTrrk(UpperOrLower uplo, Orientation oB, T alpha, const DistMatrix<T, MC, STAR>& A,
               const DistMatrix<T, MR, STAR>& B, T beta, DistMatrix<T>& C) {
  LocalTrrk(uplo, NORMAL, oB, alpha, A, B, beta, C);
}

template <typename T>
void LocalTrrk(UpperOrLower uplo, Orientation oA, T alpha, const DistMatrix<T, STAR, MC>& A,
               const DistMatrix<T, STAR, MR>& B, T beta, DistMatrix<T>& C) {
  LocalTrrk(uplo, oA, NORMAL, alpha, A, B, beta, C);
}

template <typename T>
void LocalTrmm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag,
               T alpha, const DistMatrix<T, STAR, STAR>& A, ElementalMatrix<T>& B) {
  using detail::Flag;
  detail::RequireSide(side, A, B);
  const Int m = B.LocalHeight(), n = B.LocalWidth(), lda = A.LockedMatrix().LDim(),
            ldb = B.Matrix().LDim();
  detail::Trmm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &m, &n, &alpha,
               A.LockedMatrix().LockedBuffer(), &lda, B.Matrix().Buffer(), &ldb);
}

template <typename T>
void LocalTrsm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag,
               T alpha, const DistMatrix<T, STAR, STAR>& A, ElementalMatrix<T>& B) {
  using detail::Flag;
  detail::RequireSide(side, A, B);
  const Int m = B.LocalHeight(), n = B.LocalWidth(), lda = A.LockedMatrix().LDim(),
            ldb = B.Matrix().LDim();
  detail::Trsm(Flag(side), Flag(uplo), Flag(orientation), Flag(diag), &m, &n, &alpha,
               A.LockedMatrix().LockedBuffer(), &lda, B.Matrix().Buffer(), &ldb);
}

// Every process holds the whole matrix, so all of them throw or none does.
template <typename T>
void Cholesky(UpperOrLower uplo, DistMatrix<T, STAR, STAR>& A) {
  detail::RequireAlike(A.Rows(), A.Cols());
  const Int n = A.Height(), lda = A.Matrix().LDim();
  int info = 0;
  detail::Potrf(detail::Flag(uplo), &n, A.Matrix().Buffer(), &lda, &info);
  if (info != 0) throw NonHPDMatrixException();
}

}  // namespace El

#endif
