// How many threads a call may take. A program that was written for another BLAS has set its limits
// on that one, or on OpenMP.
#include <stdlib.h>

#include "dxt_internal.h"

static atomic_int chosen;

void dxt_set_threads(int count) { chosen = count; }

static int quota;

static void find_quota(void) { quota = dxt_cpu_quota(); }

static long variable(const char *name) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : 0;
}

// A limit that is not positive is none.
static long within(long count, long limit) { return 0 < limit && limit < count ? limit : count; }

static long default_count(void) {
  const dxt_openmp openmp = dxt_host_openmp();
  if (openmp.in_parallel != NULL && openmp.in_parallel()) return 1;
  long count = variable("OMP_NUM_THREADS");
  if (count <= 0) count = dxt_cpu_count();
  count = within(count, variable("OMP_THREAD_LIMIT"));
  count = within(count, variable("OPENBLAS_NUM_THREADS"));
  count = within(count, variable("BLIS_NUM_THREADS"));
  count = within(count, variable("MKL_NUM_THREADS"));
  dxt_getter *const getters[] = {openmp.max_threads, openmp.thread_limit, dxt_openblas_threads};
  for (size_t i = 0; i < sizeof getters / sizeof *getters; i++) {
    if (getters[i] != NULL) count = within(count, getters[i]());
  }
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_quota);
  return within(count, quota);
}

int dxt_thread_limit(void) {
  long count = chosen;
  if (count <= 0) count = variable("DXT_NUM_THREADS");
  if (count <= 0) count = default_count();
  return (int)within(DXT_MOST_THREADS, count);
}
