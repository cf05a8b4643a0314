// The microkernels, for any instruction set. A tile is HIGH vectors of BYTES high and WIDE real
// numbers wide. If it FETCHES, it asks for its operands ahead of their use.
#include <string.h>

#include "dxt_vectors.h"

typedef vector sums[WIDE][HIGH];

INLINE int columns(dxt_type type) { return WIDE >> is_complex(type); }

// Asks for the lines of so many bytes.
INLINE void fetch(const char *from, int bytes) {
  UNROLLED(int at = 0; at < bytes; at += LINE) __builtin_prefetch(from + at);
}

// Runs that a tile fetches as it goes, since all of them at once would stall it.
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
      const vector x = sum[j][v], old = load(ALL, c + v * BYTES);
      sum[j][v] = scaling  ? plus(type, times(type, x, alpha), old, beta)
                  : adding ? plus(type, old, x, alpha)
                           : times(type, x, alpha);
    }
    UNROLLED(int v = 0; v < HIGH; v++) store(ALL, c + v * BYTES, sum[j][v]);
  }
}

INLINE void multiply_whole(dxt_type type, bool packed, dxt_tile t) {
  const bool zero = equals(type, t.beta, 0), one = equals(type, t.beta, 1);
  const dxt_int mr = HIGH * lanes(type);
  const char *const next = t.ahead;
  for (dxt_int i = 0; i < t.m; i += mr, t.a += mr * t.a_row_step, t.c += HIGH * BYTES) {
    // Four tiles between them fetch the next panel of B.
    t.ahead = next + i / mr % 4 * t.depth * (WIDE * real_size(type) / 4);
    sums sum;
    accumulate(type, HIGH, WIDE, ALL, packed, &t, (runs){t.c, columns(type), mr, t.c_step}, sum);
    one    ? update(type, true, false, &t, sum)
    : zero ? update(type, false, false, &t, sum)
           : update(type, true, true, &t, sum);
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
    const dxt_range rows = dxt_stored(t.c_shape, t.diagonal, t.m);
    if (rows.begin >= rows.end) continue;
    const uint64_t stored = first(type, rows.end) & ~first(type, rows.begin);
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
  if (t->m < HIGH * lanes(type) || t->n < columns(type) || t->c_shape != DXT_GENERAL) {
    multiply_part(type, *t);
  } else if (t->a_step == HIGH * BYTES && t->b_row_step == WIDE * real_size(type) &&
             t->b_column_step == entry_size(type)) {
    multiply_whole(type, true, *t);
  } else {
    multiply_whole(type, false, *t);
  }
}

// The corner lies by rows, with its diagonal inverted.
INLINE void substitute(dxt_type type, bool forward, const char *corner, sums x) {
  const int n = columns(type), size = entry_size(type);
  UNROLLED(int step = 0; step < n; step++) {
    const int j = forward ? step : n - 1 - step;
    const char *const row = corner + j * n * size;
    UNROLLED(int v = 0; v < HIGH; v++)
    x[j][v] = times(type, x[j][v], factor_at(type, row + j * size));
    UNROLLED(int k = 0; k < n; k++) {
      if (forward ? k <= j : k >= j) continue;
      UNROLLED(int v = 0; v < HIGH; v++)
      x[k][v] = minus(type, x[k][v], x[j][v], factor_at(type, row + k * size));
    }
  }
}

// The m x n entries of X, filled up with zeros to a tile.
INLINE void pack_tile(dxt_type type, const dxt_matrix *X, dxt_int m, dxt_int n, char *to) {
  const dxt_int size = entry_size(type), step = HIGH * BYTES;
  if (X->row_step != 1) {
    copy_transposed(type, (runs){X->data, m, n, X->row_step * size}, X->conjugated,
                    (runs){to, n, HIGH * lanes(type), step});
  }
  for (dxt_int j = X->row_step == 1 ? 0 : n; j < columns(type); j++) {
    copy_column(type, HIGH, j < n ? first(type, m) : 0, X->data + j * X->column_step * size,
                X->conjugated, UINT64_MAX, to + j * step);
  }
}

INLINE void unpack_tile(dxt_type type, char *from, const dxt_matrix *X, dxt_int m, dxt_int n) {
  const dxt_int size = entry_size(type), step = HIGH * BYTES;
  if (X->row_step != 1) {
    copy_transposed(type, (runs){from, n, m, step}, X->conjugated,
                    (runs){X->data, m, n, X->row_step * size});
  }
  for (dxt_int j = 0; X->row_step == 1 && j < n; j++) {
    copy_column(type, HIGH, first(type, m), from + j * step, X->conjugated, first(type, m),
                X->data + j * X->column_step * size);
  }
}

// Asks for the next tile of a solve, but for the columns that it returns.
INLINE runs fetch_next(dxt_type type, const char *packed, bool forward, const dxt_matrix *X) {
  const dxt_int size = entry_size(type), next = forward ? columns(type) : -columns(type);
  for (int i = 0; FETCHES && i < HIGH * columns(type); i++)
    __builtin_prefetch(packed + (next * HIGH + i) * BYTES, 1, 2);
  for (dxt_int i = 0; FETCHES && X->row_step != 1 && i < X->rows; i++)
    __builtin_prefetch(X->data + i * X->row_step * size + (forward ? 2 * BYTES - 1 : -BYTES), 1, 2);
  const dxt_int step = X->column_step * size;
  return (runs){X->data + next * step, X->row_step == 1 ? columns(type) : 0, X->rows, step};
}

// X := (beta * X - A * B) * inv(corner), which goes to the packed C too. A tile that is not
// `direct` also comes by way of C.
INLINE void solve_tile(dxt_type type, bool direct, const dxt_tile *t, const char *corner,
                       bool forward, const dxt_matrix *X) {
  char *const c = t->c, *const from = direct ? X->data : c;
  const dxt_int step = direct ? X->column_step * entry_size(type) : HIGH * BYTES;
  // With constant sizes, the copies lose their masks and the shuffles that nothing reads.
  const dxt_int mr = HIGH * lanes(type), nr = columns(type);
  const bool whole = X->rows == mr && X->columns == nr;
  if (!direct) whole ? pack_tile(type, X, mr, nr, c) : pack_tile(type, X, X->rows, X->columns, c);
  sums x;
  accumulate(type, HIGH, WIDE, ALL, true, t, fetch_next(type, c, forward, X), x);
  const factor beta = factor_at(type, t->beta);
  UNROLLED(int j = 0; j < columns(type); j++) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      x[j][v] = plus(type, negative(type, x[j][v]), load(ALL, from + j * step + v * BYTES), beta);
    }
  }
  forward ? substitute(type, true, corner, x) : substitute(type, false, corner, x);
  UNROLLED(int j = 0; j < columns(type); j++) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      store(ALL, c + (j * HIGH + v) * BYTES, x[j][v]);
      if (direct) store(ALL, from + j * step + v * BYTES, x[j][v]);
    }
  }
  if (!direct)
    whole ? unpack_tile(type, c, X, mr, nr) : unpack_tile(type, c, X, X->rows, X->columns);
}

INLINE void solve(dxt_type type, const dxt_number *alpha, dxt_matrix T, bool forward, char *panel,
                  dxt_matrix X) {
  const dxt_int nr = columns(type), size = entry_size(type), n = X.columns;
  const dxt_int last = dxt_round_up(n, nr) - nr;
  const bool direct =
      X.rows == HIGH * lanes(type) && X.row_step == 1 && !(is_complex(type) && X.conjugated);
  for (dxt_int at = 0; at <= last; at += nr) {
    const dxt_int j = forward ? at : last - at, from = forward ? 0 : j + nr;
    char *const side = T.data + j * T.column_step * size;
    const dxt_tile t = {.depth = forward ? j : dxt_max(n - from, 0),
                        .beta = alpha,
                        .a = panel + from * HIGH * BYTES,
                        .b = side + from * nr * size,
                        .c = panel + j * HIGH * BYTES,
                        .ahead = side};
    dxt_matrix part = X;
    part.data += j * X.column_step * size;
    part.columns = dxt_min(nr, n - j);
    direct &&j + nr <= n ? solve_tile(type, true, &t, side + j * nr * size, forward, &part)
                         : solve_tile(type, false, &t, side + j * nr * size, forward, &part);
  }
}

// Each column is read from top to bottom, which misses the cache less than a panel at a time.
INLINE void deal(dxt_type type, int high, dxt_matrix A, dxt_int width, char *to, dxt_int step) {
  enum { AHEAD = 4 };
  const dxt_int bytes = width * entry_size(type), column = A.column_step * entry_size(type);
  const dxt_int whole = A.rows / width;
  const uint64_t all = first(type, width), rest = first(type, A.rows % width);
  for (dxt_int j = 0; j < A.columns; j++, to += bytes) {
    const char *from = A.data + j * column;
    const dxt_int ahead = j + AHEAD < A.columns ? AHEAD * column : 0;
    for (dxt_int i = 0; i < whole; i++, from += bytes) {
      fetch(from + ahead, high * BYTES);
      copy_column(type, high, all, from, A.conjugated, all, to + i * step);
    }
    if (rest != 0) copy_column(type, high, rest, from, A.conjugated, all, to + whole * step);
  }
}

INLINE void pack(dxt_type type, dxt_matrix A, dxt_int width, dxt_int length, char *to,
                 dxt_int step) {
  const dxt_int size = entry_size(type), bytes = width * size;
  if (A.row_step == 1) deal(type, width > columns(type) ? HIGH : 1, A, width, to, step);
  for (dxt_int i = 0; i < A.rows; i += width, to += step) {
    const runs rows = {A.data + i * A.row_step * size, width, A.columns, A.row_step * size};
    const runs panel = {to, A.columns, width, bytes};
    if (A.row_step != 1 && i + width <= A.rows) {
      copy_transposed(type, rows, A.conjugated, panel);
    } else if (A.row_step != 1) {
      copy_transposed(type, (runs){rows.data, A.rows - i, rows.length, rows.step}, A.conjugated,
                      panel);
    }
    if (length > A.columns)
      memset(to + A.columns * bytes, 0, (size_t)((length - A.columns) * bytes));
  }
}

#define KERNELS(x, type, real, parts)                                                       \
  TARGET static void x##_multiply(const dxt_tile *t) { multiply(type, t); }                 \
  TARGET static void x##_solve(const dxt_number *alpha, const dxt_matrix *T, bool forward,  \
                               char *panel, const dxt_matrix *X) {                          \
    solve(type, alpha, *T, forward, panel, *X);                                             \
  }                                                                                         \
  TARGET static void x##_pack(const dxt_matrix *A, dxt_int width, dxt_int length, char *to, \
                              dxt_int step) {                                               \
    width == columns(type) ? pack(type, *A, columns(type), length, to, step)                \
                           : pack(type, *A, HIGH *lanes(type), length, to, step);           \
  }                                                                                         \
  static const dxt_microkernels x = {HIGH * BYTES / (real * parts),                         \
                                     WIDE / parts,                                          \
                                     MC(real * parts),                                      \
                                     x##_multiply,                                          \
                                     x##_solve,                                             \
                                     x##_pack};

KERNELS(s, DXT_FLOAT, 4, 1)
KERNELS(d, DXT_DOUBLE, 8, 1)
KERNELS(c, DXT_COMPLEX_FLOAT, 4, 2)
KERNELS(z, DXT_COMPLEX_DOUBLE, 8, 2)

static const dxt_microkernels *const kernels[] = {&s, &d, &c, &z};
