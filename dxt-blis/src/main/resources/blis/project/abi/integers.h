// Stops a program that was built for a BLAS or LAPACK with 64-bit integers under the same names. A
// call does not show how wide its integers are, but the library that the caller was linked to does.
#ifndef DXT_INTEGERS_H
#define DXT_INTEGERS_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// A routine among a module's own dependencies, or else among the program's.
static inline void *linked_routine(void *module, const char *name) {
  void *const routine = module != NULL ? dlsym(module, name) : NULL;
  return routine != NULL ? routine : dlsym(RTLD_DEFAULT, name);
}

// Whether LAPACK writes both halves of a number of its version.
static inline bool is_wide_lapack(void (*ilaver)(void *, void *, void *)) {
  int32_t version[3][2] __attribute__((aligned(8))) = {{-1, -1}};
  if (ilaver != NULL) ilaver(version[0], version[1], version[2]);
  return version[0][1] != -1;
}

// Whether the BLAS takes for empty a vector whose length is 1 in 32 bits, and negative in 64.
static inline bool is_wide_blas(int32_t (*idamax)(const void *, const double *, const void *)) {
  const int32_t length[] __attribute__((aligned(8))) = {1, -1},
                         step[] __attribute__((aligned(8))) = {1, 0};
  return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && idamax != NULL &&
         idamax(length, &(double){1}, step) == 0;
}

__attribute__((cold)) static void examine_caller(const char *name, const void *caller) {
  Dl_info place;
  const bool found = dladdr(caller, &place);
  void *const module = found ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  const bool wide = is_wide_lapack(linked_routine(module, "ilaver_")) ||
                    is_wide_blas(linked_routine(module, "idamax_"));
  if (module != NULL) dlclose(module);
  dlerror();  // or the program would take a failed lookup for its own
  if (!wide) return;
  fprintf(stderr,
          "dxtblas: %s calls %s and is linked to a BLAS or LAPACK with 64-bit integers, but "
          "dxtblas takes 32-bit ones. Run it without dxtblas.\n",
          found ? place.dli_fname : "the program", name);
  exit(EXIT_FAILURE);
}

// A page of code is examined when it first calls. It has two places in the table of those that
// passed.
static inline void require_narrow_integers(const char *name, const void *caller) {
  enum { PAGE = 4096, PLACES = 1024 };
  static _Atomic uintptr_t passed[PLACES][2];
  const uintptr_t page = (uintptr_t)caller / PAGE;
  _Atomic uintptr_t *const places = passed[page % PLACES];
  if (places[0] == page || places[1] == page) return;
  examine_caller(name, caller);
  places[1] = atomic_exchange(&places[0], page);
}

// The first statement of a function with a standard name.
#define CHECK_CALLER() require_narrow_integers(__func__, __builtin_return_address(0))

#endif
