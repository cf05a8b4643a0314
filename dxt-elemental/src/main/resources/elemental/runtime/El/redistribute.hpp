// Moving and summing distributed matrices.
//
// Every distribution gives a process an arithmetic progression of rows and one of columns. What one
// process sends another is the intersection of theirs, which is again a strided block, so one
// routine serves all pairs of distributions at all alignments.
#ifndef DXTER_EL_REDISTRIBUTE_HPP
#define DXTER_EL_REDISTRIBUTE_HPP

#include <climits>
#include <numeric>
#include <vector>

#include "matrix.hpp"

namespace El {
namespace detail {

template <typename T>
T Conj(T value) {
  return value;
}

template <typename Real>
Complex<Real> Conj(Complex<Real> value) {
  return std::conj(value);
}

template <typename T>
struct Strided {
  T* data;
  std::ptrdiff_t rowStep, colStep;
};

// Calls assign(to, from) on each entry. Transposing copies go by tiles, to stay in the cache.
template <typename T, typename Assign>
void ForEachEntry(Int height, Int width, Strided<const T> from, Strided<T> to, Assign assign) {
  const bool unit = from.rowStep == 1 && to.rowStep == 1;
  const Int band = from.rowStep > from.colStep ? 8 : std::max(height, 1);
  for (Int top = 0; top < height; top += band) {
    const Int rows = std::min(band, height - top);
    for (Int j = 0; j < width; j++) {
      const T* __restrict source = from.data + top * from.rowStep + j * from.colStep;
      T* __restrict target = to.data + top * to.rowStep + j * to.colStep;
      if (unit) {
        for (Int i = 0; i < rows; i++) assign(target[i], source[i]);
      } else {
        for (Int i = 0; i < rows; i++) assign(target[i * to.rowStep], source[i * from.rowStep]);
      }
    }
  }
}

// A matrix as a move reads it, perhaps transposed.
template <typename T>
struct Source {
  const Grid& grid;
  Axis rows, cols;
  Strided<const T> local;
  bool conjugate = false;

  explicit Source(const ElementalMatrix<T>& A)
      : grid(A.Grid()),
        rows(A.Rows()),
        cols(A.Cols()),
        local{A.LockedMatrix().LockedBuffer(), 1, A.LockedMatrix().LDim()} {}

  Source Transposed(bool andConjugated) const {
    Source result = *this;
    std::swap(result.rows, result.cols);
    std::swap(result.local.rowStep, result.local.colStep);
    result.conjugate = andConjugated;
    return result;
  }
};

// The indices that two progressions share, as positions within each.
struct Overlap {
  Int count = 0;
  Progression from{0, 1}, to{0, 1};

  Overlap(Progression a, Progression b, Int length) {
    const Int stride = std::lcm(a.stride, b.stride);
    const Progression coarse = a.stride > b.stride ? a : b;
    for (Int index = coarse.shift; index < stride; index += coarse.stride) {
      if (index % a.stride == a.shift && index % b.stride == b.shift) {
        count = Progression{index, stride}.Below(length);
        from = {index / a.stride, stride / a.stride};
        to = {index / b.stride, stride / b.stride};
      }
    }
  }
};

// The entries that one process holds of the source and another needs of the target.
struct Piece {
  Overlap rows, cols;

  template <typename T>
  Piece(const Source<T>& A, int sender, const ElementalMatrix<T>& B, int receiver)
      : rows(Owned(A.rows, A.grid, sender), Owned(B.Rows(), A.grid, receiver), A.rows.length),
        cols(Owned(A.cols, A.grid, sender), Owned(B.Cols(), A.grid, receiver), A.cols.length) {}

  std::size_t Size() const { return std::size_t(rows.count) * cols.count; }

  template <typename T>
  Strided<const T> In(const Source<T>& A) const {
    return Select(A.local, rows.from, cols.from);
  }
  template <typename T>
  Strided<T> In(ElementalMatrix<T>& B) const {
    return Select(Strided<T>{B.Matrix().Buffer(), 1, B.Matrix().LDim()}, rows.to, cols.to);
  }
  template <typename T>
  Strided<T> In(T* message) const {
    return {message, 1, rows.count};
  }

  template <typename T>
  void Copy(Strided<const T> from, Strided<T> to, bool conjugate = false) const {
    if (conjugate) {
      ForEachEntry(rows.count, cols.count, from, to, [](T& y, T x) { y = Conj(x); });
    } else if (from.rowStep == 1 && to.rowStep == 1) {
      for (Int j = 0; j < cols.count; j++) {
        std::copy_n(from.data + j * from.colStep, rows.count, to.data + j * to.colStep);
      }
    } else {
      ForEachEntry(rows.count, cols.count, from, to, [](T& y, T x) { y = x; });
    }
  }

 private:
  static Progression Owned(const Axis& axis, const Grid& g, int rank) {
    return axis.Of(g, rank % g.Height(), rank / g.Height());
  }
  template <typename T>
  Strided<T> Select(Strided<T> all, Progression i, Progression j) const {
    if (Size() == 0) return all;
    return {all.data + i.shift * all.rowStep + j.shift * all.colStep, all.rowStep * i.stride,
            all.colStep * j.stride};
  }
};

// The processes that differ from this one only in the grid coordinates named, in their ranks'
// order.
struct Group {
  MPI_Comm comm;
  std::vector<int> members;

  Group(const Grid& g, bool anyRow, bool anyCol)
      : comm(anyRow   ? (anyCol ? g.VCComm() : g.ColComm()).comm
             : anyCol ? g.RowComm().comm
                      : MPI_COMM_SELF) {
    for (int col = anyCol ? 0 : g.Col(); col <= (anyCol ? g.Width() - 1 : g.Col()); col++) {
      for (int row = anyRow ? 0 : g.Row(); row <= (anyRow ? g.Height() - 1 : g.Row()); row++) {
        members.push_back(row + g.Height() * col);
      }
    }
  }
};

// Room for the messages of one move, kept from one to the next.
template <typename T>
T* Messages(std::size_t count) {
  thread_local Buffer<T> buffer;
  Require(count <= INT_MAX, "a redistribution exceeds MPI's limit of 2^31 entries");
  return buffer.Reserve(count);
}

inline bool UsesRow(const Axis& rows, const Axis& cols) {
  return UsesRow(rows.dist) || UsesRow(cols.dist);
}
inline bool UsesCol(const Axis& rows, const Axis& cols) {
  return UsesCol(rows.dist) || UsesCol(cols.dist);
}

// Whether every process owns along `coarse` all that it owns along `fine`.
inline bool Covers(const Axis& coarse, const Axis& fine, const Grid& g) {
  return coarse.Stride(g) == 1 || ((coarse.dist == fine.dist || coarse.dist == Family(fine.dist)) &&
                                   fine.align % coarse.Stride(g) == coarse.align);
}

// Gives the target the source's size and, where it is free, an alignment that saves communication.
template <typename T>
void Shape(const Source<T>& A, ElementalMatrix<T>& B) {
  Require(A.grid == B.Grid(), "the matrices are on different grids");
  if (!B.Rows().constrained && Family(B.ColDist()) == Family(A.rows.dist))
    B.AlignCols(A.rows.align % B.ColStride(), false);
  if (!B.Cols().constrained && Family(B.RowDist()) == Family(A.cols.dist))
    B.AlignRows(A.cols.align % B.RowStride(), false);
  B.Resize(A.rows.length, A.cols.length);
}

template <typename T>
void AllGather(const Source<T>& A, ElementalMatrix<T>& B, const Group& group) {
  const int me = A.grid.Rank();
  std::size_t slot = 0;
  for (int member : group.members) slot = std::max(slot, Piece(A, member, B, me).Size());
  T* const messages = Messages<T>(slot * group.members.size());
  const std::size_t position =
      std::find(group.members.begin(), group.members.end(), me) - group.members.begin();
  const Piece mine(A, me, B, me);
  mine.Copy(mine.In(A), mine.In(messages + position * slot), A.conjugate);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, messages, int(slot), MpiType(T()), group.comm);
  const T* message = messages;
  for (int member : group.members) {
    const Piece piece(A, member, B, me);
    piece.Copy(piece.In(message), piece.In(B));
    message += slot;
  }
}

// An all-to-all that skips empty messages, so a permutation sends one and a filter none.
template <typename T>
void Exchange(const Source<T>& A, ElementalMatrix<T>& B, const Group& group) {
  const int me = A.grid.Rank();
  std::size_t total = 0;
  for (int peer : group.members) {
    if (peer != me) total += Piece(A, peer, B, me).Size() + Piece(A, me, B, peer).Size();
  }
  T* next = Messages<T>(total);
  std::vector<MPI_Request> requests;
  std::vector<std::pair<Piece, const T*>> arrivals;
  for (int i = 0; i < int(group.members.size()); i++) {
    if (group.members[i] == me) continue;
    const Piece in(A, group.members[i], B, me), out(A, me, B, group.members[i]);
    if (in.Size() > 0) {
      MPI_Irecv(next, int(in.Size()), MpiType(T()), i, 0, group.comm, &requests.emplace_back());
      arrivals.emplace_back(in, next);
      next += in.Size();
    }
    if (out.Size() > 0) {
      out.Copy(out.In(A), out.In(next), A.conjugate);
      MPI_Isend(next, int(out.Size()), MpiType(T()), i, 0, group.comm, &requests.emplace_back());
      next += out.Size();
    }
  }
  const Piece mine(A, me, B, me);
  mine.Copy(mine.In(A), mine.In(B), A.conjugate);
  MPI_Waitall(int(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  for (const auto& [piece, message] : arrivals) piece.Copy(piece.In(message), piece.In(B));
}

template <typename T>
void Move(const Source<T>& A, ElementalMatrix<T>& B) {
  Shape(A, B);
  // Together the members of this group hold one copy of the source.
  const bool anyRow = UsesRow(A.rows, A.cols), anyCol = UsesCol(A.rows, A.cols);
  if (Covers(B.Rows(), A.rows, A.grid) && Covers(B.Cols(), A.cols, A.grid)) {
    const Group pool(A.grid, anyRow && !UsesRow(B.Rows(), B.Cols()),
                     anyCol && !UsesCol(B.Rows(), B.Cols()));
    if (pool.members.size() > 1) return AllGather(A, B, pool);
  }
  Exchange(A, B, Group(A.grid, anyRow, anyCol));
}

// Hands each entry of the sum of A's copies to assign(entry of B, sum). B must be aligned with A.
template <typename T, typename Assign>
void ReduceScatter(const Source<T>& A, ElementalMatrix<T>& B, Assign assign) {
  const Group group(A.grid, UsesRow(B.Rows(), B.Cols()) && !UsesRow(A.rows, A.cols),
                    UsesCol(B.Rows(), B.Cols()) && !UsesCol(A.rows, A.cols));
  const int me = A.grid.Rank();
  const Piece mine(A, me, B, me);
  if (group.members.size() == 1) {
    return ForEachEntry(mine.rows.count, mine.cols.count, mine.In(A), mine.In(B), assign);
  }
  std::vector<int> counts;
  for (int member : group.members) counts.push_back(int(Piece(A, me, B, member).Size()));
  const std::size_t total = std::accumulate(counts.begin(), counts.end(), std::size_t(0));
  T* const terms = Messages<T>(total + mine.Size() + 1);
  T* next = terms;
  for (int member : group.members) {
    const Piece piece(A, me, B, member);
    piece.Copy(piece.In(A), piece.In(next));
    next += piece.Size();
  }
  MPI_Reduce_scatter(terms, next, counts.data(), MpiType(T()), MPI_SUM, group.comm);
  ForEachEntry(mine.rows.count, mine.cols.count, mine.In(static_cast<const T*>(next)), mine.In(B),
               assign);
}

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

}  // namespace detail

template <typename T>
void Copy(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  if (&A != &B) detail::Move(detail::Source<T>(A), B);
}

template <typename T>
void Transpose(const ElementalMatrix<T>& A, ElementalMatrix<T>& B, bool conjugate = false) {
  detail::Move(detail::Source<T>(A).Transposed(conjugate), B);
}

template <typename T>
void Adjoint(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  Transpose(A, B, true);
}

// B := the sum of the partial results in A, which must be in a coarser distribution than B.
template <typename T>
void Contract(const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  const detail::Source<T> terms(A);
  const auto set = [](T& y, T x) { y = x; };
  detail::Shape(terms, B);
  if (detail::Summable(A, B)) return detail::ReduceScatter(terms, B, set);
  detail::Temporary<T> sum(B);
  detail::Shape(terms, sum);
  detail::Require(detail::Summable(A, sum), "Contract cannot sum between these distributions");
  detail::ReduceScatter(terms, sum, set);
  Copy(sum, B);
}

namespace detail {

// Calls an action on X as it is, or else on a copy that lies where Y does.
template <typename T, typename Action>
void Beside(const ElementalMatrix<T>& X, const ElementalMatrix<T>& Y, Action action) {
  Require(X.Height() == Y.Height() && X.Width() == Y.Width(), "the terms of a sum do not conform");
  if (Summable(X, Y) && Summable(Y, X)) return action(X.LockedMatrix());
  Temporary<T> copy(Y);
  copy.AlignWith(Y);
  Copy(X, copy);
  action(copy.LockedMatrix());
}

}  // namespace detail

template <typename T>
void Axpy(T alpha, const ElementalMatrix<T>& X, ElementalMatrix<T>& Y) {
  detail::Beside(X, Y, [&](const Matrix<T>& x) {
    detail::ForEachEntry<T>(x.Height(), x.Width(), {x.LockedBuffer(), 1, x.LDim()},
                            {Y.Matrix().Buffer(), 1, Y.Matrix().LDim()},
                            [alpha](T& y, T term) { y += alpha * term; });
  });
}

template <typename T>
void AxpyTrapezoid(UpperOrLower uplo, T alpha, const ElementalMatrix<T>& X, ElementalMatrix<T>& Y) {
  const detail::Progression rows = Y.Rows().Mine(Y.Grid());
  detail::Beside(X, Y, [&](const Matrix<T>& x) {
    for (Int j = 0; j < x.Width(); j++) {
      const Int edge = std::min(rows.Below(Y.GlobalCol(j) + (uplo == UPPER)), x.Height());
      for (Int i = uplo == LOWER ? edge : 0; i < (uplo == LOWER ? x.Height() : edge); i++) {
        *Y.Matrix().Buffer(i, j) += alpha * *x.LockedBuffer(i, j);
      }
    }
  });
}

template <typename T>
void AxpyContract(T alpha, const ElementalMatrix<T>& A, ElementalMatrix<T>& B) {
  detail::Require(A.Height() == B.Height() && A.Width() == B.Width(),
                  "the terms of a sum do not conform");
  if (detail::Summable(A, B)) {
    return detail::ReduceScatter(detail::Source<T>(A), B, [alpha](T& y, T x) { y += alpha * x; });
  }
  detail::Temporary<T> sum(B);
  Contract(A, sum);
  Axpy(alpha, sum, B);
}

}  // namespace El

#endif
