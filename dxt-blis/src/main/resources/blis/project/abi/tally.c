// With DXT_VERBOSE=1, counts and times the calls of each standard name, and reports them at exit.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <time.h>

#include "abi.h"

bool dxt_verbose;

// Those that have been called, the latest first.
static dxt_tally *_Atomic tallies;

int64_t dxt_nanoseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (int64_t)time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

void dxt_count(dxt_tally *tally, int64_t start) {
  tally->nanoseconds += dxt_nanoseconds() - start;
  if (tally->calls++ > 0) return;
  tally->next = tallies;
  while (!atomic_compare_exchange_weak(&tallies, &tally->next, tally)) continue;
}

// The child of a fork reports only its own calls.
static void forget(void) {
  for (dxt_tally *each = atomic_exchange(&tallies, NULL); each != NULL; each = each->next)
    each->calls = each->nanoseconds = 0;
}

__attribute__((constructor)) static void start(void) {
  const char *const wish = getenv("DXT_VERBOSE");
  dxt_verbose = wish != NULL && *wish != 0 && strcmp(wish, "0") != 0;
  if (dxt_verbose) pthread_atfork(NULL, NULL, forget);
}

// Other threads may still be calling, so the times are copied before they are sorted.
typedef struct {
  const char *name;
  int64_t calls, nanoseconds;
} row;

static int longest_first(const void *one, const void *other) {
  const int64_t a = ((const row *)one)->nanoseconds, b = ((const row *)other)->nanoseconds;
  return (a < b) - (a > b);
}

__attribute__((destructor)) static void report(void) {
  if (!dxt_verbose) return;
  const dxt_tally *const first = tallies;
  size_t count = 0;
  for (const dxt_tally *each = first; each != NULL; each = each->next) count++;
  row rows[count + 1], *end = rows;
  for (const dxt_tally *each = first; each != NULL; each = each->next)
    *end++ = (row){each->name, each->calls, each->nanoseconds};
  qsort(rows, count, sizeof *rows, longest_first);
  fprintf(stderr, "dxtblas served %s %s\n", program_invocation_short_name,
          count == 0 ? "no calls." : "these calls:");
  for (const row *each = rows; each != end; each++) {
    fprintf(stderr, "  %-14s %10" PRId64 " %-5s %12.6f s\n", each->name, each->calls,
            each->calls == 1 ? "call" : "calls", (double)each->nanoseconds * 1e-9);
  }
}
