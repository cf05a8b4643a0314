// Moves that go on while a process computes, for code that looks ahead.
#ifndef DXTER_EL_TRANSIT_HPP
#define DXTER_EL_TRANSIT_HPP

#include "redistribute.hpp"

namespace El {
namespace detail {

template <typename T>
class Transit final : public Underway {
 public:
  Transit(const Source<T>& A, ElementalMatrix<T>& B, const Party& party)
      : exchange_(A, B, party.group, {}, {}, party.gathers, true) {}
  ~Transit() override { exchange_.Finish(); }

  bool Arrived() override { return exchange_.Arrived(); }

 private:
  Exchange<T> exchange_;
};

template <typename T>
void Start(const Source<T>& A, const ElementalMatrix<T>& like, ElementalMatrix<T>& B) {
  B.underway.reset();
  B.AlignWith(like);
  Shape(A, B);
  B.underway = std::make_unique<Transit<T>>(A, B, PartyTo(A, B));
}

}  // namespace detail

// Starts to copy op(A) into B, aligned with a third matrix. A may change at once, but only
// FinishCopy may read B.
template <typename T>
void StartCopy(Orientation orientation, const ElementalMatrix<T>& A, const ElementalMatrix<T>& like,
               ElementalMatrix<T>& B) {
  const detail::Source<T> source(A);
  detail::Start(orientation == NORMAL ? source : source.Transposed(orientation == ADJOINT), like,
                B);
}

// Waits for B's entries, and hands them to C, which has the same distribution. B is left empty.
template <typename T>
void FinishCopy(ElementalMatrix<T>& B, ElementalMatrix<T>& C) {
  B.underway.reset();
  if (!C.TakeEntries(B)) Copy(B, C);
}

}  // namespace El

#endif
