#include "dxt_avx512.h"

#if defined(__x86_64__)
#include <string.h>

#include "dxt_avx512_vectors.h"

enum { BYTES = DXT_VECTOR_BYTES, HIGH = DXT_TILE_VECTORS, WIDE = DXT_TILE_REALS, ALL = 0xffff };

// 24 of the 32 registers.
typedef vector sums[WIDE][HIGH];

INLINE int columns(dxt_type type) { return WIDE >> is_complex(type); }

// Runs that a tile fetches as it goes, since all of them at once would stall it.
INLINE void fetch_run(runs wanted, dxt_int i, int high) {
  if (i >= wanted.count) return;
  const char *const run = wanted.data + i * wanted.step;
  UNROLLED(int v = 0; v <= high; v++) __builtin_prefetch(run + v * BYTES - (v == high), 1);
}

// A * B, on so many vectors and real columns. The last vector is read under a mask.
INLINE void accumulate(dxt_type type, int high, int wide, uint64_t last, bool packed,
                       const dxt_tile *t, runs wanted, sums sum) {
  const int parts = 1 + is_complex(type), real = real_size(type);
  const dxt_int a_step = packed ? HIGH * BYTES : t->a_step;
  const dxt_int b_step = packed ? WIDE * real : t->b_row_step, stretch = t->depth / WIDE + 1;
  const char *a = t->a, *b = t->b, *ahead = t->ahead;
  dxt_int offsets[WIDE];
  UNROLLED(int j = 0; j < wide; j++) {
    // Past the edge, the last column is read again.
    offsets[j] =
        packed ? j * real : dxt_min(j / parts, t->n - 1) * t->b_column_step + j % parts * real;
    UNROLLED(int v = 0; v < high; v++) sum[j][v] = _mm512_setzero_ps();
  }
  for (dxt_int left = t->depth, run = 0; left > 0; left -= stretch, run++) {
    fetch_run(wanted, run, high);
    for (dxt_int k = dxt_min(left, stretch); k > 0; k--, a += a_step, b += b_step) {
      vector column[HIGH];
      UNROLLED(int v = 0; v < high; v++) {
        column[v] = load(v < high - 1 ? ALL : last, a + v * BYTES);
        __builtin_prefetch(a + 4 * a_step + v * BYTES);
      }
      if (packed) __builtin_prefetch(b + 8 * b_step);
      if (packed) __builtin_prefetch(ahead += DXT_AHEAD_BYTES, 0, 2);
      UNROLLED(int j = 0; j < wide; j++) {
        const vector entry = spread(type, b + offsets[j]);
        UNROLLED(int v = 0; v < high; v++) {
          sum[j][v] = plus_product(type, sum[j][v], column[v], entry);
        }
      }
    }
  }
  if (!is_complex(type)) return;
  // The real and imaginary parts of B have been summed apart.
  const vector sign = constant(type, t->conjugate_b ? -1 : 1);
  UNROLLED(int j = 0; j < wide / 2; j++) {
    UNROLLED(int v = 0; v < high; v++) {
      sum[j][v] = plus_product(type, sum[2 * j][v], times_i(type, sum[2 * j + 1][v]), sign);
    }
  }
}

INLINE bool is_zero(dxt_type type, const dxt_number *x) {
  return type == DXT_FLOAT           ? x->s == 0
         : type == DXT_DOUBLE        ? x->d == 0
         : type == DXT_COMPLEX_FLOAT ? x->c == 0
                                     : x->z == 0;
}

INLINE runs result_of(const dxt_tile *t) { return (runs){t->c, t->n, t->m, t->c_step}; }

INLINE void multiply_whole(dxt_type type, bool packed, const dxt_tile *t) {
  sums sum;
  accumulate(type, HIGH, WIDE, ALL, packed, t, result_of(t), sum);
  const factor alpha = factor_at(type, t->alpha), beta = factor_at(type, t->beta);
  const bool adding = !is_zero(type, t->beta);
  const dxt_int step = t->c_step;
  char *c = t->c;
  UNROLLED(int j = 0; j < columns(type); j++, c += step) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      sum[j][v] = times(type, sum[j][v], alpha);
      if (adding) sum[j][v] = plus(type, sum[j][v], load(ALL, c + v * BYTES), beta);
    }
    UNROLLED(int v = 0; v < HIGH; v++) store(ALL, c + v * BYTES, sum[j][v]);
  }
}

INLINE void sum_part(dxt_type type, int high, int wide, const dxt_tile *t, sums kept) {
  sums sum;
  accumulate(type, high, wide, first(type, t->m - (high - 1) * lanes(type)), false, t, result_of(t),
             sum);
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
  const bool adding = !is_zero(type, t.beta);
  for (dxt_int j = 0; j < t.n; j++, t.c += t.c_step, t.diagonal++) {
    const dxt_range rows = dxt_stored(t.c_shape, t.diagonal, t.m);
    if (rows.begin >= rows.end) continue;
    const uint64_t stored = first(type, rows.end) & ~first(type, rows.begin);
    uint64_t read = stored;
    if (is_complex(type) && t.c_shape & DXT_HERMITIAN && t.diagonal >= 0 && t.diagonal < t.m)
      read &= ~((real_size(type) == 4 ? UINT64_C(2) : 12) << t.diagonal * entry_size(type) / 4);
    for (dxt_int v = 0; v < high; v++) {
      vector x = times(type, sum[j][v], alpha);
      if (adding) x = plus(type, x, load(read >> 16 * v, t.c + v * BYTES), beta);
      store(stored >> 16 * v, t.c + v * BYTES, _mm512_maskz_mov_ps(read >> 16 * v, x));
    }
  }
}

INLINE void multiply(dxt_type type, const dxt_tile *t) {
  if (t->m < HIGH * lanes(type) || t->n < columns(type) || t->c_shape != DXT_GENERAL) {
    multiply_part(type, *t);
  } else if (t->a_step == HIGH * BYTES && t->b_row_step == WIDE * real_size(type) &&
             t->b_column_step == entry_size(type)) {
    multiply_whole(type, true, t);
  } else {
    multiply_whole(type, false, t);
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
  for (int i = 0; i < HIGH * columns(type); i++)
    __builtin_prefetch(packed + (next * HIGH + i) * BYTES, 1, 2);
  for (dxt_int i = 0; X->row_step != 1 && i < X->rows; i++)
    __builtin_prefetch(X->data + i * X->row_step * size + (forward ? 2 * BYTES - 1 : -BYTES), 1, 2);
  const dxt_int step = X->column_step * size;
  return (runs){X->data + next * step, X->row_step == 1 ? columns(type) : 0, X->rows, step};
}

INLINE void solve(dxt_type type, const dxt_tile *t, const char *corner, bool forward,
                  const dxt_matrix *X) {
  char *const c = t->c;
  // With constant sizes, the copies lose their masks and the shuffles that nothing reads.
  const dxt_int mr = HIGH * lanes(type), nr = columns(type);
  const bool whole = X->rows == mr && X->columns == nr;
  whole ? pack_tile(type, X, mr, nr, c) : pack_tile(type, X, X->rows, X->columns, c);
  sums x;
  accumulate(type, HIGH, WIDE, ALL, true, t, fetch_next(type, c, forward, X), x);
  const factor beta = factor_at(type, t->beta);
  UNROLLED(int j = 0; j < columns(type); j++) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      x[j][v] = plus(type, product(type, x[j][v], constant(type, -1)),
                     load(ALL, c + (j * HIGH + v) * BYTES), beta);
    }
  }
  if (forward) {
    substitute(type, true, corner, x);
  } else {
    substitute(type, false, corner, x);
  }
  UNROLLED(int j = 0; j < columns(type); j++) {
    UNROLLED(int v = 0; v < HIGH; v++) store(ALL, c + (j * HIGH + v) * BYTES, x[j][v]);
  }
  whole ? unpack_tile(type, c, X, mr, nr) : unpack_tile(type, c, X, X->rows, X->columns);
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
      UNROLLED(int v = 0; v < high; v++) __builtin_prefetch(from + ahead + v * BYTES);
      copy_column(type, high, all, from, A.conjugated, all, to + i * step);
    }
    if (rest != 0) copy_column(type, high, rest, from, A.conjugated, all, to + whole * step);
  }
}

INLINE void pack(dxt_type type, const dxt_matrix *A, dxt_int width, dxt_int length, char *to,
                 dxt_int step) {
  const dxt_int size = entry_size(type), bytes = width * size;
  if (A->row_step == 1 && width == columns(type)) deal(type, 1, *A, columns(type), to, step);
  if (A->row_step == 1 && width > columns(type)) deal(type, HIGH, *A, HIGH * lanes(type), to, step);
  for (dxt_int i = 0; i < A->rows; i += width, to += step) {
    const runs rows = {dxt_at(*A, i, 0), dxt_min(width, A->rows - i), A->columns,
                       A->row_step * size};
    if (A->row_step != 1 && width == columns(type) && rows.count == width) {
      copy_transposed(type, (runs){rows.data, columns(type), rows.length, rows.step}, A->conjugated,
                      (runs){to, A->columns, columns(type), columns(type) * size});
    } else if (A->row_step != 1) {
      copy_transposed(type, rows, A->conjugated, (runs){to, A->columns, width, bytes});
    }
    if (length > A->columns)
      memset(to + A->columns * bytes, 0, (size_t)((length - A->columns) * bytes));
  }
}

#define KERNELS(x, type)                                                                    \
  AVX512 static void x##_multiply(const dxt_tile *t) { multiply(type, t); }                 \
  AVX512 static void x##_solve(const dxt_tile *t, const char *corner, bool forward,         \
                               const dxt_matrix *X) {                                       \
    solve(type, t, corner, forward, X);                                                     \
  }                                                                                         \
  AVX512 static void x##_pack(const dxt_matrix *A, dxt_int width, dxt_int length, char *to, \
                              dxt_int step) {                                               \
    pack(type, A, width, length, to, step);                                                 \
  }                                                                                         \
  static const dxt_microkernels x = {x##_multiply, x##_solve, x##_pack};

KERNELS(s, DXT_FLOAT)
KERNELS(d, DXT_DOUBLE)
KERNELS(c, DXT_COMPLEX_FLOAT)
KERNELS(z, DXT_COMPLEX_DOUBLE)

const dxt_microkernels *dxt_avx512(dxt_type type) {
  static const dxt_microkernels *const all[] = {&s, &d, &c, &z};
  // A caller's constructor may run before the one that asks the processor.
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512f") ? all[type] : NULL;
}
#else
const dxt_microkernels *dxt_avx512(dxt_type type) {
  (void)type;
  return NULL;
}
#endif
