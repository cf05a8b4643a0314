// Small calls under their standard names. Link it with --wrap=dxt_run.
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "dxt_blis.h"

void dgemm_(), dsyrk_(), dtrsm_(), dpotrf_(), dgetrf_(), dgesv_(), dtrtri_(), zgemm_(), zpotrf_();

static int jobs;

int __real_dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
                   const void *arguments, const dxt_buffer *buffers, int count);

int __wrap_dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
                   const void *arguments, const dxt_buffer *buffers, int count) {
  jobs++;
  return __real_dxt_run(type, worth, topology, task, arguments, buffers, count);
}

static const int n = 12;
static double a[144], c[144];
static int info, pivots[12];

static void fill(double *x, double diagonal) {
  for (int i = 0; i < n * n; i++) x[i] = i % (n + 1) == 0 ? diagonal : rand() % 19 - 9;
}

int main(void) {
  const double one = 1;
  fill(a, 200);
  dgemm_("N", "T", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
  dsyrk_("L", "N", &n, &n, &one, a, &n, &one, c, &n);
  dpotrf_("L", &n, c, &n, &info);
  dtrsm_("R", "L", "T", "N", &n, &n, &one, c, &n, a, &n);
  dtrtri_("U", "N", &n, c, &n, &info);
  dgesv_(&n, &n, a, &n, pivots, c, &n, &info);
  const int half = n / 2;
  const double unit[] = {1, 0};
  dgemm_("C", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n);
  zgemm_("N", "C", &half, &half, &half, unit, a, &half, a, &half, unit, c, &half);
  zpotrf_("U", &half, c, &half, &info);
  printf("%d jobs\n", jobs);

  // A program that traps on exceptions may still ask whether a matrix is definite.
  fill(a, 200);
  a[2 * (n + 1)] = -1;
  feclearexcept(FE_ALL_EXCEPT);
  dpotrf_("L", &n, a, &n, &info);
  printf("info %d, and %d exceptions\n", info, fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT));

  // LAPACK does not promise this, but users expect it of small integers.
  int found = 0;
  for (int trial = 0; trial < 400; trial++) {
    fill(a, 1 + trial % 7);
    for (int j = 0; j < n; j++) a[(trial + 1 + trial % 11) % n + j * n] = a[trial % n + j * n];
    dgetrf_(&n, &n, a, &n, pivots, &info);
    found += info > 0;
  }
  printf("%s equal rows are found\n", found > 300 ? "most" : "few");
}
