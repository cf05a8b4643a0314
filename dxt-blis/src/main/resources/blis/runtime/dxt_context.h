// The kernels for this processor: the runtime's own, or those that BLIS picks, behind one interface
// for its versions 0.9 and 2.0.
#ifndef DXT_CONTEXT_H
#define DXT_CONTEXT_H

// BLIS's header is not written for -Wextra, and must come first.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <blis.h>
#pragma GCC diagnostic pop

#include "dxt_microkernels.h"

#ifdef BLIS_VERSION_MAJOR
typedef packm_cxk_ker_ft dxt_pack_kernel;
typedef gemm_ukr_ft dxt_gemm_microkernel;
typedef gemmtrsm_ukr_ft dxt_solve_microkernel;
#else
typedef packm_cxk_ker_vft dxt_pack_kernel;
typedef gemm_ukr_vft dxt_gemm_microkernel;
typedef gemmtrsm_ukr_vft dxt_solve_microkernel;
#endif

typedef void (*dxt_strip_kernel)(conj_t, conj_t, dim_t, dim_t, dim_t, void *, void *, inc_t, inc_t,
                                 void *, inc_t, inc_t, void *, void *, inc_t, inc_t, auxinfo_t *,
                                 cntx_t *);

typedef struct {
  dxt_int width, ld;
  dxt_pack_kernel pack;  // null for complex data, and if BLIS has none for this width
} dxt_panel_form;

typedef struct {
  const dxt_entries *entries;
  dxt_panel_form a, b;
  dxt_geometry geometry;
  dxt_number zero, one, minus_one;
  const dxt_microkernels *own;  // if there are any, BLIS's below are not set
  cntx_t *context;
  // Our matrices are stored by columns. A microkernel that prefers rows gets the transposed
  // product, so that its A is our B and its MR our nr.
  bool transposed;
  dxt_gemm_microkernel gemm;
  // These are null where they do not fit our panels.
  dxt_solve_microkernel solve_forward, solve_backward;
  dxt_strip_kernel strip[2];  // for a B stored by rows, and by columns
  dxt_int strip_tile;         // the columns that those take in one step
  bool ragged_strips;         // whether they are safe on fewer rows than a panel's
} dxt_kernels;

// By type. They are there once dxt_geometry_of has been called.
extern dxt_kernels dxt_kernels_for[4];

// C := beta * C + alpha * a * b on one tile of m x n entries, whose columns lie ld apart.
static inline void dxt_blis_multiply(dxt_kernels *k, dxt_int m, dxt_int n, dxt_int depth,
                                     void *alpha, char *a, char *b, void *beta, char *c,
                                     dxt_int ld) {
  auxinfo_t next = {.a_next = k->transposed ? b : a, .b_next = k->transposed ? a : b};
  if (k->transposed) {
    k->gemm(n, m, depth, alpha, b, a, beta, c, ld, 1, &next, k->context);
  } else {
    k->gemm(m, n, depth, alpha, a, b, beta, c, 1, ld, &next, k->context);
  }
}

// The same update as a microkernel makes, by way of sums that are checked as the guard asks.
void dxt_multiply_apart(dxt_kernels *k, const dxt_tile *tile);

// One panel from the rows of A, filled up with zeros to its width and to this length.
void dxt_pack_panel(dxt_matrix A, dxt_panel_form form, dxt_int length, char *panel);
// Where the rows of A go, in panels of this form.
dxt_matrix dxt_panels(dxt_matrix A, dxt_panel_form form, void *buffer);
// Packs all the rows of A into those panels.
void dxt_pack_panels(dxt_matrix A, dxt_panel_form form, dxt_int length, dxt_matrix P);

#endif
