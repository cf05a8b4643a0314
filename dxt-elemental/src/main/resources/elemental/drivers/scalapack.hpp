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

// The library calls of the interfaces, on block-cyclic matrices.
template <class T>
class BlockCyclic : public harness::Calls<T, BlockCyclic<T>> {
  using Use = harness::Use;

  struct Local {
    std::vector<int> rows, columns;  // the global indices held here
    std::vector<T> data;
    std::array<int, 9> descriptor;
  };

 public:
  BlockCyclic(const harness::Library& library, int height, int width, int block,
              const harness::Problem<T>& problem)
      : harness::Calls<T, BlockCyclic<T>>{problem},
        context_(library, height, width),
        block_(block) {
    for (const harness::Host<T>& host : problem.operands) {
      Local local{owned(host.rows, height, context_.row),
                  owned(host.columns, width, context_.column),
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

  // Factors that agree come of the same pivots, so those need no comparing.
  bool agrees(const harness::Problem<T>& expected) {
    bool right = true;
    for (int index = 0; index < int(locals_.size()); index++) {
      if (expected.seed.operands[index].kind == harness::Kind::pivots) continue;
      const auto tolerance = expected.tolerance(index);
      for_each_entry(index, [&](int i, int j, T& entry) {
        right &= expected.agrees(index, i, j, entry, tolerance);
      });
    }
    return right;
  }

  template <class Action>
  void for_each_entry(int operand, Action action) {
    T* entry = locals_[operand].data.data();
    for (int j : locals_[operand].columns) {
      for (int i : locals_[operand].rows) action(i, j, *entry++);
    }
  }

  auto arguments(Use use) {
    Local& local = locals_[use.operand];
    return std::tuple(local.data.data(), &first, &first, local.descriptor.data());
  }

  template <class... Arguments>
  void invoke(const std::string& routine, Arguments... arguments) {
    context_.library.call("p" + routine, arguments...);
  }

  void scale(T beta, Use c) {
    for_each_entry(c.operand, [&](int i, int j, T& entry) {
      if (this->problem.stores(this->problem.seed.operands[c.operand], i, j)) entry *= beta;
    });
  }

  void axpy(T alpha, Use x, Use y) {
    const T one = 1;
    if (x.kind == harness::Kind::diagonal ||
        (x.kind != y.kind && y.kind == harness::Kind::matrix)) {
      lacks("sum for these structures");
    } else if (y.kind == harness::Kind::matrix) {
      this->call("geadd", &x.trans, this->rows(y), this->columns(y), &alpha, x, &one, y);
    } else {
      this->call("tradd", &y.uplo, &x.trans, this->rows(y), this->columns(y), &alpha, x, &one, y);
    }
  }

  void any_gemmt(T, Use, Use, T, Use) { lacks("general product for one triangle"); }
  void dmm(char, Use, Use) { lacks("product with a diagonal matrix"); }
  void gemdm(T, Use a, Use d, Use, T, Use) { dmm('R', d, a); }

  // Given workspace, this routine has a faster way for the lower solve, and otherwise calls the
  // plain one.
  void reduce(int type, Use l, Use a) {
    const std::string routine = harness::is_complex<T> ? "hengst" : "syngst";
    const int n = *this->rows(a), length = block_ * (3 * (n + block_) + block_);
    std::vector<T> work(length);
    harness::Real<T> scale;
    this->call(routine, &type, &a.uplo, &n, a, l, &scale, work.data(), &length, &this->info);
  }

  void factor(Use a, const Use*) {
    std::vector<int> pivots(*this->rows(a) + block_);
    this->call("getrf", this->rows(a), this->columns(a), a, pivots.data(), &this->info);
  }

 private:
  static constexpr int first = 1;

  [[noreturn]] void lacks(const std::string& what) const {
    throw harness::Absent(context_.library.name() + " has no " + what);
  }

  std::vector<int> owned(int length, int processes, int me) const {
    std::vector<int> indices;
    for (int i = 0; i < length; i++) {
      if (i / block_ % processes == me) indices.push_back(i);
    }
    return indices;
  }

  Context context_;
  int block_;
  std::vector<Local> locals_;
};
