// Heat spreads over a plate, which stays on the device for all the steps. The argument is its
// order.
#include <stdio.h>
#include <stdlib.h>

void spread(int steps, int n, double now[n][n], double next[n][n]) {
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        next[i][j] = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]) / 4;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) now[i][j] = 0.3 * now[i][j] + 0.7 * next[i][j];
  }
}

int main(int count, char **words) {
  const int n = count > 1 ? atoi(words[1]) : 2000;
  double(*const plates)[n] = calloc(2 * (size_t)n, sizeof(double) * n);
  if (!plates) return 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) plates[i][j] = (i * 7 + j * 3) % 101;
  spread(n / 4, n, plates, plates + n);
  for (int i = 0; i < n; i += 1 + n / 50) printf("%.17g\n", plates[i][3 * i % n]);
  free(plates);
  return 0;
}
