// Linear algebra as people write it. The comment on a nest gives what cblas makes of it.
#include <math.h>
#include <stddef.h>

#include "cases.h"

#define FOR(i, n) for (int i = 0; i < (n); i++)
#define AT(p, i, j) (p)[(i)*ld + (j)]

CASE(sum) {
  T s = beta;
  for (int i = 0; i < n; i++) s += x[i];  // => dot
  *out = s;
}

CASE(axpy) {
  for (int i = 0; i < n; i++) y[i] += alpha * x[i];  // => axpy
}

CASE(copy) {
  for (size_t i = 0; i < (size_t)n; ++i) y[i] = x[i];  // => copy
}

CASE(dot_through_a_pointer) {
  for (int i = 1; i <= n; i++) *y = *y - x[i - 1] * z[i - 1];  // => dot
}

CASE(scal) {
  for (int i = n - 1; i >= 0; i--) x[i] *= 1 / (alpha + beta);  // => scal
}

CASE(strided) {
  for (int i = 1; i < n; i += 3) y[2 * i] -= x[i * ld] * 2;  // => axpy
}

CASE(trace) {
  for (int i = 0; i < n; i++) out[0] += A[i][i];  // => dot
}

CASE(xzero) {
  for (int i = 0; i < n; i++) y[i] = 0;  // => xzero
}

CASE(axpby) {
  for (int i = 0; i < n; i++) y[i] = alpha * x[i] + beta * y[i];  // => axpby
}

CASE(matzero) {
  for (int i = 0; i < m; i++)  // => matzero
    for (int j = 0; j < n; j++) C[i][j] = 0.0;
}

CASE(matcopy) {
  for (int i = 0; i < m; i++)  // => matcopy
    for (int j = 0; j < n; j++) C[i][j] = A[j][i];
}

CASE(matscal) {
  for (int i = 0; i < m; i++)  // => matscal
    for (int j = 0; j < n; j++) C[i][j] *= beta;
}

CASE(scaled_matrix) {
  for (int i = 0; i < m; i++)  // => axpby
    for (int j = 0; j < n; j++) C[i][j] = alpha * A[j][i] + beta * C[i][j];
}

CASE(mataccscal) {
  for (int i = 0; i < n; i++)  // => mataccscal
    for (int j = 0; j < n; j++) AT(b, i, j) = AT(a, j, i) - alpha * AT(a, i, j);
}

CASE(gemv) {
  for (int i = 0; i < m; i++) {  // => gemv
    T s = 0;
    for (int j = 0; j < n; j++) s += a[i * ld + j] * x[j];
    y[i] = alpha * s + beta * y[i];
  }
}

CASE(gemv_by_rows) {
  for (int i = 0; i < m; i++) {  // => gemv
    const T *row = a + i * ld;
    const T t = alpha * x[i];
    for (int j = 0; j < n; j++) y[j] += t * row[j];
  }
}

CASE(column_sums) {
  for (int j = 0; j < n; j++) {  // => gemv
    y[j] = 0;
    for (int i = 0; i < m; i++) y[j] += A[i][j];
    y[j] /= m;
  }
}

CASE(quadratic_form) {
  for (int i = 0; i < m; i++)  // => gemv
    for (int j = 0; j < n; j++) *out += x[i] * A[i][j] * y[j];
}

CASE(layer) {
  for (int i = 0; i < m; i++) {  // => gemv
    T s = z[i];
    for (int j = 0; j < n; j++) s += A[i][j] * x[j];
    y[i] = s > 0 ? s : 0;
  }
}

CASE(ger) {
  for (int j = 0; j < n; j++)  // => ger
    for (int i = 0; i < m; i++) a[i + j * ld] += alpha * x[i] * y[j];
}

CASE(repeated_column) {
  for (int i = 0; i < m; i++)  // => ger
    for (int j = 0; j < n; j++) A[i][j] -= x[j];
}

CASE(reflection) {
  for (int j = 2; j < n; j++) {  // => gemv, ger
    T s = 0;
    for (int i = 1; i < m; i++) s += A[i][1] * A[i][j];
    for (int i = 1; i < m; i++) A[i][j] -= 2 * s * A[i][1];
  }
}

CASE(gemm) {
  int i, j, p;
  for (i = 0; i < m; i++)  // => gemm
    for (j = 0; j < n; j++) {
      C[i][j] *= beta;
      for (p = 0; p < k; p++) C[i][j] += alpha * A[i][p] * B[p][j];
    }
  out[0] = m > 0 && n > 0 ? i + 100 * j + 10000 * p : 0;
}

CASE(gemm_column_major_from_one) {
  for (int j = 1; j <= n; j++)  // => gemm
    for (int p = 1; p <= k; p++)
      for (int i = 1; i <= m; i++)
        c[(j - 1) * ld + i - 1] -= a[p - 1 + (i - 1) * ld] * b[(j - 1) * ld + p - 1];
}

CASE(gemm_with_numbers) {
  for (int i = 0; i < m; i++)  // => gemm
    for (int j = 0; j < n; j++) {
      T s = 0;
      for (int p = 0; p < k; p++) s += *(a + 38 * i + p) * b[p * (ld + 1) + j];
      c[i * 34 + j] = s;
    }
}

CASE(variable_length_slices) {
  T(*cube)[2][n + 1] = (T(*)[2][n + 1]) a;
  for (int i = 0; i < m; i++)  // => gemm
    for (int p = 0; p < k; p++)
      for (int j = 0; j < n; j++) cube[i][1][j] += A[p][i] * B[j][p];
}

CASE(tiles) {
  for (int ii = 0; ii < m; ii += 16)  // => gemm
    for (int i = ii; i < (ii + 16 < m ? ii + 16 : m); i++)
      for (int j = 0; j < n; j++)
        for (int p = 0; p < k; p++) C[i][j] += A[i][p] * B[p][j];
}

CASE(intermediate) {
  T t[LD];
  for (int i = 0; i < m; i++) {  // => gemv
    t[i] = 0;
    for (int j = 0; j < n; j++) t[i] += A[i][j] * x[j];
  }
  for (int i = 0; i < m; i++) y[i] = beta * y[i] - t[i];  // => gemv
}

CASE(stationary_step) {
  for (int i = 0; i < n; i++) z[i] = x[i];  // => copy, gemv
  for (int i = 0; i < n; i++) {             // => copy, gemv
    x[i] = 0;
    for (int j = 0; j < n; j++) x[i] += A[i][j] * z[j];
    x[i] += y[i];
  }
}

CASE(all_but_the_diagonal) {
  for (int i = 0; i < n; i++) {  // => trmv
    T s = z[i];
    for (int j = 0; j < n; j++)
      if (j != i) s -= A[i][j] * x[j];
    y[i] = s / A[i][i];
  }
}

CASE(syrk) {
  for (int i = 0; i < n; i++)  // => syrk
    for (int j = 0; j <= i; j++) {
      T s = 0;
      for (int p = 0; p < k; p++) s += A[i][p] * A[j][p];
      C[i][j] = beta * C[i][j] + alpha * s;
    }
}

CASE(gram_with_mirror) {
  for (int i = 0; i < n; i++)  // => syrk
    for (int j = i; j < n; j++) {
      C[i][j] = 0;
      for (int p = 0; p < k; p++) C[i][j] += A[p][i] * A[p][j];
      C[j][i] = C[i][j];
    }
}

CASE(syr2k) {
  for (int i = 0; i < n; i++)  // => syr2k
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++)
        if (j >= i) C[i][j] += alpha * (A[p][i] * B[p][j] + B[p][i] * A[p][j]);
}

CASE(strict_triangle_of_a_product) {
  for (int i = 0; i < n; i++)  // => gemm
    for (int j = 0; j < i; j++)
      for (int p = 0; p < k; p++) C[i][j] -= A[i][p] * B[p][j];
}

CASE(upper_triangle_of_a_product) {
  for (int i = 0; i < n; i++)  // => gemm
    for (int j = i; j < n; j++) {
      C[i][j] *= beta;
      for (int p = 0; p < k; p++) C[i][j] += A[p][i] * B[j][p];
    }
}

CASE(triangle_with_sums) {
  for (int i = 0; i < n; i++)  // => syrk
    for (int j = 0; j <= i; j++) {
      C[i][j] = beta * C[i][j] + B[j][i];
      for (int p = 0; p < k; p++) C[i][j] += A[i][p] * A[j][p];
    }
}

CASE(symm_by_choice) {
  for (int i = 0; i < m; i++)  // => symm
    for (int j = 0; j < n; j++)
      for (int p = 0; p < n; p++) C[i][j] += B[i][p] * (p <= j ? A[p][j] : A[j][p]);
}

CASE(symm_in_one_pass) {
  for (int i = 0; i < m; i++)  // => symm
    for (int j = 0; j < n; j++) {
      T s = 0;
      for (int p = 0; p < i; p++) {
        C[p][j] += alpha * B[i][j] * A[i][p];
        s += B[p][j] * A[i][p];
      }
      C[i][j] = beta * C[i][j] + alpha * A[i][i] * B[i][j] + alpha * s;
    }
}

CASE(symv) {
  for (int i = 0; i < n; i++) {  // => symv
    for (int j = 0; j <= i; j++) y[i] += A[i][j] * x[j];
    for (int j = i + 1; j < n; j++) y[i] += A[j][i] * x[j];
  }
}

CASE(trmm_elsewhere) {
  for (int i = 0; i < m; i++)  // => trmm
    for (int j = 0; j < n; j++)
      for (int p = j; p < n; p++) C[i][j] += B[i][p] * A[p][j];
}

CASE(trmm_in_place) {
  for (int i = m - 1; i >= 0; i--)  // => trmm
    for (int j = 0; j < n; j++) {
      T s = 0;
      for (int p = 0; p <= i; p++) s += A[i][p] * B[p][j];
      B[i][j] = alpha * s;
    }
}

CASE(trmm_by_columns) {
  for (int j = 0; j < n; j++)  // => trmm
    for (int p = 0; p < m; p++) {
      const T t = alpha * b[p + j * ld];
      for (int i = 0; i < p; i++) b[i + j * ld] += t * a[i + p * ld];
      b[p + j * ld] = t * a[p + p * ld];
    }
}

CASE(trmv_unit) {
  for (int i = 0; i < n; i++)  // => trmv
    for (int j = i + 1; j < n; j++) x[i] += A[j][i] * x[j];
}

CASE(forward_substitution) {
  for (int i = 0; i < n; i++) {  // => copy, trsv
    T s = y[i];
    for (int j = 0; j < i; j++) s -= A[i][j] * x[j];
    x[i] = s / A[i][i];
  }
}

CASE(back_substitution_by_columns) {
  for (unsigned j = n; j > 0; j--) {  // => trsv
    x[j - 1] /= A[j - 1][j - 1];
    for (unsigned i = 0; i < j - 1; i++) x[i] -= x[j - 1] * A[i][j - 1];
  }
}

CASE(trsm_left) {
  for (int i = 0; i < m; i++) {  // => trsm
    const T inverse = 1 / A[i][i];
    for (int j = 0; j < n; j++) {
      B[i][j] *= alpha;
      for (int p = 0; p < i; p++) B[i][j] -= A[p][i] * B[p][j];
      B[i][j] *= inverse;
    }
  }
}

CASE(trsm_right_unit) {
  for (int i = 0; i < m; i++)  // => trsm
    for (int j = n - 1; j >= 0; j--)
      for (int p = j + 1; p < n; p++) B[i][j] -= B[i][p] * A[p][j];
}

CASE(cholesky_by_rows) {
  for (int i = 0; i < n; i++)  // => potrf
    for (int j = 0; j <= i; j++) {
      T s = 0;
      for (int p = 0; p < j; p++) s += c[i * ld + p] * c[j * ld + p];
      c[i * ld + j] = i == j ? sqrt(a[i * ld + i] - s) : 1 / c[j * ld + j] * (a[i * ld + j] - s);
    }
}

CASE(cholesky_upper_right_looking) {
  for (int p = 0; p < n; p++) {  // => potrf
    A[p][p] = sqrt(A[p][p]);
    for (int j = p + 1; j < n; j++) A[p][j] /= A[p][p];
    for (int i = p + 1; i < n; i++)
      for (int j = i; j < n; j++) A[i][j] -= A[p][i] * A[p][j];
  }
}

CASE(lu) {
  for (int p = 0; p < n - 1; p++)  // => trsm, gemm
    for (int i = p + 1; i < n; i++) {
      const T factor = A[i][p] / A[p][p];
      A[i][p] = factor;
      for (int j = p + 1; j < n; j++) A[i][j] -= factor * A[p][j];
    }
}

CASE(lu_column_major) {
  for (int p = 0; p < n; p++) {  // => trsm, gemm
    for (int i = p + 1; i < n; i++) a[i + p * ld] /= a[p + p * ld];
    for (int j = p + 1; j < n; j++)
      for (int i = p + 1; i < n; i++) a[i + j * ld] -= a[i + p * ld] * a[p + j * ld];
  }
}

CASE(cholesky_by_columns) {
  for (int j = 0; j < n; j++) {  // => potrf
    T s = A[j][j];
    for (int p = 0; p < j; p++) s -= A[j][p] * A[j][p];
    const T d = sqrt(s);
    A[j][j] = d;
    for (int i = j + 1; i < n; i++) {
      T t = A[i][j];
      for (int p = 0; p < j; p++) t -= A[i][p] * A[j][p];
      A[i][j] = t / d;
    }
  }
}

CASE(counting_down) {
  for (size_t i = n; i-- > 0;) {  // => trsv
    for (size_t j = i + 1; j < (size_t)n; j++) x[i] -= A[i][j] * x[j];
    x[i] /= A[i][i];
  }
}

CASE(heads_in_a_macro) {
  FOR(i, m) {  // => gemv
    FOR(j, n) { y[i] += A[i][j] * x[j]; }
  }
}

CASE(with_directives) {
  T s = 0;
  int i, j;
#pragma omp parallel for private(j) reduction(+ : s)
  for (i = 0; i < m; i++)  // => gemv
#pragma omp simd
    for (j = 0; j < n; j++) s += A[i][j];
  *out = s;
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (i = 0; i < n; i++) y[i] += x[i];  // => axpy
#pragma omp parallel
  {  // => scal, axpy
#pragma omp for
    for (int p = 0; p < n; p++) z[p] *= alpha;
#pragma omp for
    for (int p = 0; p < n; p++) x[p] -= z[p];
  }
}

CASE(through_a_structure) {
  const struct {
    long rows;
    T *data, scale;
  } v = {n, x, alpha}, *p = &v;
  if (k > 2)
    for (long i = 0; i < p->rows; i++) y[i] += p->scale * p->data[i];  // => axpy
  else
    y[0] = 1;
}

CASE(data_that_no_clause_brings_back) {
#pragma acc data copyin(x [0:n], y [0:n], z [0:n])
  {
    for (int i = 0; i < n; i++) y[i] += 2 * x[i];  // => axpy
#pragma acc update self(y [0:n])
    const T *weights = k > 25 ? x : 0;
    for (int i = 0; i < n; i++) z[i] = weights ? weights[i] * y[i] : y[i];
    for (int i = 0; i < n; i++) z[i] *= (i * 2654435761u) >> 24;
  }
}

CASE(functions_of_entries) {
  for (int i = 1; i < m; i++)  // left: no sum of products
    for (int j = 0; j < n; j++) C[i][j] = pow(fabs(A[j][i]), alpha) + x[j] * (i - 2 * j) + y[3];
}

CASE(rows_of_a_computed_length) {
  for (int i = 0; i < m; i++)  // => gemm
    for (int j = 0; j < n; j++)
      FOR(p, k) c[i * (ld - 1) + j] += a[i * (ld - 1) + p] * b[p * (ld - 2) + j];
}
