// The loops that touch entries themselves, for each type.
#ifndef DXT_ENTRIES_H
#define DXT_ENTRIES_H

#include <math.h>

#include "dxt_internal.h"

// A number of any element type.
typedef union {
  double _Complex z;
  float _Complex c;
  double d;
  float s;
} dxt_number;

static inline bool dxt_is_single(dxt_type type) {
  return type == DXT_FLOAT || type == DXT_COMPLEX_FLOAT;
}

// The larger of a number's two parts.
static inline double dxt_magnitude(dxt_scalar x) {
  const double re = fabs(__real__ x), im = fabs(__imag__ x);
  return re < im ? im : re;
}

// Whether a number is far from both ends of its type's range.
static inline bool dxt_is_moderate(dxt_type type, dxt_scalar x) {
  const double most = dxt_is_single(type) ? 0x1p32 : 0x1p128, size = dxt_magnitude(x);
  return isless(size, most) && isgreater(size, 1 / most);
}

// Which of the kernels' sums of products may be wrong, and so are formed again one by one.
typedef enum {
  DXT_UNGUARDED,
  // Those that are not finite. A triangle's zeros may have met an Inf or NaN, or a small alpha may
  // bring back what has overflowed.
  DXT_GUARD_OVERFLOW,
  // And those that are tiny, since a huge alpha brings back what has underflowed.
  DXT_GUARD_UNDERFLOW
} dxt_guard;

// C := beta * C + alpha * A * B on a column of tiles. C lies by columns, and so does A, within
// each panel if it is packed. Steps are in entries.
typedef struct {
  dxt_int m, n, depth;
  const dxt_number *alpha, *beta;
  void *a, *b, *c;
  dxt_int a_row_step, a_step, b_row_step, b_column_step, c_step;
  dxt_int diagonal;  // the row in which it meets the first column of C
  bool a_by_rows;    // unless this is set, for an A that is not packed and a B that lies by columns
  bool conjugate_a, conjugate_b;
  dxt_shape a_shape, b_shape;  // a triangular factor starts or ends with its corner
  dxt_shape c_shape;
  dxt_guard guard;
} dxt_tile;

typedef struct {
  dxt_int size;  // of an entry, in bytes
  dxt_number zero, one, minus_one;
  dxt_number (*number)(dxt_scalar value);
  void (*scale)(dxt_scalar beta, dxt_matrix C, dxt_shape shape, dxt_range columns);
  void (*axpy)(dxt_scalar alpha, dxt_matrix X, dxt_matrix Y, dxt_shape shape, dxt_range columns);
  void (*axpy_full)(dxt_scalar alpha, dxt_matrix X, dxt_shape shape, dxt_matrix Y,
                    dxt_range columns);
  void (*scale_rows)(dxt_matrix D, dxt_matrix B);
  void (*conjugate)(void *entries, dxt_int count);
  // The entries that a shape stores, from one view into another.
  void (*copy)(const dxt_matrix *from, dxt_shape shape, const dxt_matrix *to);
  void (*pack_corner)(const dxt_matrix *A, dxt_shape shape, bool invert, dxt_int width, void *to);
  bool (*all_finite)(const void *entries, dxt_int m, dxt_int n, dxt_int ld);
  void (*merge)(const dxt_tile *tile, const void *sums, dxt_int mr);
  bool (*divides)(const dxt_matrix *T, dxt_int width, bool forward);
  void (*solve)(const dxt_matrix *tile, const void *corner, dxt_int width, bool forward);
  void (*swap_rows)(dxt_matrix P, bool backward, const dxt_matrix *A, dxt_range columns);
} dxt_entries;

extern const dxt_entries *const dxt_entries_for[4];

#endif
