package org.dxter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing but the rounding of sums tells a parallelized program from its original. */
class ThreadEffectsTest {
  private static final List<String> VALUES =
      List.of(
          "x[i]",
          "-x[i]",
          "x[i] - y[i]",
          "x[i] * y[i]",
          "x[i] / y[i]",
          "log(x[i])",
          "sqrt(y[i])",
          "exp(x[i])");

  /** Each folds the value v into the place @. */
  private static final List<String> EXTREMA =
      List.of(
          "if (v > @) @ = v;",
          "if (@ >= v) @ = v;",
          "@ = MAX(v, @);",
          "@ = MAX(@, v);",
          "@ = MIN(@, v);",
          "@ = v <= @ ? @ : v;",
          "@ = fmax(@, fabs(v) + 1);",
          "@ = fmin(fabs(v) + 1, @);");

  private static final List<String> HEADERS =
      List.of(
          "for (int i = 0; i < n; i++)",
          "for (int i = n - 1; i >= 0; i--)",
          "for (int i = 0; i < n; i++) for (int j = 0; j <= i / 8; j++)");

  @TempDir Path folder;

  @Test
  void errnoModesFlagsForksStoresStacksAndWrappingAreAsInTheOriginal() {
    Loops loops = new Loops(folder);
    Path source = Loops.SOURCES.resolve("environment.c");
    loops.parallelize(Loops.ALL_THREADS, source).requireAsCommented();
    String original = loops.output(source, "-pthread");
    assertThat(original).contains("child: 1792", "frames: ", "wraps: ");
    assertThat(loops.output("out.c", "-O1")).isEqualTo(original);
    assertThat(Scratch.shell(folder, "OMP_NUM_THREADS=4 OMP_STACKSIZE=512K ./program"))
        .isEqualTo(original);
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /**
   * The loop of line n + 2 is in function n. Every fourth has a sum, and every eighth a product.
   */
  private static String randomLoops(int count) {
    Random random = new Random(Long.getLong("seed", 26));
    StringBuilder text = new StringBuilder("#include \"extremes.h\"\n");
    for (int n = 0; n < count; n++) {
      String fold =
          n % 4 == 0
              ? "s += v, size += fabs(v);"
              : n % 8 == 1
                  ? "m *= v;"
                  : pick(random, EXTREMA)
                      .replace("@", pick(random, List.of("m", "m", "shared", "bins[i % 4]")));
      // A sum of these values does not overflow in any order.
      String value = pick(random, n % 4 == 0 ? VALUES.subList(0, 4) : VALUES);
      text.append(
          "double f%d(int n, double m, double *sum) { double s = 0, size = 0; %s { const double v = %s; out[i] = v; %s } sum[0] = s, sum[1] = size; return m; }\n"
              .formatted(n, pick(random, HEADERS), value, fold));
    }
    return text
        + IntStream.range(0, count)
            .mapToObj("check(%d, f%1$d);\n"::formatted)
            .collect(joining("", "int main(void) {\n", "}\n"));
  }

  private static double number(String text) {
    return Double.parseDouble(text.replace("nan", "NaN").replace("inf", "Infinity"));
  }

  @Test
  void randomLoopsOnHardDataDifferOnlyByTheRoundingOfSumsAndNotAtAllIfExact() {
    Loops loops = new Loops(folder);
    Path source = Fixtures.write(folder, "hard.c", randomLoops(64));
    List<String> original = loops.output(source, "").lines().toList();
    Map<Integer, String> exact = loops.parallelize(Loops.ALL_THREADS.exact(), source).byLine();
    assertThat(exact.get(2)).contains("would not be exact");
    assertThat(loops.output("out.c", "").lines()).containsExactlyElementsOf(original);

    Map<Integer, String> verdicts = loops.parallelize(Loops.ALL_THREADS, source).byLine();
    assertThat(verdicts.get(2)).contains("reduction(+ : ");
    assertThat(verdicts.get(3)).contains("could overflow");
    assertThat(verdicts.values())
        .filteredOn(each -> each.contains("reduction(m"))
        .hasSizeGreaterThan(25);
    List<String> found = loops.output("out.c", "").lines().toList();
    assertThat(found).hasSameSizeAs(original).isNotEqualTo(original);
    for (int i = 0; i < found.size(); i++) {
      List<String> mine = Splitter.on(' ').splitToList(found.get(i));
      List<String> theirs = Splitter.on(' ').splitToList(original.get(i));
      boolean sums = Integer.parseInt(theirs.get(0).replaceAll("/.*", "")) % 4 == 0;
      // Whether a sum is inexact, or meets two infinities before a NaN, depends on its order.
      int same = sums ? 3 : theirs.size();
      assertThat(mine.subList(0, same)).isEqualTo(theirs.subList(0, same));
      double sum = number(theirs.get(4));
      if (Double.isFinite(sum)) {
        assertThat(number(mine.get(4)))
            .as(found.get(i))
            .isCloseTo(sum, Offset.offset(1e-13 * number(theirs.get(5))));
      } else {
        assertThat(mine.get(4)).as(found.get(i)).isEqualTo(theirs.get(4));
      }
    }
  }

  @Test
  void whatIsAddedToC89IsC89AndNeedsNoLibrary() {
    Path source =
        Fixtures.write(
            folder,
            "old.c",
            """
            int printf(const char *, ...);
            double x[999], grid[99][99], row[2000], high;
            int main(void) {
              int i = 0, j;
              while (i < 999) { x[i] = i % 17; i++; }
              for (i = 0; i < 999; i++) high = high > x[i] ? high : x[i];
              for (i = 0; i < 99; i++) {
                for (j = 0; j < 99; j++) row[j] = x[i + j];
                grid[i][0] = grid[i][98] = row[98 - i];
              }
              for (i = 1; i < 99; i++)
                for (j = 1; j < 99; j++) grid[i][j] = (grid[i - 1][j] + grid[i][j - 1]) / 2;
              return printf("%.17g %.17g %.17g\\n", high, row[3], grid[98][98]) < 0;
            }
            """);
    Lifts shell = new Lifts(folder);
    String run = "$CC -std=c89 -pedantic-errors %s -o old; ./old";
    String original = shell.shell(run.formatted("old.c"));
    assertThat(new Loops(folder).parallelize(Loops.ALL_THREADS, source, "-std=c89").text())
        .contains("linear(i", "reduction(max", "lastprivate(row)", "wavefront");
    Analyzer.create()
        .flags(List.of("-std=c89"))
        .analyze(List.of(source))
        .get(0)
        .annotated()
        .write(folder.resolve("noted.c"));
    Path fill =
        Fixtures.write(
            folder, "fill.c", "void f(int *x) { int i; for (i = 0; i < 99; i++) x[i] = i; }");
    assertThatThrownBy(() -> new Loops(folder).offload(Loops.ALL_OPENCL, fill, "-std=c89"))
        .isInstanceOf(DxterException.class)
        .hasMessageContaining("needs C99");
    for (String each : List.of("-fopenmp out.c", "out.c", "noted.c")) {
      assertThat(shell.shell(run.formatted(each))).as(each).isEqualTo(original);
    }
  }
}
