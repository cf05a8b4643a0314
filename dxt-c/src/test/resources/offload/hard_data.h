// Runs random kernels on data that is badly scaled, cancels, or is not finite, and prints each
// result's bits. All NaNs count as one, since C leaves their sign and their payload open.
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 12, LD = 14, AREA = N * LD + 2, KINDS = 6 };

typedef void kernel(int n, int ld, double *restrict d, float *restrict f, unsigned *restrict u,
                    const double *a, const float *b, const unsigned *c);

static unsigned long state = 1;

static unsigned draw(unsigned bound) {
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (unsigned)(state >> 32) % bound;
}

// The limit is the type's greatest exponent.
static double number(int kind, int limit, int digits) {
  const double special[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1, -1};
  const double plain = (draw(2) ? 1 : -1) * (1 + ldexp(draw(1 << 30), -30) / 3);
  switch (kind == 5 ? (int)draw(5) : kind) {
    case 0:
      return plain;
    case 1:
      return ldexp(plain, (int)draw(2 * (unsigned)limit) - limit);
    case 2:
      return ldexp(plain, (draw(4) ? -limit : 0) - (int)draw((unsigned)digits));
    case 3:
      return (draw(2) ? 1 : -1) * (1 + ldexp(draw(8), -(int)draw((unsigned)digits)));
    default:
      return draw(2) ? plain : special[draw(7)];
  }
}

static void check(int which, kernel *code) {
  double d[2][AREA];
  float f[2][AREA];
  unsigned u[2][AREA];
  for (int round = 0; round < 2 * KINDS; round++) {
    for (int i = 0; i < 2 * AREA; i++) {
      d[i % 2][i / 2] = number(round % KINDS, 1023, 53);
      f[i % 2][i / 2] = (float)number(round % KINDS, 127, 24);
      u[i % 2][i / 2] = draw(2) ? draw(9) - 4 : 3 * draw(1U << 31);
    }
    code(round < KINDS ? N : (int)draw(N), LD, d[0], f[0], u[0], d[1], f[1], u[1]);
    for (int i = 0; i < AREA; i++) {
      printf("%d %d %d: %a %a %u\n", which, round, i, isnan(d[0][i]) ? NAN : d[0][i],
             isnan(f[0][i]) ? NAN : f[0][i], u[0][i]);
    }
  }
}
