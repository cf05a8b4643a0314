// One column of an LU factorization; part of dxt_tiles.h.

// The BLAS's measure for a pivot, in each real lane of an entry.
INLINE vector magnitude(dxt_type type, vector x) {
  typedef uint64_t bits __attribute__((vector_size(BYTES)));
  const bits signs = (bits)negative(type, CALL(setzero_ps)());
  const vector size = (vector)((bits)x & ~signs);
  if (!is_complex(type)) return size;
  return plus_product(type, size, (vector)((bits)times_i(type, x) & ~signs), constant(type, 1));
}

// A NaN in x is never the larger.
INLINE vector larger(dxt_type type, vector x, vector y) {
  return real_size(type) == 4 ? CALL(max_ps)(x, y) : (vector)CALL(max_pd)((doubles)x, (doubles)y);
}

// Adds to column j, on the rows of one tile, the earlier columns times their factors.
INLINE vector add_columns(dxt_type type, uint64_t mask, char *column, dxt_int step, dxt_int j,
                          const char *factors, vector most) {
  vector x[HIGH];
  UNROLLED(int v = 0; v < HIGH; v++) x[v] = load(mask >> WORDS * v, column + j * step + v * BYTES);
  for (; j > 0; j--, column += step, factors += entry_size(type)) {
    const factor f = factor_at(type, factors);
    UNROLLED(int v = 0; v < HIGH; v++) {
      x[v] = plus(type, x[v], load(mask >> WORDS * v, column + v * BYTES), f);
    }
  }
  UNROLLED(int v = 0; v < HIGH; v++) {
    store(mask >> WORDS * v, column + v * BYTES, x[v]);
    most = larger(type, only(mask >> WORDS * v, magnitude(type, x[v])), most);
  }
  return most;
}

// The first row from j down whose entry in column j has this magnitude, or else j.
INLINE dxt_int find_row(dxt_type type, const dxt_matrix *A, dxt_int j, vector size) {
  for (dxt_int i = j; i < A->rows; i += lanes(type)) {
    const uint64_t mask = first(type, dxt_min(lanes(type), A->rows - i));
    const vector x = load(mask, A->data + (i + j * A->column_step) * entry_size(type));
    uint64_t same = equal_words(magnitude(type, x), size) & mask;
    if (real_size(type) == 8) same &= same >> 1 & 0x5555;
    if (same != 0) return i + __builtin_ctzll(same) * 4 / entry_size(type);
  }
  return j;
}

INLINE dxt_int eliminate(dxt_type type, const dxt_matrix *A, dxt_int j, const char *factors) {
  const dxt_int size = entry_size(type), mr = rows(type);
  vector most = CALL(setzero_ps)();
  const dxt_int step = A->column_step * size, m = A->rows;
  char *const data = A->data;
  dxt_int i = j;
  for (; i + mr <= m; i += mr)
    most = add_columns(type, UINT64_MAX, data + i * size, step, j, factors, most);
  if (i < m) most = add_columns(type, first(type, m - i), data + i * size, step, j, factors, most);
  UNROLLED(int run = WORDS / 2; run >= real_size(type) / 4; run /= 2) {
    vector other = most;
    exchange(run, &most, &other);
    most = larger(type, most, other);
  }
  return find_row(type, A, j, most);
}
