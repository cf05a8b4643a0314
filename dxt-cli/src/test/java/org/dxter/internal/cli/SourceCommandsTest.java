package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands on C files do with their options, and where they put code and reports. */
class SourceCommandsTest {
  private static final String PRODUCT =
      """
      #ifndef N
      #define N 500
      #endif
      void product(int m, double A[][N], double *x, double *y) {
        for (int i = 0; i < m; i++) {
          y[i] = 0;
          for (int j = 0; j < N; j++) y[i] += A[i][j] * x[j];
        }
      }
      """;

  @TempDir Path folder;
  private Path product;

  @BeforeEach
  void writeProduct() {
    product = Fixtures.write(folder, "it's a \"product\".c", PRODUCT);
  }

  @Test
  void codeGoesToStandardOutputOrAFileAndTheReportBesideIt() {
    String line = product + ":5: in product: lifted to cblas_dgemv\n";
    Cli printed = Cli.run("lift", product);
    assertThat(printed.out()).contains("cblas_dgemv(");
    assertThat(printed.err()).endsWith(line);
    assertThat(Cli.run("lift -o", folder.resolve("out.c"), product).out()).isEqualTo(line);
    assertThat(folder.resolve("out.c")).hasContent(printed.out());
    assertThat(Cli.run("lift -o", product, product).err()).contains("is the input");
    assertThat(product).hasContent(PRODUCT);
    assertThat(Cli.run("lift --in-place", product).status()).isZero();
    assertThat(product).hasContent(printed.out());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lift --exact --json                       | '\"lifted\" : false'",
        "lift --target=cublas                      | cublasDgemv(",
        "parallelize                               | :5: in product: parallel if (",
        "parallelize --lift                        | :5: in product: lifted to cblas_dgemv",
        "offload --target=opencl                   | :5: in product: left: ",
        "offload --target=opencl --min-work 0 --device-memory 4K | #define DXT_DEVICE_BYTES 4096",
        "analyze                                   | // may be read: ",
        "analyze --json                            | '\"exact\" : '",
        "idioms --json                             | '\"function\" : \"product\"'",
        "idioms --annotate                         | /* dxter: "
      })
  void optionsTakeEffect(String command, String expected) {
    Cli run = Cli.run(command, product);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out() + run.err()).contains(expected);
  }

  @Test
  void exactnessAndExtensionsArePassedOn() {
    Path other =
        Fixtures.write(
            folder,
            "other.c",
            """
            double exp(double);
            double f(int n, double *restrict a, double *restrict b) {
              double s = 0;
              for (int i = 0; i < n; i++) s += a[i];
              for (int i = 0; i < n; i++) a[i] = exp(a[i]);
              return s;
            }
            void g(int n, double *a, double *b) {
              for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) b[i * n + j] = a[j * n + i];
            }
            """);
    assertThat(Cli.run("parallelize --exact --min-work 0", other).err())
        .contains("would not be exact");
    assertThat(Cli.run("offload --target=opencl --exact --min-work 0", other).err())
        .contains("a device rounds differently");
    assertThat(Cli.run("lift --mkl", other).out()).contains("MKL_Domatcopy(");
  }

  @Test
  void idiomsAreATable() {
    assertThat(Cli.run("idioms", product).out()).containsPattern("\\.c +7 +product +reduction");
  }

  @Test
  void flagsFollowTwoDashes() {
    assertThat(Cli.run("lift", "-DN=4", product).err()).contains("flags go after --");
    assertThat(Cli.run("lift", product, "--", "-DN=)").err()).contains("does not compile");
  }

  @Test
  void kernelsGoBesideTheOutput() throws IOException {
    Path out = folder.resolve("out.c");
    assertThat(Cli.run("offload --target=cuda --min-work 0 -o", out, product).out())
        .contains("offloaded as");
    assertThat(folder.resolve("out-kernels.cu")).content().contains("dxt_kernel_0");
    Path square =
        Fixtures.write(
            folder,
            "square.c",
            """
            void square(double A[][300], double C[][300]) {
              for (int i = 0; i < 300; i++)
                for (int j = 0; j < 300; j++)
                  for (int k = 0; k < 300; k++) C[i][j] += A[i][k] * A[k][j];
            }
            """);
    assertThat(Cli.run("lift --target=blis -o", out, square).out()).contains("lifted_square_1");
    Path twin = Files.copy(square, Files.createDirectory(folder.resolve("b")).resolve("square.c"));
    assertThat(Cli.run("lift --target=blis -o", folder.resolve("tree"), square, twin).err())
        .contains("compile " + folder.resolve("tree/dxter-kernels/*.c"));
    assertThat(folder.resolve("tree/dxter-kernels").toFile().list())
        .as("two files of one name have kernels of two")
        .filteredOn(name -> name.startsWith("lifted_square"))
        .hasSize(2);
    assertThat(folder.resolve("dxter-kernels")).isDirectoryContaining("glob:**.c");
  }

  @Test
  void seedsAreOrdinary() {
    String seed = Cli.run("lift --emit-seed", product).out();
    assertThat(seed).contains("# n is N", "X: matrix[n, 1]", "Y := 0 * Y\n  Y := Y + A * X");
    Path file = Fixtures.write(folder, "seed.dxt", seed);
    for (String target : List.of("blis", "elemental")) {
      assertThat(Cli.run("verify --target=" + target, file).status()).isZero();
    }
  }

  @Test
  void aWrongRuleOfYourOwnIsRefusedAndFailsItsCheck() {
    Path wrong =
        Fixtures.write(
            folder,
            "wrong.dxt",
            """
            primitive Mine(A: matrix[m, k] plain, X: matrix[k, 1], Y: matrix[m, 1])
              means Y := A * X  cost m  code "mine();"
            refinement to-mine: gemm(1, A, X, 1, Y) when n == 1 and A is plain => Mine(A, X, Y)
            """);
    assertThat(Cli.run("lift --kb", wrong, product).err()).contains("rule to-mine @whole is wrong");
    assertThat(Cli.run("check --target=cblas to-mine --kb", wrong).status()).isEqualTo(1);
  }

  @Test
  void severalFilesGoIntoAFolderAndNoInputIsOverwritten() {
    Path idle = Fixtures.write(folder, "idle.c", "int n;\n");
    assertThat(Cli.run("parallelize -o", folder.resolve("new"), product, idle).out())
        .contains("in product: parallel");
    assertThat(folder.resolve("new/idle.c")).hasSameBinaryContentAs(idle);
    for (Cli refused :
        List.of(
            Cli.run("parallelize -o", folder, product, idle),
            Cli.run("parallelize", product, idle),
            Cli.run(
                "parallelize --in-place", product, Fixtures.write(folder, "bad.c", "int f( {")))) {
      assertThat(refused.status()).as(refused.err()).isEqualTo(Main.BAD_INPUT);
    }
    assertThat(product).hasContent(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "lift, cblas_dgemv(",
    "parallelize, omp for",
    "offload --target=cuda --min-work 0, dxt_begin(",
    "analyze, // may be read",
    "idioms --annotate, /* dxter: "
  })
  void everyCommandTakesAProject(String command, String added) throws IOException {
    Path tree = Files.createDirectories(folder.resolve("tree/src")).resolveSibling("");
    Fixtures.write(tree, "Makefile", "");
    Fixtures.write(tree, "src/product.h", PRODUCT);
    Fixtures.write(tree, "src/a.c", "#include HEADER\n");
    Fixtures.write(
        tree,
        "compile_commands.json",
        """
        [{"directory": "src", "file": "a.c", "command": "cc '-DHEADER=<product.h>' -I. -c a.c"}]
        """);
    assertThat(Cli.run(command + " --diff", tree, "--", "-DHEADER=\"product.h\"").out())
        .contains("+++ b/src/product.h\n", added);
    Cli run = Cli.run(command + " -p", tree, "-o", folder.resolve("out"));
    assertThat(folder.resolve("out/src/product.h")).as(run.err()).content().contains(added);
    assertThat(folder.resolve("out/Makefile")).exists();
    assertThat(Cli.run(command + " --in-place -p", tree).status()).isZero();
    assertThat(tree.resolve("src/product.h"))
        .hasSameBinaryContentAs(folder.resolve("out/src/product.h"));
    Cli again = Cli.run(command + " --diff -p", tree);
    assertThat(again.status()).as(again.err()).isZero();
    assertThat(again.out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lift                    | int f(void) { return x; } | in.c:1:22: error: ",
        "lift                    | #include <absent.h>       | absent.h",
        "idioms                  | int f( {                  | does not compile",
        "idioms --kb absent.dxt  | int x;                    | absent.dxt",
        "idioms --gcov absent    | int x;                    | absent",
        "lift --target=fortran   | int x;                    | choose from blis, c, cblas, cublas",
        "lift --target=blis --mkl| int x;                    | for target cblas",
        "lift --without nothing  | int x;                    | no rule is named",
        "lift -o /no/such/out.c  | int x;                    | its folder does not exist",
        "lift --diff other.c     | int x;                    | other.c: no such file",
        "parallelize --min-work=-1 | int x;                  | the least work must be",
        "offload --target=opencl --device-memory lots | int x; | takes a number"
      })
  void badInputIsRefused(String command, String text, String message) {
    Cli run = Cli.run(command, Fixtures.write(folder, "in.c", text + "\n"));
    assertThat(run.status()).isEqualTo(Main.BAD_INPUT);
    assertThat(run.err()).contains(message);
    assertThat(run.out()).isEmpty();
  }
}
