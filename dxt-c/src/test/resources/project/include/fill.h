// Included once for each type.
static void FILL(int n, TYPE *x) {
  for (int i = 0; i < n; i++) x[i] = (TYPE)(i % 7) - 3;
}
#undef FILL
#undef TYPE
