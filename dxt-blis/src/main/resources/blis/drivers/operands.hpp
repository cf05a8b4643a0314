// Calls the generated C function on a problem of the harness.
#pragma once

#include <array>
#include <map>

#include "dxt_blis.h"
extern "C" {
#include "generated.h"
}
#include "library.hpp"

template <class T>
constexpr dxt_type type_of = dxt_type(std::string_view("sdcz").find(harness::letter<T>));

// Copied into each of a library's calls, the accessors would double the time to compile.
template <class T>
struct Operands {
  using Status = int;

  harness::Problem<T>& problem;
  std::map<int, std::vector<int>> swaps{};

  dxt_diag diag() const { return problem.unit ? DXT_UNIT : DXT_NON_UNIT; }

  [[gnu::noinline]] dxt_scalar scalar(int index) const {
    dxt_scalar value;
    __real__ value = std::real(problem.scalar(index));
    __imag__ value = std::imag(problem.scalar(index));
    return value;
  }

  dxt_scalar real(int index) const { return scalar(index); }

  [[gnu::noinline]] dxt_matrix matrix(int index) const {
    harness::Host<T>& host = problem.operands[index];
    return dxt_view(type_of<T>, host.corner(), host.rows, host.columns, host.ld);
  }

  dxt_matrix pivots(int index) {
    swaps[index].assign(problem.operands[index].rows, 1);
    if (problem.shape.recorded) swaps[index] = harness::swaps_by(problem.operands[index]);
    return dxt_pivots(swaps[index].data(), problem.operands[index].rows);
  }
};

template <class T>
using Routine = harness::Routine<T, harness::Lapack<T>, Operands<T>>;

template <class T>
const std::vector<Routine<T>>& all_routines() {
  static const std::vector<Routine<T>> all = routines<T, harness::Lapack<T>, Operands<T>>();
  return all;
}

template <class T>
int run_generated(const Routine<T>& routine, harness::Problem<T>& problem) {
  Operands<T> operands{problem};
  const int status = routine.generated(operands);
  for (const auto& [index, swaps] : operands.swaps)
    harness::set_origins(problem.operands[index], swaps);
  return status;
}
