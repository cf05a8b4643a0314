// The names of the functions in blas.c for each type.

// ---- CBLAS. A row-major matrix is the transpose of a column-major one. ----

enum { ROW_MAJOR = 101, COLUMN_MAJOR, NO_TRANS = 111, UPPER = 121, NON_UNIT = 131, LEFT = 141 };

void cblas_xerbla(dxt_int position, const char *name, const char *format, ...)
    __attribute__((weak));
// By these, Netlib's xerbla_ knows that a call came through CBLAS, and in which order.
extern int CBLAS_CallFromC __attribute__((weak)), RowMajorStrg __attribute__((weak));

// The Fortran letter for a member of an enumeration.
static char letter(int value, int first, const char *letters) {
  return value >= first && value - first < (int)strlen(letters) ? letters[value - first] : '?';
}

// The fourth is OpenBLAS's CblasConjNoTrans, which its rank-k updates take on real data only.
#define TRANS(trans) letter(trans, NO_TRANS, "NTCR")
#define UPLO letter(uplo, UPPER, by_rows ? "LU" : "UL")
#define SIDE letter(side, LEFT, by_rows ? "RL" : "LR")
#define FLIP(type, hermitian)                              \
  letter(trans, NO_TRANS,                                  \
         type < DXT_COMPLEX_FLOAT ? EITHER("NTCN", "TNNT") \
         : !by_rows               ? "NTC"                  \
         : hermitian              ? "C?N"                  \
                                  : "TN")
#define EITHER(x, y) (by_rows ? y : x)

static void tell_netlib(bool from_c, bool by_rows) {
  if (&CBLAS_CallFromC != NULL) CBLAS_CallFromC = from_c;
  if (&RowMajorStrg != NULL) RowMajorStrg = by_rows;
}

// As in Netlib, a bad option goes to cblas_xerbla, and a bad size to xerbla_ as the Fortran routine
// would report it. The position is the Fortran one, in which row-major order may have exchanged the
// last two options.
static void cblas_refuse(dxt_call call, const char *name, bool by_rows, int position, int options,
                         bool exchanged) {
  if (position <= options) {
    if (by_rows && exchanged && position >= options - 1) position = 2 * options - 1 - position;
    tell_netlib(false, false);
    if (call.way == DXT_PLAIN && cblas_xerbla != NULL) {
      cblas_xerbla(position + 1, name, "");
    } else {
      refuse(call, name, position + 1);
    }
    return;
  }
  char fortran[8] = "";
  for (int i = 0, c; (c = name[strlen("cblas_") + i]) != 0; i++)
    fortran[i] = (char)(c >= 'a' ? c - 'a' + 'A' : c);
  tell_netlib(true, by_rows);
  refuse(call, fortran, position);
  tell_netlib(false, false);
}

// OpenBLAS ends the names for 64 bits in 64_, and Netlib in _64.
#define CBLAS(name, type, PARAMETERS, options, exchanged, result)                               \
  ALL_WAYS(cblas_##name, cblas_##name##64_, cblas_##name, type, PARAMETERS,                     \
           const bool by_rows = layout == ROW_MAJOR, known = by_rows || layout == COLUMN_MAJOR; \
           const int bad = known ? result : 0; if (bad || !known)                               \
               cblas_refuse(call, "cblas_" #name, by_rows, bad, options, exchanged))            \
  void cblas_##name##_64 PARAMETERS __attribute__((alias("cblas_" #name "64_")));

// An integer that is passed by value fills a whole word, of which a narrow one has the lower half.
#define WORD(x) (call.wide ? (x) : (int)(x))
#define AT(x) integer(call, x)

// ---- The names. In CBLAS a scalar is an S, whose value V gives. ----

#define BY_VALUE(T, x) (x)
#define BY_ADDRESS(T, x) (*(const T *)(x))

#define GEMM(p, P, type, T, S, V)                                                                  \
  FORTRAN(p##gemm, type,                                                                           \
          (const char *transa, const char *transb, const void *m, const void *n, const void *k,    \
           const T *alpha, const T *a, const void *lda, const T *b, const void *ldb,               \
           const T *beta, T *c, const void *ldc),                                                  \
          refuse(call, #P "GEMM",                                                                  \
                 gemm(type, *transa, *transb, AT(m), AT(n), AT(k), *alpha, a, AT(lda), b, AT(ldb), \
                      *beta, c, AT(ldc))))                                                         \
  CBLAS(                                                                                           \
      p##gemm, type,                                                                               \
      (int layout, int transa, int transb, dxt_int m, dxt_int n, dxt_int k, S alpha, const T *a,   \
       dxt_int lda, const T *b, dxt_int ldb, S beta, T *c, dxt_int ldc),                           \
      2, true,                                                                                     \
      gemm(type, TRANS(EITHER(transa, transb)), TRANS(EITHER(transb, transa)), WORD(EITHER(m, n)), \
           WORD(EITHER(n, m)), WORD(k), V(T, alpha), EITHER(a, b), WORD(EITHER(lda, ldb)),         \
           EITHER(b, a), WORD(EITHER(ldb, lda)), V(T, beta), c, WORD(ldc)))

#define GEMMT(name, NAME, type, T, S, V)                                                           \
  FORTRAN(name, type,                                                                              \
          (const char *uplo, const char *transa, const char *transb, const void *n, const void *k, \
           const T *alpha, const T *a, const void *lda, const T *b, const void *ldb,               \
           const T *beta, T *c, const void *ldc),                                                  \
          refuse(call, NAME,                                                                       \
                 gemmt(type, *uplo, *transa, *transb, AT(n), AT(k), *alpha, a, AT(lda), b,         \
                       AT(ldb), *beta, c, AT(ldc))))                                               \
  CBLAS(name, type,                                                                                \
        (int layout, int uplo, int transa, int transb, dxt_int n, dxt_int k, S alpha, const T *a,  \
         dxt_int lda, const T *b, dxt_int ldb, S beta, T *c, dxt_int ldc),                         \
        3, true,                                                                                   \
        gemmt(type, UPLO, TRANS(EITHER(transa, transb)), TRANS(EITHER(transb, transa)), WORD(n),   \
              WORD(k), V(T, alpha), EITHER(a, b), WORD(EITHER(lda, ldb)), EITHER(b, a),            \
              WORD(EITHER(ldb, lda)), V(T, beta), c, WORD(ldc)))

#define SYMM(name, NAME, hermitian, type, T, S, V)                                                 \
  FORTRAN(name, type,                                                                              \
          (const char *side, const char *uplo, const void *m, const void *n, const T *alpha,       \
           const T *a, const void *lda, const T *b, const void *ldb, const T *beta, T *c,          \
           const void *ldc),                                                                       \
          refuse(call, NAME,                                                                       \
                 symm(type, hermitian, *side, *uplo, AT(m), AT(n), *alpha, a, AT(lda), b, AT(ldb), \
                      *beta, c, AT(ldc))))                                                         \
  CBLAS(name, type,                                                                                \
        (int layout, int side, int uplo, dxt_int m, dxt_int n, S alpha, const T *a, dxt_int lda,   \
         const T *b, dxt_int ldb, S beta, T *c, dxt_int ldc),                                      \
        2, false,                                                                                  \
        symm(type, hermitian, SIDE, UPLO, WORD(EITHER(m, n)), WORD(EITHER(n, m)), V(T, alpha), a,  \
             WORD(lda), b, WORD(ldb), V(T, beta), c, WORD(ldc)))

// In the Hermitian forms some scalars are real. R is their type, and Q and W are their S and V.
#define SYRK(name, NAME, hermitian, type, T, R, Q, W)                                             \
  FORTRAN(name, type,                                                                             \
          (const char *uplo, const char *trans, const void *n, const void *k, const R *alpha,     \
           const T *a, const void *lda, const R *beta, T *c, const void *ldc),                    \
          refuse(call, NAME,                                                                      \
                 syrk(type, hermitian, *uplo, *trans, AT(n), AT(k), *alpha, a, AT(lda), *beta, c, \
                      AT(ldc))))                                                                  \
  CBLAS(name, type,                                                                               \
        (int layout, int uplo, int trans, dxt_int n, dxt_int k, Q alpha, const T *a, dxt_int lda, \
         Q beta, T *c, dxt_int ldc),                                                              \
        2, false,                                                                                 \
        syrk(type, hermitian, UPLO, FLIP(type, hermitian), WORD(n), WORD(k), W(R, alpha), a,      \
             WORD(lda), W(R, beta), c, WORD(ldc)))

#define SYR2K(name, NAME, hermitian, type, T, S, V, R, Q, W)                                       \
  FORTRAN(name, type,                                                                              \
          (const char *uplo, const char *trans, const void *n, const void *k, const T *alpha,      \
           const T *a, const void *lda, const T *b, const void *ldb, const R *beta, T *c,          \
           const void *ldc),                                                                       \
          refuse(call, NAME,                                                                       \
                 syr2k(type, hermitian, *uplo, *trans, AT(n), AT(k), *alpha, a, AT(lda), b,        \
                       AT(ldb), *beta, c, AT(ldc))))                                               \
  CBLAS(name, type,                                                                                \
        (int layout, int uplo, int trans, dxt_int n, dxt_int k, S alpha, const T *a, dxt_int lda,  \
         const T *b, dxt_int ldb, Q beta, T *c, dxt_int ldc),                                      \
        2, false,                                                                                  \
        syr2k(type, hermitian, UPLO, FLIP(type, hermitian), WORD(n), WORD(k),                      \
              (hermitian) && by_rows ? __builtin_conj(V(T, alpha)) : V(T, alpha), a, WORD(lda), b, \
              WORD(ldb), W(R, beta), c, WORD(ldc)))

#define TRMM(name, NAME, solve, type, T, S, V)                                                     \
  FORTRAN(name, type,                                                                              \
          (const char *side, const char *uplo, const char *trans, const char *diag, const void *m, \
           const void *n, const T *alpha, const T *a, const void *lda, T *b, const void *ldb),     \
          refuse(call, NAME,                                                                       \
                 trmm(type, solve, *side, *uplo, *trans, *diag, AT(m), AT(n), *alpha, a, AT(lda),  \
                      b, AT(ldb))))                                                                \
  CBLAS(name, type,                                                                                \
        (int layout, int side, int uplo, int trans, int diag, dxt_int m, dxt_int n, S alpha,       \
         const T *a, dxt_int lda, T *b, dxt_int ldb),                                              \
        4, false,                                                                                  \
        trmm(type, solve, SIDE, UPLO, TRANS(trans), letter(diag, NON_UNIT, "NU"),                  \
             WORD(EITHER(m, n)), WORD(EITHER(n, m)), V(T, alpha), a, WORD(lda), b, WORD(ldb)))

#define ANY_TYPE(p, P, type, T, S, V)                        \
  GEMM(p, P, type, T, S, V)                                  \
  GEMMT(p##gemmt, #P "GEMMT", type, T, S, V)                 \
  GEMMT(p##gemmtr, #P "GEMMTR", type, T, S, V)               \
  SYMM(p##symm, #P "SYMM", false, type, T, S, V)             \
  SYRK(p##syrk, #P "SYRK", false, type, T, T, S, V)          \
  SYR2K(p##syr2k, #P "SYR2K", false, type, T, S, V, T, S, V) \
  TRMM(p##trmm, #P "TRMM", false, type, T, S, V)             \
  TRMM(p##trsm, #P "TRSM", true, type, T, S, V)

#define COMPLEX_TYPE(p, P, type, R)                                          \
  ANY_TYPE(p, P, type, R _Complex, const void *, BY_ADDRESS)                 \
  SYMM(p##hemm, #P "HEMM", true, type, R _Complex, const void *, BY_ADDRESS) \
  SYRK(p##herk, #P "HERK", true, type, R _Complex, R, R, BY_VALUE)           \
  SYR2K(p##her2k, #P "HER2K", true, type, R _Complex, const void *, BY_ADDRESS, R, R, BY_VALUE)

ANY_TYPE(s, S, DXT_FLOAT, float, float, BY_VALUE)
ANY_TYPE(d, D, DXT_DOUBLE, double, double, BY_VALUE)
COMPLEX_TYPE(c, C, DXT_COMPLEX_FLOAT, float)
COMPLEX_TYPE(z, Z, DXT_COMPLEX_DOUBLE, double)
