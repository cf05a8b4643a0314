// The Fortran BLAS and LAPACK routines that local computation calls, overloaded on the element
// type.
#ifndef DXTER_EL_BLAS_HPP
#define DXTER_EL_BLAS_HPP

#include <atomic>

#include "failure.hpp"

namespace El::detail::blas {

// The assembler names let these stand beside any other declaration of the same routines. Fortran
// passes the length of each character argument after all the others.
#define DXTER_EL_TRIANGULAR(T, Name, symbol)                                                       \
  void Name(const char* side, const char* uplo, const char* trans, const char* diag, const int* m, \
            const int* n, const T* alpha, const T* a, const int* lda, T* b, const int* ldb,        \
            std::size_t = 1, std::size_t = 1, std::size_t = 1, std::size_t = 1) __asm__(symbol);

#define DXTER_EL_SYMMETRIC(T, Name, symbol)                                                 \
  void Name(const char* side, const char* uplo, const int* m, const int* n, const T* alpha, \
            const T* a, const int* lda, const T* b, const int* ldb, const T* beta, T* c,    \
            const int* ldc, std::size_t = 1, std::size_t = 1) __asm__(symbol);

#define DXTER_EL_ROUTINES(T, letter, hemm)                                                         \
  void Gemm(const char* transa, const char* transb, const int* m, const int* n, const int* k,      \
            const T* alpha, const T* a, const int* lda, const T* b, const int* ldb, const T* beta, \
            T* c, const int* ldc, std::size_t = 1, std::size_t = 1) __asm__(letter "gemm_");       \
  void Gemv(const char* trans, const int* m, const int* n, const T* alpha, const T* a,             \
            const int* lda, const T* x, const int* incx, const T* beta, T* y, const int* incy,     \
            std::size_t = 1) __asm__(letter "gemv_");                                              \
  void Potrf(const char* uplo, const int* n, T* a, const int* lda, int* info,                      \
             std::size_t = 1) __asm__(letter "potrf_");                                            \
  DXTER_EL_SYMMETRIC(T, Symm, letter "symm_")                                                      \
  DXTER_EL_SYMMETRIC(T, Hemm, letter hemm)                                                         \
  DXTER_EL_TRIANGULAR(T, Trmm, letter "trmm_")                                                     \
  DXTER_EL_TRIANGULAR(T, Trsm, letter "trsm_")

DXTER_EL_ROUTINES(float, "s", "symm_")
DXTER_EL_ROUTINES(double, "d", "symm_")
DXTER_EL_ROUTINES(Complex<float>, "c", "hemm_")
DXTER_EL_ROUTINES(Complex<double>, "z", "hemm_")

#undef DXTER_EL_ROUTINES
#undef DXTER_EL_SYMMETRIC
#undef DXTER_EL_TRIANGULAR

inline const char* Flag(Orientation orientation) { return &"NTC"[orientation]; }
inline const char* Flag(LeftOrRight side) { return &"LR"[side]; }
inline const char* Flag(UpperOrLower uplo) { return &"LU"[uplo]; }
inline const char* Flag(UnitOrNonUnit diag) { return &"NU"[diag]; }

__attribute__((weak)) char* OpenBlasConfig() __asm__("openblas_get_config");

__attribute__((weak)) void SetThreads(int) __asm__("dxt_set_threads");

// Whether dxter's threaded library is loaded, whose solves are fast on panels and use its threads.
inline bool Threaded() { return SetThreads; }

inline std::atomic<bool> claimed;

// OpenBLAS takes 128 MiB at its first call and keeps them.
inline std::size_t Unclaimed() { return !OpenBlasConfig || claimed ? 0 : 129 << 20; }

// Older versions retry for ever if they cannot, so that call must not come when matrices have
// filled the memory.
inline void ClaimBuffer() {
  const std::size_t bytes = Unclaimed();
  if (bytes == 0) return;
  void* volatile room = std::malloc(bytes);
  if (!room) OutOfMemory(bytes);
  std::free(room);
  const int one = 1;
  const double a = 1;
  double b = 1;
  Trsm("L", "L", "N", "N", &one, &one, &a, &a, &one, &b, &one);
  claimed = true;
}

}  // namespace El::detail::blas

#endif
