// BLAS and LAPACK libraries, loaded at run time so that several can stand side by side.
#pragma once

#include <dlfcn.h>

#include <stdexcept>

#include "seed.hpp"

namespace harness {

// A library or a routine that is not there.
struct Absent : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Library {
 public:
  // Loads the first of the files that can be loaded.
  Library(const std::string& name, const std::vector<std::string>& files, int flags) : name_(name) {
    for (const std::string& file : files) {
      if (handle_ == nullptr) handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL | flags);
    }
    if (handle_ == nullptr) throw Absent(name + " cannot be loaded: " + dlerror());
  }

  const std::string& name() const { return name_; }

  template <class... Arguments>
  void call(const std::string& routine, Arguments... arguments) const {
    void* const address = dlsym(handle_, routine.c_str());
    if (address == nullptr) throw Absent(name_ + " has no " + routine);
    reinterpret_cast<void (*)(Arguments...)>(address)(arguments...);
  }

 private:
  std::string name_;
  void* handle_ = nullptr;
};

inline Library system_lapack() {
  try {
    return Library("LAPACK", {"liblapack.so.3", "libopenblas.so.0"}, 0);
  } catch (const Absent& absent) {
    stop(missing, absent.what() + std::string("; install it (Debian: libopenblas-openmp-dev)"));
  }
}

// Fortran passes the length of each character argument after all the others.
constexpr std::size_t one_character = 1;

// What the `code` of the interfaces in matrices.dxt calls, on matrices in one memory.
template <class T>
struct Calls {
  const Library& library;
  Problem<T>& problem;
  int info = 0;

  void scale(T beta, Use c) {
    Host<T>& C = problem.operands[c.operand];
    for (int j = 0; j < C.columns; j++) {
      for (int i = 0; i < C.rows; i++) C.at(C.top + i, C.left + j) *= beta;
    }
  }

  void gemm(T alpha, Use a, Use b, T beta, Use c) {
    Host<T>&A = problem.operands[a.operand], &B = problem.operands[b.operand],
    &C = problem.operands[c.operand];
    const int k = a.trans == 'N' ? A.columns : A.rows;
    library.call(name("gemm"), &a.trans, &b.trans, &C.rows, &C.columns, &k, &alpha, A.corner(),
                 &A.ld, B.corner(), &B.ld, &beta, C.corner(), &C.ld, one_character, one_character);
  }

  // Few libraries have gemmt, so this goes by panels, each formed whole and added in part.
  void gemmt(T alpha, Use a, Use b, Use c) {
    Host<T>&A = problem.operands[a.operand], &B = problem.operands[b.operand],
    &C = problem.operands[c.operand];
    const int k = a.trans == 'N' ? A.columns : A.rows, panel = 128;
    const T zero = 0;
    std::vector<T> product(std::size_t(C.rows) * panel);
    for (int first = 0; first < C.rows; first += panel) {
      const int m = C.rows - first, n = std::min(m, panel);
      library.call(name("gemm"), &a.trans, &b.trans, &m, &n, &k, &alpha,
                   A.corner() + first * std::size_t(a.trans == 'N' ? 1 : A.ld), &A.ld,
                   B.corner() + first * std::size_t(b.trans == 'N' ? B.ld : 1), &B.ld, &zero,
                   product.data(), &m, one_character, one_character);
      for (int j = 0; j < n; j++) {
        for (int i = j; i < m; i++)
          C.at(C.top + first + i, C.left + first + j) += product[i + std::size_t(j) * m];
      }
    }
  }

  void trmm(char side, T alpha, Use t, Use b) { triangular("trmm", side, alpha, t, b); }
  void trsm(char side, T alpha, Use t, Use b) { triangular("trsm", side, alpha, t, b); }

  void potrf(Use a) {
    Host<T>& A = problem.operands[a.operand];
    if (info == 0)
      library.call(name("potrf"), &a.uplo, &A.rows, A.corner(), &A.ld, &info, one_character);
  }

 private:
  static std::string name(const std::string& routine) { return letter<T> + routine + "_"; }

  void triangular(const char* routine, char side, T alpha, Use t, Use b) {
    Host<T>&A = problem.operands[t.operand], &B = problem.operands[b.operand];
    library.call(name(routine), &side, &t.uplo, &t.trans, &t.diag, &B.rows, &B.columns, &alpha,
                 A.corner(), &A.ld, B.corner(), &B.ld, one_character, one_character, one_character,
                 one_character);
  }
};

// Computes the seed by one library call for each statement. Returns LAPACK's info.
template <class T>
int solve(const Library& library, Problem<T>& problem) {
  Calls<T> calls{library, problem};
  reference<T>(calls, problem);
  return calls.info;
}

}  // namespace harness
