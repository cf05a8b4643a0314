// Runs loops on a device, in tiles that fit its memory, and keeps their data there in between.
// Each thread has a device context of its own. Set DXT_TRACE to see the launches and the copies.
#include <stdio.h>
#include <stdlib.h>

#define DXT_HELPER static __attribute__((unused))

DXT_LINKAGE size_t DXT_DEVICE(capacity)(void);
DXT_LINKAGE void *DXT_DEVICE(allocate)(size_t bytes);
DXT_LINKAGE void DXT_DEVICE(release)(void *buffer);
DXT_LINKAGE void DXT_DEVICE(put)(void *buffer, size_t offset, const void *host, size_t bytes);
DXT_LINKAGE void DXT_DEVICE(get)(void *host, void *buffer, size_t offset, size_t bytes);
DXT_LINKAGE void DXT_DEVICE(launch)(int kernel, long threads, int count, void **values,
                                    const size_t *sizes);

enum { DXT_SLOTS = 64, DXT_MIRRORS = 128 };

// How a kernel uses an array. One that overwrites it reads nothing, and writes all of its hull.
enum { DXT_READS, DXT_WRITES, DXT_OVERWRITES };

// Both ends belong to a range. It is empty if they are the wrong way round.
typedef struct {
  long low, high;
} dxt_range;

typedef struct {
  long stride;
  dxt_range range;
} dxt_axis;

// The end does not belong to a stretch of host memory.
typedef struct {
  char *first, *end;
} dxt_stretch;

typedef struct {
  dxt_stretch host, dirty;
  void *buffer;
} dxt_mirror;

typedef struct {
  char *base;
  long element;
  int use, slot;
  dxt_stretch host;
} dxt_operand;

// A loop, and the tile of its iterations that is being described.
typedef struct {
  int kernel, running, done, slots, operands;
  long trips, tile, from, to, threads;
  union {
    long number;
    void *buffer;
  } value[DXT_SLOTS];
  size_t size[DXT_SLOTS];
  dxt_operand operand[DXT_SLOTS / 2];
} dxt_job;

static __thread dxt_mirror dxt_mirrors[DXT_MIRRORS];
static __thread int dxt_mirrored;

DXT_HELPER void dxt_trace(const char *what, long amount) {
  if (getenv("DXT_TRACE")) fprintf(stderr, "dxter: %s %ld\n", what, amount);
}

DXT_HELPER dxt_range dxt_piece(int holds, long low, long high) {
  const dxt_range none = {0, -1}, some = {low, high};
  return holds && low <= high ? some : none;
}

DXT_HELPER dxt_range dxt_join(dxt_range a, dxt_range b) {
  const dxt_range both = {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  return a.low > a.high ? b : b.low > b.high ? a : both;
}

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

DXT_HELPER void dxt_evict(int which) {
  const dxt_mirror mirror = dxt_mirrors[which];
  if (dxt_length(mirror.dirty) > 0) {
    dxt_trace("bytes to the host", (long)dxt_length(mirror.dirty));
    DXT_DEVICE(get)
    (mirror.dirty.first, mirror.buffer, (size_t)dxt_offset(&mirror, mirror.dirty.first),
     dxt_length(mirror.dirty));
  }
  DXT_DEVICE(release)(mirror.buffer);
  dxt_mirrors[which] = dxt_mirrors[--dxt_mirrored];
}

// Brings the host up to date, and frees the device's memory.
DXT_HELPER void dxt_finish(void) {
  while (dxt_mirrored > 0) dxt_evict(dxt_mirrored - 1);
}

DXT_HELPER dxt_mirror *dxt_find(dxt_stretch host) {
  for (dxt_mirror *each = dxt_mirrors; each < dxt_mirrors + dxt_mirrored; each++) {
    if (each->host.first <= host.first && host.end <= each->host.end) return each;
  }
  return 0;
}

// No byte is in two mirrors, so those that are in the way are merged.
DXT_HELPER void dxt_provide(const dxt_operand *operand) {
  dxt_mirror mirror = {operand->host, {0, 0}, 0};
  if (dxt_length(operand->host) == 0 || dxt_find(operand->host)) return;
  for (int i = dxt_mirrored - 1; i >= 0; i--) {
    const dxt_stretch other = dxt_mirrors[i].host;
    if (other.first < operand->host.end && operand->host.first < other.end) {
      mirror.host = dxt_union(mirror.host, other);
      dxt_evict(i);
    }
  }
  mirror.buffer = DXT_DEVICE(allocate)(dxt_room(mirror.host));
  if (operand->use != DXT_OVERWRITES || dxt_length(mirror.host) > dxt_length(operand->host)) {
    dxt_trace("bytes to the device", (long)dxt_length(mirror.host));
    DXT_DEVICE(put)
    (mirror.buffer, dxt_padding(mirror.host), mirror.host.first, dxt_length(mirror.host));
  }
  dxt_mirrors[dxt_mirrored++] = mirror;
}

DXT_HELPER size_t dxt_capacity(void) {
#ifdef DXT_DEVICE_BYTES
  return DXT_DEVICE_BYTES;
#else
  return DXT_DEVICE(capacity)();
#endif
}

// What a tile needs, alone or beside what is on the device already.
DXT_HELPER size_t dxt_bytes(const dxt_job *job, int beside) {
  size_t bytes = 0;
  for (int i = 0; beside && i < dxt_mirrored; i++) bytes += dxt_room(dxt_mirrors[i].host);
  for (int i = 0; i < job->operands; i++) {
    const dxt_stretch host = job->operand[i].host;
    bytes += beside && dxt_find(host) ? 0 : dxt_room(host);
  }
  return bytes;
}

DXT_HELPER void dxt_scalar(dxt_job *job, const void *value, size_t size) {
  __builtin_memcpy(&job->value[job->slots], value, size);
  job->size[job->slots++] = size;
}

// The counter of an inner loop, which has a thread for each value too.
DXT_HELPER void dxt_extent(dxt_job *job, dxt_range counter) {
  const long extent = counter.high + 1;
  job->threads *= extent;
  dxt_scalar(job, &extent, sizeof extent);
}

// All is moved that lies between the first and the last corner of the hull.
DXT_HELPER void dxt_array(dxt_job *job, const volatile void *base, size_t element, int use,
                          int rank, const dxt_axis *axes) {
  dxt_operand operand = {(char *)(__UINTPTR_TYPE__)base, (long)element, use, job->slots, {0, 0}};
  long first = 0, last = 0, volume = 1;
  for (int i = 0; i < rank; i++) {
    const long low = axes[i].stride * axes[i].range.low, high = axes[i].stride * axes[i].range.high;
    first += low < high ? low : high;
    last += low < high ? high : low;
    volume *= axes[i].range.high - axes[i].range.low + 1;
  }
  if (volume > 0) {
    operand.host.first = operand.base + first * operand.element;
    operand.host.end = operand.base + (last + 1) * operand.element;
  }
  if (use == DXT_OVERWRITES && volume != last - first + 1) operand.use = DXT_WRITES;
  job->operand[job->operands++] = operand;
  job->size[job->slots++] = sizeof(void *);
  job->size[job->slots++] = sizeof(long);
}

DXT_HELPER void dxt_run(dxt_job *job) {
  void *values[DXT_SLOTS];
  if (dxt_bytes(job, 1) > dxt_capacity() || dxt_mirrored + job->operands > DXT_MIRRORS) {
    dxt_finish();
  }
  for (int i = 0; i < job->operands; i++) dxt_provide(&job->operand[i]);
  for (const dxt_operand *each = job->operand; each < job->operand + job->operands; each++) {
    dxt_mirror *mirror = dxt_length(each->host) > 0 ? dxt_find(each->host) : 0;
    job->value[each->slot].buffer = mirror ? mirror->buffer : 0;
    job->value[each->slot + 1].number = mirror ? dxt_offset(mirror, each->base) / each->element : 0;
    if (mirror && each->use != DXT_READS) mirror->dirty = dxt_union(mirror->dirty, each->host);
  }
  dxt_scalar(job, &job->from, sizeof(long));
  dxt_scalar(job, &job->threads, sizeof(long));
  for (int i = 0; i < job->slots; i++) values[i] = &job->value[i];
  dxt_trace("threads", job->threads);
  DXT_DEVICE(launch)(job->kernel, job->threads, job->slots, values, job->size);
}

// The loop stays on the host if its iterations are given as -1.
DXT_HELPER void dxt_begin(dxt_job *job, int kernel, long trips) {
  job->kernel = kernel;
  job->tile = job->trips = trips;
  job->running = 0;
  job->to = 0;
  job->done = trips == 0;
}

// Asks for one tile after another to be described. A dry run first halves them until all fit, so
// that the host can still take the whole loop if even one iteration is too large.
DXT_HELPER int dxt_next(dxt_job *job) {
  if (job->to > 0 && job->running && job->threads > 0) {
    dxt_run(job);
  } else if (job->to > 0 && !job->running && dxt_bytes(job, 0) > dxt_capacity()) {
    job->tile = job->tile > 1 ? (job->tile + 1) / 2 : -1;
    job->to = 0;
  }
  if (job->tile < 0) {
    dxt_trace("left on the host, kernel", job->kernel);
    dxt_finish();
    return 0;
  } else if (job->to == job->trips) {
    job->done |= job->running;
    job->running = 1;
    job->to = 0;
  }
  job->from = job->to;
  job->to = job->trips - job->from < job->tile ? job->trips : job->from + job->tile;
  job->threads = job->to - job->from;
  job->slots = job->operands = 0;
  return !job->done;
}
