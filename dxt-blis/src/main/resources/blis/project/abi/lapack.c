// The LAPACK routines under their Fortran names. Each function below returns `info`.
#include "abi.h"

// A routine on the lower triangle, or the upper.
typedef int in_place(bool upper, const dxt_matrix *A);

// LAPACK inverts nothing that has a zero on its diagonal. Returns the first one's position, or 0.
static int first_zero(const dxt_matrix *A) {
  for (int i = 0; i < A->rows; i++) {
    if (dxt_diagonal_entry(*A, i) == 0) return i + 1;
  }
  return 0;
}

static int potrf(bool upper, const dxt_matrix *A) {
  return ran((upper ? dxt_call_chol_u : dxt_call_chol_l)(A));
}

static int spdinv(bool upper, const dxt_matrix *A) {
  return ran((upper ? dxt_call_spd_inv_u : dxt_call_spd_inv_l)(A));
}

// The factor's diagonal is real, whatever its imaginary parts hold.
static int lauum(bool upper, const dxt_matrix *A) {
  const dxt_int half = dxt_sizeof(A->type) / 2;
  for (dxt_int i = 0; A->type >= DXT_COMPLEX_FLOAT && i < A->rows; i++)
    memset(dxt_at(*A, i, i) + half, 0, (size_t)half);
  return ran((upper ? dxt_call_trtrmm_u : dxt_call_trtrmm_l)(A));
}

static int potri(bool upper, const dxt_matrix *A) {
  const int zero = first_zero(A);
  return zero ? zero : ran((upper ? dxt_call_potri_u : dxt_call_potri_l)(A));
}

static int on_triangle(in_place *routine, dxt_type type, char uplo, int n, void *a, int lda) {
  const int u = option(uplo, "LU"), bad = FIRST([1] = u < 0, n < 0, [4] = too_short(lda, n));
  const dxt_matrix A = dxt_view(type, a, n, n, lda);
  return bad || n == 0 ? -bad : routine(u, &A);
}

static int trtri(dxt_type type, char uplo, char diag, int n, void *a, int lda) {
  const int u = option(uplo, "LU"), d = option(diag, "NU");
  const int bad = FIRST([1] = u < 0, d < 0, n < 0, [5] = too_short(lda, n));
  if (bad || n == 0) return -bad;
  const dxt_matrix A = dxt_view(type, a, n, n, lda);
  const int zero = d == DXT_UNIT ? 0 : first_zero(&A);
  return zero ? zero : ran((u ? dxt_call_triinv_u : dxt_call_triinv_l)((dxt_diag)d, &A));
}

static int sygst(dxt_type type, int itype, char uplo, int n, void *a, int lda, const void *b,
                 int ldb) {
  static int (*const routines[2][2])(const dxt_matrix *, const dxt_matrix *) = {
      {dxt_call_two_sided_trsm_l, dxt_call_two_sided_trsm_u},
      {dxt_call_two_sided_trmm_l, dxt_call_two_sided_trmm_u}};
  const int u = option(uplo, "LU");
  const int bad = FIRST([1] = itype < 1 || itype > 3, u < 0,
                        n < 0, [5] = too_short(lda, n), [7] = too_short(ldb, n));
  if (bad || n == 0) return -bad;
  const dxt_matrix A = dxt_view(type, a, n, n, lda), B = dxt_view(type, b, n, n, ldb);
  return ran(routines[itype > 1][u](&A, &B));
}

static int getrf(dxt_type type, int m, int n, void *a, int lda, int *pivots) {
  const int bad = FIRST([1] = m < 0, n < 0, [4] = too_short(lda, m));
  if (bad || m == 0 || n == 0) return -bad;
  const dxt_matrix A = dxt_view(type, a, m, n, lda), P = dxt_pivots(pivots, dxt_min(m, n));
  return ran((m == n ? dxt_call_lu : dxt_call_lu_any)(&A, &P));
}

static void finish(const char *name, int result, int *info) {
  *info = result;
  if (result < 0) refuse(name, -result);
}

#define ON_TRIANGLE(name, NAME, routine, type, T)                              \
  void name(const char *uplo, const int *n, T *a, const int *lda, int *info) { \
    CHECK_CALLER();                                                            \
    finish(NAME, on_triangle(routine, type, *uplo, *n, a, *lda), info);        \
  }

#define NAMES(p, P, type, T, gst, GST)                                                            \
  ON_TRIANGLE(p##potrf_, #P "POTRF", potrf, type, T)                                              \
  ON_TRIANGLE(p##lauum_, #P "LAUUM", lauum, type, T)                                              \
  ON_TRIANGLE(p##potri_, #P "POTRI", potri, type, T)                                              \
  ON_TRIANGLE(dxt_##p##spdinv_, "DXT_" #P "SPDINV", spdinv, type, T)                              \
  void p##trtri_(const char *uplo, const char *diag, const int *n, T *a, const int *lda,          \
                 int *info) {                                                                     \
    CHECK_CALLER();                                                                               \
    finish(#P "TRTRI", trtri(type, *uplo, *diag, *n, a, *lda), info);                             \
  }                                                                                               \
  void p##gst(const int *itype, const char *uplo, const int *n, T *a, const int *lda, const T *b, \
              const int *ldb, int *info) {                                                        \
    CHECK_CALLER();                                                                               \
    finish(#P GST, sygst(type, *itype, *uplo, *n, a, *lda, b, *ldb), info);                       \
  }                                                                                               \
  void p##getrf_(const int *m, const int *n, T *a, const int *lda, int *pivots, int *info) {      \
    CHECK_CALLER();                                                                               \
    finish(#P "GETRF", getrf(type, *m, *n, a, *lda, pivots), info);                               \
  }

NAMES(s, S, DXT_FLOAT, float, sygst_, "SYGST")
NAMES(d, D, DXT_DOUBLE, double, sygst_, "SYGST")
NAMES(c, C, DXT_COMPLEX_FLOAT, void, hegst_, "HEGST")
NAMES(z, Z, DXT_COMPLEX_DOUBLE, void, hegst_, "HEGST")
