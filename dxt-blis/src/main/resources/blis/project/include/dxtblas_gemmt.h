// The CBLAS forms of gemmt, for a cblas.h that lacks them. Include it after that header, whose
// constants are the options.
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

// The reference's names for them, which the library exports too. A declaration would clash with
// that in a cblas.h which has these and not the others.
#define cblas_sgemmtr cblas_sgemmt
#define cblas_dgemmtr cblas_dgemmt
#define cblas_cgemmtr cblas_cgemmt
#define cblas_zgemmtr cblas_zgemmt

#ifdef __cplusplus
}
#endif

#endif
