// Runs both sides of each case on seeded data that is badly scaled, not finite, or cancels. Prints
// a line for each case, which says if it agreed and if its calls ever ran. The arguments are the
// seed, the number of draws, the kinds of data by their letters, and any word to compare all bits.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pool.h"

enum { SINGLE = sizeof(T) == sizeof(float), SPAN = LD * LD, USED = 10 * SPAN, NUDGES = 4 };
enum { DIGITS = SINGLE ? FLT_MANT_DIG : DBL_MANT_DIG, TOP = SINGLE ? FLT_MAX_EXP : DBL_MAX_EXP };

// The ten arrays, and then alpha and beta.
static T given[USED + 2];
static int size[4];
static unsigned long long state;

static int below(int count) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % count);
}

static int step(int array) { return array < 3 ? size[3] : array < 6 ? 0 : LD; }

// Products of these neither come close to overflow, nor lose only some of their digits.
static T any_scale(void) { return below(3) ? ldexp(1, (below(7) - 3) * (TOP * 3 / 10)) : 1; }

static T any_oddity(void) {
  const T oddities[] = {NAN, INFINITY, -INFINITY, 0};
  return oddities[below(4)];
}

// The kinds are scaled, not finite, with tiny pivots, alternating and cancelling.
static void draw(char kind) {
  const int sparse = kind == 'n' && below(2);
  for (int i = 0; i < 3; i++) size[i] = 9 + below(18);
  size[3] = 30;
  for (int i = 0; i < USED; i++) {
    given[i] = sparse && below(2) ? 0 : (T)(below(2) ? 1 : -1) * (20 + below(1000)) / 20000;
  }
  for (int i = 0; i < 9; i++) {
    for (int d = 0; d < LD - 1 && step(i); d++) given[i * SPAN + d * (step(i) + 1)] += 2;
  }
  given[USED] = 0.75;
  given[USED + 1] = -0.5;
  for (int i = 0; i < 12; i++) {
    T *const array = i < 10 ? given + i * SPAN : given + USED + i - 10;
    const int length = i < 10 ? SPAN : 1, row = below(9), column = below(2) ? row : below(9);
    T *const entry = i < 9 ? array + row * step(i) + column : array;
    const T scale = any_scale();
    for (int at = 0; kind == 's' && at < length; at++) array[at] *= scale;
    if (kind == 'n' && below(4) == 0) *entry = any_oddity();
    // A pivot whose reciprocal overflows, under a right-hand side that is as small.
    if (kind == 'p' && i < 9) *array = ldexp(1, -TOP - 4);
    // Terms that cancel in turn, and overflow if every other is summed.
    for (int at = 0; kind == 'a' && i < 9 && at < length; at++) {
      array[at] =
          i % 3 == 0 && i != 3 ? ldexp(at % 2 ? -1 : 1, TOP - 1) : i == 1 || i == 3 || i == 7;
    }
    // The entries are as close as they can be, so that each difference is exact and no sum is.
    for (int at = 0; kind == 'c' && i < 10 && at < length; at++) {
      array[at] = below(8) + (i % 3 == 2 || i == 9 ? 0 : (T)ldexp(1, DIGITS - 1));
    }
  }
}

static void run(int side, int which, T *data, int nudged) {
  T *at[10];
  memcpy(data, given, sizeof given);
  for (int i = 0; nudged && i < USED + 2; i++) {
    data[i] *= 1 + (T)ldexp(below(129) - 64, 1 - DIGITS);
  }
  for (int i = 0; i < 10; i++) at[i] = data + i * SPAN;
  call(side, which, size, data[USED], data[USED + 1], at);
}

enum agreement { TO_ROUNDING, IN_VALUE, TO_THE_BIT };

// An entry may differ by what the last bits of the data do to it, or by its own last bits.
static int first_wrong(int which, enum agreement level) {
  static double noise[USED];
  const T *const wanted = pool[0], *const found = pool[1];
  run(0, which, pool[0], 0);
  memset(noise, 0, sizeof noise);
  for (int nudges = 0;; nudges++) {
    int wrong = -1;
    run(1, which, pool[1], 0);
    for (int i = 0; i < USED && wrong < 0; i++) {
      const int alike = level != TO_THE_BIT || !signbit(wanted[i]) == !signbit(found[i]);
      if ((wanted[i] == found[i] && alike) || (isnan(wanted[i]) && isnan(found[i]))) continue;
      const double slack =
          noise[i] + ldexp(fabs(wanted[i]), 6 - DIGITS) + ldexp(64, -TOP - DIGITS + 3);
      if (level != TO_ROUNDING || !isfinite(wanted[i]) || !(fabs(wanted[i] - found[i]) <= slack))
        wrong = i;
    }
    if (wrong < 0 || nudges == NUDGES) return wrong;
    run(0, which, pool[1], 1);
    for (int i = 0; i < USED; i++) {
      if (isfinite(found[i])) noise[i] += 16 * fabs(wanted[i] - found[i]);
    }
  }
}

int main(int count, char **words) {
  if (count < 4) return 2;
  for (int which = 0; which < counts[0]; which++) {
    int wrong = -1, draws = 0;
    char kind = 0;
    ran = 0;
    for (; draws < atoi(words[2]) && wrong < 0; draws++) {
      state = atoi(words[1]) + 1000003u * (1000u * which + draws);
      kind = words[3][draws % strlen(words[3])];
      draw(kind);
      wrong = first_wrong(which, count > 4 ? TO_THE_BIT : kind == 'c' ? IN_VALUE : TO_ROUNDING);
    }
    if (wrong < 0) {
      printf("%s agrees by %s\n", cases[0][which].name, ran ? "calls" : "loops");
    } else {
      printf("%s differs in draw %d of kind %c, at %d of array %d: %g for %g\n",
             cases[0][which].name, draws, kind, wrong % SPAN, wrong / SPAN, pool[1][wrong],
             pool[0][wrong]);
    }
  }
  return 0;
}
