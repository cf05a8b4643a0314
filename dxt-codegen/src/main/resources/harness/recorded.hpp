// The cases of a verify driver, with their results: a library's, or those that the JVM recorded.
#pragma once

#include <fstream>

#include "library.hpp"

namespace harness {

// Reads the doubles that Recording.java wrote. A case says whether it is complex and whether a
// given diagonal is all ones, and has its sizes. Each operand then has its slack in double
// precision, and all its entries by columns before and after, each with two parts.
template <class T>
class Recording {
 public:
  explicit Recording(const std::string& routine) : in_(routine + ".cases", std::ios::binary) {}

  bool exists() const { return in_.is_open(); }

  template <class Action>
  void for_each(const Seed& seed, Action action) {
    for (unsigned count = 0; in_.peek() != EOF; count++) {
      const bool complex = number() != 0;
      Case shape{{}, 2 * count + (number() != 0)};
      shape.recorded = true;
      for (int i = 0; i < seed.size_count; i++) shape.sizes.push_back(int(number()));
      shape.sizes = seed.complete(shape.sizes);
      Problem<T> start(seed, shape), results = start;
      bool meaningful = true;
      for (int index = 0; index < int(seed.operands.size()); index++) {
        if (seed.operands[index].temporary) break;
        results.slack[index] = Real<T>(number() / std::numeric_limits<double>::epsilon() *
                                       std::numeric_limits<Real<T>>::epsilon());
        read(start, index);
        read(results, index);
        Host<T>& host = results.operands[index];
        if (seed.operands[index].kind == Kind::pivots) {
          set_origins(host, swaps_by(host));
          results.slack[index] = 0;
        }
        meaningful &= results.slack[index] < results.norm(index) / 100;
      }
      Expectation<T> expected(results);
      expected.sound &= meaningful;
      if (is_complex<T> || !complex) action(start, expected);
    }
  }

 private:
  double number() {
    double value = 0;
    in_.read(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  void read(Problem<T>& problem, int index) {
    Host<T>& host = problem.operands[index];
    for (int j = 0; j < host.columns; j++) {
      const auto [from, to] = problem.stored_rows(problem.seed.operands[index], host.rows, j);
      for (int i = 0; i < host.rows; i++) {
        const Real<T> parts[2] = {Real<T>(number()), Real<T>(number())};
        T value = parts[0];
        if constexpr (is_complex<T>) value.imag(parts[1]);
        if (from <= i && i < to) host.at(host.top + i, host.left + j) = value;
      }
    }
  }

  std::ifstream in_;
};

// Calls action(start, expected) on the recorded cases if there are any, and else on the given ones.
template <class T, class Routine, class Action>
void for_each_case(const Routine& routine, const Library& library, const std::vector<Case>& cases,
                   Action action) {
  Recording<T> recording(routine.name);
  if (recording.exists()) return recording.for_each(routine.seed, action);
  for (const Case& c : cases) {
    const Problem<T> start(routine.seed, c);
    action(start, Expectation<T>(routine, library, start));
  }
}

}  // namespace harness
