// Runs random nests at small sizes. With the watching macros in them, it enumerates the accesses of
// each loop that is said to be independent, and prints those that conflict.
#include <stdio.h>
#include <string.h>

typedef unsigned long word;

enum { LENGTH = 512, ROW = 64, WATCHED = 1 << 14 };

static word x[LENGTH], y[LENGTH], z[LENGTH], A[ROW][ROW], w[ROW], g;

static struct {
  const word *address;
  int run, writer, reader, last_written, last_read;
} seen[WATCHED];

// Only a wavefront has columns. Its iterations conflict with earlier ones that lie to their right.
static int watching, run, iteration, column, conflicts;

// A copy of its own only keeps a thread from values that other iterations write.
static inline void touch(const word *address, int writes, int copied, int line) {
  if (!watching) return;
  size_t slot = (size_t)address / sizeof(word) % WATCHED;
  while (seen[slot].run == run && seen[slot].address != address) slot = (slot + 1) % WATCHED;
  if (seen[slot].run != run) {
    seen[slot].address = address;
    seen[slot].run = run;
    seen[slot].writer = seen[slot].reader = seen[slot].last_written = seen[slot].last_read = 0;
  }
  const int written = seen[slot].writer != 0 && seen[slot].writer != iteration;
  const int read = seen[slot].reader != 0 && seen[slot].reader != iteration;
  const int clashes =
      column ? seen[slot].last_written > column || (writes && seen[slot].last_read > column)
             : written || (writes && read);
  if ((copied ? written && !writes : clashes) && conflicts++ < 5) {
    printf("conflict in the loop of line %d\n", line);
  }
  if (writes) seen[slot].writer = iteration;
  if (!writes && !seen[slot].reader) seen[slot].reader = iteration;
  int *last = writes ? &seen[slot].last_written : &seen[slot].last_read;
  if (*last < column) *last = column;
}

#define BEGIN(independent) (watching = (independent), run++, iteration = 0)
#define NEXT() (iteration++, column = 0)
#define COLUMN() (iteration++, column++)
#define END() (watching = 0)

static word mix(word sum, word *data, int count, int fill) {
  for (int i = 0; i < count; i++) {
    sum = sum * 31 + data[i];
    data[i] = (word)(i * 7 + fill);
  }
  return sum;
}

typedef word nest(int n, int m, word *p, word *q);

static void check(int number, nest *code) {
  static const int sizes[] = {0, 1, 2, 3, 5, 7};
  word sum = 0;
  for (int i = 0; i < 36; i++) {
    sum = mix(mix(mix(mix(sum, x, LENGTH, 1), y, LENGTH, 2), z, LENGTH, 3), w, ROW, 4);
    for (int row = 0; row < ROW; row++) sum = mix(sum, A[row], ROW, row);
    sum = mix(sum, &g, 1, 5);
    sum += code(sizes[i / 6], sizes[i % 6], i % 5 == 4 ? x : z, z + (i % 3 == 0 ? i % 4 : 256));
  }
  printf("%d: %lu\n", number, sum);
}
