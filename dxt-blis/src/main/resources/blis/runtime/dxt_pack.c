// Packing. A packed matrix is a dxt_matrix whose step across panels is valid at multiples of the
// panel width, so dxt_block splits it at whole tiles like any other.
#include "dxt_context.h"

#include <string.h>

// Deals each column out to some whole panels, in runs of `bytes`. BLIS's kernels fill one panel at
// a time, and so miss the cache on every run.
static inline void deal_columns(dxt_matrix A, dxt_int count, size_t bytes, char *to,
                                dxt_int panel_step) {
  enum { AHEAD = 4 };
  const dxt_int step = A.column_step * dxt_sizeof(A.type);
  for (dxt_int j = 0; j < A.columns; j++, to += bytes) {
    const char *from = A.data + j * step;
    const dxt_int ahead = j + AHEAD < A.columns ? AHEAD * step : 0;
    for (dxt_int i = 0; i < count; i++, from += bytes) {
      __builtin_prefetch(from + ahead);
      memcpy(to + i * panel_step, from, bytes);
    }
  }
}

// Returns the rows that it has packed, which are none if it has no fast way.
static dxt_int pack_by_columns(dxt_matrix A, dxt_panel_form form, dxt_int length, dxt_matrix P) {
  const dxt_int size = dxt_sizeof(A.type), bytes = form.width * size, count = A.rows / form.width;
  const dxt_int step = P.row_step * bytes;
  if (A.row_step != 1 || form.ld != form.width) return 0;
  switch (bytes) {
    case 24:
      deal_columns(A, count, 24, P.data, step);
      break;
    case 48:
      deal_columns(A, count, 48, P.data, step);
      break;
    case 64:
      deal_columns(A, count, 64, P.data, step);
      break;
    default:
      return 0;
  }
  for (dxt_int i = 0; i < count && dxt_is_conjugated(A); i++)
    dxt_entries_for[A.type]->conjugate(P.data + i * step, A.columns * form.width);
  for (dxt_int i = 0; i < count && length > A.columns; i++)
    memset(P.data + i * step + A.columns * bytes, 0, (size_t)((length - A.columns) * bytes));
  return count * form.width;
}

// The processor fetches ahead along a row only once it has missed a few lines of it, so the heads
// of the next panel's rows are asked for early.
void dxt_pack_panels(dxt_matrix A, dxt_panel_form form, dxt_int length, dxt_matrix P) {
  enum { LINE = 64, HEAD = 4 * LINE };
  const dxt_microkernels *const own = dxt_kernels_for[A.type].own;
  if (own != NULL) {
    own->pack(&A, form.width, length, P.data, P.row_step * form.width * dxt_sizeof(A.type));
    return;
  }
  const bool long_rows = A.column_step == 1 && A.columns * dxt_sizeof(A.type) >= 4 * HEAD;
  for (dxt_int i = pack_by_columns(A, form, length, P); i < A.rows; i += form.width) {
    const dxt_range next = dxt_span(i + form.width, form.width, A.rows);
    for (dxt_int row = next.begin; long_rows && row < next.end; row++) {
      for (int at = 0; at < HEAD; at += LINE) __builtin_prefetch(dxt_at(A, row, 0) + at, 0, 2);
    }
    dxt_pack_panel(dxt_rows(A, dxt_span(i, form.width, A.rows)), form, length, dxt_at(P, i, 0));
  }
}

// The panels of some rows. Of a triangle, the side that is zero is not written.
static void pack_structured(dxt_matrix A, dxt_shape shape, bool invert, dxt_range rows,
                            dxt_panel_form form, dxt_int length, dxt_matrix P) {
  const dxt_kernels *const k = &dxt_kernels_for[A.type];
  const dxt_matrix image = shape & DXT_HERMITIAN ? dxt_adjoint(A) : dxt_transpose(A);
  const bool mirrored = shape & (DXT_SYMMETRIC | DXT_HERMITIAN), lower = shape & DXT_LOWER;
  const dxt_matrix before = lower ? A : image, after = lower ? image : A;
  for (dxt_int i = rows.begin; i < rows.end; i += form.width) {
    const dxt_range own = dxt_span(i, form.width, A.rows), left = {0, i};
    const dxt_range right = {own.end, A.columns};
    const dxt_matrix corner = dxt_block(A, own, own);
    if (i > 0 && (lower || mirrored))
      dxt_pack_panel(dxt_block(before, own, left), form, i, dxt_at(P, i, 0));
    if (k->own != NULL) {
      k->own->pack_corner(&corner, shape, form.width, dxt_at(P, i, i));
    } else {
      k->entries->pack_corner(&corner, shape, form.width, dxt_at(P, i, i), form.ld);
    }
    k->entries->pack_diagonal(&corner, shape, invert, form.width, dxt_at(P, i, i), form.ld);
    if (right.begin < right.end && (!lower || mirrored))
      dxt_pack_panel(dxt_block(after, own, right), form, length - own.end, dxt_at(P, i, own.end));
  }
}

dxt_matrix dxt_panels(dxt_matrix A, dxt_panel_form form, void *buffer) {
  const dxt_geometry *const g = &dxt_kernels_for[A.type].geometry;
  const dxt_int step = dxt_round_up(A.columns, g->tile) * g->padding;
  return (dxt_matrix){A.type, false, buffer, A.rows, A.columns, step, form.ld, A.top, A.left};
}

// Panels of rows. A solve works on whole tiles, so they end in zeros up to the next.
static dxt_matrix pack(dxt_team *team, dxt_matrix A, dxt_shape shape, bool invert,
                       dxt_panel_form form, void *buffer) {
  const dxt_kernels *k = &dxt_kernels_for[A.type];
  const dxt_int length = dxt_round_up(A.columns, k->b.width);
  const dxt_matrix P = dxt_panels(A, form, buffer);
  if (A.columns == 0) return P;
  DXT_FOR_SHARES(share, team, A.rows, dxt_block_size(team, DXT_MC), k->geometry.tile) {
    if (shape == DXT_GENERAL) {
      dxt_pack_panels(dxt_rows(A, share.current), form, length, dxt_rows(P, share.current));
    } else {
      pack_structured(A, shape, invert, share.current, form, length, P);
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

// Each panel is scaled while it is still in the cache.
dxt_matrix dxt_pack_scaled_columns(dxt_team *team, dxt_matrix D, dxt_matrix B, void *buffer) {
  const dxt_kernels *k = &dxt_kernels_for[B.type];
  const dxt_matrix A = dxt_transpose(B), P = dxt_panels(A, k->b, buffer);
  DXT_FOR_SHARES(i, team, A.columns > 0 ? A.rows : 0, dxt_block_size(team, DXT_MC),
                 k->geometry.tile) {
    dxt_pack_panels(dxt_rows(A, i.current), k->b, dxt_round_up(A.columns, k->b.width),
                    dxt_rows(P, i.current));
    for (dxt_int at = i.current.begin; at < i.current.end; at += k->b.width) {
      const dxt_matrix panel = dxt_view(B.type, dxt_at(P, at, 0), k->b.width, A.columns, k->b.ld);
      k->entries->scale_rows(D, dxt_transpose(panel));
    }
  }
  return dxt_transpose(P);
}

dxt_matrix dxt_temporary(dxt_type type, dxt_int rows, dxt_int columns, void *buffer) {
  return dxt_view(type, buffer, rows, columns, dxt_round_up(rows, dxt_kernels_for[type].a.width));
}

// Each block is packed while its sum is still in the cache.
dxt_matrix dxt_axpy_and_pack(dxt_team *team, dxt_scalar alpha, dxt_matrix X, dxt_matrix Y,
                             void *buffer) {
  const dxt_kernels *k = &dxt_kernels_for[Y.type];
  const dxt_matrix P = dxt_panels(Y, k->a, buffer);
  if (Y.columns == 0) return P;
  DXT_FOR_SHARES(i, team, Y.rows, dxt_block_size(team, DXT_MC), k->geometry.tile) {
    const dxt_matrix sum = dxt_rows(Y, i.current);
    k->entries->axpy(alpha, dxt_rows(X, i.current), sum, DXT_GENERAL, (dxt_range){0, Y.columns});
    dxt_pack_panels(sum, k->a, dxt_round_up(Y.columns, k->b.width), dxt_rows(P, i.current));
  }
  return P;
}
