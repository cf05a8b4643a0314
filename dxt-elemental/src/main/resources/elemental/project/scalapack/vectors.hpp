// The arrays that have no descriptor, and lie as the rows or the columns of a matrix do.
#ifndef DXTER_SCALAPACK_VECTORS_HPP
#define DXTER_SCALAPACK_VECTORS_HPP

#include "submatrix.hpp"

namespace dxter::scalapack {

// For each row, the one that it was swapped with. That counts from 1, in the whole matrix. Every
// grid column has a copy.
class Pivots final : public Operand {
 public:
  Pivots(Call& call, int position, const Descriptor& matrix, Int count, bool isWritten)
      : data_(call.Array<Int>(position)), rows_(matrix.rows), count_(count) {
    written = isWritten;
    call.Require(count <= rows_.length, position);
    call.Add(*this);
  }

  El::DistPermutation& operator*() { return *permutation_; }

  void Load(const El::Grid& grid, Int) override {
    permutation_.emplace(grid).MakeIdentity(rows_.length);
    if (written) return;
    El::detail::Vector<Int> swaps(count_);
    ForEachHere([&](Int i, Int& entry) { swaps[i] = entry; });
    El::detail::AllReduce(swaps.data(), count_, MPI_MAX, grid.VCComm().comm);
    for (Int i = 0; i < count_; i++) permutation_->Swap(i, swaps[i] - 1 - rows_.offset);
  }

  // Swap i brings the row that ends as row i from wherever the earlier swaps have left it.
  void Store() override {
    if (!written) return;
    El::DistPermutation soFar = *permutation_;
    soFar.MakeIdentity(rows_.length);
    El::detail::Vector<Int> swaps(count_);
    for (Int i = 0; i < count_; i++)
      soFar.Swap(i, swaps[i] = soFar.Image(permutation_->Preimage(i)));
    ForEachHere([&](Int i, Int& entry) { entry = swaps[i] + 1 + rows_.offset; });
  }

 private:
  template <typename Action>
  void ForEachHere(Action action) {
    const Share mine = rows_.Mine();
    for (Int local = rows_.Corner(), end = mine.Below(rows_.offset + count_); local < end; local++)
      action(mine.Global(local) - rows_.offset, data_[local]);
  }

  Int* data_;
  Stretch rows_;
  Int count_;
  std::optional<El::DistPermutation> permutation_;
};

// One entry for each of the first columns. Every grid row has a copy.
template <typename T>
class ByColumns final : public Operand {
 public:
  ByColumns(Call& call, int position, const Descriptor& matrix, Int count, bool isWritten)
      : data_(call.Array<T>(position)), cols_(matrix.cols), count_(count) {
    written = isWritten;
    call.Require(count <= cols_.length, position);
    call.Add(*this);
  }

  El::DistMatrix<T>& operator*() { return *column_; }

  void Load(const El::Grid& grid, Int) override {
    theirs_.emplace(cols_.Along(El::MR, count_), Axis{El::STAR, 1}, grid, data_ + cols_.Corner(),
                    count_);
    El::Copy(*theirs_, column_.emplace(grid));
  }

  void Store() override {
    if (written) El::Copy(*column_, *theirs_);
  }

 private:
  T* data_;
  Stretch cols_;
  Int count_;
  std::optional<View<T>> theirs_;
  std::optional<El::DistMatrix<T>> column_;
};

}  // namespace dxter::scalapack

#endif
