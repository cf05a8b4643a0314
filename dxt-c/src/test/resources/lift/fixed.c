// Nests of small fixed sizes, for the target c.
#include "habits.h"

#ifndef N
#define N 8
#endif

CASE(dense) {
  for (int i = 0; i < N; i++)  // => dxter_lifted_fixed_
    for (int j = 0; j < N; j++) {
      T s = 0;
      for (int l = 0; l < N; l++) s += a[i * N + l] * b[l * N + j];
      c[i * N + j] = s;
    }
}

CASE(blocks_of_larger_arrays) {
  FOR(i, 7) FOR(j, 9) FOR(l, 10) C[i][j] -= alpha * A[l][i] * B[l][j];  // => dxter_lifted_fixed_
}

CASE(batch) {
  FOR(h, m / 4) FOR(i, 8) FOR(j, 8) {  // => dxter_lifted_fixed_, for each h
    T s = 0;
    FOR(l, 8) s += a[h * 64 + i * 8 + l] * b[h * 64 + l * 8 + j];
    c[h * 64 + i * 8 + j] = s;
  }
}

CASE(open_size) {
  FOR(i, m) FOR(j, 8) FOR(l, 8) C[i][j] += A[i][l] * B[l][j];  // left: size m, --target=cblas
}
