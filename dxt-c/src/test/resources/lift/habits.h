// What the cases of products.c and impostors.c share: a matrix type, and small functions.
#include <assert.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"

#define FOR(i, n) for (int i = 0; i < (n); i++)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define BLOCK 8

typedef struct {
  int rows, columns;
  T *data;
} matrix;

static inline int at(int i, int j, int n) { return i * n + j; }

static inline T get(const matrix *p, int i, int j) { return p->data[at(i, j, p->columns)]; }

static inline void set(matrix *p, int i, int j, T value) { p->data[i * p->columns + j] = value; }

static inline T *entry(matrix of, int i, int j) {
  assert(i >= 0 && i < of.rows);
  assert(j < of.columns);
  return &of.data[i * of.columns + j];
}

static inline T inner(int n, const T *x, const T *y) {
  T s = 0;
  for (int i = 0; i < n; i++) s += x[i] * y[i];
  return s;
}

static inline void add_multiple(int n, T factor, const T *x, T *y) {
  while (n--) *y++ += factor * *x++;
}

static inline T rectified(T value) {
  if (value < 0) return 0;
  return value;
}

static inline void apply(int m, int n, const T *a, const T *x, T *y) {
  FOR(i, m) y[i] = inner(n, a + i * n, x);
}
