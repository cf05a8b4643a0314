// Diagonal blocks and panels, each of which one thread hands to a kernel.
#include "dxt_microkernels.h"

typedef struct {
  _Alignas(64) dxt_number entries[DXT_LEAF * DXT_LEAF];
} square;

// An upper form without a kernel is the lower one on the transpose, which is copied.
static dxt_matrix lower(dxt_matrix A, dxt_shape shape, square *room) {
  if (!(shape & DXT_UPPER) && !dxt_is_conjugated(A) && A.row_step == 1) return A;
  const dxt_matrix from = shape & DXT_UPPER ? dxt_transpose(A) : A;
  const dxt_matrix copy = dxt_view(A.type, room, A.rows, A.rows, DXT_LEAF);
  dxt_entries_for[A.type]->copy(&from, DXT_LOWER, &copy);
  return copy;
}

static void check(dxt_team *team, dxt_matrix A, dxt_int pivot, bool stop) {
  if (pivot != 0) dxt_report(team, A, pivot, stop);
}

static void run(dxt_team *team, dxt_operation operation, const dxt_matrix *T, dxt_shape shape,
                dxt_matrix A) {
  if (!dxt_elected(team) || A.rows == 0) return;
  square rooms[2];
  const dxt_matrix block = lower(A, shape, rooms), turned = dxt_transpose(A);
  const dxt_matrix factor = T != NULL ? lower(*T, shape, rooms + 1) : block;
  check(team, A, dxt_kernels_for[A.type]->diagonal(operation, &block, &factor, shape & DXT_UNIT),
        true);
  if (shape & DXT_UPPER) dxt_entries_for[A.type]->copy(&block, DXT_LOWER, &turned);
}

void dxt_chol(dxt_team *team, dxt_matrix A, dxt_shape shape) {
  run(team, shape & DXT_UPPER ? DXT_CHOL_UPPER : DXT_CHOL, NULL, DXT_LOWER, A);
}

// On the transpose, the sums would not be LAPACK's, and might overflow where those do not.
void dxt_triinv(dxt_team *team, dxt_matrix A, dxt_shape shape) {
  run(team, shape & DXT_UPPER ? DXT_TRIINV_UPPER : DXT_TRIINV, NULL, shape & DXT_UNIT, A);
}

void dxt_trtrmm(dxt_team *team, dxt_matrix A, dxt_shape shape) {
  run(team, DXT_TRTRMM, NULL, shape, A);
}

void dxt_two_sided_trmm(dxt_team *team, dxt_matrix L, dxt_shape shape, dxt_matrix A) {
  run(team, DXT_TWO_SIDED_TRMM, &L, shape, A);
}

void dxt_two_sided_trsm(dxt_team *team, dxt_matrix L, dxt_shape shape, dxt_matrix A) {
  run(team, DXT_TWO_SIDED_TRSM, &L, shape, A);
}

void dxt_lu_nopiv(dxt_team *team, dxt_matrix A) {
  if (dxt_elected(team)) check(team, A, dxt_kernels_for[A.type]->lu(&A, NULL), true);
}

// As in LAPACK, the factorization goes on past a zero pivot. An empty P may have no address, which
// would ask the kernel not to pivot.
void dxt_lu(dxt_team *team, dxt_matrix A, dxt_matrix P) {
  if (!dxt_elected(team) || P.rows == 0) return;
  int *const pivots = (int *)P.data;
  check(team, A, dxt_kernels_for[A.type]->lu(&A, pivots), false);
  for (dxt_int i = 0; i < P.rows; i++) pivots[i] += (int)P.top;
}
