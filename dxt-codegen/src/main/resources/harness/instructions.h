// Runs each instruction of an instruction set on given numbers. For each that is wrong, it prints
// its position in the table, a tab, and why. `dxt_real` is the type of a lane.
#pragma once

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static sigjmp_buf dxt_escape;
static const char *dxt_case;
static char dxt_why[200];

// One page between two that must not be touched.
static char *dxt_page;
static long dxt_page_bytes;

// The compiler cannot see through this, so it cannot work out the result by itself.
static inline void dxt_set(void *to, size_t bytes, const dxt_real *from) {
  for (size_t i = 0; i < bytes; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
}

// An array whose numbers from `first` to `end` lie at the start of the page, or at its end.
static inline dxt_real *dxt_place(int at_end, int first, int end, const dxt_real *numbers) {
  dxt_real *const p =
      at_end ? (dxt_real *)(dxt_page + dxt_page_bytes) - end : (dxt_real *)dxt_page - first;
  dxt_set(p + first, (end - first) * sizeof *p, numbers + first);
  return p;
}

// Where a NaN is wanted, anything will do, and nothing is read.
static inline void dxt_expect(const void *result, int count, const dxt_real *wanted) {
  const double slack = 2 * (sizeof *wanted == sizeof(float) ? FLT_EPSILON : DBL_EPSILON);
  for (int i = 0; i < count; i++) {
    dxt_real found;
    if (isnan(wanted[i])) continue;
    dxt_set(&found, sizeof found, (const dxt_real *)result + i);
    if (!(fabs(found - wanted[i]) <= slack * fabs(wanted[i]))) {
      snprintf(dxt_why, sizeof dxt_why, "lane %d is %.9g, and should be %.9g", i, found, wanted[i]);
      siglongjmp(dxt_escape, 1);
    }
  }
}

static void dxt_trapped(int number) { siglongjmp(dxt_escape, number); }

static void dxt_try(int position, void (*run)(void)) {
  const int trap = sigsetjmp(dxt_escape, 1);
  if (trap == 0) {
    run();
  } else if (trap == 1) {
    printf("%d\t%s, with %s\n", position, dxt_why, dxt_case);
  } else if (trap == SIGILL) {
    printf("%d\tthe processor lacks it, though isa_test holds\n", position);
  } else {
    printf("%d\tit touches memory outside its range, with %s\n", position, dxt_case);
  }
}

static int dxt_try_all(void (*const *all)(void), int count) {
  dxt_page_bytes = sysconf(_SC_PAGESIZE);
  char *const pages = mmap(NULL, 3 * dxt_page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  dxt_page = pages + dxt_page_bytes;
  if (pages == MAP_FAILED || mprotect(dxt_page, dxt_page_bytes, PROT_READ | PROT_WRITE) != 0) {
    perror("cannot map memory");
    return 1;
  }
  signal(SIGSEGV, dxt_trapped);
  signal(SIGBUS, dxt_trapped);
  signal(SIGILL, dxt_trapped);
  for (int i = 0; i < count; i++) dxt_try(i, all[i]);
  puts("done");
  return 0;
}
