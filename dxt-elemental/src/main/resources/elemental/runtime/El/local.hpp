// Computation on each process's own entries. Only a solve communicates, to keep the processes
// in agreement.
#ifndef DXTER_EL_LOCAL_HPP
#define DXTER_EL_LOCAL_HPP

#include "agreement.hpp"
#include "triangular.hpp"

namespace El {
namespace detail {

inline void RequireAlike(const Axis& a, const Axis& b) {
  Require(a.length == b.length, "the operands of a local operation do not conform");
  if (debug) {
    Require(a.dist == b.dist, "the operands of a local operation are in the wrong distributions");
    Require(a.align == b.align && a.tiles == b.tiles,
            "the operands of a local operation are not aligned");
  }
}

// Checks that the product lies where C does.
template <typename T>
void RequireProduct(Orientation oA, Orientation oB, const ElementalMatrix<T>& A,
                    const ElementalMatrix<T>& B, const ElementalMatrix<T>& C) {
  RequireAlike(oA == NORMAL ? A.Rows() : A.Cols(), C.Rows());
  RequireAlike(oA == NORMAL ? A.Cols() : A.Rows(), oB == NORMAL ? B.Rows() : B.Cols());
  RequireAlike(oB == NORMAL ? B.Cols() : B.Rows(), C.Cols());
}

template <typename T>
Part<T> ForUpdate(ElementalMatrix<T>& C) {
  Require(C.Height() == C.Width(), "an update of one triangle needs a square matrix");
  C.Matrix();  // which refuses a view of a const matrix
  return Part(C);
}

template <typename T>
void UpdateTriangle(UpperOrLower uplo, T alpha, const Part<T>& A, const Part<T>& B, T beta,
                    const Part<T>& C) {
  (uplo == LOWER ? update_l<T> : update_u<T>)(alpha, A, B, beta, C);
}

template <typename T>
void RequireSide(LeftOrRight side, const DistMatrix<T, STAR, STAR>& A,
                 const ElementalMatrix<T>& B) {
  RequireAlike(A.Rows(), A.Cols());
  RequireAlike(A.Rows(), side == LEFT ? B.Rows() : B.Cols());
}

}  // namespace detail

// If the inner dimension is distributed, C receives partial sums.
template <typename T>
void LocalGemm(Orientation oA, Orientation oB, T alpha, const ElementalMatrix<T>& A,
               const ElementalMatrix<T>& B, T beta, ElementalMatrix<T>& C) {
  detail::RequireProduct(oA, oB, A, B, C);
  const detail::Factor<T> a{oA, detail::Block(A.LockedMatrix())},
      b{oB, detail::Block(B.LockedMatrix())};
  const detail::Block<T> c(C.Matrix());
  // The zeros around a triangle must not carry an Inf or NaN to results that do not depend on it.
  if (A.Trapezoidal() && !IsFinite(alpha, b.block)) {
    GemmSkippingZeros(LEFT, alpha, a, b, beta, c);
  } else if (B.Trapezoidal() && !IsFinite(alpha, a.block)) {
    GemmSkippingZeros(RIGHT, alpha, a, b, beta, c);
  } else {
    Gemm(alpha, a, b, beta, c);
  }
}

// C is resized, but keeps its alignment.
template <typename T>
void LocalGemm(Orientation oA, Orientation oB, T alpha, const ElementalMatrix<T>& A,
               const ElementalMatrix<T>& B, ElementalMatrix<T>& C) {
  C.Resize(oA == NORMAL ? A.Height() : A.Width(), oB == NORMAL ? B.Width() : B.Height());
  LocalGemm(oA, oB, alpha, A, B, T(0), C);
}

// One triangle of C := alpha * op(A) * op(B) + beta * C. As in Elemental, the shorter forms name
// only the orientations of the operands whose types say that they are transposed.
template <typename T>
void LocalTrrk(UpperOrLower uplo, Orientation oA, Orientation oB, T alpha,
               const ElementalMatrix<T>& A, const ElementalMatrix<T>& B, T beta, DistMatrix<T>& C) {
  detail::RequireProduct(oA, oB, A, B, C);
  UpdateTriangle(uplo, alpha, detail::Part(A, oA), detail::Part(B, oB), beta, detail::ForUpdate(C));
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

// One triangle of E := alpha * op(A) * op(B) + beta * op(C) * op(D) + gamma * E.
template <typename T>
void LocalTrr2k(UpperOrLower uplo, Orientation oA, Orientation oB, Orientation oC, Orientation oD,
                T alpha, const ElementalMatrix<T>& A, const ElementalMatrix<T>& B, T beta,
                const ElementalMatrix<T>& C, const ElementalMatrix<T>& D, T gamma,
                ElementalMatrix<T>& E) {
  using detail::Part;
  detail::RequireProduct(oA, oB, A, B, E);
  detail::RequireProduct(oC, oD, C, D, E);
  const auto update = uplo == LOWER ? detail::update_twice_l<T> : detail::update_twice_u<T>;
  update(alpha, Part(A, oA), Part(B, oB), beta, Part(C, oC), Part(D, oD), gamma,
         detail::ForUpdate(E));
}

template <typename T>
void LocalTrmm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag,
               T alpha, const DistMatrix<T, STAR, STAR>& A, ElementalMatrix<T>& B) {
  detail::RequireSide(side, A, B);
  detail::Trmm(side, uplo, orientation, diag, alpha, detail::Block(A.LockedMatrix()),
               detail::Block(B.Matrix()));
}

template <typename T>
void LocalTrsm(LeftOrRight side, UpperOrLower uplo, Orientation orientation, UnitOrNonUnit diag,
               T alpha, const DistMatrix<T, STAR, STAR>& A, ElementalMatrix<T>& B,
               bool checkIfSingular = false) {
  detail::RequireSide(side, A, B);
  if (checkIfSingular) detail::RequireInvertible(diag, A);
  detail::Trsm(side, uplo, orientation, diag, alpha, detail::Block(A.LockedMatrix()),
               detail::Block(B.Matrix()));
  detail::Agree(B);
}

template <typename T>
void Symm(LeftOrRight side, UpperOrLower uplo, T alpha, const Matrix<T>& A, const Matrix<T>& B,
          T beta, Matrix<T>& C, bool conjugate = false) {
  namespace blas = detail::blas;
  const detail::Block<T> a(A), b(B), c(C);
  detail::Require(a.height == a.width && a.height == (side == LEFT ? c.height : c.width) &&
                      b.height == c.height && b.width == c.width,
                  "the operands of a local operation do not conform");
  if (c.Empty() || alpha == T(0)) return detail::Scale(beta, c);
  if (detail::Skipped<T>(2.0 * a.height * c.height * c.width)) return;
  if (conjugate) {
    blas::Hemm(blas::Flag(side), blas::Flag(uplo), &c.height, &c.width, &alpha, a.data, &a.ldim,
               b.data, &b.ldim, &beta, c.data, &c.ldim);
  } else {
    blas::Symm(blas::Flag(side), blas::Flag(uplo), &c.height, &c.width, &alpha, a.data, &a.ldim,
               b.data, &b.ldim, &beta, c.data, &c.ldim);
  }
}

template <typename T>
void Hemm(LeftOrRight side, UpperOrLower uplo, T alpha, const Matrix<T>& A, const Matrix<T>& B,
          T beta, Matrix<T>& C) {
  Symm(side, uplo, alpha, A, B, beta, C, true);
}

}  // namespace El

#endif
