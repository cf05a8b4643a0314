// Calls each of the library's routines with no memory left, and compares with an ordinary call.
// Link it to the library's objects with --wrap=dxt_run.
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "dxt_blis.h"

void zgemm_(), zgemmt_(), zhemm_(), zherk_(), zher2k_(), ztrmm_(), ztrsm_();
void zpotrf_(), ztrtri_(), zlauum_(), zpotri_(), dxt_zspdinv_(), zhegst_(), zgetrf_(), zgesv_();
void zhetrd_(), zgebrd_(), zhetrf_(), zhetrs_(), zgelqf_(), zunmlq_(), zunmql_(), ztrsyl_();

enum { N = 250 };

static double complex A[N * N], start[N * N], expected[N * N], factors[N * N], C[N * N];
// Reflectors and taus that are so small keep a product in range.
static double complex small[N * N];
static bool enormous;
static int refusals;

static bool grows(dxt_extent extent) { return extent.bound == DXT_WHOLE && extent.size > 1; }

// Matrices whose thinnest panels outgrow the reserve would take minutes, so small ones stand in.
int __real_dxt_run(dxt_type, double, dxt_topology, dxt_task *, const void *, const dxt_buffer *,
                   int);
int __wrap_dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
                   const void *arguments, const dxt_buffer *buffers, int count) {
  for (int i = 0; enormous && i < count; i++) {
    if (grows(buffers[i].rows) || grows(buffers[i].columns)) {
      refusals++;
      return DXT_NO_MEMORY;
    }
  }
  return __real_dxt_run(type, worth, topology, task, arguments, buffers, count);
}

enum { ROUTINES = 28 };

static int call(int routine, const char *uplo) {
  const int n = N, few = 90, types[] = {1, 2};
  const double complex alpha = 0.5 - I, beta = 2;
  const char *const side = routine % 2 ? "R" : "L";
  int info = 0, pivots[N];
  static double reals[2][N];
  static double complex taus[2][N], work[N];
  memcpy(C, start, sizeof C);
  // clang-format off
  switch (routine) {
    case 0: zgemm_("C", "N", &n, &n, &n, &alpha, A, &n, A, &n, &beta, C, &n); break;
    case 1: zgemmt_(uplo, "N", "T", &n, &n, &alpha, A, &n, A, &n, &beta, C, &n); break;
    case 2: case 3: zhemm_(side, uplo, &n, &n, &alpha, A, &n, A, &n, &beta, C, &n); break;
    case 4: case 5: ztrmm_(side, uplo, "C", "N", &n, &n, &alpha, A, &n, C, &n); break;
    case 6: case 7: ztrsm_(side, uplo, "N", "N", &n, &n, &alpha, A, &n, C, &n); break;
    case 8: zherk_(uplo, "N", &n, &n, &alpha, A, &n, &beta, C, &n); break;
    case 9: zher2k_(uplo, "C", &n, &n, &alpha, A, &n, start, &n, &beta, C, &n); break;
    case 10: zpotrf_(uplo, &n, C, &n, &info); zpotri_(uplo, &n, C, &n, &info); break;
    case 11: ztrtri_(uplo, "N", &n, C, &n, &info); break;
    case 12: zlauum_(uplo, &n, C, &n, &info); break;
    case 13: dxt_zspdinv_(uplo, &n, C, &n, &info); break;
    case 14: case 15: zhegst_(types + routine % 2, uplo, &n, C, &n, A, &n, &info); break;
    case 16: zgetrf_(&n, &n, memcpy(C, A, sizeof C), &n, pivots, &info); break;
    case 17: zgesv_(&n, &few, memcpy(factors, A, sizeof A), &n, pivots, C, &n, &info); break;
    case 18: zhetrd_(uplo, &few, C, &n, reals[0], reals[1], taus[0], work, &n, &info); break;
    case 19: zgebrd_(&few, &few, C, &n, reals[0], reals[1], taus[0], taus[1], work, &n, &info); break;
    case 20:
      zhetrf_(uplo, &few, memcpy(factors, A, sizeof A), &n, pivots, work, &n, &info);
      zhetrs_(uplo, &few, &few, factors, &n, pivots, C, &n, &info);
      break;
    case 21: zgelqf_(&few, &n, C, &n, taus[0], work, &n, &info); break;
    case 22: case 23: zunmlq_(side, "C", &few, &few, &few, small, &n, small, C, &n, work, &n, &info); break;
    case 24: case 25: zunmql_(side, "N", &n, &n, &few, small, &n, small, C, &n, work, &n, &info); break;
    case 26: ztrsyl_("N", "C", types, &few, &few, A, &n, A, &n, C, &n, reals[0], &info); break;
    default: zgetrf_(*uplo == 'L' ? &n : &few, *uplo == 'L' ? &few : &n, C, &n, pivots, &info);
  }
  // clang-format on
  return info;
}

static bool close_to_expected(void) {
  double difference = 0, norm = 0;
  for (int i = 0; i < N * N; i++) difference += cabs(C[i] - expected[i]), norm += cabs(expected[i]);
  return difference < 1e-12 * norm;
}

// The heap may have free blocks, which this takes too.
static bool right_without_memory(int routine, const char *uplo) {
  struct rlimit usual;
  getrlimit(RLIMIT_DATA, &usual);
  if (!dxt_free_workspace() || setrlimit(RLIMIT_DATA, &(struct rlimit){1, usual.rlim_max}) != 0)
    return false;
  void **hoard = NULL;
  for (void **block; (block = malloc(sizeof *block)) != NULL; hoard = block) *block = hoard;
  const int info = call(routine, uplo);
  for (void **next; hoard != NULL; hoard = next) next = *hoard, free(hoard);
  setrlimit(RLIMIT_DATA, &usual);
  return info == 0 && close_to_expected();
}

int main(void) {
  for (int i = 0; i < N * N; i++) {
    const bool diagonal = i % N == i / N;
    A[i] = diagonal ? 30 + drand48() : CMPLX(drand48() - 0.5, drand48() - 0.5);
    small[i] = A[i] / 30;
    start[i] = diagonal ? 40 : CMPLX(drand48() - 0.5, drand48() - 0.5);
  }
  // The library's very first call has no memory either.
  right_without_memory(0, "L");
  for (int routine = 0; routine < ROUTINES; routine++) {
    for (const char *uplo = "LU"; *uplo != 0; uplo++) {
      enormous = false;
      bool right = call(routine, uplo) == 0;
      memcpy(expected, C, sizeof C);
      right = right && right_without_memory(routine, uplo);
      enormous = true;
      if (!right || !right_without_memory(routine, uplo))
        return printf("routine %d is wrong with %c\n", routine, *uplo);
    }
  }
  puts(refusals > 0 ? "passed" : "no routine fell back");
}
