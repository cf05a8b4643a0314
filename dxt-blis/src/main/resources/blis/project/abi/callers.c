// What a call does not show of its caller: how wide its integers are, and where its errors go. The
// libraries that the caller was linked to tell both.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdio.h>

#include "abi.h"

_Atomic uintptr_t dxt_known_pages[DXT_PAGE_PLACES][2];

// The library or program that holds some code.
static void *open_module(const void *code) {
  Dl_info place;
  return dladdr(code, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static void close_module(void *module) {
  if (module != NULL) dlclose(module);
  dlerror();  // or the program would take a failed lookup for its own
}

// A routine among a module's own dependencies, or else among the program's.
static void *linked_routine(void *module, const char *name) {
  void *const routine = module != NULL ? dlsym(module, name) : NULL;
  return routine != NULL ? routine : dlsym(RTLD_DEFAULT, name);
}

// Whether LAPACK writes both halves of a number of its version.
static bool is_wide_lapack(void (*ilaver)(void *, void *, void *)) {
  int32_t version[3][2] __attribute__((aligned(8))) = {{-1, -1}};
  if (ilaver != NULL) ilaver(version[0], version[1], version[2]);
  return version[0][1] != -1;
}

// Whether the BLAS takes for empty a vector whose length is 1 in 32 bits, and negative in 64.
static bool is_wide_blas(int32_t (*idamax)(const void *, const double *, const void *)) {
  const int32_t length[] __attribute__((aligned(8))) = {1, -1},
                         step[] __attribute__((aligned(8))) = {1, 0};
  return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && idamax != NULL &&
         idamax(length, &(double){1}, step) == 0;
}

bool dxt_examine_caller(const void *caller) {
  void *const module = open_module(caller);
  const bool wide = is_wide_lapack(linked_routine(module, "ilaver_")) ||
                    is_wide_blas(linked_routine(module, "idamax_"));
  close_module(module);
  const uintptr_t page = (uintptr_t)caller / DXT_PAGE;
  _Atomic uintptr_t *const places = dxt_known_pages[page % DXT_PAGE_PLACES];
  places[1] = atomic_exchange(&places[0], 2 * page + wide);
  return wide;
}

typedef void handler(const char *name, const void *position, size_t length);

// A program may define its own. Otherwise it comes with any other BLAS that is loaded.
handler xerbla_ __attribute__((weak));

static handler *handler_for(dxt_call call) {
  if (call.way == DXT_PLAIN && xerbla_ != NULL) return xerbla_;
  void *const module = open_module(call.caller);
  void *found = NULL;
  if (call.way == DXT_RENAMED) {
    found = linked_routine(module, call.wide ? "scipy_xerbla_64_" : "scipy_xerbla_");
    if (found == NULL && call.wide) found = linked_routine(module, "xerbla_64_");
  } else {
    found = linked_routine(module, "xerbla_");
  }
  close_module(module);
  return found;
}

void dxt_refuse(dxt_call call, const char *name, int position) {
  char padded[64];
  const int length = snprintf(padded, sizeof padded, "%-6.63s", name);
  const int64_t wide = position;
  handler *const xerbla = handler_for(call);
  if (xerbla != NULL) {
    xerbla(padded, call.wide ? (const void *)&wide : &position, (size_t)length);
  } else {
    fprintf(stderr, "dxtblas: argument %d of %s has an illegal value\n", position, name);
  }
}

// Where the loader would have gone next. A call that came by a jump shows another library as its
// caller, and then any that has the symbol must do.
static void *next_routine(const void *caller, const char *prefix, const char *name,
                          const char *suffix) {
  char symbol[96];
  snprintf(symbol, sizeof symbol, "%s%s%s", prefix, name, suffix);
  void *const module = open_module(caller), *routine = dlsym(RTLD_NEXT, symbol);
  if (routine == NULL && module != NULL) routine = dlsym(module, symbol);
  close_module(module);
  return routine != NULL ? routine : dxt_loaded_routine(symbol);
}

// A search takes longer than a small call. So its result is kept, and its library stays open.
void *dxt_host_routine(dxt_call call, const char *name) {
  static _Thread_local struct found {
    dxt_call call;
    const char *name;
    void *routine;
  } known[61];
  struct found *const place = known + ((uintptr_t)call.caller ^ (uintptr_t)name) % 61;
  if (place->name == name && place->call.caller == call.caller && place->call.way == call.way &&
      place->call.wide == call.wide)
    return place->routine;
  const bool renamed = call.way == DXT_RENAMED;
  const char *const suffix = renamed && call.wide ? "_64_" : "_";
  void *routine = next_routine(call.caller, renamed ? "scipy_" : "", name, suffix);
  if (routine == NULL && renamed && call.wide)
    routine = next_routine(call.caller, "", name, suffix);
  if (routine == NULL) {
    fprintf(stderr, "dxtblas: no library of this program has %s\n", name);
    abort();
  }
  open_module(routine);
  *place = (struct found){call, name, routine};
  return routine;
}
