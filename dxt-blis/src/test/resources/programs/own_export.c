// Calls the routine that the test exports, with bad arguments, as a query, and for its result.
#include <complex.h>
#include <stdio.h>

void my_supdate_(), my_zupdate_();

static double complex X[] = {1, 2 * I}, C[] = {1, 1, 1, 1}, work;

static int update(int n, int ld, int lwork) {
  int info = 1;
  my_zupdate_(&(int){2}, &n, &(double complex){I}, X, &(double){3}, C, &ld, &work, &lwork, &info);
  return info;
}

int main(void) {
  const int least = (1 << 24) + 1, one = 1;
  printf("%d ", update(3, 1, 0));
  printf("%d ", update(1, 1, 0));
  printf("%d, ", update(1, 2, least - 1));
  // No float is that length.
  float answer, unused = 0;
  int info = 1;
  my_supdate_(&one, &one, &unused, NULL, &unused, NULL, &one, &answer, &(int){-1}, &info);
  printf("%d %.0f, ", info, answer);
  printf("%d", update(1, 2, least));
  for (int i = 0; i < 4; i++) printf(" %g%+gi", creal(C[i]), cimag(C[i]));
  puts("");
}
