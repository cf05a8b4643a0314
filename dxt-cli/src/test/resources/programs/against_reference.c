// Compares libdxtblas with the reference BLAS and LAPACK on seeded problems of three kinds.
//
//   scaled      Rows, columns and alpha are scaled by powers of two, up to the ends of the range.
//   The
//               right result is the reference's on the unscaled problem, scaled. Ours must be right
//               wherever the reference's is.
//   cancelling  Small integers, on which every order of the sums is exact. The results must be
//   equal. poisoned    One entry is Inf or NaN. It must reach the same results as in the reference.
//
// Entries that must not be read hold NaN for us. Arguments: our library, the reference's BLAS and
// LAPACK, and the first and last seed.
#include <complex.h>
#include <dlfcn.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef double complex number;
typedef void routine();

enum { MOST = 460, MOST_ARGUMENTS = 16 };
typedef enum { SCALED, CANCELLING, POISONED } kind;
static const char *const kinds[] = {"scaled", "cancelling", "poisoned"};

// Entry (i, j) is multiplied by 2 to the power of rows[i] + columns[j] + shift.
typedef struct {
  const int *rows, *columns;
  int shift;
} scaling;

// A scalar is a matrix too.
typedef struct {
  int m, n;
  number *entries;
  scaling scaling;
  char stored;  // 'L', 'U', or 0 for all
  bool unit, hermitian, real;
  bool conjugated;  // whether we get the conjugate, and the option 'R'
} matrix;

typedef struct {
  char letter;
  int integer;
  matrix *matrix;  // and its leading dimension, if `integer` is set
  bool pivots, info;
} argument;

// The problem at hand.
static struct problem {
  uint64_t random;
  char type;
  kind kind;
  bool is_complex, is_single;
  int m, n, k;
  char name[16];
  argument arguments[MOST_ARGUMENTS];
  int count;
  matrix matrices[8], *output;
  int matrix_count;
  scaling result;
  bool inexact;  // even on integers
} p;

static void *ours, *blas, *lapack;

// Exponents for rows and columns, their opposites, and none.
static int r[MOST], d[MOST], c[MOST], minus_r[MOST], minus_d[MOST];
static const int none[MOST];

// ---- Data ----

static int below(int bound) {
  p.random = p.random * 6364136223846793005u + 1442695040888963407u;
  return (int)((p.random >> 33) % (unsigned)bound);
}

static char one_of(const char *letters) { return letters[below((int)strlen(letters))]; }

// Few bits, so that scaling it to a subnormal number is exact. No zero, which the reference skips.
static double part(void) {
  return p.kind == CANCELLING ? below(5) - 2 : (2 * below(64) - 63) / 64.0;
}

static number sample(void) {
  const double real = part();
  return CMPLX(real, p.is_complex ? part() : 0);
}

// An exponent that takes a number near 1 to an end of the range, or more than half of the way.
static int extreme(void) {
  const int most = p.is_single ? FLT_MAX_EXP : DBL_MAX_EXP;
  const int choices[] = {-most - 2, most - 1, -most * 3 / 5, most * 3 / 5, -most / 2, most / 2 - 1};
  return choices[below(6)];
}

static int shift(void) { return p.kind == SCALED && below(3) == 0 ? extreme() : 0; }

static void draw_exponents(int *exponents, int *opposites, int count) {
  memset(exponents, 0, sizeof none);
  for (int spikes = below(2) * (1 + below(3)); spikes > 0; spikes--)
    exponents[below(count)] = extreme();
  for (int i = 0; opposites != NULL && i < MOST; i++) opposites[i] = -exponents[i];
}

static number *at(const matrix *A, int i, int j) { return A->entries + i + j * A->m; }

static bool is_stored(const matrix *A, int i, int j) {
  return i == j ? !A->unit : A->stored != (i > j ? 'U' : 'L');
}

static matrix *general(int m, int n, scaling scaling) {
  matrix *const A = &p.matrices[p.matrix_count++];
  *A = (matrix){.m = m, .n = n, .entries = malloc(sizeof(number) * m * n), .scaling = scaling};
  for (int i = 0; i < m * n; i++) A->entries[i] = sample();
  return A;
}

static matrix *scalar(bool real, bool zero, int shift) {
  matrix *const x = general(1, 1, (scaling){none, none, shift});
  const number choices[] = {1, -1, 0.5, 2, p.is_complex && !real ? 0.5 - 0.25 * I : -0.25, 0};
  *x->entries = choices[below(zero ? 6 : 5)];
  x->real = real;
  return x;
}

static matrix *half(int n, char stored, bool hermitian, scaling scaling) {
  matrix *const A = general(n, n, scaling);
  A->stored = stored;
  A->hermitian = hermitian;
  for (int i = 0; hermitian && i < n; i++) *at(A, i, i) = creal(*at(A, i, i));
  return A;
}

// Well conditioned, or else of integers with powers of two on the diagonal. The other side is zero.
static matrix *triangle(int n, char stored, bool unit, bool real_diagonal, scaling scaling) {
  matrix *const A = half(n, stored, false, scaling);
  const bool integers = p.kind == CANCELLING && !p.inexact;
  const double small = integers ? 1 : ldexp(1, -ilogb(n) - 1);
  for (int j = 0; j < n; j++) {
    for (int i = 0; i < n; i++) *at(A, i, j) *= is_stored(A, i, j) ? small : 0;
    const number wobble = real_diagonal ? part() : sample();
    *at(A, j, j) = unit ? 1 : p.kind == CANCELLING ? 1 << below(2) : 1.5 + wobble / 4;
  }
  A->unit = unit;
  return A;
}

// C := op(A) * op(B), which may overwrite one of them.
static void multiply(matrix *C, const char *options, const matrix *A, const matrix *B) {
  number *const product = malloc(sizeof(number) * C->m * C->n);
  ((routine *)dlsym(blas, "zgemm_"))(
      options, options + 1, &C->m, &C->n, options[0] == 'N' ? &A->n : &A->m, &(number){1},
      A->entries, &A->m, B->entries, &B->m, &(number){0}, product, &C->m, 1L, 1L);
  free(C->entries);
  C->entries = product;
}

static scaling turned(scaling s, bool turn) {
  return turn ? (scaling){s.columns, s.rows, s.shift} : s;
}

// Stores A so that the option gives it back.
static matrix *oriented(matrix *A, char option) {
  A->conjugated = option == 'R';
  if (option == 'N' || option == 'R') return A;
  const matrix given = *A;
  A->m = given.n;
  A->n = given.m;
  A->entries = malloc(sizeof(number) * A->m * A->n);
  A->scaling = turned(given.scaling, true);
  A->stored = given.stored == 'L' ? 'U' : given.stored == 'U' ? 'L' : 0;
  for (int j = 0; j < A->n; j++) {
    for (int i = 0; i < A->m; i++)
      *at(A, i, j) = option == 'C' ? conj(*at(&given, j, i)) : *at(&given, j, i);
  }
  free(given.entries);
  return A;
}

// ---- Problems ----

#define LETTER(x) \
  { .letter = (x) }
#define INTEGER(x) \
  { .integer = (x) }
#define SCALAR(x) \
  { .matrix = (x) }
#define MATRIX(x) \
  { .matrix = (x), .integer = 1 }
#define INFO \
  { .info = true }
#define POSE(name, output, result, ...) \
  pose(name, output, result, (argument[]){__VA_ARGS__}, sizeof((argument[]){__VA_ARGS__}))

static void pose(const char *name, matrix *output, scaling result, const argument *arguments,
                 size_t bytes) {
  snprintf(p.name, sizeof p.name, "%c%s_", p.type, name);
  memcpy(p.arguments, arguments, bytes);
  p.count = (int)(bytes / sizeof *arguments);
  p.output = output;
  p.result = result;
}

// The shifts of two factors and of alpha, which often brings their product back.
typedef struct {
  int a, b, alpha, all;
} shifts;

static shifts product_shifts(bool square, int sign) {
  const int a = shift(), b = square ? a : below(2) ? sign * a : shift();
  const int alpha = below(2) ? shift() : -b;
  return (shifts){a, b, alpha, sign * a + b + alpha};
}

static void gemm_or_gemmt(bool whole) {
  const shifts s = product_shifts(false, 1);
  const char ta = one_of("NTCR"), tb = one_of("NTCR");
  const int m = whole ? p.m : p.n;
  matrix *const A = oriented(general(m, p.k, (scaling){r, d, s.a}), ta);
  matrix *const B = oriented(general(p.k, p.n, (scaling){minus_d, c, s.b}), tb);
  matrix *const C = general(m, p.n, (scaling){r, c, s.all});
  matrix *const alpha = scalar(false, false, s.alpha), *const beta = scalar(false, true, 0);
  if (whole) {
    POSE("gemm", C, C->scaling, LETTER(ta), LETTER(tb), INTEGER(m), INTEGER(p.n), INTEGER(p.k),
         SCALAR(alpha), MATRIX(A), MATRIX(B), SCALAR(beta), MATRIX(C));
  } else {
    C->stored = one_of("LU");
    POSE("gemmtr", C, C->scaling, LETTER(C->stored), LETTER(ta), LETTER(tb), INTEGER(p.n),
         INTEGER(p.k), SCALAR(alpha), MATRIX(A), MATRIX(B), SCALAR(beta), MATRIX(C));
  }
}

static void gemm(void) { gemm_or_gemmt(true); }

static void gemmtr(void) { gemm_or_gemmt(false); }

static void symm(void) {
  const shifts s = product_shifts(false, 1);
  const bool right = below(2), hermitian = p.is_complex && below(2);
  const int m = right ? p.m : p.n, n = right ? p.n : p.m;
  matrix *const A = half(p.n, one_of("LU"), hermitian, (scaling){r, r, s.a});
  matrix *const B = general(m, n, turned((scaling){minus_r, c, s.b}, right));
  matrix *const C = general(m, n, turned((scaling){r, c, s.all}, right));
  matrix *const alpha = scalar(false, false, s.alpha), *const beta = scalar(false, true, 0);
  POSE(hermitian ? "hemm" : "symm", C, C->scaling, LETTER("LR"[right]), LETTER(A->stored),
       INTEGER(m), INTEGER(n), SCALAR(alpha), MATRIX(A), MATRIX(B), SCALAR(beta), MATRIX(C));
}

static void rank_k_or_2k(bool two) {
  const shifts s = product_shifts(!two, 1);
  const bool hermitian = p.is_complex && below(2);
  const char trans = one_of(hermitian ? "NC" : "NT");
  matrix *const A = oriented(general(p.n, p.k, (scaling){r, two ? d : none, s.a}), trans);
  matrix *const C = half(p.n, one_of("LU"), hermitian, (scaling){r, r, s.all});
  matrix *const alpha = scalar(hermitian && !two, false, s.alpha), *const beta =
                                                                       scalar(hermitian, true, 0);
  if (two) {
    matrix *const B = oriented(general(p.n, p.k, (scaling){r, minus_d, s.b}), trans);
    POSE(hermitian ? "her2k" : "syr2k", C, C->scaling, LETTER(C->stored), LETTER(trans),
         INTEGER(p.n), INTEGER(p.k), SCALAR(alpha), MATRIX(A), MATRIX(B), SCALAR(beta), MATRIX(C));
  } else {
    POSE(hermitian ? "herk" : "syrk", C, C->scaling, LETTER(C->stored), LETTER(trans), INTEGER(p.n),
         INTEGER(p.k), SCALAR(alpha), MATRIX(A), SCALAR(beta), MATRIX(C));
  }
}

static void syrk(void) { rank_k_or_2k(false); }

static void syr2k(void) { rank_k_or_2k(true); }

// A unit diagonal allows only scalings that leave it so.
static bool draw_unit(void) {
  if (below(4) != 0) return false;
  memcpy(d, minus_r, sizeof d);
  memcpy(minus_d, r, sizeof d);
  return true;
}

static void trmm_or_trsm(bool solve) {
  const bool right = below(2), unit = draw_unit();
  shifts s = product_shifts(false, solve ? -1 : 1);
  if (unit) s = (shifts){0, s.b, s.alpha, s.b + s.alpha};
  const char trans = one_of("NTCR");
  const int m = right ? p.m : p.n, n = right ? p.n : p.m;
  matrix *const T = triangle(p.n, one_of("LU"), unit, false, turned((scaling){r, d, s.a}, right));
  matrix *const B = general(m, n, turned((scaling){solve ? r : minus_d, c, s.b}, right));
  if (solve && p.kind == CANCELLING) multiply(B, "NN", right ? B : T, right ? T : B);
  oriented(T, trans);
  matrix *const alpha = scalar(false, false, s.alpha);
  POSE(solve ? "trsm" : "trmm", B, turned((scaling){solve ? minus_d : r, c, s.all}, right),
       LETTER("LR"[right]), LETTER(T->stored), LETTER(trans), LETTER("NU"[unit]), INTEGER(m),
       INTEGER(n), SCALAR(alpha), MATRIX(T), MATRIX(B));
}

static void trmm(void) { trmm_or_trsm(false); }

static void trsm(void) { trmm_or_trsm(true); }

static void on_triangle(const char *name, matrix *A, scaling result) {
  POSE(name, A, result, LETTER(A->stored), INTEGER(p.n), MATRIX(A), INFO);
}

static void potrf(void) {
  const bool upper = below(2);
  const int s = shift() / 2;
  matrix *const A = triangle(p.n, "LU"[upper], false, true, (scaling){r, r, 2 * s});
  if (p.kind == CANCELLING) multiply(A, upper ? "CN" : "NC", A, A);
  A->hermitian = true;
  on_triangle("potrf", A, turned((scaling){r, none, s}, upper));
}

static void lauum(void) {
  const bool upper = below(2);
  matrix *const A = triangle(p.n, "LU"[upper], false, true, turned((scaling){none, d, 0}, upper));
  A->hermitian = true;
  on_triangle("lauum", A, (scaling){d, d, 0});
}

static void potri(void) {
  const bool upper = below(2);
  p.inexact = true;
  on_triangle("potri",
              triangle(p.n, "LU"[upper], false, true, turned((scaling){r, none, 0}, upper)),
              (scaling){minus_r, minus_r, 0});
}

static void trtri(void) {
  const bool unit = draw_unit();
  const int s = unit ? 0 : shift();
  p.inexact = true;
  matrix *const A = triangle(p.n, one_of("LU"), unit, false, (scaling){r, d, s});
  POSE("trtri", A, ((scaling){minus_d, minus_r, -s}), LETTER(A->stored), LETTER("NU"[unit]),
       INTEGER(p.n), MATRIX(A), INFO);
}

static void sygst(void) {
  const bool upper = below(2), solve = below(2);
  const int s = shift(), t = shift();
  p.inexact = solve;
  const int *const given = solve ? r : minus_r, *const result = solve ? minus_d : d;
  matrix *const B = triangle(p.n, "LU"[upper], false, true, turned((scaling){r, d, t}, upper));
  matrix *const A = half(p.n, B->stored, true, (scaling){given, given, s});
  POSE(p.is_complex ? "hegst" : "sygst", A, ((scaling){result, result, s + (solve ? -2 : 2) * t}),
       INTEGER(solve ? 1 : 2 + p.k % 2), LETTER(A->stored), INTEGER(p.n), MATRIX(A), MATRIX(B),
       INFO);
}

// Each column has one entry that is plainly its pivot. Only U follows the scaling of the columns.
static void getrf(void) {
  const int m = p.n, n = below(2) ? p.n : p.m, k = m < n ? m : n;
  matrix *const A = general(m, n, (scaling){none, c, 0});
  if (p.kind == CANCELLING) {
    matrix *const L = triangle(m, 'L', true, true, A->scaling);
    for (int i = 0; i < m * m; i++) L->entries[i] /= i % m == i / m ? 1 : 8;
    for (int i = 0; i < m * n; i++)
      A->entries[i] = i % m < i / m ? A->entries[i] : i % m == i / m ? 2 : 0;
    multiply(A, "NN", L, A);
  } else {
    for (int i = 0; i < m * n; i++)
      A->entries[i] =
          i % m == i / m ? 1.5 + A->entries[i] / 4 : A->entries[i] * ldexp(1, -ilogb(k) - 1);
  }
  for (int i = 1; i < m; i++) {
    for (int j = 0, other = below(i + 1); j < n; j++) {
      const number kept = *at(A, i, j);
      *at(A, i, j) = *at(A, other, j);
      *at(A, other, j) = kept;
    }
  }
  POSE("getrf", A, A->scaling, INTEGER(m), INTEGER(n), MATRIX(A), {.pivots = true}, INFO);
}

// ---- Calls ----

typedef struct {
  number
      *entries;  // with the scaling taken out. Null if the scaled problem cannot be written down.
  int info, pivots[MOST];
} outcome;

static bool is(const char *name) { return strncmp(p.name + 1, name, strlen(name)) == 0; }

static int exponent(scaling s, int i, int j) { return s.rows[i] + s.columns[j] + s.shift; }

// A copy in the type at hand. It clears *exact if the scaling has changed a number's digits.
static void *write_down(const matrix *A, bool for_us, bool scaled, bool *exact) {
  const int parts = p.is_complex && !A->real ? 2 : 1;
  void *const data = malloc(sizeof(number) * A->m * A->n);
  for (int e = 0; e < A->m * A->n * parts; e++) {
    const int i = e / parts % A->m, j = e / parts / A->m,
              power = scaled ? exponent(A->scaling, i, j) : 0;
    const number entry = for_us && A->conjugated ? conj(*at(A, i, j)) : *at(A, i, j);
    const bool imaginary = e % parts,
               read = is_stored(A, i, j) && !(A->hermitian && i == j && imaginary);
    const double given = imaginary ? cimag(entry) : creal(entry);
    double value = power == 0 ? given : ldexp(given, power);
    if (p.is_single) value = (float)value;
    if (read && power != 0 && ldexp(value, -power) != given) *exact = false;
    if (!read) value = for_us ? NAN : 0;
    if (p.is_single) {
      ((float *)data)[e] = (float)value;
    } else {
      ((double *)data)[e] = value;
    }
  }
  return data;
}

static number *read_back(const void *data, bool scaled) {
  const int parts = 1 + p.is_complex, m = p.output->m, count = m * p.output->n;
  double(*const entries)[2] = calloc(count, sizeof *entries);
  for (int e = 0; e < count * parts; e++) {
    const int i = e / parts % m, j = e / parts / m;
    const int power = scaled && !(is("getrf") && i > j) ? exponent(p.result, i, j) : 0;
    const double value = p.is_single ? ((const float *)data)[e] : ((const double *)data)[e];
    entries[e / parts][e % parts] = power == 0 ? value : ldexp(value, -power);
  }
  return (number *)entries;
}

static outcome call(bool us, bool scaled) {
  outcome out = {0};
  argument given[MOST_ARGUMENTS];
  memcpy(given, p.arguments, sizeof given);
  char name[16];
  strcpy(name, p.name);
  // Debian's reference has no gemmtr, so it forms all of the product.
  if (!us && is("gemmtr")) {
    strcpy(name + 1, "gemm_");
    memmove(given, given + 1, 3 * sizeof *given);
  }
  void *a[MOST_ARGUMENTS + 2], *copies[MOST_ARGUMENTS] = {0}, *output = NULL;
  bool exact = true;
  int count = 0;
  for (int i = 0; i < p.count; i++) {
    argument *const x = &given[i];
    if (x->matrix != NULL) {
      a[count++] = copies[i] = write_down(x->matrix, us, scaled, &exact);
      if (x->matrix == p.output) output = copies[i];
      if (x->integer) a[count++] = &x->matrix->m;
    } else if (x->letter) {
      const bool side = i == 0 && !is("gemm");
      if (!us && !side && x->letter == 'R') x->letter = 'N';
      a[count++] = &x->letter;
    } else {
      a[count++] = x->pivots ? out.pivots : x->info ? &out.info : &x->integer;
    }
  }
  // Fortran takes the length of each letter last.
  while (count < MOST_ARGUMENTS) a[count++] = (void *)1;
  routine *const function = (routine *)dlsym(us ? ours : lapack, name);
  if (function == NULL) exit(printf("%s is missing\n", name) > 0);
  if (exact) {
    function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
             a[14], a[15]);
    out.entries = read_back(output, scaled);
  }
  for (int i = 0; i < p.count; i++) free(copies[i]);
  return out;
}

// ---- Verdicts ----

static bool is_finite(number x) { return isfinite(creal(x)) && isfinite(cimag(x)); }

// Where the reference's complex products make a NaN of an Inf, we may keep the Inf.
static bool part_agrees(double got, double wanted, double tolerance) {
  return isnan(wanted) ? isnan(got) || p.is_complex
                       : got == wanted || fabs(got - wanted) <= tolerance;
}

// With a complex scalar, and in LAPACK, the order of the operations decides between Inf and NaN.
static bool keeps_infinities(void) {
  for (int i = 0; i < p.count; i++) {
    const argument x = p.arguments[i];
    if (x.info || (x.matrix != NULL && !x.integer && cimag(*x.matrix->entries) != 0)) return false;
  }
  return true;
}

// The first entry that is wrong, or -1. The tolerance is in units of the last place of a sum.
static int first_wrong(const outcome *got, const outcome *wanted, double units) {
  if (got->info != wanted->info || memcmp(got->pivots, wanted->pivots, sizeof got->pivots) != 0)
    return 0;
  if (wanted->info != 0 && !is("getrf")) return -1;
  const int m = p.output->m, count = m * p.output->n;
  double largest = 1;
  for (int e = 0; e < count; e++) {
    if (is_finite(wanted->entries[e])) largest = fmax(largest, fabs(creal(wanted->entries[e])));
  }
  const double tolerance =
      units * (p.is_single ? FLT_EPSILON : DBL_EPSILON) * largest * sqrt(p.n + p.k);
  const bool by_parts = keeps_infinities();
  for (int e = 0; e < count; e++) {
    const number x = got->entries[e], y = wanted->entries[e];
    if (!is_stored(p.output, e % m, e / m)) continue;
    if (is_finite(x) != is_finite(y)) return e;
    if ((by_parts || is_finite(y)) &&
        !(part_agrees(creal(x), creal(y), tolerance) && part_agrees(cimag(x), cimag(y), tolerance)))
      return e;
  }
  return -1;
}

static void poison(void) {
  const argument *x;
  do x = &p.arguments[below(p.count)];
  while (x->matrix == NULL || !x->integer);
  const matrix *const A = x->matrix;
  const int j = below(A->n), i = below(4) == 0 && j < A->m ? j : below(A->m);
  const double values[] = {INFINITY, -INFINITY, NAN};
  const bool imaginary = p.is_complex && i != j && below(2);
  double *const entry = (double *)(is_stored(A, i, j) ? at(A, i, j) : at(A, j, i));
  entry[imaginary] = values[below(3)];
}

static int draw_size(int most) { return 1 + below(below(4) == 0 ? 6 : most); }

static void draw_problem(long seed, void (*pose_one)(void), kind kind) {
  p = (struct problem){.random = (uint64_t)seed * 0x9e3779b97f4a7c15u, .kind = kind};
  p.type = one_of("sdcz");
  p.is_complex = p.type == 'c' || p.type == 'z';
  p.is_single = p.type == 's' || p.type == 'c';
  const int most = below(8) == 0 ? 110 : 40;
  p.m = draw_size(most);
  p.n = below(400) == 0 ? MOST - below(15) : draw_size(most);
  p.k = draw_size(most);
  draw_exponents(r, minus_r, p.n);
  draw_exponents(d, minus_d, p.n);
  draw_exponents(c, NULL, p.m);
  pose_one();
  if (kind == POISONED) poison();
  // Small blocks take small problems through all the loops.
  const ptrdiff_t block = below(2) * 24;
  ((void (*)(ptrdiff_t, ptrdiff_t, ptrdiff_t))dlsym(ours, "dxt_set_block_sizes"))(block, block,
                                                                                  2 * block);
}

static void report(long seed, int e, const outcome *got, const outcome *wanted) {
  printf("seed %ld, %s: %s", seed, kinds[p.kind], p.name);
  for (const argument *x = p.arguments; x < p.arguments + p.count; x++) {
    if (x->letter) printf(" %c", x->letter);
    if (x->integer && x->matrix == NULL) printf(" %d", x->integer);
  }
  printf(" has info %d and (%g, %g) at (%d, %d), for %d and (%g, %g)\n", got->info,
         creal(got->entries[e]), cimag(got->entries[e]), e % p.output->m, e / p.output->m,
         wanted->info, creal(wanted->entries[e]), cimag(wanted->entries[e]));
}

// Next to overflow, the order of a sum decides whether it is finite. LAPACK's problems are so
// dominated by their diagonals that no order matters.
static bool has_room_for_sums(void) {
  if (p.arguments[p.count - 1].info) return true;
  const int most = (p.is_single ? FLT_MAX_EXP : DBL_MAX_EXP) - 8;
  const int alpha = p.matrices[p.matrix_count - 1].scaling.shift;
  for (int e = 0; e < p.output->m * p.output->n; e++) {
    const int i = e % p.output->m, j = e / p.output->m;
    const int given = exponent(p.output->scaling, i, j) + alpha;
    if (exponent(p.result, i, j) > most || (is("trsm") && abs(given - most) < 16)) return false;
  }
  return true;
}

typedef enum { SKIPPED, RIGHT, WRONG } verdict;

static verdict judge(long seed) {
  const bool scaled = p.kind == SCALED;
  outcome theirs = call(false, scaled), unscaled = {0}, got = {0};
  if (scaled && theirs.entries != NULL) unscaled = call(false, false);
  const outcome *const wanted = scaled ? &unscaled : &theirs;
  verdict result = SKIPPED;
  if (theirs.entries != NULL &&
      (!scaled || (has_room_for_sums() && first_wrong(&theirs, wanted, 16) < 0))) {
    got = call(true, scaled);
    const int wrong = first_wrong(&got, wanted, p.kind == CANCELLING && !p.inexact ? 0 : 128);
    if (wrong >= 0) report(seed, wrong, &got, wanted);
    result = wrong < 0 ? RIGHT : WRONG;
  }
  free(theirs.entries), free(unscaled.entries), free(got.entries);
  for (int i = 0; i < p.matrix_count; i++) free(p.matrices[i].entries);
  return result;
}

int main(int argc, char **argv) {
  // Loaded apart, neither library binds to the other's routines.
  if (argc != 6 || !(ours = dlopen(argv[1], RTLD_NOW)) || !(blas = dlopen(argv[2], RTLD_NOW)) ||
      !(lapack = dlopen(argv[3], RTLD_NOW))) {
    return printf("cannot start: %s\n", argc == 6 ? dlerror() : "five arguments are needed") > 0;
  }
  static void (*const problems[])(void) = {gemm, gemmtr, symm,  syrk,  syr2k, trmm,  trsm,
                                           trsm, potrf,  lauum, potri, trtri, sygst, getrf};
  static const kind turns[] = {SCALED, POISONED, SCALED, CANCELLING, SCALED, POISONED};
  enum { PROBLEMS = sizeof problems / sizeof *problems, TURNS = sizeof turns / sizeof *turns };
  int counts[PROBLEMS][3][3] = {0}, wrong = 0, fewest = INT32_MAX;
  for (long seed = atol(argv[4]); seed <= atol(argv[5]); seed++) {
    draw_problem(seed, problems[seed % PROBLEMS], turns[seed / PROBLEMS % TURNS]);
    counts[seed % PROBLEMS][p.kind][judge(seed)]++;
  }
  for (int i = 0; i < 3 * PROBLEMS; i++) {
    const int *const count = counts[i / 3][i % 3];
    wrong += count[WRONG];
    if (count[RIGHT] < fewest) fewest = count[RIGHT];
  }
  printf("%d wrong, and at least %d right of each routine and kind\n", wrong, fewest);
  return wrong > 0 || fewest == 0;
}
