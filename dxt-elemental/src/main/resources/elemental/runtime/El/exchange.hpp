// The messages behind moves and sums.
#ifndef DXTER_EL_EXCHANGE_HPP
#define DXTER_EL_EXCHANGE_HPP

#include "piece.hpp"

namespace El::detail {

// Up to this many processes send to each other directly, which saves copies. More use MPI's
// collectives, which save messages.
inline constexpr int smallGroup = 4;

// Whether a group uses a collective, whose pieces must fit one message in all.
inline bool UsesCollective(const Group& group, std::size_t total) {
  return group.Size() > smallGroup && total <= longestMessage;
}

// An all-to-all that skips empty messages, so a permutation sends one and a filter none. The
// process's own piece is applied first. In a gather, all the others get that same piece.
template <typename T>
class Exchange {
 public:
  // Starts it. B must stay as it is until it is finished, and so must A unless it is `buffered`.
  Exchange(const Source<T>& A, ElementalMatrix<T>& B, const Group& group, const Update<T>& own,
           const Update<T>& others, bool gather = false, bool buffered = false)
      : others_(others), buffered_(buffered), requests_(group.comm) {
    const int me = A.grid.Rank();
    const Piece<T> mine(A, me, B, me);
    const bool packOnce = gather && !Direct(mine);
    std::size_t total = packOnce && !Ready(mine) ? mine.Size() : 0;
    for (int i = 0; i < group.Size(); i++) {
      if (group.members[i] == me) continue;
      const auto& [rank, in, out, message] =
          peers_.emplace_back(Peer{i, {A, group.members[i], B, me}, {A, me, B, group.members[i]}});
      if (!Direct(in) && !Landing(in)) total += in.Size();
      if (!packOnce && !Direct(out) && !Ready(out)) total += out.Size();
      CountSent<T>((gather ? in : out).Size());
    }
    next_ = memory_.Reserve(total);
    const T* const shared = packOnce ? Pack(mine) : nullptr;
    for (auto& [rank, in, out, message] : peers_) {
      if (Direct(in)) {
        in.ReceiveColumns(rank, requests_);
      } else if (in.Size() > 0) {
        requests_.Receive(Landing(in) ? Landing(in) : message = Take(in), in.Size(), rank);
      }
      if (Direct(out)) {
        out.SendColumns(rank, requests_);
      } else if (out.Size() > 0) {
        requests_.Send(packOnce ? shared : Pack(out), out.Size(), rank);
      }
    }
    // A message is faster to read than the source, which may be transposed.
    packOnce ? mine.Unpack(shared, own) : mine.Keep(own);
  }

  bool Arrived() { return requests_.Test(); }

  void Finish() {
    requests_.Wait();
    for (const Peer& peer : peers_) {
      if (peer.message) peer.in.Unpack(peer.message, others_);
    }
  }

 private:
  struct Peer {
    int rank;
    Piece<T> in, out;
    T* message = nullptr;  // unless `in` lands in place
  };

  bool Direct(const Piece<T>& piece) const {
    return !others_.add && !buffered_ && piece.InColumns();
  }
  const T* Ready(const Piece<T>& out) const { return buffered_ ? nullptr : out.SendInPlace(); }
  T* Landing(const Piece<T>& in) const { return others_.add ? nullptr : in.ReceiveInPlace(); }
  T* Take(const Piece<T>& piece) { return std::exchange(next_, next_ + piece.Size()); }
  const T* Pack(const Piece<T>& out) {
    if (Ready(out)) return Ready(out);
    out.Pack(next_);
    return Take(out);
  }

  Update<T> others_;
  bool buffered_;
  Vector<Peer> peers_;
  Buffer<T> memory_;
  T* next_;
  Requests requests_;
};

// The pieces of a collective, one after the other.
template <typename T>
struct Pieces {
  Vector<Piece<T>> all;
  Vector<int> counts, starts;

  void Add(Piece<T> piece) {
    starts.push_back(counts.empty() ? 0 : starts.back() + counts.back());
    counts.push_back(int(piece.Size()));
    all.push_back(std::move(piece));
  }

  // The member whose piece is the whole, as that of a panel within one tile is, or -1.
  int Sole(std::size_t total) const {
    const auto whole = std::find(counts.begin(), counts.end(), int(total));
    return whole == counts.end() ? -1 : int(whole - counts.begin());
  }
};

template <typename T>
void AllGather(const Source<T>& A, ElementalMatrix<T>& B, const Group& group,
               const Update<T>& update) {
  const std::size_t total = std::size_t(B.LocalHeight()) * B.LocalWidth();
  if (!UsesCollective(group, total)) return Exchange<T>(A, B, group, update, update, true).Finish();
  if (total == 0) return;
  Pieces<T> pieces;
  for (int member : group.members) pieces.Add({A, member, B, A.grid.Rank()});
  Buffer<T> memory;
  T* const messages = memory.Reserve(total);
  pieces.all[group.rank].Pack(messages + pieces.starts[group.rank]);
  CountSent<T>(total - pieces.counts[group.rank]);
  if (const int root = pieces.Sole(total); root >= 0) {
    Broadcast(messages, total, root, group.comm);
  } else {
    DXTER_EL_MPI(MPI_Allgatherv, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, messages, pieces.counts.data(),
                 pieces.starts.data(), MpiType(T()), group.comm);
  }
  for (int i = 0; i < group.Size(); i++) pieces.all[i].Unpack(messages + pieces.starts[i], update);
}

// The processes that take part in a move, and whether they only pool their entries.
struct Party {
  Group group;
  bool gathers;
};

template <typename T>
Party PartyTo(const Source<T>& A, const ElementalMatrix<T>& B) {
  // Together the members of this group hold one copy of the source.
  const bool anyRow = UsesRow(A.rows, A.cols), anyCol = UsesCol(A.rows, A.cols);
  if (Covers(B.Rows(), A.rows, A.grid) && Covers(B.Cols(), A.cols, A.grid)) {
    const Group pool(A.grid, anyRow && !UsesRow(B.Rows(), B.Cols()),
                     anyCol && !UsesCol(B.Rows(), B.Cols()));
    if (pool.Size() > 1) return {pool, true};
  }
  return {Group(A.grid, anyRow, anyCol), false};
}

// Updates B with A, which has B's size.
template <typename T>
void Deliver(const Source<T>& A, ElementalMatrix<T>& B, const Update<T>& update) {
  const Party party = PartyTo(A, B);
  if (party.gathers) return AllGather(A, B, party.group, update);
  Exchange<T>(A, B, party.group, update, update).Finish();
}

// Updates B with the sum of A's copies. B must be aligned with A.
template <typename T>
void ReduceScatter(const Source<T>& A, ElementalMatrix<T>& B, const Update<T>& update) {
  const Group group(A.grid, UsesRow(B.Rows(), B.Cols()) && !UsesRow(A.rows, A.cols),
                    UsesCol(B.Rows(), B.Cols()) && !UsesCol(A.rows, A.cols));
  const std::size_t total = std::size_t(A.rows.Mine(A.grid).Below(A.rows.length)) *
                            A.cols.Mine(A.grid).Below(A.cols.length);
  if (!UsesCollective(group, total))
    return Exchange<T>(A, B, group, update, {true, update.alpha}).Finish();
  if (total == 0) return;
  Pieces<T> pieces;
  for (int member : group.members) pieces.Add({A, A.grid.Rank(), B, member});
  const Piece<T>& mine = pieces.all[group.rank];
  Buffer<T> memory;
  T* const terms = memory.Reserve(total + mine.Size() + 1);
  for (int i = 0; i < group.Size(); i++) pieces.all[i].Pack(terms + pieces.starts[i]);
  if (const int root = pieces.Sole(total); root >= 0) {
    DXTER_EL_MPI(MPI_Reduce, terms, terms + total, int(total), MpiType(T()), MPI_SUM, root,
                 group.comm);
  } else {
    DXTER_EL_MPI(MPI_Reduce_scatter, terms, terms + total, pieces.counts.data(), MpiType(T()),
                 MPI_SUM, group.comm);
  }
  CountSent<T>(total - mine.Size());
  mine.Unpack(terms + total, update);
}

}  // namespace El::detail

#endif
