// Calls dsyevd by the name NAME(dsyevd), with integers of the type INTEGER. With STAND_IN, it is a
// LAPACK that has such names instead, and with HOST a program that keeps a module's symbols apart.
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(HOST)

int main(int count, char **words) {
  return ((int (*)(void))dlsym(dlopen(words[count - 1], RTLD_NOW | RTLD_LOCAL), "main"))();
}

#elif defined(STAND_IN)

void dsterf_();

void NAME(dsterf)(void *n, void *d, void *e, void *info) { dsterf_(n, d, e, info); }

void NAME(dsyevd)(void) { printf("host, "); }

#else

void NAME(dsyevd)();

// Whether it finds the eigenvalues of the matrix of min(i, j).
static int right(INTEGER n) {
  const INTEGER length = 2 * n + 1, one = 1;
  INTEGER info = -1, integers[1];
  double *const A = malloc(sizeof *A * n * n);
  double values[n], work[length], worst = 0;
  for (long at = 0; at < n * n; at++) A[at] = fmin(at % n, at / n) + 1;
  for (long i = 0; i < n; i++) values[i] = 0;
  NAME(dsyevd)("N", "L", &n, A, &n, values, work, &length, integers, &one, &info, 1, 1);
  for (long i = 0; i < n; i++) {
    const double sine = sin(M_PI * (2 * (n - i) - 1) / (4 * n + 2));
    worst = fmax(worst, fabs(4 * sine * sine * values[i] - 1));
  }
  free(A);
  return info == 0 && integers[0] == 1 && worst < 1e-8;
}

int main(void) {
  const int small = right(5);
  printf("%d %d\n", small, right(2101));
}

#endif
