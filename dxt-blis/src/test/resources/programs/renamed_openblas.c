// With COUNT and THREADED defined, a library that tells a thread count by those names. Otherwise a
// program that loads it privately, and prints how many threads it has after a product at each
// count.
#ifdef COUNT
int count;
int COUNT(void) { return count; }
int THREADED(void) { return 1; }
#else
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>

void scipy_dgemm_();

enum { N = 400 };

static size_t threads_after_product(void) {
  static double a[N * N], c[N * N];
  const int n = N;
  scipy_dgemm_("N", "N", &n, &n, &n, &(double){1}, a, &n, a, &n, &(double){1}, c, &n);
  glob_t tasks;
  return glob("/proc/self/task/*", 0, NULL, &tasks) == 0 ? tasks.gl_pathc : 0;
}

int main(void) {
  int *const count = dlsym(dlopen("./libsome_openblas.so", RTLD_NOW | RTLD_LOCAL), "count");
  for (*count = 1; *count <= 2; ++*count)
    printf("%zu%c", threads_after_product(), *count == 1 ? ' ' : '\n');
}
#endif
