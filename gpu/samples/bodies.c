// The screened potential that each of many bodies feels from all. The argument is a tenth of their
// number.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void feel(int n, const double *x, const double *y, double *potential) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) {
      const double across = x[i] - x[j], up = y[i] - y[j];
      const double distance = sqrt(across * across + up * up + 1e-4);
      sum += exp(-distance) / distance;
    }
    potential[i] = sum;
  }
}

int main(int count, char **words) {
  const int n = 10 * (count > 1 ? atoi(words[1]) : 2000);
  double *const x = malloc(3 * sizeof(double) * n);
  if (!x) return 1;
  for (int i = 0; i < 2 * n; i++) x[i] = i * 37 % 1009 / 100.0;
  feel(n, x, x + n, x + 2 * n);
  for (int i = 0; i < n; i += 1 + n / 50) printf("%.17g\n", x[2 * n + i]);
  free(x);
  return 0;
}
