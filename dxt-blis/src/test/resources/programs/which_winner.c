// Prints the number of the winner that a call of Cholesky runs. The arguments are the type's
// position, the order and the threads. The routine's file is compiled with -finstrument-functions.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "dxtblas.h"

void __cyg_profile_func_enter(void *function, void *caller) {
  (void)caller;
  Dl_info symbol;
  int number;
  if (dladdr(function, &symbol) && symbol.dli_saddr == function &&
      sscanf(symbol.dli_sname, "dxter_chol_l_%d", &number) == 1)
    printf("%d\n", number);
}

void __cyg_profile_func_exit(void *function, void *caller) { (void)function, (void)caller; }

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  const dxt_type type = (dxt_type)atoi(argv[1]);
  const int n = atoi(argv[2]);
  dxt_set_threads(atoi(argv[3]));
  const dxt_matrix A = dxt_view(type, calloc((size_t)n * n, dxt_sizeof(type)), n, n, n);
  for (int i = 0; i < n; i++) {
    if (type == DXT_FLOAT || type == DXT_COMPLEX_FLOAT) {
      *(float *)dxt_at(A, i, i) = 1;
    } else {
      *(double *)dxt_at(A, i, i) = 1;
    }
  }
  return dxter_chol_l(A);
}
