// What the native drivers of all targets share: element types, and a way to report.
// A driver reports in lines of tab-separated fields, which Harness.java reads.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace harness {

template <class T>
using Real = decltype(std::abs(T()));

template <class T>
constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

template <class T>
constexpr char letter = "sdcz"[2 * is_complex<T> + std::is_same_v<Real<T>, double>];

template <class T>
T conjugate(T value) {
  if constexpr (is_complex<T>) value = std::conj(value);
  return value;
}

template <class Action>
void for_each_type(Action action) {
  action(float());
  action(double());
  action(std::complex<float>());
  action(std::complex<double>());
}

// Whether this process reports. Among MPI ranks, only one does.
inline bool speaks = true;

inline void say(const std::string& line) {
  if (speaks) std::printf("%s\n", line.c_str());
  std::fflush(stdout);
}

enum Status { refused = 2, missing = 3 };

[[noreturn]] inline void stop(Status status, const std::string& message) {
  speaks = true;
  say("stop\t" + message);
  std::exit(status);
}

// A verdict on a routine, on some machine.
inline void report(const std::string& routine, const std::string& machine, bool passed,
                   const std::string& detail) {
  say("verdict\t" + routine + "\t" + machine + (passed ? "\tpass\t" : "\tfail\t") + detail);
}

}  // namespace harness
