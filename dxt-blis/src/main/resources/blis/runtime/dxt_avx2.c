// The microkernels in AVX2. A tile takes 12 of the 16 registers.
#include "dxt_microkernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define INLINE TARGET static inline __attribute__((always_inline))
#define CALL(name) _mm256_##name

// Asking for A ahead of its use costs more than it gains on Zen 3.
enum { BYTES = 32, HIGH = DXT_AVX2_HIGH, WIDE = DXT_AVX2_WIDE, FETCHES_A = false };
_Static_assert(HIGH == 3 && WIDE == 4, "the inner loop is written for another tile");

#define MC DXT_AVX2_MC

typedef __m256 vector;
typedef __m256d doubles;

INLINE __m256i in_signs(uint64_t mask) {
  return (__m256i)((__v8su)_mm256_set1_epi32((int)mask)
                   << (__v8su){31, 30, 29, 28, 27, 26, 25, 24});
}

INLINE vector load(uint64_t mask, const char *from) {
  const float *const words = (const float *)from;
  if (__builtin_constant_p(mask) && (uint8_t)mask == 0xff) return _mm256_loadu_ps(words);
  return _mm256_maskload_ps(words, in_signs(mask));
}

// A masked store takes a dozen cycles on AMD's processors.
INLINE void store(uint64_t mask, char *to, vector x) {
  if ((uint8_t)mask == 0xff) {
    _mm256_storeu_ps((float *)to, x);
  } else if ((uint8_t)mask == 0x0f) {
    _mm_storeu_ps((float *)to, _mm256_castps256_ps128(x));
  } else if ((uint8_t)mask != 0) {
    _mm256_maskstore_ps((float *)to, in_signs(mask), x);
  }
}

INLINE vector only(uint64_t mask, vector x) {
  return _mm256_blendv_ps(_mm256_setzero_ps(), x, (vector)in_signs(mask));
}

INLINE uint64_t equal_words(vector x, vector y) {
  return (uint64_t)_mm256_movemask_ps((vector)_mm256_cmpeq_epi32((__m256i)x, (__m256i)y));
}

// Of each two runs of so many words, exchanges the second in x with the first in y.
INLINE void exchange(int run, vector *x, vector *y) {
  const vector above = *x, below = *y;
  if (run == 4) {
    *x = _mm256_insertf128_ps(above, _mm256_castps256_ps128(below), 1);
    *y = _mm256_permute2f128_ps(above, below, 0x31);
  } else if (run == 2) {
    *x = _mm256_shuffle_ps(above, below, 0x44);
    *y = _mm256_shuffle_ps(above, below, 0xee);
  } else {
    *x = _mm256_blend_ps(above, _mm256_moveldup_ps(below), 0xaa);
    *y = _mm256_blend_ps(_mm256_movehdup_ps(above), below, 0xaa);
  }
}

#include "dxt_vectors.h"

// A whole tile needs all the registers, and compilers then spill some. x is "s" or "d".
// clang-format off
#define COLUMN(x, b, top, middle, bottom)           \
  "vbroadcasts" x " " b ", %%ymm15\n"               \
  "vfmadd231p" x " %%ymm15, %%ymm12, %" #top "\n"    \
  "vfmadd231p" x " %%ymm15, %%ymm13, %" #middle "\n" \
  "vfmadd231p" x " %%ymm15, %%ymm14, %" #bottom "\n"
#define STEP(x, a, b0, b1, b2, b3)                  \
  "vmovups " a "(%[a]), %%ymm12\n"                  \
  "vmovups " a "+32(%[a]), %%ymm13\n"               \
  "vmovups " a "+64(%[a]), %%ymm14\n"               \
  COLUMN(x, b0, 0, 1, 2) COLUMN(x, b1, 3, 4, 5) COLUMN(x, b2, 6, 7, 8) COLUMN(x, b3, 9, 10, 11)
#define ENTRY(j) "(4*\\i+" #j ")*%c[real](%[b])"
#define PACKED(x, count)                            \
  ".irp i, " count "\n" STEP(x, "96*\\i", ENTRY(0), ENTRY(1), ENTRY(2), ENTRY(3)) ".endr\n"
#define STRIDED(x, count)                           \
  ".irp i, " count "\n" STEP(x, "0", "(%[b])", "(%[b],%[b1])", "(%[b],%[b2])", "(%[b],%[b3])") \
  "add %[a_step], %[a]\n add %[b_step], %[b]\n .endr\n"
// Each of the first rounds of four steps asks for one run of C, and each round for a little of the
// next panel of B. Asked for all at once, these lines hold up the loop's own loads.
#define LOOP(four, one, ...) __asm__(                                                         \
  ".irp i, %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11\n vxorps \\i, \\i, \\i\n .endr\n" \
  "sub $4, %[k]\n jl 3f\n"                                                                    \
  "1: prefetcht0 (%[run])\n prefetcht0 64(%[run])\n prefetcht0 95(%[run])\n"                  \
  four "sub $4, %[k]\n jl 3f\n add %[step], %[run]\n cmp %[end], %[run]\n jb 1b\n"            \
  ".p2align 5\n 2:" four "sub $4, %[k]\n jge 2b\n"                                            \
  "3: add $4, %[k]\n jz 5f\n"                                                                 \
  "4:" one "dec %[k]\n jnz 4b\n 5:"                                                           \
  : SUMS(0), SUMS(1), SUMS(2), SUMS(3), [a] "+&r"(a), [b] "+&r"(b), [k] "+&r"(k),             \
    [run] "+&r"(run), [next] "+&r"(next)                                                      \
  : [end] "r"(end), [step] "r"(wanted.step), __VA_ARGS__                                      \
  : "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory")
#define SUMS(j) "=x"(sum[j][0]), "=x"(sum[j][1]), "=x"(sum[j][2])
#define PACKED_LOOP(x, bytes)                                              \
  LOOP(PACKED(x, "0, 1, 2, 3") "add $384, %[a]\n add $16*%c[real], %[b]\n" \
       "prefetcht1 (%[next])\n add $4*%c[real], %[next]\n",                \
       PACKED(x, "0") "add $96, %[a]\n add $4*%c[real], %[b]\n", [real] "i"(bytes))
#define STRIDED_LOOP(x)                                                                      \
  LOOP(STRIDED(x, "0, 1, 2, 3"), STRIDED(x, "0"), [a_step] "r"(t->a_step),                   \
       [b_step] "r"(t->b_row_step), [b1] "r"(offsets[1]), [b2] "r"(offsets[2]), [b3] "r"(offsets[3]))
// clang-format on

INLINE void sum_in_assembly(int real, bool packed, const dxt_tile *t, const dxt_int offsets[],
                            runs wanted, vector sum[][HIGH]) {
  const char *a = t->a, *b = t->b, *next = t->ahead, *run = wanted.data;
  const char *const end = run + wanted.count * wanted.step;
  dxt_int k = t->depth;
  // The loop of a shallow tile is over before it has asked for all the runs.
  for (dxt_int i = (size_t)k / 4; i < wanted.count; i++) fetch_run(wanted, i, HIGH);
  if (packed && real == 4) PACKED_LOOP("s", 4);
  if (packed && real == 8) PACKED_LOOP("d", 8);
  if (!packed && real == 4) STRIDED_LOOP("s");
  if (!packed && real == 8) STRIDED_LOOP("d");
}

#include "dxt_tiles.h"

const dxt_microkernels *dxt_avx2(dxt_type type) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? kernels[type] : NULL;
}
#else
const dxt_microkernels *dxt_avx2(dxt_type type) {
  (void)type;
  return NULL;
}
#endif
