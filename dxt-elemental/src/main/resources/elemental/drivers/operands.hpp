// Deals a problem of the harness out over a grid, through Elemental's public API alone.
#pragma once

#include <deque>

#include "generated.hpp"
#include "library.hpp"

template <class T>
using Element = std::conditional_t<harness::is_complex<T>, El::Complex<harness::Real<T>>, T>;

inline bool on_all_ranks(bool condition) {
  int all = condition;
  MPI_Allreduce(MPI_IN_PLACE, &all, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  return all;
}

inline std::string name_of(const El::Grid& grid) {
  return "grid " + std::to_string(grid.Height()) + "x" + std::to_string(grid.Width());
}

// Each operand is a view into its larger matrix, so its alignment follows from its offset.
template <class T>
class Operands {
 public:
  using Status = void;

  Operands(const harness::Problem<T>& problem, const El::Grid& grid) : problem_(problem) {
    for (const harness::Host<T>& host : problem.operands) {
      permutations_.emplace_back(grid);
      El::DistMatrix<Element<T>>& whole = wholes_.emplace_back(host.ld, host.width, grid);
      for_each_entry(whole, [&](int i, int j, int row, int column) {
        whole.SetLocal(i, j, host.at(row, column));
      });
      views_.push_back(whole(El::IR(host.top, host.top + host.rows),
                             El::IR(host.left, host.left + host.columns)));
    }
  }

  El::UnitOrNonUnit diag() const { return problem_.unit ? El::UNIT : El::NON_UNIT; }
  Element<T> scalar(int index) const { return problem_.scalar(index); }
  harness::Real<T> real(int index) const { return std::real(problem_.scalar(index)); }
  El::DistPermutation& pivots(int index) { return permutations_[index]; }
  El::DistMatrix<Element<T>>& matrix(int index) { return views_[index]; }

  // Empty if this rank's entries are those expected.
  std::string difference(const harness::Problem<T>& expected) const {
    std::string found;
    for (int index = 0; index < int(wholes_.size()); index++) {
      if (expected.seed.operands[index].temporary) break;
      if (expected.seed.operands[index].kind == harness::Kind::pivots) {
        for (int i = 0; i < expected.operands[index].rows; i++) {
          const T origin = T(permutations_[index].Preimage(i));
          if (origin != expected.operands[index].data[i]) found = expected.wrong_entry(index, i, 0);
        }
        continue;
      }
      const auto tolerance = expected.tolerance(index);
      for_each_entry(wholes_[index], [&](int i, int j, int row, int column) {
        if (found.empty() &&
            !expected.agrees(index, row, column, wholes_[index].GetLocal(i, j), tolerance)) {
          found = expected.wrong_entry(index, row, column);
        }
      });
    }
    return found;
  }

 private:
  template <class Action>
  static void for_each_entry(const El::DistMatrix<Element<T>>& A, Action action) {
    const int top = A.ColShift(), stride = A.ColStride(), height = A.LocalHeight();
    for (int j = 0; j < A.LocalWidth(); j++) {
      for (int i = 0, column = A.GlobalCol(j); i < height; i++)
        action(i, j, top + i * stride, column);
    }
  }

  const harness::Problem<T>& problem_;
  std::deque<El::DistMatrix<Element<T>>> wholes_, views_;
  std::deque<El::DistPermutation> permutations_;
};

// Runs a driver on every rank. An error on some ranks ends all, since the rest would wait for ever.
template <class Driver>
int run_ranks(int argc, char** argv, Driver driver) {
  El::Environment environment(argc, argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  harness::speaks = rank == 0;
  try {
    driver(size);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rank %d: %s\n", rank, error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return 0;
}
