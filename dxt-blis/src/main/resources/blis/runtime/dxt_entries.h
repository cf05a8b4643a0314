// The loops that touch entries themselves, for each type.
#ifndef DXT_ENTRIES_H
#define DXT_ENTRIES_H

#include "dxt_internal.h"

// A number of any element type.
typedef union {
  double _Complex z;
  float _Complex c;
  double d;
  float s;
} dxt_number;

enum { DXT_STACK_HEIGHT = sizeof(dxt_stack) / sizeof(dxt_matrix) };

// Adds to column j, from row j down, the earlier columns times their factors. Returns the first of
// those rows whose entry is then largest, which a NaN never is.
typedef dxt_int (*dxt_eliminator)(const dxt_stack *A, dxt_int j, const void *factors);

typedef struct {
  dxt_number (*number)(dxt_scalar value);
  void (*scale)(dxt_scalar beta, dxt_matrix C, dxt_shape shape, dxt_range columns);
  void (*axpy)(dxt_scalar alpha, dxt_matrix X, dxt_matrix Y, dxt_shape shape, dxt_range columns);
  void (*axpy_full)(dxt_scalar alpha, dxt_matrix X, dxt_shape shape, dxt_matrix Y,
                    dxt_range columns);
  void (*scale_rows)(dxt_matrix D, dxt_matrix B);
  void (*conjugate)(void *entries, dxt_int count);
  void (*pack)(dxt_matrix A, dxt_int width, dxt_int length, void *panel, dxt_int ld);
  void (*pack_corner)(const dxt_matrix *A, dxt_shape shape, dxt_int width, void *panel, dxt_int ld);
  void (*pack_diagonal)(const dxt_matrix *A, dxt_shape shape, bool invert, dxt_int width,
                        void *panel, dxt_int ld);
  void (*merge)(const void *tile, dxt_int tile_ld, dxt_number beta, void *c, dxt_int m, dxt_int n,
                dxt_int ld, dxt_shape shape, dxt_int diagonal);
  void (*solve)(void *tile, dxt_int ld, const void *corner, dxt_int corner_ld, bool forward,
                const dxt_matrix *X);
  // Those that return a number return 0, or the position from 1 of the first bad pivot.
  dxt_int (*chol)(dxt_matrix A);
  dxt_int (*triinv)(dxt_matrix A, dxt_shape shape);
  void (*trtrmm)(dxt_matrix A);
  void (*two_sided)(bool solve, dxt_matrix L, dxt_shape shape, dxt_matrix A);
  dxt_eliminator eliminate;
  dxt_int (*lu)(dxt_eliminator eliminate, const dxt_stack *A, int *pivots, dxt_int first);
  void (*swap_rows)(dxt_matrix P, const dxt_stack *A, dxt_range columns);
} dxt_entries;

extern const dxt_entries *const dxt_entries_for[4];

#endif
