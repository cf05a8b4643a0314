// Each case prints what a program can notice of calls of cuBLAS. An argument chooses the case. All
// values are small integers, so the order of a sum does not matter.
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 70, LD = 80 };

// The stand-in's. They are 0 in the original program.
extern long gpu_bytes, gpu_handles;

static double a[N][LD], b[N][LD], c[N][LD];
static int meddles, meddled;

// clang-format off
static void lower(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * a[j][k];
}

static void upper_on_device(int n) {
#pragma acc data copyin(a) copy(c)
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < n; i++)
      for (int j = i; j < n; j++)
        for (int k = 0; k < n; k++) c[i][j] += a[i][k] * a[j][k];
    printf("step %d\n", step);
  }
}

// The kernel needs less memory than the product that follows it.
static void both(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i][j] = fabs(b[i][j] - 3) + 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

static void clear_on_device(int n) {
#pragma acc data copy(b)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i][j] = 0;
}

void roots(int n) {
#pragma acc data copy(b)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i][j] = sqrt(b[i][j]);
}
// clang-format on

static void show(void) {
  double sum = 0;
  for (int i = 0; i < N * LD; i++) {
    const double entry = b[i / LD][i % LD] + 3 * c[i / LD][i % LD];
    sum = fmod(5 * sum + (isnan(entry) ? 1 : entry), 65521);
  }
  printf("%a, and %ld bytes are left\n", sum, gpu_bytes);
}

// As a thread that owns the entries beside the diagonal, and past the end of a row.
void gpu_meanwhile(void) {
  c[40][41] += meddles == 1;
  c[41][40] += meddles == 2;
  c[5][N] += meddles != 0;
  meddled += meddles != 0;
}

static void meddling(int which) {
  meddles = which;
  (which == 1 ? lower : upper_on_device)(N);
  printf("%g and %g lost\n", meddled - (which == 1 ? c[40][41] : c[41][40]), meddled - c[5][N]);
}

static void *plain(void *nothing) {
  both(N);
  lower(N);
  upper_on_device(N);
  clear_on_device(N - 1);
  both(N);
  show();
  return nothing;
}

static void leak(void) {
  for (int round = 0; round < 5; round++) {
    pthread_t other;
    pthread_create(&other, 0, plain, 0);
    pthread_join(other, 0);
  }
  printf("%d\n", gpu_handles > 1);
}

static void forked(void) {
  lower(N);
  const pid_t child = fork();
  if (child) waitpid(child, 0, 0);
  plain(0);
}

static void upward(void) {
  lower(N);
  fesetround(FE_UPWARD);
  plain(0);
}

// In another file, so that dxter does not see it.
int fetch_errno(void);

static void errors(void) {
  for (int bad = 0; bad < 2; bad++) {
    b[N - 1][N - 2] = -bad;
    fetch_errno();
    roots(N);
    printf("errno %d\n", fetch_errno());
    show();
  }
}

int main(int count, char **words) {
  const char *const name = words[count - 1];
  for (int i = 0; i < N * LD; i++) a[i / LD][i % LD] = b[i / LD][i % LD] = i * 7 % 9;
  if (!strcmp(name, "lower")) meddling(1);
  if (!strcmp(name, "upper")) meddling(2);
  if (!strcmp(name, "leak")) leak();
  if (!strcmp(name, "fork")) forked();
  if (!strcmp(name, "upward")) upward();
  if (!strcmp(name, "errno")) errors();
  if (!strcmp(name, "plain")) plain(0);
  return 0;
}
