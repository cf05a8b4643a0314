// BLAS and LAPACK libraries, loaded at run time so that several can stand side by side.
#pragma once

#include <dlfcn.h>

#include <stdexcept>

#include "calls.hpp"
#include "routines.hpp"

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

// Gives each row the row that it came from, by LAPACK's swaps.
template <class T>
void set_origins(Host<T>& pivots, const std::vector<int>& swaps) {
  std::vector<int> rows(std::accumulate(swaps.begin(), swaps.end(), pivots.rows,
                                        [](int a, int b) { return std::max(a, b); }));
  std::iota(rows.begin(), rows.end(), 0);
  for (int i = 0; i < pivots.rows; i++) std::swap(rows[i], rows[swaps[i] - 1]);
  for (int i = 0; i < pivots.rows; i++) pivots.data[i] = T(rows[i]);
}

// The library calls of the interfaces, on matrices in one memory.
template <class T>
class Lapack : public Calls<T, Lapack<T>> {
 public:
  Lapack(const Library& library, Problem<T>& problem)
      : Calls<T, Lapack<T>>{problem}, library_(library), hosts_(problem.operands) {}

  template <class Action>
  void for_each_entry(int operand, Action action) {
    Host<T>& host = hosts_[operand];
    for (int j = 0; j < host.columns; j++) {
      for (int i = 0; i < host.rows; i++) action(i, j, host.at(host.top + i, host.left + j));
    }
  }

  auto arguments(Use use) {
    return std::tuple(hosts_[use.operand].corner(), &hosts_[use.operand].ld);
  }

  template <class... Arguments>
  void invoke(const std::string& routine, Arguments... arguments) {
    library_.call(routine, arguments...);
  }

  void axpy(T alpha, Use x, Use y) {
    const Host<T>& X = hosts_[x.operand];
    for_each_entry(y.operand, [&](int i, int j, T& entry) {
      const T term = x.trans == 'N' ? X.at(X.top + i, X.left + j) : X.at(X.top + j, X.left + i);
      entry += alpha * (x.trans == 'C' ? conjugate(term) : term);
    });
  }

  // Few libraries have gemmt, so the product is formed whole and added in part.
  void any_gemmt(T alpha, Use a, Use b, T beta, Use c) {
    const int n = *this->rows(c), ld = std::max(n, 1);
    const T zero = 0;
    std::vector<T> product(std::size_t(n) * n);
    this->call("gemm", &a.trans, &b.trans, &n, &n, this->columns(a), &alpha, a, b, &zero,
               product.data(), &ld);
    for_each_entry(c.operand, [&](int i, int j, T& entry) {
      if (c.uplo == 'L' ? i >= j : i <= j) entry = beta * entry + product[i + std::size_t(j) * n];
    });
  }

  void reduce(int type, Use l, Use a) {
    this->call(is_complex<T> ? "hegst" : "sygst", &type, &a.uplo, this->rows(a), a, l, &this->info);
  }

  void factor(Use a, const Use* p) {
    const int n = *this->rows(a);
    std::vector<int> swaps(n, 1);
    this->call("getrf", &n, &n, a, swaps.data(), &this->info);
    if (p != nullptr) set_origins(hosts_[p->operand], swaps);
  }

  void factor_stack(Use a, Use b, Use p) {
    const int n = *this->rows(a), m = n + *this->rows(b), ld = std::max(m, 1);
    std::vector<T> stack(std::size_t(m) * n);
    const auto each = [&](auto action) {
      for_each_entry(a.operand, [&](int i, int j, T& x) { action(x, stack[i + j * ld]); });
      for_each_entry(b.operand, [&](int i, int j, T& x) { action(x, stack[n + i + j * ld]); });
    };
    std::vector<int> swaps(n, 1);
    each([](T& entry, T& stacked) { stacked = entry; });
    this->call("getrf", &m, &n, stack.data(), &ld, swaps.data(), &this->info);
    each([](T& entry, T& stacked) { entry = stacked; });
    set_origins(hosts_[p.operand], swaps);
  }

 private:
  const Library& library_;
  std::vector<Host<T>>& hosts_;
};

// Computes a routine's seed by one library call for each statement. Returns LAPACK's info.
template <class T, class Operands>
int solve(const Routine<T, Lapack<T>, Operands>& routine, const Library& library,
          Problem<T>& problem) {
  Lapack<T> calls(library, problem);
  routine.reference(calls, problem);
  return calls.info;
}

}  // namespace harness
