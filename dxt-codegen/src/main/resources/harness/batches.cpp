// Races printed functions against Eigen. A call may take nanoseconds, so each turn runs as many
// different problems as the first cache holds.
#include <memory>

extern "C" {
#include "batch.h"
#include "generated.h"
}
#include "race.hpp"

namespace {

using T = harness::Type;
using Problem = harness::Problem<T>;

constexpr std::size_t line_bytes = 64, cache_bytes = 24 << 10, most_lanes = 16;

// The operands of some problems, in one allocation.
class Operands {
 public:
  using Status = int;

  explicit Operands(const std::vector<Problem>& problems) : problems_(problems) {
    const Problem& first = problems[0];
    const std::size_t line = line_bytes / sizeof(T);
    for (std::size_t index = 0; index < first.operands.size(); index++) {
      const std::size_t entries =
          first.seed.operands[index].temporary ? 0 : count() * first.operands[index].data.size();
      offsets_.push_back(offsets_.back() + (entries + line - 1) / line * line);
    }
    start_.resize(offsets_.back());
    for_each_entry(problems, [&](std::size_t at, std::size_t mirror, const auto& spec, T value) {
      // Whoever writes dense products keeps both triangles.
      if (spec.kind == harness::Kind::hermitian) start_[mirror] = harness::conjugate(value);
      if (spec.kind == harness::Kind::symmetric) start_[mirror] = value;
      start_[at] = value;
    });
    data_.reset(static_cast<T*>(std::aligned_alloc(line_bytes, start_.size() * sizeof(T))));
    std::copy(start_.begin(), start_.end(), data_.get());
  }

  long count() const { return problems_.size(); }
  int diag() const { return 0; }
  dxt_batch matrix(int index) const { return {data_.get() + offsets_[index], count()}; }
  dxt_batch scalar(int index) const { return matrix(index); }
  dxt_batch real(int index) const { return matrix(index); }

  void reset() {
    for (std::size_t index = 0; index + 1 < offsets_.size(); index++) {
      if (!problems_[0].seed.operands[index].written) continue;
      std::copy(start_.begin() + offsets_[index], start_.begin() + offsets_[index + 1],
                data_.get() + offsets_[index]);
    }
  }

  bool agree(const std::vector<Problem>& expected) const {
    std::vector<Problem> found = problems_;
    for_each_entry(found, [&](std::size_t at, std::size_t, const auto&, T& value) {
      value = data_.get()[at];
    });
    return std::equal(expected.begin(), expected.end(), found.begin(),
                      [](const Problem& a, const Problem& b) { return a.difference(b).empty(); });
  }

 private:
  // Calls action(place, place of the mirror image, operand, entry) on the stored entries.
  template <class Problems, class Action>
  void for_each_entry(Problems& problems, Action action) const {
    for (std::size_t p = 0; p < problems.size(); p++) {
      for (std::size_t index = 0; index < problems[p].operands.size(); index++) {
        const harness::Spec& spec = problems[p].seed.operands[index];
        if (spec.temporary) continue;
        auto& host = problems[p].operands[index];
        const std::size_t corner = offsets_[index] + p * host.data.size();
        problems[p].for_each_stored(index, [&](std::size_t i, std::size_t j) {
          action(corner + i + j * host.ld, corner + j + i * host.ld, spec, host.at(i, j));
        });
      }
    }
  }

  const std::vector<Problem>& problems_;
  std::vector<std::size_t> offsets_{0};
  std::vector<T> start_;
  std::unique_ptr<T, void (*)(void*)> data_{nullptr, std::free};
};

// Enough to fill whole registers with one problem in each lane, unless they are too large for that.
std::vector<Problem> draw(const harness::Seed& seed, harness::Case shape) {
  std::vector<Problem> problems{Problem(seed, shape)};
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < seed.operands.size(); index++) {
    if (!seed.operands[index].temporary)
      bytes += sizeof(T) * problems[0].operands[index].data.size();
  }
  const std::size_t groups = std::max<std::size_t>(1, cache_bytes / bytes / most_lanes);
  while (bytes <= 2 * cache_bytes && problems.size() < groups * most_lanes) {
    shape.number++;
    Problem& next = problems.emplace_back(seed, shape);
    for (std::size_t index = 0; index < seed.operands.size(); index++) {
      if (seed.operands[index].rows < 0) next.operands[index] = problems[0].operands[index];
    }
  }
  return problems;
}

}  // namespace

int main(int argc, char** argv) {
  if (!DXT_RUNS_HERE) harness::stop(harness::refused, "this processor lacks that instruction set");
  const auto all = routines<T, harness::Lapack<T>, Operands>();
  const harness::Request request(all, argc, argv);
  const auto& routine = all[request.position];
  request.require_room<T>(routine.seed, 5);
  const std::vector<Problem> problems = draw(routine.seed, request.shape);
  std::vector<Problem> expected;
  for (const Problem& each : problems) expected.push_back(harness::expected_results(routine, each));

  Operands operands(problems);
  int failed = 0;
  std::vector<harness::Contender> contenders;
  for (const auto& each : all) {
    if (&each.seed != &routine.seed) continue;
    // A peer has its own name, and a candidate the seed's.
    const bool ours = std::string_view(each.name) == routine.name;
    contenders.push_back(
        {ours ? harness::candidate(contenders.size()) : each.name, ours ? DXT_SETTING : "loop",
         [&] { operands.reset(); }, [&] { failed = each.generated(operands); },
         [&] { return failed == 0 && operands.agree(expected); }, ours && !contenders.empty()});
  }
  const harness::Timer all_problems = harness::by_turns([](double seconds) { return seconds; });
  harness::race(contenders, request.rounds, std::nullopt, [&](const auto& reset, const auto& run) {
    return all_problems(reset, run) / operands.count();
  });
}
