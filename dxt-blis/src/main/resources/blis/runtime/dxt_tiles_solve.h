// Triangular solves on a strip of tiles; part of dxt_tiles.h.

// The corner lies by rows, with its diagonal inverted.
INLINE void substitute(dxt_type type, bool forward, const char *corner, sums x) {
  const int n = columns(type), size = entry_size(type);
  UNROLLED(int step = 0; step < n; step++) {
    const int j = forward ? step : n - 1 - step;
    const char *const row = corner + j * n * size;
    UNROLLED(int v = 0; v < HIGH; v++)
    x[j][v] = times(type, x[j][v], scalar_at(type, row + j * size));
    UNROLLED(int k = 0; k < n; k++) {
      if (forward ? k <= j : k >= j) continue;
      UNROLLED(int v = 0; v < HIGH; v++)
      x[k][v] = minus(type, x[k][v], x[j][v], factor_at(type, row + k * size));
    }
  }
}

// The m x n entries of X, filled up with zeros to a tile.
INLINE void pack_tile(dxt_type type, const dxt_matrix *X, dxt_int m, dxt_int n, char *to) {
  const dxt_int size = entry_size(type), step = HIGH * BYTES;
  if (X->row_step != 1) {
    copy_transposed(type, (runs){X->data, m, n, X->row_step * size}, X->conjugated,
                    (runs){to, n, rows(type), step});
  }
  for (dxt_int j = X->row_step == 1 ? 0 : n; j < columns(type); j++) {
    copy_column(type, HIGH, j < n ? first(type, m) : 0, X->data + j * X->column_step * size,
                X->conjugated, UINT64_MAX, to + j * step);
  }
}

INLINE void unpack_tile(dxt_type type, char *from, const dxt_matrix *X, dxt_int m, dxt_int n) {
  const dxt_int size = entry_size(type), step = HIGH * BYTES;
  if (X->row_step != 1) {
    copy_transposed(type, (runs){from, n, m, step}, X->conjugated,
                    (runs){X->data, m, n, X->row_step * size});
  }
  for (dxt_int j = 0; X->row_step == 1 && j < n; j++) {
    copy_column(type, HIGH, first(type, m), from + j * step, X->conjugated, first(type, m),
                X->data + j * X->column_step * size);
  }
}

// Asks for lines that lie `step` bytes apart, to be written.
INLINE void fetch_lines(const char *line, int count, dxt_int step) {
  // Or gcc would keep each of the addresses on the stack, from one tile to the next.
  __asm__("" : "+r"(line), "+r"(step));
  UNROLLED(int i = 0; i < count; i++, line += step) __builtin_prefetch(line, 1, 2);
}

// Asks for the next tile of a solve, but for the columns that it returns.
INLINE runs fetch_next(dxt_type type, const char *packed, bool forward, const dxt_matrix *X) {
  const dxt_int size = entry_size(type), next = forward ? columns(type) : -columns(type);
  if (X->row_step == 1) {
    fetch_lines(packed + next * HIGH * BYTES, HIGH * columns(type), BYTES);
  } else {
    fetch_lines(X->data + (forward ? 2 * BYTES - 1 : -BYTES), rows(type), X->row_step * size);
  }
  const dxt_int step = X->column_step * size;
  return (runs){X->data + next * step, X->row_step == 1 ? columns(type) : 0, X->rows, step};
}

// X := (beta * X - A * B) * inv(corner), which goes to the packed C too. A tile that is not
// `direct` also comes by way of C.
INLINE void solve_tile(dxt_type type, bool direct, const dxt_tile *t, const char *corner,
                       bool forward, const dxt_matrix *X) {
  char *const c = t->c, *const from = direct ? X->data : c;
  const dxt_int step = direct ? X->column_step * entry_size(type) : HIGH * BYTES;
  // With constant sizes, the copies lose their masks and the shuffles that nothing reads.
  const dxt_int mr = rows(type), nr = columns(type);
  const bool whole = X->rows == mr && X->columns == nr;
  if (!direct) whole ? pack_tile(type, X, mr, nr, c) : pack_tile(type, X, X->rows, X->columns, c);
  sums x;
  accumulate(type, true, t, fetch_next(type, c, forward, X), x);
  const factor beta = scalar_at(type, t->beta);
  UNROLLED(int j = 0; j < columns(type); j++) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      x[j][v] = plus(type, negative(type, x[j][v]), load(ALL, from + j * step + v * BYTES), beta);
    }
  }
  forward ? substitute(type, true, corner, x) : substitute(type, false, corner, x);
  UNROLLED(int j = 0; j < columns(type); j++) {
    UNROLLED(int v = 0; v < HIGH; v++) {
      store(ALL, c + (j * HIGH + v) * BYTES, x[j][v]);
      if (direct) store(ALL, from + j * step + v * BYTES, x[j][v]);
    }
  }
  if (!direct)
    whole ? unpack_tile(type, c, X, mr, nr) : unpack_tile(type, c, X, X->rows, X->columns);
}

INLINE void solve(dxt_type type, const dxt_number *alpha, dxt_matrix T, bool forward, char *panel,
                  dxt_matrix X) {
  const dxt_int nr = columns(type), size = entry_size(type), n = X.columns;
  const dxt_int last = dxt_round_up(n, nr) - nr;
  const bool direct =
      X.rows == rows(type) && X.row_step == 1 && !(is_complex(type) && X.conjugated);
  for (dxt_int at = 0; at <= last; at += nr) {
    const dxt_int j = forward ? at : last - at, from = forward ? 0 : j + nr;
    char *const side = T.data + j * T.column_step * size;
    const dxt_tile t = {.depth = forward ? j : dxt_max(n - from, 0),
                        .beta = alpha,
                        .a = panel + from * HIGH * BYTES,
                        .b = side + from * nr * size,
                        .c = panel + j * HIGH * BYTES,
                        .ahead = side};
    dxt_matrix part = X;
    part.data += j * X.column_step * size;
    part.columns = dxt_min(nr, n - j);
    if (direct && j + nr <= n) {
      solve_tile(type, true, &t, side + j * nr * size, forward, &part);
    } else {
      solve_tile(type, false, &t, side + j * nr * size, forward, &part);
    }
  }
}
