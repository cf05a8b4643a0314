// A problem of the harness in ScaLAPACK's block-cyclic layout.
#pragma once

#include <array>

#include "library.hpp"

// A BLACS process grid.
struct Context {
  const harness::Library& library;
  int handle = 0, height, width, row = 0, column = 0;

  Context(const harness::Library& from, int rows, int columns)
      : library(from), height(rows), width(columns) {
    library.call("Cblacs_get", -1, 0, &handle);
    library.call("Cblacs_gridinit", &handle, "C", height, width);
    library.call("Cblacs_gridinfo", handle, &height, &width, &row, &column);
  }
  ~Context() { library.call("Cblacs_gridexit", handle); }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
};

// What the `code` of the interfaces in matrices.dxt calls, on block-cyclic matrices.
template <class T>
class BlockCyclic {
  struct Local {
    std::vector<int> rows, columns;  // the global indices held here
    std::vector<T> data;
    std::array<int, 9> descriptor;
    int height() const { return descriptor[2]; }
    int width() const { return descriptor[3]; }
  };

 public:
  BlockCyclic(const harness::Library& library, int height, int width, int block,
              const harness::Problem<T>& problem)
      : context_(library, height, width), problem_(problem) {
    for (const harness::Host<T>& host : problem.operands) {
      Local local{owned(host.rows, block, height, context_.row),
                  owned(host.columns, block, width, context_.column),
                  {},
                  {}};
      const int ld = std::max(1, int(local.rows.size()));
      local.descriptor = {1, context_.handle, host.rows, host.columns, block, block, 0, 0, ld};
      for (int j : local.columns) {
        for (int i : local.rows) local.data.push_back(host.at(i, j));
      }
      locals_.push_back(std::move(local));
    }
  }

  void solve() { reference<T>(*this, problem_); }

  bool agrees(const harness::Problem<T>& expected) const {
    bool right = true;
    for (int index = 0; index < int(locals_.size()); index++) {
      const auto tolerance = expected.tolerance(index);
      const T* entry = locals_[index].data.data();
      for (int j : locals_[index].columns) {
        for (int i : locals_[index].rows)
          right &= expected.agrees(index, i, j, *entry++, tolerance);
      }
    }
    return right;
  }

  void scale(T beta, harness::Use c) {
    for (T& entry : locals_[c.operand].data) entry *= beta;
  }

  void gemm(T alpha, harness::Use a, harness::Use b, T beta, harness::Use c) {
    Local &A = locals_[a.operand], &B = locals_[b.operand], &C = locals_[c.operand];
    const int m = C.height(), n = C.width(), k = a.trans == 'N' ? A.width() : A.height();
    call("gemm", &a.trans, &b.trans, &m, &n, &k, &alpha, A.data.data(), &first, &first,
         A.descriptor.data(), B.data.data(), &first, &first, B.descriptor.data(), &beta,
         C.data.data(), &first, &first, C.descriptor.data());
  }

  void gemmt(T, harness::Use, harness::Use, harness::Use) {
    throw harness::Absent(context_.library.name() + " has no product for one triangle");
  }

  void trmm(char side, T alpha, harness::Use t, harness::Use b) {
    triangular("trmm", side, alpha, t, b);
  }
  void trsm(char side, T alpha, harness::Use t, harness::Use b) {
    triangular("trsm", side, alpha, t, b);
  }

  void potrf(harness::Use a) {
    Local& A = locals_[a.operand];
    int n = A.height(), info = 0;
    call("potrf", &a.uplo, &n, A.data.data(), &first, &first, A.descriptor.data(), &info,
         harness::one_character);
  }

 private:
  static constexpr int first = 1;

  static std::vector<int> owned(int length, int block, int processes, int me) {
    std::vector<int> indices;
    for (int i = 0; i < length; i++) {
      if (i / block % processes == me) indices.push_back(i);
    }
    return indices;
  }

  template <class... Arguments>
  void call(const std::string& routine, Arguments... arguments) {
    context_.library.call(std::string("p") + harness::letter<T> + routine + "_", arguments...);
  }

  void triangular(const char* routine, char side, T alpha, harness::Use t, harness::Use b) {
    Local &A = locals_[t.operand], &B = locals_[b.operand];
    const int m = B.height(), n = B.width();
    call(routine, &side, &t.uplo, &t.trans, &t.diag, &m, &n, &alpha, A.data.data(), &first, &first,
         A.descriptor.data(), B.data.data(), &first, &first, B.descriptor.data());
  }

  Context context_;
  const harness::Problem<T>& problem_;
  std::vector<Local> locals_;
};
