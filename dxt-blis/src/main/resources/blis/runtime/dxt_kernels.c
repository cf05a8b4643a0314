// Macrokernels: loops over the tiles of a result, around the microkernels.
#include "dxt_context.h"

#include <float.h>
#include <string.h>

#define STACK_BUFFER(name, bytes) _Alignas(BLIS_STACK_BUF_ALIGN_SIZE) char name[bytes]

// Room for any tile, ours or BLIS's.
enum { TILE_BYTES = BLIS_STACK_BUF_MAX_SIZE > 4096 ? BLIS_STACK_BUF_MAX_SIZE : 4096 };

// C := beta * C + alpha * A * B, of which the shapes say what is zero or not stored.
typedef struct {
  dxt_kernels *k;
  dxt_number alpha, beta;
  dxt_matrix A, B, C;
  dxt_shape a_shape, b_shape, c_shape;
  dxt_int b_step;  // between the columns of one tile
  dxt_guard guard;
  bool adds;   // whether beta is other than zero
  bool apart;  // whether the microkernel must leave the update of C to `merge`
} product;

// A huge alpha is one that lifts the error of an underflow above the least normal number. BLIS's
// kernels heed no guard, and take a real scalar for a complex one, whose zero would meet an Inf.
static void set_guard(product *p, dxt_scalar alpha) {
  const dxt_type type = p->C.type;
  const double size = dxt_magnitude(alpha);
  const bool triangular = p->a_shape != DXT_GENERAL || p->b_shape != DXT_GENERAL;
  p->guard = isgreater(size, 1 / (dxt_is_single(type) ? FLT_EPSILON : DBL_EPSILON))
                 ? DXT_GUARD_UNDERFLOW
             : triangular || isless(size, 1) ? DXT_GUARD_OVERFLOW
                                             : DXT_UNGUARDED;
  p->apart = p->k->own != NULL ? p->guard == DXT_GUARD_UNDERFLOW
                               : p->guard != DXT_UNGUARDED || type >= DXT_COMPLEX_FLOAT;
}

static product product_of(dxt_scalar alpha, dxt_matrix A, dxt_shape a_shape, dxt_matrix B,
                          dxt_shape b_shape, dxt_scalar beta, dxt_matrix C, dxt_shape c_shape) {
  dxt_kernels *const k = &dxt_kernels_for[C.type];
  product p = {.k = k,
               .alpha = k->entries->number(alpha),
               .beta = k->entries->number(beta),
               .A = A,
               .B = B,
               .C = C,
               .a_shape = a_shape,
               .b_shape = b_shape,
               .c_shape = c_shape,
               .b_step = 1,
               .adds = beta != 0};
  set_guard(&p, alpha);
  return p;
}

// What all the tiles of a product have in common.
static inline dxt_tile tile_of(const product *p) {
  const dxt_int size = dxt_sizeof(p->C.type);
  return (dxt_tile){.alpha = &p->alpha,
                    .beta = &p->beta,
                    .a_row_step = p->A.row_step * size,
                    .a_step = p->A.column_step * size,
                    .b_row_step = p->B.row_step * size,
                    .b_column_step = p->b_step * size,
                    .c_step = p->C.column_step * size,
                    .conjugate_a = p->A.conjugated,
                    .conjugate_b = p->B.conjugated,
                    .a_shape = p->a_shape,
                    .b_shape = p->b_shape,
                    .guard = p->guard};
}

// The size of the blocks into which an extent is cut evenly.
static dxt_int even_block(dxt_int extent, dxt_int most, dxt_int grain) {
  if (extent <= most) return most;
  const dxt_int count = (extent + most - 1) / most;
  return dxt_round_up((extent + count - 1) / count, grain);
}

// ---- Strips, for BLIS's kernels ----

// Updates some columns of one panel's rows of C.
typedef void strip_update(product *p, dxt_range rows, dxt_range columns);

// The columns of a strip, in whole tiles, that fit a buffer on the stack.
static dxt_int buffered_columns(const dxt_kernels *k) {
  return TILE_BYTES / (k->a.ld * k->b.width * k->entries->size) * k->b.width;
}

// Lets the microkernel update C by itself, which is faster, and starts over from a copy if the
// result is not finite.
static void try_directly(product *p, dxt_range rows, dxt_range columns, strip_update *update) {
  STACK_BUFFER(copy, TILE_BYTES);
  const dxt_kernels *const k = p->k;
  const dxt_matrix C = dxt_block(p->C, rows, columns);
  const dxt_int size = k->entries->size;
  if (p->adds) dxt_pack_panel(C, k->a, C.columns, copy);
  p->apart = false;
  update(p, rows, columns);
  p->apart = true;
  if (k->entries->all_finite(C.data, C.rows, C.columns, C.column_step)) return;
  for (dxt_int j = 0; p->adds && j < C.columns; j++)
    memcpy(dxt_at(C, 0, j), copy + j * k->a.ld * size, (size_t)(C.rows * size));
  update(p, rows, columns);
}

// The stored part of a strip: first the whole tiles that meet the diagonal, and then the rest.
static void update_strip(product *p, dxt_range rows, dxt_range columns, strip_update *update) {
  const dxt_int nr = p->k->b.width;
  const dxt_range near = {dxt_max(columns.begin, rows.begin / nr * nr),
                          dxt_min(columns.end, dxt_round_up(rows.end, nr))};
  if (p->c_shape != DXT_GENERAL && near.begin < near.end) update(p, rows, near);
  if (p->c_shape & DXT_LOWER) columns.end = dxt_min(columns.end, near.begin);
  if (p->c_shape & DXT_UPPER) columns.begin = dxt_max(columns.begin, near.end);
  if (p->apart && p->guard != DXT_GUARD_UNDERFLOW) {
    const dxt_int most = buffered_columns(p->k);
    for (dxt_int j = columns.begin; j < columns.end; j += most)
      try_directly(p, rows, dxt_span(j, most, columns.end), update);
  } else if (columns.begin < columns.end) {
    update(p, rows, columns);
  }
}

// A grain is one panel's rows of A, which stay in the first-level cache, against a block of B,
// which stays in the second. That way round, the operand that streams is the one that BLIS's
// kernels for rows fetch ahead.
static inline void for_strips(dxt_team *team, product *p, dxt_int most_columns,
                              strip_update *update) {
  const dxt_int m = p->C.rows, n = p->C.columns, mr = p->k->a.width, strips = (m + mr - 1) / mr;
  const dxt_int block = even_block(n, most_columns, p->k->b.width);
  DXT_FOR_SHARES(share, team, (n + block - 1) / block * strips, strips, 1) {
    for (dxt_int at = share.current.begin; at < share.current.end; at++)
      update_strip(p, dxt_span(at % strips * mr, mr, m), dxt_span(at / strips * block, block, n),
                   update);
  }
}

// ---- Tile by tile ----

void dxt_multiply_apart(dxt_kernels *k, const dxt_tile *t) {
  STACK_BUFFER(sums, TILE_BYTES);
  const dxt_int size = k->entries->size, mr = k->a.width;
  if (k->own != NULL) {
    dxt_tile plain = *t;
    plain.alpha = &k->one;
    plain.beta = &k->zero;
    plain.c = sums;
    plain.c_step = t->m * size;
    plain.c_shape = DXT_GENERAL;
    plain.guard = DXT_UNGUARDED;
    k->own->multiply(&plain);
    k->entries->merge(t, sums, t->m);
  } else {
    dxt_blis_multiply(k, mr, k->b.width, t->depth, &k->one, t->a, t->b, &k->zero, sums, mr);
    k->entries->merge(t, sums, mr);
  }
}

// Updates at least the first tile of a column, and leaves in t->m the rows that it has done.
static inline void update_tile(product *p, dxt_tile *t) {
  dxt_kernels *const k = p->k;
  if (k->own == NULL && !p->apart && t->c_shape == DXT_GENERAL) {
    dxt_blis_multiply(k, t->m, t->n, t->depth, &p->alpha, t->a, t->b, &p->beta, t->c,
                      p->C.column_step);
    return;
  }
  const dxt_int done = k->own != NULL && !p->apart ? k->own->multiply(t) : 0;
  t->m = done > 0 ? done : dxt_min(t->m, k->a.width);
  if (done == 0) dxt_multiply_apart(k, t);
}

static void update_tiles(product *p, dxt_range rows, dxt_range columns) {
  const dxt_int mr = p->k->a.width, nr = p->k->b.width;
  dxt_tile t = tile_of(p);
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
  product p = product_of(alpha, A, DXT_GENERAL, B, DXT_GENERAL, beta, C, c_shape);
  multiply_packed(team, &p);
}

void dxt_trmm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_shape a_shape,
                     dxt_matrix B, dxt_shape b_shape, dxt_matrix C) {
  product p = product_of(alpha, A, a_shape, B, b_shape, 0, C, DXT_GENERAL);
  multiply_packed(team, &p);
}

// ---- Unpacked operands ----

// Without a kernel for it, a strip is packed on the stack, a little at a time.
static void pack_strip(product *p, dxt_range rows, dxt_range columns, dxt_number *alpha,
                       dxt_number *beta, char *c, dxt_int ld) {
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
      dxt_blis_multiply(k, strip.rows, B.columns, B.rows, alpha, a, b, beta,
                        c + (j - columns.begin) * ld * size, ld);
    }
  }
}

// A strip of at most one panel's rows, into the matrix at c.
static void multiply_strip(product *p, dxt_range rows, dxt_range columns, dxt_number *alpha,
                           dxt_number *beta, char *c, dxt_int ld) {
  dxt_kernels *const k = p->k;
  const dxt_int m = rows.end - rows.begin;
  const dxt_strip_kernel kernel = k->strip[p->B.row_step == 1];
  if (kernel == NULL || (m < k->a.width && !k->ragged_strips)) {
    pack_strip(p, rows, columns, alpha, beta, c, ld);
    return;
  }
  auxinfo_t steps = {.ps_a = k->strip_tile * p->B.column_step};
  kernel(BLIS_NO_CONJUGATE, BLIS_NO_CONJUGATE, columns.end - columns.begin, m, p->A.columns, alpha,
         dxt_at(p->B, 0, columns.begin), p->B.column_step, p->B.row_step,
         dxt_at(p->A, rows.begin, 0), p->A.column_step, 1, beta, c, ld, 1, &steps, k->context);
}

// Some columns of a strip, by way of sums on the stack.
static void merge_strip(product *p, dxt_range rows, dxt_range columns) {
  STACK_BUFFER(sums, TILE_BYTES);
  dxt_kernels *const k = p->k;
  const dxt_int most = buffered_columns(k);
  dxt_tile t = tile_of(p);
  t.m = rows.end - rows.begin;
  t.depth = p->A.columns;
  t.a = dxt_at(p->A, rows.begin, 0);
  t.c_shape = p->c_shape;
  for (dxt_int j = columns.begin; j < columns.end; j += most) {
    t.n = dxt_min(most, columns.end - j);
    t.b = dxt_at(p->B, 0, j);
    t.c = dxt_at(p->C, rows.begin, j);
    t.diagonal = j - rows.begin;
    multiply_strip(p, rows, (dxt_range){j, j + t.n}, &k->one, &k->zero, sums, t.m);
    k->entries->merge(&t, sums, t.m);
  }
}

static void update_unpacked(product *p, dxt_range rows, dxt_range columns) {
  const bool near =
      p->c_shape != DXT_GENERAL && columns.begin < rows.end && rows.begin < columns.end;
  if (p->apart || near) {
    merge_strip(p, rows, columns);
  } else {
    multiply_strip(p, rows, columns, &p->alpha, &p->beta, dxt_at(p->C, rows.begin, columns.begin),
                   p->C.column_step);
  }
}

void dxt_unpacked_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B,
                         dxt_scalar beta, dxt_matrix C, dxt_shape c_shape) {
  if (A.columns == 0) {
    dxt_scale(team, beta, C, c_shape);
    return;
  }
  product p = product_of(alpha, A, DXT_GENERAL, B, DXT_GENERAL, beta, C, c_shape);
  p.b_step = B.column_step;
  if (p.k->own != NULL) {
    for_panels(team, &p);
  } else {
    for_strips(team, &p, dxt_block_size(team, DXT_MC), update_unpacked);
  }
}
