// Runs both sides of each case on the same data: apart, overlapping, empty and with rows that run
// into each other. Prints a line for each case, which says if it agreed and if its calls ever ran.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pool.h"

// Entries are small, and those on the diagonals near 2, so that solves and factors are benign.
static void run(int side, int which, const int *size, T *data, T nudge) {
  T *at[10];
  unsigned state = 12345;
  for (int i = 0; i < POOL; i++) {
    state = state * 1103515245 + 12345;
    data[i] = ((T)((state >> 8) % 2001) / 20000 - (T)0.05) * (1 + nudge * (state >> 20 & 3));
  }
  for (int i = 0; i < 10; i++) {
    at[i] = data + i * AREA + MARGIN;
    const int step = (i < 3 ? abs(size[3]) : LD) + 1;
    for (int d = 0; d < LD - 1 && (i < 3 || i > 5); d++)
      at[i][d * step] += size[5] && d == 7 ? -2 : 2;
  }
  for (int i = 1; i < 9 && size[4] >= 0; i++)
    at[i] = i % 3 ? at[i - i % 3] + size[4] * (i % 3) : at[i];
  call(side, which, size, (T)0.75, (T)-0.5, at);
}

static int agree(void) {
  const double tolerance = sizeof(T) == sizeof(float) ? 2e-4 : 1e-11;
  for (int i = 0; i < POOL; i++) {
    const double a = pool[0][i], b = pool[1][i];
    if (a != b && (isfinite(a) || isfinite(b)) && !(fabs(a - b) <= tolerance * (1 + fabs(a))))
      return 0;
  }
  return 1;
}

int main(void) {
  // m, n, k, ld, the distance between arrays that overlap, and whether a pivot is negative.
  static const int sizes[][6] = {
      {29, 33, 21, 37, -1, 0}, {35, 23, 31, 36, -1, 0}, {30, 30, 30, 31, -1, 1},
      {29, 33, 21, 37, 0, 0},  {29, 33, 21, 37, 1, 0},  {29, 33, 21, 37, 45, 0},
      {29, 33, 21, 11, -1, 0}, {0, 33, 21, 37, -1, 0},  {29, 0, 21, 37, -1, 0},
      {29, 33, 0, 37, -1, 0},  {1, 33, 21, 37, -1, 0},  {29, 1, 2, 37, -1, 0},
      {29, 2, 1, 37, -1, 0},   {3, 4, 5, 0, -1, 0}};
  for (int which = 0; which < counts[0]; which++) {
    int wrong = strcmp(cases[0][which].name, cases[1][which].name) ? 0 : -1;
    ran = 0;
    for (int s = 0; s < (int)(sizeof sizes / sizeof *sizes) && wrong < 0; s++) {
      run(0, which, sizes[s], pool[0], 0);
      run(1, which, sizes[s], pool[1], 0);
      if (agree()) continue;
      // Loops that magnify the last bits of their own data as much can be held to nothing.
      run(0, which, sizes[s], pool[1], sizeof(T) == sizeof(float) ? 2e-7 : 1e-15);
      if (agree()) wrong = s;
    }
    if (wrong >= 0) printf("%s differs at sizes %d\n", cases[0][which].name, wrong);
    if (wrong < 0) printf("%s agrees by %s\n", cases[0][which].name, ran ? "calls" : "loops");
  }
  return 0;
}
