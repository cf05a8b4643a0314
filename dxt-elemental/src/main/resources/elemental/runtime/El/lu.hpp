// LU factorization of a diagonal block, and of a panel with row pivoting.
#ifndef DXTER_EL_LU_HPP
#define DXTER_EL_LU_HPP

#include <cmath>
#include <cstring>
#include <limits>

#include "solve.hpp"
#include "permutation.hpp"
#include "redistribute.hpp"

namespace El {
namespace detail {

// Factors the columns [begin, end) of A, from row `begin` down. Once column j is up to date,
// pivot(j) may swap whole rows.
template <typename T, typename Pivot>
void Eliminate(Block<T> A, Int begin, Int end, Int origin, Pivot& pivot) {
  if (end - begin > leaf) {
    const IR one(begin, begin + Half(end - begin)), two(one.end, end), below(one.end, END);
    Eliminate(A, one.beg, one.end, origin, pivot);
    Trsm(LEFT, LOWER, NORMAL, UNIT, T(1), A(one, one), A(one, two));
    Gemm<T>(T(-1), {NORMAL, A(below, one)}, {NORMAL, A(one, two)}, T(1), A(below, two));
    return Eliminate(A, two.beg, two.end, origin, pivot);
  }
  const T one(1), minusOne(-1);
  for (Int j = begin; j < end; j++) {
    T* const column = &A(0, j);
    for (Int k = begin; k < j; k++) {
      for (Int i = k + 1; i < j; i++) column[i] -= A(i, k) * column[k];
    }
    const Int m = A.height - j, done = j - begin, step = 1;
    blas::Gemv("N", &m, &done, &minusOne, &A(j, begin), &A.ldim, column + begin, &step, &one,
               column + j, &step);
    pivot(j);
    const T diagonal = column[j];
    if (diagonal == T(0)) throw SingularMatrixException(origin + j);
    // The reciprocal of a subnormal number may overflow.
    if (std::abs(diagonal) >= std::numeric_limits<Base<T>>::min()) {
      const T reciprocal = one / diagonal;
      for (Int i = j + 1; i < A.height; i++) column[i] *= reciprocal;
    } else {
      for (Int i = j + 1; i < A.height; i++) column[i] /= diagonal;
    }
  }
}

// Agrees on each pivot within a grid column. Every process holds the panel's top square, and under
// it its own share of the other rows. So it knows the row that a pivot displaces, and one reduction
// both elects the pivot and delivers its row.
template <typename T>
class PivotSearch {
 public:
  PivotSearch(const Grid& grid, Block<T> panel, Progression lowerRows, DistPermutation& P)
      : grid_(grid),
        A_(panel),
        lowerRows_(lowerRows),
        P_(P),
        message_(memory_.Reserve(header + panel.width)) {
    if (grid.Height() == 1) return;
    MPI_Type_contiguous(int((header + A_.width) * sizeof(T)), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
    MPI_Op_create(KeepBetter, true, &op_);
  }
  ~PivotSearch() {
    if (grid_.Height() == 1) return;
    MPI_Op_free(&op_);
    MPI_Type_free(&type_);
  }

  void operator()(Int j) {
    const Int n = A_.width;
    // The copies of the top square may differ by rounding, so only one of them competes.
    const Int first = grid_.Row() == 0 ? j : n, count = A_.height - first, step = 1;
    T* const row = message_ + header;
    Candidate best{-1, 0};
    Int local = -1;
    if (count > 0) {
      // With NaN about, some BLAS return an index out of range.
      local = first + std::clamp(blas::Iamax(&count, &A_(first, j), &step), 1, count) - 1;
      const Base<T> size = std::abs(std::real(A_(local, j))) + std::abs(std::imag(A_(local, j)));
      best = {std::isnan(size) ? std::numeric_limits<Base<T>>::infinity() : size,
              local < n ? local : n + lowerRows_.shift + (local - n) * lowerRows_.stride};
      for (Int k = 0; k < n; k++) row[k] = A_(local, k);
    }
    const Int proposed = best.row;
    if (grid_.Height() > 1) best = Elect(best);
    if (best.row < n || best.row == proposed) {
      const Int vacated = best.row < n ? best.row : local;
      for (Int k = 0; k < n; k++) A_(vacated, k) = A_(j, k);
    }
    for (Int k = 0; k < n; k++) A_(j, k) = row[k];
    P_.Swap(j, best.row);
  }

 private:
  struct Candidate {
    Base<T> size;
    Int row;
  };
  // The entries of a message that its candidate takes up: two words.
  static constexpr Int header = isComplex<T> ? 1 : 2;
  static_assert(sizeof(Candidate) <= header * sizeof(T));

  Candidate Elect(Candidate candidate) {
    std::memcpy(static_cast<void*>(message_), &candidate, sizeof candidate);
    MPI_Allreduce(MPI_IN_PLACE, message_, 1, type_, op_, grid_.ColComm().comm);
    // As recursive doubling sends it.
    for (int reach = 1; reach < grid_.Height(); reach *= 2) CountSent<T>(header + A_.width);
    return Read(message_);
  }

  static Candidate Read(const void* message) {
    Candidate candidate;
    std::memcpy(&candidate, message, sizeof candidate);
    return candidate;
  }

  static void KeepBetter(void* in, void* inOut, int* count, MPI_Datatype* type) {
    if (*count == 0) return;
    int bytes;
    MPI_Type_size(*type, &bytes);
    const Candidate a = Read(in), b = Read(inOut);
    if (a.size > b.size || (a.size == b.size && a.row < b.row)) std::memcpy(inOut, in, bytes);
  }

  const Grid& grid_;
  Block<T> A_;
  Progression lowerRows_;
  DistPermutation& P_;
  Buffer<T> memory_;
  T* message_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op op_ = MPI_OP_NULL;
};

}  // namespace detail

// Without pivoting.
template <typename T>
void LU(DistMatrix<T, STAR, STAR>& A) {
  const detail::Block<T> a(A.Matrix());
  const Int n = std::min(a.height, a.width);
  const auto stay = [](Int) {};
  detail::Eliminate(a, 0, n, A.Rows().origin, stay);
  detail::Trsm(LEFT, LOWER, NORMAL, UNIT, T(1), a(IR(0, n), IR(0, n)), a(IR(0, n), IR(n, END)));
}

// P * A = L * U for a panel, with the pivots that LAPACK's getrf chooses. Every grid column repeats
// the work, so all processes throw or none does, and A is then unchanged.
template <typename T>
void LU(DistMatrix<T>& A, DistPermutation& P) {
  const Grid& g = A.Grid();
  const Int m = A.Height(), n = A.Width();
  detail::Require(m >= n, "LU with pivoting needs a panel that is at least as tall as it is wide");
  P.MakeIdentity(m);
  if (n == 0) return;
  auto A1 = A(IR(0, n), ALL), A2 = A(IR(n, m), ALL);
  detail::Buffer<T> memory;
  const detail::Block<T> panel(memory, n + A2.LocalHeight(), n);
  DistMatrix<T, STAR, STAR> top(g);
  DistMatrix<T, MC, STAR> rest(g);
  top.Attach(n, n, g, 0, 0, panel.data, panel.ldim);
  rest.Attach(m - n, n, g, A2.ColAlign(), 0, panel.data + n, panel.ldim);
  top = A1;
  rest = A2;
  detail::PivotSearch<T> search(g, panel, A2.Rows().Mine(g), P);
  detail::Eliminate(panel, 0, n, A.Rows().origin, search);
  A1 = top;
  A2 = rest;
}

}  // namespace El

#endif
