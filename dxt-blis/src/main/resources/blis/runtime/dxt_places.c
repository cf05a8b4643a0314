// Which CPUs the process may use, and which caches a thread runs on, as Linux tells. Where it does
// not, all threads count as on the first, which costs only locality.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "dxt_internal.h"

// BLIS may bring OpenMP with it, which under OMP_PROC_BIND pins the first thread as it loads.
int omp_get_num_places(void) __attribute__((weak));
int omp_get_place_num_procs(int place) __attribute__((weak));
void omp_get_place_proc_ids(int place, int *ids) __attribute__((weak));

static cpu_set_t usable_cpus(void) {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) CPU_ZERO(&cpus);
  for (int place = 0; omp_get_num_places != NULL && place < omp_get_num_places(); place++) {
    int ids[omp_get_place_num_procs(place) + 1];
    omp_get_place_proc_ids(place, ids);
    for (int i = 0; i < omp_get_place_num_procs(place); i++) CPU_SET(ids[i], &cpus);
  }
  return cpus;
}

int dxt_cpu_count(void) {
  const cpu_set_t cpus = usable_cpus();
  return (int)dxt_max(1, CPU_COUNT(&cpus));
}

void dxt_unpin(void) {
  const cpu_set_t cpus = usable_cpus();
  sched_setaffinity(0, sizeof cpus, &cpus);
}

static dxt_place places[CPU_SETSIZE];

// The lowest CPU that shares a cache of some level with this one, or -1. The first level has two
// indices, so those of the others are their levels.
static int first_sharer(int cpu, int level) {
  char name[96];
  snprintf(name, sizeof name, "/sys/devices/system/cpu/cpu%d/cache/index%d/shared_cpu_list", cpu,
           level);
  FILE *const file = fopen(name, "r");
  if (file == NULL) return -1;
  int first;
  if (fscanf(file, "%d", &first) != 1 || first > cpu) first = -1;
  fclose(file);
  return first;
}

static void find_places(void) {
  static int caches_in[CPU_SETSIZE];
  int sockets = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
    const int outer = first_sharer(cpu, 3), inner = first_sharer(cpu, 2);
    if (outer < 0 || inner < 0) return;
    const int socket = outer == cpu ? sockets++ : places[outer].socket;
    places[cpu] = (dxt_place){socket, inner == cpu ? caches_in[socket]++ : places[inner].cache};
  }
}

dxt_place dxt_here(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_places);
  const int cpu = sched_getcpu();
  return places[cpu >= 0 && cpu < CPU_SETSIZE ? cpu : 0];
}
