// A cross-correlation, with a counted while loop behind a call.
#include <stdio.h>

float lag(int k, int N, float x[N], float y[N]) {
  float out = 0;
  int n = N - k;
  while (n > 0) {
    n = n - 1;
    out += x[n] * y[n] / N;
  }
  return out;
}

int correlate(int N, float x[N], float y[N], int M, float R[M]) {
  if (M < N) {
    for (int k = 0; k < M; k++) R[k] = lag(k, N, &x[k], y);
    return 1;
  }
  return 0;
}

int main(int count, char **words) {
  static float x[1024], y[1024], R[1024];
  int N = 1024, M = 600;
  if (count > 2 && sscanf(words[1], "%d", &N) + sscanf(words[2], "%d", &M) < 2) return 2;
  for (int i = 0; i < 1024; i++) x[i] = y[1023 - i] = (float)(i % 7);
  printf("%d", correlate(N, x, y, M, R));
  for (int i = 0; i < 1024; i += 25) printf(" %.4f", R[i]);
  printf("\n");
  return 0;
}
