// Which caches a thread runs on, as Linux tells. Where it does not, all threads count as on the
// first, which costs only locality.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include "dxt_internal.h"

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
