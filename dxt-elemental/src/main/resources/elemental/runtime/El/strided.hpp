// Copying and adding blocks whose entries lie at any distance in memory.
#ifndef DXTER_EL_STRIDED_HPP
#define DXTER_EL_STRIDED_HPP

#include <cstddef>

#include "scalars.hpp"

namespace El::detail {

// The positions shift, shift + stride, and so on.
struct Progression {
  Int shift, stride;
};

template <typename T>
struct Strided {
  T* data;
  std::ptrdiff_t rowStep, colStep;

  operator Strided<const T>() const { return {data, rowStep, colStep}; }

  Strided Select(Progression rows, Progression cols) const {
    return {data + rows.shift * rowStep + cols.shift * colStep, rowStep * rows.stride,
            colStep * cols.stride};
  }

  // Whether a block of this size is laid out as a message is.
  bool Contiguous(Int height, Int width) const {
    return (height == 1 || rowStep == 1) && (width == 1 || colStep == height);
  }
};

// A step of 0 is one that is only known at run time. The others let the compiler vectorize.
template <int fromStep, int toStep, typename T, typename Assign>
void ByColumns(Int height, Int width, Strided<const T> from, Strided<T> to, Assign assign) {
  const std::ptrdiff_t in = fromStep ? fromStep : from.rowStep, out = toStep ? toStep : to.rowStep;
  for (Int j = 0; j < width; j++) {
    const T* __restrict source = from.data + j * from.colStep;
    T* __restrict target = to.data + j * to.colStep;
    for (Int i = 0; i < height; i++) assign(target[i * out], source[i * in]);
  }
}

// Transposes bands of a few rows, so that each cache line is used whole before it is evicted.
template <int band, int toStep, typename T, typename Assign>
void ByBands(Int height, Int width, Strided<const T> from, Strided<T> to, Assign assign) {
  for (Int top = 0; top < height; top += band) {
    const Strided<const T> source = from.Select({top, 1}, {0, 1});
    const Strided<T> target = to.Select({top, 1}, {0, 1});
    if (height - top < band) return ByColumns<0, 0>(height - top, width, source, target, assign);
    ByColumns<0, toStep>(band, width, source, target, assign);
  }
}

// Calls assign(to, from) on each entry.
template <typename T, typename Assign>
void ForEachEntry(Int height, Int width, Strided<const T> from, Strided<T> to, Assign assign) {
  if (from.rowStep == 1 && to.rowStep == 1) return ByColumns<1, 1>(height, width, from, to, assign);
  if (from.rowStep == 2 && to.rowStep == 1) return ByColumns<2, 1>(height, width, from, to, assign);
  if (from.rowStep == 1 && to.rowStep == 2) return ByColumns<1, 2>(height, width, from, to, assign);
  if (from.rowStep <= from.colStep) return ByColumns<0, 0>(height, width, from, to, assign);
  if (to.rowStep == 1) return ByBands<8, 1>(height, width, from, to, assign);
  ByBands<4, 0>(height, width, from, to, assign);
}

// What becomes of a target's entry y when an entry x arrives: y := x, or else y += alpha * x.
template <typename T>
struct Update {
  bool add = false;
  T alpha = T(1);
};

template <typename T>
void Transfer(Int height, Int width, Strided<const T> from, Strided<T> to,
              const Update<T>& update = {}, bool conjugate = false) {
  if (height == 0 || width == 0 || Skipped<T>(0, 1.0 * height * width)) return;
  const T alpha = update.alpha;
  if constexpr (isComplex<T>) {
    if (conjugate && update.add)
      return ForEachEntry(height, width, from, to,
                          [alpha](T& y, T x) { y += Times(alpha, Conj(x)); });
    if (conjugate) return ForEachEntry(height, width, from, to, [](T& y, T x) { y = Conj(x); });
  }
  if (update.add) {
    ForEachEntry(height, width, from, to, [alpha](T& y, T x) { y += Times(alpha, x); });
  } else if (from.rowStep == 1 && to.rowStep == 1) {
    for (Int j = 0; j < width; j++)
      std::copy_n(from.data + j * from.colStep, height, to.data + j * to.colStep);
  } else {
    ForEachEntry(height, width, from, to, [](T& y, T x) { y = x; });
  }
}

}  // namespace El::detail

#endif
