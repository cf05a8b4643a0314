// Times the runtime's primitives on all threads. The counts follow the costs in primitives.dxt.
#include "dxt_blis.h"
#include "probes.hpp"

namespace {

using harness::dimensions;
using Work = std::function<void(dxt_team*, int turn)>;

constexpr int order = 2400, own_cache = 40'000;
std::vector<double> entries(std::size_t(order) * order, 1e-3);

double spill(double count) { return count > own_cache ? count : 0; }

double cold(double count) { return count > own_cache / 4 ? count : 0; }

dxt_matrix part(int rows, int columns, int turn = 0) {
  const auto [top, left] = harness::top_left(order, rows, columns, cold(rows * columns) ? turn : 0);
  return dxt_view(DXT_DOUBLE, entries.data() + top + left * order, rows, columns, order);
}

// Every thread does the setup once, and then the work so many times.
std::function<void(int)> on_team(int threads, Work setup, Work work) {
  return [=](int runs) {
    const std::function<void(dxt_team*)> task = [&](dxt_team* team) {
      for (int turn = -1; turn < runs; turn++) {
        (turn < 0 ? setup : work)(team, turn);
        dxt_wait(team);
      }
    };
    const dxt_extent all{order, DXT_WHOLE};
    const dxt_buffer buffers[] = {{0, dxt_buffer::DXT_SHARED, all, {300, DXT_WHOLE}},
                                  {1, dxt_buffer::DXT_SHARED, all, {300, DXT_WHOLE}}};
    const auto run = [](dxt_team* team, const void* argument) {
      (*static_cast<decltype(task)*>(argument))(team);
    };
    dxt_run(DXT_DOUBLE, threads, {1, 1}, run, &task, buffers, 2);
  };
}

void nothing(dxt_team*, int) {}

std::vector<harness::Probe> probes;

void add(const std::string& name, int threads, std::map<std::string, double> counts, Work work,
         Work setup = nothing) {
  for (auto& count : counts) count.second /= threads;
  counts["per_call"] = 1;
  counts["per_wait"] = std::ceil(std::log2(threads));
  probes.push_back({name, counts, on_team(threads, setup, work)});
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
    static thread_local dxt_matrix A, B;
    const auto pack = [n = n, k = k](dxt_team* team, int) {
      A = dxt_pack_rows(team, part(n, k), DXT_GENERAL, dxt_workspace(team, 0));
      B = dxt_pack_columns(team, part(k, n), DXT_GENERAL, dxt_workspace(team, 1));
    };
    const double c = double(n) * n;
    add(
        "kernel" + dimensions({n, n, k}), n > 200 ? all : 1,
        {{"flop", 2 * c * k}, {"per_update", c}, {"per_spill", 2 * cold(c)}},
        [n = n](dxt_team* team, int turn) {
          dxt_gemm_kernel(team, 1e-9, A, B, 1, part(n, n, turn), DXT_GENERAL);
        },
        pack);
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
