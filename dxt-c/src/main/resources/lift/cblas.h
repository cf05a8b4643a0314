// What lifted code uses of CBLAS, LAPACKE and MKL, with 32-bit sizes. See loops.h for the format.

enum { CblasRowMajor = 101 };
enum { CblasNoTrans = 111, CblasTrans, CblasUpper = 121, CblasLower };
enum { CblasNonUnit = 131, CblasUnit, CblasLeft = 141, CblasRight };

void cblas_dscal(int, double, double *, int);

// Within the caches, memcpy beats the BLAS.
#define DXT_SHORT_RUN(n, step, other_step) ((n) <= 65536 && (step) == 1 && (other_step) == 1)

void cblas_dcopy(int, const double *, int, double *, int);

void cblas_daxpy(int, double, const double *, int, double *, int);

double cblas_ddot(int, const double *, int, const double *, int);

void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double,
                 double *, int);

void cblas_dsymv(int, int, int, double, const double *, int, const double *, int, double, double *,
                 int);

void cblas_dger(int, int, int, double, const double *, int, const double *, int, double *, int);

void cblas_dtrmv(int, int, int, int, int, const double *, int, double *, int);

void cblas_dtrsv(int, int, int, int, int, const double *, int, double *, int);

void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int,
                 double, double *, int);

void cblas_dsymm(int, int, int, int, int, double, const double *, int, const double *, int, double,
                 double *, int);

void cblas_dsyrk(int, int, int, int, int, double, const double *, int, double, double *, int);

void cblas_dsyr2k(int, int, int, int, int, double, const double *, int, const double *, int, double,
                  double *, int);

void cblas_dtrmm(int, int, int, int, int, int, int, double, const double *, int, double *, int);

void cblas_dtrsm(int, int, int, int, int, int, int, double, const double *, int, double *, int);

// In this layout LAPACKE makes no transposed copy.
#define DXT_COLUMN_MAJOR 102

int LAPACKE_dpotrf_work(int, char, int, double *, int);

void cblas_daxpby(int, double, const double *, int, double, double *, int);

void cblas_dgemmt(int, int, int, int, int, int, double, const double *, int, const double *, int,
                  double, double *, int);

void MKL_Dimatcopy(char, char, __SIZE_TYPE__, __SIZE_TYPE__, double, double *, __SIZE_TYPE__,
                   __SIZE_TYPE__);

void MKL_Domatcopy(char, char, __SIZE_TYPE__, __SIZE_TYPE__, double, const double *, __SIZE_TYPE__,
                   double *, __SIZE_TYPE__);

void MKL_Domatadd(char, char, char, __SIZE_TYPE__, __SIZE_TYPE__, double, const double *,
                  __SIZE_TYPE__, double, const double *, __SIZE_TYPE__, double *, __SIZE_TYPE__);
