// Products on tiles; part of dxt_tiles.h.

typedef vector sums[WIDE][HIGH];

INLINE int rows(dxt_type type) { return HIGH * lanes(type); }

INLINE int columns(dxt_type type) { return WIDE >> is_complex(type); }

// Asks for the lines of so many bytes.
INLINE void fetch(const char *from, int bytes) {
  UNROLLED(int at = 0; at < bytes; at += LINE) __builtin_prefetch(from + at);
}

// One run of those that a tile will update.
INLINE void fetch_run(runs wanted, dxt_int i, int high) {
  if (i >= wanted.count) return;
  fetch(wanted.data + i * wanted.step, high * BYTES);
  fetch(wanted.data + i * wanted.step + high * BYTES - 1, 1);
}

// Sums so many vectors and real columns of A * B. The last vector is read under a mask.
INLINE void sum_vectors(dxt_type type, int high, int wide, uint64_t last, bool packed,
                        const dxt_tile *t, const dxt_int offsets[], runs wanted, sums sum) {
  const dxt_int a_step = packed ? HIGH * BYTES : t->a_step;
  const dxt_int b_step = packed ? WIDE * real_size(type) : t->b_row_step;
  const dxt_int stretch = FETCHES ? t->depth / WIDE + 1 : t->depth;
  const char *a = t->a, *b = t->b, *ahead = t->ahead;
  UNROLLED(int j = 0; j < wide; j++) {
    UNROLLED(int v = 0; v < high; v++) sum[j][v] = CALL(setzero_ps)();
  }
  for (dxt_int left = t->depth, run = 0; left > 0; left -= stretch, run++) {
    // All the runs at once would stall the wide kernels.
    if (FETCHES) fetch_run(wanted, run, high);
    for (dxt_int k = dxt_min(left, stretch); k > 0; k--, a += a_step, b += b_step) {
      vector column[HIGH];
      UNROLLED(int v = 0; v < high; v++) {
        column[v] = load(v < high - 1 ? ALL : last, a + v * BYTES);
        if (FETCHES) __builtin_prefetch(a + 4 * a_step + v * BYTES);
      }
      if (FETCHES && packed) __builtin_prefetch(b + 8 * b_step);
      if (FETCHES && packed) __builtin_prefetch(ahead += b_step / 4, 0, 2);
      UNROLLED(int j = 0; j < wide; j++) {
        const vector entry = spread(type, b + offsets[j]);
        UNROLLED(int v = 0; v < high; v++) {
          sum[j][v] = plus_product(type, sum[j][v], column[v], entry);
        }
      }
    }
  }
}

// A * B, on so many rows of vectors and real columns.
INLINE void accumulate(dxt_type type, int high, int wide, uint64_t last, bool packed,
                       const dxt_tile *t, runs wanted, sums sum) {
  const int parts = 1 + is_complex(type), real = real_size(type);
  dxt_int offsets[WIDE];
  UNROLLED(int j = 0; j < wide; j++) {
    // Past the edge, the last column is read again.
    offsets[j] =
        packed ? j * real : dxt_min(j / parts, t->n - 1) * t->b_column_step + j % parts * real;
    if (!FETCHES) fetch_run(wanted, j, high);
  }
  if (high < HIGH || wide < WIDE || last != ALL || !sum_in_assembly(real, packed, t, offsets, sum))
    sum_vectors(type, high, wide, last, packed, t, offsets, wanted, sum);
  if (!is_complex(type)) return;
  // The real and imaginary parts of B have been summed apart.
  const vector sign = constant(type, t->conjugate_b ? -1 : 1);
  UNROLLED(int j = 0; j < wide / 2; j++) {
    UNROLLED(int v = 0; v < high; v++) {
      sum[j][v] = plus_product(type, sum[2 * j][v], times_i(type, sum[2 * j + 1][v]), sign);
    }
  }
}

INLINE bool equals(dxt_type type, const dxt_number *x, float real) {
  return type == DXT_FLOAT           ? x->s == real
         : type == DXT_DOUBLE        ? x->d == real
         : type == DXT_COMPLEX_FLOAT ? x->c == real
                                     : x->z == real;
}

// Unless it is `scaling`, beta is one if it is `adding`, and else zero.
INLINE void update(dxt_type type, bool adding, bool scaling, const dxt_tile *t, sums sum) {
  const factor alpha = factor_at(type, t->alpha), beta = factor_at(type, t->beta);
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

INLINE void multiply_whole(dxt_type type, bool packed, dxt_tile t) {
  const bool zero = equals(type, t.beta, 0), one = equals(type, t.beta, 1);
  const dxt_int mr = rows(type);
  const dxt_int sharers = FETCHES ? 4 : 8, share = t.depth * WIDE * real_size(type) / sharers;
  const char *const next = t.ahead;
  for (dxt_int i = 0; i < t.m; i += mr, t.a += mr * t.a_row_step, t.c += HIGH * BYTES) {
    // The first few tiles between them fetch the next panel of B, as they go or before they start.
    t.ahead = next + i / mr % sharers * share;
    for (dxt_int at = 0; !FETCHES && packed && i < sharers * mr && at < share; at += LINE)
      __builtin_prefetch(t.ahead + at, 0, 2);
    sums sum;
    accumulate(type, HIGH, WIDE, ALL, packed, &t, (runs){t.c, columns(type), mr, t.c_step}, sum);
    if (one) {
      update(type, true, false, &t, sum);
    } else if (zero) {
      update(type, false, false, &t, sum);
    } else {
      update(type, true, true, &t, sum);
    }
  }
}

INLINE void sum_part(dxt_type type, int high, int wide, const dxt_tile *t, sums kept) {
  sums sum;
  accumulate(type, high, wide, first(type, t->m - (high - 1) * lanes(type)), false, t,
             (runs){t->c, t->n, t->m, t->c_step}, sum);
  UNROLLED(int j = 0; j < wide >> is_complex(type); j++) {
    UNROLLED(int v = 0; v < high; v++) kept[j][v] = sum[j][v];
  }
}

// At an edge or on the diagonal, only the vectors that hold stored entries are formed.
INLINE void multiply_part(dxt_type type, dxt_tile t) {
  const dxt_int above = t.c_shape & DXT_LOWER ? dxt_max(t.diagonal, 0) : 0;
  t.m = dxt_stored(t.c_shape, t.diagonal + t.n - 1, t.m).end - above;
  t.a += above * entry_size(type);
  t.c += above * entry_size(type);
  t.diagonal -= above;
  const dxt_int high = (t.m + lanes(type) - 1) / lanes(type);
  sums sum;
  UNROLLED(int each = 1; each <= HIGH; each++) {
    if (high == each && 2 * t.n <= columns(type)) sum_part(type, each, WIDE / 2, &t, sum);
    if (high == each && 2 * t.n > columns(type)) sum_part(type, each, WIDE, &t, sum);
  }
  const factor alpha = factor_at(type, t.alpha), beta = factor_at(type, t.beta);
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
}

INLINE void multiply(dxt_type type, const dxt_tile *t) {
  if (t->m < rows(type) || t->n < columns(type) || t->c_shape != DXT_GENERAL) {
    multiply_part(type, *t);
  } else if (t->a_step == HIGH * BYTES && t->b_row_step == WIDE * real_size(type) &&
             t->b_column_step == entry_size(type)) {
    multiply_whole(type, true, *t);
  } else {
    multiply_whole(type, false, *t);
  }
}
