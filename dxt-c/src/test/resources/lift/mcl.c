// Markov clustering: expansion, inflation and normalization of a column-stochastic matrix.
#include <math.h>
#include <stdio.h>

enum { N = 48 };

static void cluster(double M[N][N], double power, int rounds) {
  double next[N][N], sums[N];
#pragma acc data copy(M [0:N] [0:N]) create(next, sums)
  for (int round = 0; round < rounds; round++) {  // left: depend on each other
    for (int i = 0; i < N; i++)                   // => gemm
      for (int j = 0; j < N; j++) {
        next[i][j] = 0;
        for (int k = 0; k < N; k++) next[i][j] += M[i][k] * M[k][j];
      }
    for (int i = 0; i < N; i++)  // left: no sum of products
      for (int j = 0; j < N; j++) next[i][j] = pow(next[i][j], power);
    for (int j = 0; j < N; j++) {  // => gemv
      sums[j] = 0;
      for (int i = 0; i < N; i++) sums[j] += next[i][j];
    }
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++) M[i][j] = next[i][j] / sums[j];
  }
}

int main(void) {
  static double M[N][N];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      M[i][j] = (i / 12 == j / 12 ? 1 + (i + j) % 5 : (i * j) % 7 == 3) / 40.0;
  cluster(M, 1.6, 5);
  for (int i = 0; i < N; i++) printf("%.12e\n", M[i][5 * i % N]);
  return 0;
}
