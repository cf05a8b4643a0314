// The microkernels, for any instruction set. A tile is HIGH vectors of BYTES high and WIDE real
// numbers wide. If it FETCHES_A, its inner loop asks for A ahead of its use.
#include <string.h>

// The parts come in this order, and after dxt_vectors.h.
#include "dxt_tiles_multiply.h"
#include "dxt_tiles_pack.h"
#include "dxt_tiles_pivot.h"
#include "dxt_tiles_solve.h"

#define KERNELS(x, type, real, parts)                                                        \
  TARGET static dxt_int x##_multiply(const dxt_tile *t) { return multiply(type, t); }        \
  TARGET static void x##_solve(const dxt_number *alpha, const dxt_matrix *T, bool forward,   \
                               char *panel, const dxt_matrix *X) {                           \
    solve(type, alpha, *T, forward, panel, *X);                                              \
  }                                                                                          \
  TARGET static void x##_pack(const dxt_matrix *A, dxt_int width, dxt_int length, char *to,  \
                              dxt_int step) {                                                \
    width == columns(type) ? pack(type, *A, columns(type), length, to, step)                 \
                           : pack(type, *A, rows(type), length, to, step);                   \
  }                                                                                          \
  TARGET static void x##_pack_corner(const dxt_matrix *A, dxt_shape shape, dxt_int width,    \
                                     char *to) {                                             \
    width == columns(type) ? pack_corner(type, A, shape, columns(type), to)                  \
                           : pack_corner(type, A, shape, rows(type), to);                    \
  }                                                                                          \
  TARGET static dxt_int x##_eliminate(const dxt_matrix *A, dxt_int j, const void *factors) { \
    return eliminate(type, A, j, factors);                                                   \
  }                                                                                          \
  static const dxt_microkernels x = {HIGH * BYTES / (real * parts),                          \
                                     WIDE / parts,                                           \
                                     MC(real * parts),                                       \
                                     x##_multiply,                                           \
                                     x##_solve,                                              \
                                     x##_pack,                                               \
                                     x##_pack_corner,                                        \
                                     x##_eliminate};

KERNELS(s, DXT_FLOAT, 4, 1)
KERNELS(d, DXT_DOUBLE, 8, 1)
KERNELS(c, DXT_COMPLEX_FLOAT, 4, 2)
KERNELS(z, DXT_COMPLEX_DOUBLE, 8, 2)

static const dxt_microkernels *const kernels[] = {&s, &d, &c, &z};
