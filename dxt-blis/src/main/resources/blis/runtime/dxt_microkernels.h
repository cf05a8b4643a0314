// The runtime's own microkernels, for processors with AVX2 or AVX-512. BLIS runs plain C on those
// that it does not know, and on the others has few vector kernels for solves and unpacked operands.
#ifndef DXT_MICROKERNELS_H
#define DXT_MICROKERNELS_H

#include "dxt_entries.h"

// C := beta * C + alpha * A * B on at most one tile, or on a column of whole ones. A and C lie by
// columns. Steps are in bytes.
typedef struct {
  dxt_int m, n, depth;
  const dxt_number *alpha, *beta;
  char *a, *b, *c;
  const char *ahead;  // the panel of B that comes next
  dxt_int a_row_step, a_step, b_row_step, b_column_step, c_step;
  bool conjugate_b;
  dxt_shape c_shape;
  dxt_int diagonal;  // the row in which it meets the first column
} dxt_tile;

typedef struct {
  dxt_int mr, nr;  // the size of a tile
  dxt_int mc;      // the rows of a block of A that suits the second-level cache
  void (*multiply)(const dxt_tile *tile);
  // X := alpha * X * inv(T) on the rows of one panel, which gets the result too.
  void (*solve)(const dxt_number *alpha, const dxt_matrix *T, bool forward, char *panel,
                const dxt_matrix *X);
  // The rows of A into panels that lie `step` bytes apart, filled up with zeros to this length.
  void (*pack)(const dxt_matrix *A, dxt_int width, dxt_int length, char *panels, dxt_int step);
  // The part of such a panel that lies on the diagonal of a matrix, but for the diagonal itself.
  void (*pack_corner)(const dxt_matrix *A, dxt_shape shape, dxt_int width, char *corner);
  dxt_eliminator eliminate;
} dxt_microkernels;

// Null if the processor lacks those instructions.
const dxt_microkernels *dxt_avx512(dxt_type type);
const dxt_microkernels *dxt_avx2(dxt_type type);

#endif
