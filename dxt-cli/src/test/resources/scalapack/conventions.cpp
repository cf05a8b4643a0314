// Makes each call in ScaLAPACK and in the stand-in, whose path is the argument, and compares all
// that they leave. It needs 5 ranks.
#include <dlfcn.h>

#include <string>

#include "layout.hpp"

// Errors are expected, and compared by their `info`.
extern "C" void pxerbla_() {}

void* standIn;

template <typename T>
struct Calls {
  static constexpr bool complex = sizeof(T) > sizeof(double);
  // Submatrices start on block boundaries, at these rows and columns from 1.
  static constexpr int block = 4, i = 9, j = 5, m = 43, n = 37, k = 11;

  void* library;
  Matrix<T> A, B;
  std::vector<int> pivots = std::vector<int>(70, -3);
  std::vector<T> tau = std::vector<T>(70, T(7)), work = std::vector<T>(2000);
  int info = 99, lwork = 2000, steps = n;
  double scale = 0;

  static T entry(int row, int column) {
    if constexpr (complex)
      return T(noise(row, column), row - column == i - j ? 0 : noise(column, -row));
    return noise(row, column);
  }

  Calls(void* handle, const Grid& g, double shift, int zero)
      : library(handle),
        A(g, 60, 55, block,
          [=](int row, int column) {
            return column + 1 - j == zero ? T(0)
                                          : entry(row, column) + shift * (row - column == i - j);
          }),
        B(g, 58, 57, block, [](int row, int column) { return entry(row + 100, column + 100); }) {}

  // Up to the last step's row: ScaLAPACK uses later entries as workspace.
  std::vector<int> pivotsOfRows() const {
    const auto end = std::lower_bound(A.rows.begin(), A.rows.end(), i - 1 + steps);
    return {pivots.begin(), pivots.begin() + (end - A.rows.begin())};
  }

  template <typename... Arguments>
  void operator()(const std::string& name, Arguments... arguments) {
    void* const function = dlsym(library, ((complex ? "pz" : "pd") + name + "_").c_str());
    reinterpret_cast<void (*)(Arguments..., size_t, size_t)>(function)(arguments..., 1, 1);
  }
};

#define PART(X) c.X.entries.data(), &c.i, &c.j, c.X.descriptor.data()

template <typename T>
struct Comparison {
  const Grid& g;

  // A has `shift` added to its diagonal, and zeros in the column `zero`.
  template <typename Action>
  void operator()(const char* what, int info, Action action, double shift = 50,
                  int zero = -99) const {
    Calls<T> theirs(RTLD_DEFAULT, g, shift, zero), ours(standIn, g, shift, zero);
    action(theirs);
    action(ours);
    CHECK(theirs.info == info && ours.info == info, what);
    CHECK(ours.pivotsOfRows() == theirs.pivotsOfRows() && ours.scale == theirs.scale, what);
    CHECK(near(ours.B.entries, theirs.B.entries) && near(ours.tau, theirs.tau), what);
    // What a failed Cholesky factorization leaves depends on its blocks.
    CHECK((info > 0 && what[1] == 'o') || near(ours.A.entries, theirs.A.entries), what);
    CHECK(what != std::string("query") || ours.work[0] == theirs.work[0], what);
  }
};

template <typename T>
void cholesky(const Comparison<T>& compare) {
  for (const char* uplo : {"L", "u"}) {
    const auto posv = [=](Calls<T>& c) { c("posv", uplo, &c.n, &c.k, PART(A), PART(B), &c.info); };
    compare("posv", 0, posv);
    compare("posv", 21, posv, 50, 20);
    const auto potri = [=](Calls<T>& c) { c("potri", uplo, &c.n, PART(A), &c.info); };
    compare("potri", 0, potri);
    compare("singular potri", 21, potri, 50, 20);
    compare(
        "trtri", 0, [=](Calls<T>& c) { c("trtri", uplo, "U", &c.k, PART(A), &c.info); }, 50, 3);
    compare("lauum", 99, [=](Calls<T>& c) { c("lauum", uplo, &c.n, PART(A)); });
    // ScaLAPACK's upper solve stops the job unless B's corner is on the diagonal.
    for (int type : {1, 2, 3}) {
      const auto reduce = [=](Calls<T>& c) {
        c.A.setDiagonal(9);
        c.B.setDiagonal(1);
        c(c.complex ? "hegst" : "sygst", &type, uplo, &c.n, c.B.entries.data(), &c.i, &c.i,
          c.B.descriptor.data(), c.A.entries.data(), &c.i, &c.i, c.A.descriptor.data(), &c.scale,
          &c.info);
      };
      compare("sygst", 0, reduce, 0);
    }
  }
}

template <typename T>
void lu(const Comparison<T>& compare) {
  const auto gesv = [](Calls<T>& c) {
    c("gesv", &c.n, &c.k, PART(A), c.pivots.data(), PART(B), &c.info);
  };
  compare("gesv", 0, gesv, 0);
  compare("gesv", 21, gesv, 0, 20);
  const auto getrf = [](int m, int n) {
    return [=](Calls<T>& c) {
      c.steps = std::min(m, n);
      c("getrf", &m, &n, PART(A), c.pivots.data(), &c.info);
    };
  };
  compare("tall", 0, getrf(43, 11), 0);
  compare("wide", 4, getrf(11, 43), 0, 3);
  for (const char* trans : {"N", "T", "C"}) {
    const auto solve = [=](Calls<T>& c) {
      c("getrf", &c.n, &c.n, PART(A), c.pivots.data(), &c.info);
      c("getrs", trans, &c.n, &c.k, PART(A), c.pivots.data(), PART(B), &c.info);
    };
    compare("getrs", 0, solve, 0);
  }
}

template <typename T>
void reflectors(const Comparison<T>& compare) {
  const auto factor = [](Calls<T>& c) {
    c("geqrf", &c.n, &c.k, PART(A), c.tau.data(), c.work.data(), &c.lwork, &c.info);
  };
  for (const char* side : {"L", "R"}) {
    for (const char* trans : {"N", Calls<T>::complex ? "C" : "T"}) {
      compare("ormqr", 0, [=](Calls<T>& c) {
        factor(c);
        c(c.complex ? "unmqr" : "ormqr", side, trans, &c.n, &c.n, &c.k, PART(A), c.tau.data(),
          PART(B), c.work.data(), &c.lwork, &c.info);
      });
    }
  }
  compare("query", 0, [=](Calls<T>& c) { c.lwork = -1, factor(c); });
  compare("little work", -9, [=](Calls<T>& c) { c.lwork = 3, factor(c); });
}

template <typename T>
void rest(const Comparison<T>& compare) {
  const T alpha(2), beta(-3);
  for (const char* name : Calls<T>::complex ? std::vector{"tranu", "tranc"} : std::vector{"tran"})
    compare(name, 99, [&](Calls<T>& c) { c(name, &c.m, &c.n, &alpha, PART(A), &beta, PART(B)); });
  const auto potrf = [](Calls<T>& c) { c("potrf", "L", &c.n, PART(A), &c.info); };
  compare("oblong blocks", -606, [=](Calls<T>& c) { c.A.descriptor[5] = 2, potrf(c); });
  compare("one short column", -609,
          [&](Calls<T>& c) { c.A.descriptor[8] -= 3 * (compare.g.column == 0), potrf(c); });
  compare("out of bounds", -2, [=](Calls<T>& c) { c.A.descriptor[2] = 40, potrf(c); });
  compare("no triangle", -1, [](Calls<T>& c) { c("potrf", "X", &c.n, PART(A), &c.info); });
  compare("within a block", -4, [](Calls<T>& c) {
    c("potrf", "L", &c.n, c.A.entries.data(), &c.k, &c.j, c.A.descriptor.data(), &c.info);
  });
}

template <typename T>
void compareAll(const Grid& g) {
  for (auto family : {cholesky<T>, lu<T>, reflectors<T>, rest<T>}) {
    if (g.row >= 0) family({g});
  }
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  standIn = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  CHECK(standIn, dlerror());
  // Each grid is freed before the next, which then gets the same handle.
  compareAll<double>(Grid(2, 2, "Row"));
  compareAll<double>(Grid(3, 1, "Column"));
  compareAll<std::complex<double>>(Grid(2, 2, "Column"));
  compareAll<double>(Grid(2, 2, "", {4, 1, 3, 2}));
  compareAll<std::complex<double>>(Grid(1, 1, "", {3}));
  MPI_Barrier(MPI_COMM_WORLD);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) std::puts("passed");
  MPI_Finalize();
}
