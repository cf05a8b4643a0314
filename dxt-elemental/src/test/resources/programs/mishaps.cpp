// What can befall a job: ranks that round differently, long messages, and an error on one rank. The
// first argument says which.
#include <sys/resource.h>
#include <unistd.h>

#include <cfenv>
#include <fstream>
#include <string>
#include <tuple>

#include "checks.hpp"

// Elemental's own updates of a triangle multiply it by a beta of zero, and so would keep a NaN.
int zeroBetas = 0;

template <typename T>
void requireNoNan(T beta, UpperOrLower uplo, const ElementalMatrix<T>& C) {
  zeroBetas += beta == T(0);
  for (int j = 0; beta == T(0) && j < C.LocalWidth(); j++) {
    for (int i = 0; i < C.LocalHeight(); i++) {
      const int below = C.GlobalRow(i) - C.GlobalCol(j);
      CHECK((uplo == LOWER ? below < 0 : below > 0) || C.GetLocal(i, j) == C.GetLocal(i, j));
    }
  }
}

template <typename... Operands>
void requireNoNanInLast(UpperOrLower uplo, const Operands&... operands) {
  const auto all = std::tie(operands...);
  requireNoNan(std::get<sizeof...(Operands) - 2>(all), uplo,
               std::get<sizeof...(Operands) - 1>(all));
}

#define ScaleTrapezoid(...) (requireNoNan(__VA_ARGS__), ScaleTrapezoid(__VA_ARGS__))
#define LocalTrrk(...) (requireNoNanInLast(__VA_ARGS__), LocalTrrk(__VA_ARGS__))
#define LocalTrr2k(...) (requireNoNanInLast(__VA_ARGS__), LocalTrr2k(__VA_ARGS__))
#include "winners.hpp"

using Spread = DistMatrix<double>;
using Whole = DistMatrix<double, STAR, STAR>;

// MPI's profiling interface lets us fail one function, and watch the lengths of messages.
std::string failing;
int longest = 0;

#define WATCH(name, length, parameters, ...)                         \
  int name parameters {                                              \
    longest = std::max(longest, length);                             \
    return failing == #name ? MPI_ERR_INTERN : P##name(__VA_ARGS__); \
  }

int sum(const int* counts, MPI_Comm comm) {
  int size;
  MPI_Comm_size(comm, &size);
  return std::accumulate(counts, counts + size, 0);
}

int entries(int count, MPI_Datatype type) {
  int bytes;
  MPI_Type_size(type, &bytes);
  return count * (bytes / int(sizeof(double)));
}

WATCH(MPI_Isend, entries(n, t),
      (const void* x, int n, MPI_Datatype t, int to, int tag, MPI_Comm c, MPI_Request* r), x, n, t,
      to, tag, c, r)
WATCH(MPI_Irecv, entries(n, t),
      (void* x, int n, MPI_Datatype t, int from, int tag, MPI_Comm c, MPI_Request* r), x, n, t,
      from, tag, c, r)
WATCH(MPI_Wait, 0, (MPI_Request * r, MPI_Status* s), r, s)
WATCH(MPI_Bcast, n, (void* x, int n, MPI_Datatype t, int root, MPI_Comm c), x, n, t, root, c)
WATCH(MPI_Allreduce, n, (const void* x, void* y, int n, MPI_Datatype t, MPI_Op op, MPI_Comm c), x,
      y, n, t, op, c)
WATCH(MPI_Allgatherv, sum(ns, c),
      (const void* x, int n, MPI_Datatype s, void* y, const int* ns, const int* at, MPI_Datatype t,
       MPI_Comm c),
      x, n, s, y, ns, at, t, c)
WATCH(MPI_Reduce_scatter, sum(ns, c),
      (const void* x, void* y, const int* ns, MPI_Datatype t, MPI_Op op, MPI_Comm c), x, y, ns, t,
      op, c)
WATCH(MPI_Type_commit, 0, (MPI_Datatype * t), t)

// A fresh matrix of these entries, which must not depend on a rank's rounding.
template <typename Entry>
Spread make(int m, int n, const Grid& g, Entry entry) {
  Spread A(m, n, g);
  fill(A, entry);
  return A;
}

// The largest entry of L * U - expected, where A holds both triangles.
template <typename Lower, typename Upper, typename Entry>
double residual(int n, Lower L, Upper U, Entry expected) {
  double worst = 0;
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) {
      double rest = expected(i, j);
      for (int k = 0; k <= std::min(i, j); k++) rest -= L(i, k) * U(k, j);
      if (!(std::abs(rest) <= worst)) worst = std::abs(rest);
    }
  }
  return worst;
}

bool sameOnAllRanks(int value) {
  int bounds[] = {value, -value};
  MPI_Allreduce(MPI_IN_PLACE, bounds, 2, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return bounds[0] == -bounds[1];
}

// The position of the bad pivot, or -1.
template <typename Action>
int verdict(Action action) {
  int position = -1;
  try {
    action();
  } catch (const NonHPDMatrixException& error) {
    position = error.Position();
  } catch (const SingularMatrixException& error) {
    position = error.Position();
  }
  CHECK(sameOnAllRanks(position));
  return position;
}

// Entries of 1 and -1 give many candidates that differ by rounding alone.
void factorSigns(const Grid& g, int n, int seed) {
  const auto sign = [&](int i, int j) { return noise<double>(i + n * seed, j) < 0 ? -1.0 : 1.0; };
  Spread A = make(n, n, g, sign);
  DistPermutation P(g);
  CHECK(verdict([&] { dxter::lu(A, P); }) < 0);
  for (int i = 0; i < n; i++) CHECK(sameOnAllRanks(P.Preimage(i)));
  const Whole F(A);
  CHECK(residual(
            n, [&](int i, int k) { return i == k ? 1 : F.GetLocal(i, k); },
            [&](int k, int j) { return F.GetLocal(k, j); },
            [&](int i, int j) { return sign(P.Preimage(i), j); }) < 1e-11);
}

void rounding(const Grid& g) {
  const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST, FE_TOWARDZERO};
  std::fesetround(modes[g.Rank() % 4]);
  SetBlocksize(40);
  for (int seed = 0; seed < 5; seed++) factorSigns(g, 90, seed);

  // These have rank 2, so their third pivot is nothing but rounding error.
  DistPermutation P(g);
  for (int seed = 1; seed < 30; seed++) {
    const auto gram = [&](int i, int j) {
      return (i + 3.0) * (j + 3) + (i * i + seed) * (j * j + seed);
    };
    Spread A(g);
    verdict([&] { dxter::chol_l(A = make(3, 3, g, gram)); });
    verdict([&] { dxter::lu_nopiv(A = make(3, 3, g, gram)); });
    verdict([&] { dxter::lu(A = make(3, 3, g, gram), P); });
  }

  // Hilbert's matrix in whole numbers. Each rank's factor would be good, but no mixture of them.
  const int n = 10;
  const auto hilbert = [](int i, int j) { return double(232792560 / (i + j + 1)); };
  Spread H = make(n, n, g, hilbert);
  dxter::chol_l(H);
  const Whole L(H);
  const auto lower = [&](int i, int k) { return L.GetLocal(i, k); };
  CHECK(residual(
            n, lower, [&](int k, int j) { return lower(j, k); }, hilbert) < 1e-6);

  Whole X(make(n, n, g, hilbert)), zeroOnOne(L);
  LocalTrsm(LEFT, LOWER, NORMAL, NON_UNIT, 1.0, L, X);
  const Whole mixture{Spread(X)};
  CHECK(holds(X, [&](int i, int j) { return mixture.GetLocal(i, j); }));
  if (g.Rank() == 1) zeroOnOne.SetLocal(4, 4, 0);
  CHECK(verdict([&] { LocalTrsm(LEFT, LOWER, NORMAL, NON_UNIT, 1.0, zeroOnOne, X, true); }) == 4);
}

// Each rank's own model would choose another winner.
void choice(const Grid& g) {
  SetBlocksize(4);
  dxter::Machine().per_word = g.Rank() % 2 == 0 ? 1e6 : -1e6;
  const Spread ones = make(60, 60, g, [](int, int) { return 1.0; });
  Spread C(60, 3, g);
  dxter::gemm_nn(1.0, ones, ones(ALL, IR(0, 3)), 0.0, C);
  CHECK(holds(C, [](int, int) { return 60.0; }));
}

void zeroBeta(const Grid& g) {
  const Spread A = make(20, 20, g, noise<double>),
               nan = make(20, 20, g, [](int, int) { return std::nan(""); });
  Spread C(g);
  SetBlocksize(7);
  for (auto winner : winners::herk_ln<double>) winner(1, A, 0, C = nan);
  for (auto winner : winners::her2k_uc<double>) winner(1, A, A, 0, C = nan);
  CHECK(zeroBetas > 0);
}

// Every kind of message: in columns, packed, collective, of swapped rows and of a root's array.
void communicate(const Grid& g) {
  const int m = 400, n = 9;
  const auto label = [](int i, int j) { return 100.0 * i + j; };
  Spread A = make(m, n, g, label);
  const Whole all(A);
  CHECK(holds(all, label) && holds(DistMatrix<double, MC, STAR>(A), label));
  CHECK(holds(DistMatrix<double, STAR, VR>(A), label));
  AxpyContract(1.0, all, A);
  CHECK(holds(A, [&](int i, int j) { return (1 + g.Size()) * label(i, j); }));
  std::vector<double> array(m * n);
  Gather(A = all, array.data(), m);
  Scale(0.0, A);
  Scatter(array.data(), m, A);
  DistPermutation P(g);
  P.MakeIdentity(m);
  for (int i = 0; i < m / 2; i++) P.Swap(i, m - 1 - i);
  P.PermuteRows(A);
  CHECK(holds(A, [&](int i, int j) { return label(m - 1 - i, j); }));
  SetBlocksize(20);
  std::fesetround(g.Rank() % 2 ? FE_UPWARD : FE_DOWNWARD);
  factorSigns(g, 50, 0);
}

// Fails the allocation after so many, once the rank has been given a number.
int allocationsLeft = -1;

bool outOfMemory() { return allocationsLeft >= 0 && allocationsLeft-- == 0; }

void* operator new(std::size_t bytes) {
  if (outOfMemory()) throw std::bad_alloc();
  return std::malloc(bytes);
}
void operator delete(void* data) noexcept { std::free(data); }
void operator delete(void* data, std::size_t) noexcept { std::free(data); }

// Leaves this process room for a small problem, and none for a buffer of the BLAS.
void capMemory() {
  rlim_t pages;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * getpagesize() + (24 << 20), RLIM_INFINITY};
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

void mishap(const std::string& kind, const char* argument) {
  const Grid g(mpi::COMM_WORLD);
  const bool unlucky = g.Rank() == 1;
  if (kind == "agreement") {
    for (int height : {1, 2, 4}) {
      const Grid other(mpi::COMM_WORLD, height);
      rounding(other);
      choice(other);
    }
  } else if (kind == "beta") {
    zeroBeta(g);
  } else if (kind == "long") {
    detail::longestMessage = 37;
    communicate(g);
    CHECK(longest == 37);
  } else if (kind == "tight") {
    if (unlucky) capMemory();
    Spread A = make(200, 200, g, [](int i, int j) { return double(i == j); });
    dxter::chol_l(A);
  } else if (kind == "mpi") {
    if (unlucky) failing = argument;
    communicate(g);
  } else if (kind == "list") {
    Spread A = make(30, 30, g, noise<double>);
    DistPermutation P(g);
    if (unlucky) allocationsLeft = std::atoi(argument);
    dxter::lu(A, P);
  } else if (kind == "matrix") {
    const Whole huge(unlucky ? 1 << 28 : 0, 1 << 28, g);
  } else if (kind == "misfit") {
    Spread A = make(8, 8 + unlucky, g, [](int i, int j) { return double(i == j); });
    dxter::chol_l(A);
  } else if (kind == "indefinite") {
    Spread A = make(8, 8, g, [](int, int) { return -1.0; });
    dxter::chol_l(A);
  } else if (kind == "own" && unlucky) {
    throw std::runtime_error("the caller's own error");
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (g.Rank() == 0) std::puts("passed");
}

// Callers catch exceptions both outside the environment and, as Elemental's examples do, within it.
int main(int argc, char** argv) try {
  Environment environment(argc, argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (argv[1] != std::string("indefinite")) detail::patience = std::chrono::milliseconds(100);
  try {
    mishap(argv[1], argv[2]);
  } catch (const std::logic_error&) {
  } catch (const std::bad_alloc&) {
  }
} catch (const std::exception& error) {
  std::printf("caught %s\n", error.what());
}
