// Keeps the inversion of a triangle within the range of its numbers. LAPACK divides each entry by
// the diagonal entry of its row first. Other algorithms form the ratio of two rows' scales, and
// where that may overflow we invert D * A, whose diagonal is near 1, and then multiply by D.
#include <stdlib.h>

#include "dxt_entries.h"

// The exponents of the diagonal are those of D's inverse.
static void divide(dxt_matrix A, dxt_shape shape, const int *exponents, bool rows, int sign) {
  const int parts = A.type >= DXT_COMPLEX_FLOAT ? 2 : 1;
  for (dxt_int j = 0; j < A.columns; j++) {
    for (dxt_int i = shape & DXT_LOWER ? j : 0; i < (shape & DXT_LOWER ? A.rows : j + 1); i++) {
      const int by = -sign * exponents[rows ? i : j];
      void *const entry = dxt_at(A, i, j);
      for (int k = 0; k < parts; k++) {
        if (dxt_is_single(A.type)) {
          ((float *)entry)[k] = ldexpf(((float *)entry)[k], by);
        } else {
          ((double *)entry)[k] = ldexp(((double *)entry)[k], by);
        }
      }
    }
  }
}

// A diagonal entry's size, or 1 if no scaling can mend it.
static double size_at(dxt_matrix A, dxt_int i) {
  const double size = dxt_magnitude(dxt_diagonal_entry(A, i));
  return isfinite(size) && size != 0 ? size : 1;
}

bool dxt_equilibrate(dxt_matrix A, dxt_shape shape, int **exponents) {
  *exponents = NULL;
  if (A.rows == 0 || shape & DXT_UNIT) return true;
  double least = size_at(A, 0), most = least;
  for (dxt_int i = 1; i < A.rows; i++) {
    const double size = size_at(A, i);
    least = size < least ? size : least;
    most = size > most ? size : most;
  }
  if (ilogb(most) - ilogb(least) <= (dxt_is_single(A.type) ? 64 : 512)) return true;
  *exponents = malloc((size_t)A.rows * sizeof(int));
  if (*exponents == NULL) return false;
  for (dxt_int i = 0; i < A.rows; i++) (*exponents)[i] = ilogb(size_at(A, i));
  divide(A, shape, *exponents, true, 1);
  return true;
}

int dxt_rescale(dxt_matrix A, dxt_shape shape, int *exponents, int status) {
  if (exponents != NULL) divide(A, shape, exponents, status < 0, status < 0 ? -1 : 1);
  free(exponents);
  return status;
}
