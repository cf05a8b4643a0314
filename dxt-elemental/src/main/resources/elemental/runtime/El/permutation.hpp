// Row permutations.
#ifndef DXTER_EL_PERMUTATION_HPP
#define DXTER_EL_PERMUTATION_HPP

#include <numeric>

#include "exchange.hpp"

namespace El {
namespace detail {

// Row offset + i of A becomes what row offset + source[i] was.
template <typename T>
void MoveRows(const Vector<Int>& source, ElementalMatrix<T>& A, Int offset) {
  // Both ends list the rows of a message in the order of their destinations.
  struct Peer {
    Vector<Int> leaving, arriving;
    T *out = nullptr, *in = nullptr;
  };
  Matrix<T>& a = A.Matrix();
  const Int width = a.Width();
  if (a.Height() == 0 || width == 0) return;
  const Grid& g = A.Grid();
  const Share mine = A.Rows().Mine(g);

  // Indexed by the first tile that a process owns.
  Vector<Peer> peers(mine.stride);
  std::size_t rows = 0;
  for (Int i = 0; i < Int(source.size()); i++) {
    if (source[i] == i) continue;
    const Int from = offset + source[i], to = offset + i;
    if (mine.Has(from)) peers[mine.Owner(to)].leaving.push_back(mine.Below(from));
    if (mine.Has(to)) peers[mine.Owner(from)].arriving.push_back(mine.Below(to));
    rows += mine.Has(from) != mine.Has(to);
  }
  const Peer self = std::exchange(peers[mine.shift], {});
  Buffer<T> memory;
  T* const staying = memory.Reserve(self.leaving.size() + rows * width);
  T* next = staying + self.leaving.size();
  for (Peer& peer : peers) {
    peer.out = std::exchange(next, next + peer.leaving.size() * width);
    peer.in = std::exchange(next, next + peer.arriving.size() * width);
  }

  const auto read = [&](Int j, const Vector<Int>& indices, T* packed) {
    const T* const column = a.Buffer(0, j);
    for (Int i : indices) *packed++ = column[i];
  };
  const auto write = [&](Int j, const Vector<Int>& indices, const T* packed) {
    T* const column = a.Buffer(0, j);
    for (Int i : indices) column[i] = *packed++;
  };
  const Int copied = Skipped<T>(0, (2.0 * self.leaving.size() + rows) * width) ? 0 : width;
  for (Int j = 0; j < copied; j++) {
    // No hardware foresees these rows.
    if (j + 2 < width) {
      for (Int i : self.leaving) __builtin_prefetch(a.Buffer(i, j + 2), 1);
    }
    for (const Peer& peer : peers) read(j, peer.leaving, peer.out + j * peer.leaving.size());
    read(j, self.leaving, staying);
    write(j, self.arriving, staying);
  }
  if (rows == 0) return;

  const Group group(g, UsesRow(A.ColDist()), UsesCol(A.ColDist()));
  Requests requests(group.comm);
  for (int i = 0; i < group.Size(); i++) {
    const Peer& peer = peers[A.Rows().Of(g, group.members[i]).shift];
    requests.Receive(peer.in, peer.arriving.size() * width, i);
    requests.Send(peer.out, peer.leaving.size() * width, i);
    CountSent<T>(peer.leaving.size() * width);
  }
  requests.Wait();
  // Backwards, since the last columns are still in the cache.
  for (Int j = copied; j-- > 0;) {
    for (const Peer& peer : peers) write(j, peer.arriving, peer.in + j * peer.arriving.size());
  }
}

}  // namespace detail

// Every process holds the whole permutation, and must make the same changes to it.
class DistPermutation {
 public:
  explicit DistPermutation(const Grid& grid) : grid_(&grid) {}

  Int Height() const { return Int(image_.size()); }

  // Row i of A is row Image(i) of P * A, and row i of P * A is row Preimage(i) of A.
  Int Image(Int origin) const { return image_[Checked(origin)]; }
  Int Preimage(Int destination) const { return preimage_[Checked(destination)]; }

  void MakeIdentity(Int size) {
    detail::Require(size >= 0, "a size cannot be negative");
    image_.resize(size);
    std::iota(image_.begin(), image_.end(), 0);
    preimage_ = image_;
  }

  // Swaps are composed as they come, so they need no room.
  void ReserveSwaps(Int) {}

  // Follows this permutation with a swap of two rows.
  void Swap(Int i, Int j) {
    std::swap(preimage_[Checked(i)], preimage_[Checked(j)]);
    image_[preimage_[i]] = i;
    image_[preimage_[j]] = j;
  }

  // Follows this permutation with Q, on the rows from `offset` on.
  void SwapSequence(const DistPermutation& Q, Int offset = 0) {
    Q.RequireFit(offset, Height());
    detail::Vector<Int> rows = Q.preimage_;
    for (Int& row : rows) row = preimage_[offset + row];
    for (Int i = 0; i < Q.Height(); i++) {
      preimage_[offset + i] = rows[i];
      image_[rows[i]] = offset + i;
    }
  }

  template <typename T>
  void PermuteRows(ElementalMatrix<T>& A, Int offset = 0) const {
    Apply(preimage_, A, offset);
  }

  template <typename T>
  void InversePermuteRows(ElementalMatrix<T>& A, Int offset = 0) const {
    Apply(image_, A, offset);
  }

 private:
  Int Checked(Int index) const {
    detail::Require(0 <= index && index < Height(), "an index is out of range");
    return index;
  }

  void RequireFit(Int offset, Int height) const {
    detail::Require(0 <= offset && offset <= height - Height(), "a permutation is out of range");
  }

  template <typename T>
  void Apply(const detail::Vector<Int>& source, ElementalMatrix<T>& A, Int offset) const {
    detail::Require(A.Grid() == *grid_, "the permutation and the matrix are on different grids");
    RequireFit(offset, A.Height());
    detail::MoveRows(source, A, offset);
  }

  const Grid* grid_;
  detail::Vector<Int> image_, preimage_;
};

}  // namespace El

#endif
