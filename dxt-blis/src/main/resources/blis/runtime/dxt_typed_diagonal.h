// Operations on a lower diagonal block of at most DXT_LEAF rows; part of dxt_typed.h.
//
// They work on a copy whose columns all have that length, so that a column fits the registers. Each
// makes a column from other columns, so what the spare rows hold reaches no result.

typedef T NAME(square)[DXT_LEAF][DXT_LEAF] __attribute__((aligned(64)));

// x := (x + sum of factors[k] * column k) * scale, on DXT_LEAF rows.
static inline void NAME(combine)(T *x, const T *columns, dxt_int ld, const T *factors, dxt_int from,
                                 dxt_int to, T scale) {
  VECTOR sum[DXT_LEAF / LANES];
#pragma GCC unroll 12
  for (int i = 0; i < DXT_LEAF / LANES; i++) sum[i] = ((VECTOR *)x)[i];
  for (dxt_int k = from; k < to; k++) {
#pragma GCC unroll 12
    for (int i = 0; i < DXT_LEAF / LANES; i++)
      NAME(add_product)(&sum[i], (const VECTOR *)(columns + k * ld) + i, factors[k]);
  }
#pragma GCC unroll 12
  for (int i = 0; i < DXT_LEAF / LANES; i++) {
    VECTOR scaled = {0};
    if (scale != 1) NAME(add_product)(&scaled, &sum[i], scale);
    ((VECTOR *)x)[i] = scale != 1 ? scaled : sum[i];
  }
}

// y := x * scale from row j down, and zero above. Storing single entries would delay the next load.
static inline void NAME(keep_below)(dxt_int j, const T *x, R scale, T *y) {
  typedef __typeof__((VECTOR){0} < (VECTOR){0}) bits;
  bits row;
  for (size_t i = 0; i < sizeof(VECTOR) / sizeof(R); i++) row[i] = (int)(i * sizeof(R) / sizeof(T));
#pragma GCC unroll 12
  for (int v = 0; v < DXT_LEAF / LANES; v++)
    ((VECTOR *)y)[v] =
        (VECTOR)((bits)(((const VECTOR *)x)[v] * scale) & (row + v * LANES >= (int)j));
}

static inline void NAME(load)(const dxt_matrix *A, dxt_shape shape, NAME(square) a) {
  memset(a, 0, (size_t)A->rows * sizeof a[0]);
  for (dxt_int j = 0; j < A->rows; j++) {
    a[j][j] = NAME(diagonal)(A, shape, j);
    for (dxt_int i = j + 1; i < A->rows; i++) a[j][i] = NAME(stored)(A, i, j);
  }
}

static inline void NAME(store)(NAME(square) a, dxt_shape shape, const dxt_matrix *A) {
  for (dxt_int j = 0; j < A->rows; j++) {
    if (!(shape & DXT_UNIT)) *NAME(at)(A, j, j) = shape & DXT_HERMITIAN ? (R)a[j][j] : a[j][j];
    for (dxt_int i = j + 1; i < A->rows; i++) *NAME(at)(A, i, j) = a[j][i];
  }
}

// Column j of the adjoint is row j.
static inline void NAME(adjoin)(dxt_int n, NAME(square) from, NAME(square) to) {
  memset(to, 0, (size_t)n * sizeof to[0]);
  for (dxt_int j = 0; j < n; j++) {
#pragma GCC unroll 4
    for (dxt_int i = 0; i < n; i++) to[j][i] = CONJ(from[i][j]);
  }
}

// X := X * L
static inline void NAME(times_lower)(dxt_int n, NAME(square) x, NAME(square) l) {
  for (dxt_int j = 0; j < n; j++) {
    for (int i = 0; i < DXT_LEAF; i++) x[j][i] = TIMES(x[j][i], l[j][j]);
    NAME(combine)(x[j], x[0], DXT_LEAF, l[j], j + 1, n, 1);
  }
}

// Column j of X * inv(L'), but for the division by the diagonal.
static inline void NAME(substitute)(dxt_int j, NAME(square) x, NAME(square) l, T scale) {
  T factors[DXT_LEAF];
  for (dxt_int k = 0; k < j; k++) factors[k] = -CONJ(l[k][j]);
  NAME(combine)(x[j], x[0], DXT_LEAF, factors, 0, j, scale);
}

VECTORIZED static dxt_int NAME(chol)(dxt_matrix A) {
  NAME(square) a;
  NAME(load)(&A, DXT_HERMITIAN, a);
  R pivots[DXT_LEAF];
  dxt_int j = 0;
  for (; j < A.rows; j++) {
    NAME(substitute)(j, a, a, 1);
    if (!((R)a[j][j] > 0)) break;
    const R inverse = 1 / (pivots[j] = (R)sqrt((R)a[j][j]));
    NAME(keep_below)(j, a[j], inverse, a[j]);
  }
  for (dxt_int i = 0; i < j; i++) a[i][i] = pivots[i];
  NAME(store)(a, DXT_HERMITIAN, &A);
  return j < A.rows ? j + 1 : 0;
}

// Solves L * X = I in place, a column at a time, for a matrix at the ends of the range.
__attribute__((noinline)) static void NAME(invert_extended)(dxt_int n, NAME(square) a) {
  for (dxt_int j = 0; j < n; j++) {
    EXTENDED x[DXT_LEAF] = {0};
    x[j] = 1;
    for (dxt_int k = j; k < n; k++) {
      x[k] = NAME(quotient)(x[k], a[k][k]);
      for (dxt_int i = k + 1; i < n; i++) x[i] -= NAME(product)(x[k], a[k][i]);
    }
    for (dxt_int i = j; i < n; i++) a[j][i] = (T)x[i];
  }
}

// Solves X * L = I from the last column.
VECTORIZED static dxt_int NAME(triinv)(dxt_matrix A, dxt_shape shape) {
  NAME(square) a;
  NAME(load)(&A, shape, a);
  bool moderate = true;
  for (dxt_int j = 0; j < A.rows; j++) {
    if (dxt_is_moderate(A.type, a[j][j])) continue;
    if (a[j][j] == 0) return j + 1;
    moderate = false;
  }
  for (dxt_int j = A.rows - 1; moderate && j >= 0; j--) {
    T x[DXT_LEAF] = {0};
    const T inverse = 1 / a[j][j];
    // The latest column comes last, so that the others need not wait for it.
    NAME(combine)(x, a[0], DXT_LEAF, a[j], j + 2, A.rows, 1);
    NAME(combine)(x, a[0], DXT_LEAF, a[j], j + 1, dxt_min(j + 2, A.rows), -inverse);
    NAME(keep_below)(j, x, 1, a[j]);
    a[j][j] = inverse;
  }
  // An Inf or NaN may have met the zeros above the diagonal. Any would have reached the first
  // column.
  if (!moderate || !NAME(all_finite)(a[0], A.rows, 1, DXT_LEAF)) {
    NAME(load)(&A, shape, a);
    NAME(invert_extended)(A.rows, a);
  }
  NAME(store)(a, shape, &A);
  return 0;
}

// The zeros of L' take part in the lower triangle of the product, so the upper one is stored.
VECTORIZED static void NAME(trtrmm)(dxt_matrix A) {
  NAME(square) l, x;
  NAME(load)(&A, DXT_GENERAL, l);
  NAME(adjoin)(A.rows, l, x);
  NAME(times_lower)(A.rows, x, l);
  for (dxt_int j = 0; j < A.rows; j++) {
    *NAME(at)(&A, j, j) = (R)x[j][j];
    for (dxt_int i = j + 1; i < A.rows; i++) *NAME(at)(&A, i, j) = CONJ(x[i][j]);
  }
}

// X := X * inv(L')
static inline void NAME(over_adjoint)(dxt_int n, NAME(square) x, NAME(square) l) {
  for (dxt_int j = 0; j < n; j++) {
    const T diagonal = CONJ(l[j][j]);
    const bool dividing = !NAME(has_reciprocal)(diagonal);
    NAME(substitute)(j, x, l, dividing ? 1 : 1 / diagonal);
    for (dxt_int i = 0; dividing && i < n; i++) x[j][i] = (T)NAME(quotient)(x[j][i], diagonal);
  }
}

// Applies L from the right, to A and then to the adjoint of that.
VECTORIZED static void NAME(two_sided)(bool solve, dxt_matrix L, dxt_shape shape, dxt_matrix A) {
  NAME(square) l, x[2];
  const dxt_int n = A.rows;
  NAME(load)(&L, shape, l);
  NAME(load)(&A, DXT_HERMITIAN, x[0]);
  for (dxt_int j = 0; j < n; j++) {
    for (dxt_int i = j + 1; i < n; i++) x[0][i][j] = CONJ(x[0][j][i]);
  }
  for (int side = 0; side < 2; side++) {
    if (side == 1) NAME(adjoin)(n, x[0], x[1]);
    solve ? NAME(over_adjoint)(n, x[side], l) : NAME(times_lower)(n, x[side], l);
  }
  NAME(store)(x[1], DXT_HERMITIAN, &A);
}
