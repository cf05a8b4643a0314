// What the programs that test the MPI runtime share.
#pragma once

#include <El.hpp>
#include <cstdio>
#include <limits>
#include <vector>

using namespace El;

#define CHECK(condition)                                                                          \
  ((condition) ? 0                                                                                \
               : (std::printf("line %d failed: %s\n", __LINE__, #condition), std::fflush(stdout), \
                  MPI_Abort(MPI_COMM_WORLD, 1)))

template <typename Action>
bool refuses(Action action) {
  try {
    action();
  } catch (const std::logic_error&) {
    return true;
  }
  return false;
}

template <typename T, typename Entry>
void fill(ElementalMatrix<T>& A, Entry entry) {
  for (int j = 0; j < A.LocalWidth(); j++) {
    for (int i = 0; i < A.LocalHeight(); i++)
      A.SetLocal(i, j, entry(A.GlobalRow(i), A.GlobalCol(j)));
  }
}

template <typename T, typename Entry>
bool holds(const ElementalMatrix<T>& A, Entry entry) {
  bool right = true;
  for (int j = 0; j < A.LocalWidth(); j++) {
    for (int i = 0; i < A.LocalHeight(); i++)
      right &= A.GetLocal(i, j) == entry(A.GlobalRow(i), A.GlobalCol(j));
  }
  return right;
}

// In [-1, 1), and the same on every rank.
template <typename T>
T noise(int i, int j) {
  const auto part = [&](std::uint64_t x) {
    x += 7919 * i + 104729 * j;
    for (int round = 0; round < 3; round++) x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
    return Base<T>(x >> 44) / (1 << 19) - 1;
  };
  if constexpr (std::is_same_v<T, Base<T>>) {
    return part(1);
  } else {
    return T(part(1), part(2));
  }
}
