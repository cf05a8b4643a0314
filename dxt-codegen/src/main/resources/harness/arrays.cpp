// Runs printed functions on plain arrays against LAPACK, in the one type that they are printed for.
// The arguments are the block size, and the most cases for a routine.
#include <map>
#include <tuple>

extern "C" {
#include "argument.h"
#include "generated.h"
}
#include "recorded.hpp"

namespace {

using Types = std::tuple<float, double, std::complex<float>, std::complex<double>>;
using T = std::tuple_element_t<HARNESS_TYPE, Types>;

struct Operands {
  using Status = int;

  harness::Problem<T>& problem;
  std::map<int, std::vector<int>> swaps{};

  int diag() const { return problem.unit; }

  dxt_argument matrix(int index) const {
    harness::Host<T>& host = problem.operands[index];
    return {host.corner(), host.rows, host.columns, host.ld};
  }

  dxt_argument scalar(int index) const { return matrix(index); }
  dxt_argument real(int index) const { return matrix(index); }

  dxt_argument pivots(int index) {
    const int rows = problem.operands[index].rows;
    swaps[index].assign(rows, 1);
    if (problem.shape.recorded) swaps[index] = harness::swaps_by(problem.operands[index]);
    return {swaps[index].data(), rows, 1, rows};
  }
};

using Routine = harness::Routine<T, harness::Lapack<T>, Operands>;

std::string run(const Routine& routine, harness::Problem<T> actual,
                const harness::Expectation<T>& expected) {
  Operands operands{actual};
  const int status = routine.generated(operands);
  for (const auto& [index, swaps] : operands.swaps)
    harness::set_origins(actual.operands[index], swaps);
  // A solve does not look for zeros, as in the BLAS.
  if (actual.shape.singular && status == 0 && !actual.seed.has(harness::Kind::pivots)) return "";
  if (status != expected.info)
    return "returns " + std::to_string(status) + ", not " + std::to_string(expected.info);
  return status != 0 ? "" : expected.results.difference(actual);
}

}  // namespace

int main(int, char** argv) {
  const int b = std::min(std::atoi(argv[1]), 500), most = std::atoi(argv[2]);
  const std::vector<int> edges{2 * b + 29, 0, 1, b - 1, b, b + 1};
  unsigned salt = 0;
  for (const Routine& routine : routines<T, harness::Lapack<T>, Operands>()) {
    harness::Tally tally;
    const auto attempt = [&](const auto& start, const auto& expected) {
      if (expected.sound) tally.add(start, run(routine, start, expected));
    };
    harness::for_each_case<T>(routine, harness::cases(routine.seed, edges, most, salt++, true),
                              attempt);
    const std::string cases = std::to_string(tally.count) + " cases in " + harness::letter<T>;
    harness::report(routine.name, "native", tally.failure.empty() && tally.count > 0,
                    tally.failure.empty() ? cases : tally.failure);
  }
}
