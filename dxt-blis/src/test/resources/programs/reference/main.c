// Compares libdxtblas with the reference BLAS and LAPACK on seeded problems of three kinds.
//
//   scaled      Rows, columns and alpha are scaled by powers of two, up to the ends of the range.
//               The right result is the reference's on the unscaled problem, scaled. Ours must be
//               right wherever the reference's is.
//   cancelling  Small integers, on which every order of the sums is exact. Results must be equal.
//   poisoned    One entry is Inf or NaN. It must reach the same results as in the reference.
//
// Entries that must not be read hold NaN for us. Arguments: our library, the reference's BLAS and
// LAPACK, and the first and last seed.
#include <stddef.h>

#include "routines.h"
#include "verdicts.h"

static int draw_size(int most) { return 1 + below(below(4) == 0 ? 6 : most); }

static void draw_problem(long seed, void (*pose_one)(void), kind kind) {
  p = (struct problem){.random = (uint64_t)seed * 0x9e3779b97f4a7c15u, .kind = kind};
  p.type = one_of("sdcz");
  p.is_complex = p.type == 'c' || p.type == 'z';
  p.is_single = p.type == 's' || p.type == 'c';
  const int most = below(8) == 0 ? 110 : 40;
  p.m = draw_size(most);
  p.n = below(400) == 0 ? MOST - below(15) : draw_size(most);
  p.k = draw_size(most);
  draw_exponents(r, minus_r, p.n);
  draw_exponents(d, minus_d, p.n);
  draw_exponents(c, NULL, p.m);
  pose_one();
  if (kind == POISONED) poison();
  // Small blocks take small problems through all the loops.
  const ptrdiff_t block = below(2) * 24;
  ((void (*)(ptrdiff_t, ptrdiff_t, ptrdiff_t))dlsym(ours, "dxt_set_block_sizes"))(block, block,
                                                                                  2 * block);
}

int main(int argc, char **argv) {
  // Loaded apart, neither library binds to the other's routines.
  if (argc != 6 || !(ours = dlopen(argv[1], RTLD_NOW)) || !(blas = dlopen(argv[2], RTLD_NOW)) ||
      !(lapack = dlopen(argv[3], RTLD_NOW))) {
    return printf("cannot start: %s\n", argc == 6 ? dlerror() : "five arguments are needed") > 0;
  }
  static void (*const problems[])(void) = {gemm, gemmtr, symm,  syrk,  syr2k, trmm,  trsm,
                                           trsm, potrf,  lauum, potri, trtri, sygst, getrf};
  static const kind turns[] = {SCALED, POISONED, SCALED, CANCELLING, SCALED, POISONED};
  enum { PROBLEMS = sizeof problems / sizeof *problems, TURNS = sizeof turns / sizeof *turns };
  int counts[PROBLEMS][3][3] = {0}, wrong = 0, fewest = INT32_MAX;
  for (long seed = atol(argv[4]); seed <= atol(argv[5]); seed++) {
    draw_problem(seed, problems[seed % PROBLEMS], turns[seed / PROBLEMS % TURNS]);
    counts[seed % PROBLEMS][p.kind][judge(seed)]++;
  }
  for (int i = 0; i < 3 * PROBLEMS; i++) {
    const int *const count = counts[i / 3][i % 3];
    wrong += count[WRONG];
    if (count[RIGHT] < fewest) fewest = count[RIGHT];
  }
  printf("%d wrong, and at least %d right of each routine and kind\n", wrong, fewest);
  return wrong > 0 || fewest == 0;
}
