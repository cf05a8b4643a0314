// Macrokernels: loops over the tiles of a result, around BLIS's microkernels.
#include "dxt_context.h"

#define STACK_BUFFER(name, bytes) _Alignas(BLIS_STACK_BUF_ALIGN_SIZE) char name[bytes]

// C := beta * C + alpha * A * B, of which the shapes say what is zero or not stored.
typedef struct {
  dxt_kernels *k;
  dxt_number alpha, beta;
  dxt_matrix A, B, C;
  dxt_shape a_shape, b_shape, c_shape;
} product;

static product product_of(dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                          dxt_matrix C, dxt_shape c_shape) {
  dxt_kernels *const k = &dxt_kernels_for[C.type];
  return (product){k, k->entries->number(alpha), k->entries->number(beta), A, B, C, 0, 0, c_shape};
}

// C := beta * C + alpha * a * b on one tile of m x n entries, whose columns lie ld apart.
static inline void multiply(dxt_kernels *k, dxt_int m, dxt_int n, dxt_int depth, void *alpha,
                            char *a, char *b, void *beta, char *c, dxt_int ld) {
  auxinfo_t next = {.a_next = k->transposed ? b : a, .b_next = k->transposed ? a : b};
  if (k->transposed) {
    k->gemm(n, m, depth, alpha, b, a, beta, c, ld, 1, &next, k->context);
  } else {
    k->gemm(m, n, depth, alpha, a, b, beta, c, 1, ld, &next, k->context);
  }
}

// The size of the blocks into which an extent is cut evenly.
static dxt_int even_block(dxt_int extent, dxt_int most, dxt_int grain) {
  if (extent <= most) return most;
  const dxt_int count = (extent + most - 1) / most;
  return dxt_round_up((extent + count - 1) / count, grain);
}

// A grain is one panel's rows of A, which stay in the first-level cache, against a block of B,
// which stays in the second. That way round, the operand that streams is the one that BLIS's
// kernels for rows fetch ahead.
static inline void for_strips(dxt_team *team, product *p, dxt_int most_columns,
                              void (*update)(product *, dxt_range, dxt_range)) {
  const dxt_int m = p->C.rows, n = p->C.columns, mr = p->k->a.width, strips = (m + mr - 1) / mr;
  const dxt_int block = even_block(n, most_columns, p->k->b.width);
  DXT_FOR_SHARES(share, team, (n + block - 1) / block * strips, strips, 1) {
    for (dxt_int at = share.current.begin; at < share.current.end; at++)
      update(p, dxt_span(at % strips * mr, mr, m), dxt_span(at / strips * block, block, n));
  }
}

// ---- Packed operands ----

static void update_packed(product *p, dxt_range rows, dxt_range columns) {
  dxt_kernels *const k = p->k;
  const dxt_int mr = k->a.width, nr = k->b.width, i = rows.begin, m = rows.end - i;
  STACK_BUFFER(tile, BLIS_STACK_BUF_MAX_SIZE);
  if (p->c_shape & DXT_LOWER) columns.end = dxt_min(columns.end, rows.end);
  if (p->c_shape & DXT_UPPER) columns.begin = dxt_max(columns.begin, i / nr * nr);
  for (dxt_int j = columns.begin; j < columns.end; j += nr) {
    const dxt_int n = dxt_min(nr, p->C.columns - j), all = p->A.columns;
    const dxt_int from = p->a_shape & DXT_UPPER ? i : p->b_shape & DXT_LOWER ? j : 0;
    const dxt_int to = p->a_shape & DXT_LOWER ? i + m : p->b_shape & DXT_UPPER ? j + n : all;
    char *const a = dxt_at(p->A, i, from), *const b = dxt_at(p->B, from, j);
    char *const c = dxt_at(p->C, i, j);
    const bool diagonal = p->c_shape != DXT_GENERAL && i < j + n && j < i + m;
    if (diagonal) {
      multiply(k, mr, nr, to - from, &p->alpha, a, b, &k->zero, tile, mr);
      k->entries->merge(tile, mr, p->beta, c, m, n, p->C.column_step, p->c_shape, j - i);
    } else {
      multiply(k, m, n, to - from, &p->alpha, a, b, &p->beta, c, p->C.column_step);
    }
  }
}

static void multiply_packed(dxt_team *team, product *p) {
  for_strips(team, p, dxt_round_up(dxt_block_size(team, DXT_MC) / 2, p->k->b.width), update_packed);
}

void dxt_gemm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                     dxt_matrix C, dxt_shape c_shape) {
  product p = product_of(alpha, A, B, beta, C, c_shape);
  multiply_packed(team, &p);
}

void dxt_trmm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_shape a_shape,
                     dxt_matrix B, dxt_shape b_shape, dxt_matrix C) {
  product p = product_of(alpha, A, B, 0, C, DXT_GENERAL);
  p.a_shape = a_shape;
  p.b_shape = b_shape;
  multiply_packed(team, &p);
}

// ---- Unpacked operands ----

// Without a kernel for it, a strip is packed on the stack, a little at a time.
static void pack_strip(product *p, dxt_range rows, dxt_range columns, dxt_number *beta, char *c,
                       dxt_int ld) {
  enum { BYTES = 8192 };
  STACK_BUFFER(a, BYTES + 512);
  STACK_BUFFER(b, BYTES + 512);
  dxt_kernels *const k = p->k;
  const dxt_int size = dxt_sizeof(p->C.type), step = BYTES / size / dxt_max(k->a.ld, k->b.ld);
  dxt_matrix strip = dxt_rows(p->A, rows);
  strip.row_step = 1;  // as it is within one panel, too
  for (dxt_int at = 0; at < strip.columns; at += step, beta = &k->one) {
    const dxt_range depth = dxt_span(at, step, strip.columns);
    dxt_pack_panel(dxt_columns(strip, depth), k->a, depth.end - at, a);
    for (dxt_int j = columns.begin; j < columns.end; j += k->b.width) {
      const dxt_matrix B = dxt_block(p->B, depth, dxt_span(j, k->b.width, columns.end));
      dxt_pack_panel(dxt_transpose(B), k->b, B.rows, b);
      multiply(k, strip.rows, B.columns, B.rows, &p->alpha, a, b, beta,
               c + (j - columns.begin) * ld * size, ld);
    }
  }
}

// A strip of at most one panel's rows, into the matrix at c.
static void multiply_strip(product *p, dxt_range rows, dxt_range columns, dxt_number *beta, char *c,
                           dxt_int ld) {
  dxt_kernels *const k = p->k;
  const dxt_int m = rows.end - rows.begin;
  const dxt_strip_kernel kernel = k->strip[p->B.row_step == 1];
  if (kernel == NULL || (m < k->a.width && !k->ragged_strips)) {
    pack_strip(p, rows, columns, beta, c, ld);
    return;
  }
  auxinfo_t steps = {.ps_a = k->strip_tile * p->B.column_step};
  kernel(BLIS_NO_CONJUGATE, BLIS_NO_CONJUGATE, columns.end - columns.begin, m, p->A.columns,
         &p->alpha, dxt_at(p->B, 0, columns.begin), p->B.column_step, p->B.row_step,
         dxt_at(p->A, rows.begin, 0), p->A.column_step, 1, beta, c, ld, 1, &steps, k->context);
}

// The stored part of a strip. Whole tiles around the diagonal are formed apart.
static void update_unpacked(product *p, dxt_range rows, dxt_range columns) {
  const dxt_int mr = p->k->a.width, nr = p->k->b.width, ld = p->C.column_step;
  const dxt_range near = {dxt_max(columns.begin, rows.begin / nr * nr),
                          dxt_min(columns.end, dxt_round_up(rows.end, nr))};
  if (p->c_shape & DXT_LOWER) columns.end = dxt_min(columns.end, near.begin);
  if (p->c_shape & DXT_UPPER) columns.begin = dxt_max(columns.begin, near.end);
  if (columns.begin < columns.end)
    multiply_strip(p, rows, columns, &p->beta, dxt_at(p->C, rows.begin, columns.begin), ld);
  STACK_BUFFER(tile, BLIS_STACK_BUF_MAX_SIZE);
  for (dxt_int j = near.begin; p->c_shape != DXT_GENERAL && j < near.end; j += nr) {
    const dxt_range part = dxt_span(j, nr, near.end);
    multiply_strip(p, rows, part, &p->k->zero, tile, mr);
    p->k->entries->merge(tile, mr, p->beta, dxt_at(p->C, rows.begin, j), rows.end - rows.begin,
                         part.end - j, ld, p->c_shape, j - rows.begin);
  }
}

void dxt_unpacked_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B,
                         dxt_scalar beta, dxt_matrix C, dxt_shape c_shape) {
  if (A.columns == 0) {
    dxt_scale(team, beta, C, c_shape);
    return;
  }
  product p = product_of(alpha, A, B, beta, C, c_shape);
  for_strips(team, &p, dxt_block_size(team, DXT_MC), update_unpacked);
}

// ---- Solves ----

// One tile of P := alpha * P * inv(T), which goes to X as well.
static void solve_tile(dxt_kernels *k, dxt_number *alpha, const dxt_matrix *T, bool forward,
                       const dxt_matrix *P, const dxt_matrix *X, dxt_int i, dxt_int j) {
  const dxt_int mr = k->a.width, nr = k->b.width, from = forward ? 0 : j + nr;
  const dxt_int depth = forward ? j : dxt_max(P->columns - from, 0);
  const dxt_int m = dxt_min(mr, X->rows - i), n = dxt_min(nr, X->columns - j);
  char *const solved = dxt_at(*P, i, from), *const tile = dxt_at(*P, i, j);
  char *const side = dxt_at(*T, from, j), *const corner = dxt_at(*T, j, j);
  const dxt_solve_microkernel solve = forward ? k->solve_forward : k->solve_backward;
  if (solve != NULL) {
    auxinfo_t next = {.a_next = side, .b_next = solved};
    solve(n, m, depth, alpha, side, corner, solved, tile, dxt_at(*X, i, j), X->column_step,
          X->row_step, &next, k->context);
  } else {
    multiply(k, mr, nr, depth, &k->minus_one, solved, side, alpha, tile, k->a.ld);
    const dxt_matrix part = dxt_block(*X, (dxt_range){i, i + m}, (dxt_range){j, j + n});
    k->entries->solve(tile, k->a.ld, corner, k->b.ld, forward, &part);
  }
}

// The rows are independent. Each panel of T meets a few of P, whose solves can then overlap.
void dxt_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T, dxt_shape shape, dxt_matrix P,
                     dxt_matrix X) {
  dxt_kernels *const k = &dxt_kernels_for[P.type];
  const dxt_int mr = k->a.width, nr = k->b.width, last = dxt_round_up(P.columns, nr) - nr;
  const bool forward = shape & DXT_UPPER;
  dxt_number a = k->entries->number(alpha);
  DXT_FOR_SHARES(share, team, P.rows, dxt_round_up(dxt_block_size(team, DXT_MC) / 2, mr), mr) {
    for (dxt_int j = 0; j <= last; j += nr) {
      for (dxt_int i = share.current.begin; i < share.current.end; i += mr)
        solve_tile(k, &a, &T, forward, &P, &X, i, forward ? j : last - j);
    }
  }
}
