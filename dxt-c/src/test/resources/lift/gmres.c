// One cycle of GMRES, with modified Gram-Schmidt and Givens rotations, on static arrays.
#include <math.h>
#include <stdio.h>

#define N 140
#define STEPS 12

static double A[N][N], b[N], x[N], V[STEPS + 1][N], H[STEPS + 1][STEPS];

static void arnoldi(int k) {
  int i, j;
  for (i = 0; i < N; i++) {  // => gemv
    V[k + 1][i] = 0;
    for (j = 0; j < N; j++) V[k + 1][i] += A[i][j] * V[k][j];
  }
  for (j = 0; j <= k; j++) {  // left: depend on each other through V
    H[j][k] = 0;
    for (i = 0; i < N; i++) H[j][k] += V[j][i] * V[k + 1][i];  // => dot
    for (i = 0; i < N; i++) V[k + 1][i] -= H[j][k] * V[j][i];  // => axpy
  }
  double square = 0;
  for (i = 0; i < N; i++) square += V[k + 1][i] * V[k + 1][i];  // => dot
  H[k + 1][k] = sqrt(square);
  for (i = 0; i < N; i++) V[k + 1][i] /= H[k + 1][k];  // left: divides
}

static void rotate(double *u, double *v, double c, double s) {
  const double first = c * *u + s * *v;
  *v = c * *v - s * *u;
  *u = first;
}

int main(void) {
  double g[STEPS + 1] = {0}, c[STEPS], s[STEPS], square = 0;
  for (int i = 0; i < N; i++) {
    b[i] = cos(3 * i);
    for (int j = 0; j < N; j++) A[i][j] = (i == j) * 2 + sin(i * j + i) / 20;
  }
  for (int i = 0; i < N; i++) square += b[i] * b[i];  // => dot
  g[0] = sqrt(square);
  for (int i = 0; i < N; i++) V[0][i] = b[i] / g[0];
  for (int k = 0; k < STEPS; k++) {
    arnoldi(k);
    for (int j = 0; j < k; j++) rotate(&H[j][k], &H[j + 1][k], c[j], s[j]);
    const double length = hypot(H[k][k], H[k + 1][k]);
    c[k] = H[k][k] / length;
    s[k] = H[k + 1][k] / length;
    rotate(&H[k][k], &H[k + 1][k], c[k], s[k]);
    rotate(&g[k], &g[k + 1], c[k], s[k]);
  }
  for (int i = STEPS - 1; i >= 0; i--) {  // left: too few
    for (int j = i + 1; j < STEPS; j++) g[i] -= H[i][j] * g[j];
    g[i] /= H[i][i];
  }
  for (int j = 0; j < STEPS; j++)  // => gemv
    for (int i = 0; i < N; i++) x[i] += g[j] * V[j][i];
  for (int i = 0; i < N; i++) printf("%.12e\n", x[i]);
  return 0;
}
