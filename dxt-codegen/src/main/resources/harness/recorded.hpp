// The cases of a verify driver, with their results: a library's, or those that the JVM recorded.
#pragma once

#include <fstream>
#include <map>

#include "library.hpp"

namespace harness {

// The numbers that Recording.java wrote for a seed, with whose name a routine's starts. Null if
// the current folder has none.
inline const std::vector<double>* recorded(const std::string& routine) {
  static std::map<std::string, std::vector<double>> files;
  const std::string name = routine.substr(0, routine.find(' ')) + ".cases";
  if (files.count(name) == 0) {
    std::ifstream in(name);
    if (!in) return nullptr;
    std::vector<double>& numbers = files[name];
    for (std::string word; in >> word;) numbers.push_back(std::strtod(word.c_str(), nullptr));
  }
  return &files[name];
}

// A case says whether it is complex and whether a given diagonal is all ones, and has its sizes.
// Each operand then has its slack in double precision, and all its entries by columns: before and,
// if it is written, after. In a complex case an entry has two parts.
template <class T>
class Recording {
 public:
  explicit Recording(const std::vector<double>& numbers) : numbers_(numbers) {}

  template <class Action>
  void for_each(const Seed& seed, Action action) {
    for (unsigned count = 0; next_ < numbers_.size(); count++) {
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
        const std::size_t before = next_;
        read(start, index, complex);
        if (!seed.operands[index].written) next_ = before;
        read(results, index, complex);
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
  double number() { return numbers_.at(next_++); }

  void read(Problem<T>& problem, int index, bool complex) {
    Host<T>& host = problem.operands[index];
    for (int j = 0; j < host.columns; j++) {
      const auto [from, to] = problem.stored_rows(problem.seed.operands[index], host.rows, j);
      for (int i = 0; i < host.rows; i++) {
        const Real<T> parts[2] = {Real<T>(number()), Real<T>(complex ? number() : 0)};
        T value = parts[0];
        if constexpr (is_complex<T>) value.imag(parts[1]);
        if (from <= i && i < to) host.at(host.top + i, host.left + j) = value;
      }
    }
  }

  const std::vector<double>& numbers_;
  std::size_t next_ = 0;
};

// Calls action(start, expected) on the recorded cases if there are any, and else on the given ones.
template <class T, class Routine, class Action>
void for_each_case(const Routine& routine, const std::vector<Case>& cases, Action action) {
  if (is_complex<T> && routine.seed.real) return;
  if (const std::vector<double>* numbers = recorded(routine.name)) {
    return Recording<T>(*numbers).for_each(routine.seed, action);
  }
  if (routine.reference == nullptr) {
    stop(refused, std::string(routine.name) + " needs the .cases file of its seed in this folder");
  }
  // Under an emulator all cases are recorded, and there is no LAPACK to load.
  static const Library library = system_lapack();
  for (const Case& c : cases) {
    const Problem<T> start(routine.seed, c);
    action(start, Expectation<T>(routine, library, start));
  }
}

}  // namespace harness
