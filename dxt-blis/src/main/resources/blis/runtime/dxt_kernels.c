// Packing and macrokernels, on the microkernels that BLIS picks for this processor.
//
// A packed matrix is a dxt_matrix whose step across panels is valid at multiples of the panel
// width, so dxt_block splits it at whole tiles like any other.

// BLIS's header is not written for -Wextra, and must come first.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <blis.h>
#pragma GCC diagnostic pop

#include <complex.h>
#include <math.h>
#include <pthread.h>

#include "dxt_internal.h"

#if defined(BLIS_VERSION_MAJOR) && BLIS_VERSION_MAJOR > 0
#error "this runtime is written for the kernel interface of BLIS 0.9"
#endif

typedef struct {
  void (*convert)(dxt_scalar, void *);
  void (*scale)(dxt_scalar, dxt_matrix);
  void (*pack)(dxt_matrix, dxt_int, dxt_int, void *, dxt_int);
  void (*unpack)(const void *, dxt_int, dxt_matrix);
  void (*pack_corner)(dxt_matrix, bool, dxt_diag, dxt_int, void *, dxt_int);
  void (*add_lower)(const void *, dxt_int, dxt_int, dxt_matrix);
  void (*solve_tile)(void *, dxt_int, dxt_int, const void *, dxt_int, dxt_int);
  dxt_int (*chol)(dxt_matrix);
} typed;

#define T float
#define NAME(x) s_##x
#define CONJ(x) (x)
#define REAL(x) (x)
#include "dxt_typed.h"

#define T double
#define NAME(x) d_##x
#define CONJ(x) (x)
#define REAL(x) (x)
#include "dxt_typed.h"

#define T float _Complex
#define NAME(x) c_##x
#define CONJ(x) conjf(x)
#define REAL(x) crealf(x)
#include "dxt_typed.h"

#define T double _Complex
#define NAME(x) z_##x
#define CONJ(x) conj(x)
#define REAL(x) creal(x)
#include "dxt_typed.h"

// ---- What BLIS has for this processor ----

typedef struct {
  dxt_int width, ld;
  packm_cxk_ker_vft pack;
} panel_form;

typedef struct {
  const typed *typed;
  cntx_t *context;
  // Our matrices are stored by columns. A microkernel that prefers rows gets the transposed
  // product, so that its A is our B and its MR our nr.
  bool transposed;
  panel_form a, b;
  gemm_ukr_vft gemm;
  gemmtrsm_ukr_vft solve;  // null where it does not fit our panels
  dxt_geometry geometry;
  dcomplex zero, one, minus_one;
} kernels;

static kernels by_type[4];

static panel_form form(num_t dt, bszid_t size, cntx_t *context) {
  const dim_t width = bli_cntx_get_blksz_def_dt(dt, size, context);
  return (panel_form){width, bli_cntx_get_blksz_max_dt(dt, size, context),
                      (packm_cxk_ker_vft)bli_cntx_get_packm_ker_dt(dt, (l1mkr_t)width, context)};
}

static void find_kernels(void) {
  static const num_t types[] = {BLIS_FLOAT, BLIS_DOUBLE, BLIS_SCOMPLEX, BLIS_DCOMPLEX};
  static const typed *const loops[] = {&s_typed, &d_typed, &c_typed, &z_typed};
  bli_init();
  cntx_t *const context = bli_gks_query_cntx();
  for (int i = 0; i < 4; i++) {
    const num_t dt = types[i];
    kernels *const k = &by_type[i];
    k->typed = loops[i];
    k->context = context;
    k->transposed = bli_cntx_l3_nat_ukr_prefers_rows_dt(dt, BLIS_GEMM_UKR, context);
    k->a = form(dt, k->transposed ? BLIS_NR : BLIS_MR, context);
    k->b = form(dt, k->transposed ? BLIS_MR : BLIS_NR, context);
    k->gemm = (gemm_ukr_vft)bli_cntx_get_l3_nat_ukr_dt(dt, BLIS_GEMM_UKR, context);
#ifdef BLIS_ENABLE_TRSM_PREINVERSION
    if (k->transposed) {
      k->solve = (gemmtrsm_ukr_vft)bli_cntx_get_l3_nat_ukr_dt(dt, BLIS_GEMMTRSM_L_UKR, context);
    }
#endif
    dxt_int tile = k->a.width;
    while (tile % k->b.width != 0) tile += k->a.width;
    const bool padded = k->a.ld > k->a.width || k->b.ld > k->b.width;
    k->geometry = (dxt_geometry){tile,
                                 padded ? 2 : 1,
                                 {bli_cntx_get_blksz_def_dt(dt, BLIS_MC, context),
                                  bli_cntx_get_blksz_def_dt(dt, BLIS_KC, context),
                                  bli_cntx_get_blksz_def_dt(dt, BLIS_NC, context)}};
    k->typed->convert(1, &k->one);
    k->typed->convert(-1, &k->minus_one);
  }
}

dxt_geometry dxt_geometry_of(dxt_type type) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_kernels);
  return by_type[type].geometry;
}

static dcomplex scalar(const kernels *k, dxt_scalar value) {
  dcomplex converted;
  k->typed->convert(value, &converted);
  return converted;
}

// C := beta * C + alpha * a * b on one tile of m x n entries, whose columns lie ld apart.
static inline void multiply(kernels *k, dxt_int m, dxt_int n, dxt_int depth, void *alpha, char *a,
                            char *b, void *beta, char *c, dxt_int ld) {
  auxinfo_t next = {.a_next = k->transposed ? b : a, .b_next = k->transposed ? a : b};
  if (k->transposed) {
    k->gemm(n, m, depth, alpha, b, a, beta, c, ld, 1, &next, k->context);
  } else {
    k->gemm(m, n, depth, alpha, a, b, beta, c, 1, ld, &next, k->context);
  }
}

// A loop over panels, shared by a team. `first` is the index of the current panel's first row.
#define FOR_PANELS(first, team, extent, width)                                \
  for (dxt_sweep share = dxt_sweep_over(extent, dxt_round_up(extent, width)); \
       dxt_share(team, &share, width);)                                       \
    for (dxt_int first = share.current.begin; first < share.current.end; first += width)

static dxt_range span(dxt_int begin, dxt_int size, dxt_int extent) {
  return (dxt_range){begin, dxt_min(begin + size, extent)};
}

// ---- Packing ----

// Where the rows of A go, in panels of this form.
static dxt_matrix row_panels(dxt_matrix A, panel_form form, void *buffer) {
  const dxt_int length = dxt_round_up(A.columns, by_type[A.type].geometry.tile);
  return (dxt_matrix){A.type,  false, buffer, A.rows, A.columns, length / form.width * form.ld,
                      form.ld, A.top, A.left};
}

// One panel from the rows of A, filled up with zeros to its width and to this length.
static void pack_panel(dxt_matrix A, panel_form form, dxt_int length, char *panel) {
  kernels *const k = &by_type[A.type];
  if (form.pack == NULL) {
    k->typed->pack(A, form.width, length, panel, form.ld);
  } else if (A.columns > 0) {
    form.pack(A.conjugated ? BLIS_CONJUGATE : BLIS_NO_CONJUGATE, BLIS_PACKED_ROW_PANELS, A.rows,
              A.columns, length, &k->one, A.data, A.row_step, A.column_step, panel, form.ld,
              k->context);
  }
}

static dxt_matrix pack(dxt_team *team, dxt_matrix A, panel_form form, dxt_int length,
                       void *buffer) {
  const dxt_matrix P = row_panels(A, form, buffer);
  FOR_PANELS(i, team, A.rows, form.width) {
    pack_panel(dxt_rows(A, span(i, form.width, A.rows)), form, length, dxt_at(P, i, 0));
  }
  return P;
}

// A solve works on whole tiles, so row panels end in zeros up to the next.
dxt_matrix dxt_pack_rows(dxt_team *team, dxt_matrix A, void *buffer) {
  const kernels *k = &by_type[A.type];
  return pack(team, A, k->a, dxt_round_up(A.columns, k->b.width), buffer);
}

dxt_matrix dxt_pack_columns(dxt_team *team, dxt_matrix B, void *buffer) {
  return dxt_transpose(pack(team, dxt_transpose(B), by_type[B.type].b, B.rows, buffer));
}

// Of each column panel, only the corner and the side that is not zero are written.
static dxt_matrix pack_triangle(dxt_team *team, dxt_matrix A, bool lower, dxt_diag diag,
                                void *buffer) {
  const kernels *k = &by_type[A.type];
  const dxt_matrix P = dxt_transpose(row_panels(A, k->b, buffer));
  FOR_PANELS(j, team, A.columns, k->b.width) {
    const dxt_range corner = span(j, k->b.width, A.columns);
    const dxt_range side = lower ? (dxt_range){corner.end, A.rows} : (dxt_range){0, j};
    k->typed->pack_corner(dxt_block(A, corner, corner), lower, diag, k->b.width, dxt_at(P, j, j),
                          k->b.ld);
    pack_panel(dxt_transpose(dxt_block(A, side, corner)), k->b, side.end - side.begin,
               dxt_at(P, side.begin, j));
  }
  return P;
}

dxt_matrix dxt_pack_lower(dxt_team *team, dxt_matrix L, dxt_diag diag, void *buffer) {
  return pack_triangle(team, L, true, diag, buffer);
}

dxt_matrix dxt_pack_solver(dxt_team *team, dxt_matrix U, dxt_diag diag, void *buffer) {
  return pack_triangle(team, U, false, diag, buffer);
}

void dxt_unpack_rows(dxt_team *team, dxt_matrix P, dxt_matrix A) {
  const kernels *k = &by_type[A.type];
  FOR_PANELS(i, team, A.rows, k->a.width) {
    k->typed->unpack(dxt_at(P, i, 0), k->a.ld, dxt_rows(A, span(i, k->a.width, A.rows)));
  }
}

// ---- Computation ----

void dxt_scale(dxt_team *team, dxt_scalar beta, dxt_matrix C) {
  if (beta == 1 || C.rows == 0) return;
  for (dxt_sweep j = dxt_sweep_over(C.columns, C.columns); dxt_share(team, &j, 1);) {
    by_type[C.type].typed->scale(beta, dxt_columns(C, j.current));
  }
}

// In each macrokernel, one panel of B stays in the first-level cache while those of A stream by.
void dxt_gemm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                     dxt_matrix C) {
  kernels *const k = &by_type[C.type];
  const dxt_int mr = k->a.width, nr = k->b.width;
  dcomplex a = scalar(k, alpha), b = scalar(k, beta);
  FOR_PANELS(j, team, C.columns, nr) {
    for (dxt_int i = 0; i < C.rows; i += mr) {
      multiply(k, dxt_min(mr, C.rows - i), dxt_min(nr, C.columns - j), A.columns, &a,
               dxt_at(A, i, 0), dxt_at(B, 0, j), &b, dxt_at(C, i, j), C.column_step);
    }
  }
}

void dxt_gemmt_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_matrix C) {
  kernels *const k = &by_type[C.type];
  const dxt_int mr = k->a.width, nr = k->b.width;
  dcomplex a = scalar(k, alpha);
  _Alignas(BLIS_STACK_BUF_ALIGN_SIZE) char tile[BLIS_STACK_BUF_MAX_SIZE];
  FOR_PANELS(j, team, C.columns, nr) {
    for (dxt_int i = j / mr * mr; i < C.rows; i += mr) {
      const dxt_matrix part = dxt_block(C, span(i, mr, C.rows), span(j, nr, C.columns));
      char *const left = dxt_at(A, i, 0), *const right = dxt_at(B, 0, j);
      if (i >= j + nr - 1) {
        multiply(k, part.rows, part.columns, A.columns, &a, left, right, &k->one, part.data,
                 C.column_step);
      } else {
        multiply(k, mr, nr, A.columns, &a, left, right, &k->zero, tile, mr);
        k->typed->add_lower(tile, mr, i - j, part);
      }
    }
  }
}

void dxt_trmm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix L, dxt_matrix C) {
  kernels *const k = &by_type[C.type];
  const dxt_int mr = k->a.width, nr = k->b.width;
  dcomplex a = scalar(k, alpha);
  FOR_PANELS(j, team, C.columns, nr) {
    for (dxt_int i = 0; i < C.rows; i += mr) {
      multiply(k, dxt_min(mr, C.rows - i), dxt_min(nr, C.columns - j), L.rows - j, &a,
               dxt_at(A, i, j), dxt_at(L, j, j), &k->zero, dxt_at(C, i, j), C.column_step);
    }
  }
}

// The rows are independent, so here a panel of P stays while those of U stream by.
void dxt_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix U, dxt_matrix P) {
  kernels *const k = &by_type[P.type];
  const dxt_int mr = k->a.width, nr = k->b.width;
  dcomplex a = scalar(k, alpha);
  _Alignas(BLIS_STACK_BUF_ALIGN_SIZE) char copy[BLIS_STACK_BUF_MAX_SIZE];
  FOR_PANELS(i, team, P.rows, mr) {
    for (dxt_int j = 0; j < P.columns; j += nr) {
      char *const solved = dxt_at(P, i, 0), *const tile = dxt_at(P, i, j);
      char *const side = dxt_at(U, 0, j), *const corner = dxt_at(U, j, j);
      if (k->solve != NULL) {
        auxinfo_t next = {.a_next = side, .b_next = solved};
        k->solve(nr, mr, j, &a, side, corner, solved, tile, copy, mr, 1, &next, k->context);
      } else {
        multiply(k, mr, nr, j, &k->minus_one, solved, side, &a, tile, k->a.ld);
        k->typed->solve_tile(tile, mr, k->a.ld, corner, nr, k->b.ld);
      }
    }
  }
}

void dxt_chol_unblocked(dxt_team *team, dxt_matrix A) {
  if (dxt_elected(team)) {
    const dxt_int pivot = by_type[A.type].typed->chol(A);
    if (pivot != 0) dxt_fail(team, A.top + pivot);
  }
}
