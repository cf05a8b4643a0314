#include <vectors.h>

double source(int i, int j);

void heat_step(double *restrict next, const double *restrict last) {
  for (int i = 1; i < WIDTH - 1; i++) {
    for (int j = 1; j < WIDTH - 1; j++) {
      next[i * WIDTH + j] = last[(i - 1) * WIDTH + j] + last[(i + 1) * WIDTH + j] + source(i, j);
    }
  }
  smooth(next);
}
