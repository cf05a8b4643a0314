// Which process owns which indices.
#ifndef DXTER_EL_LAYOUT_HPP
#define DXTER_EL_LAYOUT_HPP

#include "grid.hpp"

namespace El::detail {

// The indices shift, shift + stride, and so on.
struct Progression {
  Int shift, stride;
  Int Below(Int index) const { return index <= shift ? 0 : (index - shift - 1) / stride + 1; }
  bool Has(Int index) const { return index % stride == shift; }
};

// How one axis of a matrix is dealt out. The process of rank `align` owns index 0.
struct Axis {
  Dist dist;
  Int length = 0;
  Int align = 0;
  bool constrained = false;
  // Where index 0 lies in the caller's operand, so that an error can name its row.
  mutable Int origin = 0;

  Int Stride(const Grid& g) const {
    return (UsesRow(dist) ? g.Height() : 1) * (UsesCol(dist) ? g.Width() : 1);
  }

  // What the process in a grid row and column owns.
  Progression Of(const Grid& g, int row, int col) const {
    const Int ranks[] = {row, col, row + g.Height() * col, col + g.Width() * row, 0};
    const Int stride = Stride(g);
    return {(ranks[dist] - align + stride) % stride, stride};
  }
  Progression Of(const Grid& g, int rank) const {
    return Of(g, rank % g.Height(), rank / g.Height());
  }
  Progression Mine(const Grid& g) const { return Of(g, g.Row(), g.Col()); }
};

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

// Of a process's `height` rows, those that have an entry of a triangle in a global column.
inline IR InTriangle(UpperOrLower uplo, Progression rows, Int height, Int column) {
  const Int edge = std::min(rows.Below(column + (uplo == UPPER)), height);
  return uplo == LOWER ? IR(edge, height) : IR(0, edge);
}

// The processes that differ from this one only in the grid coordinates named, in their ranks'
// order.
struct Group {
  MPI_Comm comm;
  Vector<int> members;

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

  int Size() const { return int(members.size()); }
};

}  // namespace El::detail

#endif
