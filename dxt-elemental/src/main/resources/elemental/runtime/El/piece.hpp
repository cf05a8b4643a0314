// What one process sends another in a move or a sum.
//
// Every distribution gives a process some rows and some columns. What one process sends another is
// the intersection of theirs, so one routine serves all pairs of distributions, at all alignments
// and in all tilings.
#ifndef DXTER_EL_PIECE_HPP
#define DXTER_EL_PIECE_HPP

#include <numeric>

#include "matrix.hpp"
#include "strided.hpp"

namespace El::detail {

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

// Indices that are evenly spaced within each of two shares, and follow each other in a message.
struct Run {
  Progression from, to;
  Int position, count;
};

// The indices that two shares have in common. Without tiles, they are one run.
struct Overlap {
  Int count = 0;
  Vector<Run> runs;

  Overlap(const Share& a, const Share& b, Int length) {
    // Within a tile a share has every index, so its local positions step as the other's indices do.
    const Int aStep = a.Even() ? a.stride : 1, bStep = b.Even() ? b.stride : 1;
    const Int step = std::lcm(aStep, bStep);
    for (Int begin = 0; begin < length;) {
      const IR x = Span(a, begin, length), y = Span(b, begin, length);
      const Int end = std::min(x.end, y.end);
      Int index = aStep > bStep ? Next(a, std::max(x.beg, y.beg)) : Next(b, std::max(x.beg, y.beg));
      const Int stop = end - index > step ? index + step : end;
      while (index < stop && !(a.Has(index) && b.Has(index))) index += std::max(aStep, bStep);
      if (index < stop)
        Add({{a.Below(index), step / aStep},
             {b.Below(index), step / bStep},
             count,
             (end - index - 1) / step + 1});
      begin = end;
    }
  }

 private:
  // The next stretch from an index on within which a share is evenly spaced.
  static IR Span(const Share& share, Int index, Int length) {
    if (share.Even()) return {index, length};
    const Int here = share.tiles.Of(index);
    const Int tile = here + (share.shift - here % share.stride + share.stride) % share.stride;
    const auto start = [&](Int t) {
      return Int(std::clamp<std::int64_t>(share.tiles.Start(t), index, length));
    };
    return {start(tile), start(tile + 1)};
  }

  static Int Next(const Share& share, Int index) {
    return share.Even() ? share.Global(share.Below(index)) : index;
  }

  void Add(const Run& run) {
    count += run.count;
    const auto continues = [&](Progression Run::*side) {
      return (runs.back().*side).shift + runs.back().count * (run.*side).stride ==
             (run.*side).shift;
    };
    if (runs.empty() || !continues(&Run::from) || !continues(&Run::to)) return runs.push_back(run);
    runs.back().count += run.count;
  }
};

template <typename Action>
void ForEachPair(const Overlap& rows, const Overlap& cols, Action action) {
  for (const Run& across : cols.runs) {
    for (const Run& down : rows.runs) action(down, across);
  }
}

// The entries that one process holds of the source and another needs of the target.
template <typename T>
class Piece {
 public:
  Piece(const Source<T>& A, int sender, ElementalMatrix<T>& B, int receiver)
      : from_(A.local),
        to_{B.Matrix().Buffer(), 1, B.Matrix().LDim()},
        transposed_(A.transposed),
        conjugate_(A.conjugate),
        rows_(A.rows.Of(A.grid, sender), B.Rows().Of(A.grid, receiver), A.rows.length),
        cols_(A.cols.Of(A.grid, sender), B.Cols().Of(A.grid, receiver), A.cols.length) {}

  std::size_t Size() const { return std::size_t(rows_.count) * cols_.count; }

  // Where the piece already lies as its message would, or null.
  const T* SendInPlace() const {
    return IsBlock() && !conjugate_ && From().Contiguous(rows_.count, cols_.count) ? From().data
                                                                                   : nullptr;
  }
  T* ReceiveInPlace() const {
    return IsBlock() && To().Contiguous(rows_.count, cols_.count) ? To().data : nullptr;
  }

  // Whether the piece is long columns at both ends. MPI moves those in one pass, where packing,
  // sending and unpacking take three.
  bool InColumns() const {
    return IsBlock() && Size() <= longestMessage && !transposed_ && rows_.count >= longColumn &&
           rows_.runs[0].from.stride == 1 && rows_.runs[0].to.stride == 1;
  }
  void SendColumns(int peer, Requests& requests) const {
    requests.Send(From().data, 1, Datatype(T(), rows_.count, cols_.count, From().colStep), peer);
  }
  void ReceiveColumns(int peer, Requests& requests) const {
    requests.Receive(To().data, 1, Datatype(T(), rows_.count, cols_.count, To().colStep), peer);
  }

  void Pack(T* message) const {
    ForEachPair(rows_, cols_, [&](const Run& i, const Run& j) {
      Transfer<T>(i.count, j.count, from_.Select(i.from, j.from), Within(message, i, j), {},
                  conjugate_);
    });
  }
  void Unpack(const T* message, const Update<T>& update) const {
    ForEachPair(rows_, cols_, [&](const Run& i, const Run& j) {
      Transfer<T>(i.count, j.count, Within(message, i, j), to_.Select(i.to, j.to), update);
    });
  }
  // For the piece that stays with its process.
  void Keep(const Update<T>& update) const {
    ForEachPair(rows_, cols_, [&](const Run& i, const Run& j) {
      Transfer(i.count, j.count, from_.Select(i.from, j.from), to_.Select(i.to, j.to), update,
               conjugate_);
    });
  }

 private:
  static constexpr Int longColumn = 64;

  bool IsBlock() const { return rows_.runs.size() == 1 && cols_.runs.size() == 1; }
  Strided<const T> From() const { return from_.Select(rows_.runs[0].from, cols_.runs[0].from); }
  Strided<T> To() const { return to_.Select(rows_.runs[0].to, cols_.runs[0].to); }
  template <typename Entry>
  Strided<Entry> Within(Entry* message, const Run& i, const Run& j) const {
    return Strided<Entry>{message, 1, rows_.count}.Select({i.position, 1}, {j.position, 1});
  }

  Strided<const T> from_;
  Strided<T> to_;
  bool transposed_, conjugate_;
  Overlap rows_, cols_;
};

}  // namespace El::detail

#endif
