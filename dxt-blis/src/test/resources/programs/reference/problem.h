// A call of one routine, with its operands in double precision and before their scaling.
#pragma once

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef double complex number;
typedef void routine();

enum { MOST = 460, MOST_ARGUMENTS = 16 };
typedef enum { SCALED, CANCELLING, POISONED } kind;

// Entry (i, j) is multiplied by 2 to the power of rows[i] + columns[j] + shift.
typedef struct {
  const int *rows, *columns;
  int shift;
} scaling;

// A scalar is a matrix too.
typedef struct {
  int m, n;
  number *entries;
  scaling scaling;
  char stored;  // 'L', 'U', or 0 for all
  bool unit, hermitian, real;
  bool conjugated;  // whether we get the conjugate, and the option 'R'
} matrix;

typedef struct {
  char letter;
  int integer;
  matrix *matrix;  // and its leading dimension, if `integer` is set
  bool pivots, info;
} argument;

// The problem at hand.
static struct problem {
  uint64_t random;
  char type;
  kind kind;
  bool is_complex, is_single;
  int m, n, k;
  char name[16];
  argument arguments[MOST_ARGUMENTS];
  int count;
  matrix matrices[8], *output;
  int matrix_count;
  scaling result;
  bool inexact;  // even on integers
} p;

static void *ours, *blas, *lapack;

// Exponents for rows and columns, their opposites, and none.
static int r[MOST], d[MOST], c[MOST], minus_r[MOST], minus_d[MOST];
static const int none[MOST];

static number *at(const matrix *A, int i, int j) { return A->entries + i + j * A->m; }

static bool is_stored(const matrix *A, int i, int j) {
  return i == j ? !A->unit : A->stored != (i > j ? 'U' : 'L');
}

static bool is(const char *name) { return strncmp(p.name + 1, name, strlen(name)) == 0; }

static int exponent(scaling s, int i, int j) { return s.rows[i] + s.columns[j] + s.shift; }
