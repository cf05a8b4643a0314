// The operands of probes, which tune times and a race has as its yardstick.
#pragma once

#include <El.hpp>
#include <deque>
#include <optional>

#include "probes.hpp"

namespace probing {

inline double slowest(double seconds) {
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

// All its probes have one grid.
class Blocks {
 public:
  void move(const harness::Stage& stage, int run) {
    if (!grid_) grid_.emplace(El::mpi::COMM_WORLD, stage.workers);
    for (Operand& each : operands_) {
      if (each.block.written) fill(each.block, each.view, each.top, each.left);
    }
    operands_.clear();
    for (const harness::Block& block : stage.operands) place(block, run);
    El::SetBlocksize(stage.block);
  }

  El::UnitOrNonUnit diag() const { return El::NON_UNIT; }
  El::DistMatrix<double>& matrix(int index) { return operands_[index].view; }
  El::DistPermutation& pivots(int index) { return operands_[index].swaps; }

 private:
  struct Operand {
    harness::Block block;
    El::DistMatrix<double> view;
    El::DistPermutation swaps;
    int top, left;
  };

  static void fill(const harness::Block& block, El::DistMatrix<double>& view, int top, int left) {
    const int first = top + view.ColShift(), stride = view.ColStride(), height = view.LocalHeight();
    for (int j = 0; j < view.LocalWidth(); j++) {
      for (int i = 0, column = left + view.GlobalCol(j); i < height; i++)
        view.SetLocal(i, j, block.entry(first + i * stride, column));
    }
  }

  void place(const harness::Block& block, int run) {
    const El::Grid& grid = *grid_;
    if (block.columns == 0) {
      operands_.push_back({block, El::DistMatrix<double>(grid), El::DistPermutation(grid), 0, 0});
      El::DistPermutation& swaps = operands_.back().swaps;
      swaps.MakeIdentity(block.rows);
      for (int i = 0; i < block.rows; i++) swaps.Swap(i, harness::pivot_row(i, block.rows));
      return;
    }
    const auto [found, fresh] = wholes_.try_emplace({operands_.size(), block.dominant},
                                                    harness::order, harness::order, grid);
    El::DistMatrix<double>& whole = found->second;
    if (fresh) fill(block, whole, 0, 0);
    // Blocks are aligned alike, as a routine's temporaries are.
    auto [top, left] = block.top_left(run);
    top -= top % grid.Size();
    left -= left % grid.Size();
    operands_.push_back({block,
                         whole(El::IR(top, top + block.rows), El::IR(left, left + block.columns)),
                         El::DistPermutation(grid), top, left});
  }

  std::optional<El::Grid> grid_;
  std::map<std::pair<std::size_t, bool>, El::DistMatrix<double>> wholes_;
  std::deque<Operand> operands_;
};

}  // namespace probing
