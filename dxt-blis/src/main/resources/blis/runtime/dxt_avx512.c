// The microkernels in AVX-512. A tile takes 24 of the 32 registers.
#include "dxt_microkernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f")))
#define INLINE TARGET static inline __attribute__((always_inline))
#define CALL(name) _mm512_##name

enum { BYTES = 64, HIGH = DXT_AVX512_HIGH, WIDE = DXT_AVX512_WIDE, FETCHES_A = true };
_Static_assert(HIGH == 3 && WIDE == 8, "the inner loop is written for another tile");

#define MC DXT_AVX512_MC

typedef __m512 vector;
typedef __m512d doubles;

INLINE vector load(uint64_t mask, const char *from) {
  return _mm512_maskz_loadu_ps((__mmask16)mask, from);
}

INLINE void store(uint64_t mask, char *to, vector x) {
  _mm512_mask_storeu_ps(to, (__mmask16)mask, x);
}

INLINE vector only(uint64_t mask, vector x) { return _mm512_maskz_mov_ps((__mmask16)mask, x); }

INLINE uint64_t equal_words(vector x, vector y) {
  return _mm512_cmpeq_epi32_mask((__m512i)x, (__m512i)y);
}

// Of each two runs of so many words, exchanges the second in x with the first in y.
INLINE void exchange(int run, vector *x, vector *y) {
  const __v16si words = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const __v16si left = words + (((words & run) != 0) & (16 - run));
  const vector above = *x, below = *y;
  *x = _mm512_permutex2var_ps(above, (__m512i)left, below);
  *y = _mm512_permutex2var_ps(above, (__m512i)(left + run), below);
}

#include "dxt_vectors.h"

// Compilers bunch the prefetches of an unrolled loop, which stalls it, and Skylake issues too few
// instructions a cycle for one that is not unrolled. x is "s" or "d".
// clang-format off
#define COLUMN(x, b, top, middle, bottom)            \
  "vbroadcasts" x " " b ", %%zmm31\n"                \
  "vfmadd231p" x " %%zmm31, %%zmm28, %" #top "\n"    \
  "vfmadd231p" x " %%zmm31, %%zmm29, %" #middle "\n" \
  "vfmadd231p" x " %%zmm31, %%zmm30, %" #bottom "\n"
#define STEP(x, A, LATER_A, B, later_b)                                                          \
  "vmovups " A(0) ", %%zmm28\n vmovups " A(64) ", %%zmm29\n vmovups " A(128) ", %%zmm30\n"       \
  COLUMN(x, B(0), 0, 1, 2) "prefetcht0 " LATER_A(0) "\n" COLUMN(x, B(1), 3, 4, 5)                \
  COLUMN(x, B(2), 6, 7, 8) "prefetcht0 " LATER_A(64) "\n" COLUMN(x, B(3), 9, 10, 11)             \
  COLUMN(x, B(4), 12, 13, 14) "prefetcht0 " LATER_A(128) "\n" COLUMN(x, B(5), 15, 16, 17)        \
  COLUMN(x, B(6), 18, 19, 20) "prefetcht0 " later_b "\n" COLUMN(x, B(7), 21, 22, 23)

#define PACKED_A(at) "192*\\i+" #at "(%%rdi)"
#define PACKED_LATER_A(at) "192*8+" PACKED_A(at)
#define PACKED_B(j) "(8*\\i+" #j ")*%c[real](%%rsi)"
#define PACKED(x, steps, count)                                                                  \
  ".irp i, " steps "\n" STEP(x, PACKED_A, PACKED_LATER_A, PACKED_B, PACKED_B(64)) ".endr\n"      \
  "add $192*" #count ", %%rdi\n add $8*" #count "*%c[real], %%rsi\n"                             \
  "prefetcht1 (%%rdx)\n add $2*" #count "*%c[real], %%rdx\n"

#define STRIDED_A(at) #at "(%%rdi)"
#define STRIDED_LATER_A(at) #at "(%%rdi,%%r9,8)"
#define STRIDED_B(j) STRIDED_B##j
#define STRIDED_B0 "(%%rsi)"
#define STRIDED_B1 "(%%rsi,%%r11)"
#define STRIDED_B2 "(%%rsi,%%r12)"
#define STRIDED_B3 "(%%rsi,%%r13)"
#define STRIDED_B4 "(%%rdx)"
#define STRIDED_B5 "(%%rdx,%%r11)"
#define STRIDED_B6 "(%%rdx,%%r12)"
#define STRIDED_B7 "(%%rdx,%%r13)"
#define STRIDED(x, steps, count)                                                                 \
  ".rept " #count "\n" STEP(x, STRIDED_A, STRIDED_LATER_A, STRIDED_B, "(%%rdx,%%r10,8)")         \
  "add %%r9, %%rdi\n add %%r10, %%rsi\n add %%r10, %%rdx\n .endr\n"

// The sums leave too few operands for the words that go into these registers. Each of the last 32
// rounds of four steps asks for a line of C.
#define LOOP(STEPS, x, bytes, registers, ...) __asm__(                                           \
  ".set word, 0\n .irp i, rcx, r8, rdi, rsi, rdx" registers "\n"                                 \
  "mov 8+8*word(%[words]), %%\\i\n .set word, word+1\n .endr\n xor %%eax, %%eax\n"               \
  ".irp i, %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18," \
  "%19, %20, %21, %22, %23\n vpxord \\i, \\i, \\i\n .endr\n"                                     \
  "sub $4, %%rcx\n jl 3f\n .p2align 5\n"                                                         \
  "1: cmp $128, %%rcx\n jge 2f\n"                                                                \
  "prefetcht0 (%%r8,%%rax)\n add $64, %%al\n jnc 2f\n add (%[words]), %%r8\n"                    \
  "2:" STEPS(x, "0, 1, 2, 3", 4) "sub $4, %%rcx\n jge 1b\n"                                      \
  "3: add $4, %%rcx\n jz 5f\n"                                                                   \
  "4:" STEPS(x, "0", 1) "dec %%rcx\n jnz 4b\n 5:"                                                \
  : SUMS(0), SUMS(1), SUMS(2), SUMS(3), SUMS(4), SUMS(5), SUMS(6), SUMS(7)                       \
  : [words] "r"(words), [real] "i"(bytes)                                                        \
  : "rax", "rcx", "r8", "rdi", "rsi", "rdx", "xmm28", "xmm29", "xmm30", "xmm31", __VA_ARGS__)
#define SUMS(j) "=v"(sum[j][0]), "=v"(sum[j][1]), "=v"(sum[j][2])
#define PACKED_LOOP(x, bytes) LOOP(PACKED, x, bytes, "", "cc", "memory")
#define STRIDED_LOOP(x, bytes) LOOP(STRIDED, x, bytes, ", r9, r10, r11, r12, r13", \
                                    "r9", "r10", "r11", "r12", "r13", "cc", "memory")
// clang-format on

INLINE void sum_in_assembly(int real, bool packed, const dxt_tile *t, const dxt_int offsets[],
                            runs wanted, vector sum[][HIGH]) {
  // The loop of a shallow tile is over before it has asked for all the runs.
  for (dxt_int i = (size_t)t->depth / 16; i < wanted.count; i++) fetch_run(wanted, i, HIGH);
  const char *const c = wanted.count > 0 ? wanted.data : t->c;
  const intptr_t step = wanted.count > 0 ? wanted.step : 0, a = (intptr_t)t->a, b = (intptr_t)t->b;
  if (packed) {
    const intptr_t words[] = {step, t->depth, (intptr_t)c, a, b, (intptr_t)t->ahead};
    if (real == 4) PACKED_LOOP("s", 4);
    if (real == 8) PACKED_LOOP("d", 8);
  } else {
    const intptr_t words[] = {step,       t->depth,       (intptr_t)c, a,
                              b,          b + offsets[4], t->a_step,   t->b_row_step,
                              offsets[1], offsets[2],     offsets[3]};
    if (real == 4) STRIDED_LOOP("s", 4);
    if (real == 8) STRIDED_LOOP("d", 8);
  }
}

#include "dxt_tiles.h"

const dxt_microkernels *dxt_avx512(dxt_type type) {
  // A caller's constructor may run before the one that asks the processor.
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512f") ? kernels[type] : NULL;
}
#else
const dxt_microkernels *dxt_avx512(dxt_type type) {
  (void)type;
  return NULL;
}
#endif
