// Times the probes.
#include "probe_table.hpp"

int main(int argc, char** argv) {
  El::Environment environment(argc, argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  harness::speaks = rank == 0;
  probing::Blocks blocks;
  harness::measure(probes(blocks), probing::slowest);
}
