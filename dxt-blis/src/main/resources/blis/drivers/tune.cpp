// Times the probes, each on all the threads that it is for.
#include "probe_table.hpp"

int main() {
  dxt_force_threads(true);
  probing::Blocks blocks;
  harness::measure(probes(blocks), [](double seconds) { return seconds; });
}
