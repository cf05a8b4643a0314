#include <stdio.h>

#include "version.h"

#define FILL fill_float
#define TYPE float
#include "fill.h"
#define FILL fill_double
#define TYPE double
#include "fill.h"

enum { N = 300 };

void heat_step(double *next, const double *last);
void waves_step(int n, double *x);
void product_float(int n, const float *a, const float *b, float *c);
void product_double(int n, const double *a, const double *b, double *c);

static double x[N * N], y[N * N];
static float u[N * N], v[N * N];

static void print(const void *data, size_t bytes) {
  unsigned hash = 0;
  for (size_t i = 0; i < bytes; i++) hash = 31 * hash + ((const unsigned char *)data)[i];
  printf("%x\n", hash);
}

int main(void) {
  printf("%s %s %d\n", TITLE, VERSION, __LINE__);
  fill_float(N * N, u);
  fill_double(N * N, x);
  product_float(N, u, u, v);
  print(v, sizeof v);
  product_double(N, x, x, y);
  print(y, sizeof y);
  heat_step(y, x);
  print(y, sizeof y);
  waves_step(N * N, y);
  print(y, sizeof y);
  return 0;
}
