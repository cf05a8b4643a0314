// The interfaces as a user of Eigen writes them, under their own names. `T` is the element type.
#pragma once

#include <eigen3/Eigen/Cholesky>
#include <eigen3/Eigen/Core>
#include <type_traits>

#include "batch.h"

namespace peer {

using Eigen::Dynamic, Eigen::Lower, Eigen::Upper, Eigen::UnitDiag, Eigen::SelfAdjoint;

// Which of Eigen's spellings is the fastest depends on the sizes, so all are raced.
enum class Style {
  views,  // products read and write one triangle, as in the BLAS
  dense,  // they ignore the structure, and a Hermitian matrix has both its triangles
  lazy,   // the same without Eigen's blocked kernels, wherever it has unrolled ones
};

template <int M, int N>
using Matrix = Eigen::Matrix<T, M, N>;

template <int M, int N>
Eigen::Map<Matrix<M, N>> operand(dxt_batch all, long problem, long rows, long columns) {
  return {static_cast<T*>(all.data) + problem * rows * columns, rows, columns};
}

// Factors that nobody would write down.
template <int Value>
struct Number {
  operator T() const { return T(Value); }
};

template <class Scalar, int Value>
constexpr bool is = std::is_same_v<Scalar, Number<Value>>;

// A matrix of which one triangle counts.
template <int Mode, class X>
struct Part {
  static constexpr int side = Mode & (Lower | Upper), shape = Mode & ~SelfAdjoint;
  X all;
};

template <int Mode, class X>
Part<Mode, X> part(X&& x) {
  return {std::forward<X>(x)};
}

template <class X>
using Plain = Matrix<std::decay_t<X>::RowsAtCompileTime, std::decay_t<X>::ColsAtCompileTime>;

// `Mirrored` says that the steps keep the two triangles of a Hermitian matrix alike.
template <Style S, bool Mirrored>
struct Steps {
  int failed = 0;

  void scale(auto beta, auto&& c) {
    if constexpr (is<decltype(beta), 0>) {
      target(c).setZero();
    } else if constexpr (!is<decltype(beta), 1>) {
      target(c) *= T(beta);
    }
  }

  void copy(auto alpha, const auto& x, auto&& y) { target(y) = times(alpha, term(x, y)); }
  void axpy(auto alpha, const auto& x, auto&& y) { target(y) += times(alpha, term(x, y)); }
  void axpyt(auto alpha, const auto& x, auto&& y) { axpy(alpha, x, y); }
  void axpy_full(auto alpha, const auto& x, auto&& y) { axpy(alpha, x, y); }
  void axpy_diagonal(auto alpha, const auto& d, auto&& y) {
    stored(y).diagonal() += times(alpha, d);
  }

  void gemm(auto alpha, const auto& a, const auto& b, auto beta, auto&& c) {
    if constexpr (!is<decltype(beta), 0>) scale(beta, c);
    const auto update = [&](const auto& product) {
      if constexpr (is<decltype(beta), 0>) {
        unaliased(target(c)) = times(alpha, product);
      } else if constexpr (is<decltype(alpha), -1>) {
        unaliased(target(c)) -= product;
      } else {
        unaliased(target(c)) += times(alpha, product);
      }
    };
    if constexpr (S != Style::lazy) {
      update(factor(a) * factor(b));
    } else if constexpr (std::decay_t<decltype(factor(a))>::IsRowMajor) {
      // A lazy product is only vectorized well down the columns of its left factor.
      update(Plain<decltype(factor(a))>(factor(a)).lazyProduct(factor(b)));
    } else {
      update(factor(a).lazyProduct(factor(b)));
    }
  }

  void symm_left(auto alpha, const auto& h, const auto& b, auto beta, auto&& c) {
    gemm(alpha, h, b, beta, c);
  }
  void symm_right(auto alpha, const auto& h, const auto& b, auto beta, auto&& c) {
    gemm(alpha, b, h, beta, c);
  }
  void gemmt(auto alpha, const auto& a, const auto& b, auto beta, auto&& c) {
    gemm(alpha, a, b, beta, c);
  }
  void gemmt2(auto alpha, const auto& a, const auto& b, auto gamma, const auto& x, const auto& y,
              auto beta, auto&& c) {
    gemm(alpha, a, b, beta, c);
    gemm(gamma, x, y, Number<1>(), c);
  }

  void dmm_left(const auto& d, auto&& b) { b = d.asDiagonal() * b; }
  void dmm_right(const auto& d, auto&& b) { b = b * d.asDiagonal(); }
  void gemdm(auto alpha, const auto& a, const auto& d, const auto& b, auto beta, auto&& c) {
    gemm(alpha, Plain<decltype(a)>(a * d.asDiagonal()), b, beta, c);
  }
  void gemdmt(auto alpha, const auto& a, const auto& d, const auto& b, auto beta, auto&& c) {
    gemdm(alpha, a, d, b, beta, c);
  }

  void trmm_left(auto alpha, const auto& t, auto&& b) {
    gemm(Number<1>(), t, Plain<decltype(b)>(times(alpha, b)), Number<0>(), b);
  }
  void trmm_right(auto alpha, const auto& t, auto&& b) {
    gemm(Number<1>(), Plain<decltype(b)>(times(alpha, b)), t, Number<0>(), b);
  }

  template <int Mode, class X>
  void trsm_left(auto alpha, const Part<Mode, X>& t, auto&& b) {
    scale(alpha, b);
    if constexpr (unrolls<X>) {
      for (auto column : b.colwise()) view(t).solveInPlace(column);
    } else {
      view(t).solveInPlace(b);
    }
  }

  template <int Mode, class X>
  void trsm_right(auto alpha, const Part<Mode, X>& t, auto&& b) {
    if constexpr (unrolls<X>) {
      trsm_left(alpha, part<Mode ^ (Lower | Upper)>(t.all.transpose()), b.transpose());
    } else {
      scale(alpha, b);
      view(t).template solveInPlace<Eigen::OnTheRight>(b);
    }
  }

  template <int Mode, class X>
  void chol(Part<Mode, X> a) {
    // A map, unlike a Ref, has a constant stride.
    Eigen::Map<Plain<X>> map(a.all.data(), a.all.rows(), a.all.cols());
    failed += Eigen::LLT<decltype(map), a.side>(map).info() != Eigen::Success;
  }

  template <int Mode, class X>
  void triinv(Part<Mode, X> a) {
    Plain<X> inverse = Plain<X>::Identity(a.all.rows(), a.all.cols());
    trsm_left(Number<1>(), part<a.shape>(a.all), inverse);
    target(a) = inverse;
  }

  template <int Mode, class X>
  void trtrmm(Part<Mode, X> a) {
    const Plain<X> t = a.all.template triangularView<a.side>();
    if constexpr (a.side == Lower) {
      gemm(Number<1>(), t.adjoint(), t, Number<0>(), a);
    } else {
      gemm(Number<1>(), t, t.adjoint(), Number<0>(), a);
    }
  }

  void two_sided_trmm(const auto& t, auto&& a) {
    const auto l = as_lower(t);
    Plain<decltype(a.all)> full = view(a);
    trmm_right(Number<1>(), l, full);
    trmm_left(Number<1>(), adjoint(l), full);
    target(a) = full;
  }

  void two_sided_trsm(const auto& t, auto&& a) {
    const auto l = as_lower(t);
    Plain<decltype(a.all)> full = view(a);
    trsm_left(Number<1>(), l, full);
    trsm_right(Number<1>(), adjoint(l), full);
    target(a) = full;
  }

 private:
  // Eigen unrolls a triangular solve with one column of at most 8 entries.
  template <class X, int N = Plain<X>::RowsAtCompileTime>
  static constexpr bool unrolls = S == Style::lazy&& N != Dynamic&& N <= 8;

  template <class X>
  static constexpr bool is_part = requires(X x) {
    x.all;
  };

  static decltype(auto) times(auto alpha, const auto& x) {
    if constexpr (is<decltype(alpha), 1>) {
      return x;
    } else {
      return T(alpha) * x;
    }
  }

  template <int Mode, class X>
  static auto view(const Part<Mode, X>& x) {
    if constexpr (Mode & SelfAdjoint) {
      return x.all.template selfadjointView<Mode & ~SelfAdjoint>();
    } else {
      return x.all.template triangularView<Mode>();
    }
  }

  template <int Mode, class X>
  static auto adjoint(const Part<Mode, X>& t) {
    return part<Mode ^ (Lower | Upper)>(t.all.adjoint());
  }

  template <int Mode, class X>
  static auto as_lower(const Part<Mode, X>& t) {
    if constexpr (Mode & Lower) {
      return t;
    } else {
      return adjoint(t);
    }
  }

  static auto& stored(auto& x) {
    if constexpr (is_part<decltype(x)>) {
      return x.all;
    } else {
      return x;
    }
  }

  // The entries that a step writes.
  template <class X>
  static decltype(auto) target(X& x) {
    if constexpr (is_part<X> && S == Style::views) {
      return x.all.template triangularView<X::side>();
    } else {
      return stored(x);
    }
  }

  // A product goes straight into a triangular view, which has no noalias().
  static decltype(auto) unaliased(auto&& x) {
    if constexpr (requires { x.noalias(); }) {
      return x.noalias();
    } else {
      return (x);
    }
  }

  static const auto& dense(const auto& x) { return x; }

  template <int Mode, class X>
  static decltype(auto) dense(const Part<Mode, X>& x) {
    if constexpr ((Mode & SelfAdjoint) && Mirrored && S != Style::views) {
      return (x.all);
    } else {
      return Plain<X>(view(x));
    }
  }

  template <class X>
  static decltype(auto) factor(const X& x) {
    if constexpr (is_part<X> && S == Style::views) {
      return view(x);
    } else {
      return dense(x);
    }
  }

  // A sum into one triangle reads only that triangle.
  template <class X, class Y>
  static decltype(auto) term(const X& x, const Y&) {
    if constexpr (is_part<Y> && (S == Style::views || !Mirrored)) {
      return stored(x);
    } else {
      return dense(x);
    }
  }
};

}  // namespace peer
