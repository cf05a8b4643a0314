// Where workspace comes from.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdlib.h>
#include <sys/mman.h>

#include "dxt_internal.h"

enum { LINE = 64, HUGE_PAGE = 2 << 20 };

// It is mapped, since malloc might keep what is freed.
static struct mapping {
  char *start;
  size_t length;
} kept;

// For when the system gives nothing. Callers take turns, and its pages cost nothing until then.
static _Alignas(LINE) char reserve[2 << 20];
static pthread_mutex_t reserve_lock = PTHREAD_MUTEX_INITIALIZER;

void dxt_free_kept_room(void) {
  if (kept.length > 0) munmap(kept.start, kept.length);
  kept.length = 0;
}

// The room starts at the first huge page within the mapping.
static char *kept_room(size_t bytes) {
  if (bytes + HUGE_PAGE > kept.length) {
    dxt_free_kept_room();
    const size_t length = (size_t)dxt_round_up((dxt_int)bytes, HUGE_PAGE) + HUGE_PAGE;
    char *const start =
        mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
#ifdef MADV_HUGEPAGE
    madvise(start, length, MADV_HUGEPAGE);
#endif
    kept = (struct mapping){start, length};
  }
  return kept.start + -(uintptr_t)kept.start % HUGE_PAGE;
}

char *dxt_take_room(size_t bytes, bool pooled) {
  char *const room = pooled ? kept_room(bytes) : aligned_alloc(LINE, bytes);
  if (room != NULL || bytes > sizeof reserve) return room;
  pthread_mutex_lock(&reserve_lock);
  return reserve;
}

void dxt_return_room(char *room, bool pooled) {
  if (room == reserve) {
    pthread_mutex_unlock(&reserve_lock);
  } else if (!pooled) {
    free(room);
  }
}

void dxt_reset_room(bool in_use) {
  if (in_use) kept.length = 0;
  pthread_mutex_init(&reserve_lock, NULL);
}
