// What the entry points that dxter prints from `export` declarations can do with their arguments.
#ifndef DXT_EXPORTS_H
#define DXT_EXPORTS_H

#include <float.h>
#include <limits.h>

#include "drivers.h"

static inline dxt_int max(dxt_int a, dxt_int b) { return dxt_max(a, b); }

static inline dxt_int min(dxt_int a, dxt_int b) { return dxt_min(a, b); }

static inline char letter(const void *address) {
  return (char)(*(const char *)address & ~('a' - 'A'));
}

static inline dxt_scalar scalar(dxt_call call, const void *address, bool real) {
  const bool single = dxt_is_single(call.type);
  if (real || call.type < DXT_COMPLEX_FLOAT)
    return single ? *(const float *)address : *(const double *)address;
  return single ? *(const float _Complex *)address : *(const double _Complex *)address;
}

// A block as a matrix of its own. One that does not lie within A is such that routines refuse it.
static inline dxt_matrix part(dxt_matrix A, dxt_int top, dxt_int left, dxt_int rows,
                              dxt_int columns) {
  const bool within = top >= 0 && left >= 0 && top + rows <= A.rows && left + columns <= A.columns;
  const void *const corner = within && rows > 0 && columns > 0 ? dxt_at(A, top, left) : A.data;
  return dxt_view(A.type, corner, within ? rows : -1, columns, A.column_step);
}

// A result of 0 or more goes to `info` alone. Any other is the negated position of a bad argument.
static inline void finish(dxt_call call, const char *name, int result, void *info) {
  if (info != NULL && call.wide) *(int64_t *)info = result;
  if (info != NULL && !call.wide) *(int32_t *)info = result;
  if (result < 0) dxt_refuse(call, name, -result);
}

// The answer to a workspace query, which must not be rounded down.
static inline int tell_workspace(dxt_call call, void *work, dxt_int size) {
  memset(work, 0, (size_t)dxt_sizeof(call.type));
  if (dxt_is_single(call.type)) {
    const float near = (float)size;
    *(float *)work = (double)near < (double)size ? near * (1 + FLT_EPSILON) : near;
  } else {
    *(double *)work = (double)size;
  }
  return 0;
}

// The distance from 1 to the next number of a routine's type, and the least normal one.
static inline double epsilon(dxt_call call) {
  return dxt_is_single(call.type) ? FLT_EPSILON : DBL_EPSILON;
}

static inline double tiny(dxt_call call) { return dxt_is_single(call.type) ? FLT_MIN : DBL_MIN; }

// A matrix of one entry, which starts as zero.
#define LOCAL(call) dxt_view((call).type, &(dxt_number){0}, 1, 1, 1)

static inline double value(dxt_matrix A) { return __real__ dxt_diagonal_entry(A, 0); }

static inline dxt_matrix conjugate(dxt_matrix A) { return dxt_adjoint(dxt_transpose(A)); }

// ---- Pivots, which the routines take in 32 bits ----

// Those that a routine has written lie in the front half of the caller's wide array.
static inline void return_new_pivots(dxt_call call, dxt_matrix P) {
  for (dxt_int i = P.rows - 1; call.wide && i >= 0; i--) {
    int32_t narrow;
    memcpy(&narrow, P.data + i * 4, sizeof narrow);
    memcpy(P.data + i * 8, &(int64_t){narrow}, 8);
  }
}

// Those that it only reads may be another thread's too, so wide ones are copied.
static inline dxt_matrix given_pivots(dxt_call call, void *array, dxt_int count) {
  if (!call.wide) return dxt_pivots(array, count);
  int *const copy = malloc(sizeof *copy * (size_t)(count + 1));
  if (copy == NULL) ran(DXT_NO_MEMORY);
  for (dxt_int i = 0; i < count; i++) copy[i] = (int)((const int64_t *)array)[i];
  return dxt_pivots(copy, count);
}

static inline void return_given_pivots(dxt_call call, dxt_matrix P) {
  if (call.wide) free(P.data);
}

// ---- The steps that are no seeds ----

// LAPACK inverts nothing that has a zero on its diagonal. Returns the first one's position, or 0.
static inline int nonsingular(dxt_diag diag, const dxt_matrix *A) {
  for (dxt_int i = 0; diag != DXT_UNIT && i < dxt_min(A->rows, A->columns); i++) {
    if (dxt_diagonal_entry(*A, i) == 0) return (int)i + 1;
  }
  return 0;
}

// The diagonal of A, as far as the column D reaches.
static inline int copy_diagonal(const dxt_matrix *A, const dxt_matrix *D) {
  for (dxt_int i = 0; i < dxt_min(D->rows, dxt_min(A->rows, A->columns)); i++)
    memcpy(dxt_at(*D, i, 0), dxt_at(*A, i, i), (size_t)dxt_sizeof(A->type));
  return 0;
}

// The same from one row to another.
static inline int copy_entries(const dxt_matrix *X, const dxt_matrix *Y) {
  const dxt_int size = dxt_sizeof(X->type), count = dxt_min(X->columns, Y->columns);
  if (X->column_step == 1 && Y->column_step == 1 && count > 8) {
    memmove(Y->data, X->data, (size_t)(count * size));
  } else {
    move_entries(Y->data, Y->column_step * size, X->data, X->column_step * size, count, size);
  }
  return 0;
}

// Makes an entry the routine's `info`, and so ends it unless that is 0.
static inline int report(const dxt_matrix *A) { return (int)value(*A); }

// Sets the first entry, if there is one.
static inline int assign(dxt_scalar x, const dxt_matrix *A) {
  const dxt_number number = dxt_entries_for[A->type]->number(x);
  if (A->rows > 0 && A->columns > 0) memcpy(A->data, &number, (size_t)dxt_sizeof(A->type));
  return 0;
}

// Clears the imaginary parts of a diagonal.
static inline int real_diagonal(const dxt_matrix *A) {
  const dxt_int half = dxt_sizeof(A->type) / 2;
  for (dxt_int i = 0; A->type >= DXT_COMPLEX_FLOAT && i < dxt_min(A->rows, A->columns); i++)
    memset(dxt_at(*A, i, i) + half, 0, (size_t)half);
  return 0;
}

#endif
