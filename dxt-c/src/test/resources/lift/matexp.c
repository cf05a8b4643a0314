// The exponential of a matrix, by a Taylor series of a scaled matrix and repeated squaring.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  size_t size, stride;
  double *data;
} matrix;

#define AT(m, i, j) (m)->data[(i) * (m)->stride + (j)]

static void exponential(const matrix *a, matrix *e, matrix *work, int squarings) {
  const size_t n = a->size;
  const double scale = ldexp(1, -squarings);
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++) AT(e, i, j) = i == j;
  for (int term = 12; term > 0; term--) {  // left: depend on each other
#pragma omp parallel for collapse(2)
    for (size_t i = 0; i < n; i++)  // => gemm
      for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t k = 0; k < n; k++) sum += AT(a, i, k) * AT(e, k, j);
        AT(work, i, j) = sum * scale / term;
      }
    for (size_t i = 0; i < n; i++) {  // => gemm
      for (size_t j = 0; j < n; j++) AT(e, i, j) = AT(work, i, j);
      AT(e, i, i) += 1;
    }
  }
  while (squarings-- > 0) {         // left: depend on each other through work->data
    for (size_t i = 0; i < n; i++)  // => gemm
      for (size_t j = 0; j < n; j++) AT(work, i, j) = 0;
    for (size_t i = 0; i < n; i++)  // => gemm
      for (size_t k = 0; k < n; k++)
        for (size_t j = 0; j < n; j++) AT(work, i, j) += AT(e, i, k) * AT(e, k, j);
    for (size_t i = 0; i < n; i++)  // => gemm
      for (size_t j = 0; j < n; j++) AT(e, i, j) = AT(work, i, j);
  }
}

int main(void) {
  enum { SIZE = 50, STRIDE = 53 };
  double *data = (double *)calloc(3 * SIZE * STRIDE, sizeof(double));
  matrix a = {SIZE, STRIDE, data}, e = a, work = a;
  e.data += SIZE * STRIDE;
  work.data += 2 * SIZE * STRIDE;
  for (int i = 0; i < SIZE * STRIDE; i++) data[i] = sin(i * i) / 4;
  exponential(&a, &e, &work, 4);
  for (int i = 0; i < SIZE; i++) printf("%.12e\n", AT(&e, i, 7 * i % SIZE));
  free(data);
  return 0;
}
