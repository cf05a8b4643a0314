// Solves a system with 64-bit integers, by the names that NAME makes, and prints what comes of it.
// Built with -DHOST, it instead makes a call with 32-bit integers, and then runs such a module.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#ifdef HOST
void dtrsm_();

// The program's own comes before the module's.
void xerbla_(const char *name, const int *position, size_t length) {
  printf("%.*s%d, ", (int)length, name, *position);
}

int main(int argc, char **argv) {
  int n[] = {1, -1};
  double a = 2, b = 6;
  dtrsm_("L", "L", "N", "N", n, n, &(double){1}, &a, n, &b, n, 1L, 1L, 1L, 1L);
  printf("%g, ", b);
  int (*const run)(void) = dlsym(dlopen(argv[argc - 1], RTLD_NOW | RTLD_LOCAL), "main");
  return run() != 0;
}
#else
#ifndef NAME
#define NAME(name) name##_
#define C_NAME(name) name
#endif

void NAME(dgesv)(), NAME(dgetrs)(), NAME(dtrsm)(), C_NAME(cblas_dgemm)();

void NAME(xerbla)(const char *name, const int64_t *position, size_t length) {
  printf("%.*s%lld, ", (int)length, name, (long long)*position);
}

int main(void) {
  const int64_t three = 3, one = 1;
  // Its lower half alone would be a valid size.
  const int64_t negative = INT64_MIN + 1;
  const double a[] = {1, 2, 4, 2, 0, 0, 0, 1, 0};
  double factors[] = {1, 2, 4, 2, 0, 0, 0, 1, 0}, x[] = {5, 5, 4}, y[] = {17, 2, 2}, b[3];
  int64_t pivots[] = {-1, -1, -1}, info = -1;
  NAME(dgesv)(&three, &one, factors, &three, pivots, x, &three, &info);
  printf("%lld: %lld %lld %lld, ", (long long)info, (long long)pivots[0], (long long)pivots[1],
         (long long)pivots[2]);
  NAME(dgetrs)("T", &three, &one, factors, &three, pivots, y, &three, &info, 1L);
  C_NAME(cblas_dgemm)(102, 111, 111, three, one, three, 1.0, a, three, x, three, 0.0, b, three);
  printf("%g %g %g, %g %g %g, %g %g %g, ", x[0], x[1], x[2], y[0], y[1], y[2], b[0], b[1], b[2]);
  NAME(dgesv)(&three, &negative, factors, &three, pivots, x, &three, &info);
  NAME(dtrsm)("L", "L", "N", "N", &negative, &one, a, a, &three, x, &three, 1L, 1L, 1L, 1L);
  printf("%lld\n", (long long)info);
  return 0;
}
#endif
