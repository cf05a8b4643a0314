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

enum { N = 250 };

static double complex A[N * N], start[N * N], expected[N * N], factors[N * N], C[N * N];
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

enum { ROUTINES = 19 };

static int call(int routine, const char *uplo) {
  const int n = N, few = 90, types[] = {1, 2};
  const double complex alpha = 0.5 - I, beta = 2;
  const char *const side = routine % 2 ? "R" : "L";
  int info = 0, pivots[N];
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
