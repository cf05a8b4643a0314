// The kernels of one instruction set and element type. dxter generates them from the rules in its
// knowledge-bases/microkernels, into files such as dxt_avx2_d.c.
#ifndef DXT_MICROKERNELS_H
#define DXT_MICROKERNELS_H

#include "dxt_entries.h"

// What is done to a diagonal block.
typedef enum {
  DXT_CHOL,
  DXT_CHOL_UPPER,
  DXT_TRIINV,
  DXT_TRIINV_UPPER,
  DXT_TRTRMM,
  DXT_TWO_SIDED_TRMM,
  DXT_TWO_SIDED_TRSM
} dxt_operation;

// The kernel of a seed leaf-NAME, which takes that seed's operands.
typedef struct {
  const char *name;
  void (*run)(const dxt_matrix *matrices, const dxt_scalar *scalars);
} dxt_leaf_kernel;

typedef struct {
  const dxt_leaf_kernel *kernels;  // in the order of their names
  size_t count;
} dxt_leaves;

typedef struct {
  dxt_int vector_bytes;
  dxt_int mr, nr;  // the size of a tile, and so the widths of the panels of A and of B
  // These two heed no shape or guard, and do not conjugate A. The first takes a column of whole
  // tiles from panels.
  void (*multiply_panels)(const dxt_tile *tile);
  // Any others.
  void (*multiply)(const dxt_tile *tile);
  // The same with sums in place of A * B, on a part of the tile: a rectangle, or one triangle of a
  // square. The columns of the sums are as long as the tile's.
  void (*update)(const dxt_tile *tile, dxt_shape shape, dxt_int m, dxt_int n, const void *sums,
                 void *c);
  // X := (beta * X - A * B) * inv(corner) on one whole tile, which goes to the packed C too. The
  // corner's diagonal is inverted.
  void (*solve)(const dxt_tile *tile, const void *corner, bool forward, const dxt_matrix *X);
  // The rows of A into panels of mr or of nr.
  void (*pack)(const dxt_matrix *A, const dxt_matrix *panels);
  // These two return 0, or the position from 1 of the first bad pivot. A and T are triangles, and
  // lower unless the operation says otherwise. The two-sided ones have at most DXT_LEAF rows.
  dxt_int (*diagonal)(dxt_operation operation, const dxt_matrix *A, const dxt_matrix *T, bool unit);
  // Pivots count from 1. Without them A is square.
  dxt_int (*lu)(const dxt_matrix *A, int *pivots);
} dxt_microkernels;

// Asks for the lines of a tile, unless `ld` is 0.
static inline __attribute__((always_inline)) void dxt_fetch(const void *tile, long m, long n,
                                                            long ld, long size) {
  if (ld == 0) return;
  const char *column = tile;
#pragma GCC unroll 8
  for (long j = 0; j < n; j++, column += ld * size) {
#pragma GCC unroll 4
    for (long at = 0; at < m * size; at += 64) __builtin_prefetch(column + at);
    __builtin_prefetch(column + m * size - 1);
  }
}

// Each is null if the processor lacks those instructions.
#define DXT_DECLARE(set)                       \
  const dxt_microkernels *dxt_##set##_s(void); \
  const dxt_microkernels *dxt_##set##_d(void); \
  const dxt_microkernels *dxt_##set##_c(void); \
  const dxt_microkernels *dxt_##set##_z(void);
DXT_INSTRUCTION_SETS(DXT_DECLARE)

// Those for this processor, by type. They are there once dxt_geometry_of has been called.
extern const dxt_microkernels *dxt_kernels_for[4];
extern dxt_geometry dxt_geometries[4];
extern size_t dxt_chosen_set;  // their place in DXT_INSTRUCTION_SETS

// Where the rows of A go, in panels of this width. Their step across panels is valid at multiples
// of the width, so dxt_block splits them at whole tiles like any other matrix.
dxt_matrix dxt_panels(dxt_matrix A, dxt_int width, void *buffer);

static inline void dxt_pack_panels(dxt_matrix A, dxt_matrix panels) {
  dxt_kernels_for[A.type]->pack(&A, &panels);
}

#endif
