// Householder's QR factorization, on arrays of variable length.
#include <math.h>
#include <stdio.h>

static void factor(int m, int n, double R[m][n], double Q[m][m]) {
  double v[m];
  for (int k = 0; k < n; k++) {  // left: depend on each other
    double square = 0;
    for (int i = k; i < m; i++) {  // => copy, dot
      v[i] = R[i][k];
      square += v[i] * v[i];
    }
    const double norm = copysign(sqrt(square), v[k]);
    v[k] += norm;
    const double tau = 1 / (norm * v[k]);
#pragma omp parallel for
    for (int j = k; j < n; j++) {  // => gemv, ger
      double w = 0;
      for (int i = k; i < m; i++) w += v[i] * R[i][j];
      for (int i = k; i < m; i++) R[i][j] -= tau * w * v[i];
    }
    for (int i = 0; i < m; i++) {  // => gemv, ger
      double w = 0;
      for (int j = k; j < m; j++) w += Q[i][j] * v[j];
      w *= tau;
      for (int j = k; j < m; j++) Q[i][j] -= w * v[j];
    }
  }
}

int main(void) {
  enum { M = 130, N = 40 };
  static double R[M][N], Q[M][M];
  for (int i = 0; i < M; i++) {
    Q[i][i] = 1;
    for (int j = 0; j < N; j++) R[i][j] = sin(i * i + 3 * j * j + i * j);
  }
  factor(M, N, R, Q);
  for (int j = 0; j < N; j++) printf("%.12e %.12e\n", R[j / 2][j], Q[3 * j][j]);
  return 0;
}
