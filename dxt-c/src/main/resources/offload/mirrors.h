// Keeps copies of host memory on a device, and brings back what kernels change in them. A thread
// has mirrors only within a run of kernels, so it leaves nothing behind when it ends.

// A kernel that is refused has not started. One that fails may have written anything.
enum { DXT_DONE, DXT_REFUSED, DXT_FAILED };

// The capacity is 0 without a usable device. The others yield 0 if they fail, but for launch.
DXT_LINKAGE size_t DXT_DEVICE(capacity)(void);
DXT_LINKAGE void *DXT_DEVICE(allocate)(size_t bytes);
DXT_LINKAGE void DXT_DEVICE(release)(void *buffer);
DXT_LINKAGE int DXT_DEVICE(put)(void *buffer, size_t offset, const void *host, size_t bytes);
DXT_LINKAGE int DXT_DEVICE(get)(void *host, void *buffer, size_t offset, size_t bytes);
DXT_LINKAGE int DXT_DEVICE(copy)(void *to, void *from, size_t bytes);
DXT_LINKAGE int DXT_DEVICE(launch)(int kernel, long threads, int count, void **values,
                                   const size_t *sizes);

enum { DXT_MIRRORS = 128, DXT_CHUNK = 1 << 20 };

// The end does not belong to a stretch of host memory.
typedef struct {
  char *first, *end;
} dxt_stretch;

typedef struct {
  dxt_stretch host, dirty;
  void *buffer;
  // What the buffer held before it was written, and then room for a chunk. Other threads may own
  // the elements between those of a loop, so only those that differ from this go back. It is null
  // if kernels wrote every element.
  char *before;
  // How many bytes are compared at once.
  size_t grain;
} dxt_mirror;

static __thread dxt_mirror dxt_mirrors[DXT_MIRRORS];
static __thread int dxt_mirrored;

// While it is open, results wait here, each after the stretch that it belongs in. So the host can
// still run a whole loop after some of its tiles have run.
static __thread struct {
  int open, failed;
  char *entries;
  size_t used, room;
} dxt_journal;

DXT_HELPER size_t dxt_length(dxt_stretch stretch) { return (size_t)(stretch.end - stretch.first); }

// A buffer starts this much earlier, so that what is aligned on the host is on the device too.
DXT_HELPER size_t dxt_padding(dxt_stretch stretch) { return (__UINTPTR_TYPE__)stretch.first % 8; }

DXT_HELPER size_t dxt_room(dxt_stretch stretch) {
  return dxt_padding(stretch) + dxt_length(stretch);
}

DXT_HELPER long dxt_offset(const dxt_mirror *mirror, const char *host) {
  return host - mirror->host.first + (long)dxt_padding(mirror->host);
}

DXT_HELPER dxt_stretch dxt_union(dxt_stretch a, dxt_stretch b) {
  const dxt_stretch both = {a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
  return dxt_length(a) == 0 ? b : both;
}

// Where the results for a stretch go, or null if the journal finds no memory.
DXT_HELPER char *dxt_destination(dxt_stretch host) {
  const size_t start = dxt_journal.used + sizeof host, end = start + dxt_length(host);
  if (!dxt_journal.open) return host.first;
  if (!dxt_journal.failed && end > dxt_journal.room) {
    char *const larger = (char *)realloc(dxt_journal.entries, end + end / 2);
    dxt_journal.failed = !larger;
    dxt_journal.entries = larger ? larger : dxt_journal.entries;
    dxt_journal.room = end + end / 2;
  }
  if (dxt_journal.failed) return 0;
  __builtin_memcpy(dxt_journal.entries + dxt_journal.used, &host, sizeof host);
  dxt_journal.used = end;
  return dxt_journal.entries + start;
}

// Writes all of its entries to the host, or none, and says which.
DXT_HELPER int dxt_close_journal(int wanted) {
  const int applies = wanted && !dxt_journal.failed;
  for (size_t at = 0; applies && at < dxt_journal.used;) {
    dxt_stretch host;
    __builtin_memcpy(&host, dxt_journal.entries + at, sizeof host);
    __builtin_memcpy(host.first, dxt_journal.entries + at + sizeof host, dxt_length(host));
    at += sizeof host + dxt_length(host);
  }
  free(dxt_journal.entries);
  __builtin_memset(&dxt_journal, 0, sizeof dxt_journal);
  return applies;
}

DXT_HELPER int dxt_differs(const char *a, const char *b, size_t grain) {
  return grain == 8   ? __builtin_memcmp(a, b, 8) != 0
         : grain == 4 ? __builtin_memcmp(a, b, 4) != 0
                      : *a != *b;
}

// Delivers each run of elements that a chunk has changed.
DXT_HELPER void dxt_merge(const dxt_mirror *mirror, char *host, const char *now, size_t bytes) {
  const char *const before = mirror->before + (host - mirror->host.first);
  for (size_t at = 0; at < bytes; at += mirror->grain) {
    const size_t start = at;
    while (at < bytes && dxt_differs(now + at, before + at, mirror->grain)) at += mirror->grain;
    const dxt_stretch run = {host + start, host + at};
    char *const to = at > start ? dxt_destination(run) : 0;
    if (to) __builtin_memcpy(to, now + start, at - start);
  }
}

DXT_HELPER int dxt_retrieve(const dxt_mirror *mirror) {
  const dxt_stretch dirty = mirror->dirty;
  const size_t start = (size_t)dxt_offset(mirror, dirty.first), bytes = dxt_length(dirty);
  dxt_trace("bytes to the host", (long)bytes);
  if (!mirror->before) {
    char *const to = dxt_destination(dirty);
    return to && DXT_DEVICE(get)(to, mirror->buffer, start, bytes);
  }
  char *const chunk = mirror->before + dxt_length(mirror->host);
  for (size_t at = 0; at < bytes; at += DXT_CHUNK) {
    const size_t part = bytes - at < DXT_CHUNK ? bytes - at : (size_t)DXT_CHUNK;
    if (!DXT_DEVICE(get)(chunk, mirror->buffer, start + at, part)) return 0;
    dxt_merge(mirror, dirty.first + at, chunk, part);
  }
  return 1;
}

DXT_HELPER void dxt_evict(int which) {
  const dxt_mirror mirror = dxt_mirrors[which];
  if (dxt_length(mirror.dirty) > 0 && !dxt_retrieve(&mirror)) {
    if (!dxt_journal.open) dxt_lose("a copy to the host");
    dxt_journal.failed = 1;
  }
  free(mirror.before);
  DXT_DEVICE(release)(mirror.buffer);
  dxt_mirrors[which] = dxt_mirrors[--dxt_mirrored];
}

// Brings the host up to date, and frees the device's memory.
DXT_HELPER void dxt_finish(void) {
  const int error = errno;
  while (dxt_mirrored > 0) dxt_evict(dxt_mirrored - 1);
  errno = error;
}

DXT_HELPER dxt_mirror *dxt_find(dxt_stretch host) {
  if (dxt_length(host) == 0) return 0;
  for (dxt_mirror *each = dxt_mirrors; each < dxt_mirrors + dxt_mirrored; each++) {
    if (each->host.first <= host.first && host.end <= each->host.end) return each;
  }
  return 0;
}

// Lets the host read or write a number that a mirror may have a copy of.
DXT_HELPER void dxt_reclaim(const volatile void *place) {
  char *const first = (char *)(__UINTPTR_TYPE__)place;
  const dxt_stretch start = {first, first + 1};
  if (dxt_find(start)) dxt_finish();
}

// No byte is in two mirrors, so those that are in the way are merged.
DXT_HELPER int dxt_provide(dxt_stretch host, int needs_values) {
  dxt_mirror mirror = {host, {0, 0}, 0, 0, 8};
  if (dxt_length(host) == 0 || dxt_find(host)) return 1;
  for (int i = dxt_mirrored - 1; i >= 0; i--) {
    const dxt_stretch other = dxt_mirrors[i].host;
    if (other.first < host.end && host.first < other.end) {
      mirror.host = dxt_union(mirror.host, other);
      dxt_evict(i);
    }
  }
  const size_t bytes = dxt_length(mirror.host);
  mirror.buffer = DXT_DEVICE(allocate)(dxt_room(mirror.host));
  if (!mirror.buffer) return 0;
  dxt_mirrors[dxt_mirrored++] = mirror;
  if (!needs_values && bytes == dxt_length(host)) return 1;
  dxt_trace("bytes to the device", (long)bytes);
  return DXT_DEVICE(put)(mirror.buffer, dxt_padding(mirror.host), mirror.host.first, bytes);
}

// Readies the mirror of a stretch for a kernel that writes all of its elements, or some.
DXT_HELPER int dxt_expect_writes(dxt_stretch host, size_t element, int all) {
  dxt_mirror *const mirror = dxt_find(host);
  if (!mirror) return 1;
  const size_t bytes = dxt_length(mirror->host);
  while (mirror->grain > element || (__UINTPTR_TYPE__)host.first % mirror->grain != 0) {
    mirror->grain /= 2;
  }
  mirror->grain = mirror->grain < 4 ? 1 : mirror->grain;
  if (mirror->before || dxt_length(mirror->dirty) > 0 || (all && bytes == dxt_length(host))) {
    return 1;
  }
  dxt_trace("bytes to compare with", (long)bytes);
  mirror->before = (char *)malloc(bytes + (bytes < DXT_CHUNK ? bytes : (size_t)DXT_CHUNK));
  return mirror->before &&
         DXT_DEVICE(get)(mirror->before, mirror->buffer, dxt_padding(mirror->host), bytes);
}
