// Calls a generated Cholesky from several threads at once, after a fork, and with bad operands.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "dxt_blis.h"

int dxter_chol_l(dxt_matrix A);

#define CHECK(condition) ((condition) ? (void)0 : (puts("failed: " #condition), exit(1)))

enum { N = 400 };

// A(i, j) = min(i, j) + 1 has the factor whose lower triangle is all ones.
static int factor(int spoiled) {
  double *A = malloc(N * N * sizeof *A);
  for (int i = 0; i < N * N; i++) A[i] = dxt_min(i % N, i / N) + 1;
  if (spoiled > 0) A[(spoiled - 1) * (N + 1)] = 0;
  const int status = dxter_chol_l(dxt_view(DXT_DOUBLE, A, N, N, N));
  for (int i = 0; status == 0 && i < N * N; i++) CHECK(i % N < i / N || A[i] == 1);
  free(A);
  return status;
}

static void *repeat(void *unused) {
  for (int round = 0; round < 10; round++) CHECK(factor(0) == 0 && factor(301) == 301);
  return unused;
}

int main(void) {
  dxt_set_threads(3);
  pthread_t callers[3];
  for (int i = 0; i < 3; i++) pthread_create(&callers[i], NULL, repeat, NULL);
  for (int i = 0; i < 3; i++) pthread_join(callers[i], NULL);

  const pid_t child = fork();
  if (child == 0) exit(factor(0));
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);

  double entries[6] = {0};
  CHECK(dxter_chol_l(dxt_view(DXT_DOUBLE, entries, 2, 3, 2)) == DXT_BAD_OPERANDS);
  CHECK(dxter_chol_l(dxt_view(DXT_DOUBLE, entries, 2, 2, 1)) == DXT_BAD_OPERANDS);
  CHECK(dxter_chol_l(dxt_view(DXT_DOUBLE, NULL, 0, 0, 0)) == 0);
  puts("passed");
}
