// The operands of probes, which tune times and a race has as its yardstick.
#pragma once

#include "dxt_blis.h"
#include "probes.hpp"

namespace probing {

class Blocks {
 public:
  void move(const harness::Stage& stage, int run) {
    for (const Operand& each : operands_) {
      if (each.block.written) fill(each.block, each.view, each.top, each.left);
    }
    operands_.clear();
    for (const harness::Block& block : stage.operands) operands_.push_back(place(block, run));
    dxt_set_threads(stage.workers);
  }

  dxt_diag diag() const { return DXT_NON_UNIT; }
  dxt_matrix matrix(int index) const { return operands_[index].view; }
  dxt_matrix pivots(int index) { return dxt_pivots(swaps_[index].data(), swaps_[index].size()); }

 private:
  static constexpr int order = harness::order;

  struct Operand {
    harness::Block block;
    dxt_matrix view;
    int top, left;
  };

  static void fill(const harness::Block& block, dxt_matrix view, int top, int left) {
    for (int j = 0; j < view.columns; j++) {
      double* const column = reinterpret_cast<double*>(dxt_at(view, 0, j));
      for (int i = 0; i < view.rows; i++) column[i] = block.entry(top + i, left + j);
    }
  }

  Operand place(const harness::Block& block, int run) {
    const int index = operands_.size();
    if (block.columns == 0) {
      swaps_[index].resize(block.rows);
      for (int i = 0; i < block.rows; i++) swaps_[index][i] = 1 + harness::pivot_row(i, block.rows);
      return {block, {}, 0, 0};
    }
    std::vector<double>& whole = wholes_[{index, block.dominant}];
    if (whole.empty()) {
      whole.resize(order * order);
      fill(block, dxt_view(DXT_DOUBLE, whole.data(), order, order, order), 0, 0);
    }
    const auto [top, left] = block.top_left(run);
    const double* const corner = whole.data() + top + left * order;
    return {block, dxt_view(DXT_DOUBLE, corner, block.rows, block.columns, order), top, left};
  }

  std::vector<Operand> operands_;
  std::map<std::pair<int, bool>, std::vector<double>> wholes_;
  std::map<int, std::vector<int>> swaps_;
};

}  // namespace probing
