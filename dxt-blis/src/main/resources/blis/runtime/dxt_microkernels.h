// The runtime's own microkernels, for processors with AVX2 or AVX-512. BLIS runs plain C on those
// that it does not know, and on the others has few vector kernels for solves and unpacked operands.
#ifndef DXT_MICROKERNELS_H
#define DXT_MICROKERNELS_H

#include "dxt_entries.h"

typedef struct {
  dxt_int mr, nr;  // the size of a tile
  dxt_int mc;      // the rows of a block of A that suits the second-level cache
  // Returns the rows that it has updated. It stops at a guarded tile whose sums are not all finite.
  dxt_int (*multiply)(const dxt_tile *tile);
  // X := alpha * X * inv(T) on the rows of one panel, which gets the result too. All of T's
  // diagonal must be inverted.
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
