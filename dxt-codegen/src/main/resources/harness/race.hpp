// Sets a race up: what is asked for, which peers take part, and what the results should be.
#pragma once

#include <unistd.h>

#include <functional>

#include "library.hpp"
#include "recorded.hpp"
#include "rounds.hpp"

namespace harness {

// A driver is built for the one type that it races.
using Type =
    std::tuple_element_t<HARNESS_TYPE,
                         std::tuple<float, double, std::complex<float>, std::complex<double>>>;

// The command line of a bench driver: the routine's position, block size or 0, rounds, 1 for a
// yardstick or 0, the seed's sizes, then more peers.
struct Request {
  int position, block, rounds;
  bool paced;
  Case shape;
  std::vector<std::string> peers;

  template <class Routines>
  Request(const Routines& all, int argc, char** argv)
      : position(std::atoi(argv[1])),
        block(std::atoi(argv[2])),
        rounds(std::atoi(argv[3])),
        paced(std::atoi(argv[4])) {
    const int size_count = all.at(position).seed.size_count;
    for (int i = 0; i < size_count; i++) shape.sizes.push_back(std::atoi(argv[5 + i]));
    shape.sizes = all[position].seed.complete(shape.sizes);
    shape.plain = true;
    peers.assign(argv + 5 + size_count, argv + argc);
  }

  // The routine and its rivals for the same seed.
  template <class Routines>
  Routines candidates(const Routines& all) const {
    Routines found;
    std::copy_if(all.begin(), all.end(), std::back_inserter(found), [&](const auto& each) {
      return std::string_view(each.name) == all[position].name;
    });
    return found;
  }

  // The bytes of a problem's matrices.
  template <class T>
  double bytes_of(const Seed& seed) const {
    double bytes = 0;
    for (const Spec& spec : seed.operands) {
      if (spec.columns >= 0)
        bytes += double(sizeof(T)) * shape.sizes[spec.rows] * shape.sizes[spec.columns];
    }
    return bytes;
  }

  // Refuses sizes at which this many copies of the operands would not fit in memory.
  template <class T>
  void require_room(const Seed& seed, double copies) const {
    const double bytes = copies * bytes_of<T>(seed);
    if (bytes > 0.8 * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) {
      stop(refused, "this race needs " + std::to_string(long(bytes / 1e9)) +
                        " GB, more than the machine can spare; use a smaller --size");
    }
  }
};

// Names, each with the files that may hold the library.
using Peers = std::vector<std::pair<std::string, std::vector<std::string>>>;

// The peers on which a trial run succeeds. Any may lack a routine, but one that the user named must
// load.
inline std::vector<Library> load_peers(Peers peers, const Request& request, int flags,
                                       const std::function<void(const Library&)>& trial) {
  const std::size_t usual = peers.size();
  for (const std::string& file : request.peers) peers.push_back({file, {file}});
  std::vector<Library> loaded;
  for (std::size_t i = 0; i < peers.size(); i++) {
    bool required = i >= usual;
    try {
      const Library library(peers[i].first, peers[i].second, flags);
      required = false;
      trial(library);
      loaded.push_back(library);
    } catch (const Absent& absent) {
      if (required) stop(refused, std::string("--peer ") + absent.what());
      say(std::string("absent\t") + absent.what());
    }
  }
  return loaded;
}

// The same, or none if no library computes the routine.
template <class Routine>
std::vector<Library> peers_of(const Routine& routine, const Peers& usual, const Request& request,
                              int flags, const std::function<void(const Library&)>& trial) {
  if (routine.reference != nullptr) return load_peers(usual, request, flags, trial);
  say(std::string("absent\tno library computes ") + routine.name +
      ", so its result is checked on the JVM's cases");
  return {};
}

// The data of a race. A triangle is negative where the recorded cases have it so, which keeps an
// equation from being singular.
template <class T, class Routine>
Problem<T> race_data(const Routine& routine, const Case& shape) {
  Problem<T> start(routine.seed, shape);
  if (routine.reference != nullptr) return start;
  const auto negative = [](const Host<T>& x) { return std::real(x.at(x.top, x.left)) < 0; };
  for_each_case<T>(routine, {}, [&](const Problem<T>& sample, const Expectation<T>&) {
    for (std::size_t i = 0; i < start.operands.size(); i++) {
      const Spec& spec = routine.seed.operands[i];
      if (spec.kind == Kind::triangular && spec.diag == 'N' && sample.operands[i].rows > 0 &&
          negative(sample.operands[i]) && !negative(start.operands[i])) {
        for (T& value : start.operands[i].data) value = -value;
      }
    }
  });
  return start;
}

// Whether agrees(start, results) holds for all of a routine's recorded cases.
template <class T, class Routine, class Test>
bool passes_recorded(const Routine& routine, Test agrees) {
  bool all = true;
  for_each_case<T>(routine, {}, [&](const Problem<T>& start, const Expectation<T>& expected) {
    if (expected.sound) all &= agrees(start, expected.results);
  });
  return all;
}

template <class T, class Routine>
Problem<T> expected_results(const Routine& routine, const Problem<T>& start) {
  if (routine.reference == nullptr) return start;
  Expectation<T> expected(routine, system_lapack(), start);
  if (!expected.sound) {
    stop(refused, std::string(routine.name) +
                      (expected.results.has_real_diagonals()
                           ? " inverts a matrix that is singular, or nearly, at these sizes; "
                             "choose others with --size"
                           : " gives a Hermitian matrix a value that is not; declare its scalars "
                             "real, or race real data"));
  }
  return std::move(expected.results);
}

// The name of a seed's candidate, counting from 0.
inline std::string candidate(std::size_t rank) {
  return rank == 0 ? "dxter" : "dxter " + std::to_string(rank + 1);
}

}  // namespace harness
