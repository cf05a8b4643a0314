// The stationary iteration x := T x + c, in the four statements that fusion makes three of.
#include <math.h>
#include <stdio.h>

#ifndef N
#define N 200
#endif

int main(void) {
  static double T[N][N], c[N], x[N], old[N];
  int i, j;
  for (i = 0; i < N; i++) {
    c[i] = 1 + sin(i);
    for (j = 0; j < N; j++) T[i][j] = i == j ? 0 : cos(i + 2 * j) / N;
  }
#pragma acc data copyin(T, c) copy(x) create(old)
  for (int step = 0; step < 20; step++) {  // left: depend on each other
#pragma acc kernels loop independent
    for (i = 0; i < N; i++) old[i] = x[i];  // => copy, gemv
#pragma acc kernels loop independent
    for (i = 0; i < N; i++) {  // => copy, gemv
      x[i] = 0;
      for (j = 0; j < N; j++) x[i] += T[i][j] * old[j];
      x[i] = c[i] + x[i];
    }
  }
  for (i = 0; i < N; i++) printf("%.12e\n", x[i]);
  return 0;
}
