// Updates of a tile with sums that a kernel has formed apart; part of dxt_typed.h.

// One entry of A * B, without the zeros of a triangle and with room for any sum.
__attribute__((noinline)) static EXTENDED NAME(extended_sum)(const dxt_tile *t, dxt_int i,
                                                             dxt_int j) {
  const dxt_int from = t->a_shape & DXT_UPPER ? i : t->b_shape & DXT_LOWER ? j : 0;
  const dxt_int past = t->a_shape & DXT_LOWER   ? t->m - 1 - i
                       : t->b_shape & DXT_UPPER ? t->n - 1 - j
                                                : 0;
  EXTENDED sum = 0;
  T unbounded =
      0;  // kept apart, since extended arithmetic on an Inf is a hundred times slower still
  for (dxt_int k = from; k < t->depth - past; k++) {
    T a = ((const T *)(t->a + k * t->a_step))[i];
    T b = *(const T *)(t->b + k * t->b_row_step + j * t->b_column_step);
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

// C := beta * C + alpha * sums on the stored entries. The columns of the sums lie `ld` apart.
static void NAME(merge)(const dxt_tile *t, const void *sums, dxt_int ld) {
  const T alpha = *(const T *)t->alpha, beta = *(const T *)t->beta;
  const bool sound = t->guard != DXT_GUARD_UNDERFLOW && NAME(all_finite)(sums, t->m, t->n, ld);
  for (dxt_int j = 0; j < t->n; j++) {
    T *const c = (T *)(t->c + j * t->c_step);
    const T *const s = (const T *)sums + j * ld;
    const dxt_int diagonal = t->diagonal + j;
    const dxt_range rows = dxt_stored(t->c_shape, diagonal, t->m);
    const bool real = t->c_shape & DXT_HERMITIAN && diagonal >= 0 && diagonal < t->m;
    if (real) c[diagonal] = (R)c[diagonal];
    for (dxt_int i = rows.begin; i < rows.end; i++) {
      const T term = sound || NAME(is_sound)(t->guard, s[i])
                         ? NAME(scaled)(alpha, s[i])
                         : (T)NAME(product)(alpha, NAME(extended_sum)(t, i, j));
      c[i] = beta == 0 ? term : NAME(scaled)(beta, c[i]) + term;
    }
    if (real) c[diagonal] = (R)c[diagonal];
  }
}
