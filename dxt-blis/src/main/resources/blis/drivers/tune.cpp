// Times the runtime's primitives on all threads. The counts follow the costs in primitives.dxt.
#include "products.hpp"

namespace {

using namespace probing;

std::vector<harness::Probe> probes;

void add(const std::string& name, int threads, std::map<std::string, double> counts, Work work) {
  probes.push_back(probe(
      name, threads, counts, [](dxt_team*, int) {}, work));
}

// A panel that holds the identity stays as it is.
void add_pivoting(int threads) {
  constexpr int m = 1200, k = 144, leaf = 24;
  static std::vector<double> panel(m * leaf);
  static int found[leaf], swaps[k];
  for (int i = 0; i < leaf; i++) panel[i + m * i] = 1;
  for (int i = 0; i < k; i++) swaps[i] = 1 + harness::pivot_row(i, k, m);
  const auto stack = [](dxt_matrix A, int top) {
    return dxt_stack{{dxt_rows(A, {0, top}), dxt_rows(A, {top, A.rows})}};
  };
  add("LU panel" + dimensions({m, leaf}), 1, {{"per_panel", m * leaf * leaf}},
      [=](dxt_team* team, int) {
        const dxt_stack A = stack(dxt_view(DXT_DOUBLE, panel.data(), m, leaf, m), leaf);
        dxt_lu(team, &A, dxt_pivots(found, leaf));
      });
  add("swaps" + dimensions({k, m}), threads, {{"per_swap", k * m}}, [=](dxt_team* team, int turn) {
    const dxt_stack A = stack(part(m, m, turn), k);
    dxt_swap_rows(team, dxt_pivots(swaps, k), &A);
  });
}

}  // namespace

int main() {
  const int all = std::atoi(std::getenv("DXT_NUM_THREADS"));
  // The shallow products pin the price of updating C, which decides between block sizes.
  for (const auto& [n, k] : {std::pair{8, 8},
                             {96, 24},
                             {192, 72},
                             {192, 192},
                             {1200, 24},
                             {1200, 72},
                             {1200, 144},
                             {1200, 264},
                             {2400, 24},
                             {2400, 72},
                             {2400, 144},
                             {2400, 264}}) {
    probes.push_back(product(n > 200 ? all : 1, n, k));
  }
  for (const auto& [m, k] : {std::pair{72, 72}, {144, 264}, {1200, 144}, {2400, 264}}) {
    const double count = double(m) * k;
    const int threads = m > 200 ? all : 1;
    add("pack rows" + dimensions({m, k}), threads,
        {{"per_pack", count}, {"per_spill", spill(count)}, {"per_fetch", cold(count)}},
        [m = m, k = k](dxt_team* team, int turn) {
          dxt_pack_rows(team, part(m, k, turn), DXT_GENERAL, dxt_workspace(team, 0));
        });
    add("pack columns" + dimensions({k, m}), threads,
        {{"per_pack", count}, {"per_spill", spill(count)}, {"per_fetch", cold(count)}},
        [m = m, k = k](dxt_team* team, int turn) {
          dxt_pack_columns(team, part(k, m, turn), DXT_GENERAL, dxt_workspace(team, 0));
        });
    add("scale" + dimensions({m, k}), threads, {{"per_stream", count}, {"per_fetch", cold(count)}},
        [m = m, k = k](dxt_team* team, int turn) {
          dxt_scale(team, -1, part(m, k, turn), DXT_GENERAL);
        });
  }
  for (const int n : {12, 24}) {
    add("leaf" + dimensions({n, n}), 1, {{"per_scalar", n * n * n / 3.0}},
        [n](dxt_team* team, int) {
          double block[24 * 24] = {0};
          for (int i = 0; i < n; i++) block[i + 24 * i] = 1;
          dxt_chol(team, dxt_view(DXT_DOUBLE, block, n, n, 24), DXT_LOWER);
        });
  }
  add_pivoting(all);
  add("wait", all, {},
      [all](dxt_team* team, int) { dxt_scale(team, -1, part(1, all), DXT_GENERAL); });
  harness::measure(probes, [](double seconds) { return seconds; });
}
