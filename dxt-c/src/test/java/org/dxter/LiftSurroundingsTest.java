package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole programs, which must print the same once lifted, whatever stands around their nests. */
class LiftSurroundingsTest {
  private static final String PRODUCT =
      """
      #include <stdio.h>
      static double A[300][300], B[300][300], C[300][300];
      static void product(void) {
        for (int i = 0; i < 300; i++)
          for (int j = 0; j < 300; j++)
            for (int k = 0; k < 300; k++) C[i][j] -= A[i][k] * B[k][j];
      }
      """;

  @TempDir Path folder;

  /** Returns the report, having compared what the two programs print. */
  private String requireSame(String text, String others) {
    Lifts lifts = new Lifts(folder);
    Report run = lifts.lift(Fixtures.write(folder, "in.c", text), Lifts.CBLAS);
    String line =
        "$CC -frounding-math %s " + others + " " + Lifts.BLAS + " -lm; timeout 60 ./a.out";
    String expected = lifts.shell(line.formatted("in.c"));
    assertThat(expected).isNotEmpty();
    assertThat(lifts.shell(line.formatted("lifted.c"))).isEqualTo(expected);
    return run.text();
  }

  @Test
  void aRoutineThatTheFileDefinesIsNotCalled() {
    String text =
        """
        #include <stdio.h>
        static void cblas_daxpy(int n, double *x, double *y) {
          for (int i = 0; i < n; i++) y[i] += 2 * x[i];
        }
        int main(void) {
          double x[200] = {0, 3}, y[200] = {0, 1};
          cblas_daxpy(200, x, y);
          printf("%g", y[1]);
        }
        """;
    assertThat(requireSame(text, "")).contains("would call cblas_daxpy, which this file defines");
  }

  @Test
  void aRoutineThatAnotherFileMakesOfTheLoopsEnds() {
    Fixtures.write(
        folder,
        "blas.c",
        """
        double inner(int n, const double *x, const double *y);
        double cblas_ddot(int n, const double *x, int a, const double *y, int b) {
          return a * b * inner(n, x, y);
        }
        """);
    String text =
        """
        #include <stdio.h>
        double inner(int n, const double *x, const double *y) {
          double s = 0;
          for (int i = 0; i < n; i++) s += x[i] * y[i];
          return s;
        }
        int main(void) {
          double x[200] = {0, 3};
          printf("%g", inner(200, x, x));
        }
        """;
    assertThat(requireSame(text, "blas.c")).contains("lifted to cblas_ddot");
  }

  @Test
  void theLibrarysHeaderMayComeAfterANest() {
    String text =
        PRODUCT
            + """
            #include <cblas.h>
            int main(void) {
              A[1][2] = B[2][3] = 3;
              product();
              for (int i = 0; i < 300; i++) C[1][i] += 2 * B[2][i];
              printf("%g", cblas_dasum(300, C[1], 1));
            }
            """;
    assertThat(requireSame(text, "")).contains("lifted to cblas_dgemm", "lifted to cblas_daxpy");
  }

  @Test
  void namesNeedNotBeAscii() {
    String text =
        """
        #include <stdio.h>
        #define \u039d 200
        struct vector { double \u5024[\u039d]; };
        static void \u00e9chelle(double \u03b1, double \\u03b2, struct vector *\u03be, double *y) {
          for (int \u03b9 = 0; \u03b9 < \u039d; \u03b9++) y[\u03b9] += \u03b1 * \\u03b2 * \u03be->\u5024[\u03b9];
        }
        int main(void) {
          struct vector x = {{1, 2}};
          double y[\u039d] = {0};
          \u00e9chelle(3, 5, &x, y);
          printf("%g \u03b1", y[1]);
        }
        """;
    assertThat(requireSame(text, "")).contains("in \u00e9chelle: lifted to cblas_daxpy");
  }

  @Test
  void anotherRoundingModeGetsTheLoops() {
    String text =
        PRODUCT
            + """
            #include <fenv.h>
            int main(void) {
              for (int i = 0; i < 300; i++) A[i][0] = B[0][i] = 0.1, C[i][i] = 1e20;
              product();
              fesetround(FE_DOWNWARD);
              product();
              printf("%a %a", C[0][0], C[299][299]);
            }
            """;
    assertThat(requireSame(text, "")).contains("lifted to cblas_dgemm");
  }

  @Test
  void aFileThatReadsTheFlagsKeepsItsLoops() {
    String text =
        PRODUCT
            + """
            #include <fenv.h>
            int main(void) {
              A[299][0] = B[0][299] = 1e-200;
              product();
              printf("%d", fetestexcept(FE_UNDERFLOW) != 0);
            }
            """;
    assertThat(requireSame(text, "")).contains("left: the file reads the floating-point flags");
  }

  @Test
  void errnoIsTheProgramsOwn() {
    Fixtures.write(
        folder,
        "blas.c",
        """
        #include <errno.h>
        void cblas_daxpy(int n, double alpha, const double *x, int a, double *y, int b) {
          while (n-- > 0) y[n * b] += alpha * x[n * a];
          errno = EAGAIN;
        }
        """);
    String text =
        """
        #include <errno.h>
        #include <math.h>
        #include <stdio.h>
        static double A[50][50], x[200], y[200], z[200], w[200], tiny = -1000;
        int main(void) {
          for (int i = 0; i < 200; i++) y[i] += 2 * x[i];
          printf("%d ", errno);
          for (int i = 0; i < 200; i++) y[i] += (exp(tiny) + 1) * x[i];
          printf("%d ", errno);
          for (int i = 0; i < 50; i++) {
            z[i] = sqrt(x[i] - 1);
            for (int j = 0; j < 50; j++) y[i] += A[i][j] * x[j];
          }
          printf("%d ", errno);
          x[49] = -1, x[0] = 1000;
          for (int i = 0; i < 50; i++) {
            z[i] = sqrt(x[i]);
            w[i] = exp(x[i]);
            for (int j = 0; j < 50; j++) y[i] += A[i][j] * x[j];
          }
          printf("%d", errno);
        }
        """;
    assertThat(requireSame(text, "blas.c"))
        .contains(
            ":6: in main: lifted",
            ":8: in main: lifted",
            ":10: in main: lifted",
            ":16: in main: left: the file reads errno");
  }

  @Test
  void theChildOfAForkFinishes() {
    String text =
        PRODUCT
            + """
            #include <sys/wait.h>
            #include <unistd.h>
            int main(void) {
              int status = 1;
              A[1][2] = B[2][3] = 3;
              product();
              if (fork() == 0) {
                alarm(50);
                product();
                return C[1][3] != -18;
              }
              wait(&status);
              printf("%d", status);
            }
            """;
    assertThat(requireSame(text, "")).contains("lifted to cblas_dgemm");
  }

  @Test
  void linesKeepTheirNumbers() {
    String text =
        PRODUCT
            + """
            #define HERE printf("%d ", __LINE__)
            int main(void) {
              product();
              HERE;
            #line 500
              for (int i = 0; i < 300; i++) C[1][i] += 2 * B[2][i];
              HERE;
            }
            """;
    assertThat(requireSame(text, "")).contains("cblas_daxpy");
  }
}
