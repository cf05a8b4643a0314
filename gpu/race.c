// Races what `dxter gen --target=cublas` prints against cuSOLVER, on data that is on the device.
// The arguments are orders. The two sides take turns, and each is given its best time.
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int dxter_chol_l(cublasHandle_t, int n, double *A, int ld);
int dxter_lu_nopiv(cublasHandle_t, int n, double *A, int ld);
int dxter_spd_inv_l(cublasHandle_t, int n, double *A, int ld);
int dxter_triinv_l(cublasHandle_t, bool unit, int n, double *A, int ld);

enum { CHOL, LU, SPD_INV, TRIINV, SEEDS, ROUNDS = 5, HOST_BYTES = 1 << 24 };
static const char *const names[] = {"chol-l", "lu-nopiv", "spd-inv-l", "triinv-l"};

static cublasHandle_t blas;
static cusolverDnHandle_t solver;
// cuSOLVER's workspace is allocated once, outside its time.
static double *work;
static int words, *info;
static char host_work[HOST_BYTES];

#define REQUIRE(call) \
  if (call) exit((fprintf(stderr, "race: %s failed\n", #call), 1))

static int ours(int seed, int n, double *a) {
  switch (seed) {
    case CHOL:
      return dxter_chol_l(blas, n, a, n);
    case LU:
      return dxter_lu_nopiv(blas, n, a, n);
    case SPD_INV:
      return dxter_spd_inv_l(blas, n, a, n);
    default:
      return dxter_triinv_l(blas, false, n, a, n);
  }
}

static int theirs(int seed, int n, double *a) {
  const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  switch (seed) {
    case CHOL:
      return cusolverDnDpotrf(solver, lower, n, a, n, work, words, info);
    case LU:
      return cusolverDnDgetrf(solver, n, n, a, n, work, NULL, info);
    case SPD_INV:
      return theirs(CHOL, n, a) || cusolverDnDpotri(solver, lower, n, a, n, work, words, info);
    default:
      return cusolverDnXtrtri(solver, lower, CUBLAS_DIAG_NON_UNIT, n, CUDA_R_64F, a, n, work,
                              sizeof *work * words, host_work, HOST_BYTES, info);
  }
}

static double seconds(void) {
  struct timespec now;
  REQUIRE(cudaDeviceSynchronize());
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

// The largest difference in what a seed writes, over the largest entry.
static double difference(int seed, int n, const double *x, const double *y) {
  double most = 0, largest = 0;
  for (long j = 0; j < n; j++) {
    for (long i = seed == LU ? 0 : j; i < n; i++) {
      const double apart = fabs(x[i + j * n] - y[i + j * n]);
      most = isnan(apart) ? INFINITY : fmax(most, apart);
      largest = fmax(largest, fabs(y[i + j * n]));
    }
  }
  return most / largest;
}

static bool race(int n) {
  const size_t count = (size_t)n * n, bytes = sizeof(double) * count;
  double *const host = malloc(2 * bytes), *start, *a;
  bool agree = true;
  words = 4 * count + (1 << 24);
  REQUIRE(!host || cudaMalloc((void **)&start, bytes) || cudaMalloc((void **)&a, bytes) ||
          cudaMalloc((void **)&work, sizeof *work * words));
  for (long j = 0; j < n; j++) {
    for (long i = 0; i < n; i++) host[i + j * n] = (i * j + i + j) % 17 / 8.0 - 1 + n * (i == j);
  }
  REQUIRE(cudaMemcpy(start, host, bytes, cudaMemcpyHostToDevice));
  for (int seed = 0; seed < SEEDS; seed++) {
    double best[2] = {INFINITY, INFINITY};
    for (int turn = 0; turn < 2 * ROUNDS; turn++) {
      const int side = turn % 2;
      REQUIRE(cudaMemcpy(a, start, bytes, cudaMemcpyDeviceToDevice));
      const double before = seconds();
      REQUIRE((side ? theirs : ours)(seed, n, a));
      best[side] = fmin(best[side], seconds() - before);
      if (turn < 2) REQUIRE(cudaMemcpy(host + side * count, a, bytes, cudaMemcpyDeviceToHost));
    }
    const bool close = difference(seed, n, host, host + count) < 1e-11;
    printf("%-12s %6d %-8s %9.3f %12.3f %6.2f\n", names[seed], n, close ? "close" : "DIFFERS",
           1e3 * best[0], 1e3 * best[1], best[1] / best[0]);
    agree &= close;
  }
  free(host);
  REQUIRE(cudaFree(start) || cudaFree(a) || cudaFree(work));
  return agree;
}

int main(int count, char **orders) {
  bool agree = true;
  REQUIRE(cublasCreate(&blas) || cusolverDnCreate(&solver));
  REQUIRE(cudaMalloc((void **)&info, sizeof *info));
  printf("%-12s %6s %-8s %9s %12s %6s\n", "seed", "n", "result", "dxter/ms", "cuSOLVER/ms",
         "ratio");
  for (int i = 1; i < count; i++) {
    const int n = atoi(orders[i]);
    REQUIRE(n < 1 || n > 20000);
    agree &= race(n);
  }
  return !agree;
}
