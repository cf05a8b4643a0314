// Packing in vectors; part of dxt_tiles.h.

// Each column is read from top to bottom, which misses the cache less than a panel at a time.
INLINE void deal(dxt_type type, int high, dxt_matrix A, dxt_int width, char *to, dxt_int step) {
  enum { AHEAD = 4 };
  const dxt_int bytes = width * entry_size(type), column = A.column_step * entry_size(type);
  const dxt_int whole = A.rows / width;
  const uint64_t all = first(type, width), rest = first(type, A.rows % width);
  for (dxt_int j = 0; j < A.columns; j++, to += bytes) {
    const char *from = A.data + j * column;
    const dxt_int ahead = j + AHEAD < A.columns ? AHEAD * column : 0;
    for (dxt_int i = 0; i < whole; i++, from += bytes) {
      fetch(from + ahead, high * BYTES);
      fetch(to + i * step + 2 * bytes, high * BYTES);
      copy_column(type, high, all, from, A.conjugated, all, to + i * step);
    }
    if (rest != 0) copy_column(type, high, rest, from, A.conjugated, all, to + whole * step);
  }
}

// A whole panel from rows that lie in order. The processor would fetch ahead along a row only once
// it had missed a few lines of it, so the end of each asks for the start of one in the next panel.
INLINE void turn(dxt_type type, runs strip, bool conjugated, char *to) {
  enum { AHEAD = 4 };
  const int size = entry_size(type), side = lanes(type), bytes = (int)strip.count * size;
  dxt_int j = 0;
  for (; j + side <= strip.length; j += side, to += side * bytes) {
    const dxt_int later = j + AHEAD * side, past = later - strip.length;
    const dxt_int ahead = past < 0 ? later * size : strip.count * strip.step + past * size;
    UNROLLED(int i = 0; i < strip.count; i += side) {
      const int count = (int)dxt_min(side, strip.count);
      char *const rows = strip.data + i * strip.step;
      UNROLLED(int r = 0; r < count; r++) {
        __builtin_prefetch(rows + r * strip.step + ahead, 0, 2);
        __builtin_prefetch(to + side * bytes + (i + r) * BYTES);
      }
      copy_square(type, (runs){rows + j * size, count, side, strip.step}, conjugated, count,
                  to + i * size, bytes);
    }
  }
  if (j == strip.length) return;
  copy_transposed(type, (runs){strip.data + j * size, strip.count, strip.length - j, strip.step},
                  conjugated, (runs){to, strip.length - j, strip.count, bytes});
}

INLINE void pack(dxt_type type, dxt_matrix A, dxt_int width, dxt_int length, char *to,
                 dxt_int step) {
  const dxt_int size = entry_size(type), bytes = width * size;
  if (A.row_step == 1) deal(type, width > columns(type) ? HIGH : 1, A, width, to, step);
  for (dxt_int i = 0; i < A.rows; i += width, to += step) {
    const runs strip = {A.data + i * A.row_step * size, width, A.columns, A.row_step * size};
    const runs panel = {to, A.columns, width, bytes};
    if (A.row_step != 1 && i + width <= A.rows) {
      turn(type, strip, A.conjugated, to);
    } else if (A.row_step != 1) {
      copy_transposed(type, (runs){strip.data, A.rows - i, strip.length, strip.step}, A.conjugated,
                      panel);
    }
    if (length > A.columns)
      memset(to + A.columns * bytes, 0, (size_t)((length - A.columns) * bytes));
  }
}

// The entries of a stored triangle that lie in column j, off the diagonal.
INLINE uint64_t beside_diagonal(dxt_type type, bool lower, dxt_int j, dxt_int n) {
  return j >= n ? 0 : lower ? first(type, n) & ~first(type, j + 1) : first(type, j);
}

// A square on the diagonal, filled up with zeros, but for the diagonal itself.
INLINE void pack_corner(dxt_type type, const dxt_matrix *A, dxt_shape shape, int width, char *to) {
  const int bytes = width * entry_size(type), high = width > columns(type) ? HIGH : 1;
  const bool turned = A->row_step != 1, lower = (shape & DXT_LOWER) ? !turned : turned;
  const bool mirrored = shape & (DXT_SYMMETRIC | DXT_HERMITIAN), adjoint = shape & DXT_HERMITIAN;
  const dxt_int n = A->rows, step = (turned ? A->row_step : A->column_step) * entry_size(type);
  const uint64_t all = first(type, width);
  if (turned || mirrored) {
    _Alignas(BYTES) char copy[HIGH * WORDS * HIGH * BYTES];
    for (int j = 0; j < width; j++) {
      copy_column(type, high, beside_diagonal(type, lower, j, n), A->data + j * step, false, all,
                  copy + j * bytes);
    }
    copy_transposed(type, (runs){copy, width, width, bytes}, A->conjugated != (adjoint && !turned),
                    (runs){to, width, width, bytes});
  }
  for (int j = 0; (!turned || mirrored) && j < width; j++) {
    const uint64_t stored = beside_diagonal(type, lower, j, n);
    copy_column(type, high, stored, A->data + j * step, A->conjugated != (adjoint && turned),
                mirrored ? stored : all, to + j * bytes);
  }
}
