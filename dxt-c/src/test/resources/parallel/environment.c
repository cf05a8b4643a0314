// Loops whose threads could be told from the one that starts them. Each line that this prints is
// the same with threads and without. A comment on a loop says what becomes of it.
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 96, PAGE = 4096 };
double a[N], b[N], grid[N][N], big[100000];
long double wide[N];
long scratch[2][PAGE / sizeof(long)] __attribute__((aligned(PAGE)));
double bins[2][PAGE / sizeof(double)] __attribute__((aligned(PAGE)));
unsigned keys[N];
static sigjmp_buf trapped;

// clang-format off
static void start(double value) {
  for (int i = 0; i < N; i++) b[i] = value;
  errno = EPIPE;
  feclearexcept(FE_ALL_EXCEPT);
}

static void show(const char *name, double value) {
  const int error = errno, flags = fetestexcept(FE_ALL_EXCEPT);
  printf("%s: %a, errno %d, flags %d\n", name, value, error, flags);
}

static void logarithms(void) { for (int i = 0; i < N; i++) a[i] = log(b[i]); } // =>
static void inverses(void) { for (int i = 0; i < N; i++) a[i] = 1 / b[i]; } // =>

static void errors(int first, int second) {
  start(1), b[first] = 0, b[second] = -1;
  logarithms();
  show("blocks", 0);
  start(1), b[first] = 0, b[second] = -1;
  for (int i = 0; i < N; i++) // => schedule(static, 8)
    for (int j = 0; j <= i; j++) grid[i][j] = log(b[i]);
  show("chunks", 0);
  start(1), b[first] = 0, b[second] = -1;
  for (int i = N - 2; i >= 0; i--) // => wavefront
    for (int j = 1; j < N; j++) grid[i][j] = fmax(grid[i + 1][j], grid[i][j - 1]) * 0 + log(b[i]);
  show("wavefront", 0);
}

static void trap(int signal) { siglongjmp(trapped, signal); }

static void modes(void) {
  start(1), logarithms(), show("quiet", a[N - 1]);
  start(1), b[N - 1] = 0, inverses(), show("pole", a[N - 1]);
  for (int mode = 0; mode < 2; mode++) {
    fesetround(mode ? FE_UPWARD : FE_DOWNWARD);
    start(10), inverses(), show("rounded", a[N - 1]);
    start(10), b[N - 2] = 0;
    for (int i = 0; i < N; i++) wide[i] = 1 / (long double)b[i]; // =>
    show("wide", (double)(wide[N - 1] - 0.1L));
  }
  fesetround(FE_TONEAREST);
#ifdef __x86_64__
  const unsigned plain = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(plain | 0x8000);
  start(1e308), inverses(), show("flushed", a[N - 1]);
  __builtin_ia32_ldmxcsr(plain);
  start(1), b[N - 1] = 0, signal(SIGFPE, trap), feenableexcept(FE_DIVBYZERO);
  if (sigsetjmp(trapped, 1) == 0) inverses();
  printf("trapped in the first thread: %d\n", gettid() == getpid());
  fedisableexcept(FE_ALL_EXCEPT);
#endif
}

static void forks(void) {
  int status = 0;
  start(2), inverses(), fflush(stdout);
  if (fork() == 0) alarm(60), start(4), inverses(), _exit(a[N - 1] == 0.25 ? 7 : 1);
  wait(&status);
  printf("child: %d\n", status);
}

// A store to the second rows would end the program.
static void stores(int n, double *sums) {
  mprotect(scratch[1], PAGE, PROT_READ), mprotect(bins[1], PAGE, PROT_READ);
  bins[0][9] = -0.0;
  for (int i = 0; i < n; i++) { // => lastprivate(scratch)
    for (int j = 0; j < 8; j++) scratch[0][j] = i + j;
    a[i] = (double)(scratch[0][1] * scratch[0][7]);
  }
  for (int i = 0; i < n; i++) bins[0][keys[i] % 8] += i; // => reduction(+ : bins)
  for (int i = 0; i < n; i++) if (b[i] > 99) bins[1][i % 2]++; // => reduction(+ : bins)
  for (int i = 0; i < n; i++) // left: writes sums
    for (int j = 0; j < 2; j++) sums[j * 4] += i;
  printf("stores: %ld %g %g %g\n", scratch[0][7], a[N / 2], bins[0][0], bins[0][9]);
}

static double padded(int n, int i) {
  double row[n];
  for (int j = 0; j < n; j++) row[j] = i + j;
  return row[i] + row[n - 1];
}

static void *stacks(void *size) {
  const int n = *(int *)size;
  double row[n];
  for (int i = 0; i < 6; i++) { // => DXT_FITS(sizeof row
    for (int j = 0; j < n; j++) row[j] = i + j;
    a[i] = row[0] + row[n - 1];
  }
  for (int i = 0; i < 6; i++) { // => lastprivate(big), DXT_FITS(800
    for (int j = 0; j < 100000; j++) big[j] = i + j;
    a[i] += big[i];
  }
  printf("stacks: %g\n", a[5]);
  return NULL;
}

void frames(int n) {
  for (int i = 0; i < 6; i++) a[i] = padded(n, i); // => DXT_FITS(
  for (int i = 0; i < 6; i++) a[i] += padded(i + 1, i); // left: variable-length
  printf("frames: %g\n", a[5]);
}

void wraps(unsigned n, unsigned x, unsigned y, size_t far) {
  start(0);
  for (unsigned i = 0; i < n; i++) b[i] = i % 5; // =>
  for (unsigned i = 0; i + 2 < n; i++) b[i + x + y + 2] = b[i] + 1; // => < 4294967296.0
  for (unsigned i = 0; i + 2 < n; i++) b[i] = b[i + x + x < i ? 0 : i] + 1; // =>
  for (size_t i = 1; i < n; i++) b[i] += b[i + far < far ? i - 1 : i]; // => < 9e18
  for (unsigned i = 1; i < n; i++) { // left: may wrap around
    unsigned key = keys[i] - 1;
    b[i] += b[key + 1 < key ? i - 1 : i];
  }
  for (unsigned i = 0; i < n; i++) a[i] = (keys[i] * 31 + 7) % 10 == 0; // =>
  printf("wraps: %g\n", b[N - 1]);
}
// clang-format on

int main(void) {
  int size = 600000;
  double sums[5] = {0};
  pthread_t thread;
  pthread_attr_t small;
  errors(5, N - 3), errors(N - 3, 5), errors(30, 20), errors(20, 30), errors(50, 40);
  modes();
  forks();
  stores(0, sums), stores(N, sums);
  stacks(&size);
  size = 10;
  pthread_attr_init(&small), pthread_attr_setstacksize(&small, 1 << 18);
  pthread_create(&thread, &small, stacks, &size), pthread_join(thread, NULL);
  frames(600000);
  wraps(N, 0, 0, 0), wraps(N, (1U << 31) - 1, 1U << 31, -1);
  wraps(N, (1U << 31) - 1, (1U << 31) - 1, 1);
  return 0;
}
