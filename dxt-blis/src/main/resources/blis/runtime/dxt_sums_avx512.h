// The primitive Sums in AVX-512: the product of two panels, on a tile of 3 vectors by WIDE real
// numbers. It is the one loop of a product that is not generated. Compilers bunch the prefetches of
// an unrolled loop, which stalls it, and Skylake issues too few instructions a cycle for one that
// is not unrolled.

enum { WIDE = 8 };

#if DXT_SINGLE
#define X "s"
#define PLUS_I(x, y) _mm512_fmaddsub_ps(_mm512_set1_ps(1), x, _mm512_permute_ps(y, 0xb1))
#else
#define X "d"
#define PLUS_I(x, y) _mm512_fmaddsub_pd(_mm512_set1_pd(1), x, _mm512_permute_pd(y, 0x55))
#endif

// clang-format off
#define A(at) "192*\\i+" #at "(%%rdi)"
#define B(j) "(8*\\i+" #j ")*%c[real](%%rsi)"
#define COLUMN(j, top, middle, bottom)               \
  "vbroadcasts" X " " B(j) ", %%zmm31\n"             \
  "vfmadd231p" X " %%zmm31, %%zmm28, %" #top "\n"    \
  "vfmadd231p" X " %%zmm31, %%zmm29, %" #middle "\n" \
  "vfmadd231p" X " %%zmm31, %%zmm30, %" #bottom "\n"
#define STEPS(steps, count)                                                                  \
  ".irp i, " steps "\n"                                                                      \
  "vmovups " A(0) ", %%zmm28\n vmovups " A(64) ", %%zmm29\n vmovups " A(128) ", %%zmm30\n"   \
  COLUMN(0, 0, 1, 2) "prefetcht0 192*8+" A(0) "\n" COLUMN(1, 3, 4, 5)                        \
  COLUMN(2, 6, 7, 8) "prefetcht0 192*8+" A(64) "\n" COLUMN(3, 9, 10, 11)                     \
  COLUMN(4, 12, 13, 14) "prefetcht0 192*8+" A(128) "\n" COLUMN(5, 15, 16, 17)                \
  COLUMN(6, 18, 19, 20) "prefetcht0 " B(64) "\n" COLUMN(7, 21, 22, 23)                       \
  ".endr\n add $192*" #count ", %%rdi\n add $8*" #count "*%c[real], %%rsi\n"                 \
  "prefetcht1 (%%rdx)\n add $2*" #count "*%c[real], %%rdx\n"
#define SUMS(j) "=v"(sum[j][0]), "=v"(sum[j][1]), "=v"(sum[j][2])

// Each of the last 32 rounds of four steps asks for a line of C.
DXT_INLINE void sum_in_assembly(long k, const char *a, const char *b, const char *next,
                                const char *c, long step, DXT_VECTOR sum[WIDE][3]) {
  // The loop of a shallow tile is over before it has asked for all the columns.
  for (long j = (size_t)k / 16; step != 0 && j < DXT_NR; j++) {
    for (int line = 0; line < 4; line++) __builtin_prefetch(c + j * step + 64 * line - line / 3);
  }
  // The sums leave too few operands for the words that go into registers.
  const intptr_t words[] = {step, k, (intptr_t)c, (intptr_t)a, (intptr_t)b, (intptr_t)next};
  __asm__(
    ".set word, 0\n .irp i, rcx, r8, rdi, rsi, rdx\n"
    "mov 8+8*word(%[words]), %%\\i\n .set word, word+1\n .endr\n xor %%eax, %%eax\n"
    ".irp i, %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18,"
    "%19, %20, %21, %22, %23\n vpxord \\i, \\i, \\i\n .endr\n"
    "sub $4, %%rcx\n jl 3f\n .p2align 5\n"
    "1: cmp $128, %%rcx\n jge 2f\n"
    "prefetcht0 (%%r8,%%rax)\n add $64, %%al\n jnc 2f\n add (%[words]), %%r8\n"
    "2:" STEPS("0, 1, 2, 3", 4) "sub $4, %%rcx\n jge 1b\n"
    "3: add $4, %%rcx\n jz 5f\n"
    "4:" STEPS("0", 1) "dec %%rcx\n jnz 4b\n 5:"
    : SUMS(0), SUMS(1), SUMS(2), SUMS(3), SUMS(4), SUMS(5), SUMS(6), SUMS(7)
    : [words] "r"(words), [real] "i"(DXT_SINGLE ? 4 : 8)
    : "rax", "rcx", "r8", "rdi", "rsi", "rdx", "xmm28", "xmm29", "xmm30", "xmm31", "cc", "memory");
}
// clang-format on

#undef A
#undef B
#undef X

// The tile starts at a row, counted from 1, of a column of tiles. `c` is fetched meanwhile, unless
// `ldc` is 0. The sums go to the columns of `w`, as far as those go.
DXT_INLINE void dxt_tile_sums(long row, long depth, const DXT_ENTRY *a, const DXT_ENTRY *b,
                              const DXT_ENTRY *c, long ldc, DXT_ENTRY *w, long ldw) {
  // So many tiles between them fetch the next panel of B, as they go.
  enum { SHARERS = 4 };
  const size_t panel = (size_t)depth * DXT_NR * sizeof *b;
  const char *const ahead =
      (const char *)b + panel + (size_t)(row - 1) / DXT_MR % SHARERS * (panel / SHARERS);
  DXT_VECTOR sum[WIDE][3];
  sum_in_assembly(depth, (const char *)a, (const char *)b, ahead, (const char *)c,
                  ldc * (long)sizeof *c, sum);
  const long high = ldw * (long)sizeof *w / (long)sizeof(DXT_VECTOR);
#pragma GCC unroll 8
  for (int j = 0; j < DXT_NR; j++) {
#pragma GCC unroll 4
    for (int v = 0; v < high; v++) {
      // The real and imaginary parts of B were summed apart.
      ((DXT_VECTOR *)w)[j * high + v] =
          DXT_COMPLEX ? PLUS_I(sum[2 * j][v], sum[2 * j + 1][v]) : sum[j][v];
    }
  }
}
