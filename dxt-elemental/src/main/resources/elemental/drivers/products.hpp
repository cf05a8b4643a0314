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

// Each call gives another panel of one large matrix.
class Panels {
 public:
  Panels(const Grid& grid, int order) : large_(zeros<MC, MR>(grid, order, order)) {}

  DistMatrix<double> operator()(int m, int n) const {
    const auto [top, left] = harness::top_left(large_->Height(), m, n, ++*turn_);
    return (*large_)(IR(top, top + m), IR(left, left + n));
  }

 private:
  std::shared_ptr<DistMatrix<double>> large_;
  std::shared_ptr<int> turn_ = std::make_shared<int>(0);
};

// In a routine, a product's panels have just been written, but its square block has left the
// nearest caches. So a probe keeps its panels, and takes another block each time.
inline Panels blocks(const Grid& grid, int n) { return Panels(grid, std::max(n, 1000)); }

inline std::map<std::string, double> product_counts(double m, double n, double k) {
  const double deep = std::max(k - 256, 0.0);
  return {{"flop", 2 * m * n * k},
          {"per_operand", (m + n) * k},
          {"per_deep_a", m * deep},
          {"per_deep_b", n * deep},
          {"per_update", m * n}};
}

inline harness::Probe product(const Grid& grid, int n, int k) {
  const double r = grid.Height(), c = grid.Width();
  const auto A = zeros<MC, STAR>(grid, n, k);
  const auto B = zeros<STAR, MR>(grid, k, n);
  const Panels block = blocks(grid, n);
  return {"product" + dimensions({n, n, k}), product_counts(n / r, n / c, k), in_step([=] {
            auto C = block(n, n);
            LocalGemm(NORMAL, NORMAL, 1.0, *A, *B, 1.0, C);
          })};
}

}  // namespace probing
