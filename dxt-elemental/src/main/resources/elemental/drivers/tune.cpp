// Times the runtime's products, copies and gathers, on the grid whose height is the argument. The
// counts follow the costs in the knowledge base.
#include <El.hpp>
#include <memory>

#include "probes.hpp"

namespace {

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

void tune(const Grid& grid) {
  const double ranks = grid.Height() * grid.Width();
  std::vector<harness::Probe> probes;
  for (const auto& [n, k] :
       {std::pair{500, 128}, {1000, 64}, {1000, 128}, {2000, 128}, {3000, 128}, {2000, 256}}) {
    const auto A = zeros<MC, STAR>(grid, n, k);
    const auto B = zeros<STAR, MR>(grid, k, n);
    const auto C = zeros<MC, MR>(grid, n, n);
    probes.push_back({"product" + dimensions({n, n, k}),
                      {{"flop", 2.0 * n * n * k / ranks}},
                      repeated([=] { LocalGemm(NORMAL, NORMAL, 1.0, *A, *B, 1.0, *C); })});
    probes.push_back({"triangle" + dimensions({n, n, k}),
                      {{"flop", 1.0 * n * n * k / ranks}},
                      repeated([=] { LocalTrrk(LOWER, 1.0, *A, *B, 1.0, *C); })});
  }
  for (const auto& [m, n] : {std::pair{4, 4}, {32, 32}, {128, 128}, {1000, 128}, {3000, 128}}) {
    const double words = double(m) * n;
    const auto spread = zeros<MC, MR>(grid, m, n);
    const auto whole = zeros<STAR, STAR>(grid, m, n), other = zeros<STAR, STAR>(grid, m, n),
               turned = zeros<STAR, STAR>(grid, n, m);
    if (ranks > 1) {
      probes.push_back({"gather" + dimensions({m, n}),
                        {{"latency", std::ceil(std::log2(ranks))},
                         {"per_word", words * (ranks - 1) / ranks},
                         {"per_copy", words / ranks + words}},
                        repeated([=] { *whole = *spread; })});
    }
    if (m < 128) continue;
    probes.push_back(
        {"copy" + dimensions({m, n}), {{"per_copy", words}}, repeated([=] { *other = *whole; })});
    probes.push_back({"transpose" + dimensions({m, n}),
                      {{"per_copy", words}, {"per_miss", words}},
                      repeated([=] { Transpose(*whole, *turned); })});
  }
  harness::measure(probes, [](double seconds) {
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
  });
}

}  // namespace

int main(int argc, char** argv) {
  Environment environment(argc, argv);
  const Grid grid(mpi::COMM_WORLD, std::atoi(argv[1]));
  harness::speaks = grid.Rank() == 0;
  tune(grid);
}
