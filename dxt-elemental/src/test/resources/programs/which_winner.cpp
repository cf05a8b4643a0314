// Prints the number of the winner that each call of gemm-nn runs. The arguments are the grid's
// height and then, for each call: complex, nb, latency, per_word, per_copy, m, k and n.
#include <complex>
#include <cstdio>
#include <cstdlib>

#include "dxter.hpp"

static int ran;

// The winners only say that they were called, so the operands need no entries.
#define STAND_IN(number, T)                                                                      \
  template <>                                                                                    \
  void dxter::shapes::gemm_nn_##number(T, const El::DistMatrix<T>&, const El::DistMatrix<T>&, T, \
                                       El::DistMatrix<T>&) {                                     \
    ran = number;                                                                                \
  }
#define WINNER(number) STAND_IN(number, double) STAND_IN(number, std::complex<double>)
WINNERS

template <typename T>
static void multiply(const El::Grid& grid, int m, int k, int n) {
  T nothing{};
  El::DistMatrix<T> A(grid), B(grid), C(grid);
  A.Attach(m, k, grid, 0, 0, &nothing, m);
  B.Attach(k, n, grid, 0, 0, &nothing, k);
  C.Attach(m, n, grid, 0, 0, &nothing, m);
  dxter::gemm_nn(T(1), A, B, T(1), C);
}

int main(int argc, char** argv) {
  El::Environment environment(argc, argv);
  const El::Grid grid(El::mpi::COMM_WORLD, std::atoi(argv[1]));
  for (char** call = argv + 2; call < argv + argc; call += 8) {
    El::SetBlocksize(std::atoi(call[1]));
    dxter::Machine().latency = std::atof(call[2]);
    dxter::Machine().per_word = std::atof(call[3]);
    dxter::Machine().per_copy = std::atof(call[4]);
    const auto run = std::atoi(call[0]) ? multiply<std::complex<double>> : multiply<double>;
    run(grid, std::atoi(call[5]), std::atoi(call[6]), std::atoi(call[7]));
    if (grid.Rank() == 0) std::printf("%d\n", ran);
  }
}
