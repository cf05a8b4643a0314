// The messages behind moves and sums.
//
// Every distribution gives a process an arithmetic progression of rows and one of columns. What one
// process sends another is the intersection of theirs, which is again a strided block, so one
// routine serves all pairs of distributions at all alignments.
#ifndef DXTER_EL_EXCHANGE_HPP
#define DXTER_EL_EXCHANGE_HPP

#include <numeric>

#include "matrix.hpp"
#include "strided.hpp"

namespace El::detail {

// Up to this many processes send to each other directly, which saves copies. More use MPI's
// collectives, which save messages.
inline constexpr int smallGroup = 4;

// Whether a group uses a collective, whose pieces must fit one message in all.
inline bool UsesCollective(const Group& group, std::size_t total) {
  return group.Size() > smallGroup && total <= longestMessage;
}

// A matrix as a move reads it, perhaps transposed.
template <typename T>
struct Source {
  const Grid& grid;
  Axis rows, cols;
  Strided<const T> local;
  bool transposed = false, conjugate = false;

  explicit Source(const ElementalMatrix<T>& A)
      : grid(A.Grid()),
        rows(A.Rows()),
        cols(A.Cols()),
        local{A.LockedMatrix().LockedBuffer(), 1, A.LockedMatrix().LDim()} {}

  Source Transposed(bool andConjugated) const {
    Source result = *this;
    std::swap(result.rows, result.cols);
    std::swap(result.local.rowStep, result.local.colStep);
    result.transposed = true;
    result.conjugate = andConjugated && isComplex<T>;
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
template <typename T>
class Piece {
 public:
  Piece(const Source<T>& A, int sender, ElementalMatrix<T>& B, int receiver)
      : A_(A),
        B_(B.Matrix()),
        rows_(A.rows.Of(A.grid, sender), B.Rows().Of(A.grid, receiver), A.rows.length),
        cols_(A.cols.Of(A.grid, sender), B.Cols().Of(A.grid, receiver), A.cols.length) {}

  std::size_t Size() const { return std::size_t(rows_.count) * cols_.count; }

  // Where the piece already lies as its message would, or null.
  const T* SendInPlace() const {
    return Size() > 0 && !A_.conjugate && From().Contiguous(rows_.count, cols_.count) ? From().data
                                                                                      : nullptr;
  }
  T* ReceiveInPlace() const {
    return Size() > 0 && To().Contiguous(rows_.count, cols_.count) ? To().data : nullptr;
  }

  // Whether the piece is long columns at both ends. MPI moves those in one pass, where packing,
  // sending and unpacking take three.
  bool InColumns() const {
    return Size() > 0 && Size() <= longestMessage && !A_.transposed && rows_.count >= longColumn &&
           rows_.from.stride == 1 && rows_.to.stride == 1;
  }
  void SendColumns(int peer, Requests& requests) const {
    requests.Send(From().data, 1, Datatype(T(), rows_.count, cols_.count, From().colStep), peer);
  }
  void ReceiveColumns(int peer, Requests& requests) const {
    requests.Receive(To().data, 1, Datatype(T(), rows_.count, cols_.count, To().colStep), peer);
  }

  void Pack(T* message) const {
    if (Size() > 0)
      Transfer<T>(rows_.count, cols_.count, From(), {message, 1, rows_.count}, {}, A_.conjugate);
  }
  void Unpack(const T* message, const Update<T>& update) const {
    if (Size() > 0) Transfer<T>(rows_.count, cols_.count, {message, 1, rows_.count}, To(), update);
  }
  // For the piece that stays with its process.
  void Keep(const Update<T>& update) const {
    if (Size() > 0) Transfer(rows_.count, cols_.count, From(), To(), update, A_.conjugate);
  }

 private:
  static constexpr Int longColumn = 64;

  Strided<const T> From() const { return A_.local.Select(rows_.from, cols_.from); }
  Strided<T> To() const { return Strided<T>{B_.Buffer(), 1, B_.LDim()}.Select(rows_.to, cols_.to); }

  const Source<T>& A_;
  Matrix<T>& B_;
  Overlap rows_, cols_;
};

// An all-to-all that skips empty messages, so a permutation sends one and a filter none. The
// process's own piece is applied first. In a gather, all the others get that same piece.
template <typename T>
void Exchange(const Source<T>& A, ElementalMatrix<T>& B, const Group& group, Update<T> own,
              Update<T> others, bool gather = false) {
  struct Arrival {
    Piece<T> piece;
    const T* message;
  };
  const int me = A.grid.Rank();
  const Piece<T> mine(A, me, B, me);
  const auto landing = [&](const Piece<T>& in) {
    return others.add ? nullptr : in.ReceiveInPlace();
  };
  const auto direct = [&](const Piece<T>& piece) { return !others.add && piece.InColumns(); };
  const bool packOnce = gather && !direct(mine);
  std::size_t total = packOnce && !mine.SendInPlace() ? mine.Size() : 0;
  for (int peer : group.members) {
    if (peer == me) continue;
    const Piece<T> in(A, peer, B, me), out(A, me, B, peer);
    if (!direct(in) && !landing(in)) total += in.Size();
    if (!packOnce && !direct(out) && !out.SendInPlace()) total += out.Size();
    CountSent<T>((gather ? in : out).Size());
  }
  Buffer<T> memory;
  T* next = memory.Reserve(total);
  const auto take = [&](const Piece<T>& piece) { return std::exchange(next, next + piece.Size()); };
  const auto pack = [&](const Piece<T>& out) {
    if (out.SendInPlace()) return out.SendInPlace();
    out.Pack(next);
    return static_cast<const T*>(take(out));
  };
  const T* const shared = packOnce ? pack(mine) : nullptr;

  Requests requests(group.comm);
  Vector<Arrival> arrivals;
  for (int i = 0; i < group.Size(); i++) {
    if (group.members[i] == me) continue;
    const Piece<T> in(A, group.members[i], B, me), out(A, me, B, group.members[i]);
    if (direct(in)) {
      in.ReceiveColumns(i, requests);
    } else if (in.Size() > 0) {
      if (!landing(in)) arrivals.push_back({in, next});
      requests.Receive(landing(in) ? landing(in) : take(in), in.Size(), i);
    }
    if (direct(out)) {
      out.SendColumns(i, requests);
    } else if (out.Size() > 0) {
      requests.Send(packOnce ? shared : pack(out), out.Size(), i);
    }
  }
  // A message is faster to read than the source, which may be transposed.
  packOnce ? mine.Unpack(shared, own) : mine.Keep(own);
  requests.Wait();
  for (const Arrival& arrival : arrivals) arrival.piece.Unpack(arrival.message, others);
}

template <typename T>
void AllGather(const Source<T>& A, ElementalMatrix<T>& B, const Group& group,
               const Update<T>& update) {
  const std::size_t total = std::size_t(B.LocalHeight()) * B.LocalWidth();
  if (!UsesCollective(group, total)) return Exchange(A, B, group, update, update, true);
  if (total == 0) return;
  const int me = A.grid.Rank();
  Vector<int> counts, starts;
  for (int member : group.members) {
    starts.push_back(counts.empty() ? 0 : starts.back() + counts.back());
    counts.push_back(int(Piece<T>(A, member, B, me).Size()));
  }
  Buffer<T> memory;
  T* const messages = memory.Reserve(total);
  for (int i = 0; i < group.Size(); i++) {
    if (group.members[i] != me) continue;
    Piece<T>(A, me, B, me).Pack(messages + starts[i]);
    CountSent<T>(total - counts[i]);
  }
  DXTER_EL_MPI(MPI_Allgatherv, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, messages, counts.data(),
               starts.data(), MpiType(T()), group.comm);
  for (int i = 0; i < group.Size(); i++)
    Piece<T>(A, group.members[i], B, me).Unpack(messages + starts[i], update);
}

// Updates B with A, which has B's size.
template <typename T>
void Deliver(const Source<T>& A, ElementalMatrix<T>& B, const Update<T>& update) {
  // Together the members of this group hold one copy of the source.
  const bool anyRow = UsesRow(A.rows, A.cols), anyCol = UsesCol(A.rows, A.cols);
  if (Covers(B.Rows(), A.rows, A.grid) && Covers(B.Cols(), A.cols, A.grid)) {
    const Group pool(A.grid, anyRow && !UsesRow(B.Rows(), B.Cols()),
                     anyCol && !UsesCol(B.Rows(), B.Cols()));
    if (pool.Size() > 1) return AllGather(A, B, pool, update);
  }
  Exchange(A, B, Group(A.grid, anyRow, anyCol), update, update);
}

// Updates B with the sum of A's copies. B must be aligned with A.
template <typename T>
void ReduceScatter(const Source<T>& A, ElementalMatrix<T>& B, const Update<T>& update) {
  const Group group(A.grid, UsesRow(B.Rows(), B.Cols()) && !UsesRow(A.rows, A.cols),
                    UsesCol(B.Rows(), B.Cols()) && !UsesCol(A.rows, A.cols));
  const int me = A.grid.Rank();
  std::size_t total = 0;
  for (int member : group.members) total += Piece<T>(A, me, B, member).Size();
  if (!UsesCollective(group, total)) return Exchange(A, B, group, update, {true, update.alpha});
  const Piece<T> mine(A, me, B, me);
  Vector<int> counts;
  for (int member : group.members) counts.push_back(int(Piece<T>(A, me, B, member).Size()));
  Buffer<T> memory;
  T* const terms = memory.Reserve(total + mine.Size() + 1);
  T* next = terms;
  for (int member : group.members) {
    const Piece<T> piece(A, me, B, member);
    piece.Pack(next);
    next += piece.Size();
  }
  DXTER_EL_MPI(MPI_Reduce_scatter, terms, next, counts.data(), MpiType(T()), MPI_SUM, group.comm);
  CountSent<T>(total - mine.Size());
  mine.Unpack(next, update);
}

}  // namespace El::detail

#endif
