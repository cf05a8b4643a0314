// Nests that linear algebra would rewrite, and floating-point arithmetic does not allow to.
#include <math.h>

#include "cases.h"

CASE(scaled_norm) {
  T s = 0;
  for (int i = 0; i < n; i++) s += (x[i] / alpha) * (x[i] / alpha);  // => dot
  *out = alpha * sqrt(s);
}

CASE(mean) {
  for (int i = 0; i < n; i++) *out += x[i] / alpha;  // => dot
}

CASE(weighted_dot) {
  for (int i = 0; i < n; i++) *out += alpha * x[i] * y[i];  // => dot
}

CASE(factors_on_both_sides) {
  for (int i = 0; i < m; i++)  // => gemm
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++) C[i][j] += (alpha * A[i][p]) * (B[p][j] / beta);
}

CASE(factors_that_would_join) {
  for (int i = 0; i < n; i++) y[i] += alpha * (beta * x[i]);  // left: more often
}

CASE(scaled_twice) {
  for (int i = 0; i < n; i++) x[i] *= alpha;        // => scal
  for (int i = 0; i < n; i++) y[i] += beta * x[i];  // => axpy
}

CASE(scaled_product_of_products) {
  T t[LD][LD];
  for (int i = 0; i < m; i++)  // => gemm
    for (int j = 0; j < k; j++) t[i][j] = alpha * A[i][j];
  for (int i = 0; i < m; i++)  // => gemm
    for (int j = 0; j < n; j++) {
      C[i][j] = 0;
      for (int p = 0; p < k; p++) C[i][j] += t[i][p] * B[p][j];
      C[i][j] *= beta;
    }
}

CASE(product_with_zero) {
  for (int i = 0; i < n; i++) x[i] *= 0;         // left: no sum of products
  for (int i = 0; i < n; i++) y[i] += 0 * z[i];  // left: no sum of products
}

CASE(quotients) {
  for (int i = 0; i < n; i++) x[i] /= alpha;        // left: divides
  for (int i = 0; i < n; i++) y[i] += z[i] / beta;  // left: divides
}

CASE(quotient_of_a_sum) {
  for (int i = 0; i < m; i++) {  // => gemv, plain loops
    T s = 0;
    for (int j = 0; j < n; j++) s += A[i][j] * x[j];
    y[i] = s / alpha;
  }
}

CASE(factor_that_would_enter_loops) {
  for (int i = 0; i < m; i++)  // left: no sum of products
    for (int j = 0; j < n; j++) {
      T s = 0;
      for (int p = 0; p < k; p++) s += fabs(A[i][p]) * B[p][j];
      C[i][j] += alpha * s;
    }
}

CASE(product_beside_calls) {
  for (int i = 0; i < m; i++) {  // => gemv, plain loops
    z[i] = b[i] * (a[i] * (alpha * c[i]));
    for (int j = 0; j < n; j++) y[i] += A[i][j] * x[j];
  }
}

CASE(plain_dot) {
  register T s = 0;
  for (int i = 0; i < n; i++) s += a[i] * x[i];  // => dot
  *out = s;
}

CASE(product_by_rows) {
  for (int i = 0; i < m; i++)  // => gemv
    for (int j = 0; j < n; j++) y[i] += A[i][j] * x[j];
}

CASE(product_by_columns) {
  for (int j = 0; j < n; j++)  // => gemv
    for (int i = 0; i < m; i++) y[i] += A[j][i] * x[j];
}

CASE(outer_product) {
  for (int i = 0; i < m; i++)  // => ger
    for (int j = 0; j < n; j++) A[i][j] += x[i] * y[j];
}

CASE(test_of_a_result) {
  for (int i = 0; i < m; i++) {  // => gemv, plain loops
    z[i] /= beta;
    for (int j = 0; j < n; j++) y[j] += alpha * A[i][j] * z[i];
  }
}

CASE(solve_by_rows_of_the_transpose) {
  for (int j = 0; j < n; j++) {  // => trsv
    x[j] /= A[j][j];
    for (int i = j + 1; i < n; i++) x[i] -= A[j][i] * x[j];
  }
}

CASE(solve_from_the_right) {
  for (int i = 0; i < m; i++)  // => trsm
    for (int j = 0; j < n; j++) {
      for (int p = 0; p < j; p++) B[i][j] -= B[i][p] * A[p][j];
      B[i][j] /= A[j][j];
    }
}

CASE(error_of_a_product) {
  for (int i = 0; i < n; i++) y[i] = fma(alpha, x[i], -z[i]);  // left: no sum of products
}

CASE(subscript_that_wraps) {
  const unsigned shift = k > 25 ? -1u : 1u;
  for (unsigned i = 1; i < (unsigned)n; i++) y[i] += x[i + shift];  // => axpy
}

CASE(bound_that_wraps) {
  const unsigned fewer = k > 25 ? -1u : 1u;
  const long more = k > 25 ? 1L << 32 : 0;
  for (long i = 0; i < (unsigned)(n + 1) + fewer; i++) y[i] += x[i];  // => axpy
  for (int i = 0; i < n; i++) z[i] += a[(int)(i + more)];             // => axpy
}
