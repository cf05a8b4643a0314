// The runtime of code that dxter prints for target blis.
//
// Compile its dxt_*.c with the printed files, and link with -lm -pthread.
#ifndef DXT_BLIS_H
#define DXT_BLIS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- For callers ----

typedef ptrdiff_t dxt_int;

// Converted to the matrices' type. For a real type the imaginary part is ignored.
typedef double _Complex dxt_scalar;

typedef enum { DXT_FLOAT, DXT_DOUBLE, DXT_COMPLEX_FLOAT, DXT_COMPLEX_DOUBLE, DXT_PIVOTS } dxt_type;
typedef enum { DXT_NON_UNIT, DXT_UNIT } dxt_diag;

// A printed function returns 0, one of these with its operands untouched, or as LAPACK does the
// position, from 1, of the first bad pivot: not positive in a Cholesky factorization, zero in LU or
// in an inverse.
enum { DXT_BAD_OPERANDS = -1, DXT_NO_MEMORY = -2 };

// A view of a matrix. Make one with dxt_view.
typedef struct {
  dxt_type type;
  bool conjugated;  // only of an operand that is not written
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

// Room for row swaps as LAPACK gives them: row i was swapped with row data[i], counting from 1.
static inline dxt_matrix dxt_pivots(int *data, dxt_int rows) {
  return dxt_view(DXT_PIVOTS, data, rows, 1, rows);
}

// Sets the number of threads. The default, which 0 restores, is DXT_NUM_THREADS, or else the most
// that the program's limits for OpenMP and for other BLAS libraries, and its CPUs, allow.
void dxt_set_threads(int count);

// Sets the cache block sizes, which are rounded to whole tiles. 0 restores the default.
void dxt_set_block_sizes(dxt_int mc, dxt_int kc, dxt_int nc);

// Gives back the workspace and the threads that are kept between calls. A later call takes new
// ones. Returns false, and frees nothing, while a call on another thread is using them.
bool dxt_free_workspace(void);

// After a call of this thread has returned a position, names the factorization in its workspace
// that failed, once. It is null if the bad pivot was in an operand.
const char *dxt_failure(void);

// ---- For printed code: views and loops ----

typedef struct {
  dxt_int begin, end;
} dxt_range;

typedef struct {
  dxt_int block;
  dxt_range before, current, after;
  dxt_int part, part_end;  // for the loops that are dealt out in parts
} dxt_sweep;

// How to read a matrix: a sum of these and a dxt_diag. One triangle alone is a triangular matrix.
typedef unsigned dxt_shape;
enum { DXT_GENERAL = 0, DXT_LOWER = 2, DXT_UPPER = 4, DXT_SYMMETRIC = 8, DXT_HERMITIAN = 16 };

static inline dxt_int dxt_min(dxt_int a, dxt_int b) { return a < b ? a : b; }

static inline dxt_int dxt_sizeof(dxt_type type) {
  return type == DXT_FLOAT || type == DXT_PIVOTS ? 4 : type == DXT_COMPLEX_DOUBLE ? 16 : 8;
}

bool dxt_valid(dxt_matrix A, dxt_type type);

// Whether a kernel for these sizes can take a matrix, and one for a dense array if that is asked.
static inline bool dxt_fits(dxt_matrix A, dxt_type type, dxt_int rows, dxt_int columns,
                            bool dense) {
  return A.type == type && A.rows == rows && A.columns == columns && A.row_step == 1 &&
         A.data != NULL && !A.conjugated && A.top == 0 && A.left == 0 &&
         (dense ? A.column_step == rows : A.column_step >= rows);
}

// The matrix of a later problem in a batch.
static inline dxt_matrix dxt_later(dxt_matrix A, dxt_int problems) {
  if (A.data != NULL) A.data += problems * A.columns * A.column_step * dxt_sizeof(A.type);
  return A;
}

static inline char *dxt_at(dxt_matrix A, dxt_int row, dxt_int column) {
  return A.data + (row * A.row_step + column * A.column_step) * dxt_sizeof(A.type);
}

static inline dxt_scalar dxt_diagonal_entry(dxt_matrix A, dxt_int i) {
  const void *const entry = dxt_at(A, i, i);
  return A.type == DXT_FLOAT           ? *(const float *)entry
         : A.type == DXT_DOUBLE        ? *(const double *)entry
         : A.type == DXT_COMPLEX_FLOAT ? *(const float _Complex *)entry
                                       : *(const double _Complex *)entry;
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

static inline dxt_range dxt_from(dxt_range first, dxt_int end) {
  const dxt_range range = {first.begin, end};
  return range;
}

static inline dxt_range dxt_up_to(dxt_range last) {
  const dxt_range range = {0, last.end};
  return range;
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
  const dxt_sweep sweep = {block, {0, 0}, {0, 0}, {0, extent}, -1, 0};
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

// A sweep that stands at one block, which may be empty.
static inline dxt_sweep dxt_cut(dxt_int extent, dxt_int begin, dxt_int block) {
  dxt_sweep sweep = dxt_sweep_over(extent, block);
  dxt_move(&sweep, begin, block);
  return sweep;
}

static inline dxt_sweep dxt_peel(dxt_int extent, dxt_int block) {
  return dxt_cut(extent, 0, block);
}

// Two halves as the current block and the rest. The first is whole blocks, and no smaller.
static inline dxt_sweep dxt_halves(dxt_int extent, dxt_int block) {
  return dxt_peel(extent, (extent + 2 * block - 1) / (2 * block) * block);
}

// Visits the blocks of dxt_next, last first.
static inline bool dxt_previous(dxt_sweep *sweep) {
  const dxt_int end = sweep->current.end == 0 ? sweep->after.end : sweep->current.begin;
  return end > 0 && dxt_move(sweep, (end - 1) / sweep->block * sweep->block, sweep->block);
}

// ---- For printed code: unblocked routines ----

// A routine of constant sizes has copies for AVX2 and AVX-512, picked when the program is loaded.
// Its chains of divisions overlap only if the compiler schedules them.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define DXT_UNROLLED                                                                    \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten, \
                 optimize("O2", "schedule-insns")))
#else
#define DXT_UNROLLED __attribute__((flatten))
#endif

#define DXT_UNROLL _Pragma("GCC unroll 8")

static inline void dxt_move_square(int order, const double *from, dxt_int from_step, double *to,
                                   dxt_int to_step) {
  DXT_UNROLL for (int j = 0; j < order; j++) {
    DXT_UNROLL for (int i = 0; i < order; i++) to[i + j * to_step] = from[i + j * from_step];
  }
}

// ---- For printed code: threads ----

// One thread's handle on the threads that it works with. All of them make the same calls, and each
// piece of work goes to the first that asks. So none depends on another's being there.
typedef struct dxt_team dxt_team;

// The block sizes that the runtime decides.
typedef enum { DXT_MC, DXT_KC, DXT_NC, DXT_IB, DXT_WHOLE } dxt_bound;

// A size of the seed, cut to a block size.
typedef struct {
  dxt_int size;
  dxt_bound bound;
} dxt_extent;

// Room for a temporary: one for the team, or for each socket, cache, thread or partial sum.
// Temporaries that are never needed together have the same slot.
typedef struct {
  int slot;
  enum { DXT_SHARED, DXT_SOCKET, DXT_CACHE, DXT_PRIVATE, DXT_SUMS } owner;
  dxt_extent rows, columns;
} dxt_buffer;

// The groups that the threads form: those that share a last-level cache, and a second-level one.
typedef struct {
  int sockets, caches_per_socket;
} dxt_topology;

typedef void dxt_task(dxt_team *team, const void *arguments);

// Runs a task on as many threads as it is worth on real data, and returns when it is done. Short of
// memory it takes fewer threads and smaller blocks, so only a DXT_WHOLE extent can make it fail.
int dxt_run(dxt_type type, double worth, dxt_topology topology, dxt_task *task,
            const void *arguments, const dxt_buffer *buffers, int buffer_count);

// Passes the result of dxt_run on. The texts say for each slot what a bad pivot in it means.
int dxt_blame(int status, const char *const *texts, int count);

// Runs some problems of a batch on the calling thread. `info` is for the first of them.
typedef void dxt_problems(const void *arguments, dxt_range problems, int *info);

// Shares problems among threads, unless they are too few and each is worth several. Returns the
// number whose result is not 0.
dxt_int dxt_run_batch(dxt_type type, double worth, dxt_int count, dxt_problems *problems,
                      const void *arguments, int *info);

// For tests: lets even the smallest call have all the threads.
void dxt_force_threads(bool force);

// The team that holds only the calling thread.
dxt_team *dxt_self(dxt_team *team);
void *dxt_workspace(const dxt_team *team, int slot);
dxt_int dxt_block_size(const dxt_team *team, dxt_bound which);
dxt_int dxt_whole_tiles(const dxt_team *team, dxt_int size);

// Takes a part of a sweep that no other thread has: whole tiles, and at most one block.
bool dxt_claim(dxt_team *team, dxt_sweep *sweep);
// True for the first thread to ask.
bool dxt_elected(dxt_team *team);
// Waits until all the work that has been handed out so far is done, but for that set aside.
void dxt_wait(dxt_team *team);

// Like dxt_elected, for work that goes on beside the team's until dxt_join.
bool dxt_step_aside(dxt_team *team);
void dxt_join(dxt_team *team);

// Waits for all the work and for every thread of the whole team, which only a seed's own scalars
// and loops need. Returns false to all of them once a bad pivot has stopped the work.
bool dxt_meet(dxt_team *team);

// Loops whose iterations go to groups, each of which is a team. A thread does its own group's
// first, and then helps the others. Sockets get ranges of equal work, and caches take blocks in
// turn.
typedef enum { DXT_EVEN, DXT_FALLING, DXT_RISING } dxt_weights;
dxt_team *dxt_deal_across(dxt_team *team, dxt_sweep *sweep, dxt_weights weights);
dxt_team *dxt_deal_nearby(dxt_team *team, dxt_sweep *sweep);

// A sum over a sweep, in one part for each thread, or in fewer if it is short. The parts and the
// order in which they are added are fixed, so the result repeats bit for bit. A single part is C
// itself.
typedef struct {
  dxt_matrix first;
  dxt_int count;
} dxt_sums;

static inline dxt_matrix dxt_partial_sum(dxt_sums sums, dxt_int part) {
  return dxt_later(sums.first, part);
}

dxt_sums dxt_partial_sums(const dxt_team *team, dxt_matrix C, dxt_int extent, void *buffer);
// A part starts as zeros.
bool dxt_claim_part(dxt_team *team, dxt_sweep *sweep, dxt_weights weights, dxt_sums sums);
void dxt_add_sums(dxt_team *team, dxt_sums sums, dxt_matrix C, dxt_shape shape);

// ---- For printed code: primitives. The team shares each, and none waits for the others. ----

dxt_matrix dxt_pack_rows(dxt_team *team, dxt_matrix A, dxt_shape shape, void *buffer);
dxt_matrix dxt_pack_columns(dxt_team *team, dxt_matrix B, dxt_shape shape, void *buffer);
dxt_matrix dxt_pack_solver(dxt_team *team, dxt_matrix T, dxt_shape shape, void *buffer);
dxt_matrix dxt_temporary(dxt_type type, dxt_int rows, dxt_int columns, void *buffer);

dxt_matrix dxt_duplicate(dxt_team *team, dxt_matrix X, void *buffer);
// Y takes what fits of a corner of X: that of the last rows if `low`, and columns if `late`.
void dxt_copy_corner(dxt_team *team, dxt_matrix X, dxt_matrix Y, bool low, bool late);
void dxt_scale(dxt_team *team, dxt_scalar beta, dxt_matrix C, dxt_shape shape);
void dxt_axpy(dxt_team *team, dxt_scalar alpha, dxt_matrix X, dxt_shape x_shape, dxt_matrix Y,
              dxt_shape y_shape);
// D is a column that stands for a diagonal matrix.
void dxt_add_diagonal(dxt_team *team, dxt_scalar alpha, dxt_matrix D, dxt_matrix Y,
                      dxt_shape shape);
void dxt_scale_rows(dxt_team *team, dxt_matrix D, dxt_matrix B);
dxt_matrix dxt_pack_scaled_columns(dxt_team *team, dxt_matrix D, dxt_matrix B, void *buffer);
// This and the solves return a packed copy of what they leave in Y or X.
dxt_matrix dxt_axpy_and_pack(dxt_team *team, dxt_scalar alpha, dxt_matrix X, dxt_matrix Y,
                             void *buffer);

void dxt_gemm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                     dxt_matrix C, dxt_shape c_shape);
void dxt_unpacked_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B,
                         dxt_scalar beta, dxt_matrix C, dxt_shape c_shape);
// For an A that lies by rows, and a B that lies by columns.
void dxt_dot_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_matrix B, dxt_scalar beta,
                    dxt_matrix C);
void dxt_trmm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix A, dxt_shape a_shape,
                     dxt_matrix B, dxt_shape b_shape, dxt_matrix C);
dxt_matrix dxt_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T, dxt_shape shape,
                           dxt_matrix X, void *buffer);
dxt_matrix dxt_transposed_trsm_kernel(dxt_team *team, dxt_scalar alpha, dxt_matrix T,
                                      dxt_shape shape, dxt_matrix X, void *buffer);

// Whether no diagonal entry is near an end of the range, zeros apart. This one waits.
bool dxt_moderate_diagonal(dxt_team *team, dxt_matrix A, void *buffer);

// Diagonal blocks, of at most IB columns. The first two take any, and so does a lower dxt_trtrmm.
void dxt_chol(dxt_team *team, dxt_matrix A, dxt_shape shape);
void dxt_triinv(dxt_team *team, dxt_matrix A, dxt_shape shape);
void dxt_trtrmm(dxt_team *team, dxt_matrix A, dxt_shape shape);
void dxt_two_sided_trmm(dxt_team *team, dxt_matrix L, dxt_shape shape, dxt_matrix A);
void dxt_two_sided_trsm(dxt_team *team, dxt_matrix L, dxt_shape shape, dxt_matrix A);
void dxt_lu_nopiv(dxt_team *team, dxt_matrix A);

// Has one thread run the kernel of the seed leaf-NAME in dxter's knowledge-bases/microkernels.
void dxt_leaf(dxt_team *team, const char *name, const dxt_matrix *matrices,
              const dxt_scalar *scalars);

// A has at least as many rows as there are pivots, which is its number of columns in dxt_lu.
void dxt_lu(dxt_team *team, dxt_matrix A, dxt_matrix P);
void dxt_swap_rows(dxt_team *team, dxt_matrix P, dxt_matrix A);
// The same swaps, last first. This A may lie by rows.
void dxt_unswap_rows(dxt_team *team, dxt_matrix P, dxt_matrix A);

#ifdef __cplusplus
}
#endif

#endif
