// Calls the BLAS or LAPACK with 64-bit integers, and says at exit whether anything was written.
// Built with -DHOST, it instead makes a call with 32-bit integers, and then runs such a module.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void dgetrf_(), dtrsm_();

#ifdef HOST
int main(int argc, char **argv) {
  int n = 1;
  double a = 2, b = 6;
  dtrsm_("L", "L", "N", "N", &n, &n, &(double){1}, &a, &n, &b, &n, 1L, 1L, 1L, 1L);
  printf("%g, ", b);
  int (*const run)(void) = dlsym(dlopen(argv[argc - 1], RTLD_NOW | RTLD_LOCAL), "main");
  return run() != 0;
}
#else
static double a[] = {1, 2, 3, 4}, b[] = {1, 1, 1, 1};
static int64_t pivots[2], info = -1;

static void tell(void) {
  puts(a[0] == 1 && b[1] == 1 && pivots[0] == 0 && info == -1 ? "untouched" : "written");
}

int main(void) {
  int64_t n = 2;
  atexit(tell);
#ifdef LAPACK
  dgetrf_(&n, &n, a, &n, pivots, &info);
#else
  dtrsm_("L", "L", "N", "N", &n, &n, &(double){1}, a, &n, b, &n, 1L, 1L, 1L, 1L);
#endif
  return 0;
}
#endif
