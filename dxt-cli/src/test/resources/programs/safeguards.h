// Operands of order N whose results are exact, and which the careless algorithms cannot take.
#include <math.h>
#include <stdio.h>

enum { N = 400 };

// Ones on and below the diagonal, with the rows scaled. Without the scales, the inverse has 1 on
// its diagonal and -1 just below.
static double row_scale(int i) { return i < N / 2 ? 0x1p-700 : 0x1p700; }
static double triangle(int i, int j) { return i >= j ? row_scale(i) : 0; }
static double inverse(int i, int j) { return ((i == j) - (i == j + 1)) / row_scale(j); }

// The same with a milder lower end, so that the product of the inverse with its adjoint is finite.
static double factor_scale(int i) { return i < N / 2 ? 0x1p-500 : 0x1p900; }
static double factor(int i, int j) { return i >= j ? factor_scale(i) : 0; }
static double product(int i, int j) {
  const double plain = i == j ? (i + 1 < N ? 2 : 1) : i == j + 1 ? -1 : 0;
  return plain / factor_scale(i) / factor_scale(j);
}

// A solve with a huge diagonal, whose factor times its right side is out of range.
#define ALPHA 0x1p600
static double huge_diagonal(int i, int j) { return i == j ? 0x1p700 : 0; }
static double right_side(int i, int j) { return ldexp(i - j, 600); }
static double solution(int i, int j) { return ldexp(i - j, 500); }

static void report(int inverse_wrong, int product_wrong, int solve_wrong) {
  printf("inverse %s, product %s, solve %s", inverse_wrong ? "wrong" : "right",
         product_wrong ? "wrong" : "right", solve_wrong ? "wrong" : "right");
}
