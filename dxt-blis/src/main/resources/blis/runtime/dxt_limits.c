// How many threads a call may take. A program that was written for another BLAS has set its limits
// on that one, or on OpenMP.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "dxt_internal.h"

typedef int getter(void);

// Each is null unless the program has it.
getter omp_get_max_threads __attribute__((weak));
getter omp_get_thread_limit __attribute__((weak));
getter omp_in_parallel __attribute__((weak));
getter openblas_get_num_threads __attribute__((weak));
getter openblas_get_parallel __attribute__((weak));
// Before glibc 2.34 these come with -ldl. A program without that loads no library later.
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dlclose
#pragma weak dlerror

static atomic_int chosen;

void dxt_set_threads(int count) { chosen = count; }

// ---- An OpenBLAS that is loaded later, and privately, as by NumPy ----

// Held while the loader's list is read, since a child of a fork would inherit the loader's lock.
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

static void start_reading(void) { pthread_mutex_lock(&reading); }

static void stop_reading(void) { pthread_mutex_unlock(&reading); }

__attribute__((constructor)) static void guard_forks(void) {
  pthread_atfork(start_reading, stop_reading, stop_reading);
}

static int read_libraries(int (*visit)(struct dl_phdr_info *, size_t, void *), void *result) {
  start_reading();
  const int found = dl_iterate_phdr(visit, result);
  stop_reading();
  return found;
}

static int count_loads(struct dl_phdr_info *library, size_t size, void *loads) {
  (void)size;
  *(unsigned long long *)loads = library->dlpi_adds;
  return true;
}

typedef struct {
  int skipped;
  char name[PATH_MAX];
} candidate;

// Only the name is taken, as dlopen could deadlock in here.
static int name_blas(struct dl_phdr_info *library, size_t size, void *result) {
  (void)size;
  candidate *const blas = result;
  const char *const name = library->dlpi_name;
  if (strstr(basename(name), "blas") == NULL || strlen(name) >= PATH_MAX || blas->skipped-- > 0)
    return false;
  strcpy(blas->name, name);
  return true;
}

// A build of OpenBLAS without threads always counts 1, which is no wish of the program's.
static getter *if_threaded(getter *count, getter *threaded) {
  return threaded != NULL && threaded() != 0 ? count : NULL;
}

// The library that is found stays open, so that its function does not go away.
static getter *search_for_openblas(void) {
  candidate blas = {.skipped = 0};
  for (int seen = 1; dlopen != NULL && read_libraries(name_blas, &blas); blas.skipped = seen++) {
    void *const library = dlopen(blas.name, RTLD_LAZY | RTLD_NOLOAD);
    if (library == NULL) continue;
    getter *const count = if_threaded((getter *)dlsym(library, "openblas_get_num_threads"),
                                      (getter *)dlsym(library, "openblas_get_parallel"));
    if (count != NULL) return count;
    dlclose(library);
  }
  return NULL;
}

// The search is repeated only after another library has been loaded.
static getter *openblas_count(void) {
  static getter *_Atomic found;
  static atomic_ullong searched;
  if (openblas_get_num_threads != NULL)
    return if_threaded(openblas_get_num_threads, openblas_get_parallel);
  unsigned long long loads;
  if (found == NULL && read_libraries(count_loads, &loads) && loads != searched) {
    getter *const count = search_for_openblas();
    if (count != NULL) found = count;
    searched = loads;
    // The program must not find our misses among its errors.
    if (dlerror != NULL) dlerror();
  }
  return found;
}

// ---- All the limits ----

static int quota;

static void find_quota(void) { quota = dxt_cpu_quota(); }

static long variable(const char *name) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : 0;
}

// A limit that is not positive is none.
static long within(long count, long limit) { return 0 < limit && limit < count ? limit : count; }

static long default_count(void) {
  if (omp_in_parallel != NULL && omp_in_parallel()) return 1;
  long count = variable("OMP_NUM_THREADS");
  if (count <= 0) count = dxt_cpu_count();
  count = within(count, variable("OPENBLAS_NUM_THREADS"));
  count = within(count, variable("BLIS_NUM_THREADS"));
  count = within(count, variable("MKL_NUM_THREADS"));
  getter *const getters[] = {omp_get_max_threads, omp_get_thread_limit, openblas_count()};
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
