// Runs the routine ROUTINE once, and prints the simulated seconds and the most flops that a rank
// was charged. The arguments are the grid's height, the order and the block size.
#include <cstdio>

#include "routine.hpp"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  {
    const El::Grid grid(El::mpi::COMM_WORLD, std::atoi(argv[1]));
    const int n = std::atoi(argv[2]);
    El::SetBlocksize(std::atoi(argv[3]));
    El::DistMatrix<double> A(n, n, grid), B(n, n, grid);
    El::DistPermutation P(grid);
    const auto routine = [](auto&... operands) -> decltype(dxter::ROUTINE(operands...)) {
      dxter::ROUTINE(operands...);
    };
    const auto run = [&](auto call) {
      if constexpr (std::is_invocable_v<decltype(call), decltype((A))>) {
        call(A);
      } else if constexpr (std::is_invocable_v<decltype(call), decltype((A)), decltype((P))>) {
        call(A, P);
      } else {
        call(A, B);
      }
    };
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    run(routine);
    El::detail::Settle();
    double most[] = {MPI_Wtime() - start, El::detail::charged};
    MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (grid.Rank() == 0) std::printf("%.9g %.9g\n", most[0], most[1]);
  }
  MPI_Finalize();
  return 0;
}
