// The comment on a line gives all the idioms that it is.
#include <math.h>
#include <stdio.h>

typedef struct {
  double x, y;
  int cell;
} point;

static int extent[3];

void plain(int n, double *a, double *b, const int *at, double A[][n], double B[][n]) {
  double s = 0, top = 0;
  for (int i = 1; i < n - 1; i++) {
    a[i] = a[i] + b[i];                             // => stream
    a[i] = b[at[i]];                                // => stream gather
    a[at[i]] = b[i];                                // => stream scatter
    s = s + a[i];                                   // => stream reduction
    a[i] = a[i - 1] + a[i + 1];                     // => stream stencil
    a[i] = b[(i + 1) % n] + b[(i + n - 1) % n];     // => stream stencil
    b[i] = 2 * b[i - 1];                            // => stream stencil
    for (int j = 0; j < n; j++) A[i][j] = B[j][i];  // => stream transpose
    if (fabs(a[i]) > top) top = fabs(a[i]);         // => stream reduction
    if (b[at[i]] < 0) printf("%d\n", i);            // => stream gather
  }
  a[0] = s + top;
}

void through_temporaries(int n, double *a, double *b, const int *at, double **rows) {
  double s = 1;
  for (int i = 1; i < n; i++) {
    const int k = at[i] + 1, before = i - 1;  // => stream
    const double left = b[before];            // => stream
    const double *row = rows[i];              // => stream
    a[i] = b[k];                              // => stream gather
    a[i] = left + b[i];                       // => stream stencil
    const double next = s * a[i];             // => stream
    s = next;                                 // => stream reduction
    for (int j = 0; j < n; j++) {
      const double t = row[j];  // => stream
      b[j * n + i] = t;         // => stream transpose
    }
  }
  a[0] = s;
}

void on_the_heap(int n, double *a, double *b, point *p, const int *start, const int *column) {
  for (double *to = a, *from = b; to < a + n;) *to++ = *from++;  // => stream
  for (int i = 0; i < n; i++) {
    a[p[i].cell] += p[i].x;                        // => stream gather scatter
    for (int k = start[i]; k < start[i + 1]; k++)  // => stream
      b[i] += a[k] * p[column[k]].y;               // => stream gather reduction
  }
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++) {
      const int at = i * n + j;
      b[at] = a[at - n] + a[at + n];  // => stream stencil
    }
}

void look_alikes(int n, double *a, double U[][8][8][5], double ***V, point *p) {
  int count = 0;
  for (int k = 0; k < n; k++)
    for (int j = 0; j < 8; j++)
      for (int i = 0; i < 8; i++) {
        U[k][j][i][0] = U[k][j][i][1] * V[k][j][i];  // => stream
        U[k][j][i][2] += U[extent[0] - 1][j][i][3];  // => stream
        a[i] = V[k][j][2 * i] + V[k][j][2 * i + 1];  // => stream
        p[i].x = p[i + 1].y;                         // => stream
        double t = 0;
        t += a[i];  // => stream
        a[0] = t;   // => stream
        count++;
        a[1] = a[extent[2]];
        printf("%p\n", (void *)&a[i]);
      }
  a[2] = a[count] + a[count + 1];
}
