// A matrix as ScaLAPACK passes it: a local array, the offsets of a corner, and a descriptor.
#ifndef DXTER_SCALAPACK_SUBMATRIX_HPP
#define DXTER_SCALAPACK_SUBMATRIX_HPP

#include <optional>

#include "call.hpp"

namespace dxter::scalapack {

using El::detail::Axis;
using El::detail::Share;
using El::detail::Tiling;

// The rows or the columns of a submatrix, within those of the whole.
struct Stretch {
  Int offset = 0, length = 0;
  Int source = 0;  // -1 if every process has them all
  Int processes = 1, place = 0;
  Tiling tiles{};

  bool Dealt() const { return source >= 0 && processes > 1; }
  bool Replicated() const { return source < 0 && processes > 1; }
  Share Mine() const {
    return Dealt() ? Share{(place - source + processes) % processes, processes, tiles} : Share();
  }
  Int Corner() const { return Mine().Below(offset); }
  Int LargestTile() const {
    return std::min(length, std::max(tiles.size, tiles.From(offset).first));
  }

  // The runtime's form of its first indices, dealt out by `dist`.
  Axis Along(El::Dist dist, Int count) const {
    if (Replicated()) return {El::STAR, count, 0, true};
    const Int align = Dealt() ? Int((std::int64_t(source) + tiles.Of(offset)) % processes) : 0;
    return {dist, count, align, true, tiles.From(offset)};
  }
};

// A view of the caller's entries, in a distribution that is only known at run time.
template <typename T>
struct View : El::ElementalMatrix<T> {
  View(const Axis& rows, const Axis& cols, const El::Grid& grid, T* data, Int ld)
      : El::ElementalMatrix<T>(grid, rows.dist, cols.dist) {
    this->Attach(rows, cols, grid, data, ld);
  }
  View(const View& whole, El::IR cols) : El::ElementalMatrix<T>(whole, El::ALL, cols, false) {}
};

class Descriptor {
 public:
  // The row offset stands at a position, and the column offset and the descriptor after it.
  Descriptor(Call& call, int position, Int m, Int n) {
    const int at = position + 2;
    const Int* const entries = call.Array<Int>(at);
    // Type 2 has two more entries, for the size of the first block.
    const int extra = entries[0] == 2 ? 2 : 0;
    call.Require(entries[0] == 1 || entries[0] == 2, at, 1);
    const Context& context = call.Within(entries[1], at);
    rows = {0, m, 0, context.height, context.row};
    cols = {0, n, 0, context.width, context.column};
    for (int axis : {0, 1}) {
      Stretch& each = axis == 0 ? rows : cols;
      const Int whole = call.Shared(entries[2 + axis]), corner = call.Integer(position + axis);
      each.tiles = {call.Shared(entries[4 + extra + axis]), call.Shared(entries[4 + axis])};
      each.source = call.Shared(entries[6 + extra + axis]);
      each.offset = std::max(corner, 1) - 1;
      call.Require(
          corner > 0 && (m <= 0 || n <= 0 || each.offset <= std::max(whole, 0) - each.length),
          position + axis);
      call.Require(whole >= 0, at, 3 + axis);
      call.Require(each.tiles.first > 0, at, 5 + axis);
      call.Require(each.tiles.size > 0, at, 5 + extra + axis);
      call.Require(context.row < 0 || (-1 <= each.source && each.source < each.processes), at,
                   7 + extra + axis);
    }
    ld = entries[8 + extra];
    block = cols.tiles.size;
    if (!call.Valid()) return;
    const bool holdsColumns = cols.Mine().Below(entries[3]) > 0;
    call.RequireHere(ld >= std::max(1, holdsColumns ? rows.Mine().Below(entries[2]) : 0), at,
                     9 + extra);
    // Where one process has a whole axis, its tiles are ours to choose. Panels are dealt out by
    // them.
    if (!rows.Dealt()) rows.tiles = {Tile(), Tile()};
    if (!cols.Dealt()) cols.tiles = {Tile(), Tile()};
  }

  // The largest tile that is dealt out.
  Int Tile() const {
    return std::max(
        {1, rows.Dealt() ? rows.LargestTile() : 1, cols.Dealt() ? cols.LargestTile() : 1});
  }

  Stretch rows, cols;
  Int ld, block;
};

template <typename T>
class Submatrix final : public Operand {
 public:
  Submatrix(Call& call, int array, int descriptor, Int m, Int n, bool isWritten)
      : layout(call, descriptor, m, n), data_(call.Array<T>(array)) {
    height = m;
    width = n;
    written = isWritten;
    block = layout.block;
    if (call.Valid())
      tile = layout.rows.Replicated() || layout.cols.Replicated() ? replicated : layout.Tile();
    call.Add(*this);
  }

  El::DistMatrix<T>& operator*() { return *matrix_; }

  void Load(const El::Grid& grid, Int largestTile) override {
    const Axis rows = layout.rows.Along(El::MC, layout.rows.length),
               cols = layout.cols.Along(El::MR, layout.cols.length);
    const bool empty =
        rows.Mine(grid).Below(rows.length) == 0 || cols.Mine(grid).Below(cols.length) == 0;
    T* const corner =
        empty ? data_
              : data_ + layout.rows.Corner() + std::ptrdiff_t(layout.cols.Corner()) * layout.ld;
    // A process without columns need not have room for its rows.
    const Int ld = std::max(layout.ld, rows.Mine(grid).Below(rows.length));
    if (tile <= largestTile) return matrix_.emplace(grid).Attach(rows, cols, grid, corner, ld);
    theirs_.emplace(rows, cols, grid, corner, ld);
    matrix_.emplace(rows.length, cols.length, grid);
    ForEachStrip([](View<T>& theirs, El::DistMatrix<T>& ours) { El::Copy(theirs, ours); });
  }

  void Store() override {
    if (written && theirs_)
      ForEachStrip([](View<T>& theirs, El::DistMatrix<T>& ours) { El::Copy(ours, theirs); });
  }

  const Descriptor layout;

 private:
  template <typename Action>
  void ForEachStrip(Action action) {
    const Int n = matrix_->Width(), step = (n - 1) / strips + 1;
    for (Int left = 0; left < n; left += std::min(step, n - left)) {
      const El::IR strip(left, left + std::min(step, n - left));
      View<T> theirs(*theirs_, strip);
      auto ours = (*matrix_)(El::ALL, strip);
      action(theirs, ours);
    }
  }

  T* data_;
  std::optional<View<T>> theirs_;
  std::optional<El::DistMatrix<T>> matrix_;
};

}  // namespace dxter::scalapack

#endif
