// The microkernels in AVX-512. A tile takes 24 of the 32 registers.
#include "dxt_microkernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f")))
#define INLINE TARGET static inline __attribute__((always_inline))
#define CALL(name) _mm512_##name

enum { BYTES = 64, HIGH = 3, WIDE = 8, FETCHES = true };

// The rows of a block of A, for entries of so many bytes.
#define MC(size) 240

typedef __m512 vector;
typedef __m512d doubles;

INLINE vector load(uint64_t mask, const char *from) {
  return _mm512_maskz_loadu_ps((__mmask16)mask, from);
}

INLINE void store(uint64_t mask, char *to, vector x) {
  _mm512_mask_storeu_ps(to, (__mmask16)mask, x);
}

INLINE vector only(uint64_t mask, vector x) { return _mm512_maskz_mov_ps((__mmask16)mask, x); }

// Of each two runs of so many words, exchanges the second in x with the first in y.
INLINE void exchange(int run, vector *x, vector *y) {
  const __v16si words = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const __v16si left = words + (((words & run) != 0) & (16 - run));
  const vector above = *x, below = *y;
  *x = _mm512_permutex2var_ps(above, (__m512i)left, below);
  *y = _mm512_permutex2var_ps(above, (__m512i)(left + run), below);
}

// With registers to spare, the compiler's loop is as good.
#define sum_in_assembly(...) false

#include "dxt_tiles.h"

const dxt_microkernels *dxt_avx512(dxt_type type) {
  // A caller's constructor may run before the one that asks the processor.
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512f") ? kernels[type] : NULL;
}
#else
const dxt_microkernels *dxt_avx512(dxt_type type) {
  (void)type;
  return NULL;
}
#endif
