// For printed functions that take dense arrays, or a batch of them. `dxt_real` is the type of the
// numbers in an entry.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "argument.h"

// The entries from an operand's first to its last.
static inline size_t dxt_span(struct dxt_argument a) {
  return a.rows > 0 && a.columns > 0 ? (size_t)a.ld * (a.columns - 1) + a.rows : 0;
}

// So many dense copies of an operand, of which all but one are scaled, so that a mix-up shows.
static inline void *dxt_stack(struct dxt_argument a, size_t entry, long count, long own,
                              int scaled) {
  const size_t column = a.rows * entry, matrix = a.columns * column;
  char *const copies = malloc(count * matrix + !matrix);
  for (long p = 0; p < count; p++) {
    for (int j = 0; column > 0 && j < a.columns; j++)
      memcpy(copies + p * matrix + j * column, (char *)a.data + (size_t)j * a.ld * entry, column);
    for (size_t i = 0; scaled && p != own && i < matrix / sizeof(dxt_real); i++)
      ((dxt_real *)(copies + p * matrix))[i] *= p + 2;
  }
  return copies;
}

static inline void dxt_unstack(struct dxt_argument a, size_t entry, long own, void *copies) {
  const size_t column = a.rows * entry;
  for (int j = 0; column > 0 && j < a.columns; j++)
    memcpy((char *)a.data + (size_t)j * a.ld * entry,
           (char *)copies + (own * a.columns + j) * column, column);
  free(copies);
}
