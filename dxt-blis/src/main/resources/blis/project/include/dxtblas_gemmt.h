// The CBLAS forms of gemmt, for a cblas.h that lacks them. The options are that header's constants.
#ifndef DXTBLAS_GEMMT_H
#define DXTBLAS_GEMMT_H

#ifdef __cplusplus
extern "C" {
#endif

#define DXT_GEMMT(name, Scalar, Entry)                                                \
  void name(int layout, int uplo, int transa, int transb, int n, int k, Scalar alpha, \
            const Entry *a, int lda, const Entry *b, int ldb, Scalar beta, Entry *c, int ldc)

DXT_GEMMT(cblas_sgemmt, float, float);
DXT_GEMMT(cblas_dgemmt, double, double);
DXT_GEMMT(cblas_cgemmt, const void *, void);
DXT_GEMMT(cblas_zgemmt, const void *, void);

#undef DXT_GEMMT

#ifdef __cplusplus
}
#endif

#endif
