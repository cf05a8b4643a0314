// The cases of safeguards.h on target blis.
#include "safeguards.h"

#include "dxt_blis.h"

int dxter_copy_inverse(dxt_matrix L, dxt_matrix X);
int dxter_from_factor(dxt_matrix A);
int dxter_trsm_rlt(dxt_diag diag, dxt_scalar alpha, dxt_matrix T, dxt_matrix B);

static double a[N * N], b[N * N];

static dxt_matrix filled(double *x, double entry(int, int)) {
  for (int at = 0; at < N * N; at++) x[at] = entry(at % N, at / N);
  return dxt_view(DXT_DOUBLE, x, N, N, N);
}

static int differs(const double *x, double entry(int, int)) {
  int wrong = 0;
  for (int at = 0; at < N * N; at++) wrong += at % N >= at / N && x[at] != entry(at % N, at / N);
  return wrong;
}

int main(void) {
  const int first =
      dxter_copy_inverse(filled(a, triangle), filled(b, triangle)) || differs(b, inverse);
  const int second = dxter_from_factor(filled(a, factor)) || differs(a, product);
  const int third =
      dxter_trsm_rlt(DXT_NON_UNIT, ALPHA, filled(a, huge_diagonal), filled(b, right_side)) ||
      differs(b, solution);
  report(first, second, third);
}
