// Changes one entry at a time. A result may be off in its last bits, and any other entry in none.
#include "problem.hpp"

using harness::Kind;

int main() {
  const harness::Seed seed{2,
                           false,
                           {{"A", Kind::matrix, 'U', 'N', 0, 1, false, false},
                            {"B", Kind::matrix, 'U', 'N', 1, 0, true, false},
                            {"L", Kind::triangular, 'L', 'G', 0, 0, true, false},
                            {"U", Kind::triangular, 'U', 'G', 1, 1, true, false}}};
  int wrong = 0;
  // These numbers give a marker in place of NaN, and both kinds of diagonal.
  for (const unsigned number : {2u, 3u}) {
    const harness::Problem<double> expected(seed, {{3, 4}, number});
    wrong += !expected.difference(expected).empty();
    for (int index = 0; index < 4; index++) {
      const harness::Host<double>& host = expected.operands[index];
      for (int at = 0; at < int(host.data.size()); at++) {
        const bool result = index > 0 && host.data[at] != -7777;
        const std::string complaint = expected.wrong_entry(index, at % host.ld, at / host.ld);
        harness::Problem<double> found = expected;
        double& entry = found.operands[index].data[at];
        entry = std::nextafter(entry, 0);
        wrong += expected.difference(found) != (result ? "" : complaint);
        entry += 1e-6;
        wrong += expected.difference(found) != complaint;
      }
    }
    const std::vector<double>& lower = expected.operands[2].data;
    wrong += lower.size() - std::count(lower.begin(), lower.end(), -7777) != (number == 2 ? 6 : 3);
  }
  harness::say(wrong == 0 ? "passed" : std::to_string(wrong) + " verdicts are wrong");
}
