// Arithmetic and copies in vectors of any element type; part of dxt_tiles.h. The type is a constant
// wherever these are inlined. A mask has a bit for each word of four bytes.

#define UNROLLED _Pragma("GCC unroll 16") for

enum { WORDS = BYTES / 4, ALL = (1 << WORDS) - 1, LINE = 64 };

INLINE bool is_complex(dxt_type type) { return type >= DXT_COMPLEX_FLOAT; }

INLINE int real_size(dxt_type type) {
  return type == DXT_FLOAT || type == DXT_COMPLEX_FLOAT ? 4 : 8;
}

INLINE int entry_size(dxt_type type) { return real_size(type) << is_complex(type); }

INLINE int lanes(dxt_type type) { return BYTES / entry_size(type); }

// The mask of the first entries of a tile's column.
INLINE uint64_t first(dxt_type type, dxt_int count) {
  return (UINT64_C(1) << count * entry_size(type) / 4) - 1;
}

INLINE vector spread(dxt_type type, const char *real) {
  return real_size(type) == 4 ? CALL(set1_ps)(*(const float *)real)
                              : (vector)CALL(set1_pd)(*(const double *)real);
}

INLINE vector constant(dxt_type type, float real) {
  return real_size(type) == 4 ? CALL(set1_ps)(real) : (vector)CALL(set1_pd)(real);
}

INLINE vector product(dxt_type type, vector x, vector y) {
  return real_size(type) == 4 ? CALL(mul_ps)(x, y) : (vector)CALL(mul_pd)((doubles)x, (doubles)y);
}

INLINE vector negative(dxt_type type, vector x) {
  return real_size(type) == 4 ? -x : (vector)(-(doubles)x);
}

INLINE vector total(dxt_type type, vector x, vector y) {
  return real_size(type) == 4 ? CALL(add_ps)(x, y) : (vector)CALL(add_pd)((doubles)x, (doubles)y);
}

INLINE bool is_finite(dxt_type type, vector x) {
  typedef uint64_t bits __attribute__((vector_size(BYTES)));
  const bits exponents = (bits)constant(type, INFINITY);
  const uint64_t full = equal_words((vector)((bits)x & exponents), (vector)exponents);
  return (real_size(type) == 4 ? full : full & 0xaaaa) == 0;
}

// With intrinsics, gcc keeps a sum of doubles in two registers, one for each side of the cast.
INLINE vector plus_product(dxt_type type, vector sum, vector x, vector y) {
  if (real_size(type) == 4) return CALL(fmadd_ps)(x, y, sum);
  __asm__("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(y));
  return sum;
}

INLINE vector minus_product(dxt_type type, vector sum, vector x, vector y) {
  return real_size(type) == 4 ? CALL(fnmadd_ps)(x, y, sum)
                              : (vector)CALL(fnmadd_pd)((doubles)x, (doubles)y, (doubles)sum);
}

INLINE vector conjugate(dxt_type type, vector x) {
  typedef uint64_t bits __attribute__((vector_size(BYTES)));
  bits signs;
  UNROLLED(int i = 0; i < BYTES / 8; i++)
  signs[i] = (uint64_t)(real_size(type) == 4 || i % 2) << 63;
  return is_complex(type) ? (vector)((bits)x ^ signs) : x;
}

INLINE vector times_i(dxt_type type, vector x) {
  x = conjugate(type, x);
  return real_size(type) == 4 ? CALL(permute_ps)(x, 0xb1) : CALL(permute_ps)(x, 0x4e);
}

// A number of the element type, in every lane.
typedef struct {
  vector re, im;
  bool imaginary;  // whether im takes part
} factor;

INLINE factor factor_at(dxt_type type, const void *number) {
  const char *const re = number;
  return (factor){spread(type, re), spread(type, re + is_complex(type) * real_size(type)),
                  is_complex(type)};
}

// Likewise, but a real number scales each part by itself, so that an Inf meets no zero.
INLINE factor scalar_at(dxt_type type, const void *number) {
  factor f = factor_at(type, number);
  f.imaginary = f.imaginary && (real_size(type) == 4 ? ((const float *)number)[1] != 0
                                                     : ((const double *)number)[1] != 0);
  return f;
}

INLINE vector times(dxt_type type, vector x, factor f) {
  const vector y = product(type, x, f.re);
  return f.imaginary ? plus_product(type, y, times_i(type, x), f.im) : y;
}

INLINE vector plus(dxt_type type, vector sum, vector x, factor f) {
  sum = plus_product(type, sum, x, f.re);
  return f.imaginary ? plus_product(type, sum, times_i(type, x), f.im) : sum;
}

INLINE vector minus(dxt_type type, vector sum, vector x, factor f) {
  sum = minus_product(type, sum, x, f.re);
  return f.imaginary ? minus_product(type, sum, times_i(type, x), f.im) : sum;
}

// Exchanges the off-diagonal blocks of a square of entries, then those of its quarters, and so on.
INLINE void transpose(dxt_type type, vector square[]) {
  UNROLLED(int level = 1; level <= 4; level++) {
    const int half = lanes(type) >> level;
    UNROLLED(int i = 0; i < lanes(type); i++) {
      if (i & half) exchange(WORDS >> level, &square[i - half], &square[i]);
    }
  }
}

// Runs of entries that lie `step` bytes apart.
typedef struct {
  char *data;
  dxt_int count, length, step;
} runs;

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

// One square, of `count` runs of which so many entries are read. `high` entries are written to
// each.
INLINE void copy_square(dxt_type type, runs from, bool conjugated, dxt_int high, char *to,
                        dxt_int step) {
  vector square[WORDS];
  UNROLLED(int r = 0; r < lanes(type); r++) {
    square[r] = r < from.count ? load(first(type, from.length), from.data + r * from.step)
                               : CALL(setzero_ps)();
    if (conjugated) square[r] = conjugate(type, square[r]);
  }
  transpose(type, square);
  UNROLLED(int r = 0; r < lanes(type); r++) {
    if (r < from.length) store(first(type, high), to + r * step, square[r]);
  }
}

// Each run of `to` gets one entry from each run of `from`, and then zeros. Those runs are at most a
// tile high. The last square stands apart, so that the others need no masks.
INLINE void copy_transposed(dxt_type type, runs from, bool conjugated, runs to) {
  const int size = entry_size(type), side = lanes(type);
  for (dxt_int j = 0; j < from.length; j += side) {
    const dxt_int length = from.length - j;
    UNROLLED(int v = 0; v < HIGH; v++) {
      const dxt_int i = v * side, count = from.count - i, high = dxt_min(side, to.length - i);
      char *const source = from.data + i * from.step + j * size;
      char *const place = to.data + j * to.step + i * size;
      if (high <= 0) break;
      length >= side ? copy_square(type, (runs){source, count, side, from.step}, conjugated, high,
                                   place, to.step)
                     : copy_square(type, (runs){source, count, length, from.step}, conjugated, high,
                                   place, to.step);
    }
  }
}

// A column of at most this many vectors. What is written but not read becomes zero.
INLINE void copy_column(dxt_type type, int high, uint64_t read, const char *from, bool conjugated,
                        uint64_t written, char *to) {
  UNROLLED(int v = 0; v < high; v++) {
    const vector x = load(read >> WORDS * v, from + v * BYTES);
    store(written >> WORDS * v, to + v * BYTES, conjugated ? conjugate(type, x) : x);
  }
}
