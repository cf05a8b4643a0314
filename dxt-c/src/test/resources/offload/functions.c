// Compares functions of math.h in a kernel with the host's, in their values and in errno.
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

// clang-format off
#define FUNCTION(k, x, y) \
  (k == 0 ? exp(x) : k == 1 ? log(x) : k == 2 ? pow(x, y) : k == 3 ? atan2(x, y) : \
   k == 4 ? fmod(x, y) : k == 5 ? acos(x) : k == 6 ? hypot(x, y) : (double)expf((float)x))

void apply(int n, int k, double *r, double x, double y) {
  for (int i = 0; i < n; i++) r[i] = FUNCTION(k, x, y); // =>
}
// clang-format on

int main(void) {
  const double values[] = {0, 0.7, -3, -110, 800, -800, 1e-310, DBL_MAX, INFINITY, NAN};
  for (int at = 0; at < 800; at++) {
    const int k = at / 100;
    const double x = values[at % 10], y = values[at / 10 % 10];
    double found;
    errno = 0;
    apply(1, k, &found, x, y);
    const int error = errno;
    errno = 0;
    const volatile double wanted = FUNCTION(k, x, y);
    const double tolerance = (k == 7 ? FLT_EPSILON : DBL_EPSILON) * 16 * fabs(wanted);
    if (error != errno ||
        !(isnan(found) ? isnan(wanted) : found == wanted || fabs(found - wanted) <= tolerance)) {
      printf("function %d of %g and %g is %g, with errno %d\n", k, x, y, found, error);
    }
  }
  return 0;
}
