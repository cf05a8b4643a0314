// The cases of both sides, and the data of each. One driver includes this.
#include "cases.h"

enum { MOST = 400, AREA = 4 * LD * LD, MARGIN = 4 * LD, POOL = 10 * AREA };

static struct {
  const char *name;
  function f;
} cases[2][MOST];
static int counts[2], ran;
static T pool[2][POOL];

void enlist(int side, const char *name, function f) {
  cases[side][counts[side]].name = name;
  cases[side][counts[side]++].f = f;
}

void fast(void) { ran = 1; }

// The sizes are m, n, k and ld, and the arrays a, b, c, x, y, z, A, B, C and out.
static void call(int side, int which, const int *size, T alpha, T beta, T *const *at) {
  cases[side][which].f(size[0], size[1], size[2], size[3], alpha, beta, at[0], at[1], at[2], at[3],
                       at[4], at[5], (T(*)[LD])at[6], (T(*)[LD])at[7], (T(*)[LD])at[8], at[9]);
}
