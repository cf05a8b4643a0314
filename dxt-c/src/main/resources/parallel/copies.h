// Hands back what threads wrote into their copies of a variable, and nothing else: other threads
// of the program may be using the rest of it. It follows threads.h.

#ifndef DXT_FILL
// A variable, and what it held before the loop.
typedef struct {
  char *original, *dxt_before;
} dxt_kept;

DXT_HELPER dxt_kept dxt_keep(void *original, char *room, __SIZE_TYPE__ bytes) {
  dxt_kept kept;
  kept.original = (char *)original;
  kept.dxt_before = (char *)__builtin_memcpy(room, original, bytes);
  return kept;
}

DXT_HELPER void dxt_write_back(dxt_kept kept, const void *copy, __SIZE_TYPE__ bytes,
                               __SIZE_TYPE__ element) {
  const char *const after = (const char *)copy;
  __SIZE_TYPE__ at;
  for (at = 0; at < bytes; at += element) {
    if (__builtin_memcmp(after + at, kept.dxt_before + at, element)) {
      __builtin_memcpy(kept.original + at, after + at, element);
    }
  }
}

// A statement on each element *dxt_in of a copy, whose first element is given.
#define DXT_EACH(copy, first, statement)                                                   \
  {                                                                                        \
    __typeof__(first) *dxt_in = (__typeof__(first) *)(void *)&copy;                        \
    __SIZE_TYPE__ dxt_at;                                                                  \
    for (dxt_at = 0; dxt_at < sizeof copy / (sizeof first); dxt_at++, dxt_in++) statement; \
  }

#define DXT_FILL(copy, first, start) DXT_EACH(copy, first, *dxt_in = (__typeof__(first))(start))

// The same for those that no longer have their first value. *dxt_out is the original's element.
#define DXT_MERGE(original, copy, first, start, statement)                     \
  DXT_EACH(copy, first, {                                                      \
    __typeof__(first) *const dxt_out = (__typeof__(first) *)original + dxt_at; \
    const __typeof__(first) dxt_start = (__typeof__(first))(start);            \
    if (__builtin_memcmp(dxt_in, &dxt_start, sizeof dxt_start)) {              \
      statement;                                                               \
    }                                                                          \
  })
#endif
