// Products on tiles; part of dxt_tiles.h.

typedef vector sums[WIDE][HIGH];

INLINE int rows(dxt_type type) { return HIGH * lanes(type); }

INLINE int columns(dxt_type type) { return WIDE >> is_complex(type); }

// Where the real columns of B lie within a row. Past the edge, the last is read again.
INLINE void find_columns(dxt_type type, int wide, dxt_int n, dxt_int step, dxt_int offsets[]) {
  const int parts = 1 + is_complex(type);
  UNROLLED(int j = 0; j < wide; j++) {
    offsets[j] = dxt_min(j / parts, n - 1) * step + j % parts * real_size(type);
  }
}

// The real and imaginary parts of B are summed apart, and joined here. A conjugated A gives the
// conjugate of its product with the conjugate of B.
INLINE void join_parts(dxt_type type, int high, int wide, const dxt_tile *t, sums sum) {
  if (!is_complex(type)) return;
  const vector sign = constant(type, t->conjugate_a != t->conjugate_b ? -1 : 1);
  UNROLLED(int j = 0; j < wide / 2; j++) {
    UNROLLED(int v = 0; v < high; v++) {
      sum[j][v] = plus_product(type, sum[2 * j][v], times_i(type, sum[2 * j + 1][v]), sign);
    }
  }
  if (__builtin_expect(!t->conjugate_a, true)) return;
  UNROLLED(int j = 0; j < wide / 2; j++) {
    UNROLLED(int v = 0; v < high; v++) sum[j][v] = conjugate(type, sum[j][v]);
  }
}

// Whether the guard refuses some joined sums. An Inf or NaN shows in their total.
INLINE bool refused(dxt_type type, int high, int wide, const dxt_tile *t, sums sum) {
  if (t->guard == DXT_UNGUARDED) return false;
  vector totals[HIGH];
  UNROLLED(int v = 0; v < high; v++) {
    totals[v] = sum[0][v];
    UNROLLED(int j = 1; j < (wide >> is_complex(type)); j++)
    totals[v] = total(type, totals[v], sum[j][v]);
    if (v > 0) totals[0] = total(type, totals[0], totals[v]);
  }
  return !is_finite(type, totals[0]);
}

// A * B on a whole tile.
INLINE void accumulate(dxt_type type, bool packed, const dxt_tile *t, runs wanted, sums sum) {
  dxt_int offsets[WIDE];
  find_columns(type, WIDE, columns(type), t->b_column_step, offsets);
  sum_in_assembly(real_size(type), packed, t, offsets, wanted, sum);
  join_parts(type, HIGH, WIDE, t, sum);
}

INLINE bool equals(dxt_type type, const dxt_number *x, float real) {
  return type == DXT_FLOAT           ? x->s == real
         : type == DXT_DOUBLE        ? x->d == real
         : type == DXT_COMPLEX_FLOAT ? x->c == real
                                     : x->z == real;
}

// Unless it is `scaling`, beta is one if it is `adding`, and else zero.
INLINE void update(dxt_type type, bool adding, bool scaling, const dxt_tile *t, sums sum) {
  const factor alpha = scalar_at(type, t->alpha), beta = scalar_at(type, t->beta);
  char *c = t->c;
  UNROLLED(int j = 0; j < columns(type); j++, c += t->c_step) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      const vector x = sum[j][v];
      sum[j][v] = scaling  ? plus(type, times(type, x, alpha), load(ALL, c + v * BYTES), beta)
                  : adding ? plus(type, load(ALL, c + v * BYTES), x, alpha)
                           : times(type, x, alpha);
    }
    UNROLLED(int v = 0; v < HIGH; v++) store(ALL, c + v * BYTES, sum[j][v]);
  }
}

INLINE dxt_int multiply_whole(dxt_type type, bool packed, dxt_tile t) {
  const bool zero = equals(type, t.beta, 0), one = equals(type, t.beta, 1);
  // So many tiles between them fetch the next panel of B, as they go.
  enum { SHARERS = 4 };
  const dxt_int mr = rows(type), share = t.depth * WIDE * real_size(type) / SHARERS;
  const char *const next = t.ahead;
  for (dxt_int i = 0; i < t.m; i += mr, t.a += mr * t.a_row_step, t.c += HIGH * BYTES) {
    t.ahead = next + i / mr % SHARERS * share;
    sums sum;
    accumulate(type, packed, &t, (runs){t.c, columns(type), mr, t.c_step}, sum);
    if (refused(type, HIGH, WIDE, &t, sum)) return i;
    if (one) {
      update(type, true, false, &t, sum);
    } else if (zero) {
      update(type, false, false, &t, sum);
    } else {
      update(type, true, true, &t, sum);
    }
  }
  return t.m;
}

// A * B, on so many vectors and real columns. The last vector is read under a mask. Returns
// whether the guard lets the sums pass.
INLINE bool sum_part(dxt_type type, int high, int wide, const dxt_tile *t, sums kept) {
  const uint64_t last = first(type, t->m - (high - 1) * lanes(type));
  const char *a = t->a, *b = t->b;
  dxt_int offsets[WIDE];
  find_columns(type, wide, t->n, t->b_column_step, offsets);
  sums sum;
  UNROLLED(int j = 0; j < wide; j++) {
    fetch_run((runs){t->c, t->n, t->m, t->c_step}, j, high);
    UNROLLED(int v = 0; v < high; v++) sum[j][v] = CALL(setzero_ps)();
  }
  for (dxt_int k = t->depth; k > 0; k--, a += t->a_step, b += t->b_row_step) {
    vector column[HIGH];
    UNROLLED(int v = 0; v < high; v++) {
      column[v] = load(v < high - 1 ? ALL : last, a + v * BYTES);
      if (FETCHES_A) __builtin_prefetch(a + 8 * t->a_step + v * BYTES);
    }
    UNROLLED(int j = 0; j < wide; j++) {
      const vector entry = spread(type, b + offsets[j]);
      UNROLLED(int v = 0; v < high; v++)
      sum[j][v] = plus_product(type, sum[j][v], column[v], entry);
    }
  }
  join_parts(type, high, wide, t, sum);
  const int joined = wide >> is_complex(type);
  UNROLLED(int j = 0; j < joined; j++) {
    UNROLLED(int v = 0; v < high; v++) kept[j][v] = sum[j][v];
  }
  return !refused(type, high, wide, t, sum);
}

// At an edge or on the diagonal, only the vectors that hold stored entries are formed.
INLINE bool multiply_part(dxt_type type, dxt_tile t) {
  const dxt_int above = t.c_shape & DXT_LOWER ? dxt_max(t.diagonal, 0) : 0;
  t.m = dxt_stored(t.c_shape, t.diagonal + t.n - 1, t.m).end - above;
  t.a += above * entry_size(type);
  t.c += above * entry_size(type);
  t.diagonal -= above;
  const dxt_int high = (t.m + lanes(type) - 1) / lanes(type);
  sums sum;
  UNROLLED(int each = 1; each <= HIGH; each++) {
    if (high == each && !(2 * t.n <= columns(type) ? sum_part(type, each, WIDE / 2, &t, sum)
                                                   : sum_part(type, each, WIDE, &t, sum))) {
      return false;
    }
  }
  const factor alpha = scalar_at(type, t.alpha), beta = scalar_at(type, t.beta);
  const bool adding = !equals(type, t.beta, 0);
  for (dxt_int j = 0; j < t.n; j++, t.c += t.c_step, t.diagonal++) {
    const dxt_range kept = dxt_stored(t.c_shape, t.diagonal, t.m);
    if (kept.begin >= kept.end) continue;
    const uint64_t stored = first(type, kept.end) & ~first(type, kept.begin);
    uint64_t read = stored;
    if (is_complex(type) && t.c_shape & DXT_HERMITIAN && t.diagonal >= 0 && t.diagonal < t.m)
      read &= ~((real_size(type) == 4 ? UINT64_C(2) : 12) << t.diagonal * entry_size(type) / 4);
    for (dxt_int v = 0; v < high; v++) {
      vector x = times(type, sum[j][v], alpha);
      if (adding) x = plus(type, x, load(read >> WORDS * v, t.c + v * BYTES), beta);
      store(stored >> WORDS * v, t.c + v * BYTES, only(read >> WORDS * v, x));
    }
  }
  return true;
}

INLINE dxt_int multiply(dxt_type type, const dxt_tile *t) {
  if (t->m < rows(type) || t->n < columns(type) || t->c_shape != DXT_GENERAL)
    return multiply_part(type, *t) ? t->m : 0;
  const bool packed = t->a_step == HIGH * BYTES && t->b_row_step == WIDE * real_size(type) &&
                      t->b_column_step == entry_size(type);
  return packed ? multiply_whole(type, true, *t) : multiply_whole(type, false, *t);
}
