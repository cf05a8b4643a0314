// Finds the kernels that printed code calls by name. Code that calls none needs no dxt_leaves*.c.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dxt_microkernels.h"

#define DECLARE(set)                                                                        \
  extern const dxt_leaves dxt_leaves_##set##_s, dxt_leaves_##set##_d, dxt_leaves_##set##_c, \
      dxt_leaves_##set##_z;
DXT_INSTRUCTION_SETS(DECLARE)

#define ROW(set) \
  {&dxt_leaves_##set##_s, &dxt_leaves_##set##_d, &dxt_leaves_##set##_c, &dxt_leaves_##set##_z},
static const dxt_leaves *const tables[][4] = {DXT_INSTRUCTION_SETS(ROW)};

static int by_name(const void *name, const void *leaf) {
  return strcmp(name, ((const dxt_leaf_kernel *)leaf)->name);
}

void dxt_leaf(dxt_team *team, const char *name, const dxt_matrix *matrices,
              const dxt_scalar *scalars) {
  if (!dxt_elected(team)) return;
  const dxt_leaves *const table = tables[dxt_chosen_set][matrices->type];
  const dxt_leaf_kernel *const leaf =
      bsearch(name, table->kernels, table->count, sizeof *leaf, by_name);
  if (leaf == NULL) {
    fprintf(stderr, "dxter's runtime has no kernel leaf-%s\n", name);
    abort();
  }
  leaf->run(matrices, scalars);
}
