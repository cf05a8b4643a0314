#include "dxt_context.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

dxt_kernels dxt_kernels_for[4];
dxt_int dxt_small_order;

#ifdef BLIS_VERSION_MAJOR
#define MICROKERNEL(dt, id, context) bli_cntx_get_ukr_dt(dt, id, context)
#define PREFERS_ROWS(dt, context) bli_cntx_ukr_prefers_rows_dt(dt, BLIS_GEMM_UKR, context)
#define PACK_KERNEL(dt, width, context) bli_cntx_get_ukr2_dt(dt, dt, BLIS_PACKM_KER, context)
#define STRIP_THRESHOLD(dt, context) bli_cntx_get_blksz_def_dt(dt, BLIS_MT, context)
#else
#define MICROKERNEL(dt, id, context) bli_cntx_get_l3_nat_ukr_dt(dt, id, context)
#define PREFERS_ROWS(dt, context) bli_cntx_l3_nat_ukr_prefers_rows_dt(dt, BLIS_GEMM_UKR, context)
#define PACK_KERNEL(dt, width, context) bli_cntx_get_packm_ker_dt(dt, (l1mkr_t)(width), context)
#define STRIP_THRESHOLD(dt, context) bli_cntx_get_l3_sup_thresh_dt(dt, BLIS_MT, context)
#endif

void dxt_pack_panel(dxt_matrix A, dxt_panel_form form, dxt_int length, char *panel) {
  dxt_kernels *const k = &dxt_kernels_for[A.type];
  if (k->own != NULL) {
    k->own->pack(&A, form.width, length, panel, 0);
    return;
  }
  if (form.pack == NULL || A.columns == 0) {
    k->entries->pack(A, form.width, length, panel, form.ld);
    return;
  }
#ifdef BLIS_VERSION_MAJOR
  form.pack(BLIS_NO_CONJUGATE, BLIS_PACKED_PANELS, A.rows, form.width, 1, A.columns, length,
            &k->one, A.data, A.row_step, A.column_step, panel, form.ld, NULL, k->context);
#else
  form.pack(BLIS_NO_CONJUGATE, BLIS_PACKED_ROW_PANELS, A.rows, A.columns, length, &k->one, A.data,
            A.row_step, A.column_step, panel, form.ld, k->context);
#endif
}

// Some of BLIS's packing kernels multiply by one, which makes a NaN of a complex Inf.
static dxt_panel_form form(num_t dt, bszid_t size, cntx_t *context) {
  const dim_t width = bli_cntx_get_blksz_def_dt(dt, size, context);
  return (dxt_panel_form){
      width, bli_cntx_get_blksz_max_dt(dt, size, context),
      bli_is_real(dt) ? (dxt_pack_kernel)PACK_KERNEL(dt, width, context) : NULL};
}

// BLIS sets a threshold for its unpacked kernels only where they are vector code. They take no
// conjugates.
static void find_strip_kernels(dxt_kernels *k, num_t dt) {
  if (!k->transposed || !bli_is_real(dt) || STRIP_THRESHOLD(dt, k->context) <= 0 ||
      bli_cntx_get_l3_sup_blksz_def_dt(dt, BLIS_NR, k->context) != k->a.width) {
    return;
  }
  k->strip[0] = (dxt_strip_kernel)bli_cntx_get_l3_sup_ker_dt(dt, BLIS_RCR, k->context);
  k->strip[1] = (dxt_strip_kernel)bli_cntx_get_l3_sup_ker_dt(dt, BLIS_RRR, k->context);
  k->strip_tile = bli_cntx_get_l3_sup_blksz_def_dt(dt, BLIS_MR, k->context);
  // Some of those for float read past the last row.
  k->ragged_strips = dt == BLIS_DOUBLE;
}

static dxt_geometry geometry(const dxt_kernels *k, dxt_int mc, dxt_int kc, dxt_int nc) {
  dxt_int tile = k->a.width;
  while (tile % k->b.width != 0) tile += k->a.width;
  const bool padded = k->a.ld > k->a.width || k->b.ld > k->b.width;
  dxt_geometry g = {tile, padded ? 2 : 1, {mc, kc, nc, DXT_BLOCK_IB}};
  for (int i = 0; i < DXT_IB; i++) g.blocks[i] = dxt_nearest_tiles(g.blocks[i], tile);
  return g;
}

// The widest that the processor has, unless the user wishes for others.
static const dxt_microkernels *own_kernels(dxt_type type) {
  const char *const wish = getenv("DXT_KERNELS");
  if (wish != NULL && strcmp(wish, "blis") == 0) return NULL;
  const bool narrow = wish != NULL && strcmp(wish, "avx2") == 0;
  return narrow || dxt_avx512(type) == NULL ? dxt_avx2(type) : dxt_avx512(type);
}

static void take_own_kernels(dxt_kernels *k) {
  k->a = (dxt_panel_form){k->own->mr, k->own->mr, NULL};
  k->b = (dxt_panel_form){k->own->nr, k->own->nr, NULL};
  k->geometry = geometry(k, k->own->mc, DXT_BLOCK_KC, DXT_BLOCK_NC);
}

static void take_blis_kernels(dxt_kernels *k, num_t dt) {
  bli_init();
  cntx_t *const context = k->context = (cntx_t *)bli_gks_query_cntx();
  k->transposed = PREFERS_ROWS(dt, context);
  k->a = form(dt, k->transposed ? BLIS_NR : BLIS_MR, context);
  k->b = form(dt, k->transposed ? BLIS_MR : BLIS_NR, context);
  k->gemm = (dxt_gemm_microkernel)MICROKERNEL(dt, BLIS_GEMM_UKR, context);
#ifdef BLIS_ENABLE_TRSM_PREINVERSION
  // Those for complex data are not vector code, and cannot write a conjugate.
  if (k->transposed && bli_is_real(dt)) {
    k->solve_forward = (dxt_solve_microkernel)MICROKERNEL(dt, BLIS_GEMMTRSM_L_UKR, context);
    k->solve_backward = (dxt_solve_microkernel)MICROKERNEL(dt, BLIS_GEMMTRSM_U_UKR, context);
  }
#endif
  find_strip_kernels(k, dt);
  // BLIS's MC sizes what stays in a core's cache, which here is a block of B. Twice as many rows of
  // A halve the passes over the shared panel.
  k->geometry = geometry(k, 2 * bli_cntx_get_blksz_def_dt(dt, BLIS_MC, context),
                         bli_cntx_get_blksz_def_dt(dt, BLIS_KC, context),
                         bli_cntx_get_blksz_def_dt(dt, BLIS_NC, context));
}

static void find_kernels(void) {
  static const num_t types[] = {BLIS_FLOAT, BLIS_DOUBLE, BLIS_SCOMPLEX, BLIS_DCOMPLEX};
  for (dxt_type type = DXT_FLOAT; type <= DXT_COMPLEX_DOUBLE; type++) {
    dxt_kernels *const k = &dxt_kernels_for[type];
    k->entries = dxt_entries_for[type];
    k->one = k->entries->number(1);
    k->minus_one = k->entries->number(-1);
    k->own = own_kernels(type);
    if (k->own != NULL) {
      take_own_kernels(k);
    } else {
      take_blis_kernels(k, types[type]);
    }
  }
}

// BLIS aborts if it finds no memory to start with, so it starts before the program can use that up.
__attribute__((constructor)) static void start(void) {
  const dxt_microkernels *const own = own_kernels(DXT_DOUBLE);
  if (own == NULL) {
    bli_init();
  } else {
    dxt_small_order = own == dxt_avx2(DXT_DOUBLE) ? (int)DXT_AVX2_SMALL : (int)DXT_AVX512_SMALL;
  }
}

dxt_geometry dxt_geometry_of(dxt_type type) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_kernels);
  return dxt_kernels_for[type].geometry;
}

bool dxt_has_unpacked_kernels(dxt_type type) {
  if ((unsigned)type > DXT_COMPLEX_DOUBLE) return false;
  dxt_geometry_of(type);
  return dxt_kernels_for[type].own != NULL || dxt_kernels_for[type].strip[0] != NULL;
}
