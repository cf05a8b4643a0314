// A program that is linked with the stand-in, and leaves it the choice. It needs 2 ranks.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "dxter_scalapack.h"
#include "layout.hpp"

extern "C" {
void pdpotrf_(const char*, const int*, double*, const int*, const int*, const int*, int*, size_t);
}

const int one = 1;

#define ALL_OF(X) X.entries.data(), &one, &one, X.descriptor.data()

// The factor of min(i, j) + 1 is all ones. With `room`, the first rank may take only so many more
// bytes.
void cholesky(const Grid& g, int n, long room = 0) {
  Matrix<double> A(g, n, n, 64, [](int i, int j) { return std::min(i, j) + 1; });
  rlimit limit, before;
  getrlimit(RLIMIT_AS, &before);
  long pages;
  std::ifstream("/proc/self/statm") >> pages;
  limit = {rlim_t(pages * getpagesize() + room), before.rlim_max};
  if (room > 0 && g.column == 0) setrlimit(RLIMIT_AS, &limit);
  int info;
  pdpotrf_("L", &n, ALL_OF(A), &info, 1);
  setrlimit(RLIMIT_AS, &before);
  const Matrix<double> expected(g, n, n, 64, [](int i, int j) { return i >= j ? 1 : i + 1; });
  CHECK(info == 0 && near(A.entries, expected.entries), "pdpotrf");
}

// With P = 2 I, R = I and an H that picks rows, those entries of the diagonal become 2/3.
void kalman(const Grid& g) {
  const int n = 30, m = 12;
  Matrix<double> P(g, n, n, 4, [](int i, int j) { return i < j ? 9 : 2 * (i == j); });
  Matrix<double> H(g, m, n, 5, [](int i, int j) { return j == 2 * i; });
  Matrix<double> R(g, m, m, 3, [](int i, int j) { return i == j; });
  int info;
  const auto update = [&](int rows) {
    dxter_pdkalman_update_(&n, &rows, ALL_OF(P), ALL_OF(H), ALL_OF(R), &info);
  };
  update(m);
  const Matrix<double> expected(g, n, n, 4, [&](int i, int j) {
    return i < j ? 9 : i > j ? 0 : i % 2 == 0 && i < 2 * m ? 2.0 / 3 : 2;
  });
  CHECK(info == 0 && near(P.entries, expected.entries), "the update");
  update(0);
  CHECK(info == 0 && near(P.entries, expected.entries), "no measurement");
  update(-1);
  CHECK(info == -2, "a negative size");
  update(m + 1);
  CHECK(info == -8, "rows that H lacks");
  const int ld = std::exchange(H.descriptor[8], g.column == 1 ? 1 : H.descriptor[8]);
  update(m);
  CHECK(info == -1009, "a short column on one rank");
  H.descriptor[8] = ld;
  R = Matrix<double>(g, m, m, 3, [](int i, int j) { return i != j ? 0 : i == 7 ? -5 : 1; });
  update(m);
  CHECK(info == 8, "an indefinite matrix");
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  {
    const Grid g(1, 2, "Row");
    kalman(g);
    cholesky(g, 300);
    cholesky(g, 3000, 6 << 20);
    cholesky(g, 3000);
    if (g.column == 0) std::puts("passed");
  }
  MPI_Finalize();
}
