// Conjugate gradients on a positive definite matrix, with the data on the device throughout.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int solve(int n, const double *a, const double *b, double *x, double *r, double *p,
                 double *q) {
  int steps = 0;
#pragma acc data copyin(a [0:n * n], b [0:n]) copyout(x [0:n]) create(r [0:n], p [0:n], q [0:n])
  {
    double rho = 0;
    for (int i = 0; i < n; i++) x[i] = 0;
    for (int i = 0; i < n; i++) r[i] = b[i];         // => copy
    for (int i = 0; i < n; i++) p[i] = r[i];         // => copy
    for (int i = 0; i < n; i++) rho += r[i] * r[i];  // => dot
    while (steps < 25 && sqrt(rho) > 1e-30) {        // left: assigns within a test
      double curvature = 0, next = 0;
#pragma omp parallel for reduction(+ : curvature)
      for (int i = 0; i < n; i++) {  // => gemv, dot
        double sum = 0;
        for (int j = 0; j < n; j++) sum += a[i * n + j] * p[j];
        q[i] = sum;
        curvature += p[i] * sum;
      }
      const double alpha = rho / curvature;
      for (int i = 0; i < n; i++) x[i] += alpha * p[i];  // => axpy
      for (int i = 0; i < n; i++) r[i] -= alpha * q[i];  // => axpy
      for (int i = 0; i < n; i++) next += r[i] * r[i];   // => dot
      for (int i = 0; i < n; i++) p[i] = r[i] + next / rho * p[i];
      if (steps++ % 10 == 0) printf("%.12e\n", r[0]);
      rho = next;
    }
  }
  return steps;
}

int main(void) {
  const int n = 150;
  double *a = (double *)malloc(sizeof(double) * n * (n + 5)), *b = a + n * n;
  for (int i = 0; i < n; i++) {
    b[i] = sin(i);
    for (int j = 0; j < n; j++) a[i * n + j] = (i == j ? 3.0 : 1.0) / (1 + abs(i - j));
  }
  printf("%d\n", solve(n, a, b, b + n, b + 2 * n, b + 3 * n, b + 4 * n));
  for (int i = 0; i < n; i++) printf("%.12e\n", b[n + i]);
  free(a);
  return 0;
}
