// Judges our outcome by the reference's.
#pragma once

#include <float.h>

#include "calls.h"

static bool is_finite(number x) { return isfinite(creal(x)) && isfinite(cimag(x)); }

// Where the reference's complex products make a NaN of an Inf, we may keep the Inf.
static bool part_agrees(double got, double wanted, double tolerance) {
  return isnan(wanted) ? isnan(got) || p.is_complex
                       : got == wanted || fabs(got - wanted) <= tolerance;
}

// With a complex scalar, and in LAPACK, the order of the operations decides between Inf and NaN.
static bool keeps_infinities(void) {
  for (int i = 0; i < p.count; i++) {
    const argument x = p.arguments[i];
    if (x.info || (x.matrix != NULL && !x.integer && cimag(*x.matrix->entries) != 0)) return false;
  }
  return true;
}

// The first entry that is wrong, or -1. The tolerance is in units of the last place of a sum.
static int first_wrong(const outcome *got, const outcome *wanted, double units) {
  if (got->info != wanted->info || memcmp(got->pivots, wanted->pivots, sizeof got->pivots) != 0)
    return 0;
  if (wanted->info != 0 && !is("getrf")) return -1;
  const int m = p.output->m, count = m * p.output->n;
  double largest = 1;
  for (int e = 0; e < count; e++) {
    if (is_finite(wanted->entries[e])) largest = fmax(largest, fabs(creal(wanted->entries[e])));
  }
  const double tolerance =
      units * (p.is_single ? FLT_EPSILON : DBL_EPSILON) * largest * sqrt(p.n + p.k);
  const bool by_parts = keeps_infinities();
  for (int e = 0; e < count; e++) {
    const number x = got->entries[e], y = wanted->entries[e];
    if (!is_stored(p.output, e % m, e / m)) continue;
    if (is_finite(x) != is_finite(y)) return e;
    if ((by_parts || is_finite(y)) &&
        !(part_agrees(creal(x), creal(y), tolerance) && part_agrees(cimag(x), cimag(y), tolerance)))
      return e;
  }
  return -1;
}

static void report(long seed, int e, const outcome *got, const outcome *wanted) {
  static const char *const kinds[] = {"scaled", "cancelling", "poisoned"};
  printf("seed %ld, %s: %s", seed, kinds[p.kind], p.name);
  for (const argument *x = p.arguments; x < p.arguments + p.count; x++) {
    if (x->letter) printf(" %c", x->letter);
    if (x->integer && x->matrix == NULL) printf(" %d", x->integer);
  }
  printf(" has info %d and (%g, %g) at (%d, %d), for %d and (%g, %g)\n", got->info,
         creal(got->entries[e]), cimag(got->entries[e]), e % p.output->m, e / p.output->m,
         wanted->info, creal(wanted->entries[e]), cimag(wanted->entries[e]));
}

// Next to overflow, the order of a sum decides whether it is finite. LAPACK's problems are so
// dominated by their diagonals that no order matters.
static bool has_room_for_sums(void) {
  if (p.arguments[p.count - 1].info) return true;
  const int most = (p.is_single ? FLT_MAX_EXP : DBL_MAX_EXP) - 8;
  const int alpha = p.matrices[p.matrix_count - 1].scaling.shift;
  for (int e = 0; e < p.output->m * p.output->n; e++) {
    const int i = e % p.output->m, j = e / p.output->m;
    const int given = exponent(p.output->scaling, i, j) + alpha;
    if (exponent(p.result, i, j) > most || (is("trsm") && abs(given - most) < 16)) return false;
  }
  return true;
}

typedef enum { SKIPPED, RIGHT, WRONG } verdict;

static verdict judge(long seed) {
  const bool scaled = p.kind == SCALED;
  outcome theirs = call(false, scaled), unscaled = {0}, got = {0};
  if (scaled && theirs.entries != NULL) unscaled = call(false, false);
  const outcome *const wanted = scaled ? &unscaled : &theirs;
  verdict result = SKIPPED;
  if (theirs.entries != NULL &&
      (!scaled || (has_room_for_sums() && first_wrong(&theirs, wanted, 16) < 0))) {
    got = call(true, scaled);
    const int wrong = first_wrong(&got, wanted, p.kind == CANCELLING && !p.inexact ? 0 : 128);
    if (wrong >= 0) report(seed, wrong, &got, wanted);
    result = wrong < 0 ? RIGHT : WRONG;
  }
  free(theirs.entries), free(unscaled.entries), free(got.entries);
  for (int i = 0; i < p.matrix_count; i++) free(p.matrices[i].entries);
  return result;
}
