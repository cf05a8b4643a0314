// Macrokernels: loops over the tiles of a result, around the microkernels.
#include "dxt_context.h"

#define STACK_BUFFER(name, bytes) _Alignas(BLIS_STACK_BUF_ALIGN_SIZE) char name[bytes]

// C := beta * C + alpha * A * B, of which the shapes say what is zero or not stored.
typedef struct {
  dxt_kernels *k;
  dxt_number alpha, beta;
  dxt_matrix A, B, C;
  dxt_shape a_shape, b_shape, c_shape;
  dxt_int b_step;  // between the columns of one tile
} product;

static product product_of(dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                          dxt_matrix C, dxt_shape c_shape) {
  dxt_kernels *const k = &dxt_kernels_for[C.type];
  return (product){k, k->entries->number(alpha), k->entries->number(beta), A, B, C, 0, 0, c_shape,
                   1};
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

// ---- Tile by tile ----

static inline void update_tile(product *p, dxt_tile *t) {
  dxt_kernels *const k = p->k;
  const dxt_int mr = k->a.width, ld = p->C.column_step;
  if (k->own != NULL) {
    k->own->multiply(t);
  } else if (t->c_shape == DXT_GENERAL) {
    dxt_blis_multiply(k, t->m, t->n, t->depth, &p->alpha, t->a, t->b, &p->beta, t->c, ld);
  } else {
    STACK_BUFFER(whole, BLIS_STACK_BUF_MAX_SIZE);
    dxt_blis_multiply(k, mr, k->b.width, t->depth, &p->alpha, t->a, t->b, &k->zero, whole, mr);
    k->entries->merge(whole, mr, p->beta, t->c, t->m, t->n, ld, t->c_shape, t->diagonal);
  }
}

static void update_tiles(product *p, dxt_range rows, dxt_range columns) {
  const dxt_int mr = p->k->a.width, nr = p->k->b.width, size = dxt_sizeof(p->C.type);
  dxt_tile t = {.alpha = &p->alpha,
                .beta = &p->beta,
                .a_row_step = p->A.row_step * size,
                .a_step = p->A.column_step * size,
                .b_row_step = p->B.row_step * size,
                .b_column_step = p->b_step * size,
                .c_step = p->C.column_step * size,
                .conjugate_b = p->B.conjugated};
  // Our own kernels take a column of whole tiles at once, if those are equally deep.
  const bool alike = p->k->own != NULL && p->a_shape == DXT_GENERAL;
  const dxt_int whole = rows.end - (rows.end - rows.begin) % mr;
  // The tiles that meet the diagonal, if there is one. A division would cost as much as a small
  // tile.
  dxt_range near = {0, 0};
  for (dxt_int j = columns.begin; j < columns.end; j += nr) {
    t.n = dxt_min(nr, p->C.columns - j);
    t.ahead = dxt_at(p->B, 0, j + nr < p->C.columns ? j + nr : 0);
    while (p->c_shape != DXT_GENERAL && near.begin + mr <= j) near.begin += mr;
    while (p->c_shape != DXT_GENERAL && near.end < j + t.n) near.end += mr;
    const dxt_int end = p->c_shape & DXT_UPPER ? dxt_min(rows.end, near.end) : rows.end;
    for (dxt_int i = dxt_max(rows.begin, p->c_shape & DXT_LOWER ? near.begin : 0); i < end;
         i += t.m) {
      t.c_shape = near.begin <= i && i < near.end ? p->c_shape : DXT_GENERAL;
      t.m = dxt_min(mr, rows.end - i);
      if (alike && t.c_shape == DXT_GENERAL && t.m == mr && t.n == nr)
        t.m = (p->c_shape & DXT_UPPER ? dxt_min(whole, near.begin) : whole) - i;
      const dxt_int from = p->a_shape & DXT_UPPER ? i : p->b_shape & DXT_LOWER ? j : 0;
      const dxt_int to = p->a_shape & DXT_LOWER   ? i + t.m
                         : p->b_shape & DXT_UPPER ? j + t.n
                                                  : p->A.columns;
      t.depth = to - from;
      t.a = dxt_at(p->A, i, from);
      t.b = dxt_at(p->B, from, j);
      t.c = dxt_at(p->C, i, j);
      t.diagonal = j - i;
      update_tile(p, &t);
    }
  }
}

// A grain is a block of A, which stays in the second-level cache, against one panel of B. The
// runtime's own kernels fetch both ahead, and gain from going down the columns of C.
static void for_panels(dxt_team *team, product *p) {
  const dxt_int m = p->C.rows, n = p->C.columns, nr = p->k->b.width, panels = (n + nr - 1) / nr;
  const dxt_int block = even_block(m, dxt_block_size(team, DXT_MC), p->k->a.width);
  DXT_FOR_SHARES(share, team, (m + block - 1) / block * panels, panels, 1) {
    for (dxt_int at = share.current.begin; at < share.current.end;) {
      const dxt_int first = at % panels, count = dxt_min(panels - first, share.current.end - at);
      update_tiles(p, dxt_span(at / panels * block, block, m), dxt_span(first * nr, count * nr, n));
      at += count;
    }
  }
}

static void multiply_packed(dxt_team *team, product *p) {
  if (p->k->own != NULL) {
    for_panels(team, p);
  } else {
    const dxt_int most = dxt_round_up(dxt_block_size(team, DXT_MC) / 2, p->k->b.width);
    for_strips(team, p, most, update_tiles);
  }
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
      dxt_blis_multiply(k, strip.rows, B.columns, B.rows, &p->alpha, a, b, beta,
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
  p.b_step = B.column_step;
  if (p.k->own != NULL) {
    for_panels(team, &p);
  } else {
    for_strips(team, &p, dxt_block_size(team, DXT_MC), update_unpacked);
  }
}
