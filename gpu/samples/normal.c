// Forms and factors the normal equations of a ridge regression. The argument is their order.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void factor(int n, const double *a, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * a[j * n + k];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) c[i * n + j] -= c[i * n + k] * c[j * n + k];
      c[i * n + j] /= c[j * n + j];
    }
    for (int k = 0; k < i; k++) c[i * n + i] -= c[i * n + k] * c[i * n + k];
    c[i * n + i] = sqrt(c[i * n + i]);
  }
}

int main(int count, char **words) {
  const int n = count > 1 ? atoi(words[1]) : 2000;
  double *const a = (double *)calloc(2 * (size_t)n * n, sizeof(double));
  if (!a) return 1;
  double *const c = a + n * n;
  for (int i = 0; i < n * n; i++) a[i] = sin(i % 9973 * 0.37 * (i / n % 89 + 1));
  for (int i = 0; i < n; i++) c[i * n + i] = n;
  factor(n, a, c);
  for (int i = 0; i < n; i += 1 + n / 50) printf("%.17g %.17g\n", c[i * n + i], c[i * n + i / 2]);
  free(a);
  return 0;
}
