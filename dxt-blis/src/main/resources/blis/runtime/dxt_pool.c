// The threads that help a caller, and the workspace that is kept for them.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "dxt_internal.h"

enum { HUGE_PAGE = 2 << 20 };

// Calls tend to come in runs, and waking a thread takes as long as a small one.
static const double AWAKE_SECONDS = 1e-2;

static struct {
  atomic_bool owned;  // whoever sets this may use the next five
  char *room;
  size_t room_bytes;
  pthread_t workers[DXT_MOST_THREADS];
  int worker_count;
  dxt_job *job;
  _Alignas(64) atomic_int seats;  // in the job, still free
  atomic_int left;                // the workers that took one and are through
  atomic_int sleepers;
  atomic_bool closing;
  pthread_mutex_t lock;
  pthread_cond_t wake;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

bool dxt_own_pool(void) { return !atomic_exchange(&pool.owned, true); }

void dxt_release_pool(void) { atomic_store(&pool.owned, false); }

char *dxt_pool_room(size_t bytes) {
  if (bytes <= pool.room_bytes) return pool.room;
  bytes = (size_t)dxt_round_up((dxt_int)bytes, HUGE_PAGE);
  free(pool.room);
  pool.room = aligned_alloc(HUGE_PAGE, bytes);
  pool.room_bytes = pool.room ? bytes : 0;
#ifdef MADV_HUGEPAGE
  if (pool.room) madvise(pool.room, bytes, MADV_HUGEPAGE);
#endif
  return pool.room;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool idle(void) { return pool.seats == 0 && !pool.closing; }

static void rest(void) {
  const double bedtime = now() + AWAKE_SECONDS;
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
  dxt_unpin();
  for (; !pool.closing; rest()) {
    int seat = pool.seats;
    if (seat > 0 && atomic_compare_exchange_strong(&pool.seats, &seat, seat - 1)) {
      dxt_take_part(pool.job, seat);
      pool.left++;
    }
  }
  return unused;
}

int dxt_hire(int wanted) {
  if (pool.worker_count >= wanted - 1) return wanted;
  // The program's signals are not for our threads.
  sigset_t all, callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  while (pool.worker_count < wanted - 1 &&
         pthread_create(&pool.workers[pool.worker_count], NULL, work, NULL) == 0) {
    pool.worker_count++;
  }
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  return pool.worker_count + 1;
}

// The caller does all that nobody else comes to do.
void dxt_run_together(dxt_job *job) {
  pool.job = job;
  pool.left = 0;
  pool.seats = job->size - 1;
  rouse();
  dxt_take_part(job, 0);
  const int came = job->size - 1 - atomic_exchange(&pool.seats, 0);
  for (unsigned spins = 0; pool.left < came;) dxt_pause(&spins);
}

// The child of a fork has none of the workers, and may have inherited a job in any state.
static void forget_workers(void) {
  if (pool.owned) {
    pool.room = NULL;
    pool.room_bytes = 0;
  }
  pthread_mutex_init(&pool.lock, NULL);
  pthread_cond_init(&pool.wake, NULL);
  pool.worker_count = pool.seats = pool.sleepers = 0;
  pool.owned = false;
}

__attribute__((constructor)) static void open_pool(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

// The pool stays owned, so that any later call runs alone.
__attribute__((destructor)) static void close_pool(void) {
  if (!dxt_own_pool()) return;
  pool.closing = true;
  rouse();
  while (pool.worker_count > 0) pthread_join(pool.workers[--pool.worker_count], NULL);
  free(pool.room);
}
