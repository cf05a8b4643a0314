// Triangular solves: how a team shares the rows, and which kernel takes each tile.
#include <string.h>

#include "dxt_microkernels.h"

// Asks for the lines of the tile of X that comes next, if its rows lie apart.
static void fetch_next(const dxt_matrix *X, bool forward) {
  const dxt_int step = X->row_step * dxt_sizeof(X->type);
  const char *line = X->data + (forward ? 127 : -64);
  for (dxt_int i = 0; i < X->rows; i++, line += step) __builtin_prefetch(line, 1, 2);
}

// X := alpha * X * inv(T) on the rows of one panel P, which gets the result too.
static void solve_strip(const dxt_number *alpha, const dxt_matrix *T, bool forward, bool dividing,
                        dxt_matrix P, dxt_matrix X) {
  const dxt_microkernels *const k = dxt_kernels_for[X.type];
  const dxt_entries *const entries = dxt_entries_for[X.type];
  const dxt_int mr = k->mr, nr = k->nr, n = X.columns, last = dxt_round_up(n, nr) - nr;
  dxt_tile t = {.m = X.rows,
                .alpha = &entries->minus_one,
                .beta = alpha,
                .a_row_step = P.row_step,
                .a_step = mr,
                .b_row_step = nr,
                .b_column_step = 1,
                .c_step = mr};
  for (dxt_int at = 0; at <= last; at += nr) {
    const dxt_int j = forward ? at : last - at, from = forward ? 0 : j + nr;
    const dxt_matrix part = dxt_columns(X, dxt_span(j, nr, n));
    const char *const corner = dxt_at(*T, j, j);
    t.n = part.columns;
    t.depth = forward ? j : dxt_max(n - from, 0);
    t.a = dxt_at(P, 0, from);
    t.b = dxt_at(*T, from, j);
    t.c = dxt_at(P, 0, j);
    if (!dividing && t.m == mr && t.n == nr) {
      if (X.row_step != 1) fetch_next(&part, forward);
      k->solve(&t, corner, forward, &part);
      continue;
    }
    // At an edge, the work is done in the panel.
    const dxt_matrix tile = dxt_view(X.type, t.c, t.m, t.n, mr);
    if (t.m < mr) memset(t.c, 0, (size_t)(mr * nr * entries->size));
    dxt_pack_panels(part, tile);
    if (!dividing && t.n == nr) {
      k->solve(&t, corner, forward, &tile);
    } else {
      k->multiply(&t);
      entries->solve(&tile, corner, nr, forward);
    }
    entries->copy(&tile, DXT_GENERAL, &part);
  }
}

static void solve_rows(dxt_scalar alpha, const dxt_matrix *T, bool forward, dxt_matrix P,
                       dxt_matrix X) {
  const dxt_microkernels *const k = dxt_kernels_for[X.type];
  const dxt_number factor = dxt_entries_for[X.type]->number(alpha);
  const bool dividing = dxt_entries_for[X.type]->divides(T, k->nr, forward);
  for (dxt_int i = 0; i < X.rows; i += k->mr) {
    const dxt_range rows = dxt_span(i, k->mr, X.rows);
    solve_strip(&factor, T, forward, dividing, dxt_rows(P, rows), dxt_rows(X, rows));
  }
}

dxt_matrix dxt_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T, dxt_shape shape,
                           dxt_matrix X, void *buffer) {
  const dxt_int mr = dxt_kernels_for[X.type]->mr;
  const dxt_int most = dxt_round_up(dxt_block_size(team, DXT_MC) / 2, mr);
  const dxt_matrix P = dxt_panels(X, mr, buffer);
  DXT_FOR_SHARES(i, team, X.columns > 0 ? X.rows : 0, most, mr) {
    solve_rows(alpha, &T, shape & DXT_UPPER, dxt_rows(P, i.current), dxt_rows(X, i.current));
  }
  return P;
}

// Whole tiles take the same room in either kind of panel. So a few columns are solved as rows where
// they belong in P, and packed again from the cache.
dxt_matrix dxt_transposed_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T,
                                      dxt_shape shape, dxt_matrix X, void *buffer) {
  const dxt_microkernels *const k = dxt_kernels_for[X.type];
  const dxt_matrix P = dxt_transpose(dxt_panels(dxt_transpose(X), k->nr, buffer));
  const dxt_int tile = dxt_geometries[X.type].tile;
  DXT_FOR_SHARES(j, team, X.rows > 0 ? X.columns : 0, tile, tile) {
    const dxt_matrix rows = dxt_transpose(dxt_columns(X, j.current));
    const dxt_matrix panels = dxt_transpose(dxt_columns(P, j.current));
    solve_rows(alpha, &T, shape & DXT_UPPER, dxt_panels(rows, k->mr, panels.data), rows);
    dxt_pack_panels(rows, panels);
  }
  return P;
}
