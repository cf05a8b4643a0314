// The innermost loop of a product in AVX2. A tile needs all 16 registers, so compilers spill some
// once the loop is unrolled, and they cannot spread its prefetches over the first rounds.

enum { WIDE = 4 };

#if DXT_SINGLE
#define X "s"
#define PLUS_I(x, y) _mm256_addsub_ps(x, _mm256_permute_ps(y, 0xb1))
#else
#define X "d"
#define PLUS_I(x, y) _mm256_addsub_pd(x, _mm256_permute_pd(y, 0x5))
#endif

// clang-format off
#define COLUMN(j, top, middle, bottom)                         \
  "vbroadcasts" X " (4*\\i+" #j ")*%c[real](%[b]), %%ymm15\n"  \
  "vfmadd231p" X " %%ymm15, %%ymm12, %" #top "\n"              \
  "vfmadd231p" X " %%ymm15, %%ymm13, %" #middle "\n"           \
  "vfmadd231p" X " %%ymm15, %%ymm14, %" #bottom "\n"
#define STEPS(steps, count)                                                          \
  ".irp i, " steps "\n"                                                              \
  "vmovups 96*\\i(%[a]), %%ymm12\n"                                                  \
  "vmovups 96*\\i+32(%[a]), %%ymm13\n"                                               \
  "vmovups 96*\\i+64(%[a]), %%ymm14\n"                                               \
  COLUMN(0, 0, 1, 2) COLUMN(1, 3, 4, 5) COLUMN(2, 6, 7, 8) COLUMN(3, 9, 10, 11)      \
  ".endr\n add $96*" #count ", %[a]\n add $4*" #count "*%c[real], %[b]\n"
#define ROUND STEPS("0, 1, 2, 3", 4) "prefetcht1 (%[next])\n add $4*%c[real], %[next]\n"
#define SUMS(j) "=x"(sum[j][0]), "=x"(sum[j][1]), "=x"(sum[j][2])

// Each of the first rounds of four steps asks for one column of C, and each round for a little of
// the next panel of B. Asked for all at once, these lines hold up the loop's own loads. Asking for
// A costs more than it gains on Zen 3.
DXT_INLINE void sum_in_assembly(long k, const char *a, const char *b, const char *next,
                                const char *c, long step, DXT_VECTOR sum[WIDE][3]) {
  const char *const end = c + DXT_NR * step;
  __asm__(
    ".irp i, %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11\n vxorps \\i, \\i, \\i\n .endr\n"
    "sub $4, %[k]\n jl 3f\n"
    "1: prefetcht0 (%[c])\n prefetcht0 64(%[c])\n prefetcht0 95(%[c])\n"
    ROUND "sub $4, %[k]\n jl 3f\n add %[step], %[c]\n cmp %[end], %[c]\n jb 1b\n"
    ".p2align 5\n 2:" ROUND "sub $4, %[k]\n jge 2b\n"
    "3: add $4, %[k]\n jz 5f\n"
    "4:" STEPS("0", 1) "dec %[k]\n jnz 4b\n 5:"
    : SUMS(0), SUMS(1), SUMS(2), SUMS(3), [a] "+&r"(a), [b] "+&r"(b), [k] "+&r"(k), [c] "+&r"(c),
      [next] "+&r"(next)
    : [end] "r"(end), [step] "r"(step), [real] "i"(DXT_SINGLE ? 4 : 8)
    : "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory");
}
// clang-format on

#undef X
#include "dxt_sums.h"
