// Solves many positive definite systems of order N at once. Link
// it with --wrap=dxt_run.
#include <math.h>
#include <stdio.h>

#include "solve.h"

enum { N = 5, COUNT = 403, MOST = COUNT * (N + 1) * N };

static _Atomic int jobs;

int __real_dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
                   const void *arguments, const dxt_buffer *buffers, int count);

int __wrap_dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
                   const void *arguments, const dxt_buffer *buffers, int count) {
  jobs++;
  return __real_dxt_run(type, worth, topology, task, arguments, buffers, count);
}

// Every hundredth matrix is not definite. Each solution is all p + 1, times the scalar.
static void solve_all(int ld) {
  static double a[MOST], b[MOST];
  static int info[COUNT];
  for (int p = 0; p < COUNT; p++) {
    for (int i = 0; i < N; i++) {
      for (int j = 0; j < N; j++)
        a[(p * N + j) * ld + i] = i != j ? 1 : p % 100 == 7 && i == 2 ? -1 : 9;
      b[p * ld + i] = (p + 1) * (N + 8);
    }
  }
  jobs = 0;
  const dxt_int failed = dxter_solve_batch(COUNT, 2, dxt_view(DXT_DOUBLE, a, N, N, ld),
                                           dxt_view(DXT_DOUBLE, b, N, 1, ld), info);
  int wrong = 0;
  for (int p = 0; p < COUNT; p++) {
    wrong += info[p] != (p % 100 == 7 ? 3 : 0);
    for (int i = 0; i < N && info[p] == 0; i++)
      wrong += !(fabs(b[p * ld + i] - 2 * (p + 1)) < 1e-10);
  }
  printf("%d failed, %d wrong, %s\n", (int)failed, wrong, jobs == 1 ? "one job" : "many jobs");
}

int main(void) {
  dxt_force_threads(true);
  dxt_set_threads(3);
  solve_all(N);
  solve_all(N + 1);
}
