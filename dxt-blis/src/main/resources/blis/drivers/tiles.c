// Times the product of a block of A, in the second-level cache, with many panels of B, for each of
// some tiles. They take turns. Prints the median rate of each, in flops a second.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// GENERATED

// Every tile divides these sizes.
enum { M = 96, N = 1920, K = 264, ROUNDS = 41 };

typedef void product(long m, long n, long k, const double *a, const double *b, double *c);
#define DECLARE(name) product name;
#define LIST(name) name,
TILES(DECLARE)
static product *const products[] = {TILES(LIST)};
enum { COUNT = sizeof products / sizeof *products };

static _Alignas(64) double a[M * K], b[K * N], c[M * N];

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int order(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

int main(void) {
  static double times[COUNT][ROUNDS];
  for (int i = 0; i < M * K; i++) a[i] = 1;
  for (int i = 0; i < K * N; i++) b[i] = 0.5;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < COUNT; i++) {
      const double start = seconds();
      products[i](M, N, K, a, b, c);
      times[i][round] = seconds() - start;
    }
  }
  // A tile that skipped some of the work would have won.
  for (int i = 0; i < M * N; i++) {
    if (c[i] != 0.5 * K * COUNT * ROUNDS) return fputs("a tile's product is wrong\n", stderr), 1;
  }
  for (int i = 0; i < COUNT; i++) {
    qsort(times[i], ROUNDS, sizeof(double), order);
    printf("%g\n", 2.0 * M * N * K / times[i][ROUNDS / 2]);
  }
}
