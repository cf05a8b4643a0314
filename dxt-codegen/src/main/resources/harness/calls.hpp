// What the `code` of the interfaces calls: BLAS and LAPACK routines, or their distributed twins.
#pragma once

#include <tuple>

#include "problem.hpp"

namespace harness {

// Storage says where the matrices are, and makes the calls that differ between libraries.
template <class T, class Storage>
struct Calls {
  const Problem<T>& problem;
  int info = 0;  // the position, from 1, at which the first call that failed did

  void gemm(T alpha, Use a, Use b, T beta, Use c) {
    call("gemm", &a.trans, &b.trans, rows(c), columns(c), columns(a), &alpha, a, b, &beta, c);
  }

  void symm(char side, T alpha, Use h, Use b, T beta, Use c) {
    call(hermitian(h) ? "hemm" : "symm", &side, &h.uplo, rows(c), columns(c), &alpha, h, b, &beta,
         c);
  }

  // Herk reads the real parts of its scalars, which come first.
  void gemmt(T alpha, Use a, Use b, T beta, Use c) {
    const bool real = std::imag(alpha) == 0 && std::imag(beta) == 0;
    if (a.operand != b.operand || !opposed(a, b) || (conjugates(a, b) && !(real && hermitian(c)))) {
      return storage().any_gemmt(alpha, a, b, beta, c);
    }
    call(conjugates(a, b) ? "herk" : "syrk", &c.uplo, &a.trans, rows(c), columns(a), &alpha, a,
         &beta, c);
  }

  void gemmt2(T alpha, Use a, Use b, T gamma, Use x, Use y, T beta, Use c) {
    const bool crossed = a.operand == y.operand && b.operand == x.operand && a.trans == x.trans &&
                         b.trans == y.trans && opposed(a, b);
    if (!crossed ||
        (conjugates(a, b) ? gamma != conjugate(alpha) || std::imag(beta) != 0 || !hermitian(c)
                          : gamma != alpha)) {
      gemmt(alpha, a, b, beta, c);
      return gemmt(gamma, x, y, T(1), c);
    }
    call(conjugates(a, b) ? "her2k" : "syr2k", &c.uplo, &a.trans, rows(c), columns(a), &alpha, a, x,
         &beta, c);
  }

  void trmm(char side, T alpha, Use t, Use b) {
    call("trmm", &side, &t.uplo, &t.trans, &t.diag, rows(b), columns(b), &alpha, t, b);
  }

  void trsm(char side, T alpha, Use t, Use b) {
    find_zero(t);
    call("trsm", &side, &t.uplo, &t.trans, &t.diag, rows(b), columns(b), &alpha, t, b);
  }

  void potrf(Use a) { call("potrf", &a.uplo, rows(a), a, &info); }
  void trtri(Use a) { call("trtri", &a.uplo, &a.diag, rows(a), a, &info); }
  void lauum(Use a) { call("lauum", &a.uplo, rows(a), a, &info); }

  void hegst(int type, Use l, Use a) {
    if (type == 1) find_zero(l);
    storage().reduce(type, l, a);
  }

  // The harness gives a matrix that needs no pivoting a diagonal that wins every search for one.
  void getrf(Use a) { storage().factor(a, nullptr); }
  void getrf(Use a, Use p) { storage().factor(a, &p); }

 protected:
  // The sizes of op(X).
  const int* rows(Use x) const {
    const Host<T>& host = problem.operands[x.operand];
    return x.trans == 'N' ? &host.rows : &host.columns;
  }
  const int* columns(Use x) const {
    return rows({x.operand, x.trans == 'N' ? 'T' : 'N', 0, 0, x.kind});
  }

  // Spells out each matrix, and adds the lengths that Fortran wants for character arguments.
  template <class... Arguments>
  void call(const std::string& routine, Arguments... arguments) {
    if (info != 0) return;
    constexpr std::size_t one = 1;
    std::apply([&](auto... all) { storage().invoke(letter<T> + routine + "_", all...); },
               std::tuple_cat(spell(arguments)..., std::tuple(one, one, one, one)));
  }

 private:
  Storage& storage() { return static_cast<Storage&>(*this); }

  auto spell(Use use) { return storage().arguments(use); }

  template <class Pointer>
  static auto spell(Pointer* pointer) {
    return std::tuple(pointer);
  }

  bool hermitian(Use x) const {
    return is_complex<T> && problem.seed.operands[x.operand].kind == Kind::hermitian;
  }
  static bool opposed(Use a, Use b) { return (a.trans == 'N') != (b.trans == 'N'); }
  static bool conjugates(Use a, Use b) {
    return is_complex<T> && (a.trans == 'C' || b.trans == 'C');
  }

  // Solves do not look for a zero on the diagonal, so the harness does where it has planted one.
  void find_zero(Use t) {
    if (!problem.shape.singular || t.diag == 'U') return;
    storage().for_each_entry(t.operand, [&](int i, int j, T& entry) {
      if (i == j && entry == T(0) && info == 0) info = i + 1;
    });
  }
};

}  // namespace harness
