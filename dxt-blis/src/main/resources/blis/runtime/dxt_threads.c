// Teams of threads, their workspace, and the pool that they come from.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "dxt_internal.h"

enum { MAX_THREADS = 1024, SPINS_BEFORE_YIELD = 2000, PAGE = 4096, HUGE_PAGE = 2 << 20 };

// One call of dxt_run.
typedef struct {
  dxt_task *task;
  const void *arguments;
  const dxt_buffer *buffers;
  dxt_type type;
  dxt_geometry geometry;
  int size;
  char *workspace;
  atomic_int failure;
  // Grains claimed so far, over all shared loops. It never resets, so loops need no barrier
  // between.
  _Alignas(64) atomic_ptrdiff_t claimed;
  _Alignas(64) atomic_int arrived;
  atomic_uint generation;
} job;

struct dxt_team {
  job *job;
  int id;          // of the thread, within the job
  int size;        // the job's, or 1
  dxt_int passed;  // the grains of the shared loops that this thread has left
  dxt_team *self;
};

// ---- Teams ----

dxt_team *dxt_self(dxt_team *team) { return team->self; }

dxt_int dxt_block_size(const dxt_team *team, dxt_cache_block which) {
  return team->job->geometry.blocks[which];
}

static dxt_int whole_tiles(dxt_int size, dxt_int tile) {
  return size < tile ? tile : (size + tile / 2) / tile * tile;
}

dxt_int dxt_whole_tiles(const dxt_team *team, dxt_int size) {
  return whole_tiles(size, team->job->geometry.tile);
}

void dxt_fail(dxt_team *team, dxt_int position) {
  int none = 0;
  atomic_compare_exchange_strong(&team->job->failure, &none, (int)position);
}

// Shares shrink toward the end of a loop, so that the threads finish together. They are taken from
// the far end, where the rows of a lower triangle are longest.
bool dxt_share(dxt_team *team, dxt_sweep *sweep, dxt_int grain) {
  const bool failed = atomic_load_explicit(&team->job->failure, memory_order_relaxed) != 0;
  if (team->size == 1) return !failed && dxt_next(sweep);

  const dxt_int end = team->passed + (sweep->after.end + grain - 1) / grain;
  dxt_int seen = atomic_load(&team->job->claimed);
  while (seen < end) {
    const dxt_int left = end - seen;
    const dxt_int fair = (left + 2 * team->size - 1) / (2 * team->size);
    const dxt_int take = failed ? left : dxt_min(fair, sweep->block / grain);
    if (atomic_compare_exchange_weak(&team->job->claimed, &seen, seen + take)) {
      if (failed) break;
      return dxt_move(sweep, (left - take) * grain, take * grain);
    }
  }
  team->passed = end;
  return false;
}

bool dxt_claim(dxt_team *team, dxt_sweep *sweep) {
  return dxt_share(team, sweep, team->job->geometry.tile);
}

bool dxt_elected(dxt_team *team) {
  dxt_sweep once = dxt_sweep_over(1, 1);
  const bool elected = dxt_share(team, &once, 1);
  if (elected) dxt_share(team, &once, 1);  // leaves the loop
  return elected;
}

void dxt_barrier(dxt_team *team) {
  if (team->size == 1) return;
  job *const job = team->job;
  const unsigned generation = atomic_load(&job->generation);
  if (atomic_fetch_add(&job->arrived, 1) == team->size - 1) {
    atomic_store(&job->arrived, 0);
    atomic_store(&job->generation, generation + 1);
    return;
  }
  // Threads may outnumber cores, and then the one that is awaited needs this one's.
  for (int spins = 0; atomic_load(&job->generation) == generation;) {
    if (spins < SPINS_BEFORE_YIELD) {
      spins++;
    } else {
      sched_yield();
    }
  }
}

// ---- Workspace ----

// The microkernels prefetch past the end of a panel, hence the spare page.
static size_t buffer_bytes(const job *job, dxt_buffer buffer) {
  const dxt_geometry *g = &job->geometry;
  const dxt_int entries = g->blocks[buffer.rows] * g->blocks[buffer.columns] * g->padding;
  return (size_t)dxt_round_up(entries * dxt_sizeof(job->type), PAGE) + PAGE;
}

// The room that the first buffers take, with all their copies.
static size_t workspace_bytes(const job *job, int count) {
  size_t bytes = 0;
  for (int i = 0; i < count; i++) {
    const size_t copies = job->buffers[i].owner == DXT_SHARED ? 1 : (size_t)job->size;
    bytes += copies * buffer_bytes(job, job->buffers[i]);
  }
  return bytes;
}

void *dxt_workspace(const dxt_team *team, int index) {
  const job *job = team->job;
  const dxt_buffer buffer = job->buffers[index];
  const size_t copy = buffer.owner == DXT_SHARED ? 0 : (size_t)team->id;
  return job->workspace + workspace_bytes(job, index) + copy * buffer_bytes(job, buffer);
}

typedef struct {
  char *start;
  size_t bytes;
} arena;

static bool reserve(arena *arena, size_t bytes) {
  if (bytes <= arena->bytes) return true;
  bytes = (size_t)dxt_round_up((dxt_int)bytes, HUGE_PAGE);
  free(arena->start);
  arena->start = aligned_alloc(HUGE_PAGE, bytes);
  arena->bytes = arena->start ? bytes : 0;
#ifdef MADV_HUGEPAGE
  if (arena->start) madvise(arena->start, bytes, MADV_HUGEPAGE);
#endif
  return arena->start != NULL;
}

// ---- The pool ----

static struct {
  pthread_mutex_t owner;  // held by the caller whose job the pool runs
  arena arena;            // kept between calls, since fresh pages are slow
  pthread_mutex_t lock;   // guards the rest
  pthread_cond_t wake, done;
  pthread_t workers[MAX_THREADS];
  int worker_count;
  job *job;
  int started, running;  // threads of the job; the caller is number 0
  bool closing;
} pool = {.owner = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .wake = PTHREAD_COND_INITIALIZER,
          .done = PTHREAD_COND_INITIALIZER};

static atomic_int chosen_threads;
static atomic_ptrdiff_t chosen_blocks[3];

void dxt_set_threads(int count) { chosen_threads = count; }

void dxt_set_block_sizes(dxt_int mc, dxt_int kc, dxt_int nc) {
  chosen_blocks[DXT_MC] = mc;
  chosen_blocks[DXT_KC] = kc;
  chosen_blocks[DXT_NC] = nc;
}

static long variable(const char *name) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : 0;
}

static int wanted_threads(void) {
  long count = chosen_threads;
  if (count <= 0) count = variable("DXT_NUM_THREADS");
  if (count <= 0) count = variable("OMP_NUM_THREADS");
  cpu_set_t cpus;
  if (count <= 0) count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
  return (int)dxt_min(count, MAX_THREADS);
}

static dxt_geometry chosen_geometry(dxt_type type) {
  dxt_geometry g = dxt_geometry_of(type);
  for (int i = 0; i < 3; i++) {
    const dxt_int chosen = chosen_blocks[i];
    g.blocks[i] = whole_tiles(chosen > 0 ? chosen : g.blocks[i], g.tile);
  }
  return g;
}

static void take_part(job *job, int id) {
  dxt_team self = {job, id, 1, 0, &self};
  dxt_team team = {job, id, job->size, 0, &self};
  job->task(&team, job->arguments);
}

static void *work(void *unused) {
  pthread_mutex_lock(&pool.lock);
  while (!pool.closing) {
    job *const job = pool.job;
    if (job == NULL || pool.started == job->size) {
      pthread_cond_wait(&pool.wake, &pool.lock);
      continue;
    }
    const int id = pool.started++;
    pthread_mutex_unlock(&pool.lock);
    take_part(job, id);
    pthread_mutex_lock(&pool.lock);
    if (--pool.running == 1) pthread_cond_signal(&pool.done);
  }
  pthread_mutex_unlock(&pool.lock);
  return unused;
}

// The child of a fork has none of the workers, and may have inherited held locks.
static void forget_workers(void) {
  if (pthread_mutex_trylock(&pool.owner) != 0) pool.arena = (arena){NULL, 0};
  pthread_mutex_init(&pool.owner, NULL);
  pthread_mutex_init(&pool.lock, NULL);
  pthread_cond_init(&pool.wake, NULL);
  pthread_cond_init(&pool.done, NULL);
  pool.worker_count = 0;
  pool.job = NULL;
}

__attribute__((constructor)) static void open_pool(void) {
  pthread_atfork(NULL, NULL, forget_workers);
}

__attribute__((destructor)) static void close_pool(void) {
  if (pthread_mutex_trylock(&pool.owner) != 0) return;
  pthread_mutex_lock(&pool.lock);
  pool.closing = true;
  pthread_cond_broadcast(&pool.wake);
  pthread_mutex_unlock(&pool.lock);
  while (pool.worker_count > 0) pthread_join(pool.workers[--pool.worker_count], NULL);
  free(pool.arena.start);
  // The pool stays owned, so that any later call runs alone.
}

// The size of the largest team, up to the one wanted, that the system grants.
static int hire(int wanted) {
  while (pool.worker_count < wanted - 1 &&
         pthread_create(&pool.workers[pool.worker_count], NULL, work, NULL) == 0) {
    pool.worker_count++;
  }
  return (int)dxt_min(wanted, pool.worker_count + 1);
}

static void run_together(job *job) {
  pthread_mutex_lock(&pool.lock);
  pool.job = job;
  pool.started = 1;
  pool.running = job->size;
  pthread_cond_broadcast(&pool.wake);
  pthread_mutex_unlock(&pool.lock);
  take_part(job, 0);
  pthread_mutex_lock(&pool.lock);
  while (pool.running > 1) pthread_cond_wait(&pool.done, &pool.lock);
  pool.job = NULL;
  pthread_mutex_unlock(&pool.lock);
}

int dxt_run(dxt_type type, dxt_task *task, const void *arguments, const dxt_buffer *buffers,
            int buffer_count) {
  // A caller that finds the pool busy works alone, in room of its own.
  const bool pooled = pthread_mutex_trylock(&pool.owner) == 0;
  arena own = {NULL, 0};
  arena *const room = pooled ? &pool.arena : &own;
  job job = {.task = task,
             .arguments = arguments,
             .buffers = buffers,
             .type = type,
             .geometry = chosen_geometry(type),
             .size = pooled ? hire(wanted_threads()) : 1};
  if (reserve(room, workspace_bytes(&job, buffer_count))) {
    job.workspace = room->start;
    if (job.size > 1) {
      run_together(&job);
    } else {
      take_part(&job, 0);
    }
  } else {
    job.failure = DXT_NO_MEMORY;
  }
  free(own.start);
  if (pooled) pthread_mutex_unlock(&pool.owner);
  return job.failure;
}
