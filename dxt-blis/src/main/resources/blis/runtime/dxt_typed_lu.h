// Row swaps, and the LU factorization of a stack of at most DXT_LEAF columns; part of dxt_typed.h.

#define STACK_HEIGHT (int)(sizeof(dxt_stack) / sizeof(dxt_matrix))

// The block that holds a row of a stack, and the row within it.
static inline const dxt_matrix *NAME(locate)(const dxt_stack *A, dxt_int *row) {
  const dxt_matrix *block = A->blocks;
  while (*row >= block->rows) *row -= block++->rows;
  return block;
}

static inline void NAME(swap)(const dxt_stack *A, dxt_int row, dxt_int other, dxt_range columns) {
  if (row == other) return;
  const dxt_matrix *const block = NAME(locate)(A, &other);
  T *x = NAME(at)(A->blocks, row, columns.begin), *y = NAME(at)(block, other, columns.begin);
  const dxt_int x_step = A->blocks[0].column_step, y_step = block->column_step;
  for (dxt_int j = 0; j < columns.end - columns.begin; j++) {
    const T kept = x[j * x_step];
    x[j * x_step] = y[j * y_step];
    y[j * y_step] = kept;
  }
}

// A few columns at a time, fetching ahead the entries that the next few will need.
static void NAME(swap_rows)(dxt_matrix P, const dxt_stack *A, dxt_range columns) {
  enum { BATCH = 512, WIDE = 4 };
  struct {
    T *row;
    dxt_int step;
  } others[BATCH];
  const dxt_int step = A->blocks[0].column_step;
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
        for (dxt_int k = 0; k < WIDE && k < wide; k++) {
          __builtin_prefetch(y + (k + WIDE) * ld, 1);
          const T kept = x[i + k * step];
          x[i + k * step] = y[k * ld];
          y[k * ld] = kept;
        }
      }
    }
  }
}

// The BLAS's measure for a pivot.
static inline R NAME(magnitude)(T x) {
#ifdef COMPLEX
  return _Generic(__real__ x, float
                  : fabsf, double
                  : fabs)(__real__ x) +
         _Generic(__real__ x, float
                  : fabsf, double
                  : fabs)(__imag__ x);
#else
  return _Generic(x, float : fabsf, double : fabs)(x);
#endif
}

// Adds the earlier columns' parts to column j of a block, from some row on.
static inline void NAME(update_column)(const dxt_matrix *B, dxt_int i, dxt_int j,
                                       const T *factors) {
  const T *const b = (const T *)B->data;
  T *const x = NAME(at)(B, 0, j);
  for (; i + DXT_LEAF <= B->rows; i += DXT_LEAF)
    NAME(combine)(x + i, b + i, B->column_step, factors, 0, j, 1);
  for (dxt_int k = 0; k < j; k++) {
    for (dxt_int row = i; row < B->rows; row++)
      x[row] += TIMES(b[row + k * B->column_step], factors[k]);
  }
}

// Whether the magnitude of any entry in four vectors passes a bound.
static inline bool NAME(any_passes)(const T *x, R bound) {
  const VECTOR *const v = (const VECTOR *)x, sign = -(VECTOR){0};
  typedef __typeof__(sign < sign) bits;
  bits passes = sign != sign;
  for (int i = 0; i < 4; i++) {
    VECTOR size = (VECTOR)((bits)v[i] & ~(bits)sign);
#ifdef COMPLEX
    size += (VECTOR)SWAPPED(size);
#endif
    passes |= size > bound;
  }
  typedef long long words __attribute__((vector_size(32)));
  return (((words)passes)[0] | ((words)passes)[1] | ((words)passes)[2] | ((words)passes)[3]) != 0;
}

// The position of the first entry that is largest, if it is larger than *largest, and else -1.
static inline dxt_int NAME(find_larger)(const T *x, dxt_int count, R *largest) {
  const dxt_int run = 4 * sizeof(VECTOR) / sizeof(T);
  dxt_int found = -1;
  R most = *largest;
  for (dxt_int start = 0; start < count; start += run) {
    if (start + run <= count && !NAME(any_passes)(x + start, most)) continue;
    for (dxt_int i = start; i < dxt_min(start + run, count); i++) {
      const R size = NAME(magnitude)(x[i]);
      found += (i - found) & -(dxt_int)(size > most);
      most = size > most ? size : most;
    }
  }
  *largest = most;
  return found;
}

// The first row, from the diagonal down, whose entry in column j is largest.
static inline dxt_int NAME(find_pivot)(const dxt_stack *A, dxt_int j) {
  R largest = NAME(magnitude)(*NAME(at)(A->blocks, j, j));
  dxt_int found = j, top = 0;
  for (const dxt_matrix *B = A->blocks; B < A->blocks + STACK_HEIGHT; top += B++->rows) {
    const dxt_int from = B == A->blocks ? j : 0;
    const dxt_int at =
        B->rows > 0 ? NAME(find_larger)(NAME(at)(B, from, j), B->rows - from, &largest) : -1;
    if (at >= 0) found = top + from + at;
  }
  return found;
}

// The inverse of a tiny pivot would overflow.
static inline void NAME(divide_column)(const dxt_matrix *B, dxt_int i, dxt_int j, T pivot) {
  T *const x = NAME(at)(B, 0, j);
  const T inverse = 1 / pivot;
  const dxt_int rows = B->rows;
  if (NAME(magnitude)(pivot) >= _Generic((R)0, float : FLT_MIN, double : DBL_MIN)) {
    for (; i < rows; i++) x[i] = TIMES(x[i], inverse);
  } else {
    for (; i < rows; i++) x[i] /= pivot;
  }
}

// Left-looking, so that each column is written twice and not once a step. The pivots, if any,
// count from `first`.
VECTORIZED static dxt_int NAME(lu)(const dxt_stack *A, int *pivots, dxt_int first) {
  const dxt_matrix *const top = A->blocks, *const end = top + STACK_HEIGHT;
  dxt_int zero = 0;
  for (dxt_int j = 0; j < top->columns; j++) {
    T *const u = NAME(at)(top, 0, j), factors[DXT_LEAF];
    for (dxt_int k = 0; k < j; k++) {
      const T *const l = NAME(at)(top, 0, k);
      factors[k] = -u[k];
      for (dxt_int i = k + 1; i < top->rows; i++) u[i] += TIMES(l[i], factors[k]);
    }
    for (const dxt_matrix *B = top + 1; B < end; B++) {
      if (B->rows > 0 && j > 0) NAME(update_column)(B, 0, j, factors);
    }
    if (pivots != NULL) {
      const dxt_int row = NAME(find_pivot)(A, j);
      pivots[j] = (int)(first + row);
      NAME(swap)(A, j, row, (dxt_range){0, top->columns});
    }
    if (u[j] == 0 && zero == 0) zero = j + 1;
    for (const dxt_matrix *B = top; u[j] != 0 && B < end; B++) {
      if (B->rows > 0) NAME(divide_column)(B, B == top ? j + 1 : 0, j, u[j]);
    }
  }
  return zero;
}
