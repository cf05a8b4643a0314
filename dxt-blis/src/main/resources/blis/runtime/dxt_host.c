// What the program has of OpenMP and OpenBLAS. It may load either later, and privately, as NumPy
// does.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <string.h>

#include "dxt_internal.h"

// Each is null unless the program is linked with it.
dxt_getter omp_get_max_threads __attribute__((weak));
dxt_getter omp_get_thread_limit __attribute__((weak));
dxt_getter omp_in_parallel __attribute__((weak));
dxt_getter omp_get_num_places __attribute__((weak));
int omp_get_place_num_procs(int place) __attribute__((weak));
void omp_get_place_proc_ids(int place, int *ids) __attribute__((weak));
dxt_getter openblas_get_num_threads __attribute__((weak));
dxt_getter openblas_get_parallel __attribute__((weak));
// Before glibc 2.34 these come with -ldl. A program without that loads no library later.
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dlclose
#pragma weak dlerror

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
  const char *word;
  int skipped;
  char name[PATH_MAX];
} candidate;

// Only the name is taken, as dlopen could deadlock in here.
static int name_next(struct dl_phdr_info *library, size_t size, void *result) {
  (void)size;
  candidate *const next = result;
  const char *const name = library->dlpi_name;
  if (strstr(basename(name), next->word) == NULL || strlen(name) >= PATH_MAX || next->skipped-- > 0)
    return false;
  strcpy(next->name, name);
  return true;
}

// A library whose name holds a word, and from which `take` gets what it needs.
typedef struct wanted {
  const char *word;
  bool (*take)(struct wanted *it, void *library);
  atomic_bool found;
  atomic_ullong searched;
} wanted;

// The search is repeated only after another library has been loaded. The one that is found stays
// open, so that its functions do not go away.
static void search(wanted *it) {
  unsigned long long loads;
  if (it->found || dlopen == NULL || !read_libraries(count_loads, &loads) || loads == it->searched)
    return;
  candidate next = {.word = it->word};
  for (int seen = 1; !it->found && read_libraries(name_next, &next); next.skipped = seen++) {
    void *const library = dlopen(next.name, RTLD_LAZY | RTLD_NOLOAD);
    if (library != NULL && it->take(it, library)) {
      it->found = true;
    } else if (library != NULL) {
      dlclose(library);
    }
  }
  it->searched = loads;
  // The program must not find our misses among its errors.
  dlerror();
}

typedef struct {
  wanted library;
  const char *name;
  void *address;
} routine;

static bool take_routine(wanted *it, void *library) {
  routine *const sought = (routine *)it;
  sought->address = dlsym(library, sought->name);
  return sought->address != NULL;
}

void *dxt_loaded_routine(const char *name) {
  routine sought = {.library = {.word = "", .take = take_routine}, .name = name};
  search(&sought.library);
  return sought.address;
}

// A build of OpenBLAS without threads always counts 1, which is no wish of the program's.
static dxt_getter *if_threaded(dxt_getter *count, dxt_getter *threaded) {
  return threaded != NULL && threaded() != 0 ? count : NULL;
}

// A process may hold several builds of OpenBLAS, whose symbols differ. NumPy's wheel brings one,
// and SciPy's another.
typedef struct {
  wanted library;
  const char *count_name, *threaded_name;
  dxt_getter *_Atomic count;
} openblas;

static bool take_openblas(wanted *it, void *library) {
  openblas *const build = (openblas *)it;
  dxt_getter *const count = if_threaded((dxt_getter *)dlsym(library, build->count_name),
                                        (dxt_getter *)dlsym(library, build->threaded_name));
  if (count != NULL) build->count = count;
  return count != NULL;
}

#define BUILD(prefix, suffix)                               \
  {                                                         \
    .library = {.word = "blas", .take = take_openblas},     \
    .count_name = prefix "openblas_get_num_threads" suffix, \
    .threaded_name = prefix "openblas_get_parallel" suffix  \
  }

int dxt_openblas_threads(void) {
  static openblas builds[] = {BUILD("", ""), BUILD("", "64_"), BUILD("scipy_", ""),
                              BUILD("scipy_", "64_")};
  int least = 0;
  for (openblas *build = builds; build != builds + sizeof builds / sizeof *builds; build++) {
    const bool linked = build == builds && openblas_get_num_threads != NULL;
    if (!linked) search(&build->library);
    dxt_getter *const count =
        linked ? if_threaded(openblas_get_num_threads, openblas_get_parallel) : build->count;
    const int threads = count != NULL ? count() : 0;
    if (threads > 0 && (least == 0 || threads < least)) least = threads;
  }
  return least;
}

static const char *const openmp_names[] = {"omp_get_max_threads",     "omp_get_thread_limit",
                                           "omp_in_parallel",         "omp_get_num_places",
                                           "omp_get_place_num_procs", "omp_get_place_proc_ids"};
static void *_Atomic late_openmp[sizeof openmp_names / sizeof *openmp_names];

// The first comes last, so that whoever finds it finds them all.
static bool take_openmp(wanted *it, void *library) {
  (void)it;
  if (dlsym(library, openmp_names[0]) == NULL) return false;
  for (int i = sizeof openmp_names / sizeof *openmp_names - 1; i >= 0; i--)
    late_openmp[i] = dlsym(library, openmp_names[i]);
  return true;
}

dxt_openmp dxt_host_openmp(void) {
  static wanted openmp = {.word = "omp", .take = take_openmp};
  if (omp_get_max_threads != NULL) {
    return (dxt_openmp){omp_get_max_threads, omp_get_thread_limit,    omp_in_parallel,
                        omp_get_num_places,  omp_get_place_num_procs, omp_get_place_proc_ids};
  }
  search(&openmp);
  if (late_openmp[0] == NULL) return (dxt_openmp){0};
  return (dxt_openmp){(dxt_getter *)late_openmp[0], (dxt_getter *)late_openmp[1],
                      (dxt_getter *)late_openmp[2], (dxt_getter *)late_openmp[3],
                      (int (*)(int))late_openmp[4], (void (*)(int, int *))late_openmp[5]};
}
