// Guards and plain loops for lifted code. `dxter lift` copies the paragraphs that a file needs, and
// derives those for float. A paragraph must come after all that it uses, and hold no blank line.

// The length of a row, or 0 if it does not fit an int.
#define DXT_LENGTH(row) \
  (sizeof(row) / sizeof((row)[0]) > __INT_MAX__ ? 0 : (int)(sizeof(row) / sizeof((row)[0])))

// An OpenACC compiler keeps data where lifted code would not find it.
#ifdef _OPENACC
#define DXT_WITHOUT_OPENACC 0
#else
#define DXT_WITHOUT_OPENACC 1
#endif

// As in the BLAS, what is scaled by zero is not read.
#define DXT_SCALED(beta, value) ((beta) == 0 ? 0 : (beta) * (value))

// Inlined, a loop sees which steps and sizes are 1.
#define DXT_INLINE static inline __attribute__((always_inline))

DXT_INLINE void dxt_d_ones(long n, double *x) {
  for (long i = 0; i < n; i++) x[i] = 1;
}

DXT_INLINE void dxt_d_scale(long m, long n, double beta, double *c, long ld) {
  for (long i = 0; i < m; i++) {
    for (long j = 0; j < n; j++) c[i * ld + j] = DXT_SCALED(beta, c[i * ld + j]);
  }
}

DXT_INLINE void dxt_d_axpby(long m, long n, double alpha, const double *a, long down, long across,
                            double beta, double *c, long ld) {
  for (long i = 0; i < m; i++) {
    for (long j = 0; j < n; j++) {
      const double term = alpha * a[i * down + j * across];
      c[i * ld + j] = beta == 0 ? term : term + beta * c[i * ld + j];
    }
  }
}

DXT_INLINE void dxt_d_combine(long m, long n, double alpha, const double *a, long a_down,
                              long a_across, double beta, const double *b, long b_down,
                              long b_across, double *c, long ld) {
  for (long i = 0; i < m; i++) {
    for (long j = 0; j < n; j++) {
      c[i * ld + j] = alpha * a[i * a_down + j * a_across] + beta * b[i * b_down + j * b_across];
    }
  }
}

// Where row i of a triangle starts, and how long it is.
#define DXT_ROW_START(lower, i) ((lower) ? 0 : (i))
#define DXT_ROW_LENGTH(lower, n, i) ((lower) ? (i) + 1 : (n) - (i))

DXT_INLINE void dxt_d_scale_triangle(int lower, long n, double beta, double *c, long ld) {
  for (long i = 0; i < n; i++) {
    dxt_d_scale(1, DXT_ROW_LENGTH(lower, n, i), beta, c + i * ld + DXT_ROW_START(lower, i), ld);
  }
}

DXT_INLINE void dxt_d_add_triangle(int lower, long n, double alpha, const double *a, long down,
                                   long across, double beta, double *c, long ld) {
  for (long i = 0; i < n; i++) {
    const long j = DXT_ROW_START(lower, i);
    dxt_d_axpby(1, DXT_ROW_LENGTH(lower, n, i), alpha, a + i * down + j * across, down, across,
                beta, c + i * ld + j, ld);
  }
}

// Of the lower triangle, with NaN from the first pivot that is negative.
static inline void dxt_d_cholesky(long n, double *a, long down, long across) {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j <= i; j++) {
      double rest = a[i * down + j * across];
      for (long k = 0; k < j; k++) rest -= a[i * down + k * across] * a[j * down + k * across];
      a[i * down + j * across] = j < i ? rest / a[j * (down + across)] : __builtin_sqrt(rest);
    }
  }
}

// Without pivoting.
static inline void dxt_d_lu(long n, double *a, long down, long across) {
  for (long k = 0; k < n; k++) {
    for (long i = k + 1; i < n; i++) {
      const double factor = a[i * down + k * across] /= a[k * (down + across)];
      for (long j = k + 1; j < n; j++)
        a[i * down + j * across] -= factor * a[k * down + j * across];
    }
  }
}
