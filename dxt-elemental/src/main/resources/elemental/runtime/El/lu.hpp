// LU factorization of a diagonal block, and of a panel with row pivoting.
#ifndef DXTER_EL_LU_HPP
#define DXTER_EL_LU_HPP

#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

#include "agreement.hpp"
#include "permutation.hpp"
#include "redistribute.hpp"
#include "triangular.hpp"

namespace El {
namespace detail {

// The factorization of a panel. Once column j is up to date, pivot(j) may swap whole rows. The
// group's other processes have other rows under the same top square, and none of them stops early.
template <typename T>
struct Elimination {
  Block<T> panel;
  const Group& group;
  std::function<void(Int)> pivot;
  Int verdict = noBadPivot;

  // Gives the first zero pivot.
  Int Run() {
    factor(Part(panel), *this);
    return verdict;
  }
};

// A unit triangle this small is too well conditioned to magnify differences in rounding.
template <typename T>
void AgreeOnRows(const Part<T>& rows, const Elimination<T>& elimination) {
  if (rows.Height() > 8) Agree(elimination.group, rows.local.block);
}

template <typename T>
void SmallPanel(const Part<T>& part, Elimination<T>& elimination) {
  const Block<T> A = elimination.panel;
  const Int begin = part.cols.origin, step = 1;
  const T one(1), minusOne(-1);
  for (Int j = begin; j < begin + part.Width(); j++) {
    const Int m = A.height - j, done = j - begin;
    if (Skipped<T>(m * (2.0 * done + 1))) {
      elimination.pivot(j);
      continue;
    }
    T* const column = &A(0, j);
    for (Int k = begin; k < j; k++) {
      for (Int i = k + 1; i < j; i++) column[i] -= A(i, k) * column[k];
    }
    blas::Gemv("N", &m, &done, &minusOne, &A(j, begin), &A.ldim, column + begin, &step, &one,
               column + j, &step);
    elimination.pivot(j);
    const T diagonal = column[j];
    if (diagonal == T(0)) {
      elimination.verdict = std::min(elimination.verdict, j);
    } else if (HasReciprocal(diagonal)) {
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
  PivotSearch(const Grid& grid, Block<T> panel, Share lowerRows, Int* pivots)
      : grid_(grid),
        A_(panel),
        lowerRows_(lowerRows),
        pivots_(pivots),
        message_(memory_.Reserve(header + panel.width)),
        type_(int(), Int((header + panel.width) * sizeof(T) / sizeof(int)), 1, 0) {
    DXTER_EL_MPI(MPI_Op_create, KeepBetter, true, &op_);
  }
  ~PivotSearch() { DXTER_EL_MPI(MPI_Op_free, &op_); }

  void operator()(Int j) {
    const Int n = A_.width;
    T* const row = message_ + header;
    // The copies of the top square may differ by rounding, so only one of them competes.
    const Int first = grid_.Row() == 0 ? j : n, count = A_.height - first;
    // Where the entries are skipped, a pivot is made up.
    const bool skipped = Skipped<T>(count);
    const unsigned drawn = (A_.height + j * 7919u) * (2 * grid_.Row() + 1) * 2654435761u >> 8;
    const Int local = !skipped ? Largest(j, first) : count > 0 ? first + Int(drawn % count) : -1;
    Candidate best{0, std::numeric_limits<Int>::max()};
    if (local >= 0) {
      best = {skipped ? drawn : BitsOf(std::abs(SumOfParts(A_(local, j)))),
              local < n ? local : n + lowerRows_.Global(local - n)};
      for (Int k = 0; k < n; k++) row[k] = A_(local, k);
    }
    const Int proposed = best.row;
    if (grid_.Height() > 1) best = Elect(best);
    if (best.row < n || best.row == proposed) {
      const Int vacated = best.row < n ? best.row : local;
      for (Int k = 0; k < n; k++) A_(vacated, k) = A_(j, k);
    }
    for (Int k = 0; k < n; k++) A_(j, k) = row[k];
    pivots_[j] = best.row;
  }

 private:
  struct Candidate {
    Bits<Base<T>> size;  // ordered as the numbers are, even where subnormal ones count as zero
    Int row;
  };
  // The entries of a message that its candidate takes up: two words.
  static constexpr Int header = isComplex<T> ? 1 : 2;
  static_assert(sizeof(Candidate) <= header * sizeof(T));

  // The first row from `first` on with the largest entry in column j, or -1. As in LAPACK, NaN wins
  // only on the diagonal. An optimized BLAS may give any row once it has met one.
  Int Largest(Int j, Int first) const {
    if (first == j && std::isnan(SumOfParts(A_(j, j)))) return j;
    Int row = -1;
    Base<T> largest = -1;
    for (Int i = first; i < A_.height; i++) {
      const Base<T> size = SumOfParts(A_(i, j));
      if (__builtin_expect(size > largest, false)) {
        largest = size;
        row = i;
      }
    }
    return row;
  }

  Candidate Elect(Candidate candidate) {
    std::memcpy(static_cast<void*>(message_), &candidate, sizeof candidate);
    DXTER_EL_MPI(MPI_Allreduce, MPI_IN_PLACE, message_, 1, type_, op_, grid_.ColComm().comm);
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
  Share lowerRows_;
  Int* pivots_;
  Buffer<T> memory_;
  T* message_;
  Datatype type_;
  MPI_Op op_ = MPI_OP_NULL;
};

}  // namespace detail

// Without pivoting.
template <typename T>
void LU(DistMatrix<T, STAR, STAR>& A) {
  const detail::Block<T> a(A.Matrix());
  const Int n = std::min(a.height, a.width);
  const detail::Group alone(A.Grid(), false, false);
  const Int verdict = detail::Elimination<T>{a(ALL, IR(0, n)), alone, [](Int) {}}.Run();
  detail::Trsm(LEFT, LOWER, NORMAL, UNIT, T(1), a(IR(0, n), IR(0, n)), a(IR(0, n), IR(n, END)));
  detail::AgreeOnFactors<SingularMatrixException>(A, verdict);
}

// P * A = L * U for a panel, with the pivots that LAPACK's getrf chooses. Every grid column repeats
// the work, and the first one decides. All processes throw or none does, and A is then unchanged.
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
  rest.Attach(A2.Rows(), top.Cols(), g, panel.data + n, panel.ldim);
  top = A1;
  rest = A2;
  detail::Vector<Int> pivots(n);
  detail::PivotSearch<T> search(g, panel, A2.Rows().Mine(g), pivots.data());
  const detail::Group column(g, true, false), row(g, false, true);
  Int verdict = detail::Elimination<T>{panel, column, std::ref(search)}.Run();
  const detail::Block<Int> failure(&verdict, 1, 1, 1);
  Agree(row, failure, detail::Block(pivots.data(), n, 1, n), panel);
  Agree(column, failure, panel(IR(0, n), ALL));
  if (verdict != detail::noBadPivot && !detail::pressOn)
    throw SingularMatrixException(A.Rows().origin + verdict);
  for (Int j = 0; j < n; j++) P.Swap(j, pivots[j]);
  A1 = top;
  A2 = rest;
}

}  // namespace El

#endif
