// The entry points that serve some calls of a LAPACK driver, and pass all others on to the
// program's.
#ifndef DXT_DRIVERS_H
#define DXT_DRIVERS_H

#include "columns.h"

// A symbol of a version that is not the default is there for the loader, but not for a linker or
// for dlsym. So a program is still linked to the LAPACK that it needs, and a search finds only
// that.
#define UNLISTED(function, symbol) __asm__(".symver " #function ", " #symbol "@DXTBLAS");

// The result is `info`, or negative for a call to pass on. The lengths of its options follow the
// arguments.
#define DRIVER(name, type, PARAMETERS, result, info, HOST_PARAMETERS, HOST_ARGUMENTS) \
  ALL_WAYS(name##_unlisted, name##_64_unlisted, name, type, PARAMETERS, {             \
    const int status = result;                                                        \
    if (status < 0) {                                                                 \
      ((void(*) HOST_PARAMETERS)dxt_host_routine(call, #name)) HOST_ARGUMENTS;        \
      return;                                                                         \
    }                                                                                 \
    finish(call, #name, status, info);                                                \
  })                                                                                  \
  UNLISTED(name##_unlisted, name##_)                                                  \
  UNLISTED(name##_64_unlisted, name##_64_)                                            \
  UNLISTED(scipy_##name##_unlisted, scipy_##name##_)                                  \
  UNLISTED(scipy_##name##_64_unlisted, scipy_##name##_64_)

static inline int serve_only(bool condition) { return condition ? 0 : -1; }

// The host's iteration on a tridiagonal matrix. It takes real arrays, so the real parts of complex
// columns move together, and apart again.
static inline int iterate(dxt_call call, const dxt_matrix *E, const dxt_matrix *D) {
  const bool single = dxt_is_single(call.type);
  const dxt_int part = single ? 4 : 8, size = dxt_sizeof(call.type);
  for (dxt_int i = 1; size != part && i < D->rows; i++) {
    memcpy(D->data + i * part, D->data + i * size, (size_t)part);
    memcpy(E->data + i * part, E->data + i * size, (size_t)part);
  }
  union {
    int32_t narrow;
    int64_t wide;
  } n, info = {.wide = 0};
  call.wide ? (void)(n.wide = D->rows) : (void)(n.narrow = (int32_t)D->rows);
  void (*const sterf)(void *, void *, void *, void *) =
      dxt_host_routine(call, single ? "ssterf" : "dsterf");
  sterf(&n, D->data, E->data, &info);
  for (dxt_int i = D->rows - 1; size != part && i > 0; i--)
    memcpy(D->data + i * size, D->data + i * part, (size_t)part);
  return (int)integer(call, &info);
}

#define eigenvalues(...) iterate(call, __VA_ARGS__)

#endif
