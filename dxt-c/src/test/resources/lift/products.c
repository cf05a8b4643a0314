// The ordinary ways to write a matrix product. Each becomes one gemm.
// A comment speaks of the loop that starts on its line, so the lines must stay as they are.
// clang-format off
#include "habits.h"

CASE(fields) {
  const matrix p = {m, k, a}, q = {k, n, b}, r = {m, n, c}, *u = &p, *v = &q, *w = &r;
  for (int i = 0; i < u->rows; i++)  // => gemm
    for (int j = 0; j < v->columns; j++) {
      T s = 0;
      for (int l = 0; l < u->columns; l++)
        s += u->data[i * u->columns + l] * v->data[l * v->columns + j];
      w->data[i * w->columns + j] = s;
    }
}

CASE(index_function) {
  FOR(i, m) FOR(j, n) FOR(l, k) c[at(i, j, n)] += a[at(i, l, k)] * b[at(l, j, n)];  // => gemm
}

CASE(getter_and_setter) {
  matrix p = {m, k, a}, q = {k, n, b}, r = {m, n, c};
  FOR(i, r.rows) FOR(j, r.columns) {  // => gemm
    T s = 0;
    FOR(l, p.columns) s += get(&p, i, l) * get(&q, l, j);
    set(&r, i, j, s);
  }
}

CASE(checked_entries) {
  matrix p = {m, k, a}, q = {k, n, b}, r = {m, n, c};
  FOR(i, m) FOR(j, n) FOR(l, k) *entry(r, i, j) += *entry(p, i, l) * *entry(q, l, j);  // => gemm
}

CASE(dot_function) {
  FOR(i, m) FOR(j, n) c[i * n + j] = inner(k, a + i * k, &b[j * k]);  // => gemm
}

CASE(axpy_function) {
  FOR(i, m) FOR(l, k) add_multiple(n, a[i * k + l], b + l * n, c + i * n);  // => gemm
}

CASE(size_casts) {
  for (size_t i = 0; i < (size_t)m; i++)  // => gemm
    for (int j = 0; j < n; j++)
      for (unsigned l = 0; l < (unsigned)k; ++l)
        c[i * n + j] += a[i * (size_t)k + l] * b[(size_t)l * n + (size_t)j];
}

CASE(walking_pointers) {
  FOR(i, m) {  // => gemm
    FOR(j, n) {
      const T *p = a, *q = b + j;
      T s = 0;
      for (int l = 0; l < k; l++, q += n) s += *p++ * *q;
      *c++ = s;
    }
    a += k;
  }
  *out = c[-1] + a[0];
}

CASE(pointers_as_counters) {
  for (const T *row = a; row != a + m * k; row += k, c += n) {  // => gemm
    const T *q = b;
    for (const T *p = row, *end = row + k; p < end; p++)
      for (T *r = c; r < c + n;) *r++ += *p * *q++;
  }
}

CASE(running_indices) {
  int next = 0;
  for (int i = 0, row = 0; i < m; i++, row += k)  // => gemm
    FOR(j, n) {
      T s = 0;
      for (int l = 0, down = j; l < k; l++, down += n) s += a[row + l] * b[down];
      c[next++] = s;
    }
  *out = next;
}

CASE(while_loops) {
  int i = 0, j, l;
  while (i < m) {  // => gemm
    j = 0;
    while (j < n) {
      l = k;
      while (l-- > 0) c[i * n + j] += a[i * k + l] * b[l * n + j];
      j++;
    }
    ++i;
  }
}

CASE(do_loops) {
  if (m < 1 || n < 1 || k < 1) return;
  FOR(i, m) FOR(j, n) {  // => gemm
    const T *p = a + i * k, *q = b + j * k;
    int left = k;
    T s = 0;
    do s += *p++ * *q++;
    while (--left);
    c[i * n + j] = s;
  }
}

CASE(steps_of_a_row) {
  if (ld < 1) return;
  for (int row = 0; row < m * ld; row += ld)  // => gemm
    FOR(j, n) FOR(l, k) c[row + j] += a[row + l] * b[l * ld + j];
}

CASE(rows_of_one_block) {
  T *p[LD], *q[LD], *r[LD];
  FOR(i, LD) p[i] = a + i * ld, q[i] = b + i * ld, r[i] = c + i * ld;
  FOR(i, m) FOR(j, n) {  // => gemm
    r[i][j] = 0;
    FOR(l, k) r[i][j] += p[i][l] * q[l][j];
  }
}

CASE(rows_anywhere) {
  T *rows[3 * LD], **p = rows, **q = p + LD, **r = q + LD;
  FOR(i, LD) p[i] = A[i * 7 % LD], q[i] = b + (LD - 1 - i) * ld, r[i] = c + i * 3 % LD * ld;
  FOR(i, m) {  // => gemm
    T *row = r[i];
    FOR(l, k) FOR(j, n) row[j] += p[i][l] * q[l][j];
  }
}

CASE(cleared_by_memset) {
  FOR(i, m) {  // => gemm
    memset(c + i * n, 0, n * sizeof *c);
    FOR(l, k) FOR(j, n) c[i * n + j] += a[i * k + l] * b[l * n + j];
  }
}

CASE(bias_by_memcpy) {
  assert(c != NULL);
  FOR(i, m) {  // => gemm
    assert(x != NULL);
    memcpy(&c[i * n], x, sizeof(T) * n);
    FOR(l, k) FOR(j, n) c[i * n + j] += a[i * k + l] * b[l * n + j];
  }
}

CASE(optional_bias) {
  const T *bias = n % 2 ? x : NULL;
  FOR(i, m) FOR(j, n) {  // => gemm
    T s = bias != NULL ? bias[j] : 0;
    FOR(l, k) s += a[i * k + l] * b[j * k + l];
    c[i * n + j] = s;
  }
}

CASE(optional_fields) {
  const struct { T *data; } held = {x}, *bias = n % 2 ? &held : NULL;
  FOR(i, m) FOR(j, n) {  // => gemm
    T s = 0;
    FOR(l, k) s += a[i * k + l] * b[l * n + j];
    if (bias) s += bias->data[i];
    c[i * n + j] = s;
  }
}

CASE(transposition_by_a_flag) {
  const int turned = m % 2;
  const T scale = n % 2 ? beta : 0;
  FOR(i, m) FOR(j, n) {  // => gemm
    T s = 0;
    FOR(l, k) s += (turned ? a[l * m + i] : a[i * k + l]) * b[l * n + j];
    c[i * n + j] = scale == 0 ? alpha * s : alpha * s + scale * c[i * n + j];
  }
}

CASE(rectifier_by_a_branch) {
  FOR(i, m) FOR(j, n) {  // => gemm, plain loops
    T s = x[j];
    FOR(l, k) s += a[i * k + l] * b[l * n + j];
    if (s < 0) s = 0;
    c[i * n + j] = s;
  }
}

CASE(rectifier_by_a_function) {
  FOR(i, m) FOR(j, n) c[i * n + j] = rectified(inner(k, a + i * k, b + j * k) + x[j]);  // => gemm
}

CASE(tanh_afterwards) {
  FOR(i, m) FOR(j, n) {  // => gemm, plain loops
    T s = 0;
    FOR(l, k) s += a[i * k + l] * b[l * n + j];
    c[i * n + j] = tanh(s + x[j]);
  }
}

CASE(wider_accumulator) {
  FOR(i, m) FOR(j, n) {  // => dgemm
    double s = 0;
    FOR(l, k) s += a[i * k + l] * b[l * n + j];
    c[i * n + j] = s;
  }
}

CASE(wider_products) {
  FOR(i, m) FOR(j, n) {  // => dgemm
    double s = x[j];
    FOR(l, k) s += (double)a[i * k + l] * (double)b[j * k + l];
    c[i * n + j] = (T)(alpha * s + beta * c[i * n + j]);
  }
}

CASE(zeros_skipped) {
  FOR(i, m) FOR(l, k) {  // => gemm
    const T t = a[i * k + l];
    if (t != 0) FOR(j, n) c[i * n + j] += t * b[l * n + j];
  }
}

CASE(zeros_skipped_by_continue) {
  FOR(i, m) FOR(l, k) {  // => gemm
    if (a[i * k + l] == 0.0) continue;
    const T t = alpha * a[i * k + l];
    FOR(j, n) c[i * n + j] += t * b[l * n + j];
  }
}

CASE(batch_with_shared_weights) {
  FOR(h, 2) FOR(t, m) {  // => gemm
    const T *p = a + h * m * k + t * k;
    FOR(j, n) FOR(l, k) c[(h * m + t) * n + j] += p[l] * b[j * k + l];
  }
}

CASE(sum_over_a_batch) {
  T *bias = m % 2 ? y : NULL;
  FOR(j, n) FOR(h, 2) FOR(t, m) {  // => gemm
    const T d = a[h * m * n + t * n + j];
    if (bias != NULL) bias[j] += d;
    FOR(l, k) c[j * k + l] += b[h * m * k + t * k + l] * d;
  }
}

CASE(batch_of_products) {
  FOR(h, 2) FOR(i, m) FOR(j, n) FOR(l, k)  // => gemm
  c[(h * m + i) * n + j] += a[(h * m + i) * k + l] * b[(h * k + l) * n + j];
}

CASE(batch_within) {
  FOR(i, m) FOR(h, 2) FOR(j, n) {  // => gemm
    T s = 0;
    FOR(l, k) s += a[i * 2 * k + h * k + l] * b[j * 2 * k + h * k + l];
    c[h * m * n + i * n + j] = s;
  }
}

CASE(tiles) {
  for (int ii = 0; ii < m; ii += BLOCK)  // => gemm
    for (int jj = 0; jj < n; jj += BLOCK)
      for (int ll = 0; ll < k; ll += BLOCK)
        for (int i = ii; i < MIN(ii + BLOCK, m); i++)
          for (int j = jj; j < jj + BLOCK && j < n; j++) {
            T s = 0;
            for (int l = ll; l < MIN(k, ll + BLOCK); l++) s += a[i * k + l] * b[l * n + j];
            c[i * n + j] += s;
          }
}

CASE(tiles_of_any_size) {
  const int size = 3 + m % 4;
  for (int ll = 0; ll < k; ll += size) {  // => gemm
    int end = ll + size;
    if (end > k) end = k;
    for (int jj = 0; jj < n; jj += size) {
      const int width = n - jj < size ? n - jj : size;
      FOR(i, m) for (int l = ll; l < end; l++) FOR(j, width) C[i][jj + j] += A[i][l] * B[l][jj + j];
    }
  }
}

CASE(tiles_by_number) {
  FOR(tile, n / 4) FOR(i, m) FOR(l, k)  // => gemm
  for (int j = 4 * tile; j < 4 * (tile + 1); j++) C[i][j] += A[i][l] * B[l][j];
}

CASE(sums_in_registers) {
  const int height = 4;
  const T *bias = n % 2 ? x : NULL;
  for (int top = 0; top < m; top += height)  // => gemm
    FOR(j, n) {
      T sums[height];
      FOR(i, height) sums[i] = bias != NULL ? bias[j] : 0;
      FOR(l, k) {
        const T w = b[l + j * k];
        FOR(i, height) sums[i] += a[(top + i) * k + l] * w;
      }
      FOR(i, height) c[(top + i) * n + j] = sums[i];
    }
}

CASE(block_of_registers) {
  for (int i = 0; i + 2 <= m; i += 2)  // => gemm
    for (int j = 0; j + 4 <= n; j += 4) {
      T sums[2][4] = {{0}};
      FOR(l, k) FOR(p, 2) FOR(q, 4) sums[p][q] += A[i + p][l] * B[l][j + q];
      FOR(p, 2) FOR(q, 4) C[i + p][j + q] = alpha * sums[p][q] + beta * C[i + p][j + q];
    }
}

CASE(row_in_a_buffer) {
  T row[LD];
  FOR(i, m) {  // => gemm
    memset(row, 0, sizeof row);
    FOR(l, k) FOR(j, n) row[j] += a[i * k + l] * b[l * n + j];
    memcpy(c + i * n, row, n * sizeof(T));
  }
}

CASE(one_loop_over_the_entries) {
  FOR(e, m * n) {  // => gemm
    const int i = e / n, j = e % n;
    T s = 0;
    FOR(l, k) s += a[i * k + l] * b[l * n + j];
    c[e] = s;
  }
}

CASE(short_counters) {
  const unsigned short rows = m, columns = n, terms = k;
  for (unsigned short i = 0; i < rows; i++)  // => gemm
    for (unsigned char j = 0; j < columns; j++)
      for (short l = 0; l < terms; l++) *(c + i * n + j) += *(a + i * k + l) * *(b + l * n + j);
}

CASE(cleared_in_the_first_round) {
  FOR(i, m) FOR(j, n) FOR(l, k) {  // => gemm
    if (l == 0) C[i][j] = 0;
    C[i][j] += A[i][l] * B[l][j];
  }
}

CASE(column_in_a_buffer) {
  T column[LD];
  FOR(j, n) {  // => gemm
    FOR(l, k) column[l] = B[l][j];
    FOR(i, m) C[i][j] = inner(k, A[i], column);
  }
}

CASE(tiles_that_end_by_break_or_fmin) {
  for (int ii = 0; ii < m; ii += 8)  // => gemm
    for (int ll = 0; ll < k; ll += 8)
      for (int i = ii; i < ii + 8; i++) {
        if (i >= m) break;
        for (int l = ll; l < fmin(ll + 8, k); l++) FOR(j, n) C[i][j] += A[i][l] * B[l][j];
      }
}

CASE(product_with_each_vector) {
  FOR(t, m) apply(n, k, b, a + t * k, c + t * n);  // => gemm
}

CASE(unrolled_columns) {
  FOR(i, m) for (int j = 0; j + 1 < n; j += 2) {  // => gemm
    T s = 0, t = 0;
    FOR(l, k) {
      s += A[i][l] * B[l][j];
      t += A[i][l] * B[l][j + 1];
    }
    C[i][j] = s;
    C[i][j + 1] = t;
  }
}

CASE(unrolled_sum) {
  FOR(i, m) FOR(j, n) {  // => gemm
    T s = 0;
    int l;
    for (l = 0; l + 1 < k; l += 2) s += A[i][l] * B[l][j] + A[i][l + 1] * B[l + 1][j];
    for (; l < k; l++) s += A[i][l] * B[l][j];
    C[i][j] = s;
  }
}

CASE(unrolled_rows_and_the_rest) {
  FOR(i, m) FOR(l, k) {  // => gemm
    const T t = A[i][l];
    int j = 0;
    for (; j + 3 <= n; j += 3) {
      C[i][j] += t * B[l][j];
      C[i][j + 1] += t * B[l][j + 1];
      C[i][j + 2] += t * B[l][j + 2];
    }
    for (; j < n; j++) C[i][j] += t * B[l][j];
  }
}

CASE(unrolled_columns_and_the_rest) {
  FOR(i, m) {  // => gemm
    int j;
    for (j = 0; j < n - 1; j += 2) {
      T s = x[j], t = x[j + 1];
      FOR(l, k) {
        const T shared = A[i][l];
        s += shared * B[l][j];
        t += shared * B[l][j + 1];
      }
      C[i][j] = s;
      C[i][j + 1] = t;
    }
    for (; j < n; j++) {
      T last = x[j];
      FOR(l, k) {
        const T entry = A[i][l];
        last += entry * B[l][j];
      }
      C[i][j] = last;
    }
  }
}
