// The probe of a product, which tune times at many sizes and a race as its yardstick.
#pragma once

#include <El.hpp>
#include <memory>

#include "probes.hpp"

namespace probing {

using namespace El;
using harness::dimensions;

template <Dist U, Dist V>
auto zeros(const Grid& grid, int rows, int columns) {
  auto A = std::make_shared<DistMatrix<double, U, V>>(grid);
  Zeros(*A, rows, columns);
  return A;
}

template <class Work>
std::function<void(int)> repeated(Work work) {
  return [work](int runs) {
    while (runs-- > 0) work();
  };
}

// The ranks meet after each step of a routine, so each step takes as long as on the slowest.
template <class Work>
std::function<void(int)> in_step(Work work) {
  return repeated([work] {
    work();
    MPI_Barrier(MPI_COMM_WORLD);
  });
}

inline double slowest(double seconds) {
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

inline harness::Probe product(const Grid& grid, int n, int k) {
  const double r = grid.Height(), c = grid.Width();
  const auto A = zeros<MC, STAR>(grid, n, k);
  const auto B = zeros<STAR, MR>(grid, k, n);
  const auto C = zeros<MC, MR>(grid, n, n);
  return {"product" + dimensions({n, n, k}),
          {{"flop", 2 * (n / r) * (n / c) * k},
           {"per_operand", (n / r + n / c) * k},
           {"per_update", n / r * n / c}},
          in_step([=] { LocalGemm(NORMAL, NORMAL, 1.0, *A, *B, 1.0, *C); })};
}

}  // namespace probing
