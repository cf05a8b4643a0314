// Which process owns which indices.
#ifndef DXTER_EL_LAYOUT_HPP
#define DXTER_EL_LAYOUT_HPP

#include <cstdint>

#include "grid.hpp"

namespace El::detail {

// An axis cut into runs of indices that are dealt out whole, as ScaLAPACK's blocks are. Elemental's
// own layout has tiles of one index.
struct Tiling {
  Int size = 1, first = 1;  // the first tile has a size of its own

  Int Of(Int index) const { return index < first ? 0 : (index - first) / size + 1; }
  std::int64_t Start(Int tile) const {
    return tile == 0 ? 0 : first + std::int64_t(tile - 1) * size;
  }
  Tiling From(Int index) const { return {size, Int(Start(Of(index) + 1) - index)}; }
  bool operator==(const Tiling& other) const { return size == other.size && first == other.first; }
};

// The indices of one process: those of the tiles shift, shift + stride, and so on.
struct Share {
  Int shift = 0, stride = 1;
  Tiling tiles{};

  // Whether they are the indices shift, shift + stride, and so on.
  bool Even() const { return stride == 1 || tiles == Tiling(); }
  // The shift of the process that has an index.
  Int Owner(Int index) const { return tiles.Of(index) % stride; }
  bool Has(Int index) const { return Owner(index) == shift; }

  // How many lie below an index, which is also the local position of one that it has.
  Int Below(Int index) const {
    if (Even()) return index <= shift ? 0 : (index - shift - 1) / stride + 1;
    const Int tile = tiles.Of(index), whole = tile <= shift ? 0 : (tile - shift - 1) / stride + 1;
    return Int(Local().Start(whole) + (tile % stride == shift ? index - tiles.Start(tile) : 0));
  }
  Int Global(Int local) const {
    if (Even()) return shift + local * stride;
    const Int tile = Local().Of(local);
    return Int(tiles.Start(shift + tile * stride) + local - Local().Start(tile));
  }

  // The same indices, counted from one on.
  Share From(Int index) const {
    return stride == 1 ? *this
                       : Share{(shift - Owner(index) + stride) % stride, stride, tiles.From(index)};
  }

 private:
  Tiling Local() const { return {tiles.size, shift == 0 ? tiles.first : tiles.size}; }
};

// How one axis of a matrix is dealt out. The process of rank `align` owns the first tile.
struct Axis {
  Dist dist;
  Int length = 0;
  Int align = 0;
  bool constrained = false;
  Tiling tiles{};
  // Where index 0 lies in the caller's operand, so that an error can name its row.
  mutable Int origin = 0;

  Int Stride(const Grid& g) const {
    return (UsesRow(dist) ? g.Height() : 1) * (UsesCol(dist) ? g.Width() : 1);
  }

  // What the process in a grid row and column owns.
  Share Of(const Grid& g, int row, int col) const {
    const Int ranks[] = {row, col, row + g.Height() * col, col + g.Width() * row, 0};
    const Int stride = Stride(g);
    return {(ranks[dist] - align + stride) % stride, stride, tiles};
  }
  Share Of(const Grid& g, int rank) const { return Of(g, rank % g.Height(), rank / g.Height()); }
  Share Mine(const Grid& g) const { return Of(g, g.Row(), g.Col()); }

  Axis Part(const Grid& g, Int begin, Int end) const {
    const Int owner = Int((std::int64_t(align) + tiles.Of(begin)) % Stride(g));
    return {dist, end - begin, owner, true, tiles.From(begin), origin + begin};
  }
};

inline bool UsesRow(const Axis& rows, const Axis& cols) {
  return UsesRow(rows.dist) || UsesRow(cols.dist);
}
inline bool UsesCol(const Axis& rows, const Axis& cols) {
  return UsesCol(rows.dist) || UsesCol(cols.dist);
}

// Whether every process owns along `coarse` all that it owns along `fine`.
inline bool Covers(const Axis& coarse, const Axis& fine, const Grid& g) {
  return coarse.Stride(g) == 1 ||
         ((coarse.dist == fine.dist || coarse.dist == Family(fine.dist)) &&
          fine.align % coarse.Stride(g) == coarse.align && fine.tiles == coarse.tiles);
}

// Of a process's `height` rows, those that have an entry of a triangle in a global column.
inline IR InTriangle(UpperOrLower uplo, Share rows, Int height, Int column) {
  const Int edge = std::min(rows.Below(std::max(column + (uplo == UPPER), 0)), height);
  return uplo == LOWER ? IR(edge, height) : IR(0, edge);
}

// The processes that differ from this one only in the grid coordinates named, in their ranks'
// order.
struct Group {
  MPI_Comm comm;
  Vector<int> members;
  int rank = 0;  // this process's place among them

  Group(const Grid& g, bool anyRow, bool anyCol)
      : comm(anyRow   ? (anyCol ? g.VCComm() : g.ColComm()).comm
             : anyCol ? g.RowComm().comm
                      : MPI_COMM_SELF) {
    for (int col = anyCol ? 0 : g.Col(); col <= (anyCol ? g.Width() - 1 : g.Col()); col++) {
      for (int row = anyRow ? 0 : g.Row(); row <= (anyRow ? g.Height() - 1 : g.Row()); row++) {
        if (row == g.Row() && col == g.Col()) rank = Size();
        members.push_back(row + g.Height() * col);
      }
    }
  }

  int Size() const { return int(members.size()); }
};

}  // namespace El::detail

#endif
