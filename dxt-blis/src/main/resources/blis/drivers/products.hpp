// The probe of a product, which tune times at many sizes and a race as its yardstick.
#pragma once

#include "dxt_blis.h"
#include "probes.hpp"

namespace probing {

using harness::dimensions;
using Work = std::function<void(dxt_team*, int turn)>;

constexpr int order = 2400, own_cache = 40'000;

inline double spill(double count) { return count > own_cache ? count : 0; }

inline double cold(double count) { return count > own_cache / 4 ? count : 0; }

inline dxt_matrix part(int rows, int columns, int turn = 0) {
  static std::vector<double> entries(std::size_t(order) * order, 1e-3);
  const auto [top, left] = harness::top_left(order, rows, columns, cold(rows * columns) ? turn : 0);
  return dxt_view(DXT_DOUBLE, entries.data() + top + left * order, rows, columns, order);
}

// Every thread does the setup once, and then the work so many times.
inline std::function<void(int)> on_team(int threads, Work setup, Work work) {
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

inline harness::Probe probe(const std::string& name, int threads,
                            std::map<std::string, double> counts, Work setup, Work work) {
  for (auto& count : counts) count.second /= threads;
  counts["per_call"] = 1;
  counts["per_wait"] = std::ceil(std::log2(threads));
  return {name, counts, on_team(threads, setup, work)};
}

inline harness::Probe product(int threads, int n, int k) {
  static thread_local dxt_matrix A, B;
  const double c = double(n) * n;
  return probe(
      "kernel" + dimensions({n, n, k}), threads,
      {{"flop", 2 * c * k}, {"per_update", c}, {"per_spill", 2 * cold(c)}},
      [=](dxt_team* team, int) {
        A = dxt_pack_rows(team, part(n, k), DXT_GENERAL, dxt_workspace(team, 0));
        B = dxt_pack_columns(team, part(k, n), DXT_GENERAL, dxt_workspace(team, 1));
      },
      [=](dxt_team* team, int turn) {
        dxt_gemm_kernel(team, 1e-9, A, B, 1, part(n, n, turn), DXT_GENERAL);
      });
}

}  // namespace probing
