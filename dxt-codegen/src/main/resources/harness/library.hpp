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

  // The kernels that it picked, or "". One that does not know the processor runs old, slow ones.
  std::string kernels() const {
    if (const auto core = find<char*()>("openblas_get_corename")) return core();
    const auto id = find<int()>("bli_arch_query_id");
    const auto text = find<const char*(int)>("bli_arch_string");
    return id && text ? text(id()) : "";
  }

  template <class... Arguments>
  void call(const std::string& routine, Arguments... arguments) const {
    // Looking a routine up takes longer than a tiny call does.
    if (routine != last_name_) last_ = dlsym(handle_, (last_name_ = routine).c_str());
    if (last_ == nullptr) throw Absent(name_ + " has no " + routine);
    reinterpret_cast<void (*)(Arguments...)>(last_)(arguments...);
  }

 private:
  template <class Function>
  Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(dlsym(handle_, symbol));
  }

  std::string name_;
  void* handle_ = nullptr;
  mutable std::string last_name_;
  mutable void* last_ = nullptr;
};

inline Library system_lapack() {
  try {
    return Library("LAPACK", {"liblapack.so.3", "libopenblas.so.0"}, 0);
  } catch (const Absent& absent) {
    stop(missing, absent.what() + std::string("; install it (Debian: libopenblas-openmp-dev)"));
  }
}

// LAPACK's swaps, from how far each row lies above the one that it is swapped with.
template <class T>
std::vector<int> swaps_by(const Host<T>& distances) {
  std::vector<int> swaps(distances.rows);
  for (int i = 0; i < distances.rows; i++) swaps[i] = i + 1 + int(std::real(distances.data[i]));
  return swaps;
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

  void scale(T beta, Use c) {
    for_each_column(c, [&](T* column, int, int from, int to) {
      for (int i = from; i < to; i++) column[i] *= beta;
    });
  }

  void axpy(T alpha, Use x, Use y) {
    // Into one triangle, only that triangle of X is read.
    if (y.kind != Kind::matrix && x.kind != Kind::diagonal) x.kind = Kind::matrix;
    const bool straight = x.kind == Kind::matrix && x.trans == 'N';
    for_each_column(y, [&](T* column, int j, int from, int to) {
      const T* const terms = straight ? at(x, 0, j) : nullptr;
      for (int i = from; i < to; i++) column[i] += alpha * (straight ? terms[i] : entry(x, i, j));
    });
  }

  void dmm(char side, Use d, Use b) {
    const T* const factors = at(d, 0, 0);
    for_each_column(b, [&](T* column, int j, int from, int to) {
      for (int i = from; i < to; i++) column[i] *= factors[side == 'L' ? i : j];
    });
  }

  // The product with a scaled copy of A.
  void gemdm(T alpha, Use a, Use d, Use b, T beta, Use c) {
    const int m = *this->rows(a), k = *this->columns(a), ld = std::max(m, 1);
    static std::vector<T> copy;
    copy.resize(std::size_t(m) * k);
    for (int j = 0; j < k; j++) {
      const T factor = *at(d, j, 0), *const column = a.trans == 'N' ? at(a, 0, j) : nullptr;
      for (int i = 0; i < m; i++)
        copy[i + std::size_t(j) * m] = factor * (column ? column[i] : entry(a, i, j));
    }
    product(alpha, 'N', copy.data(), ld, b, beta, c);
  }

  void any_gemmt(T alpha, Use a, Use b, T beta, Use c) {
    product(alpha, a.trans, at(a, 0, 0), hosts_[a.operand].ld, b, beta, c);
  }

  // Whether a factorization has succeeded so narrowly that another might fail.
  bool narrowly = false;

  void potrf(Use a) {
    Calls<T, Lapack<T>>::potrf(a);
    const int n = *this->rows(a);
    for (int i = 0; this->info == 0 && i < n; i++) {
      narrowly |=
          std::norm(*at(a, i, i) / *at(a, 0, 0)) < 1000 * std::numeric_limits<Real<T>>::epsilon();
    }
  }

  void reduce(int type, Use l, Use a) {
    this->call(is_complex<T> ? "hegst" : "sygst", &type, &a.uplo, this->rows(a), a, l, &this->info);
  }

  void factor(Use a, const Use* p) {
    std::vector<int> swaps(std::min(*this->rows(a), *this->columns(a)), 1);
    this->call("getrf", this->rows(a), this->columns(a), a, swaps.data(), &this->info);
    if (p != nullptr) set_origins(hosts_[p->operand], swaps);
  }

 private:
  T* at(Use x, int i, int j) {
    return hosts_[x.operand].corner() + i + std::size_t(j) * hosts_[x.operand].ld;
  }

  // An entry of op(X), whether it is stored or not.
  T entry(Use x, int i, int j) {
    if (x.kind == Kind::diagonal) return i == j ? *at(x, i, 0) : 0;
    if (x.trans != 'N') std::swap(i, j);
    const bool stored = x.kind == Kind::matrix || i == j || (i > j) == (x.uplo == 'L');
    if (x.kind == Kind::triangular && (!stored || (i == j && x.diag == 'U'))) return i == j;
    const T value = stored ? *at(x, i, j) : *at(x, j, i);
    return (x.trans == 'C') != (!stored && x.kind == Kind::hermitian) ? conjugate(value) : value;
  }

  // Calls action(column, j, from, to) with the rows that each column stores.
  template <class Action>
  void for_each_column(Use x, Action action) {
    const bool lower = x.kind != Kind::matrix && x.uplo == 'L',
               upper = x.kind != Kind::matrix && !lower;
    for (int j = 0; j < *this->columns(x); j++)
      action(at(x, 0, j), j, lower ? j : 0, upper ? j + 1 : *this->rows(x));
  }

  // Few libraries have gemmt, so a triangle goes by panels whose corners are formed whole.
  void product(T alpha, char trans, const T* a, int lda, Use b, T beta, Use c) {
    const int m = *this->rows(c), n = *this->columns(c), ldb = hosts_[b.operand].ld;
    const auto gemm = [&](int i, int rows, int j, int columns, T* result, int ld) {
      this->call("gemm", &trans, &b.trans, &rows, &columns, this->rows(b), &alpha,
                 a + (trans == 'N' ? i : std::size_t(i) * lda), &lda,
                 b.trans == 'N' ? at(b, 0, j) : at(b, j, 0), &ldb, &beta, result, &ld);
    };
    if (c.kind == Kind::matrix) return gemm(0, m, 0, n, at(c, 0, 0), hosts_[c.operand].ld);
    const int panel = 256;
    std::vector<T> corner(panel * panel);
    for (int j = 0; j < n; j += panel) {
      const int width = std::min(panel, n - j), top = c.uplo == 'L' ? j + width : 0;
      const auto each = [&](auto action) {
        for (int q = 0; q < width; q++) {
          for (int p = c.uplo == 'L' ? q : 0; p < (c.uplo == 'L' ? width : q + 1); p++)
            action(*at(c, j + p, j + q), corner[p + q * panel]);
        }
      };
      each([](T& stored, T& copy) { copy = stored; });
      gemm(j, width, j, width, corner.data(), panel);
      each([](T& stored, T& copy) { stored = copy; });
      gemm(top, c.uplo == 'L' ? n - top : j, j, width, at(c, top, j), hosts_[c.operand].ld);
    }
  }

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

// The reference's results, with a tolerance that suits the problem's conditioning.
template <class T>
struct Expectation {
  Problem<T> results;
  int info;
  // False if the seed inverts a matrix too near a singular one, or makes one that is not Hermitian.
  bool sound;

  explicit Expectation(const Problem<T>& known)
      : results(known), info(0), sound(known.has_real_diagonals()) {}

  template <class Routine>
  Expectation(const Routine& routine, const Library& library, const Problem<T>& start)
      : results(start) {
    Lapack<T> calls(library, results);
    routine.reference(calls, results);
    info = calls.info;
    sound = info != 0 || results.has_real_diagonals();
    if (!sound || !start.seed.composite) return;
    Problem<T> nudged = start;
    nudged.nudge();
    const bool planted = start.shape.indefinite || start.shape.singular;
    sound = !calls.narrowly && solve(routine, library, nudged) == info &&
            (info == 0 ? results.allow_for(nudged) : planted);
  }
};

}  // namespace harness
