// Arithmetic and copies in vectors of any element type; part of dxt_avx512.c. The type is a
// constant wherever these are inlined. A mask has a bit for each four bytes.
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f")))
#define INLINE AVX512 static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16") for

typedef __m512 vector;

INLINE bool is_complex(dxt_type type) { return type >= DXT_COMPLEX_FLOAT; }

INLINE int real_size(dxt_type type) {
  return type == DXT_FLOAT || type == DXT_COMPLEX_FLOAT ? 4 : 8;
}

INLINE int entry_size(dxt_type type) { return real_size(type) << is_complex(type); }

INLINE int lanes(dxt_type type) { return DXT_VECTOR_BYTES / entry_size(type); }

// The mask of the first entries of a tile's column, of which a vector takes 16 bits.
INLINE uint64_t first(dxt_type type, dxt_int count) {
  return (UINT64_C(1) << count * entry_size(type) / 4) - 1;
}

INLINE vector load(uint64_t mask, const char *from) {
  return _mm512_maskz_loadu_ps((__mmask16)mask, from);
}

INLINE void store(uint64_t mask, char *to, vector x) {
  _mm512_mask_storeu_ps(to, (__mmask16)mask, x);
}

INLINE vector spread(dxt_type type, const char *real) {
  return real_size(type) == 4 ? _mm512_set1_ps(*(const float *)real)
                              : (vector)_mm512_set1_pd(*(const double *)real);
}

INLINE vector constant(dxt_type type, float real) {
  return real_size(type) == 4 ? _mm512_set1_ps(real) : (vector)_mm512_set1_pd(real);
}

INLINE vector product(dxt_type type, vector x, vector y) {
  return real_size(type) == 4 ? _mm512_mul_ps(x, y) : (vector)_mm512_mul_pd((__m512d)x, (__m512d)y);
}

// With intrinsics, gcc keeps a sum of doubles in two registers, one for each side of the cast.
INLINE vector plus_product(dxt_type type, vector sum, vector x, vector y) {
  if (real_size(type) == 4) return _mm512_fmadd_ps(x, y, sum);
  __asm__("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(y));
  return sum;
}

INLINE vector minus_product(dxt_type type, vector sum, vector x, vector y) {
  return real_size(type) == 4 ? _mm512_fnmadd_ps(x, y, sum)
                              : (vector)_mm512_fnmadd_pd((__m512d)x, (__m512d)y, (__m512d)sum);
}

INLINE vector conjugate(dxt_type type, vector x) {
  const __m512i signs = _mm512_maskz_set1_epi32(real_size(type) == 4 ? 0xaaaa : 0x8888, INT32_MIN);
  return is_complex(type) ? (vector)((__m512i)x ^ signs) : x;
}

INLINE vector times_i(dxt_type type, vector x) {
  x = conjugate(type, x);
  return real_size(type) == 4 ? _mm512_permute_ps(x, 0xb1) : _mm512_permute_ps(x, 0x4e);
}

// A number of the element type, in every lane.
typedef struct {
  vector re, im;
} factor;

INLINE factor factor_at(dxt_type type, const void *number) {
  const char *const re = number;
  return (factor){spread(type, re), spread(type, re + is_complex(type) * real_size(type))};
}

INLINE vector times(dxt_type type, vector x, factor f) {
  const vector y = product(type, x, f.re);
  return is_complex(type) ? plus_product(type, y, times_i(type, x), f.im) : y;
}

INLINE vector plus(dxt_type type, vector sum, vector x, factor f) {
  sum = plus_product(type, sum, x, f.re);
  return is_complex(type) ? plus_product(type, sum, times_i(type, x), f.im) : sum;
}

INLINE vector minus(dxt_type type, vector sum, vector x, factor f) {
  sum = minus_product(type, sum, x, f.re);
  return is_complex(type) ? minus_product(type, sum, times_i(type, x), f.im) : sum;
}

// Exchanges the off-diagonal blocks of a square of entries, then those of its quarters, and so on.
INLINE void transpose(dxt_type type, vector square[]) {
  const __v16si words = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  UNROLLED(int level = 1; level <= 4; level++) {
    const int half = lanes(type) >> level, shift = 16 >> level;
    const __v16si left = words + (((words & shift) != 0) & (16 - shift));
    UNROLLED(int i = 0; i < lanes(type); i++) {
      if ((i & half) == 0) continue;
      const vector above = square[i - half], below = square[i];
      square[i - half] = _mm512_permutex2var_ps(above, (__m512i)left, below);
      square[i] = _mm512_permutex2var_ps(above, (__m512i)(left + shift), below);
    }
  }
}

// Runs of entries that lie `step` bytes apart.
typedef struct {
  char *data;
  dxt_int count, length, step;
} runs;

// Each run of `to` gets one entry from each run of `from`, and then zeros.
INLINE void copy_transposed(dxt_type type, runs from, bool conjugated, runs to) {
  const int size = entry_size(type), side = lanes(type);
  for (dxt_int i = 0; i < to.length; i += side) {
    const uint64_t written = first(type, dxt_min(side, to.length - i));
    for (dxt_int j = 0; j < from.length; j += side) {
      const uint64_t read = first(type, dxt_min(side, from.length - j));
      vector square[16];
      UNROLLED(int r = 0; r < side; r++) {
        square[r] = i + r < from.count ? load(read, from.data + (i + r) * from.step + j * size)
                                       : _mm512_setzero_ps();
        if (conjugated) square[r] = conjugate(type, square[r]);
      }
      transpose(type, square);
      UNROLLED(int r = 0; r < side; r++) {
        if (j + r < from.length) store(written, to.data + (j + r) * to.step + i * size, square[r]);
      }
    }
  }
}

// A column of at most this many vectors. What is written but not read becomes zero.
INLINE void copy_column(dxt_type type, int high, uint64_t read, const char *from, bool conjugated,
                        uint64_t written, char *to) {
  UNROLLED(int v = 0; v < high; v++) {
    const vector x = load(read >> 16 * v, from + v * DXT_VECTOR_BYTES);
    store(written >> 16 * v, to + v * DXT_VECTOR_BYTES, conjugated ? conjugate(type, x) : x);
  }
}
