// Updates of a tile with sums that a kernel has formed apart; part of dxt_typed.h.

// One entry of A * B, without the zeros of a triangle and with room for any sum.
__attribute__((noinline)) static EXTENDED NAME(extended_sum)(const dxt_tile *t, dxt_int mr,
                                                             dxt_int i, dxt_int j) {
  const T *const row = (const T *)t->a + i / mr * mr * t->a_row_step + i % mr;
  const dxt_int from = t->a_shape & DXT_UPPER ? i : t->b_shape & DXT_LOWER ? j : 0;
  const dxt_int past = t->a_shape & DXT_LOWER   ? t->m - 1 - i
                       : t->b_shape & DXT_UPPER ? t->n - 1 - j
                                                : 0;
  EXTENDED sum = 0;
  T unbounded =
      0;  // kept apart, since extended arithmetic on an Inf is a hundred times slower still
  for (dxt_int k = from; k < t->depth - past; k++) {
    T a = row[k * t->a_step];
    T b = ((const T *)t->b)[k * t->b_row_step + j * t->b_column_step];
    if (t->conjugate_a) a = CONJ(a);
    if (t->conjugate_b) b = CONJ(b);
    if (NAME(is_finite)(a) && NAME(is_finite)(b)) {
      sum += (EXTENDED)a * b;
    } else {
      unbounded += __imag__ a == 0 ? NAME(scaled)(a, b) : NAME(scaled)(b, a);
      if (isnan(__real__ unbounded) && (sizeof(T) == sizeof(R) || isnan(__imag__ unbounded))) break;
    }
  }
  return sum + unbounded;
}

// Whether a kernel's sum can be taken as it is.
static inline bool NAME(is_sound)(dxt_guard guard, T sum) {
  return NAME(is_finite)(sum) &&
         (guard != DXT_GUARD_UNDERFLOW || NAME(magnitude)(sum) >= LIMIT(MIN) / LIMIT(EPSILON));
}

// C := beta * C + alpha * sums on the stored entries. A packed A has panels of `mr` rows.
static void NAME(merge)(const dxt_tile *t, const void *sums, dxt_int mr) {
  const T alpha = *(const T *)t->alpha, beta = *(const T *)t->beta;
  for (dxt_int j = 0; j < t->n; j++) {
    T *const c = (T *)t->c + j * t->c_step;
    const T *const s = (const T *)sums + j * t->m;
    const dxt_int diagonal = t->diagonal + j;
    const dxt_range rows = dxt_stored(t->c_shape, diagonal, t->m);
    const bool real = t->c_shape & DXT_HERMITIAN && diagonal >= 0 && diagonal < t->m;
    if (real) c[diagonal] = (R)c[diagonal];
    for (dxt_int i = rows.begin; i < rows.end; i++) {
      const T term = t->guard == DXT_UNGUARDED || NAME(is_sound)(t->guard, s[i])
                         ? NAME(scaled)(alpha, s[i])
                         : (T)NAME(product)(alpha, NAME(extended_sum)(t, mr, i, j));
      c[i] = beta == 0 ? term : NAME(scaled)(beta, c[i]) + term;
    }
    if (real) c[diagonal] = (R)c[diagonal];
  }
}
