// The state of a process that added code must heed. A command copies the paragraphs that a file
// needs. Each must come after all that it uses, hold no blank line, and do no harm if another
// command has copied it too. All is C89. On Linux it includes no header, which would fix the
// feature macros too early.

#ifndef DXT_ERRNO
#ifdef __linux__
int *dxt_errno(void) __asm__("__errno_location") __attribute__((__const__));
#define DXT_ERRNO (*dxt_errno())
#else
#include <errno.h>
#define DXT_ERRNO errno
#endif
#endif

// The child of a fork has lost its parent's threads, if it had any. OpenMP would wait for them.
#ifndef DXT_LOST_THREADS
#ifdef __linux__
int dxt_at_fork(void (*)(void), void (*)(void), void (*)(void)) __asm__("pthread_atfork");
extern char dxt_one_thread __asm__("__libc_single_threaded") __attribute__((__weak__));
#define DXT_ALONE (&dxt_one_thread && dxt_one_thread)
#else
#include <pthread.h>
#define dxt_at_fork pthread_atfork
#define DXT_ALONE 0
#endif
static int dxt_had_threads, dxt_lost_threads;
static void dxt_before_fork(void) { dxt_had_threads = !DXT_ALONE; }
static void dxt_in_child(void) { dxt_lost_threads |= dxt_had_threads; }
__attribute__((__constructor__)) static void dxt_watch_forks(void) {
  dxt_lost_threads = dxt_at_fork(dxt_before_fork, 0, dxt_in_child) != 0;
}
#define DXT_LOST_THREADS dxt_lost_threads
#endif

// Whether this thread rounds to nearest and never traps. Unless it may flush subnormal numbers to
// zero, it must also keep them.
#ifndef DXT_WITH_MODES
#define DXT_WITH_MODES
DXT_HELPER int dxt_has_default_modes(int may_flush) {
#if defined __SSE2__
  unsigned control;
  __asm__ __volatile__("stmxcsr %0" : "=m"(control));
  return (control & (may_flush ? 0x7f80 : 0xffc0)) == 0x1f80;
#elif defined __aarch64__
  unsigned long control;
  __asm__ __volatile__("mrs %0, fpcr" : "=r"(control));
  return (may_flush ? control & ~(1ul << 24) : control) == 0;
#else
  volatile float tiny = 1e-30f, above = 1 + tiny, below = 1 - tiny, least = __FLT_DENORM_MIN__;
  return above == below && (may_flush || least + least > 0);
#endif
}
#endif
