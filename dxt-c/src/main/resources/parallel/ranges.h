// Collects the ranges of memory that a loop will touch, and tells whether its iterations keep
// apart. It follows threads.h.

#ifndef DXT_COVER
// The bytes from the first to just before the end. The owner is an iteration, or else an array.
typedef struct {
  __UINTPTR_TYPE__ dxt_first, dxt_end;
  long dxt_owner;
  int dxt_writes;
} dxt_stretch;

typedef struct {
  dxt_stretch *dxt_all;
  long dxt_count, dxt_room;
} dxt_ranges;

// Widens the range from dxt_low to dxt_high to hold an element.
#define DXT_COVER(element)                                          \
  {                                                                 \
    const __UINTPTR_TYPE__ dxt_at = (__UINTPTR_TYPE__) & (element); \
    dxt_low = dxt_at < dxt_low ? dxt_at : dxt_low;                  \
    dxt_high = dxt_at > dxt_high ? dxt_at : dxt_high;               \
  }

// When memory is short, the count becomes negative for good.
DXT_HELPER void dxt_add_range(dxt_ranges *ranges, __UINTPTR_TYPE__ first, __UINTPTR_TYPE__ last,
                              __SIZE_TYPE__ element, long owner, int writes) {
  dxt_stretch *added;
  if (first > last || ranges->dxt_count < 0) return;
  if (ranges->dxt_count == ranges->dxt_room) {
    const int error = DXT_ERRNO;
    ranges->dxt_room = 2 * ranges->dxt_room + 1024;
    // The second half is for sorting.
    added = (dxt_stretch *)__builtin_realloc(ranges->dxt_all,
                                             2 * (__SIZE_TYPE__)ranges->dxt_room * sizeof *added);
    DXT_ERRNO = error;
    if (!added) {
      ranges->dxt_count = -1;
      return;
    }
    ranges->dxt_all = added;
  }
  added = ranges->dxt_all + ranges->dxt_count++;
  added->dxt_first = first;
  added->dxt_end = last + element;
  added->dxt_owner = owner;
  added->dxt_writes = writes;
}

DXT_HELPER long dxt_end_of_run(const dxt_stretch *all, long at, long count) {
  if (at < count) at++;
  while (at < count && all[at - 1].dxt_first <= all[at].dxt_first) at++;
  return at;
}

// Merges the rising runs, of which the rows of a few matrices have few.
DXT_HELPER dxt_stretch *dxt_sorted(dxt_stretch *from, long count) {
  dxt_stretch *to = from + count, *spare;
  while (dxt_end_of_run(from, 0, count) < count) {
    long next = 0;
    while (next < count) {
      long left = next, right = dxt_end_of_run(from, left, count);
      const long middle = right, end = dxt_end_of_run(from, middle, count);
      while (next < end) {
        const int leftmost =
            right == end || (left < middle && from[left].dxt_first <= from[right].dxt_first);
        to[next++] = from[leftmost ? left++ : right++];
      }
    }
    spare = from, from = to, to = spare;
  }
  return from;
}

// Whether each chain of overlapping ranges is only read or has one owner. It frees them.
DXT_HELPER int dxt_are_apart(dxt_ranges *ranges) {
  const long count = ranges->dxt_count;
  const dxt_stretch *const all = count > 0 ? dxt_sorted(ranges->dxt_all, count) : 0;
  __UINTPTR_TYPE__ end = 0;
  long at;
  int writes = 0, mixed = 0;
  for (at = 0; at < count && !(writes && mixed); at++) {
    const int chained = all[at].dxt_first < end;
    writes = all[at].dxt_writes || (chained && writes);
    mixed = chained && (mixed || all[at].dxt_owner != all[at - 1].dxt_owner);
    if (all[at].dxt_end > end) end = all[at].dxt_end;
  }
  __builtin_free(ranges->dxt_all);
  return count >= 0 && !(writes && mixed);
}
#endif
