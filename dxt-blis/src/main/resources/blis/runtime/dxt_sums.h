// The primitive Sums: the product of two panels, on a tile of 3 vectors by WIDE real numbers. An
// instruction set's header first defines its loop in assembly.

// The tile starts at a row, counted from 1, of a column of tiles. `c` is fetched meanwhile, unless
// `ldc` is 0. The sums go to the columns of `w`, as far as those go.
DXT_INLINE void dxt_sums(long row, long depth, const DXT_ENTRY *a, const DXT_ENTRY *b,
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
      ((DXT_VECTOR *)w)[j * high + v] = DXT_COMPLEX ? PLUS_I(sum[2 * j][v], sum[2 * j + 1][v])
                                                      : sum[j][v];
    }
  }
}
