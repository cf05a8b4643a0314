// What the standard entry points share: the ways in, options and errors.
#ifndef DXT_ABI_H
#define DXT_ABI_H

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dxt_entries.h"

// The routines, on pointers to their matrices.
// GENERATED

#pragma GCC visibility push(hidden)

// ---- The ways in ----

// How a routine was reached.
typedef struct {
  dxt_type type;
  bool wide;  // whether its integers have 64 bits
  enum __attribute__((packed)) { DXT_PLAIN, DXT_RENAMED } way;
  const void *caller;
} dxt_call;

// A page of code is examined when it first calls. It then has one of two places in this table, as
// twice its number, and one more if its integers are wide.
enum { DXT_PAGE = 4096, DXT_PAGE_PLACES = 1024 };
extern _Atomic uintptr_t dxt_known_pages[DXT_PAGE_PLACES][2];
__attribute__((cold)) bool dxt_examine_caller(const void *caller);

static inline bool is_wide(const void *caller) {
  const uintptr_t page = (uintptr_t)caller / DXT_PAGE;
  _Atomic uintptr_t *const places = dxt_known_pages[page % DXT_PAGE_PLACES];
  for (int i = 0; i < 2; i++) {
    const uintptr_t known = places[i];
    if (known / 2 == page) return known % 2;
  }
  return dxt_examine_caller(caller);
}

// The calls of one name, by all its ways in.
typedef struct dxt_tally {
  const char *name;
  _Atomic int64_t calls, nanoseconds;
  struct dxt_tally *next;
} dxt_tally;

extern bool dxt_verbose;
int64_t dxt_nanoseconds(void);
void dxt_count(dxt_tally *tally, int64_t start);

// Hands the position of a bad argument to the caller's xerbla.
__attribute__((cold)) void dxt_refuse(dxt_call call, const char *name, int position);

// The routine of this name, such as dsterf, in the caller's LAPACK. The program ends if it has
// none.
void *dxt_host_routine(dxt_call call, const char *name);

#pragma GCC visibility pop

#define ONE_WAY(symbol, name, type, wide, way, PARAMETERS, ...) \
  void symbol PARAMETERS {                                      \
    const void *const caller = __builtin_return_address(0);     \
    const dxt_call call = {type, wide, way, caller};            \
    const int64_t start = dxt_verbose ? dxt_nanoseconds() : 0;  \
    __VA_ARGS__;                                                \
    if (dxt_verbose) dxt_count(&name##_tally, start);           \
  }

// Defines a routine under all its names, with statements that know the `call`. Libraries of either
// width use the plain name. One with 64_ at its end is for 64 bits, and the OpenBLAS in NumPy's and
// SciPy's wheels puts scipy_ in front.
#define ALL_WAYS(plain, suffixed, name, type, PARAMETERS, ...)                    \
  static dxt_tally name##_tally = {#name, 0, 0, NULL};                            \
  ONE_WAY(plain, name, type, is_wide(caller), DXT_PLAIN, PARAMETERS, __VA_ARGS__) \
  ONE_WAY(scipy_##plain, name, type, false, DXT_RENAMED, PARAMETERS, __VA_ARGS__) \
  ONE_WAY(suffixed, name, type, true, DXT_RENAMED, PARAMETERS, __VA_ARGS__)       \
  void scipy_##suffixed PARAMETERS __attribute__((alias(#suffixed)));

#define FORTRAN(name, ...) ALL_WAYS(name##_, name##_64_, name, __VA_ARGS__)

// ---- Arguments ----

static inline dxt_int integer(dxt_call call, const void *address) {
  return call.wide ? (dxt_int) * (const int64_t *)address : *(const int32_t *)address;
}

// The position of a letter among some capitals, in either case, or -1.
static inline int option(char letter, const char *capitals) {
  for (int i = 0; capitals[i] != 0; i++) {
    if ((letter & ~('a' - 'A')) == capitals[i]) return i;
  }
  return -1;
}

// Whether a leading dimension is too small.
static inline bool cramped(dxt_matrix A) { return A.column_step < 1 || A.column_step < A.rows; }

static inline void refuse(dxt_call call, const char *name, int position) {
  if (position != 0) dxt_refuse(call, name, position);
}

// The standard interfaces have no way to report that a routine could not run.
static inline int ran(int status) {
  if (status >= 0) return status;
  fprintf(stderr, "dxtblas: %s\n",
          status == DXT_NO_MEMORY ? "no memory for workspace"
                                  : "a matrix is a null pointer, or out of bounds");
  abort();
}

#endif
