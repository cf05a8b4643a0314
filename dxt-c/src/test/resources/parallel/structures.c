// Data behind fields, rows and indices. Each function runs on arrays that are apart, where it must
// use its threads, and on some that are not.
#include <stdio.h>
#include <stdlib.h>

enum { N = 24, POOL = 8 * N * N };
typedef struct {
  int rows, cols;
  double *data;
} Matrix;
typedef struct {
  int width, height;
  unsigned char *pixels;
} Image;
typedef struct {
  int count;
  double *values, sum, top;
} Series;

double pool[POOL], total;
int starts[N + 1], columns[4 * N];
union {
  Image image;
  unsigned char bytes[2 * N * N];
} memory;

// clang-format off
static void show(const char *name) {
  unsigned long sum = (unsigned long)total;
  for (int i = 0; i < POOL; i++) sum = sum * 31 + (unsigned long)pool[i], pool[i] = i % 13;
  for (int i = sizeof(Image); i < 2 * N * N; i++) sum = sum * 31 + memory.bytes[i];
  printf("%s %lu\n", name, sum);
  fprintf(stderr, "%s\n", name);
}

static size_t at(size_t i, size_t j, size_t n) { return i * n + j; }
static double *row(const Matrix *m, int i) { return m->data + i * m->cols; }

void fields(Matrix *c, const Matrix *a, const Matrix *b) {
  for (int i = 0; i < a->rows; i++) // => 1 <= b->cols, b->cols <= c->cols, DXT_APART(&c->data[
    for (int j = 0; j < b->cols; j++) {
      double s = 0;
      for (int k = 0; k < a->cols; k++) s += a->data[i * a->cols + k] * b->data[k * b->cols + j];
      c->data[i * c->cols + j] = s;
    }
}

void sometimes(int n, double *x, const Matrix *m) {
  for (int i = 0; i < n; i++) if (x[i] < 0) x[i] = m->data[i]; // left: may overlap m->data, copy m->data to a local
}

void helpers(Matrix *c, const double *a, int n) {
  for (int i = 0; i < n; i++) // => DXT_APART(
    for (int j = 0; j < n; j++) row(c, i)[j] = a[at(j, i, n)] + 1;
}

static double get(Matrix m, int i, int j) { return m.data[i * m.cols + j]; }
static void set(Matrix m, int i, int j, double value) { m.data[i * m.cols + j] = value; }
static void narrowed(Matrix m, int i, int j) { m.cols /= 2, set(m, i, j, i); }

void passed(Matrix c, const Matrix *a) {
  for (int i = 0; i < c.rows; i++) // => DXT_APART(&c.data[, &a->data[
    for (int j = 0; j < c.cols; j++) set(c, i, j, get(*a, j, i));
}

static void clear(Matrix *m, int i, int count) { for (int j = 0; j < count; j++) m->data[i * m->cols + j] = i; }

void cleared(Matrix *m, int count) {
  for (int i = 0; i < m->rows; i++) clear(m, i, count); // => count <= m->cols
}

void changed(Matrix c) {
  for (int i = 0; i < c.rows; i++) // left: writes c.data
    for (int j = 0; j < c.cols; j += 1) narrowed(c, i, j * j);
}

void brighten(Image *image) {
  for (int y = 0; y < image->height; y++) { // => DXT_APART(, &image->width
    unsigned char *line = image->pixels + y * image->width;
    for (int x = 0; x < image->width; x++) line[x] /= 2;
  }
}

void shrinking(Image *image) {
  for (int y = 0; y < image->height; y++) image->pixels[y] = 1, image->height--; // left: how often it runs, may change image->height
}

void rows(int n, double **c, double **a) {
  for (int i = 1; i < n; i++) // => after a pass over the addresses of c[*]
    for (int j = 0; j < n; j++) c[i][j] = a[i - 1][j] + a[i][j] + c[i][j];
}

void running(int n, double **c) {
  for (int i = 1; i < n; i++) // left: writes c, may read in a later iteration
    for (int j = 0; j < n; j += 2) c[i][j] = c[i - 1][j] + c[i][j + 1];
}

void masked(int n, double **c, const double *mask) {
  for (int i = 0; i < n; i++) if (mask[i] > 0) c[i][0] = 1; // left: elements of c[*], cannot be computed beforehand
}

void sparse(int n, const int *start, const int *column, const double *v, const double *x, double *y) {
  for (int i = 0; i < n; i++) { // => after a pass over the addresses of v, x
    double s = 0;
    for (int k = start[i]; k < start[i + 1]; k++) s += v[k] * x[column[k]];
    y[i] = s;
  }
}

void scatter(int n, const int *start, const int *column, double *y) {
  for (int i = 0; i < n; i++) // left: writes y, may read in a later iteration
    for (int k = start[i]; k < start[i + 1]; k++) y[column[k]] = 2 * y[column[k]] + i;
}

void segments(int n, const int *start, double *v) {
  for (int i = 0; i < n; i++) // => after a pass over the addresses of v
    for (int k = start[i]; k < start[i + 1]; k++) v[k] = 2 * v[k] + i;
}

void heads(int n, int width, int count, int size, double *out) {
  for (int t = 0; t < n; t++) // => after a pass over the addresses of out
    for (int h = 0; h < count; h++)
      for (int i = 0; i < size; i++) out[t * width + h * size + i] = 2 * out[t * width + h * size + i] + t;
}

void stencils(int n, const double *u, double *v) {
  for (int y = 0; y < n; y++) // => DXT_APART(
    for (int x = 0; x < n; x++) {
      int c = x + y * n, west = x == 0 ? c : c - 1, south = y == n - 1 ? c : c + n;
      v[c] = u[west] + u[south] + u[(y + n - 1) % n * n + (x + 1) % n];
    }
}

void folding(int n, int m, double *v) {
  for (int i = 0; i < n; i++) v[i * i % m] = i; // left: writes v
}

void doubled(int n, double *y, const double *x) {
  for (int i = 0; i < n; i++) y[i] = 2 * x[i] + 1; // => DXT_IN_PLACE(y, x)
}

void shifted(int n, double *y, const double *x) {
  for (int i = 0; i < n; i++) y[i] = x[i + 1] + y[i]; // => &x[n]))
}

void peak(int n, const double *a, double *top) {
  for (int i = 0; i < n; i++) if (a[i] > *top) *top = a[i]; // => reduction(max : top[0])
}

void summary(Series *s) {
  for (int i = 0; i < s->count; i++) { // => reduction(+ : s->sum), reduction(max : s->top)
    s->sum += s->values[i];
    s->top = s->top > s->values[i] ? s->top : s->values[i];
    s->values[i] += 1;
  }
}

void prefix(Series *s) {
  for (int i = 0; i < s->count; i++) s->values[i] = s->sum += s->values[i]; // left: writes s->sum
}

static double **split(double **into, double *data, int stride) {
  for (int i = 0; i < N; i++) into[i * 5 % N] = data + i * stride;
  return into;
}

int main(void) {
  double *const far = pool + 4 * N * N, *first[N], *second[N];
  Matrix a = {N, N, pool}, c = {N, N, far}, narrow = {N, N - 1, far}, none = {N, 0, pool};
  Series series = {N * N, pool, 3, 5};
  for (int i = 0; i <= N; i++) starts[i] = 4 * i - i % 3;
  for (int i = 0; i < 4 * N; i++) columns[i] = i * 11 % N;
  for (int i = 0; i < 2 * N * N; i++) memory.bytes[i] = (unsigned char)(i * 7);
  show("start");
  fields(&c, &a, &a), show("fields: yes");
  fields(&narrow, &a, &a), show("fields of narrow rows: no");
  fields(&a, &a, &c), show("fields in place: no");
  fields(NULL, &a, &none), show("fields that are never loaded: no");
  sometimes(N, pool, NULL), show("sometimes: no");
  helpers(&c, pool, N), show("helpers: yes");
  helpers(&a, pool, N), show("helpers in place: no");
  passed(c, &a), show("passed: yes");
  passed(a, &a), show("passed in place: no");
  cleared(&a, N), show("cleared: yes");
  cleared(&a, N + 1), show("cleared past its rows: no");
  memory.image = (Image){N, N, memory.bytes + N * N};
  brighten(&memory.image), show("pixels: yes");
  // The first row halves the width.
  memory.image = (Image){4, 2, memory.bytes};
  brighten(&memory.image), total = memory.image.width + memory.image.height, show("pixels over their sizes: no");
  rows(N, split(first, far, N), split(second, pool, N)), show("rows: yes");
  rows(N, split(first, far, N - 1), second), show("rows that overlap: no");
  rows(N, second, second), show("rows in place: no");
  masked(N, NULL, (double[N]){0}), show("masked: no");
  sparse(N, starts, columns, pool, pool + N * N, far), show("sparse: yes");
  sparse(N, starts, columns, pool, far - N + 1, far), show("sparse by one element: no");
  segments(N, starts, pool), show("segments: yes");
  starts[7] = 3;
  segments(N, starts, pool), show("segments that overlap: no");
  heads(N, 12, 3, 4, pool), show("heads: yes");
  heads(N, 11, 3, 4, pool), show("heads that overlap: no");
  stencils(N, pool, pool + N * N), show("stencils: yes");
  stencils(N, pool, pool + N * N - 1), show("stencils by one element: no");
  doubled(N * N, pool, pool), show("doubled in place: yes");
  doubled(N * N, pool + 1, pool), show("doubled ahead: no");
  shifted(N * N, pool, pool), show("shifted in place: no");
  peak(N * N, pool, far), show("peak: yes");
  peak(N * N, pool, pool + 1), show("peak within: no");
  summary(&series), total = 100 * series.sum + series.top, show("summary: yes");
}
