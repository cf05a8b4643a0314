package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code lift} does with files, options and bad input. */
class LiftCommandTest {
  private static final String PRODUCT =
      """
      /* caf\u00e9 */
      #include "size.h"
      void product(int m, double A[][N], double *x, double *y) {
      \tfor (int i = 0; i < m; i++) { // rows
      \t\ty[i] = 0;
      \t\tfor (int j = 0; j < N; j++) y[i] += A[i][j] * x[j];
      \t}
      }
      """;

  @TempDir Path folder;

  private Path product(byte[] bytes) throws IOException {
    Cli.write(folder, "size.h", "#ifndef N\n#define N 500\n#endif\n");
    return Files.write(folder.resolve("it's a \"product\".c"), bytes);
  }

  private Path product() throws IOException {
    return product(PRODUCT.getBytes(StandardCharsets.UTF_8));
  }

  private Cli lift(String options, String text) {
    return Cli.run("lift " + options, Cli.write(folder, "in.c", text));
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, false, false", "UTF-8, true, true", "ISO-8859-1, true, false"})
  void everyByteStays(String charset, boolean crlf, boolean marked) throws IOException {
    String text = (marked ? "\ufeff" : "") + (crlf ? PRODUCT.replace("\n", "\r\n") : PRODUCT);
    Path out = folder.resolve("out.c");
    Cli run = Cli.run("lift -o", out, product(text.getBytes(charset)));
    assertThat(run.out()).endsWith(":4: in product: lifted to cblas_dgemv\n");
    String lifted = new String(Files.readAllBytes(out), charset);
    int include = text.indexOf("#include");
    int loop = text.indexOf("for (");
    int end = text.lastIndexOf("\t}") + 2;
    assertThat(lifted)
        .startsWith(text.substring(0, include))
        .containsSubsequence(
            text.substring(include, loop), "cblas_dgemv(", text.substring(loop, end))
        .endsWith(text.substring(end));
    assertThat(lifted.replace("\r\n", "").contains("\n")).isNotEqualTo(crlf);
  }

  @Test
  void aLoneCarriageReturnEndsAComment() throws IOException {
    Path input = product(PRODUCT.replace('\n', '\r').getBytes(StandardCharsets.UTF_8));
    assertThat(Cli.run("lift", input).err()).endsWith(":4: in product: lifted to cblas_dgemv\n");
  }

  @Test
  void theInputIsOverwrittenOnlyWhenAsked() throws IOException {
    Path input = product();
    for (Path same : List.of(input, Files.createSymbolicLink(folder.resolve("link.c"), input))) {
      Cli run = Cli.run("lift -o", same, input);
      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err()).contains("is the input");
    }
    assertThat(Cli.run("lift", input).out()).contains("cblas_dgemv(");
    assertThat(Lifts.read(input)).isEqualTo(PRODUCT);
    assertThat(Cli.run("lift --in-place", input).status()).isZero();
    assertThat(Cli.run("lift", input).err()).contains("has been lifted already");
  }

  @Test
  void flagsReachThePreprocessor() throws IOException {
    Path input =
        Cli.write(
            folder,
            "in.c",
            "#include <n.h>\nvoid f(float *x) { for (int i = 0; i < N; i++) x[i] *= 3; }\n");
    Path headers = Files.createDirectory(folder.resolve("my headers"));
    Cli.write(headers, "n.h", "#define N (2 * K)\n");
    assertThat(Cli.run("lift", Cli.write(folder, "old.c", "int x;\n"), "--", "-ansi").err())
        .contains("needs C99");
    assertThat(Cli.run("lift", "-DK=4", input).err()).contains("flags go after --");
    assertThat(Cli.run("lift", input, "--", "-I", headers, "-DK=4").err())
        .contains("too few iterations to gain: 8");
    assertThat(Cli.run("lift", input, "--", "-I" + headers, "-DK=400").out())
        .contains("cblas_sscal((N), 3, &x[0], 1)");
  }

  @Test
  void aMacroThatChangesLaterSendsTheCodeBackToItsLoops() {
    Lifts lifts = new Lifts(folder);
    String text =
        """
        #include <stdio.h>
        #define AT(i) x[(i) * STEP]
        int main(void) {
          double x[1000], s = 0;
          for (int i = 0; i < 1000; i++) x[i] = i % 7;
          for (int i = 0; i < 200; i++) s += AT(i);
          return printf("%g", s) < 0;
        }
        """;
    assertThat(lifts.lift(Cli.write(folder, "in.c", text), "", "-DSTEP=2").out())
        .contains("cblas_ddot");
    assertThat(lifts.shell("$CC -DSTEP=3 lifted.c " + Lifts.BLAS + "; ./a.out"))
        .isEqualTo(lifts.shell("$CC -DSTEP=3 in.c; ./a.out"));
  }

  @Test
  void ourDeclarationsAgreeWithTheLibrariesHeaders() {
    Lifts lifts = new Lifts(folder);
    String text =
        "#include <cblas.h>\n#include <lapacke.h>\n" + Lifts.read(Lifts.SOURCES.resolve("forms.c"));
    lifts.lift(Cli.write(folder, "in.c", text), "", "-DSIDE=1");
    assertThat(Lifts.read(folder.resolve("lifted.c")))
        .doesNotContain("void cblas_", "enum { Cblas");
    lifts.shell(
        "$CC -fsyntax-only -Wno-unused-parameter -DSIDE=1 '-I" + Lifts.SOURCES + "' lifted.c");
  }

  @Test
  void seedsAreOrdinary() throws IOException {
    String seed = Cli.run("lift --emit-seed", product()).out();
    assertThat(seed).contains("# n is N", "X: matrix[n, 1]", "Y := 0 * Y\n  Y := Y + A * X");
    Path file = Cli.write(folder, "seed.dxt", seed);
    for (String target : List.of("blis", "elemental")) {
      assertThat(Cli.run("verify --target=" + target, file).status()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fuse-c-product | intermediate    | dxt_d_scale(",
        "fuse-i-product | intermediate    | &t[0]",
        "fuse-t-product | stationary_step | cblas_daxpy(",
        "fuse-t-syr2k   | syr2k           | cblas_dgemm("
      })
  void fusionIsTheWorkOfRules(String rule, String name, String unfused) {
    Lifts lifts = new Lifts(folder);
    Path source = lifts.withCases(List.of(Lifts.cases(Lifts.SOURCES.resolve("forms.c")).get(name)));
    for (String options : List.of("", "--without " + rule)) {
      lifts.lift(source, options, "-DSIDE=1");
      assertThat(Lifts.read(folder.resolve("lifted.c")).contains(unfused))
          .isNotEqualTo(options.isEmpty());
    }
  }

  @Test
  void aRuleOfYourOwnIsCheckedAndUsed() throws IOException {
    String rules =
        """
        primitive Mine(A: matrix[m, k] plain, X: matrix[k, 1], Y: matrix[m, 1])
          means Y := A * X  cost m  code "$blas(gemv)(CblasRowMajor, CblasNoTrans, $m, $k, 1, $A, $ld(A), $X, $inc(X), 0, $Y, $inc(Y)); /* mine */"
        refinement to-mine: gemm(1, A, X, 0, Y) when n == 1 and A is plain => Mine(A, X, Y)
        """;
    assertThat(Cli.run("lift --kb", Cli.write(folder, "mine.dxt", rules), product()).out())
        .contains("/* mine */");
    Path wrong = Cli.write(folder, "wrong.dxt", rules.replace("X, 0, Y) when", "X, 1, Y) when"));
    assertThat(Cli.run("lift --kb", wrong, product()).err())
        .contains("rule to-mine @whole is wrong");
    assertThat(Cli.run("check --target=cblas to-mine --kb", wrong).status()).isEqualTo(1);
  }

  @Test
  void nestsOnOneLineEachGetTheirOwnWorkspace() {
    String nest =
        "for (int j = 0; j < %s; j++) { double s = 0; for (int i = 0; i < m; i++) s += v[i] *"
            + " a[i][j]; y[j] = 2 * s + 3 * y[j]; }";
    String head = "void f(int m, int n, int q, double a[][500], double *v, double *y) { ";
    assertThat(lift("", head + nest.formatted("n") + nest.formatted("q") + " }").out())
        .containsPattern(
            "dxt_s_\\d+_0 = dxt_work;\\s+double \\*const dxt_s_\\d+_0 = dxt_work \\+ n;");
  }

  @Test
  void extensionsOfMklComeOnRequest() {
    String text =
        "void f(int n, double *a, double *b) { for (int i = 0; i < n; i++) for (int j = 0; j < n;"
            + " j++) b[i * n + j] = a[j * n + i]; }";
    assertThat(lift("", text).out()).isEqualTo(text);
    assertThat(lift("--mkl", text).out())
        .contains("MKL_Domatcopy('R', 'T', n, n, 1, &a[0], n, &b[0], n);");
    assertThat(lift("--json", text).out()).contains("\"lifted\" : false", "it is matcopy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x[i] += _Generic(x[0], double: 1.0, default: 2) * y[i]; | not analysed",
        "x[i] += ({ y[i]; });                                    | unusual expression",
        "__asm__(\"\");                                          | not analysed",
        "switch (n) { default: x[i] += y[i]; }                   | a switch",
        "{ x[i] += y[i]; goto end; }                             | a goto",
        "*x++ += y[i];                                           | assigns within an expression",
        "x[i] += (*f)(y[i]);                                     | through a pointer",
        "x[i] += ((float *)y)[i];                                | a cast",
        "{ _Pragma(\"omp barrier\") x[i] += y[i]; }              | pragma in a macro",
        "w[i] += y[i];                                           | volatile",
        "x[i] += 2i * y[i];                                      | the number 2i",
        "x[i * i] += y[i];                                       | not affine"
      })
  void whatIsNotAnalysedIsLeftWithItsReason(String body, String reason) {
    String text =
        "void g(int n, double *x, double *y, _Atomic double *w, double (*f)(double)) {\n"
            + "  for (int i = 0; i < n; i++) "
            + body
            + "\nend:;\n}\n";
    Cli run = lift("", text);
    assertThat(run.status()).isZero();
    assertThat(run.out()).isEqualTo(text);
    assertThat(run.err()).contains("in.c:2: in g: left: ", reason).hasLineCount(1);
  }

  @Test
  void sizeBeyondTheLimitsIsLeftQuickly() {
    String head = "void g(int n, double *x, double *y) { for (int i = 0; i < n; i++) { ";
    assertThat(lift("", head + "x[i] += y[i];".repeat(200) + "} }").err()).contains("limit of 100");
    assertThat(lift("", head + "x[i] = y[i]" + " + y[i]".repeat(2000) + "; } }").err())
        .contains("500 deep");
    assertThat(
            lift("", head + "double t = y[i];" + " t = t * t;".repeat(60) + " x[i] = t; } }").err())
        .contains("left: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lift                    | int f(void) { return x; } | in.c:1:22: error: ",
        "lift                    | #include <absent.h>       | absent.h",
        "idioms                  | int f( {                  | does not compile",
        "lift --target=fortran   | int x;                    | choose from blis, cblas, cublas",
        "lift --target=blis --mkl| int x;                    | for target cblas",
        "lift --without nothing  | int x;                    | no rule is named",
        "lift -o /no/such/out.c  | int x;                    | its folder does not exist",
        "lift other.c            | int x;                    | name one C file"
      })
  void badInputIsRefused(String command, String text, String message) {
    Cli run = Cli.run(command, Cli.write(folder, "in.c", text + "\n"));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
    assertThat(run.out()).isEmpty();
  }
}
