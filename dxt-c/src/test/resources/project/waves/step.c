#include "../include/vectors.h"

void waves_step(int n, double *x) {
#include "scale.inc"
  smooth(x);
}
