double source(int i, int j) {
  double sum = 0;
  for (int k = 0; k < j; k++) sum += (i + k) % WIDTH;
  return sum;
}
