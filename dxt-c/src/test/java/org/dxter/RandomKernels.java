package org.dxter;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.stream.IntStream;

/** Parallel nests of random shapes and arithmetic, all of which IEEE 754 and C define exactly. */
record RandomKernels(Random random) {
  /** A program that prints what its nests make of the data of {@code hard_data.h}. */
  String source(int count) {
    return "#include \"hard_data.h\"\n"
        + IntStream.range(0, count).mapToObj(this::nest).collect(joining())
        + IntStream.range(0, count)
            .mapToObj(i -> "check(%d, nest%d);\n".formatted(i, i))
            .collect(joining("", "int main(void) {\n", "return 0;\n}\n"));
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String nest(int number) {
    return """
    void nest%d(int n, int ld, double *restrict d, float *restrict f, unsigned *restrict u,
        const double *a, const float *b, const unsigned *c) {
      for (int i = 0; i < n; i++) // =>
        for (int j = %s; j < %s; j += %s) {
          const int at = i * ld + j;
          double sum = d[at], least = a[at + 1];
          float most = b[at + 1];
          unsigned total = c[at];
          for (int k = 0; k < n; k++) {
            sum += a[i * ld + k] * b[k * ld + j];
            if (a[i * ld + k] < least) least = a[i * ld + k];
            most = most > b[k * ld + j] ? most : b[k * ld + j];
            total += c[i * ld + k] * c[k * ld + j] - k;
          }
          d[at] = %s + %s;
          f[at] %s %s;
          u[at] = total / 3 + (c[at] + 4294967290u < (unsigned)j) + (c[at] - i) %% 7;
          if (%s < %s) d[at] = %s;
        }
    }
    """
        .formatted(
            number,
            pick("0", "i", "1"),
            pick("n", "i + 1", "n - i"),
            pick("1", "1", "3"),
            real(2),
            pick("sum", "least", "most"),
            pick("=", "+=", "*=", "/="),
            single(3),
            real(1),
            real(1),
            real(4));
  }

  private String real(int depth) {
    if (depth == 0) {
      return pick("a[at]", "a[at + 1]", "d[at]", "b[at]", "sum", "least", "0.1", "total");
    }
    // C leaves open which of two zeros is the lesser, and adding one hides that.
    return pick(
            "(%s + %s)",
            "(%s - %s)",
            "(%s * %s)",
            "(%s / %s)",
            "(%s * a[at] - %s)",
            "(%s / 2 + %s)",
            "(fmin(%s, %s) + 0.0)",
            "(fmax(%s, floor(%s)) + 0.0)",
            "fma(%s, %s, a[at])",
            "(%s * (float)%s)")
        .formatted(real(depth - 1), real(depth - 1));
  }

  private String single(int depth) {
    return depth == 0
        ? pick("b[at]", "b[at + 1]", "f[at]", "most", "0.3f", "(float)a[at]")
        : pick("(%s + %s)", "(%s * b[at] - %s)", "(%s / %s)", "(fabsf(%s) * %s)")
            .formatted(single(depth - 1), single(depth - 1));
  }
}
