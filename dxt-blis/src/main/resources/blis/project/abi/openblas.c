// OpenBLAS's idle threads spin for 2^26 cycles or more after a call, on the cores that ours need
// when a driver takes turns between the two libraries. This lowers the power, unless the user sets
// it.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdlib.h>

static const char variable[] = "OPENBLAS_THREAD_TIMEOUT", power[] = "20";

// For an OpenBLAS that has started before this library, and asks for the function by its name.
unsigned openblas_thread_timeout(void) {
  const char *const wish = getenv(variable);
  return (unsigned)abs(atoi(wish != NULL ? wish : power));
}

extern char __libc_single_threaded __attribute__((weak));

// For one that is loaded later, as the wheels' are. Another thread might be reading the
// environment.
__attribute__((constructor)) static void set_variable(void) {
  if (&__libc_single_threaded != NULL && __libc_single_threaded) setenv(variable, power, 0);
}
