// Keeps processes that repeat a computation in agreement, though they may round differently.
//
// Their pivots and verdicts could differ. So could their factors, by the condition number times the
// rounding error, and a mixture of two factors need not be a factor.
#ifndef DXTER_EL_AGREEMENT_HPP
#define DXTER_EL_AGREEMENT_HPP

#include <cstdint>

#include "kernels.hpp"
#include "strided.hpp"

namespace El::detail {

// The verdict that no pivot is bad. Any other is the position of the first bad one.
inline constexpr Int noBadPivot = std::numeric_limits<Int>::max();

// A hash of the bits of some blocks. It is a sum, so that its terms are computed side by side.
class Checksum {
 public:
  template <typename T>
  void Add(Block<T> A) {
    if (Skipped<T>(0)) return;
    std::uint64_t sum = sum_, position = position_;
    for (Int j = 0; j < A.width && A.height > 0; j++) {
      const auto* const column = reinterpret_cast<const Base<T>*>(&A(0, j));
      for (std::size_t i = 0, n = A.height * (sizeof(T) / sizeof(Base<T>)); i < n; i++) {
        const std::uint64_t word = std::uint64_t(BitsOf(column[i])) ^ (position += odd);
        const std::uint64_t term = word * odd;
        sum += term ^ (term >> 32);
      }
    }
    sum_ = sum;
    position_ = position;
  }

  bool SameThroughout(MPI_Comm comm) const {
    std::uint64_t seen[] = {sum_, ~sum_};
    DXTER_EL_MPI(MPI_Allreduce, MPI_IN_PLACE, seen, 2, MPI_UINT64_T, MPI_BOR, comm);
    return (seen[0] & seen[1]) == 0;
  }

 private:
  static constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;  // 2^64 over the golden ratio
  std::uint64_t sum_ = 0, position_ = 0;
};

template <typename T>
void TakeFirstCopy(const Group& group, Block<T> A) {
  const std::size_t count = std::size_t(A.height) * A.width;
  Buffer<T> memory;
  const Strided<T> message{memory.Reserve(count), 1, A.height}, block{A.data, 1, A.ldim};
  Transfer<T>(A.height, A.width, block, message);
  Broadcast(message.data, count, 0, group.comm);
  Transfer<T>(A.height, A.width, message, block);
  CountSent<T>(count);
}

// Gives all of a group the blocks of its first process. Where they round alike, only a checksum is
// sent.
template <typename... T>
void Agree(const Group& group, Block<T>... blocks) {
  if (group.Size() == 1) return;
  Checksum checksum;
  (checksum.Add(blocks), ...);
  if (!checksum.SameThroughout(group.comm)) (TakeFirstCopy(group, blocks), ...);
}

// The processes that hold the same entries of A as this one.
template <typename T>
Group Holders(const ElementalMatrix<T>& A) {
  return Group(A.Grid(), !UsesRow(A.Rows(), A.Cols()), !UsesCol(A.Rows(), A.Cols()));
}

template <typename T>
void Agree(ElementalMatrix<T>& A) {
  Agree(Holders(A), Block(A.Matrix()));
}

// Every process gets the first one's factors, and throws if that one has met a bad pivot.
template <typename Error, typename T>
void AgreeOnFactors(DistMatrix<T, STAR, STAR>& A, Int verdict) {
  Agree(Holders(A), Block(&verdict, 1, 1, 1), Block(A.Matrix()));
  if (verdict != noBadPivot) throw Error(A.Rows().origin + verdict);
}

// Every process throws if any sees a zero on the diagonal.
template <typename T>
void RequireInvertible(UnitOrNonUnit diag, const DistMatrix<T, STAR, STAR>& A) {
  if (diag == UNIT || pressOn) return;
  Int verdict = noBadPivot;
  for (Int i = Skipped<T>(0) ? 0 : A.Height(); i-- > 0;) {
    if (A.GetLocal(i, i) == T(0)) verdict = i;
  }
  AllReduce(&verdict, 1, MPI_MIN, A.Grid().VCComm().comm);
  if (verdict != noBadPivot) throw SingularMatrixException(A.Rows().origin + verdict);
}

}  // namespace El::detail

#endif
