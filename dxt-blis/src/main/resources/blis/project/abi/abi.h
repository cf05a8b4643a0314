// What the standard entry points share: options, errors, and results without work.
#ifndef DXT_ABI_H
#define DXT_ABI_H

#include "integers.h"  // first, since it asks for GNU's extensions

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dxt_entries.h"
#include "dxtblas.h"

// The routines, on pointers to their matrices.
// GENERATED

// A program may define its own. Otherwise it comes with any other BLAS that is loaded.
void xerbla_(const char *name, const int *position, size_t length) __attribute__((weak));

// The position of a letter among some capitals, in either case, or -1.
static inline int option(char letter, const char *capitals) {
  for (int i = 0; capitals[i] != 0; i++) {
    if ((letter & ~('a' - 'A')) == capitals[i]) return i;
  }
  return -1;
}

static inline int first_of(const bool *conditions, int count) {
  for (int i = 1; i < count; i++) {
    if (conditions[i]) return i;
  }
  return 0;
}

// The first position at which a condition holds, or 0.
#define FIRST(...) first_of((const bool[14]){__VA_ARGS__}, 14)

static inline bool too_short(int ld, int rows) { return ld < 1 || ld < rows; }

// Reports the position of a bad argument, unless it is 0. Names are padded to six letters.
static inline void refuse(const char *name, int position) {
  if (position == 0) return;
  char padded[16];
  const int length = snprintf(padded, sizeof padded, "%-6s", name);
  if (xerbla_ != NULL) {
    xerbla_(padded, &position, (size_t)length);
  } else {
    fprintf(stderr, "dxtblas: argument %d of %s has an illegal value\n", position, name);
  }
}

// The standard interfaces have no way to report that a routine could not run.
static inline int ran(int status) {
  if (status >= 0) return status;
  fprintf(stderr, "dxtblas: %s\n",
          status == DXT_NO_MEMORY ? "no memory for workspace" : "a matrix is a null pointer");
  abort();
}

#endif
