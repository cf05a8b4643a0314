// Calls the generated C function on a problem of the harness.
#pragma once

#include "dxt_blis.h"
extern "C" {
#include "generated.h"
}
#include "library.hpp"

template <class T>
constexpr dxt_type type_of = dxt_type(std::string_view("sdcz").find(harness::letter<T>));

template <class T>
struct Operands {
  using Status = int;

  harness::Problem<T>& problem;

  dxt_diag diag() const { return problem.unit ? DXT_UNIT : DXT_NON_UNIT; }

  dxt_scalar scalar(int index) const {
    dxt_scalar value;
    __real__ value = std::real(problem.scalar(index));
    __imag__ value = std::imag(problem.scalar(index));
    return value;
  }

  dxt_scalar real(int index) const { return scalar(index); }

  dxt_matrix matrix(int index) const {
    harness::Host<T>& host = problem.operands[index];
    return dxt_view(type_of<T>, host.corner(), host.rows, host.columns, host.ld);
  }
};

template <class T>
auto routine() {
  return routines<T, harness::Lapack<T>, Operands<T>>().front();
}

template <class T>
int run_generated(harness::Problem<T>& problem) {
  Operands<T> operands{problem};
  static const auto generated = routine<T>().generated;
  return generated(operands);
}
