#pragma once

// The iterations are independent only where SHIFT is 0.
static inline void smooth(double *x) {
  for (int i = 1; i < 60000; i++) x[i] = 0.5 * x[i - SHIFT] + 1;
}

static inline void never_called(double *x) {
  for (int i = 0; i < 60000; i++) x[i] = 0;
}
