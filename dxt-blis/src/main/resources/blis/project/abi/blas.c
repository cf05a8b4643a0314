// The level-3 BLAS under their Fortran and CBLAS names.
//
// Each function below takes column-major arguments of any type, and returns the position of the
// first that is bad, or 0. Without a product to add, none reads A or B.
#include "abi.h"

typedef int product(dxt_scalar, const dxt_matrix *, const dxt_matrix *, dxt_scalar,
                    const dxt_matrix *);
typedef int square(dxt_scalar, const dxt_matrix *, dxt_scalar, const dxt_matrix *);
typedef int in_place(dxt_diag, dxt_scalar, const dxt_matrix *, const dxt_matrix *);

static inline int first_of(const bool *conditions, int count) {
  for (int i = 1; i < count; i++) {
    if (conditions[i]) return i;
  }
  return 0;
}

// The first position at which a condition holds, or 0.
#define FIRST(...) first_of((const bool[14]){__VA_ARGS__}, 14)

static const dxt_shape triangles[] = {DXT_LOWER, DXT_UPPER};

static int scale(dxt_scalar beta, dxt_matrix C, dxt_shape shape) {
  if (beta != 1 && C.rows > 0)
    dxt_entries_for[C.type]->scale(beta, C, shape, (dxt_range){0, C.columns});
  return 0;
}

// Whether a factor is taken as it is, transposed or as its adjoint, or -1. OpenBLAS's R asks for
// the conjugate, which is a conjugated view taken as it is.
static int orientation(dxt_type type, char trans) {
  const int t = option(trans, "NTCR");
  return t == 3 ? 0 : t == 2 && type < DXT_COMPLEX_FLOAT ? 1 : t;
}

// The storage of a factor that is m x n once it is oriented.
static dxt_matrix factor(dxt_type type, char trans, const void *a, dxt_int m, dxt_int n,
                         dxt_int ld) {
  dxt_matrix A =
      orientation(type, trans) == 0 ? dxt_view(type, a, m, n, ld) : dxt_view(type, a, n, m, ld);
  A.conjugated = option(trans, "R") == 0;
  return A;
}

static int gemm(dxt_type type, char transa, char transb, dxt_int m, dxt_int n, dxt_int k,
                dxt_scalar alpha, const void *a, dxt_int lda, const void *b, dxt_int ldb,
                dxt_scalar beta, void *c, dxt_int ldc) {
  static product *const routines[3][3] = {{dxt_call_gemm_nn, dxt_call_gemm_nt, dxt_call_gemm_nc},
                                          {dxt_call_gemm_tn, dxt_call_gemm_tt, dxt_call_gemm_tc},
                                          {dxt_call_gemm_cn, dxt_call_gemm_ct, dxt_call_gemm_cc}};
  const int ta = orientation(type, transa), tb = orientation(type, transb);
  const dxt_matrix A = factor(type, transa, a, m, k, lda), B = factor(type, transb, b, k, n, ldb),
                   C = dxt_view(type, c, m, n, ldc);
  const int bad = FIRST([1] = ta < 0, tb < 0, m < 0, n < 0,
                        k < 0, [8] = cramped(A), [10] = cramped(B), [13] = cramped(C));
  if (bad || m == 0 || n == 0) return bad;
  return alpha == 0 || k == 0 ? scale(beta, C, DXT_GENERAL)
                              : ran(routines[ta][tb](alpha, &A, &B, beta, &C));
}

static int gemmt(dxt_type type, char uplo, char transa, char transb, dxt_int n, dxt_int k,
                 dxt_scalar alpha, const void *a, dxt_int lda, const void *b, dxt_int ldb,
                 dxt_scalar beta, void *c, dxt_int ldc) {
  static product *const routines[2][3][3] = {
      {{dxt_call_gemmt_lnn, dxt_call_gemmt_lnt, dxt_call_gemmt_lnc},
       {dxt_call_gemmt_ltn, dxt_call_gemmt_ltt, dxt_call_gemmt_ltc},
       {dxt_call_gemmt_lcn, dxt_call_gemmt_lct, dxt_call_gemmt_lcc}},
      {{dxt_call_gemmt_unn, dxt_call_gemmt_unt, dxt_call_gemmt_unc},
       {dxt_call_gemmt_utn, dxt_call_gemmt_utt, dxt_call_gemmt_utc},
       {dxt_call_gemmt_ucn, dxt_call_gemmt_uct, dxt_call_gemmt_ucc}}};
  const int u = option(uplo, "LU"), ta = orientation(type, transa), tb = orientation(type, transb);
  const dxt_matrix A = factor(type, transa, a, n, k, lda), B = factor(type, transb, b, k, n, ldb),
                   C = dxt_view(type, c, n, n, ldc);
  const int bad = FIRST([1] = u < 0, ta < 0, tb < 0, n < 0,
                        k < 0, [8] = cramped(A), [10] = cramped(B), [13] = cramped(C));
  if (bad || n == 0) return bad;
  return alpha == 0 || k == 0 ? scale(beta, C, triangles[u])
                              : ran(routines[u][ta][tb](alpha, &A, &B, beta, &C));
}

static int symm(dxt_type type, bool hermitian, char side, char uplo, dxt_int m, dxt_int n,
                dxt_scalar alpha, const void *a, dxt_int lda, const void *b, dxt_int ldb,
                dxt_scalar beta, void *c, dxt_int ldc) {
  static product *const routines[2][2][2] = {
      {{dxt_call_symm_ll, dxt_call_symm_lu}, {dxt_call_symm_rl, dxt_call_symm_ru}},
      {{dxt_call_hemm_ll, dxt_call_hemm_lu}, {dxt_call_hemm_rl, dxt_call_hemm_ru}}};
  const int s = option(side, "LR"), u = option(uplo, "LU");
  const dxt_int order = s == 0 ? m : n;
  const dxt_matrix A = dxt_view(type, a, order, order, lda), B = dxt_view(type, b, m, n, ldb),
                   C = dxt_view(type, c, m, n, ldc);
  const int bad = FIRST([1] = s < 0, u < 0, m < 0,
                        n < 0, [7] = cramped(A), [9] = cramped(B), [12] = cramped(C));
  if (bad || m == 0 || n == 0) return bad;
  return alpha == 0 ? scale(beta, C, DXT_GENERAL)
                    : ran(routines[hermitian][s][u](alpha, &A, &B, beta, &C));
}

// Whether a rank-k update flips its first factor, or -1. On real data the two flips are one.
static int flips(dxt_type type, bool hermitian, char trans) {
  const int t = option(trans, type < DXT_COMPLEX_FLOAT ? "NTC" : hermitian ? "NC" : "NT");
  return t > 1 ? 1 : t;
}

static int syrk(dxt_type type, bool hermitian, char uplo, char trans, dxt_int n, dxt_int k,
                dxt_scalar alpha, const void *a, dxt_int lda, dxt_scalar beta, void *c,
                dxt_int ldc) {
  static square *const routines[2][2][2] = {
      {{dxt_call_syrk_ln, dxt_call_syrk_lt}, {dxt_call_syrk_un, dxt_call_syrk_ut}},
      {{dxt_call_herk_ln, dxt_call_herk_lc}, {dxt_call_herk_un, dxt_call_herk_uc}}};
  const int u = option(uplo, "LU"), t = flips(type, hermitian, trans);
  const dxt_matrix A = factor(type, trans, a, n, k, lda), C = dxt_view(type, c, n, n, ldc);
  const int bad = FIRST([1] = u < 0, t < 0, n < 0, k < 0, [7] = cramped(A), [10] = cramped(C));
  if (bad || n == 0) return bad;
  if (alpha == 0 || k == 0) return scale(beta, C, triangles[u] | (hermitian ? DXT_HERMITIAN : 0));
  return ran(routines[hermitian][u][t](alpha, &A, beta, &C));
}

static int syr2k(dxt_type type, bool hermitian, char uplo, char trans, dxt_int n, dxt_int k,
                 dxt_scalar alpha, const void *a, dxt_int lda, const void *b, dxt_int ldb,
                 dxt_scalar beta, void *c, dxt_int ldc) {
  static product *const routines[2][2][2] = {
      {{dxt_call_syr2k_ln, dxt_call_syr2k_lt}, {dxt_call_syr2k_un, dxt_call_syr2k_ut}},
      {{dxt_call_her2k_ln, dxt_call_her2k_lc}, {dxt_call_her2k_un, dxt_call_her2k_uc}}};
  const int u = option(uplo, "LU"), t = flips(type, hermitian, trans);
  const dxt_matrix A = factor(type, trans, a, n, k, lda), B = factor(type, trans, b, n, k, ldb),
                   C = dxt_view(type, c, n, n, ldc);
  const int bad = FIRST([1] = u < 0, t < 0, n < 0,
                        k < 0, [7] = cramped(A), [9] = cramped(B), [12] = cramped(C));
  if (bad || n == 0) return bad;
  if (alpha == 0 || k == 0) return scale(beta, C, triangles[u] | (hermitian ? DXT_HERMITIAN : 0));
  return ran(routines[hermitian][u][t](alpha, &A, &B, beta, &C));
}

static int trmm(dxt_type type, bool solve, char side, char uplo, char trans, char diag, dxt_int m,
                dxt_int n, dxt_scalar alpha, const void *a, dxt_int lda, void *b, dxt_int ldb) {
  static in_place *const routines[2][2][2][3] = {
      {{{dxt_call_trmm_lln, dxt_call_trmm_llt, dxt_call_trmm_llc},
        {dxt_call_trmm_lun, dxt_call_trmm_lut, dxt_call_trmm_luc}},
       {{dxt_call_trmm_rln, dxt_call_trmm_rlt, dxt_call_trmm_rlc},
        {dxt_call_trmm_run, dxt_call_trmm_rut, dxt_call_trmm_ruc}}},
      {{{dxt_call_trsm_lln, dxt_call_trsm_llt, dxt_call_trsm_llc},
        {dxt_call_trsm_lun, dxt_call_trsm_lut, dxt_call_trsm_luc}},
       {{dxt_call_trsm_rln, dxt_call_trsm_rlt, dxt_call_trsm_rlc},
        {dxt_call_trsm_run, dxt_call_trsm_rut, dxt_call_trsm_ruc}}}};
  const int s = option(side, "LR"), u = option(uplo, "LU"), t = orientation(type, trans),
            d = option(diag, "NU");
  const dxt_int order = s == 0 ? m : n;
  const dxt_matrix A = factor(type, trans, a, order, order, lda), B = dxt_view(type, b, m, n, ldb);
  const int bad =
      FIRST([1] = s < 0, u < 0, t < 0, d < 0, m < 0, n < 0, [9] = cramped(A), [11] = cramped(B));
  if (bad || m == 0 || n == 0) return bad;
  if (alpha == 0) return scale(0, B, DXT_GENERAL);
  return ran(routines[solve][s][u][t]((dxt_diag)d, alpha, &A, &B));
}

#include "blas_names.h"
