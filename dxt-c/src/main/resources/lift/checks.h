// The tests under which calls differ from loops only by rounding. See loops.h for the format.

static __thread int dxt_calling, dxt_saved_errno;
// Between these, errno is the library's.
static inline void dxt_before_calls(void) {
  dxt_calling = 1;
  dxt_saved_errno = DXT_ERRNO;
}
static inline void dxt_after_calls(void) {
  DXT_ERRNO = dxt_saved_errno;
  dxt_calling = 0;
}
// A routine may be made of these very loops, and then must not call itself. And a library's threads
// keep the modes that the program started with, whatever the caller sets.
static inline int dxt_ready(void) {
#ifdef __FAST_MATH__
  const int may_flush = 1;  // Such a program starts by flushing subnormal numbers to zero.
#else
  const int may_flush = 0;
#endif
  return !dxt_calling && !DXT_LOST_THREADS && dxt_has_default_modes(may_flush);
}

// Numbers whose exponents are within these limits are normal, and so are their reciprocals.
enum { DXT_DOUBLE_LIMIT = 1021, DXT_FLOAT_LIMIT = 125 };

// It is past every limit for zero, infinity and NaN, under any compiler flags.
static inline int dxt_exponent(double value) {
  unsigned long long bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return (int)(bits >> 52 & 0x7ff) - 1023;
}

static inline int dxt_finite(double value) { return dxt_exponent(value) < 1024; }

static inline int dxt_normal(double value, int limit) {
  return -limit <= dxt_exponent(value) && dxt_exponent(value) < limit;
}

static inline int dxt_d_pivots(long n, const double *diagonal, long step, int limit) {
  for (long i = 0; i < n; i++) {
    if (!dxt_normal(diagonal[i * step], limit)) return 0;
  }
  return 1;
}

// The magnitudes from 2^low to 2^high, among which is 1. Zero counts as within any range.
struct dxt_bounds {
  int low, high;
};
static inline struct dxt_bounds dxt_between(int low, int high) {
  const struct dxt_bounds range = {DXT_MIN(low, 0), DXT_MAX(high, 0)};
  return range;
}

static inline struct dxt_bounds dxt_range_of(double value) {
  const int exponent = dxt_exponent(value);
  return exponent < 0 && value == 0 ? dxt_between(0, 0) : dxt_between(exponent, exponent + 1);
}

static inline struct dxt_bounds dxt_inverse(struct dxt_bounds a) {
  return dxt_between(-a.high, -a.low);
}

static inline struct dxt_bounds dxt_times(struct dxt_bounds a, struct dxt_bounds b) {
  return dxt_between(a.low + b.low, a.high + b.high);
}

// What cancels to less than its terms is as uncertain as any underflow could make it.
static inline struct dxt_bounds dxt_plus(struct dxt_bounds a, struct dxt_bounds b) {
  return dxt_between(DXT_MIN(a.low, b.low), DXT_MAX(a.high, b.high) + 1);
}

static inline struct dxt_bounds dxt_summed(struct dxt_bounds a, long count) {
  return dxt_between(a.low, a.high + dxt_exponent((double)count) + 1);
}

// Whether nothing is infinite or NaN, or overflows.
static inline int dxt_bounded(struct dxt_bounds a, int limit) { return a.high <= limit; }

// And whether nothing underflows either.
static inline int dxt_fits(struct dxt_bounds a, int limit) {
  return -limit <= a.low && a.high <= limit;
}

// Whether each entry is zero or has a magnitude between two others. No compiler vectorizes this.
static inline int dxt_d_within(long n, const double *x, long step, double least, double most) {
  typedef double lanes __attribute__((vector_size(16), aligned(1), may_alias));
  typedef int bits __attribute__((vector_size(16)));
  const long width = sizeof(lanes) / sizeof(double);
  const lanes zero = {0}, low = zero + least, high = zero + most;
  const bits magnitude = ~((bits)(zero + 1) ^ (bits)(zero - 1));
  bits all = {-1, -1, -1, -1};
  long i = 0;
  for (; step == 1 && i + width <= n; i += width) {
    const lanes a = (lanes)((bits)(*(const lanes *)(x + i)) & magnitude);
    all &= (bits)(a <= high) & ((bits)(a >= low) | (bits)(a == zero));
  }
  int within = all[0] & all[1] & all[2] & all[3] & 1;
  for (; i < n; i++) {
    const double a = (double)__builtin_fabs(x[i * step]);
    within &= (a <= most) & ((a >= least) | (a == 0));
  }
  return within;
}

// The entries of a matrix that count, and the columns from and before which row i has them.
enum { DXT_WHOLE, DXT_LOWER, DXT_STRICTLY_LOWER, DXT_UPPER, DXT_STRICTLY_UPPER };
#define DXT_FROM(part, i) ((part) < DXT_UPPER ? 0 : (i) + ((part) == DXT_STRICTLY_UPPER))
#define DXT_BEFORE(part, i, n) \
  ((part) == DXT_LOWER ? (i) + 1 : (part) == DXT_STRICTLY_LOWER ? (i) : (n))

// The range of a matrix. It is widened by more than it must be, so that few runs are read twice.
static inline struct dxt_bounds dxt_d_scan(int part, long m, long n, const double *a, long ld) {
  const int flat = part == DXT_WHOLE && (n == 1 || n == ld);
  const long step = flat && n == 1 ? ld : 1;
  double least = 1, most = 1;
  for (long i = 0; i < (flat ? 1 : m); i++) {
    const long end = flat ? m * n : DXT_BEFORE(part, i, n);
    for (long j = DXT_FROM(part, i); j < end; j += 128) {
      const double *const run = a + i * ld + j * step;
      const long length = DXT_MIN(end - j, 128);
      if (dxt_d_within(length, run, step, least, most)) continue;
      for (long at = 0; at < length; at++) {
        const double entry = (double)__builtin_fabs(run[at * step]);
        if (entry > most) most = 2 * entry;
        if (entry < least && entry != 0) least = entry / 2;
        if (!dxt_finite(entry) || !dxt_finite(most)) return dxt_between(0, 1025);
      }
    }
  }
  return dxt_between(dxt_exponent(least), dxt_exponent(most) + 1);
}

static inline int dxt_d_finite(int part, long m, long n, const double *a, long ld) {
  const double most = (double)(sizeof(double) == 4 ? __FLT_MAX__ : __DBL_MAX__);
  if (n == 1) return dxt_d_within(m, a, ld, 0, most);
  for (long i = 0; i < m; i++) {
    const long j = DXT_FROM(part, i);
    if (!dxt_d_within(DXT_BEFORE(part, i, n) - j, a + i * ld + j, 1, 0, most)) return 0;
  }
  return 1;
}

// A library that sums multiples of rows may skip a row for a zero in x, and so miss its NaN.
static inline void dxt_d_skipped(long m, long n, const double *a, long ld, const double *x,
                                 long x_step, double *y, long y_step) {
  for (long i = 0; i < m; i++) {
    if (x[i * x_step] != 0 || dxt_d_finite(DXT_WHOLE, 1, n, a + i * ld, ld)) continue;
    for (long j = 0; j < n; j++) y[j * y_step] += x[i * x_step] * a[i * ld + j];
  }
}

// Copies the entries of a matrix, or copies them back.
static inline void dxt_d_keep(int back, double *kept, int part, long m, long n, double *a,
                              long ld) {
  if (part == DXT_WHOLE && n == ld) n *= m, m = 1;
  for (long i = 0; i < m; i++) {
    double *const row = a + i * ld + DXT_FROM(part, i);
    const long length = DXT_BEFORE(part, i, n) - DXT_FROM(part, i);
    __builtin_memcpy(back ? row : kept, back ? kept : row, sizeof(double) * length);
    kept += length;
  }
}
