// Packing: how a team shares the rows, and what becomes of a triangle.
#include "dxt_microkernels.h"

dxt_matrix dxt_panels(dxt_matrix A, dxt_int width, void *buffer) {
  const dxt_int step = dxt_round_up(A.columns, dxt_geometries[A.type].tile);
  return (dxt_matrix){A.type, false, buffer, A.rows, A.columns, step, width, A.top, A.left};
}

// The panels of some rows. Of a triangle, the side that is zero is not written.
static void pack_structured(dxt_matrix A, dxt_shape shape, bool invert, dxt_range rows,
                            dxt_matrix P) {
  const dxt_entries *const entries = dxt_entries_for[A.type];
  const dxt_int width = P.column_step;
  const dxt_matrix image = shape & DXT_HERMITIAN ? dxt_adjoint(A) : dxt_transpose(A);
  const bool mirrored = shape & (DXT_SYMMETRIC | DXT_HERMITIAN), lower = shape & DXT_LOWER;
  const dxt_matrix before = lower ? A : image, after = lower ? image : A;
  for (dxt_int i = rows.begin; i < rows.end; i += width) {
    const dxt_range own = dxt_span(i, width, A.rows), left = {0, i}, right = {own.end, A.columns};
    const dxt_matrix corner = dxt_block(A, own, own);
    if (i > 0 && (lower || mirrored))
      dxt_pack_panels(dxt_block(before, own, left), dxt_block(P, own, left));
    entries->pack_corner(&corner, shape, invert, width, dxt_at(P, i, i));
    if (right.begin < right.end && (!lower || mirrored))
      dxt_pack_panels(dxt_block(after, own, right), dxt_block(P, own, right));
  }
}

static dxt_matrix pack(dxt_team *team, dxt_matrix A, dxt_shape shape, bool invert, dxt_int width,
                       void *buffer) {
  const dxt_matrix P = dxt_panels(A, width, buffer);
  if (A.columns == 0) return P;
  DXT_FOR_SHARES(i, team, A.rows, dxt_block_size(team, DXT_MC), dxt_geometries[A.type].tile) {
    if (shape == DXT_GENERAL) {
      dxt_pack_panels(dxt_rows(A, i.current), dxt_rows(P, i.current));
    } else {
      pack_structured(A, shape, invert, i.current, P);
    }
  }
  return P;
}

dxt_matrix dxt_pack_rows(dxt_team *team, dxt_matrix A, dxt_shape shape, void *buffer) {
  return pack(team, A, shape, false, dxt_kernels_for[A.type]->mr, buffer);
}

static dxt_matrix pack_columns(dxt_team *team, dxt_matrix B, dxt_shape shape, bool invert,
                               void *buffer) {
  return dxt_transpose(pack(team, dxt_transpose(B), dxt_transposed_shape(shape), invert,
                            dxt_kernels_for[B.type]->nr, buffer));
}

dxt_matrix dxt_pack_columns(dxt_team *team, dxt_matrix B, dxt_shape shape, void *buffer) {
  return pack_columns(team, B, shape, false, buffer);
}

dxt_matrix dxt_pack_solver(dxt_team *team, dxt_matrix T, dxt_shape shape, void *buffer) {
  return pack_columns(team, T, shape, true, buffer);
}

// Each panel is scaled while it is still in the cache.
dxt_matrix dxt_pack_scaled_columns(dxt_team *team, dxt_matrix D, dxt_matrix B, void *buffer) {
  const dxt_int nr = dxt_kernels_for[B.type]->nr;
  const dxt_matrix A = dxt_transpose(B), P = dxt_panels(A, nr, buffer);
  DXT_FOR_SHARES(i, team, A.columns > 0 ? A.rows : 0, dxt_block_size(team, DXT_MC),
                 dxt_geometries[B.type].tile) {
    dxt_pack_panels(dxt_rows(A, i.current), dxt_rows(P, i.current));
    for (dxt_int at = i.current.begin; at < i.current.end; at += nr) {
      const dxt_matrix panel =
          dxt_view(B.type, dxt_at(P, at, 0), dxt_min(nr, A.rows - at), A.columns, nr);
      dxt_entries_for[B.type]->scale_rows(D, dxt_transpose(panel));
    }
  }
  return dxt_transpose(P);
}

dxt_matrix dxt_temporary(dxt_type type, dxt_int rows, dxt_int columns, void *buffer) {
  return dxt_view(type, buffer, rows, columns, dxt_round_up(rows, dxt_kernels_for[type]->mr));
}

// Each block is packed while its sum is still in the cache.
dxt_matrix dxt_axpy_and_pack(dxt_team *team, dxt_scalar alpha, dxt_matrix X, dxt_matrix Y,
                             void *buffer) {
  const dxt_matrix P = dxt_panels(Y, dxt_kernels_for[Y.type]->mr, buffer);
  if (Y.columns == 0) return P;
  DXT_FOR_SHARES(i, team, Y.rows, dxt_block_size(team, DXT_MC), dxt_geometries[Y.type].tile) {
    const dxt_matrix sum = dxt_rows(Y, i.current);
    dxt_entries_for[Y.type]->axpy(alpha, dxt_rows(X, i.current), sum, DXT_GENERAL,
                                  (dxt_range){0, Y.columns});
    dxt_pack_panels(sum, dxt_rows(P, i.current));
  }
  return P;
}
