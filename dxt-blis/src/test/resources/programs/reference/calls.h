// Calls the routine of the problem at hand, in our library or in the reference.
#pragma once

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "problem.h"

typedef struct {
  number *entries;  // without the scaling, or null if the scaled problem cannot be written down
  int info, pivots[MOST];
} outcome;

// A copy in the type at hand. It clears *exact if the scaling has changed a number's digits.
static void *write_down(const matrix *A, bool for_us, bool scaled, bool *exact) {
  const int parts = p.is_complex && !A->real ? 2 : 1;
  void *const data = malloc(sizeof(number) * A->m * A->n);
  for (int e = 0; e < A->m * A->n * parts; e++) {
    const int i = e / parts % A->m, j = e / parts / A->m,
              power = scaled ? exponent(A->scaling, i, j) : 0;
    const number entry = for_us && A->conjugated ? conj(*at(A, i, j)) : *at(A, i, j);
    const bool imaginary = e % parts,
               read = is_stored(A, i, j) && !(A->hermitian && i == j && imaginary);
    const double given = imaginary ? cimag(entry) : creal(entry);
    double value = power == 0 ? given : ldexp(given, power);
    if (p.is_single) value = (float)value;
    if (read && power != 0 && ldexp(value, -power) != given) *exact = false;
    if (!read) value = for_us ? NAN : 0;
    if (p.is_single) {
      ((float *)data)[e] = (float)value;
    } else {
      ((double *)data)[e] = value;
    }
  }
  return data;
}

static number *read_back(const void *data, bool scaled) {
  const int parts = 1 + p.is_complex, m = p.output->m, count = m * p.output->n;
  double(*const entries)[2] = calloc(count, sizeof *entries);
  for (int e = 0; e < count * parts; e++) {
    const int i = e / parts % m, j = e / parts / m;
    const int power = scaled && !(is("getrf") && i > j) ? exponent(p.result, i, j) : 0;
    const double value = p.is_single ? ((const float *)data)[e] : ((const double *)data)[e];
    entries[e / parts][e % parts] = power == 0 ? value : ldexp(value, -power);
  }
  return (number *)entries;
}

static outcome call(bool us, bool scaled) {
  outcome out = {0};
  argument given[MOST_ARGUMENTS];
  memcpy(given, p.arguments, sizeof given);
  char name[16];
  strcpy(name, p.name);
  // Debian's reference has no gemmtr, so it forms all of the product.
  if (!us && is("gemmtr")) {
    strcpy(name + 1, "gemm_");
    memmove(given, given + 1, 3 * sizeof *given);
  }
  void *a[MOST_ARGUMENTS + 2], *copies[MOST_ARGUMENTS] = {0}, *output = NULL;
  bool exact = true;
  int count = 0;
  for (int i = 0; i < p.count; i++) {
    argument *const x = &given[i];
    if (x->matrix != NULL) {
      a[count++] = copies[i] = write_down(x->matrix, us, scaled, &exact);
      if (x->matrix == p.output) output = copies[i];
      if (x->integer) a[count++] = &x->matrix->m;
    } else if (x->letter) {
      const bool side = i == 0 && !is("gemm");
      if (!us && !side && x->letter == 'R') x->letter = 'N';
      a[count++] = &x->letter;
    } else {
      a[count++] = x->pivots ? out.pivots : x->info ? &out.info : &x->integer;
    }
  }
  // Fortran takes the length of each letter last.
  while (count < MOST_ARGUMENTS) a[count++] = (void *)1;
  routine *const function = (routine *)dlsym(us ? ours : lapack, name);
  if (function == NULL) exit(printf("%s is missing\n", name) > 0);
  if (exact) {
    function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
             a[14], a[15]);
    out.entries = read_back(output, scaled);
  }
  for (int i = 0; i < p.count; i++) free(copies[i]);
  return out;
}
