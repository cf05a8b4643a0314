// Runs the generated function against LAPACK on several thread counts.
#include "operands.hpp"

namespace {

const int thread_counts[] = {1, 2, 3, 5};
harness::Tally tallies[std::size(thread_counts)];

template <class T>
int block_size(dxt_cache_block which) {
  struct Question {
    dxt_cache_block which;
    dxt_int* answer;
  };
  dxt_int size = 0;
  const Question question{which, &size};
  const auto ask = [](dxt_team* team, const void* arguments) {
    const Question* asked = static_cast<const Question*>(arguments);
    if (dxt_elected(team)) *asked->answer = dxt_block_size(team, asked->which);
  };
  dxt_run(type_of<T>, ask, &question, nullptr, 0);
  return int(size);
}

template <class T>
void verify(const harness::Library& lapack, int large, std::size_t most_cases) {
  const int b = block_size<T>(DXT_KC);
  for (const harness::Case& c :
       harness::cases(routine<T>().seed, {large, 0, 1, b - 1, b, b + 1}, most_cases, 1, false)) {
    const harness::Problem<T> start(routine<T>().seed, c);
    harness::Problem<T> expected = start;
    const int info = harness::solve(routine<T>(), lapack, expected);
    for (std::size_t i = 0; i < std::size(thread_counts); i++) {
      dxt_set_threads(thread_counts[i]);
      harness::Problem<T> actual = start;
      const int status = run_generated(actual);
      const std::string returned =
          "returns " + std::to_string(status) + ", not " + std::to_string(info);
      tallies[i].add(start, status != info ? returned
                            : info != 0    ? ""
                                           : expected.difference(actual));
    }
  }
}

}  // namespace

int main() {
  const harness::Library lapack = harness::system_lapack();
  harness::for_each_type([&](auto zero) {
    using T = decltype(zero);
    dxt_set_block_sizes(0, 0, 0);
    verify<T>(lapack, 555, 36);
    // With blocks of one or two tiles, every loop runs several times, that over NC too.
    dxt_set_block_sizes(1, 1, 1);
    const int tile = block_size<T>(DXT_KC);
    dxt_set_block_sizes(tile, 2 * tile, 3 * tile);
    verify<T>(lapack, 7 * tile + 5, 216);
  });
  for (std::size_t i = 0; i < std::size(thread_counts); i++) {
    tallies[i].report(routine<double>().name,
                      std::to_string(thread_counts[i]) + (i == 0 ? " thread" : " threads"));
  }
}
