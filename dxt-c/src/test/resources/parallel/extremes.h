// Runs loops on data of every scale, with cancellation, zeros of both signs, Inf and NaN, in each
// rounding mode. It prints all that they leave behind.
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

enum { N = 41 };
double x[N], y[N], out[N], bins[4], shared;
static unsigned long state;

static unsigned draw(unsigned choices) {
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (unsigned)(state >> 33) % choices;
}

// Each kind of data has a few values that are odd, among others that are plain or all zero.
static double number(int kind) {
  const double odd[] = {NAN, INFINITY, -INFINITY, 1e-310, -1e150, 1e150, 0.0, -0.0};
  if (kind == 0) return draw(2) ? 0.0 : -0.0;
  if (kind == 1) return ldexp(draw(2001) - 1000.0, (int)draw(900) - 450);
  if (kind == 2) return (draw(2) ? 1e16 : -1e16) + draw(7) / 3.0;
  if (kind == 3 && draw(12) == 0) return NAN;
  if (kind == 4 && draw(6) == 0) return odd[draw(8)];
  return kind == 5 ? odd[draw(3) ? 0 : 2] : (draw(2001) - 1000.0) / 7;
}

static unsigned long digest(unsigned long sum, const double *values, int count) {
  for (int i = 0; i < count; i++) {
    unsigned long bits = 1;
    if (!isnan(values[i])) memcpy(&bits, &values[i], sizeof bits);
    sum = (sum ^ bits ^ bits >> 32) * 1099511628211UL;
  }
  return sum;
}

// A loop returns an extremum or a product. It may give a sum too, with the sum of its terms' sizes.
typedef double loop(int n, double first, double *sum);

static void check(int name, loop *code) {
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_TONEAREST, FE_DOWNWARD, FE_TOWARDZERO};
  for (int run = 0; run < 30; run++) {
    double sum[2] = {0, 0};
    state = (unsigned long)name * 100 + (unsigned long)run;
    for (int i = 0; i < N; i++) x[i] = number(run % 6), y[i] = number(run % 6), out[i] = 0;
    for (int i = 0; i < 4; i++) bins[i] = number(run % 6);
    const double first = shared = number(run % 6);
    fesetround(modes[run % 5]), feclearexcept(FE_ALL_EXCEPT), errno = 0;
    const double result = code(run % 7 == 6 ? 2 : N, first, sum);
    const int flags = fetestexcept(FE_ALL_EXCEPT), error = errno;
    fesetround(FE_TONEAREST);
    const unsigned long all = digest(digest(digest(0, out, N), bins, 4), &shared, 1);
    printf("%d/%d %lx %d %d %a %a\n", name, run, digest(all, &result, 1), error, flags,
           isnan(sum[0]) ? NAN : sum[0], isnan(sum[1]) ? NAN : sum[1]);
  }
}
