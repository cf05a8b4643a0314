// For each routine, a problem whose result follows the scaling of its operands.
#pragma once

#include <stdio.h>

#include "data.h"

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
