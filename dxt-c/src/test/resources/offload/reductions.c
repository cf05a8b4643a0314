// A comment on a loop says what becomes of it. All values are exact.
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 200 };

static double A[N][N], B[N][N], v[N * N], total;
static int keys[N * N], wide[9999];

// clang-format off
static void mark(const char *name) { fprintf(stderr, "after %s\n", name); }

static void sums(int n, double start) {
  double sum = start, less = 1, zero = -0.0;
  float single = 0;
  long count = 3;
  unsigned product = 1, bits = -1;
  signed char small = 0;
  for (int i = 0; i < n; i++) // => reduction(+ : sum), reduction(+ : count)
    for (int j = 0; j <= i; j++) { // => on A
      if (j == 3) continue;
      sum += A[i][j], less -= A[j][i];
      if (A[i][j] > 2) count++;
    }
  for (int i = 0; i < n * n; i++) { // => reduction(* : product), reduction(& : bits)
    product *= 2 * (unsigned)keys[i] + 1, bits &= ~(1u << keys[i]);
    single += (float)v[i], zero += -0.0;
    small ^= (signed char)(keys[i] * 9);
  }
  for (int i = 0; i < n; i++) total += i; // => reduction(+ : total)
  printf("%g %g %g %g %ld %u %x %d %g\n", sum, less, zero, single, count, product, bits, small, total);
}

static void extrema(int n, const double *x, double start) {
  double first = start, last = start, least = start;
  int top = -5;
  for (int i = 0; i < n; i++) { // => reduction(max : first), reduction(max : last)
    if (x[i] > first) first = x[i];
    last = last > x[i] ? last : x[i];
    top = keys[i] > top ? keys[i] : top;
  }
  for (int i = 0; i < n; i++) least = fmin(least, x[i] - 1); // => reduction(min : least)
  printf("%g %g %g %d\n", first, last, least, top);
}

void pointed(int n, const double *x, double *sum, double *absent, double pair[2]) {
  for (int i = 0; i < n; i++) *sum += x[i]; // => reduction(+ : sum[0])
  for (int i = 0; i < n; i++) pair[0] += keys[i], pair[1] += 1; // => pair[0], pair[1]
  for (int i = 0; i < n; i++) if (keys[i] < 0) *absent += 1; // => absent
}

static void histograms(int n, int *unsized) {
  int counts[4][4];
  for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) counts[i][j] = i; // => on counts
  for (int i = 0; i < n; i++) counts[keys[i] % 4][keys[i] / 4]++; // => reduction(+ : counts)
  for (int i = 0; i < n; i++) wide[keys[i]]++; // left: wide, up to 2048 bytes
  for (int i = 0; i < n; i++) unsized[keys[i]]++; // left: unsized
  printf("%d %d %d %d\n", counts[0][0], counts[1][2], counts[3][3], wide[1]);
}

static void converge(void) {
  double change = 9;
  int steps = 0;
  while (change > 0 && steps < 5) {
    change = 0;
    for (int i = 1; i < N - 1; i++) // => reduction(max : change)
      for (int j = 1; j < N - 1; j++) { // =>
        B[i][j] = (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) / 4;
        change = fmax(change, fabs(B[i][j] - A[i][j]));
      }
    for (int i = 1; i < N - 1; i++) // =>
      for (int j = 1; j < N - 1; j++) A[i][j] = B[i][j]; // =>
    steps++;
  }
  printf("%.17g %d\n", change, steps);
}

// A sum that lies in an array which kernels have on the device.
void inside(int n, double *x, double *sum) {
  for (int i = 0; i < n; i++) x[i] += 1; // =>
  for (int i = 1; i < n; i++) *sum += x[i]; // => reduction
  for (int i = 0; i < n; i++) x[i] *= 2; // =>
}

static void lookalikes(int n) {
  double sum = 0, product = 1, best = 0, mixed = 0;
  int at = 0;
  for (int i = 0; i < n; i++) sum += v[i], B[0][i] = sum; // left: writes sum
  for (int i = 0; i < n; i++) product *= 1 + (keys[i] == 0); // left: product could overflow
  for (int i = 0; i < n; i++) if (v[i] > best) best = v[i], at = i; // left: best
  for (int i = 0; i < n; i++) mixed = mixed / 2 + v[i]; // left: writes mixed
  printf("%g %g %d %g\n", B[0][7], product, at, mixed);
}

int main(void) {
  double sum = 1, pair[2] = {0, 0};
  for (int i = 0, key = 0; i < N * N; i++, key = (key * 5 + 3) % 16) {
    keys[i] = key, v[i] = i % 3, A[i / N][i % N] = i % 7;
  }
  mark("start");
  converge();
  mark("converged");
  for (int n = 0; n <= N; n += N / 2) sums(n, n);
  mark("sums");
  pointed(N * N, v, &sum, NULL, pair);
  pointed(9, v, &v[4], NULL, pair);
  inside(N, v, v);
  printf("%g %g %g %g %g\n", sum, pair[0], pair[1], v[0], v[4]);
  histograms(N * N, wide + 100);
  lookalikes(N);
  memset(v, 0, sizeof v);
  v[0] = -0.0;
  extrema(N * N, v, -1);
  v[0] = 9, v[N * N - 2] = NAN, v[N * N - 1] = -0.0;
  for (int n = 0; n < 4; n++) extrema(n ? N * N + 1 - n : 0, v, n == 3 ? NAN : 5);
  return 0;
}
