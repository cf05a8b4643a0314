// Calls libdxtblas under its standard names, where the reference's conventions matter and Netlib's
// testers do not look.
#define _GNU_SOURCE
#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dxtblas.h"
#include "dxtblas_gemmt.h"

void sgemm_(), dgemm_(), dgemmt_(), dsymm_(), ssyrk_(), dsyrk_(), zherk_(), zhemm_(), strsm_(),
    dtrsm_(), dtrmm_();
void dgemmtr_(), ztrsm_(), cblas_ztrmm(),
    cblas_dsyrk(int, int, int, int, int, double, const double *, int, double, double *, int);
void spotrf_(), dpotrf_(), dpotri_(), dtrtri_(), dsygst_(), sgetrf_(), dgetrf_();

#define CHECK(condition) \
  ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define INT(x) \
  &(int) { x }

static const double zero = 0, one = 1, half = 0.5;
static char refused[32];

void xerbla_(const char *name, const int *position, size_t length) {
  snprintf(refused, sizeof refused, "%.*s %d", (int)length, name, *position);
}

static double *sample(size_t count, unsigned seed) {
  double *a = malloc(count * sizeof *a);
  for (size_t i = 0; i < count; i++) a[i] = rand_r(&seed) / (double)RAND_MAX - 0.5;
  return a;
}

static void zero_scalars(void) {
  double nans[4] = {NAN, NAN, NAN, NAN}, ones[4] = {1, 1, 1, 1}, c[4] = {2, 2, 2, 2};
  const int two = 2;
  dgemm_("N", "N", &two, &two, &two, &zero, NULL, &two, NULL, &two, &half, c, &two);
  CHECK(c[0] == 1 && c[3] == 1);
  dsyrk_("l", "n", &two, INT(0), &one, NULL, &two, &half, c, &two);
  CHECK(c[1] == 0.5 && c[2] == 1);
  dsymm_("L", "U", &two, &two, &one, ones, &two, ones, &two, &zero, memcpy(c, nans, sizeof c),
         &two);
  CHECK(c[0] == 2 && c[3] == 2);
  dtrsm_("L", "L", "N", "N", &two, &two, &zero, NULL, &two, memcpy(c, nans, sizeof c), &two);
  CHECK(c[0] == 0 && c[3] == 0);
  dgemm_("N", "N", INT(0), &two, &two, &one, NULL, INT(1), NULL, &two, &zero, NULL, INT(1));
}

// The imaginary parts on a Hermitian diagonal are never read, and are zero where it is written.
static void hermitian_diagonals(void) {
  double complex h = CMPLX(2, NAN), b = 1 + I, c = NAN;
  const double complex z_one = 1, z_zero = 0;
  const int n = 1;
  zhemm_("L", "L", &n, &n, &z_one, &h, &n, &b, &n, &z_zero, &c, &n);
  CHECK(c == 2 + 2 * I);
  zherk_("U", "N", &n, &n, &zero, &b, &n, &one, &h, &n);
  CHECK(isnan(cimag(h)));
  zherk_("U", "N", &n, &n, &one, &b, &n, &half, &h, &n);
  CHECK(h == 3);
}

static void one_triangle(void) {
  const double a[] = {1, 2}, b[] = {3, 4};
  double c[] = {0, -1, 0, 0};
  dgemmt_("U", "N", "T", INT(2), INT(1), &one, a, INT(2), b, INT(2), &one, c, INT(2));
  CHECK(c[0] == 3 && c[1] == -1 && c[2] == 4 && c[3] == 8);
  cblas_dgemmt(101, 122, 111, 111, 2, 1, 1.0, a, 1, b, 2, 0.0, c, 2);
  CHECK(c[0] == 3 && c[1] == -1 && c[2] == 6 && c[3] == 8);
  dgemmt_("U", "N", "T", INT(2), INT(1), &one, a, INT(2), b, INT(1), &one, c, INT(2));
  CHECK(strcmp(refused, "DGEMMT 10") == 0);
  dgemmtr_("U", "N", "T", INT(2), INT(1), &one, a, INT(2), b, INT(1), &one, c, INT(2));
  CHECK(strcmp(refused, "DGEMMTR 10") == 0);
  cblas_dgemmtr(102, 121, 111, 111, 2, 1, 2.0, a, 2, b, 1, 0.0, c, 2);
  CHECK(c[0] == 6 && c[1] == -1 && c[2] == 8 && c[3] == 16);
}

// OpenBLAS's CblasConjNoTrans, by rows and by columns. On real data it is CblasNoTrans.
static void conjugates(void) {
  enum { CONJUGATE = 114 };
  const double complex a[] = {1 + 2 * I, I, I, 1}, z_one = 1, z_zero = 0;
  for (int layout = 101; layout <= 102; layout++) {
    const int ld = layout == 101 ? 1 : 2;
    double complex b[] = {I, 1}, c;
    cblas_zgemmt(layout, 122, CONJUGATE, 111, 1, 2, &z_one, a, 3 - ld, b, ld, &z_zero, &c, 1);
    CHECK(c == 2);
    cblas_ztrmm(layout, 141, 122, CONJUGATE, 131, 2, 1, &z_one, a, 2, b, ld);
    CHECK(b[0] == 2 + I && b[1] == 2);
    double square;
    cblas_dsyrk(layout, 122, CONJUGATE, 1, 2, 1, (double[]){3, 4}, 3 - ld, 0, &square, 1);
    CHECK(square == 25);
  }
}

// Where the reciprocal would overflow or lose digits, a number over itself is still exactly one.
static void extreme_diagonals(void) {
  for (int digits = 9; digits < 16; digits++) {
    for (int end = 0; end < 2; end++) {
      const float s = ldexpf(digits, end ? 124 : -140);
      const double d = ldexp(digits, end ? 1020 : -1060);
      float s_x = s;
      double complex z = CMPLX(d, d), z_x = z;
      strsm_("R", "U", "N", "N", INT(1), INT(1), &(float){1}, &s, INT(1), &s_x, INT(1));
      ztrsm_("L", "L", "T", "N", INT(1), INT(1), &(double complex){1}, &z, INT(1), &z_x, INT(1));
      double column[] = {d, d};
      int pivot, info;
      dgetrf_(INT(2), INT(1), column, INT(2), &pivot, &info);
      CHECK(s_x == 1 && z_x == 1 && column[1] == 1);
    }
  }
}

// A real scalar scales each part of a complex number by itself.
static void real_scalars(void) {
  const double complex x[] = {1, 1};
  double complex c[] = {1, CMPLX(INFINITY, 3), 0, 1};
  zherk_("L", "N", INT(2), INT(1), &half, x, INT(2), &(double){2}, c, INT(2));
  CHECK(c[1] == CMPLX(INFINITY, 6));
  zherk_("L", "N", INT(2), INT(1), &zero, x, INT(2), &half, c, INT(2));
  CHECK(c[1] == CMPLX(INFINITY, 3));
}

// Netlib's tester for the reductions tries no bad arguments.
static void bad_reductions(void) {
  int info;
  dsygst_(INT(4), "L", INT(0), NULL, INT(1), NULL, INT(1), &info);
  CHECK(info == -1 && strcmp(refused, "DSYGST 1") == 0);
  dsygst_(INT(3), "u", INT(2), NULL, INT(2), NULL, INT(1), &info);
  CHECK(info == -7 && strcmp(refused, "DSYGST 7") == 0);
}

// A(i, j) = min(i, j) + 1 has the factor whose lower triangle is all ones.
static double *staircase(int n) {
  double *a = malloc(sizeof *a * n * n);
  for (int i = 0; i < n * n; i++) a[i] = dxt_min(i % n, i / n) + 1;
  return a;
}

static int cholesky(const char *uplo, int n, int spoiled, double value) {
  double *a = staircase(n);
  int info;
  if (spoiled > 0) a[(spoiled - 1) * (n + 1)] = value;
  dpotrf_(uplo, &n, a, &n, &info);
  const int done = info == 0 ? n : info - 1;
  for (int j = 0; j < done; j++) {
    for (int i = j; i < done; i++) CHECK(a[*uplo == 'L' ? i + j * n : j + i * n] == 1);
  }
  free(a);
  return info;
}

static void inverses(int n) {
  double *a = staircase(n), *b = staircase(n);
  int info;
  dxt_dspdinv_("L", &n, a, &n, &info);
  CHECK(info == 0 &&
        fabs(a[0] - 2) + fabs(a[1] + 1) + fabs(a[n - 1]) + fabs(a[n * n - 1] - 1) < 1e-9);
  a = memcpy(a, b, sizeof *a * n * n);
  a[7 * (n + 1)] = a[40 * (n + 1)] = b[7 * (n + 1)] = b[40 * (n + 1)] = 0;
  dtrtri_("U", "N", &n, a, &n, &info);
  CHECK(info == 8 && memcmp(a, b, sizeof *a * n * n) == 0);
  dpotri_("L", &n, a, &n, &info);
  CHECK(info == 8 && memcmp(a, b, sizeof *a * n * n) == 0);
  free(a);
  free(b);
}

// Past a column of zeros the factorization goes on, and L * U is still the swapped matrix.
static void lu(int m, int n, int empty) {
  double *a = sample((size_t)m * n, 1), *f = sample((size_t)m * n, 1), *x = sample(n, 2);
  const int k = dxt_min(m, n);
  double *ux = calloc(m, sizeof *ux), *ax = calloc(m, sizeof *ax);
  int *pivots = malloc(sizeof *pivots * k), info;
  for (int i = 0; empty > 0 && i < m; i++) a[i + (empty - 1) * m] = f[i + (empty - 1) * m] = 0;
  dgetrf_(&m, &n, f, &m, pivots, &info);
  CHECK(info == empty);
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < m; i++) {
      ax[i] += a[i + j * m] * x[j];
      if (i <= j) ux[i] += f[i + j * m] * x[j];
    }
  }
  for (int i = 0; i < m; i++) {
    const int row = i < k ? pivots[i] - 1 : i;
    double difference = ax[row] - ux[i];
    ax[row] = ax[i];
    for (int j = 0; j < i && j < k; j++) {
      CHECK(fabs(f[i + j * m]) <= 1);
      difference -= f[i + j * m] * ux[j];
    }
    CHECK(fabs(difference) < 1e-9);
  }
  free(a), free(f), free(x), free(ux), free(ax), free(pivots);
}

static int pivot_of(int m, int row, double x, int later_row, double y) {
  double *a = sample(m, 5);
  a[row] = x, a[later_row] = y;
  float *s = malloc(sizeof *s * m);
  for (int i = 0; i < m; i++) s[i] = a[i];
  int pivot, s_pivot, info;
  dgetrf_(&m, INT(1), a, &m, &pivot, &info);
  sgetrf_(&m, INT(1), s, &m, &s_pivot, &info);
  CHECK(pivot == s_pivot);
  free(a), free(s);
  return pivot - 1;
}

// As in the reference's i?amax, a later entry must be strictly larger, which no NaN is or allows.
static void choice_of_pivot(void) {
  for (int m = 2; m < 120; m += 13) {
    for (int row = 0; row < m - 1; row++) {
      CHECK(pivot_of(m, row, -2, m - 1, 2) == row);
      CHECK(pivot_of(m, row, 2, row + 1, NAN) == row);
      CHECK(pivot_of(m, row, NAN, m - 1, 2) == (row == 0 ? 0 : m - 1));
    }
  }
}

// Each operand ends at a page that cannot be touched, and the inputs cannot be written.
static void tight_operands(void) {
  enum { ROOM = 1 << 16 };
  char *const map = mmap(NULL, 4 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *const in = map + ROOM, *const out = map + 3 * ROOM;
  mprotect(in - ROOM, ROOM, PROT_READ);
  mprotect(out - ROOM, ROOM, PROT_READ | PROT_WRITE);
  const float s_one = 1;
  int info, pivots[64];
  for (int m = 1; m < 52; m++) {
    for (int n = 1; n < 20; n++) {
      for (int k = 1; k < 10; k += 4) {
        for (const char *t = "NNTTN"; t[1] != 0; t++) {
          const int *lda = t[0] == 'N' ? &m : &k, *ldb = t[1] == 'N' ? &k : &n;
          sgemm_(t, t + 1, &m, &n, &k, &s_one, in - 4 * m * k, lda, in - 4 * k * n, ldb, &s_one,
                 out - 4 * m * n, &m);
          dgemm_(t, t + 1, &m, &n, &k, &one, in - 8 * m * k, lda, in - 8 * k * n, ldb, &one,
                 out - 8 * m * n, &m);
        }
      }
      ssyrk_("L", "N", &m, &n, &s_one, in - 4 * m * n, &m, &s_one, out - 4 * m * m, &m);
      dsyrk_("U", "N", &m, &n, &one, in - 8 * m * n, &m, &one, out - 8 * m * m, &m);
      strsm_("R", "L", "N", "U", &m, &n, &s_one, in - 4 * n * n, &n, out - 4 * m * n, &m);
      dtrsm_("L", "U", "T", "U", &m, &n, &one, in - 8 * m * m, &m, out - 8 * m * n, &m);
      dtrmm_("L", "L", "N", "N", &m, &n, &one, in - 8 * m * m, &m, out - 8 * m * n, &m);
      sgetrf_(&m, &n, out - 4 * m * n, &m, pivots, &info);
    }
    dsygst_(INT(2), "L", &m, out - 8 * m * m, &m, in - 8 * m * m, &m, &info);
  }
  munmap(map, 4 * ROOM);
}

// The last columns lie more than 2^32 entries from the first. Only their pages are ever touched.
static void far_columns(void) {
  const int n = 70, ld = 1 << 26;
  const size_t bytes = sizeof(float) * n * ld;
  float *const a =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  CHECK(a != MAP_FAILED);
  madvise(a, bytes, MADV_NOHUGEPAGE);
  for (int i = 0; i < n * n; i++) a[i % n + (size_t)(i / n) * ld] = dxt_min(i % n, i / n) + 1;
  int info;
  spotrf_("U", &n, a, &ld, &info);
  CHECK(info == 0 && a[(size_t)(n - 1) * ld] == 1 && a[(size_t)(n - 1) * ld + n - 1] == 1);
  munmap(a, bytes);
}

static void long_sums_repeat(void) {
  const int n = 32, k = 50001;
  double *a = sample((size_t)n * k, 3), first[32 * 32], again[32 * 32], sum = 0;
  dgemm_("N", "T", &n, &n, &k, &one, a, &n, a, &n, &zero, first, &n);
  for (int p = 0; p < k; p++) sum += a[p * n + 1] * a[p * n];
  CHECK(fabs(first[1] - sum) < 1e-9);
  for (int round = 0; round < 5; round++) {
    dgemm_("N", "T", &n, &n, &k, &one, a, &n, a, &n, &zero, again, &n);
    CHECK(memcmp(first, again, sizeof first) == 0);
  }
  free(a);
}

static long peak_megabytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

static void wide_operand_needs_few_panels(void) {
  const int m = 64, n = 400000;
  double *l = staircase(m), *b = sample((size_t)m * n, 4);
  const long before = peak_megabytes();
  dtrsm_("L", "L", "N", "N", &m, &n, &one, l, &m, b, &m);
  dtrmm_("R", "U", "T", "N", &n, &m, &one, l, &m, b, &n);
  CHECK(peak_megabytes() - before < 20);
  free(l);
  free(b);
}

static void *factor_twice(void *unused) {
  CHECK(cholesky("L", 450, 0, 0) == 0 && cholesky("U", 450, 301, NAN) == 301);
  return unused;
}

static void simultaneous_callers(void) {
  pthread_t callers[3];
  for (int i = 0; i < 3; i++) CHECK(pthread_create(&callers[i], NULL, factor_twice, NULL) == 0);
  for (int i = 0; i < 3; i++) pthread_join(callers[i], NULL);
}

// In the second child no thread can be started, since none could have a stack so large.
static void children(void) {
  for (int refuse_threads = 0; refuse_threads < 2; refuse_threads++) {
    const pid_t child = fork();
    if (child == 0) {
      pthread_attr_t huge;
      pthread_attr_init(&huge);
      pthread_attr_setstacksize(&huge, (size_t)1 << 60);
      if (refuse_threads) pthread_setattr_default_np(&huge);
      factor_twice(NULL);
      long_sums_repeat();
      exit(0);
    }
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
  }
}

// Under a sanitizer an argument leaves out what it cannot follow: forks, OpenMP and memory use.
int main(int argc, char **argv) {
  (void)argv;
  const bool sanitized = argc > 1;
  if (!sanitized) wide_operand_needs_few_panels();
  zero_scalars();
  hermitian_diagonals();
  one_triangle();
  conjugates();
  extreme_diagonals();
  real_scalars();
  bad_reductions();
  cblas_dgemmt(101, 122, 111, 111, 2, 2, 1, NULL, 1, NULL, 2, 0, NULL, 2);
  CHECK(strcmp(refused, "DGEMMT 10") == 0);
  static const int edges[] = {48, 49, 88, 89, 440, 441, 1500, 1501};
  for (int i = 0; i < (sanitized ? 6 : 8); i++) {
    const int n = edges[i];
    dxt_set_threads(1 + (i + 2) % 7);
    CHECK(cholesky("L", n, 0, 0) == 0 && cholesky("U", n, n, 0) == n);
    CHECK(cholesky("L", n, n / 2, NAN) == n / 2);
    inverses(n);
    lu(n, n, 30);
    lu(n + 300, n, 0);
    lu(n, n + 300, 0);
  }
  choice_of_pivot();
  tight_operands();
  long_sums_repeat();
  simultaneous_callers();
  if (!sanitized) {
    far_columns();
    children();
#pragma omp parallel num_threads(3)
    factor_twice(NULL);
  }
  puts("passed");
}
