// Row swaps, and the LU factorization of a stack of at most DXT_LEAF columns; part of dxt_typed.h.

// The block that holds a row of a stack, and the row within it.
static inline const dxt_matrix *NAME(locate)(const dxt_stack *A, dxt_int *row) {
  const dxt_matrix *block = A->blocks;
  while (*row >= block->rows) *row -= block++->rows;
  return block;
}

static inline void NAME(exchange)(T *x, dxt_int x_step, T *y, dxt_int y_step, dxt_int count) {
  for (dxt_int j = 0; j < count; j++) {
    const T kept = x[j * x_step];
    x[j * x_step] = y[j * y_step];
    y[j * y_step] = kept;
  }
}

static inline void NAME(swap)(const dxt_stack *A, dxt_int row, dxt_int other) {
  const dxt_matrix *const top = A->blocks, *const block = NAME(locate)(A, &other);
  NAME(exchange)
  (NAME(at)(top, row, 0), top->column_step, NAME(at)(block, other, 0), block->column_step,
   top->columns);
}

// A few columns at a time, fetching ahead the entries that the next few will need, unless
// the matrix is short enough to be in the cache.
static void NAME(swap_rows)(dxt_matrix P, const dxt_stack *A, dxt_range columns) {
  enum { BATCH = 512, WIDE = 4, FAR = 400 };
  struct {
    T *row;
    dxt_int step;
  } others[BATCH];
  const dxt_int step = A->blocks[0].column_step;
  const bool far = step > FAR;
  for (dxt_int first = 0; first < P.rows; first += BATCH) {
    const dxt_int count = dxt_min(BATCH, P.rows - first);
    for (dxt_int i = 0; i < count; i++) {
      dxt_int row = ((const int *)P.data)[first + i] - 1 - P.top;
      const dxt_matrix *const block = NAME(locate)(A, &row);
      others[i].row = NAME(at)(block, row, 0);
      others[i].step = block->column_step;
    }
    for (dxt_int j = columns.begin; j < columns.end; j += WIDE) {
      T *const x = NAME(at)(A->blocks, first, j);
      const dxt_int wide = dxt_min(WIDE, columns.end - j);
      for (dxt_int i = 0; i < count; i++) {
        const dxt_int ld = others[i].step;
        T *const y = others[i].row + j * ld;
        for (dxt_int k = 0; far && k < WIDE; k++) __builtin_prefetch(y + (k + WIDE) * ld, 1);
        wide == WIDE ? NAME(exchange)(x + i, step, y, ld, WIDE)
                     : NAME(exchange)(x + i, step, y, ld, wide);
      }
    }
  }
}

// The dxt_eliminator for processors without kernels of our own.
VECTORIZED static dxt_int NAME(eliminate)(const dxt_stack *A, dxt_int j, const void *numbers) {
  const T *const factors = numbers;
  dxt_int found = j, top = 0;
  R largest = -1;
  for (const dxt_matrix *B = A->blocks; B < A->blocks + DXT_STACK_HEIGHT; top += B++->rows) {
    if (B->rows == 0) continue;
    const dxt_int from = B == A->blocks ? j : 0;
    T *const x = NAME(at)(B, 0, j);
    dxt_int i = from;
    for (; i + DXT_LEAF <= B->rows; i += DXT_LEAF)
      NAME(combine)(x + i, NAME(at)(B, i, 0), B->column_step, factors, 0, j, 1);
    for (; i < B->rows; i++) {
      for (dxt_int k = 0; k < j; k++) x[i] += TIMES(*NAME(at)(B, i, k), factors[k]);
    }
    for (i = from; i < B->rows; i++) {
      if (!(NAME(magnitude)(x[i]) > largest)) continue;
      largest = NAME(magnitude)(x[i]);
      found = top + i;
    }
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
VECTORIZED static dxt_int NAME(lu)(dxt_eliminator eliminate, const dxt_stack *A, int *pivots,
                                   dxt_int first) {
  const dxt_matrix *const top = A->blocks, *const end = top + DXT_STACK_HEIGHT;
  NAME(square) minus_u;
  dxt_int zero = 0;
  for (dxt_int j = 0; j < top->columns; j++) {
    T factors[DXT_LEAF];
    for (dxt_int k = 0; k < j; k++) factors[k] = minus_u[k][j];
    const dxt_int largest = eliminate(A, j, factors);
    if (pivots != NULL) {
      // As in the BLAS, nothing is larger than a NaN that comes first.
      const dxt_int row = isnan(NAME(magnitude)(*NAME(at)(top, j, j))) ? j : largest;
      pivots[j] = (int)(first + row);
      NAME(swap)(A, j, row);
    }
    NAME(update_row)(top, j, minus_u);
    const T pivot = *NAME(at)(top, j, j);
    if (pivot == 0 && zero == 0) zero = j + 1;
    for (const dxt_matrix *B = top; pivot != 0 && B < end; B++) {
      if (B->rows > 0) NAME(divide_column)(B, B == top ? j + 1 : 0, j, pivot);
    }
  }
  return zero;
}
