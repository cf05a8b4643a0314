// What recursions cut in halves: a matrix of which a process may hold only some rows and columns.
#ifndef DXTER_EL_PART_HPP
#define DXTER_EL_PART_HPP

#include "kernels.hpp"

namespace El::detail {

struct Extent {
  Int length;
  Share mine{};
  Int origin = 0;  // where it starts in the matrix that was first cut

  IR Local(IR range) const { return {mine.Below(range.beg), mine.Below(End(range))}; }
  Extent operator()(IR range) const {
    return {End(range) - range.beg, mine.From(range.beg), origin + range.beg};
  }

 private:
  Int End(IR range) const { return range.end == END ? length : range.end; }
};

template <typename T>
struct Part {
  Factor<T> local;
  Extent rows, cols;

  Part(const Factor<T>& entries, const Extent& down, const Extent& across)
      : local(entries), rows(down), cols(across) {}
  explicit Part(Block<T> A, Orientation orientation = NORMAL)
      : Part({orientation, A}, {A.height}, {A.width}) {
    if (orientation != NORMAL) std::swap(rows, cols);
  }
  explicit Part(const ElementalMatrix<T>& A, Orientation orientation = NORMAL)
      : Part({orientation, Block(A.LockedMatrix())}, {A.Height(), A.Rows().Mine(A.Grid())},
             {A.Width(), A.Cols().Mine(A.Grid())}) {
    if (orientation != NORMAL) std::swap(rows, cols);
  }

  Int Height() const { return rows.length; }
  Int Width() const { return cols.length; }
  Part operator()(IR down, IR across) const {
    return {local(rows.Local(down), cols.Local(across)), rows(down), cols(across)};
  }
  // Of one that is taken as it is stored.
  Part Adjoint() const { return {{ADJOINT, local.block}, cols, rows}; }
};

template <typename T>
void Gemm(T alpha, const Part<T>& A, const Part<T>& B, T beta, const Part<T>& C) {
  Gemm(alpha, A.local, B.local, beta, C.local.block);
}

template <typename T>
struct Product {
  T alpha;
  Factor<T> A, B;
};

// The order of a triangle of which a process holds about 32 rows, or more if it has them all.
template <typename T>
Int Stair(const Part<T>& C) {
  const Share &rows = C.rows.mine, &cols = C.cols.mine;
  return 32 * std::max({rows.stride / rows.tiles.size, cols.stride / cols.tiles.size, 2});
}

// One triangle of C := the sum of some products + beta * C. They are formed whole, and then masked.
template <typename T>
void SmallUpdate(UpperOrLower uplo, std::initializer_list<Product<T>> products, T beta,
                 const Part<T>& C) {
  const Block<T> c = C.local.block;
  if (c.Empty()) return;
  Buffer<T> memory;
  const Block<T> sum(memory, c.height, c.width);
  const auto inside = [&](Int j) {
    return InTriangle(uplo, C.rows.mine, c.height, C.cols.mine.Global(j));
  };
  // These columns are too short for the hardware to fetch them ahead.
  for (Int j = 0; j < c.width; j++) {
    for (auto [i, end] = inside(j); i < end; i += 64 / sizeof(T)) __builtin_prefetch(&c(i, j), 1);
  }
  T scale(0);
  for (const Product<T>& p : products) Gemm(p.alpha, p.A, p.B, std::exchange(scale, T(1)), sum);
  if (Skipped<T>(0)) return;
  for (Int j = 0; j < c.width; j++) {
    for (auto [i, end] = inside(j); i < end; i++) c(i, j) = sum(i, j) + Times(beta, c(i, j));
  }
}

}  // namespace El::detail

#endif
