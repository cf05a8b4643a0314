// Runs the generated functions against LAPACK on 1 to 7 threads. The argument `thorough` tries
// every case on several thread counts, where `brief` takes them in turn and `glance` has fewer
// cases too.
#include "operands.hpp"
#include "recorded.hpp"

namespace {

struct Effort {
  bool every_count;
  std::size_t usual_cases, small_cases;
};

// By routine, for one thread and for more.
std::vector<std::array<harness::Tally, 2>> tallies;

template <class T>
int block_size(dxt_bound which) {
  struct Question {
    dxt_bound which;
    dxt_int* answer;
  };
  dxt_int size = 0;
  const Question question{which, &size};
  const auto ask = [](dxt_team* team, const void* arguments) {
    const Question* asked = static_cast<const Question*>(arguments);
    if (dxt_elected(team)) *asked->answer = dxt_block_size(team, asked->which);
  };
  dxt_run(type_of<T>, 1, {1, 1}, ask, &question, nullptr, 0);
  return int(size);
}

template <class T>
std::string run(const Routine<T>& routine, harness::Problem<T> actual,
                const harness::Problem<T>& expected, int info) {
  const int status = run_generated(routine, actual);
  // A solve does not look for zeros, as in the BLAS.
  if (actual.shape.singular && status == 0 && !actual.seed.has(harness::Kind::pivots)) return "";
  if (status != info) return "returns " + std::to_string(status) + ", not " + std::to_string(info);
  return info != 0 ? "" : expected.difference(actual);
}

// The routines for one seed stand together, and share the work of the reference.
template <class T>
void verify(const Effort& effort, const std::vector<int>& edges, std::size_t most_cases) {
  const std::vector<Routine<T>>& all = all_routines<T>();
  static int turn = 0;
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    while (end < all.size() && &all[end].seed == &all[first].seed) end++;
    const auto compare = [&](const harness::Problem<T>& start,
                             const harness::Expectation<T>& expected) {
      for (std::size_t i = first; expected.sound && i < end; i++) {
        for (int repeat = 0; repeat < (effort.every_count ? 4 : 1); repeat++) {
          const int threads = 1 + turn++ % 7;
          dxt_set_threads(threads);
          tallies[i][threads > 1].add(start, run(all[i], start, expected.results, expected.info));
        }
      }
    };
    harness::for_each_case<T>(
        all[first], harness::cases(all[first].seed, edges, most_cases, first, true), compare);
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string wish = argc > 1 ? argv[1] : "thorough";
  const Effort effort = wish == "glance"  ? Effort{false, 0, 2}
                        : wish == "brief" ? Effort{false, 2, 8}
                                          : Effort{true, 36, 216};
  tallies.resize(all_routines<double>().size());
  dxt_force_threads(true);
  harness::for_each_type([&](auto zero) {
    using T = decltype(zero);
    dxt_set_block_sizes(0, 0, 0);
    const int b = block_size<T>(DXT_KC);
    verify<T>(effort, {effort.every_count ? 555 : b + 29, 0, 1, b - 1, b, b + 1},
              effort.usual_cases);
    // With blocks of one or two tiles, every loop runs several times, that over NC too.
    dxt_set_block_sizes(1, 48, 72);
    const int small = block_size<T>(DXT_KC);
    verify<T>(effort, {2 * small + 29, 0, 1, 23, 25, small - 1, small, small + 1},
              effort.small_cases);
  });
  for (std::size_t i = 0; i < tallies.size(); i++) {
    if (tallies[i][0].count > 0) tallies[i][0].report(all_routines<double>()[i].name, "1 thread");
    tallies[i][1].report(all_routines<double>()[i].name, "2 to 7 threads");
  }
  // A report is enough for dxter, but ctest needs a status.
  return argc > 2 && std::any_of(tallies.begin(), tallies.end(), [](const auto& both) {
           return !both[0].failure.empty() || !both[1].failure.empty();
         });
}
