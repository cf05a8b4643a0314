// Block-cyclic matrices, as a ScaLAPACK program holds them.
#pragma once

#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <vector>

extern "C" {
void Cblacs_get(int, int, int*);
void Cblacs_gridinit(int*, const char*, int, int);
void Cblacs_gridmap(int*, int*, int, int, int);
void Cblacs_gridinfo(int, int*, int*, int*, int*);
void Cblacs_gridexit(int);
}

#define CHECK(condition, what)                                                           \
  ((condition) ? 0                                                                       \
               : (std::printf("%s failed at line %d: %s\n", what, __LINE__, #condition), \
                  std::fflush(stdout), MPI_Abort(MPI_COMM_WORLD, 1)))

struct Grid {
  int context, height, width, row, column;

  // The order is "Row" or "Column", unless the ranks are given by columns.
  Grid(int rows, int columns, const char* order, std::vector<int> ranks = {}) {
    Cblacs_get(-1, 0, &context);
    ranks.empty() ? Cblacs_gridinit(&context, order, rows, columns)
                  : Cblacs_gridmap(&context, ranks.data(), rows, rows, columns);
    Cblacs_gridinfo(context, &height, &width, &row, &column);
  }
  ~Grid() {
    if (row >= 0) Cblacs_gridexit(context);
  }
};

// In [-1, 1), and the same on every rank.
inline double noise(int i, int j) {
  std::uint64_t x = 1 + 7919 * i + 104729 * j;
  for (int round = 0; round < 3; round++) x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
  return (x >> 44) / 524288.0 - 1;
}

// Its first block lies with the grid's last process, and its columns have room to spare.
template <typename T>
struct Matrix {
  std::vector<int> rows, columns;
  std::vector<T> entries;
  std::array<int, 9> descriptor;

  template <typename Entry>
  Matrix(const Grid& g, int m, int n, int block, Entry entry) {
    for (int i = 0; i < std::max(m, n); i++) {
      if (i < m && (i / block + g.height - 1) % g.height == g.row) rows.push_back(i);
      if (i < n && (i / block + g.width - 1) % g.width == g.column) columns.push_back(i);
    }
    const int spare = 1 + g.row;
    descriptor = {
        1, g.context, m, n, block, block, g.height - 1, g.width - 1, int(rows.size()) + spare};
    for (int j : columns) {
      for (int i : rows) entries.push_back(entry(i, j));
      entries.insert(entries.end(), spare, T(7));
    }
  }

  void setDiagonal(T value) {
    for (std::size_t j = 0; j < columns.size(); j++) {
      const auto row = std::find(rows.begin(), rows.end(), columns[j]);
      if (row != rows.end()) entries[row - rows.begin() + j * descriptor[8]] = value;
    }
  }
};

template <typename T>
bool near(const std::vector<T>& a, const std::vector<T>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](T x, T y) { return std::abs(x - y) <= 1e-9 * (1 + std::abs(y)); });
}
