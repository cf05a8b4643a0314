// What a parallel loop needs to act as the thread that starts it would have. `dxter parallelize`
// copies it to the top of a file. It is C89, and on x86-64 Linux it needs no header and no library.

#ifndef DXT_ON_THREADS
#if defined __linux__ && defined __x86_64__
typedef struct {
  unsigned sse;
  unsigned short x87;
} dxt_modes;
// Returns the exception flags.
DXT_HELPER int dxt_get_modes(dxt_modes *modes) {
  unsigned short status;
  __asm__ __volatile__("stmxcsr %0\n\tfnstcw %1\n\tfnstsw %2"
                       : "=m"(modes->sse), "=m"(modes->x87), "=m"(status)
                       :
                       : "memory");
  return (int)((modes->sse | status) & 63);
}
DXT_HELPER void dxt_set_modes(const dxt_modes *modes, int flags) {
  const unsigned sse = (modes->sse & ~63u) | (unsigned)flags;
  __asm__ __volatile__("fnclex\n\tfldcw %0\n\tldmxcsr %1" : : "m"(modes->x87), "m"(sse) : "memory");
}
DXT_HELPER int dxt_traps(void) {
  dxt_modes modes;
  dxt_get_modes(&modes);
  return (modes.sse >> 7 & modes.x87 & 63) != 63;
}
#else
#include <fenv.h>
#ifdef __linux__
int dxt_trapping(void) __asm__("fegetexcept") __attribute__((__weak__));
#define dxt_traps() (dxt_trapping && dxt_trapping() > 0)
#else
#define dxt_traps() 0
#endif
typedef fenv_t dxt_modes;
DXT_HELPER int dxt_get_modes(dxt_modes *modes) {
  fegetenv(modes);
  return fetestexcept(FE_ALL_EXCEPT);
}
DXT_HELPER void dxt_set_modes(const dxt_modes *modes, int flags) {
  fesetenv(modes);
  feraiseexcept(flags & ~fetestexcept(FE_ALL_EXCEPT));
}
#endif

#ifdef _OPENMP
int omp_get_thread_num(void);
int omp_get_num_threads(void);
#define DXT_THREAD omp_get_thread_num()
#define DXT_TEAM omp_get_num_threads()
// An exception that traps must do so on the caller's thread.
#define DXT_ON_THREADS (!DXT_LOST_THREADS && !dxt_traps())
#else
#define DXT_THREAD 0
#define DXT_TEAM 1
#define DXT_ON_THREADS 0
#endif

// A thread's floating-point environment and errno before a loop, and what the loop adds to them.
// Its iterations come in rounds, and within a round in the order of the threads.
typedef struct {
  dxt_modes modes;
  int flags, error, new_flags, new_error, error_thread;
  long round, error_round, dxt_iterations;
} dxt_state;

DXT_HELPER dxt_state dxt_save(void) {
  dxt_state state;
  state.flags = dxt_get_modes(&state.modes);
  state.error = DXT_ERRNO;
  state.new_flags = state.new_error = 0;
  state.round = state.dxt_iterations = 0;
  state.error_round = state.error_thread = -1;
  return state;
}

DXT_HELPER dxt_state dxt_enter(const dxt_state *caller) {
  const dxt_state own = dxt_save();
  dxt_set_modes(&caller->modes, caller->flags);
  DXT_ERRNO = 0;
  return own;
}

DXT_HELPER void dxt_next_round(dxt_state *own, long round) {
  int *const error = &DXT_ERRNO;
  if (*error && own->round >= own->error_round) {
    own->new_error = *error;
    own->error_round = own->round;
  }
  *error = 0;
  own->round = round;
}

// The caller gets all the flags, and the errno of the last iteration that set one.
DXT_HELPER void dxt_leave(dxt_state *own, dxt_state *caller) {
  dxt_modes modes;
  const int flags = dxt_get_modes(&modes);
  dxt_next_round(own, 0);
  if (own->new_error || flags & ~caller->flags) {
#ifdef _OPENMP
#pragma omp critical(dxt_leave)
#endif
    {
      caller->new_flags |= flags;
      if (own->new_error &&
          (own->error_round == caller->error_round ? DXT_THREAD > caller->error_thread
                                                   : own->error_round > caller->error_round)) {
        caller->new_error = own->new_error;
        caller->error_round = own->error_round;
        caller->error_thread = DXT_THREAD;
      }
    }
  }
  dxt_set_modes(&own->modes, own->flags);
}

DXT_HELPER void dxt_restore(const dxt_state *caller) {
  dxt_set_modes(&caller->modes, caller->flags | caller->new_flags);
  DXT_ERRNO = caller->new_error ? caller->new_error : caller->error;
}
#endif
