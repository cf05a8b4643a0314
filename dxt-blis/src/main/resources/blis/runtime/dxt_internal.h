// What the two halves of the runtime share.
#ifndef DXT_INTERNAL_H
#define DXT_INTERNAL_H

#include "dxt_blis.h"

// How this processor's kernels want one type laid out.
typedef struct {
  dxt_int tile;       // a multiple of the widths of row and column panels
  dxt_int padding;    // how much larger than its entries a packed block may be
  dxt_int blocks[3];  // by dxt_cache_block
} dxt_geometry;

dxt_geometry dxt_geometry_of(dxt_type type);

// Like dxt_claim, in multiples of any grain. Once a step has failed, it hands out nothing.
bool dxt_share(dxt_team *team, dxt_sweep *sweep, dxt_int grain);

// Makes dxt_run return this position.
void dxt_fail(dxt_team *team, dxt_int position);

static inline dxt_int dxt_round_up(dxt_int size, dxt_int grain) {
  return (size + grain - 1) / grain * grain;
}

#endif
