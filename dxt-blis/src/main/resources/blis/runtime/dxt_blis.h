// The runtime of code that dxter prints for target blis.
//
// Compile dxt_threads.c and dxt_kernels.c with the printed files, and link with -lblis -lm
// -pthread.
#ifndef DXT_BLIS_H
#define DXT_BLIS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- For callers ----

typedef ptrdiff_t dxt_int;

// Converted to the matrices' type. For a real type the imaginary part is ignored.
typedef double _Complex dxt_scalar;

typedef enum { DXT_FLOAT, DXT_DOUBLE, DXT_COMPLEX_FLOAT, DXT_COMPLEX_DOUBLE } dxt_type;
typedef enum { DXT_NON_UNIT, DXT_UNIT } dxt_diag;

// A printed function returns 0, one of these with its operands untouched, or as LAPACK does the
// position, from 1, of the first pivot that is not positive.
enum { DXT_BAD_OPERANDS = -1, DXT_NO_MEMORY = -2 };

// A view of a matrix. Make one with dxt_view.
typedef struct {
  dxt_type type;
  bool conjugated;
  char *data;
  dxt_int rows, columns;
  dxt_int row_step, column_step;  // in elements
  dxt_int top, left;              // where the view lies in the caller's matrix
} dxt_matrix;

// A column-major matrix with leading dimension ld. Only a routine's outputs are written.
static inline dxt_matrix dxt_view(dxt_type type, const void *data, dxt_int rows, dxt_int columns,
                                  dxt_int ld) {
  const dxt_matrix view = {type, false, (char *)data, rows, columns, 1, ld, 0, 0};
  return view;
}

// Sets the number of threads. The default, which 0 restores, is DXT_NUM_THREADS, or else
// OMP_NUM_THREADS, or else the number of CPUs that the process may use.
void dxt_set_threads(int count);

// Sets the cache block sizes, which are rounded to whole tiles. 0 restores what BLIS suggests.
void dxt_set_block_sizes(dxt_int mc, dxt_int kc, dxt_int nc);

// ---- For printed code: views and loops ----

typedef struct {
  dxt_int begin, end;
} dxt_range;

typedef struct {
  dxt_int block;
  dxt_range before, current, after;
} dxt_sweep;

static inline dxt_int dxt_min(dxt_int a, dxt_int b) { return a < b ? a : b; }

static inline dxt_int dxt_sizeof(dxt_type type) {
  return type == DXT_FLOAT ? 4 : type == DXT_COMPLEX_DOUBLE ? 16 : 8;
}

static inline bool dxt_valid(dxt_matrix A, dxt_type type) {
  const bool empty = A.rows == 0 || A.columns == 0;
  return A.type == type && (unsigned)type <= DXT_COMPLEX_DOUBLE && A.rows >= 0 && A.columns >= 0 &&
         A.row_step == 1 && A.column_step >= A.rows && !A.conjugated && (empty || A.data != NULL);
}

static inline char *dxt_at(dxt_matrix A, dxt_int row, dxt_int column) {
  return A.data + (row * A.row_step + column * A.column_step) * dxt_sizeof(A.type);
}

static inline dxt_matrix dxt_block(dxt_matrix A, dxt_range rows, dxt_range columns) {
  dxt_matrix block = A;
  block.rows = rows.end - rows.begin;
  block.columns = columns.end - columns.begin;
  block.top += rows.begin;
  block.left += columns.begin;
  // The corner of an empty block may lie outside the matrix.
  if (block.rows > 0 && block.columns > 0) block.data = dxt_at(A, rows.begin, columns.begin);
  return block;
}

static inline dxt_matrix dxt_rows(dxt_matrix A, dxt_range rows) {
  const dxt_range all = {0, A.columns};
  return dxt_block(A, rows, all);
}

static inline dxt_matrix dxt_columns(dxt_matrix A, dxt_range columns) {
  const dxt_range all = {0, A.rows};
  return dxt_block(A, all, columns);
}

static inline dxt_matrix dxt_transpose(dxt_matrix A) {
  const dxt_matrix turned = {A.type,        A.conjugated, A.data, A.columns, A.rows,
                             A.column_step, A.row_step,   A.left, A.top};
  return turned;
}

static inline dxt_matrix dxt_adjoint(dxt_matrix A) {
  A.conjugated = !A.conjugated;
  return dxt_transpose(A);
}

static inline dxt_sweep dxt_sweep_over(dxt_int extent, dxt_int block) {
  const dxt_sweep sweep = {block, {0, 0}, {0, 0}, {0, extent}};
  return sweep;
}

static inline bool dxt_move(dxt_sweep *sweep, dxt_int begin, dxt_int size) {
  sweep->before.end = sweep->current.begin = begin;
  sweep->after.begin = sweep->current.end = dxt_min(begin + size, sweep->after.end);
  return begin >= 0 && begin < sweep->after.end;
}

static inline bool dxt_next(dxt_sweep *sweep) {
  return dxt_move(sweep, sweep->current.end, sweep->block);
}

// Visits the blocks of dxt_next, last first.
static inline bool dxt_previous(dxt_sweep *sweep) {
  const dxt_int end = sweep->current.end == 0 ? sweep->after.end : sweep->current.begin;
  return end > 0 && dxt_move(sweep, (end - 1) / sweep->block * sweep->block, sweep->block);
}

// ---- For printed code: threads ----

// One thread's handle on the threads that it works with. All of them must make the same calls.
typedef struct dxt_team dxt_team;

typedef enum { DXT_MC, DXT_KC, DXT_NC } dxt_cache_block;

// Room for a packed block: one for the team, or one for each thread.
typedef struct {
  enum { DXT_SHARED, DXT_PRIVATE } owner;
  dxt_cache_block rows, columns;
} dxt_buffer;

typedef void dxt_task(dxt_team *team, const void *arguments);

// Runs a task on a team, and returns when all of its threads have.
int dxt_run(dxt_type type, dxt_task *task, const void *arguments, const dxt_buffer *buffers,
            int buffer_count);

// The team that holds only the calling thread.
dxt_team *dxt_self(dxt_team *team);
void *dxt_workspace(const dxt_team *team, int buffer);
dxt_int dxt_block_size(const dxt_team *team, dxt_cache_block which);
dxt_int dxt_whole_tiles(const dxt_team *team, dxt_int size);

// Takes a part of a sweep that no other thread has: whole tiles, and at most one block.
bool dxt_claim(dxt_team *team, dxt_sweep *sweep);
// True for the first thread to ask.
bool dxt_elected(dxt_team *team);
void dxt_barrier(dxt_team *team);

// ---- For printed code: primitives. The team shares each, and none waits for the others. ----

dxt_matrix dxt_pack_rows(dxt_team *team, dxt_matrix A, void *buffer);
dxt_matrix dxt_pack_columns(dxt_team *team, dxt_matrix B, void *buffer);
dxt_matrix dxt_pack_lower(dxt_team *team, dxt_matrix L, dxt_diag diag, void *buffer);
dxt_matrix dxt_pack_solver(dxt_team *team, dxt_matrix U, dxt_diag diag, void *buffer);
void dxt_unpack_rows(dxt_team *team, dxt_matrix P, dxt_matrix A);

void dxt_scale(dxt_team *team, dxt_scalar beta, dxt_matrix C);
void dxt_gemm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                     dxt_matrix C);
void dxt_gemmt_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_matrix C);
void dxt_trmm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix L, dxt_matrix C);
void dxt_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix U, dxt_matrix P);
void dxt_chol_unblocked(dxt_team *team, dxt_matrix A);

#ifdef __cplusplus
}
#endif

#endif
