// Seeded operands.
#pragma once

#include <dlfcn.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "problem.h"

static int below(int bound) {
  p.random = p.random * 6364136223846793005u + 1442695040888963407u;
  return (int)((p.random >> 33) % (unsigned)bound);
}

static char one_of(const char *letters) { return letters[below((int)strlen(letters))]; }

// Few bits, so that scaling it to a subnormal number is exact. No zero, which the reference skips.
static double part(void) {
  return p.kind == CANCELLING ? below(5) - 2 : (2 * below(64) - 63) / 64.0;
}

static number sample(void) {
  const double real = part();
  return CMPLX(real, p.is_complex ? part() : 0);
}

// An exponent that takes a number near 1 to an end of the range, or more than half of the way.
static int extreme(void) {
  const int most = p.is_single ? FLT_MAX_EXP : DBL_MAX_EXP;
  const int choices[] = {-most - 2, most - 1, -most * 3 / 5, most * 3 / 5, -most / 2, most / 2 - 1};
  return choices[below(6)];
}

static int shift(void) { return p.kind == SCALED && below(3) == 0 ? extreme() : 0; }

static void draw_exponents(int *exponents, int *opposites, int count) {
  memset(exponents, 0, sizeof none);
  for (int spikes = below(2) * (1 + below(3)); spikes > 0; spikes--)
    exponents[below(count)] = extreme();
  for (int i = 0; opposites != NULL && i < MOST; i++) opposites[i] = -exponents[i];
}

static matrix *general(int m, int n, scaling scaling) {
  matrix *const A = &p.matrices[p.matrix_count++];
  *A = (matrix){.m = m, .n = n, .entries = malloc(sizeof(number) * m * n), .scaling = scaling};
  for (int i = 0; i < m * n; i++) A->entries[i] = sample();
  return A;
}

static matrix *scalar(bool real, bool zero, int shift) {
  matrix *const x = general(1, 1, (scaling){none, none, shift});
  const number choices[] = {1, -1, 0.5, 2, p.is_complex && !real ? 0.5 - 0.25 * I : -0.25, 0};
  *x->entries = choices[below(zero ? 6 : 5)];
  x->real = real;
  return x;
}

static matrix *half(int n, char stored, bool hermitian, scaling scaling) {
  matrix *const A = general(n, n, scaling);
  A->stored = stored;
  A->hermitian = hermitian;
  for (int i = 0; hermitian && i < n; i++) *at(A, i, i) = creal(*at(A, i, i));
  return A;
}

// Well conditioned, or else of integers with powers of two on the diagonal. The other side is zero.
static matrix *triangle(int n, char stored, bool unit, bool real_diagonal, scaling scaling) {
  matrix *const A = half(n, stored, false, scaling);
  const bool integers = p.kind == CANCELLING && !p.inexact;
  const double small = integers ? 1 : ldexp(1, -ilogb(n) - 1);
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) *at(A, i, j) *= is_stored(A, i, j) ? small : 0;
    const number wobble = real_diagonal ? part() : sample();
    *at(A, j, j) = unit ? 1 : p.kind == CANCELLING ? 1 << below(2) : 1.5 + wobble / 4;
  }
  A->unit = unit;
  return A;
}

// C := op(A) * op(B), which may overwrite one of them.
static void multiply(matrix *C, const char *options, const matrix *A, const matrix *B) {
  number *const product = malloc(sizeof(number) * C->m * C->n);
  ((routine *)dlsym(blas, "zgemm_"))(
      options, options + 1, &C->m, &C->n, options[0] == 'N' ? &A->n : &A->m, &(number){1},
      A->entries, &A->m, B->entries, &B->m, &(number){0}, product, &C->m, 1L, 1L);
  free(C->entries);
  C->entries = product;
}

static scaling turned(scaling s, bool turn) {
  return turn ? (scaling){s.columns, s.rows, s.shift} : s;
}

// Stores A so that the option gives it back.
static matrix *oriented(matrix *A, char option) {
  A->conjugated = option == 'R';
  if (option == 'N' || option == 'R') return A;
  const matrix given = *A;
  A->m = given.n;
  A->n = given.m;
  A->entries = malloc(sizeof(number) * A->m * A->n);
  A->scaling = turned(given.scaling, true);
  A->stored = given.stored == 'L' ? 'U' : given.stored == 'U' ? 'L' : 0;
  for (int j = 0; j < A->n; j++) {
    for (int i = 0; i < A->m; i++)
      *at(A, i, j) = option == 'C' ? conj(*at(&given, j, i)) : *at(&given, j, i);
  }
  free(given.entries);
  return A;
}

static void poison(void) {
  const argument *x;
  do x = &p.arguments[below(p.count)];
  while (x->matrix == NULL || !x->integer);
  const matrix *const A = x->matrix;
  const int j = below(A->n), i = below(4) == 0 && j < A->m ? j : below(A->m);
  const double values[] = {INFINITY, -INFINITY, NAN};
  const bool imaginary = p.is_complex && i != j && below(2);
  double *const entry = (double *)(is_stored(A, i, j) ? at(A, i, j) : at(A, j, i));
  entry[imaginary] = values[below(3)];
}
