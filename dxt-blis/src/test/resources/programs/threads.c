// Runs tasks of its own on the runtime's threads. The arguments name checks, or set limits under
// which `count` prints the threads of a call. Link it with --wrap for fopen and sched_getaffinity.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <omp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "dxt_internal.h"

#define CHECK(condition) \
  ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

enum { TEAM = 3, MEGABYTE = 1 << 20 };

// ---- The machine ----

dxt_geometry dxt_geometry_of(dxt_type type) {
  (void)type;
  return (dxt_geometry){8, {96, 256, 4096, DXT_LEAF}};
}

// Only a summing loop calls it, and no task here has one.
void dxt_scale(dxt_team *team, dxt_scalar beta, dxt_matrix C, dxt_shape shape) {
  (void)team, (void)beta, (void)C, (void)shape;
  abort();
}

// The files of /proc/self come from the working folder, so that no real quota counts.
FILE *__real_fopen(const char *name, const char *mode);
FILE *__wrap_fopen(const char *name, const char *mode) {
  return __real_fopen(strncmp(name, "/proc/self/", 11) == 0 ? name + 11 : name, mode);
}

// The process may use the last 7 of 5,000 CPUs.
int __wrap_sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t *set) {
  (void)thread;
  if (bytes < CPU_ALLOC_SIZE(5000)) return errno = EINVAL, -1;
  CPU_ZERO_S(bytes, set);
  for (int cpu = 4993; cpu < 5000; cpu++) CPU_SET_S(cpu, bytes, set);
  return 0;
}

static long megabytes(void) {
  FILE *const file = __real_fopen("/proc/self/statm", "r");
  long pages;
  CHECK(fscanf(file, "%ld", &pages) == 1);
  fclose(file);
  return pages * getpagesize() / MEGABYTE;
}

static void spare(long room) {
  struct rlimit limit;
  getrlimit(RLIMIT_AS, &limit);
  limit.rlim_cur = (rlim_t)(megabytes() + room) * MEGABYTE;
  CHECK(setrlimit(RLIMIT_AS, &limit) == 0);
}

// ---- What workers take from the caller, and give back ----

static pthread_t caller;
static atomic_int arrived;

// Nobody leaves before all have come, so each worker runs the action.
static void meet(dxt_team *team, const void *action) {
  (void)team;
  if (!pthread_equal(pthread_self(), caller)) (*(void (*const *)(void))action)();
  for (arrived++; arrived < TEAM;) sched_yield();
}

static void on_workers(void (*action)(void)) {
  caller = pthread_self();
  arrived = 0;
  dxt_set_threads(TEAM);
  CHECK(dxt_run(DXT_DOUBLE, TEAM, (dxt_topology){1, 1}, meet, &action, NULL, 0) == 0);
}

static volatile double one = 1, tiny = DBL_MIN, subnormal = DBL_MIN / 4, huge = DBL_MAX;
static _Thread_local volatile double sink;

static void rounds_up(void) { CHECK(one + tiny > 1); }
static void rounds_down(void) { CHECK(one - tiny < 1); }
static void is_default(void) { CHECK(one + tiny == 1 && tiny / 4 * huge > 0); }
static void flushes(void) { CHECK(tiny / 4 * huge == 0 && subnormal * huge == 0); }
static void overflows(void) { sink = huge * huge; }
static void rests(void) {}

static void modes(void) {
  fesetround(FE_UPWARD);
  on_workers(rounds_up);
  fesetround(FE_DOWNWARD);
  on_workers(rounds_down);
  fesetenv(FE_DFL_ENV);
  on_workers(is_default);
#ifdef __SSE__
  _mm_setcsr(_mm_getcsr() | 0x8040);
  on_workers(flushes);
  fesetenv(FE_DFL_ENV);
  on_workers(is_default);
#endif
}

// The caller's own flags stay, and those of an earlier call do not come back.
static void flags(void) {
  feraiseexcept(FE_DIVBYZERO);
  on_workers(overflows);
  CHECK(fetestexcept(FE_ALL_EXCEPT) == (FE_DIVBYZERO | FE_OVERFLOW | FE_INEXACT));
  feclearexcept(FE_ALL_EXCEPT);
  on_workers(rests);
  CHECK(fetestexcept(FE_ALL_EXCEPT) == 0);
}

static atomic_char *guarded;

static void unguard(int number) {
  (void)number;
  mprotect(guarded, 1, PROT_READ | PROT_WRITE);
}

static void touches(void) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  CHECK(sigismember(&blocked, SIGINT) && sigismember(&blocked, SIGALRM));
  CHECK(!sigismember(&blocked, SIGBUS) && !sigismember(&blocked, SIGFPE));
  ++*guarded;
}

static void signals(void) {
  guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  signal(SIGSEGV, unguard);
  on_workers(touches);
  CHECK(*guarded == TEAM - 1);
}

// ---- Memory ----

typedef struct {
  dxt_int size, depth;
  int threads;
} outcome;

// Fills a panel, and checks that no other call has had it meanwhile.
static void fill(dxt_team *team, const void *arguments) {
  outcome *const seen = (outcome *)arguments;
  if (!dxt_elected(team)) return;
  seen->depth = dxt_block_size(team, DXT_KC);
  seen->threads = dxt_parts(team);
  outcome **const panel = dxt_workspace(team, 0);
  for (dxt_int i = 0; i < seen->size * seen->depth; i++) panel[i] = seen;
  sched_yield();
  for (dxt_int i = 0; i < seen->size * seen->depth; i++) CHECK(panel[i] == seen);
}

// The depth is 0 if there was no memory.
static outcome call(dxt_int size) {
  outcome seen = {size, 0, 0};
  const dxt_buffer panel = {0, DXT_SHARED, {size, DXT_WHOLE}, {1000, DXT_KC}};
  const int status = dxt_run(DXT_DOUBLE, 1e6, (dxt_topology){1, 1}, fill, &seen, &panel, 1);
  CHECK(status == (seen.depth > 0 ? 0 : DXT_NO_MEMORY));
  return seen;
}

static void shrinks(void) {
  dxt_set_threads(1);
  spare(20);
  CHECK(call(20000).depth == 64);
  CHECK(dxt_free_workspace());
  spare(0);
  CHECK(call(3).depth == 256 && call(20000).depth == 8 && call(1000000).depth == 0);
}

static pthread_barrier_t starved;

static void *call_often(void *unused) {
  pthread_barrier_wait(&starved);
  for (int round = 0; round < 20; round++) CHECK(call(2000).depth > 0);
  return unused;
}

static void turns(void) {
  pthread_t callers[TEAM];
  pthread_barrier_init(&starved, NULL, TEAM + 1);
  for (int i = 0; i < TEAM; i++) CHECK(pthread_create(&callers[i], NULL, call_often, NULL) == 0);
  spare(0);
  call_often(NULL);
  for (int i = 0; i < TEAM; i++) pthread_join(callers[i], NULL);
}

// The stacks of these threads would take all the memory.
static void stacks(void) {
  dxt_set_threads(200);
  spare(200);
  CHECK(call(20000).depth == 256);
  CHECK((guarded = malloc(50 * MEGABYTE)) != NULL);
}

static int thread_count(void) {
  DIR *const tasks = opendir("/proc/self/task");
  int count = 0;
  for (const struct dirent *task; (task = readdir(tasks)) != NULL;) count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

static void cannot_free(void) { CHECK(!dxt_free_workspace()); }

static void frees(void) {
  for (int round = 0; round < 2; round++) {
    on_workers(cannot_free);
    call(20000);
    const long before = megabytes();
    CHECK(dxt_free_workspace() && megabytes() <= before - 39);
    // Linux lists a thread for a moment after it is joined.
    while (thread_count() > 1) sched_yield();
  }
}

// ---- Limits ----

static void count(void) { printf("%d ", call(1).threads); }

static void count_in_region(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  count();
}

static void count_in_child(void) {
  fflush(stdout);
  if (fork() == 0) count(), exit(0);
  wait(NULL);
}

// Loads it as Python loads a module.
static void limit_openblas(const char *file, int threads) {
  void *const library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  CHECK(library != NULL);
  ((void (*)(int))dlsym(library, "openblas_set_num_threads"))(threads);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } steps[] = {{"modes", modes},         {"flags", flags}, {"signals", signals},
               {"shrinks", shrinks},     {"turns", turns}, {"stacks", stacks},
               {"frees", frees},         {"count", count}, {"region", count_in_region},
               {"child", count_in_child}};
  // OpenMP counts the real CPUs.
  omp_set_num_threads(100);
  for (char **word = argv + 1; word < argv + argc; word++) {
    char *const value = strchr(*word, '=');
    if (value == NULL) {
      size_t i = 0;
      while (strcmp(*word, steps[i].name) != 0) CHECK(++i < sizeof steps / sizeof *steps);
      steps[i].run();
      continue;
    }
    *value = 0;
    if (strcmp(*word, "omp") == 0) {
      omp_set_num_threads(atoi(value + 1));
    } else if (strcmp(*word, "dxt") == 0) {
      dxt_set_threads(atoi(value + 1));
    } else {
      limit_openblas(*word, atoi(value + 1));
    }
  }
  puts("passed");
}
