// Adding distributed matrices, and summing partial results.
#ifndef DXTER_EL_SUMS_HPP
#define DXTER_EL_SUMS_HPP

#include "entrywise.hpp"
#include "redistribute.hpp"

namespace El {
namespace detail {

// A matrix in a distribution that is only known at run time.
template <typename T>
struct Temporary : ElementalMatrix<T> {
  explicit Temporary(const ElementalMatrix<T>& like)
      : ElementalMatrix<T>(like.Grid(), like.ColDist(), like.RowDist()) {}
};

template <typename T>
bool Summable(const ElementalMatrix<T>& A, const ElementalMatrix<T>& B) {
  return Covers(A.Rows(), B.Rows(), A.Grid()) && Covers(A.Cols(), B.Cols(), A.Grid());
}

template <typename T>
void RequireTerm(const Source<T>& X, const ElementalMatrix<T>& Y) {
  Require(X.grid == Y.Grid(), "the matrices are on different grids");
  Require(X.rows.length == Y.Height() && X.cols.length == Y.Width(),
          "the terms of a sum do not conform");
}

template <typename T>
void Add(T alpha, const Source<T>& X, ElementalMatrix<T>& Y) {
  RequireTerm(X, Y);
  Buffer<T> memory;
  Deliver(Apart(X, Y, memory), Y, {true, alpha});
}

}  // namespace detail

template <typename T>
void Axpy(T alpha, const ElementalMatrix<T>& X, ElementalMatrix<T>& Y) {
  detail::Add(alpha, detail::Source<T>(X), Y);
}

template <typename T>
void TransposeAxpy(T alpha, const ElementalMatrix<T>& X, ElementalMatrix<T>& Y,
                   bool conjugate = false) {
  detail::Add(alpha, detail::Source<T>(X).Transposed(conjugate), Y);
}

template <typename T>
void AdjointAxpy(T alpha, const ElementalMatrix<T>& X, ElementalMatrix<T>& Y) {
  TransposeAxpy(alpha, X, Y, true);
}

template <typename T>
void AxpyTrapezoid(UpperOrLower uplo, T alpha, const ElementalMatrix<T>& X, ElementalMatrix<T>& Y) {
  detail::RequireTerm(detail::Source<T>(X), Y);
  const bool beside = detail::Summable(X, Y) && detail::Summable(Y, X);
  detail::Temporary<T> copy(Y);
  if (!beside) {
    copy.AlignWith(Y);
    Copy(X, copy);
  }
  const Matrix<T>& x = (beside ? X : copy).LockedMatrix();
  Matrix<T>& y = Y.Matrix();
  detail::ForEachInTrapezoid(uplo, Y, 0, [&](Int i, Int j) {
    *y.Buffer(i, j) += detail::Times(alpha, *x.LockedBuffer(i, j));
  });
}

// B := the sum of the partial results in A, which must be in a coarser distribution than B.
template <typename T>
void Contract(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  const detail::Source<T> terms(A);
  detail::Shape(terms, B);
  if (detail::Summable(A, B)) return detail::ReduceScatter(terms, B, {});
  detail::Temporary<T> sum(B);
  detail::Shape(terms, sum);
  detail::Require(detail::Summable(A, sum), "Contract cannot sum between these distributions");
  detail::ReduceScatter(terms, sum, {});
  Copy(sum, B);
}

template <typename T>
void AxpyContract(T alpha, const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  const detail::Source<T> terms(A);
  detail::RequireTerm(terms, B);
  if (detail::Summable(A, B)) return detail::ReduceScatter(terms, B, {true, alpha});
  detail::Temporary<T> sum(B);
  Contract(A, sum);
  Axpy(alpha, sum, B);
}

}  // namespace El

#endif
