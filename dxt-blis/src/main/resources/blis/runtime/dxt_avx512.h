// The runtime's own microkernels, for processors with AVX-512. BLIS runs plain C on those that it
// does not know, and on the others has few kernels of that width.
#ifndef DXT_AVX512_H
#define DXT_AVX512_H

#include "dxt_entries.h"

// A tile is three vectors high, and eight real or four complex numbers wide.
enum { DXT_VECTOR_BYTES = 64, DXT_TILE_VECTORS = 3, DXT_TILE_REALS = 8, DXT_AHEAD_BYTES = 16 };

// C := beta * C + alpha * A * B on at most one tile. A and C lie by columns. Steps are in bytes.
typedef struct {
  dxt_int m, n, depth;
  const dxt_number *alpha, *beta;
  char *a, *b, *c;
  const char *ahead;  // what a later tile will read: DXT_AHEAD_BYTES for each step of the depth
  dxt_int a_step, b_row_step, b_column_step, c_step;
  bool conjugate_b;
  dxt_shape c_shape;
  dxt_int diagonal;  // the row in which it meets the first column
} dxt_tile;

typedef struct {
  void (*multiply)(const dxt_tile *tile);
  // X := (beta * X - A * B) * inv(corner), of packed A, B and corner. It goes to the packed C too.
  void (*solve)(const dxt_tile *tile, const char *corner, bool forward, const dxt_matrix *X);
  // The rows of A into panels that lie `step` bytes apart, filled up with zeros to this length.
  void (*pack)(const dxt_matrix *A, dxt_int width, dxt_int length, char *panels, dxt_int step);
} dxt_microkernels;

// Null if the processor lacks AVX-512.
const dxt_microkernels *dxt_avx512(dxt_type type);

#endif
