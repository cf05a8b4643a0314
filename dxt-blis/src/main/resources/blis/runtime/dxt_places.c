// Which CPUs the process may use, and which caches a thread runs on, as Linux tells. Where it does
// not, all threads count as on the first, which costs only locality.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "dxt_internal.h"

// The set is null if the system does not tell, or if there is no memory for it.
typedef struct {
  cpu_set_t *set;
  size_t bytes;
} cpus;

// Linux refuses a set that is too small for all the CPUs that the machine could have.
static cpus affinity(void) {
  for (int count = CPU_SETSIZE; count <= INT32_MAX / 2; count *= 2) {
    const cpus own = {CPU_ALLOC(count), CPU_ALLOC_SIZE(count)};
    if (own.set == NULL || sched_getaffinity(0, own.bytes, own.set) == 0) return own;
    const bool too_small = errno == EINVAL;
    CPU_FREE(own.set);
    if (!too_small) break;
  }
  return (cpus){NULL, 0};
}

// Under OMP_PROC_BIND, OpenMP pins the first thread as it loads.
static cpus usable_cpus(void) {
  const dxt_openmp openmp = dxt_host_openmp();
  const cpus usable = affinity();
  const int count = usable.set != NULL && openmp.places != NULL ? openmp.places() : 0;
  for (int place = 0; place < count; place++) {
    int ids[openmp.place_size(place) + 1];
    openmp.place_cpus(place, ids);
    for (int i = 0; i < openmp.place_size(place); i++) CPU_SET_S(ids[i], usable.bytes, usable.set);
  }
  return usable;
}

int dxt_cpu_count(void) {
  const cpus usable = usable_cpus();
  const int count = usable.set != NULL ? CPU_COUNT_S(usable.bytes, usable.set) : 1;
  CPU_FREE(usable.set);
  return count;
}

void dxt_unpin(pthread_t thread) {
  const cpus usable = usable_cpus();
  if (usable.set != NULL) pthread_setaffinity_np(thread, usable.bytes, usable.set);
  CPU_FREE(usable.set);
}

void dxt_leave_cpu(int cpu, int threads) {
  if (cpu < 0 || sched_getcpu() != cpu) return;
  const cpus own = affinity();
  if (own.set != NULL && CPU_COUNT_S(own.bytes, own.set) >= threads) {
    CPU_CLR_S((size_t)cpu, own.bytes, own.set);
    sched_setaffinity(0, own.bytes, own.set);
    CPU_SET_S((size_t)cpu, own.bytes, own.set);
    sched_setaffinity(0, own.bytes, own.set);
  }
  CPU_FREE(own.set);
}

// By CPU.
static dxt_place *places;
static int place_count;

// The lowest CPU that shares a cache of some level with this one, or -1. The first level has two
// indices, so those of the others are their levels.
static int first_sharer(int cpu, int level) {
  char name[96];
  snprintf(name, sizeof name, "/sys/devices/system/cpu/cpu%d/cache/index%d/shared_cpu_list", cpu,
           level);
  FILE *const file = fopen(name, "re");
  if (file == NULL) return -1;
  int first;
  if (fscanf(file, "%d", &first) != 1 || first < 0 || first > cpu) first = -1;
  fclose(file);
  return first;
}

static void find_places(void) {
  const dxt_int count = dxt_max(1, sysconf(_SC_NPROCESSORS_CONF));
  int *const caches_in = calloc((size_t)count, sizeof *caches_in);
  places = calloc((size_t)count, sizeof *places);
  for (int cpu = 0, sockets = 0; caches_in != NULL && places != NULL && cpu < count; cpu++) {
    const int outer = first_sharer(cpu, 3), inner = first_sharer(cpu, 2);
    if (outer < 0 || inner < 0) break;
    const int socket = outer == cpu ? sockets++ : places[outer].socket;
    places[cpu] = (dxt_place){socket, inner == cpu ? caches_in[socket]++ : places[inner].cache};
    place_count = cpu + 1;
  }
  free(caches_in);
}

dxt_place dxt_here(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_places);
  const int cpu = sched_getcpu();
  return cpu >= 0 && cpu < place_count ? places[cpu] : (dxt_place){0, 0};
}
