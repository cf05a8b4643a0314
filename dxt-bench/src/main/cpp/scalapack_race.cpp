// Races libdxtscalapack.so against the ScaLAPACK behind it, by turns, and compares their results.
//
//   scalapack_race LIBRARY [ROWS [NB [ROUTINE[-LETTERS][:M[xN[xK]]] ...]]]
//
// ROWS is the grid's height, and NB the block size of the matrices. Without routines, it takes
// eight at order 3000. The calls are those of any ScaLAPACK program.
#include <dlfcn.h>
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

extern "C" {
void Cblacs_get(int, int, int*);
void Cblacs_gridinit(int*, const char*, int, int);
void Cblacs_gridinfo(int, int*, int*, int*, int*);
}

namespace {

int context, height, width, row, column, block;
const int one = 1;
const double alpha = 1, beta = 1;

struct Matrix {
  std::vector<double> start, entries;
  std::array<int, 9> descriptor;

  // Symmetric noise, and `diagonal` added to its diagonal.
  Matrix(int m, int n, double diagonal) {
    int rows = 0;
    for (int i = 0; i < m; i++) rows += i / block % height == row;
    for (int j = 0; j < n; j++) {
      for (int i = 0; i < m && j / block % width == column; i++) {
        std::uint64_t x = 1 + std::min(i, j) * 1000003ull + std::max(i, j);
        for (int round = 0; round < 3; round++) x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
        if (i / block % height == row)
          start.push_back((x >> 44) / 524288.0 - 1 + (i == j) * diagonal);
      }
    }
    entries = start;
    descriptor = {1, context, m, n, block, block, 0, 0, std::max(rows, 1)};
  }
};

#define ALL_OF(A) (A).entries.data(), &one, &one, (A).descriptor.data()

struct Library {
  void* handle;

  // Any option letter has length 1.
  template <typename... Arguments>
  void operator()(const std::string& name, Arguments... arguments) const {
    using Length = std::size_t;
    void* const function = dlsym(handle, ("pd" + name + "_").c_str());
    reinterpret_cast<void (*)(Arguments..., Length, Length)>(function)(arguments..., 1, 1);
  }
};

// The last matrix is the result.
struct Problem {
  std::vector<Matrix> matrices;
  std::function<void(const Library&, Matrix*)> run;
};

// A routine is followed by its option letters, as in trsm-llnn.
Problem problem(const std::string& name, const std::string& letters, int m, int n, int k) {
  static std::vector<int> pivots;
  static std::vector<double> tau, work;
  static int info, length;
  static double scale;
  pivots.resize(std::max(m, n) + block);
  tau.assign(std::max(m, n), 0);
  work.resize(length = 3 * block * (m + n + 2 * block));
  const auto o = [letters](int i) {
    return &"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[(letters + "nnnn")[i] % 32 - 1];
  };
  const auto turned = [&](int i, int a, int b) {
    return *o(i) == 'N' ? Matrix(a, b, 0) : Matrix(b, a, 0);
  };
  const int side = *o(0) == 'R' ? n : m;
  if (name == "gemm")
    return {{turned(0, m, k), turned(1, k, n), {m, n, 0}}, [=](auto& p, Matrix* x) {
              p(name, o(0), o(1), &m, &n, &k, &alpha, ALL_OF(x[0]), ALL_OF(x[1]), &beta,
                ALL_OF(x[2]));
            }};
  if (name == "symm")
    return {{{side, side, 0}, {m, n, 0}, {m, n, 0}}, [=](auto& p, Matrix* x) {
              p(name, o(0), o(1), &m, &n, &alpha, ALL_OF(x[0]), ALL_OF(x[1]), &beta, ALL_OF(x[2]));
            }};
  if (name == "syrk")
    return {{turned(1, m, n), {m, m, 0}}, [=](auto& p, Matrix* x) {
              p(name, o(0), o(1), &m, &n, &alpha, ALL_OF(x[0]), &beta, ALL_OF(x[1]));
            }};
  if (name == "syr2k")
    return {{turned(1, m, n), turned(1, m, n), {m, m, 0}}, [=](auto& p, Matrix* x) {
              p(name, o(0), o(1), &m, &n, &alpha, ALL_OF(x[0]), ALL_OF(x[1]), &beta, ALL_OF(x[2]));
            }};
  if (name == "trsm" || name == "trmm")
    return {{{side, side, 1.0 * side}, {m, n, 0}}, [=](auto& p, Matrix* x) {
              p(name, o(0), o(1), o(2), "N", &m, &n, &alpha, ALL_OF(x[0]), ALL_OF(x[1]));
            }};
  if (name == "potrf" || name == "potri" || name == "lauum")
    return {{{m, m, 1.0 * m}}, [=](auto& p, Matrix* x) { p(name, o(0), &m, ALL_OF(x[0]), &info); }};
  if (name == "trtri")
    return {{{m, m, 1.0 * m}},
            [=](auto& p, Matrix* x) { p(name, o(0), "N", &m, ALL_OF(x[0]), &info); }};
  if (name == "posv")
    return {{{m, m, 1.0 * m}, {m, n, 0}},
            [=](auto& p, Matrix* x) { p(name, o(0), &m, &n, ALL_OF(x[0]), ALL_OF(x[1]), &info); }};
  if (name == "sygst")
    return {{{m, m, 1.0 * m}, {m, m, 0}}, [=](auto& p, Matrix* x) {
              const int type = *o(1) == 'M' ? 2 : 1;
              p(name, &type, o(0), &m, ALL_OF(x[1]), ALL_OF(x[0]), &scale, &info);
            }};
  if (name == "getrf")
    return {{{m, n, 0}},
            [=](auto& p, Matrix* x) { p(name, &m, &n, ALL_OF(x[0]), pivots.data(), &info); }};
  if (name == "gesv")
    return {{{m, m, 0}, {m, n, 0}}, [=](auto& p, Matrix* x) {
              p(name, &m, &n, ALL_OF(x[0]), pivots.data(), ALL_OF(x[1]), &info);
            }};
  if (name == "geqrf")
    return {{{m, n, 0}}, [=](auto& p, Matrix* x) {
              p(name, &m, &n, ALL_OF(x[0]), tau.data(), work.data(), &length, &info);
            }};
  if (name != "ormqr") return {};
  // Each reflector's norm is about that which this factor makes orthogonal.
  for (int j = 0, local = 0; j < std::min(k, side); j++) {
    if (j / block % width == column) tau[local++] = 2 / (1 + (side - j) / 2.0);
  }
  return {{{side, std::min(k, side), 0}, {m, n, 0}}, [=](auto& p, Matrix* x) {
            const int count = std::min(k, side);
            p(name, o(0), o(1), &m, &n, &count, ALL_OF(x[0]), tau.data(), ALL_OF(x[1]), work.data(),
              &length, &info);
          }};
}

double most(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

double timed(Problem& problem, const Library& library) {
  for (Matrix& each : problem.matrices) each.entries = each.start;
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  problem.run(library, problem.matrices.data());
  return most(MPI_Wtime() - start);
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "scalapack_race: %s\n", message.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::exit(1);
}

// Gives ScaLAPACK's time over ours.
double race(const std::string& request, const Library& theirs, const Library& ours) {
  const std::string title = request.substr(0, request.find(':')),
                    name = title.substr(0, title.find('-'));
  int m = 3000, n = 0, k = 0;
  std::sscanf(request.c_str() + title.size(), ":%dx%dx%d", &m, &n, &k);
  Problem each = m > 0 && n >= 0 && k >= 0
                     ? problem(name, title.substr(std::min(name.size() + 1, title.size())), m,
                               n ? n : m, k ? k : m)
                     : Problem();
  if (!each.run || !dlsym(ours.handle, ("pd" + name + "_").c_str())) fail("cannot race " + request);
  const double once = timed(each, theirs);
  const std::vector<double> expected = each.matrices.back().entries;
  timed(each, ours);
  double size = 0, error = 0;
  for (std::size_t i = 0; i < expected.size(); i++) {
    const double difference = std::abs(expected[i] - each.matrices.back().entries[i]);
    size = std::max(size, std::abs(expected[i]));
    error = difference <= error ? error : std::isnan(difference) ? HUGE_VAL : difference;
  }
  if (most(error) > 1e-8 * most(size)) fail("the results of " + request + " differ");
  std::vector<double> times[2];
  for (int round = 0, rounds = int(std::clamp(0.2 / once, 5.0, 2000.0)); round < rounds; round++) {
    for (int turn : {round % 2, 1 - round % 2})
      times[turn].push_back(timed(each, turn ? ours : theirs));
  }
  const double before = median(times[0]), after = median(times[1]);
  if (row + column == 0)
    std::printf("%-26s %12.6f %12.6f %7.2f\n", request.c_str(), before, after, before / after);
  std::fflush(stdout);
  return before / after;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int ranks;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc < 2) fail("name the library to race");
  height = argc > 2 ? std::atoi(argv[2]) : 1;
  block = argc > 3 ? std::atoi(argv[3]) : 64;
  if (height < 1 || ranks % height != 0 || block < 1)
    fail("ROWS must divide the ranks, and NB be positive");
  Cblacs_get(-1, 0, &context);
  Cblacs_gridinit(&context, "Row", height, ranks / height);
  Cblacs_gridinfo(context, &height, &width, &row, &column);
  // It is loaded apart, or ScaLAPACK's own routines would call into it.
  const Library theirs{RTLD_DEFAULT}, ours{dlopen(argv[1], RTLD_NOW | RTLD_LOCAL)};
  if (!ours.handle) fail(dlerror());

  std::vector<std::string> requests(argv + std::min(argc, 4), argv + argc);
  if (requests.empty())
    requests = {"gemm-nn", "syrk-ln", "trsm-lln", "potrf-l",
                "potri-l", "getrf",   "geqrf",    "sygst-l"};
  if (row + column == 0)
    std::printf("%-26s %12s %12s %7s\n", "seconds", "ScaLAPACK", "dxter", "ratio");
  double logs = 0;
  for (const std::string& request : requests) logs += std::log(race(request, theirs, ours));
  if (row + column == 0)
    std::printf("%-52s %7.2f\n", "geometric mean", std::exp(logs / requests.size()));
  MPI_Finalize();
}
