// Chooses the kernels for this processor.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "dxt_microkernels.h"

const dxt_microkernels *dxt_kernels_for[4];
size_t dxt_chosen_set;
dxt_int dxt_small_order;

dxt_geometry dxt_geometries[4];

#define ROW(set) {#set, {dxt_##set##_s, dxt_##set##_d, dxt_##set##_c, dxt_##set##_z}},

// The widest come first, and the last runs anywhere.
static const struct {
  const char *name;
  const dxt_microkernels *(*kernels[4])(void);
} sets[] = {DXT_INSTRUCTION_SETS(ROW)};

// The first that the processor has, from the one that the user wishes for.
static size_t choose_set(void) {
  const char *const wish = getenv("DXT_KERNELS");
  size_t at = 0;
  for (size_t i = 0; wish != NULL && i < sizeof sets / sizeof *sets; i++) {
    if (strcmp(wish, sets[i].name) == 0) at = i;
  }
#if defined(__x86_64__)
  // A caller's constructor may run before the one that asks the processor.
  __builtin_cpu_init();
#endif
  while (at + 1 < sizeof sets / sizeof *sets && sets[at].kernels[DXT_DOUBLE]() == NULL) at++;
  return at;
}

static dxt_geometry geometry(const dxt_microkernels *k, dxt_type type) {
  dxt_int tile = k->mr;
  while (tile % k->nr != 0) tile += k->mr;
  dxt_geometry g = {
      tile, {DXT_MC(k->vector_bytes, dxt_sizeof(type)), DXT_BLOCK_KC, DXT_BLOCK_NC, DXT_BLOCK_IB}};
  for (int i = 0; i < DXT_IB; i++) g.blocks[i] = dxt_nearest_tiles(g.blocks[i], tile);
  return g;
}

static void find_kernels(void) {
  dxt_chosen_set = choose_set();
  for (dxt_type type = DXT_FLOAT; type <= DXT_COMPLEX_DOUBLE; type++) {
    dxt_kernels_for[type] = sets[dxt_chosen_set].kernels[type]();
    dxt_geometries[type] = geometry(dxt_kernels_for[type], type);
  }
}

dxt_geometry dxt_geometry_of(dxt_type type) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_kernels);
  return dxt_geometries[type];
}

// A small call has no time to ask.
__attribute__((constructor)) static void start(void) {
  dxt_small_order = DXT_SMALL_ORDER(sets[choose_set()].kernels[DXT_DOUBLE]()->vector_bytes);
}
