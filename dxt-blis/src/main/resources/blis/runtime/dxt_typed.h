// The few loops that touch entries themselves. dxt_kernels.c includes this once for each type, with
// T the element type, NAME(x) a name for it, CONJ(x) the conjugate and REAL(x) the real part.

static void NAME(convert)(dxt_scalar value, void *to) { *(T *)to = (T)value; }

static void NAME(scale)(dxt_scalar factor, dxt_matrix C) {
  const T beta = (T)factor;
  for (dxt_int j = 0; j < C.columns; j++) {
    T *const c = (T *)dxt_at(C, 0, j);
    for (dxt_int i = 0; i < C.rows; i++) c[i] = beta == 0 ? 0 : beta * c[i];
  }
}

static inline T NAME(entry)(dxt_matrix A, dxt_int i, dxt_int j) {
  const T stored = ((const T *)A.data)[i * A.row_step + j * A.column_step];
  return A.conjugated ? CONJ(stored) : stored;
}

// For panel widths that BLIS has no kernel for.
static void NAME(pack)(dxt_matrix A, dxt_int width, dxt_int length, void *panel, dxt_int ld) {
  for (dxt_int k = 0; k < length; k++) {
    for (dxt_int i = 0; i < width; i++) {
      ((T *)panel)[i + k * ld] = i < A.rows && k < A.columns ? NAME(entry)(A, i, k) : 0;
    }
  }
}

static void NAME(unpack)(const void *panel, dxt_int ld, dxt_matrix A) {
  for (dxt_int k = 0; k < A.columns; k++) {
    T *restrict const to = (T *)dxt_at(A, 0, k);
    const T *restrict const from = (const T *)panel + k * ld;
    for (dxt_int i = 0; i < A.rows; i++) to[i] = from[i];
  }
}

// The part of a column panel that lies on the diagonal, filled up with the identity. An upper one
// is for solving, so its diagonal is inverted.
static void NAME(pack_corner)(dxt_matrix A, bool lower, dxt_diag diag, dxt_int width, void *panel,
                              dxt_int ld) {
  for (dxt_int k = 0; k < width; k++) {
    for (dxt_int j = 0; j < width; j++) {
      const bool stored =
          k < A.rows && j < A.rows && (k == j ? diag != DXT_UNIT : (k > j) == lower);
      const T value = stored ? NAME(entry)(A, k, j) : (T)(k == j);
      ((T *)panel)[j + k * ld] = k == j && !lower ? 1 / value : value;
    }
  }
}

// Adds to C the entries of a tile that lie on or below the diagonal of the whole matrix.
static void NAME(add_lower)(const void *tile, dxt_int ld, dxt_int depth, dxt_matrix C) {
  for (dxt_int j = 0; j < C.columns; j++) {
    T *const c = (T *)dxt_at(C, 0, j);
    for (dxt_int i = j > depth ? j - depth : 0; i < C.rows; i++)
      c[i] += ((const T *)tile)[i + j * ld];
  }
}

// X := X * inv(U) on one tile, where U is a packed corner.
static void NAME(solve_tile)(void *tile, dxt_int rows, dxt_int ld, const void *corner,
                             dxt_int width, dxt_int corner_ld) {
  const T *const u = corner;
  for (dxt_int j = 0; j < width; j++) {
    T *restrict const x = (T *)tile + j * ld;
    for (dxt_int k = 0; k < j; k++) {
      const T *restrict const solved = (T *)tile + k * ld;
      for (dxt_int i = 0; i < rows; i++) x[i] -= solved[i] * u[j + k * corner_ld];
    }
    for (dxt_int i = 0; i < rows; i++) x[i] *= u[j + j * corner_ld];
  }
}

// Returns 0, or the position from 1 of the first pivot that is not positive.
static dxt_int NAME(chol)(dxt_matrix A) {
  for (dxt_int j = 0; j < A.rows; j++) {
    T *restrict const column = (T *)dxt_at(A, 0, j);
    for (dxt_int k = 0; k < j; k++) {
      const T *restrict const earlier = (T *)dxt_at(A, 0, k);
      const T factor = CONJ(earlier[j]);
      for (dxt_int i = j; i < A.rows; i++) column[i] -= earlier[i] * factor;
    }
    if (!(REAL(column[j]) > 0)) return j + 1;
    const double pivot = sqrt(REAL(column[j]));
    const __typeof__(REAL(column[j])) inverse = 1 / pivot;
    column[j] = (T)pivot;
    for (dxt_int i = j + 1; i < A.rows; i++) column[i] *= inverse;
  }
  return 0;
}

static const typed NAME(typed) = {NAME(convert),    NAME(scale),       NAME(pack),
                                  NAME(unpack),     NAME(pack_corner), NAME(add_lower),
                                  NAME(solve_tile), NAME(chol)};

#undef T
#undef NAME
#undef CONJ
#undef REAL
