// Macrokernels for triangular solves.
#include "dxt_context.h"

// One tile of X := alpha * X * inv(T), which goes to P as well. BLIS's kernels for it cannot
// divide.
static void solve_tile(dxt_kernels *k, dxt_number *alpha, const dxt_matrix *T, bool forward,
                       bool dividing, const dxt_matrix *P, const dxt_matrix *X, dxt_int i,
                       dxt_int j) {
  const dxt_int mr = k->a.width, nr = k->b.width, from = forward ? 0 : j + nr;
  const dxt_int depth = forward ? j : dxt_max(P->columns - from, 0);
  const dxt_int m = dxt_min(mr, X->rows - i), n = dxt_min(nr, X->columns - j);
  char *const solved = dxt_at(*P, i, from), *const tile = dxt_at(*P, i, j);
  char *const side = dxt_at(*T, from, j), *const corner = dxt_at(*T, j, j);
  const dxt_solve_microkernel solve = forward ? k->solve_forward : k->solve_backward;
  const dxt_matrix part = dxt_block(*X, (dxt_range){i, i + m}, (dxt_range){j, j + n});
  if (solve != NULL && !dividing) {
    auxinfo_t next = {.a_next = side, .b_next = solved};
    solve(n, m, depth, alpha, side, corner, solved, tile, part.data, X->column_step, X->row_step,
          &next, k->context);
    return;
  }
  if (k->own == NULL)
    dxt_blis_multiply(k, mr, nr, depth, &k->minus_one, solved, side, alpha, tile, k->a.ld);
  // BLIS takes real scalars for complex ones, whose zeros may have met an Inf.
  if (k->own != NULL || !k->entries->all_finite(tile, mr, n, k->a.ld)) {
    const dxt_int size = k->entries->size;
    dxt_pack_panel(part, k->a, nr, tile);
    dxt_multiply_apart(k, &(dxt_tile){.m = mr,
                                      .n = n,
                                      .depth = depth,
                                      .alpha = &k->minus_one,
                                      .beta = alpha,
                                      .a = solved,
                                      .b = side,
                                      .c = tile,
                                      .ahead = side,
                                      .a_step = k->a.ld * size,
                                      .b_row_step = k->b.ld * size,
                                      .b_column_step = size,
                                      .c_step = k->a.ld * size});
  }
  k->entries->solve(tile, k->a.ld, corner, k->b.ld, forward, &part);
}

// The rows are independent. With BLIS's kernels each panel of T meets a few of P, whose solves can
// then overlap. The runtime's own pack each tile as they come to it, but cannot divide either.
static void solve_rows(dxt_kernels *k, dxt_number alpha, const dxt_matrix *T, bool forward,
                       dxt_matrix P, dxt_matrix X) {
  const dxt_int mr = k->a.width, nr = k->b.width, last = dxt_round_up(X.columns, nr) - nr;
  const bool dividing = k->entries->divides(T, nr, forward);
  if (k->own != NULL && !dividing) {
    for (dxt_int i = 0; i < X.rows; i += mr) {
      const dxt_matrix strip = dxt_rows(X, dxt_span(i, mr, X.rows));
      k->own->solve(&alpha, T, forward, dxt_at(P, i, 0), &strip);
    }
    return;
  }
  dxt_pack_panels(X, k->a, last + nr, P);
  for (dxt_int j = 0; j <= last; j += nr) {
    for (dxt_int i = 0; i < X.rows; i += mr)
      solve_tile(k, &alpha, T, forward, dividing, &P, &X, i, forward ? j : last - j);
  }
}

dxt_matrix dxt_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T, dxt_shape shape,
                           dxt_matrix X, void *buffer) {
  dxt_kernels *const k = &dxt_kernels_for[X.type];
  const dxt_matrix P = dxt_panels(X, k->a, buffer);
  const dxt_int mr = k->a.width, most = dxt_round_up(dxt_block_size(team, DXT_MC) / 2, mr);
  DXT_FOR_SHARES(i, team, X.columns > 0 ? X.rows : 0, most, mr) {
    solve_rows(k, k->entries->number(alpha), &T, shape & DXT_UPPER, dxt_rows(P, i.current),
               dxt_rows(X, i.current));
  }
  return P;
}

// Whole tiles take the same room in either kind of panel. So a few columns are solved as rows where
// they belong in P, and packed again from the cache.
dxt_matrix dxt_transposed_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T,
                                      dxt_shape shape, dxt_matrix X, void *buffer) {
  dxt_kernels *const k = &dxt_kernels_for[X.type];
  const dxt_matrix P = dxt_transpose(dxt_panels(dxt_transpose(X), k->b, buffer));
  const dxt_int tile = k->geometry.tile, length = dxt_round_up(X.rows, k->b.width);
  DXT_FOR_SHARES(j, team, X.rows > 0 ? X.columns : 0, k->own != NULL ? tile : 3 * tile, tile) {
    const dxt_matrix rows = dxt_transpose(dxt_columns(X, j.current));
    const dxt_matrix panels = dxt_transpose(dxt_columns(P, j.current));
    solve_rows(k, k->entries->number(alpha), &T, shape & DXT_UPPER,
               dxt_panels(rows, k->a, panels.data), rows);
    dxt_pack_panels(rows, k->b, length, panels);
  }
  return P;
}
