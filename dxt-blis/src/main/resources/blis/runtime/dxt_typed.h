// dxt_entries.c includes this once for each type, with T the element type, R its real type, NAME(x)
// a name for it, and COMPLEX defined if it is. Then SWAPPED(v) exchanges the real and imaginary
// parts in a vector, and SIGNS negates the real ones.

#include "dxt_typed_numbers.h"

static dxt_number NAME(number)(dxt_scalar value) {
  const T converted = (T)value;
  dxt_number number = {0};
  memcpy(&number, &converted, sizeof converted);
  return number;
}

static inline T *NAME(at)(const dxt_matrix *A, dxt_int i, dxt_int j) {
  return (T *)A->data + i * A->row_step + j * A->column_step;
}

static inline T NAME(stored)(const dxt_matrix *A, dxt_int i, dxt_int j) {
  return A->conjugated ? CONJ(*NAME(at)(A, i, j)) : *NAME(at)(A, i, j);
}

static inline T NAME(diagonal)(const dxt_matrix *A, dxt_shape shape, dxt_int i) {
  if (shape & DXT_UNIT) return 1;
  return shape & DXT_HERMITIAN ? (R)NAME(stored)(A, i, i) : NAME(stored)(A, i, i);
}

VECTORIZED static void NAME(scale)(dxt_scalar factor, dxt_matrix C, dxt_shape shape,
                                   dxt_range columns) {
  const T beta = (T)factor;
  for (dxt_int j = columns.begin; j < columns.end; j++) {
    T *const c = NAME(at)(&C, 0, j);
    const dxt_range rows = dxt_stored(shape, j, C.rows);
    if (shape & DXT_HERMITIAN) c[j] = (R)c[j];
    if (beta == 0) {
      for (dxt_int i = rows.begin; i < rows.end; i++) c[i] = 0;
    } else {
      for (dxt_int i = rows.begin; i < rows.end; i++) c[i] = NAME(scaled)(beta, c[i]);
    }
  }
}

VECTORIZED static void NAME(axpy)(dxt_scalar factor, dxt_matrix X, dxt_matrix Y, dxt_shape shape,
                                  dxt_range columns) {
  const T alpha = (T)factor;
  for (dxt_int j = columns.begin; j < columns.end; j++) {
    T *restrict const y = NAME(at)(&Y, 0, j);
    const T *restrict const x = NAME(at)(&X, 0, j);
    const dxt_range rows = dxt_stored(shape, j, Y.rows);
    if (X.row_step == 1 && !X.conjugated) {
      for (dxt_int i = rows.begin; i < rows.end; i++) y[i] += NAME(scaled)(alpha, x[i]);
    } else {
      for (dxt_int i = rows.begin; i < rows.end; i++)
        y[i] += NAME(scaled)(alpha, NAME(stored)(&X, i, j));
    }
    if (shape & DXT_HERMITIAN) y[j] = (R)y[j];
  }
}

// Adds all of a matrix of which one triangle is stored.
static void NAME(axpy_full)(dxt_scalar factor, dxt_matrix X, dxt_shape shape, dxt_matrix Y,
                            dxt_range columns) {
  const T alpha = (T)factor;
  const dxt_matrix image = shape & DXT_HERMITIAN ? dxt_adjoint(X) : dxt_transpose(X);
  for (dxt_int j = columns.begin; j < columns.end; j++) {
    T *const y = NAME(at)(&Y, 0, j);
    y[j] += NAME(scaled)(alpha, NAME(diagonal)(&X, shape, j));
    for (dxt_int i = 0; i < Y.rows; i++) {
      const bool stored = (i > j) == ((shape & DXT_LOWER) != 0);
      if (i != j && (stored || shape & (DXT_SYMMETRIC | DXT_HERMITIAN)))
        y[i] += NAME(scaled)(alpha, NAME(stored)(stored ? &X : &image, i, j));
    }
  }
}

// B lies by columns or by rows.
VECTORIZED static void NAME(scale_rows)(dxt_matrix D, dxt_matrix B) {
  const T *restrict const d = (const T *)D.data;
  const bool by_columns = B.row_step == 1;
  for (dxt_int j = 0; j < (by_columns ? B.columns : B.rows); j++) {
    T *restrict const b = by_columns ? NAME(at)(&B, 0, j) : NAME(at)(&B, j, 0);
    for (dxt_int i = 0; by_columns && i < B.rows; i++) b[i] *= (R)d[i];
    for (dxt_int i = 0; !by_columns && i < B.columns; i++) b[i] *= (R)d[j];
  }
}

VECTORIZED static void NAME(conjugate)(void *entries, dxt_int count) {
  T *const x = entries;
  for (dxt_int i = 0; i < count; i++) x[i] = CONJ(x[i]);
}

// Where no kernel of BLIS's serves.
static void NAME(pack)(dxt_matrix A, dxt_int width, dxt_int length, void *panel, dxt_int ld) {
  const dxt_int full = A.rows < width ? 0 : A.columns;
  if (full < length) memset((T *)panel + full * ld, 0, sizeof(T) * (size_t)((length - full) * ld));
  for (dxt_int i = 0; i < A.rows; i++) {
#pragma GCC unroll 4
    for (dxt_int k = 0; k < A.columns; k++)
      memcpy((T *)panel + i + k * ld, NAME(at)(&A, i, k), sizeof(T));
  }
  if (dxt_is_conjugated(A)) NAME(conjugate)(panel, A.columns * ld);
}

// The part of a panel that lies on the diagonal, filled up with zeros, but for the diagonal itself.
static void NAME(pack_corner)(const dxt_matrix *A, dxt_shape shape, dxt_int width, void *panel,
                              dxt_int ld) {
  T *const p = panel;
  memset(p, 0, sizeof *p * (size_t)(width * ld));
  for (dxt_int k = 0; k < A->rows; k++) {
    for (dxt_int i = shape & DXT_LOWER ? k + 1 : 0; i < (shape & DXT_LOWER ? A->rows : k); i++) {
      const T value = p[i + k * ld] = NAME(stored)(A, i, k);
      if (shape & DXT_SYMMETRIC) p[k + i * ld] = value;
      if (shape & DXT_HERMITIAN) p[k + i * ld] = CONJ(value);
    }
  }
}

// That diagonal, filled up with ones. A solver's is inverted, unless an entry has no reciprocal.
// Then the corner is marked, by a one beside its first entry on the side that is zero.
static void NAME(pack_diagonal)(const dxt_matrix *A, dxt_shape shape, bool invert, dxt_int width,
                                void *panel, dxt_int ld) {
  T *const p = panel;
  bool inverted = invert && !(shape & DXT_UNIT);
  for (dxt_int k = 0; inverted && k < A->rows; k++) {
    inverted = NAME(has_reciprocal)(*NAME(at)(A, k, k));
    if (!inverted) p[shape & DXT_LOWER ? ld : 1] = 1;
  }
  for (dxt_int k = 0; k < width; k++) {
    const T diagonal = k < A->rows ? NAME(diagonal)(A, shape, k) : 1;
    p[k + k * ld] = inverted ? 1 / diagonal : diagonal;
  }
}

static inline bool NAME(is_marked)(const T *corner, dxt_int ld, bool forward) {
  return corner[forward ? ld : 1] != 0;
}

// Whether a solver in panels of this width has a marked corner.
static bool NAME(divides)(const dxt_matrix *solver, dxt_int width, bool forward) {
  for (dxt_int j = 0; j < solver->rows; j += width) {
    if (NAME(is_marked)(NAME(at)(solver, j, j), solver->row_step, forward)) return true;
  }
  return false;
}

// Solves a tile with a packed corner, where no vector kernel can, and copies it to X.
VECTORIZED static void NAME(solve)(void *tile, dxt_int ld, const void *corner, dxt_int corner_ld,
                                   bool forward, const dxt_matrix *X) {
  const dxt_int m = X->rows, n = X->columns;
  const bool dividing = NAME(is_marked)(corner, corner_ld, forward);
  for (dxt_int step = 0; step < n; step++) {
    const dxt_int j = forward ? step : n - 1 - step, from = forward ? 0 : j + 1,
                  to = forward ? j : n;
    const T *const factors = (const T *)corner + j, *const solved = tile;
    const T diagonal = factors[j * corner_ld];
    T *const x = (T *)tile + j * ld;
    dxt_int i = 0;
    for (; !dividing && i + LANES <= m; i += LANES) {
      VECTOR sum = *(VECTOR *)(x + i), scaled = {0};
      for (dxt_int k = from; k < to; k++)
        NAME(add_product)(&sum, (const VECTOR *)(solved + i + k * ld), -factors[k * corner_ld]);
      NAME(add_scaled)(&scaled, &sum, diagonal);
      *(VECTOR *)(x + i) = scaled;
    }
    for (; i < m; i++) {
      for (dxt_int k = from; k < to; k++) x[i] -= TIMES(solved[i + k * ld], factors[k * corner_ld]);
      x[i] = dividing ? (T)NAME(quotient)(x[i], diagonal) : NAME(scaled)(diagonal, x[i]);
    }
    T *const out = NAME(at)(X, 0, j);
    const dxt_int out_step = X->row_step;
    for (i = 0; i < m; i++) out[i * out_step] = X->conjugated ? CONJ(x[i]) : x[i];
  }
}

#include "dxt_typed_diagonal.h"
#include "dxt_typed_lu.h"
#include "dxt_typed_merge.h"

static const dxt_entries NAME(entries) = {
    sizeof(T),        NAME(number),    NAME(scale),     NAME(axpy),        NAME(axpy_full),
    NAME(scale_rows), NAME(conjugate), NAME(pack),      NAME(pack_corner), NAME(pack_diagonal),
    NAME(all_finite), NAME(merge),     NAME(divides),   NAME(solve),       NAME(chol),
    NAME(triinv),     NAME(trtrmm),    NAME(two_sided), NAME(eliminate),   NAME(lu),
    NAME(swap_rows)};

#undef T
#undef R
#undef NAME
#undef CONJ
#undef EXTENDED
#undef TIMES
#undef SWAPPED
#undef SIGNS
