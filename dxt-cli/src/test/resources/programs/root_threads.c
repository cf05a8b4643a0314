// The tutorial's square root on threads. The square of a triangle of ones has j - i + 1 at (i, j).
#include <math.h>

#include "dxt_blis.h"

int dxter_triangular_root(dxt_matrix U);

enum { N = 400 };
static double u[N * N];

int main(void) {
  for (int at = 0; at < N * N; at++) u[at] = at / N - at % N + 1;
  dxt_force_threads(true);
  int wrong = dxter_triangular_root(dxt_view(DXT_DOUBLE, u, N, N, N));
  for (int at = 0; at < N * N; at++) wrong |= at % N <= at / N && !(fabs(u[at] - 1) < 1e-9);
  return wrong;
}
