// Loops that resemble linear algebra and are something else, or are it only sometimes.
#include <math.h>

#include "cases.h"

static T total;
static int counter;

static T noisy(T value) { return value + ++counter; }

CASE(prefix_sum) {
  for (int i = 1; i < n; i++) x[i] += alpha * x[i - 1];  // left: depend on each other through x
}

CASE(shift) {
  for (int i = 0; i < n; i++) x[i] = x[i + 1];  // left: depend on each other through x
}

CASE(scalar_that_is_updated) {
  for (int i = 0; i < n; i++) y[i] += y[3] * x[i];  // left: depend on each other through y
}

CASE(scalar_within_the_range) {
  for (int i = 0; i < n; i++) A[i][0] /= A[0][0];  // left: depend on each other through A
}

CASE(horner) {
  T s = 1;
  for (int i = 0; i < n; i++) s = s * alpha + x[i];  // left: depend on each other through s
  *out = s;
}

CASE(running_sum) {
  T s = 0;
  for (int i = 0; i < n; i++) {  // left: depend on each other through s
    s += x[i];
    y[i] = s;
  }
}

CASE(sum_that_is_never_reset) {
  T s = 0;
  for (int i = 0; i < m; i++) {                       // left: depend on each other through s
    for (int j = 0; j < n; j++) s += A[i][j] * x[j];  // => dot
    y[i] = s;
  }
}

CASE(temporary_that_lives_on) {
  T s = 7;
  for (int i = 0; i < m; i++) {  // left: depend on each other through s
    s = 0;
    for (int j = 0; j < n; j++) s += A[i][j] * x[j];  // => dot
    y[i] = s;
  }
  *out = s;
}

CASE(global_sum) {
  total = 0;
  T *const alias = n > 30 ? &total : x;
  for (int i = 0; i < n; i++) total += *alias * y[i];  // => dot
  *out = total;
}

CASE(gauss_seidel) {
  for (int i = 0; i < n; i++) {  // left: depend on each other through x
    T s = y[i];
    for (int j = 0; j < n; j++)
      if (j != i) s -= A[i][j] * x[j];
    x[i] = s / A[i][i];
  }
}

CASE(substitution_in_the_wrong_order) {
  for (int i = n - 1; i >= 0; i--) {                     // left: depend on each other through x
    for (int j = 0; j < i; j++) x[i] -= A[i][j] * x[j];  // => dot
    x[i] /= A[i][i];
  }
}

CASE(substitution_that_divides_first) {
  for (int i = 0; i < n; i++) {  // => trsv
    x[i] /= A[i][i];
    for (int j = 0; j < i; j++) x[i] -= A[i][j] * x[j];
  }
}

CASE(substitution_by_another_diagonal) {
  for (int i = 0; i < n; i++) {                          // left: depend on each other through x
    for (int j = 0; j < i; j++) x[i] -= A[i][j] * x[j];  // => dot
    x[i] /= B[i][i];
  }
}

CASE(product_that_reads_its_results) {
  for (int i = 0; i < n; i++)                            // left: depend on each other through x
    for (int j = 0; j < i; j++) x[i] += A[i][j] * x[j];  // => dot
}

CASE(cholesky_that_misses_a_term) {
  for (int p = 0; p < n; p++) {  // left: depend on each other through A
    A[p][p] = sqrt(A[p][p]);
    for (int i = p + 1; i < n; i++) A[i][p] /= A[p][p];  // left: divides
    for (int i = p + 1; i < n; i++)                      // => gemm
      for (int j = p + 1; j < i; j++) A[i][j] -= A[i][p] * A[j][p];
  }
}

CASE(cholesky_that_divides_too_early) {
  for (int p = 0; p < n; p++) {                          // left: depend on each other through A
    for (int i = p + 1; i < n; i++) A[i][p] /= A[p][p];  // left: divides
    A[p][p] = sqrt(A[p][p]);
    for (int i = p + 1; i < n; i++)  // => syrk
      for (int j = p + 1; j <= i; j++) A[i][j] -= A[i][p] * A[j][p];
  }
}

CASE(product_in_place) {
  for (int i = 0; i < n; i++)  // left: depend on each other through A
    for (int j = 0; j < n; j++)
      for (int p = 0; p < n; p++) A[i][j] += A[i][p] * B[p][j] / 8;
}

CASE(transposition_in_place) {
  for (int i = 0; i < n; i++)  // left: depend on each other through A
    for (int j = 0; j < n; j++) A[i][j] = A[j][i];
}

CASE(last_product_only) {
  for (int i = 0; i < m; i++)  // left: depend on each other through y
    for (int j = 0; j < n; j++) y[i] = A[i][j] * x[j];
}

CASE(repetition) {
  for (int t = 0; t < k; t++)                          // left: only repeats
    for (int i = 0; i < n; i++) y[i] += alpha * x[i];  // => axpy
}

CASE(convolution) {
  for (int i = 0; i < m; i++)                             // left: along two loops
    for (int j = 0; j < n; j++) y[i] += x[i + j] * z[j];  // => dot
}

CASE(rows_of_one_matrix) {
  for (int j = 0; j < n; j++) a[m * ld + j] -= alpha * a[k * ld + j];  // => axpy
}

CASE(side_effect) {
  counter = 0;
  for (int i = 0; i < n; i++) y[i] += noisy(x[i]);  // left: no sum of products
}

CASE(early_exit) {
  for (int i = 0; i < n; i++) {  // left: branches on x
    if (x[i] > 0.04) break;
    y[i] += x[i];
  }
}

CASE(counter_that_jumps) {
  for (int i = 0; i < n; i++) {  // left: is not counted
    y[i] += x[i];
    i += i % 3;
  }
}

CASE(bound_that_moves) {
  for (int i = 0; i < n; i++) {  // => axpy
    y[i] += x[i];
    n--;
  }
}

CASE(integers) {
  int u[LD], v[LD] = {1, 2, 3};
  for (int i = 0; i < LD; i++) u[i] = 7 * v[i];  // left: no float or double
  *out = u[2];
}

CASE(integer_sum) {
  int s = 0;
  for (int i = 0; i < n; i++) s += 100 * x[i];  // left: s is carried
  *out = s;
}

CASE(integer_division) {
  for (int i = 0; i < n; i++) y[i] += k / 2 * x[i];  // => axpy
}

CASE(volatile_data) {
  volatile T *v = y;
  for (int i = 0; i < n; i++) v[i] += alpha * x[i];  // left: volatile
}

CASE(gather) {
  const int order[LD] = {5, 3, 1};
  for (int i = 0; i < n; i++) y[i] += x[order[i]];  // left: not affine
}

CASE(rows_by_pointer) {
  T *rows[LD];
  for (int i = 0; i < m; i++) rows[i] = a + (i * 7 % m) * ld;  // left: no float or double
  for (int i = 0; i < m; i++)                                  // left: array of pointers
    for (int j = 0; j < n; j++) y[i] += rows[i][j] * x[j];     // => dot
}

CASE(unsigned_start) {
  for (unsigned i = k - 1; i < (unsigned)n; i++) y[i] += x[i];  // => axpy
}

CASE(counters_that_live_on) {
  int i = -1, j = -2;
  for (i = 0; i < m; i++)  // => trmv
    for (j = 0; j <= i; j++) y[i] += A[i][j] * x[j];
  out[0] = i;
  out[1] = j;
  for (i = m; i > k; i -= 2) z[i] *= beta;  // => scal
  out[2] = i;
}

CASE(counter_read_in_the_next_round) {
  int i = 3;
  for (int t = 0; t < 2; t++) {  // left: i is carried
    out[t] = i;
    for (i = 0; i < n; i++) y[i] += x[i];  // => axpy
  }
}

CASE(counter_in_unsigned_arithmetic) {
  for (int i = 0; i < m; i++) {  // => gemv
    z[i] = (i * 1103515245u + 12345) % 1000;
    for (int j = 0; j < n; j++) y[i] += A[i][j] * x[j];
  }
}

CASE(operand_that_may_be_absent) {
  const struct { T *data; } *bias = 0;
  for (int i = 0; i < m; i++) {  // => gemv
    y[i] = bias ? bias->data[i] : 0;
    for (int j = 0; j < n; j++) y[i] += A[i][j] * x[j];
  }
}

CASE(scalars_in_single_precision) {
  const float f = 0.1f, g = 0.7f;
  for (int i = 0; i < n; i++) y[i] += x[i] * (f / 3);  // => axpy
  for (int i = 0; i < n; i++) z[i] += f * g * x[i];    // => axpy
}

CASE(library_functions_that_are_products) {
  for (int i = 0; i < n; i++) *out += pow(x[i], 2);      // => dot
  for (int i = 0; i < n; i++) *z = fma(x[i], y[i], *z);  // => dot
}

typedef T pair __attribute__((vector_size(2 * sizeof(T)), aligned(1)));

CASE(vectors) {
  pair *p = (pair *)x, *q = (pair *)y;
  for (int i = 0; i < n; i++) q[i] += 2 * p[i];  // left: vector
}

CASE(names_from_within) {
  for (int i = 0; i < n; i++) {  // left: an enumeration
    enum { WEIGHT = 3 };
    y[i] += WEIGHT * x[i];
  }
}

CASE(under_a_lock) {
#pragma omp critical
  for (int i = 0; i < n; i++) y[i] += x[i];  // left: omp critical
  for (int i = 0; i < n; i++) {              // left: omp atomic
#pragma omp atomic
    z[i] += x[i];
  }
}

CASE(gram_schmidt_on_too_many_vectors) {
  for (int p = 0; p < n; p++) {  // left: only if m >= n
    T square = 0;
    for (int i = 0; i < m; i++) square += A[i][p] * A[i][p];  // => dot
    C[p][p] = sqrt(square);
    for (int i = 0; i < m; i++) A[i][p] /= C[p][p];  // left: divides
    for (int j = p + 1; j < n; j++) {                // => gemv, ger
      T s = 0;
      for (int i = 0; i < m; i++) s += A[i][p] * A[i][j];
      for (int i = 0; i < m; i++) A[i][j] -= s * A[i][p];
    }
  }
}

CASE(stencil) {
  for (int i = 1; i < n; i++) y[i] = x[i - 1] - 2 * x[i] + x[i + 1];  // left: more often
}

CASE(tiny) {
  for (int i = 0; i < 1; i++) y[i] += x[i];  // left: too few
}

CASE(shared_by_a_team) {
#pragma omp parallel
  {
    const T half = alpha / 2;
#pragma omp for
    for (int i = 0; i < n; i++) y[i] += half * x[i];  // left: omp for
  }
}

#define TWICE                               \
  for (int i = 0; i < n; i++) y[i] += x[i]; \
  y[0] *= 2

CASE(macros) {
  TWICE;                         // left: within a macro
  for (int i = 0; i < n; i++) {  // left: preprocessor directive
#if SIDE < 2
    z[i] += x[i];
#endif
  }
}
