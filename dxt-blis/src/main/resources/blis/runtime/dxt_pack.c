// Packing. A packed matrix is a dxt_matrix whose step across panels is valid at multiples of the
// panel width, so dxt_block splits it at whole tiles like any other.
#include "dxt_context.h"

// The columns that are read side by side, each from top to bottom, so that the hardware can fetch
// them ahead.
enum { STREAMS = 16 };

static void pack_general(dxt_matrix A, dxt_range rows, dxt_panel_form form, dxt_int length,
                         dxt_matrix P) {
  const dxt_int step = A.row_step == 1 && rows.end - rows.begin > form.width ? STREAMS : length;
  for (dxt_int j = 0; j < A.columns; j += step) {
    const dxt_range columns = dxt_span(j, step, A.columns);
    const dxt_int padded = columns.end == A.columns ? length - j : step;
    for (dxt_int i = rows.begin; i < rows.end; i += form.width) {
      dxt_pack_panel(dxt_block(A, dxt_span(i, form.width, A.rows), columns), form, padded,
                     dxt_at(P, i, j));
    }
  }
}

// The panel that starts at row i. Of a triangle, the side that is zero is not written.
static void pack_structured(dxt_matrix A, dxt_shape shape, bool invert, dxt_int i,
                            dxt_panel_form form, dxt_int length, dxt_matrix P) {
  const dxt_range corner = dxt_span(i, form.width, A.rows);
  const dxt_range left = {0, i}, right = {corner.end, A.columns};
  const dxt_matrix image = shape & DXT_HERMITIAN ? dxt_adjoint(A) : dxt_transpose(A);
  const bool mirrored = shape & (DXT_SYMMETRIC | DXT_HERMITIAN), lower = shape & DXT_LOWER;
  dxt_entries_for[A.type]->pack_corner(dxt_block(A, corner, corner), shape, invert, form.width,
                                       dxt_at(P, i, i), form.ld);
  if (i > 0 && (lower || mirrored))
    dxt_pack_panel(dxt_block(lower ? A : image, corner, left), form, i, dxt_at(P, i, 0));
  if (right.begin < right.end && (!lower || mirrored)) {
    dxt_pack_panel(dxt_block(lower ? image : A, corner, right), form, length - right.begin,
                   dxt_at(P, i, right.begin));
  }
}

// Panels of rows. A solve works on whole tiles, so they end in zeros up to the next.
static dxt_matrix pack(dxt_team *team, dxt_matrix A, dxt_shape shape, bool invert,
                       dxt_panel_form form, void *buffer) {
  const dxt_kernels *k = &dxt_kernels_for[A.type];
  const dxt_int length = dxt_round_up(A.columns, k->b.width);
  const dxt_int step = dxt_round_up(A.columns, k->geometry.tile) / form.width * form.ld;
  const dxt_matrix P = {A.type, false, buffer, A.rows, A.columns, step, form.ld, A.top, A.left};
  DXT_FOR_SHARES(share, team, A.rows, 2 * dxt_block_size(team, DXT_MC), k->geometry.tile) {
    if (shape == DXT_GENERAL) {
      pack_general(A, share.current, form, length, P);
    } else {
      for (dxt_int i = share.current.begin; i < share.current.end; i += form.width)
        pack_structured(A, shape, invert, i, form, length, P);
    }
  }
  return P;
}

dxt_matrix dxt_pack_rows(dxt_team *team, dxt_matrix A, dxt_shape shape, void *buffer) {
  return pack(team, A, shape, false, dxt_kernels_for[A.type].a, buffer);
}

static dxt_matrix pack_columns(dxt_team *team, dxt_matrix B, dxt_shape shape, bool invert,
                               void *buffer) {
  return dxt_transpose(pack(team, dxt_transpose(B), dxt_transposed_shape(shape), invert,
                            dxt_kernels_for[B.type].b, buffer));
}

dxt_matrix dxt_pack_columns(dxt_team *team, dxt_matrix B, dxt_shape shape, void *buffer) {
  return pack_columns(team, B, shape, false, buffer);
}

dxt_matrix dxt_pack_solver(dxt_team *team, dxt_matrix T, dxt_shape shape, void *buffer) {
  return pack_columns(team, T, shape, true, buffer);
}

dxt_matrix dxt_blank(dxt_matrix like, void *buffer) {
  const dxt_int ld = dxt_round_up(like.rows, dxt_kernels_for[like.type].a.width);
  return dxt_view(like.type, buffer, like.rows, like.columns, ld);
}
