// Row swaps, and the LU factorization of a panel of at most DXT_LEAF columns; part of dxt_typed.h.

static inline void NAME(exchange)(T *x, T *y, dxt_int step, dxt_int count) {
  for (dxt_int j = 0; j < count; j++) {
    const T kept = x[j * step];
    x[j * step] = y[j * step];
    y[j * step] = kept;
  }
}

// A few columns at a time, fetching ahead the entries that the next few will need, unless
// the matrix is short enough to be in the cache.
static void NAME(swap_rows)(dxt_matrix P, const dxt_matrix *A, dxt_range columns) {
  enum { WIDE = 4, FAR = 400 };
  const int *const pivots = (const int *)P.data;
  const dxt_int step = A->column_step, first = P.top + 1;
  const bool far = step > FAR;
  for (dxt_int j = columns.begin; j < columns.end; j += WIDE) {
    T *const x = NAME(at)(A, 0, j);
    const dxt_int wide = dxt_min(WIDE, columns.end - j);
    for (dxt_int i = 0; i < P.rows; i++) {
      T *const y = x + (pivots[i] - first);
      for (dxt_int k = 0; far && k < WIDE; k++) __builtin_prefetch(y + (k + WIDE) * step, 1);
      wide == WIDE ? NAME(exchange)(x + i, y, step, WIDE) : NAME(exchange)(x + i, y, step, wide);
    }
  }
}

// The dxt_eliminator for processors without kernels of our own.
VECTORIZED static dxt_int NAME(eliminate)(const dxt_matrix *A, dxt_int j, const void *numbers) {
  const T *const factors = numbers;
  T *const x = NAME(at)(A, 0, j);
  dxt_int i = j, found = j;
  for (; i + DXT_LEAF <= A->rows; i += DXT_LEAF)
    NAME(combine)(x + i, NAME(at)(A, i, 0), A->column_step, factors, 0, j, 1);
  for (; i < A->rows; i++) {
    for (dxt_int k = 0; k < j; k++) x[i] += TIMES(*NAME(at)(A, i, k), factors[k]);
  }
  R largest = -1;
  for (i = j; i < A->rows; i++) {
    if (!(NAME(magnitude)(x[i]) > largest)) continue;
    largest = NAME(magnitude)(x[i]);
    found = i;
  }
  return found;
}

static inline void NAME(divide_column)(const dxt_matrix *B, dxt_int i, dxt_int j, T pivot) {
  T *const x = NAME(at)(B, 0, j);
  const dxt_int rows = B->rows;
  if (NAME(has_reciprocal)(pivot)) {
    const T inverse = 1 / pivot;
    for (; i < rows; i++) x[i] = TIMES(x[i], inverse);
  } else {
    for (; i < rows; i++) x[i] = (T)NAME(quotient)(x[i], pivot);
  }
}

// Row j of U, from the earlier ones. Those are kept by rows, and negated.
static inline void NAME(update_row)(const dxt_matrix *A, dxt_int j, NAME(square) minus_u) {
  T *const row = NAME(at)(A, j, 0), factors[DXT_LEAF];
  const dxt_int ld = A->column_step;
  memset(minus_u[j], 0, sizeof minus_u[j]);
  for (dxt_int k = 0; k < j; k++) factors[k] = row[k * ld];
  NAME(combine)(minus_u[j], minus_u[0], DXT_LEAF, factors, 0, j, 1);
  for (dxt_int k = j + 1; k < A->columns; k++) minus_u[j][k] = -(row[k * ld] += minus_u[j][k]);
}

// Crout's order, so that each entry is written twice and not once a step. The pivots, if any,
// count from `first`.
VECTORIZED static dxt_int NAME(lu)(dxt_eliminator eliminate, const dxt_matrix *A, int *pivots,
                                   dxt_int first) {
  NAME(square) minus_u;
  dxt_int zero = 0;
  for (dxt_int j = 0; j < A->columns; j++) {
    T factors[DXT_LEAF];
    for (dxt_int k = 0; k < j; k++) factors[k] = minus_u[k][j];
    const dxt_int largest = eliminate(A, j, factors);
    if (pivots != NULL) {
      // As in the BLAS, nothing is larger than a NaN that comes first.
      const dxt_int row = isnan(NAME(magnitude)(*NAME(at)(A, j, j))) ? j : largest;
      pivots[j] = (int)(first + row);
      NAME(exchange)(NAME(at)(A, j, 0), NAME(at)(A, row, 0), A->column_step, A->columns);
    }
    NAME(update_row)(A, j, minus_u);
    const T pivot = *NAME(at)(A, j, j);
    if (pivot == 0 && zero == 0) zero = j + 1;
    if (pivot != 0) NAME(divide_column)(A, j + 1, j, pivot);
  }
  return zero;
}
