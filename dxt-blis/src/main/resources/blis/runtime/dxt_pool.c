// The threads that help a caller.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "dxt_internal.h"

// Calls tend to come in runs, and waking a thread takes as long as a small one.
enum { AWAKE_NANOSECONDS = 10 * 1000 * 1000 };

static struct {
  atomic_bool owned;  // whoever sets this may use the next five, and the kept workspace
  pthread_t workers[DXT_MOST_THREADS];
  int worker_count;
  dxt_job *job;
  int cpu;             // the caller's
  fenv_t environment;  // the caller's rounding, flushing to zero, traps and exception flags
  _Alignas(64) atomic_int seats;  // in the job, still free
  atomic_int left;                // the workers that took one and are through
  atomic_int raised;              // their floating-point exceptions
  atomic_int sleepers;
  atomic_bool closing;
  pthread_mutex_t lock;
  pthread_cond_t wake;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

bool dxt_own_pool(void) { return !atomic_exchange(&pool.owned, true); }

void dxt_release_pool(void) { atomic_store(&pool.owned, false); }

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (int64_t)time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

static bool idle(void) { return pool.seats == 0 && !pool.closing; }

static void rest(void) {
  const int64_t bedtime = now() + AWAKE_NANOSECONDS;
  for (unsigned spins = 0; idle() && now() < bedtime;) dxt_pause(&spins);
  if (!idle()) return;
  pthread_mutex_lock(&pool.lock);
  pool.sleepers++;
  if (idle()) pthread_cond_wait(&pool.wake, &pool.lock);
  pool.sleepers--;
  pthread_mutex_unlock(&pool.lock);
}

static void rouse(void) {
  if (pool.sleepers == 0) return;
  pthread_mutex_lock(&pool.lock);
  pthread_cond_broadcast(&pool.wake);
  pthread_mutex_unlock(&pool.lock);
}

static void *work(void *unused) {
  for (; !pool.closing; rest()) {
    int seat = pool.seats;
    if (seat > 0 && atomic_compare_exchange_strong(&pool.seats, &seat, seat - 1)) {
      // Where another library's idle threads spin, Linux sees no free CPU and leaves two of ours on
      // one. Those threads yield, so a CPU of theirs is as good as a free one.
      dxt_leave_cpu(pool.cpu, pool.job->size);
      fesetenv(&pool.environment);
      dxt_take_part(pool.job, seat);
      pool.raised |= fetestexcept(FE_ALL_EXCEPT);
      pool.left++;
    }
  }
  return unused;
}

// Under a limit on memory, the stacks may take a quarter of it. The program needs the rest.
static int affordable_workers(void) {
  struct rlimit space, data;
  pthread_attr_t defaults;
  if (getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
      pthread_attr_init(&defaults) != 0) {
    return DXT_MOST_THREADS;
  }
  size_t stack = 1;
  pthread_attr_getstacksize(&defaults, &stack);
  pthread_attr_destroy(&defaults);
  const rlim_t count = (space.rlim_cur < data.rlim_cur ? space : data).rlim_cur / 4 / stack;
  return count < DXT_MOST_THREADS ? (int)count : DXT_MOST_THREADS;
}

int dxt_hire(int wanted) {
  if (pool.worker_count >= wanted - 1) return wanted;
  // The program's signals are not for our threads, but for those that a thread causes itself.
  // Blocked, these would kill the program without a call of its handler.
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  const dxt_int most = dxt_min(wanted - 1, affordable_workers());
  while (pool.worker_count < most &&
         pthread_create(&pool.workers[pool.worker_count], NULL, work, NULL) == 0) {
    dxt_unpin(pool.workers[pool.worker_count++]);
  }
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return pool.worker_count + 1;
}

// Sets the flags of exceptions that workers raised. Where traps are on, they have taken them
// already.
static void adopt(int exceptions) {
  fenv_t own;
  fexcept_t flags;
  feholdexcept(&own);
  feraiseexcept(exceptions);
  fegetexceptflag(&flags, exceptions);
  fesetenv(&own);
  fesetexceptflag(&flags, exceptions);
}

// The caller does all that nobody else comes to do.
void dxt_run_together(dxt_job *job) {
  pool.job = job;
  pool.cpu = sched_getcpu();
  fegetenv(&pool.environment);
  pool.left = 0;
  pool.raised = 0;
  pool.seats = job->size - 1;
  rouse();
  dxt_take_part(job, 0);
  const int came = job->size - 1 - atomic_exchange(&pool.seats, 0);
  for (unsigned spins = 0; pool.left < came;) dxt_pause(&spins);
  const int missing = pool.raised & ~fetestexcept(FE_ALL_EXCEPT);
  if (missing != 0) adopt(missing);
}

static void disband(void) {
  pool.closing = true;
  rouse();
  while (pool.worker_count > 0) pthread_join(pool.workers[--pool.worker_count], NULL);
  pool.closing = false;
  dxt_free_kept_room();
}

bool dxt_free_workspace(void) {
  if (!dxt_own_pool()) return false;
  disband();
  dxt_release_pool();
  return true;
}

// The child of a fork has none of the workers, and may have inherited a job in any state.
static void forget_workers(void) {
  dxt_reset_room(pool.owned);
  pthread_mutex_init(&pool.lock, NULL);
  pthread_cond_init(&pool.wake, NULL);
  pool.worker_count = 0;
  pool.seats = 0;
  pool.sleepers = 0;
  pool.closing = false;
  pool.owned = false;
}

__attribute__((constructor)) static void open_pool(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

// The pool stays owned, so that any later call runs alone.
__attribute__((destructor)) static void close_pool(void) {
  if (dxt_own_pool()) disband();
}
