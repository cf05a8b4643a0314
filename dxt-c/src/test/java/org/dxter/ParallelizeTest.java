package org.dxter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParallelizeTest {
  private static final String SCALE =
      "void scale(int n, double *a) {\n\tfor (int i = 0; i < n; i++) a[i] *= 2; // déjà\n}\n";

  @TempDir Path folder;

  @Test
  void eachLoopGetsItsVerdictAndKeepsItsResults() {
    Loops loops = new Loops(folder);
    Path source = Loops.SOURCES.resolve("loops.c");
    loops.parallelize(Loops.ALL_THREADS, source).requireAsCommented();
    assertThat(loops.output("out.c", "-O1")).hasLineCount(31).isEqualTo(loops.output(source, ""));
  }

  @Test
  void habitsOfOrdinaryProgramsAreTakenAndTheirLookalikesLeft() {
    Loops loops = new Loops(folder);
    Path source = Loops.SOURCES.resolve("habits.c");
    loops.parallelize(Loops.ALL_THREADS, source).requireAsCommented();
    assertThat(loops.output("out.c", "-O1")).hasLineCount(10).isEqualTo(loops.output(source, ""));
  }

  @Test
  void randomNestsKeepTheirResultsAndHaveNoConflicts() {
    Loops loops = new Loops(folder);
    RandomLoops nests = new RandomLoops(Long.getLong("seed", 7), Integer.getInteger("nests", 100));
    Path source = Fixtures.write(folder, "nests.c", nests.source());
    Map<Integer, String> verdicts = loops.parallelize(Loops.ALL_THREADS, source).byLine();
    // A report does not spell out a pass, so those loops are only judged by their results.
    Map<Integer, String> independent =
        Maps.filterValues(
            verdicts, each -> each.startsWith("parallel") && !each.contains("a pass"));
    assertThat(independent.size()).isGreaterThan(40);
    assertThat(String.join(" ", independent.values()))
        .contains("lastprivate(", "reduction(", "DXT_APART(", "wavefront");
    String macros = Fixtures.read(folder.resolve("out.c")).split("#include \"watch")[0];
    String flags = "-Wno-unused -Wno-unused-parameter -Wno-type-limits";
    String watched =
        loops.output(
            Fixtures.write(folder, "watched.c", macros + nests.watched(independent)), flags);
    assertThat(watched).doesNotContain("conflict").isEqualTo(loops.output("out.c", flags));

    Map<Integer, String> careless = Maps.transformValues(verdicts, each -> "");
    Map<Integer, String> unskewed =
        Maps.transformValues(independent, each -> each.replace("wavefront", ""));
    for (Map<Integer, String> wrong : List.of(careless, unskewed)) {
      assertThat(
              loops.output(Fixtures.write(folder, "wrong.c", macros + nests.watched(wrong)), flags))
          .contains("conflict");
    }
  }

  @Test
  void workDecidesBetweenAlwaysNeverAndAClause() {
    Path source =
        Fixtures.write(
            folder,
            "work.c",
            """
            double a[3][1000][1000], b[20];
            static void big(int n) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[0][i][j]++; } // =>
            static void row(double *r) { for (int j = 0; j < 1000; j++) r[j]++; } // left: only called by parallel
            void work(int n, double *p) {
              for (int i = 0; i < 100; i++) a[0][0][i] = 0; // left: too little work
              for (int i = 0; i < n; i++) b[i] = 0; // left: too little work
              for (int i = 0; i < n; i++) p[i] = 0; // => if (, * n >= 50000)
              for (int k = 0; k < 3; k++) // left: few iterations
                for (int i = 0; i < 1000; i++) row(a[k][i]); // =>
              big(1000);
            #pragma omp parallel for
              for (int i = 0; i < n; i++) p[i] = 1; // left: under a parallel directive
            }
            """);
    Report run = new Loops(folder).parallelize(Parallelizer.create(), source);
    run.requireAsCommented();
    assertThat(run.byLine().get(2)).isEqualTo("parallel");
  }

  @Test
  void callsAreSeenAcrossFilesAndNoInputIsOverwritten() {
    Path callee =
        Fixtures.write(folder, "callee.c", "extern int n;\nvoid set(double *p) { *p = n; }\n");
    Path caller =
        Fixtures.write(
            folder,
            "caller.c",
            "int n; double a[100000]; void set(double *);\n"
                + "void f(void) { for (int i = 0; i < n; i++) set(&a[i]); }\n");
    assertThat(new Loops(folder).parallelize(Parallelizer.create(), caller).text())
        .contains("calls set, which is not defined");
    List<Parallelizer.Parallelized> both =
        Parallelizer.create().parallelize(List.of(caller, callee));
    assertThat(Report.of(both.get(0)).text()).contains("in f: parallel");
    assertThat(both.get(1).source().text()).isEqualTo(Fixtures.read(callee));
    assertThatThrownBy(
            () ->
                CSource.writeAll(
                    Map.of(callee, both.get(0).source(), caller, both.get(1).source()), List.of()))
        .isInstanceOf(DxterException.class);
    assertThat(Fixtures.read(callee) + Fixtures.read(caller)).doesNotContain("pragma");
  }

  private String parallelized(String text) {
    return Parallelizer.create()
        .parallelize(List.of(Fixtures.write(folder, "in.c", text)))
        .get(0)
        .source()
        .text();
  }

  @Test
  void codeIsOnlyAddedHoweverAFileIsSaved() {
    String clean = parallelized(SCALE);
    assertThat(
            clean.replaceAll(
                "(?s)^.*dxter added. \\*/\n|\\{ dxt_state.*nowait\n\t|\n\tdxt_leave.*?restore.*?}",
                ""))
        .isEqualTo(SCALE)
        .isNotEqualTo(clean);
    assertThat(parallelized("\ufeff" + SCALE.replace("\n", "\r\n")))
        .isEqualTo("\ufeff" + clean.replace("\n", "\r\n"));
    assertThat(parallelized(clean)).isEqualTo(clean);
  }

  @Test
  void oneCallLiftsAndParallelizesTheRest() {
    Path source =
        Fixtures.write(
            folder,
            "both.c",
            """
            #include <stdio.h>
            double A[200][200], B[200][200], C[200][200];
            int main(void) {
              for (int i = 0; i < 200; i++)
                for (int j = 0; j < 200; j++) A[i][j] = i * j % 7, B[i][j] = (i + j) % 5;
              for (int i = 0; i < 200; i++)
                for (int j = 0; j < 200; j++)
                  for (int k = 0; k < 200; k++) C[i][j] += A[i][k] * B[k][j];
              printf("%g\\n", C[17][199]);
            }
            """);
    Loops loops = new Loops(folder);
    assertThat(loops.parallelize(Parallelizer.create().lifting(Lifts.CBLAS), source).text())
        .contains(":4: in main: parallel", ":6: in main: lifted to cblas_dgemm")
        .doesNotContain(":7:");
    String expected = loops.output(source, "");
    assertThat(loops.output("out.c", Lifts.BLAS)).isEqualTo(expected);

    // In two steps, each adds the helpers that it shares with the other.
    new Lifts(folder).lift(source, Lifts.CBLAS);
    assertThat(loops.parallelize(Parallelizer.create(), folder.resolve("lifted.c")).text())
        .contains("in main: parallel");
    assertThat(loops.output("out.c", Lifts.BLAS)).isEqualTo(expected);
  }

  @Test
  void aLoopPastTheBudgetIsLeftAndTheNextIsNot() {
    String tests =
        IntStream.range(0, 8)
            .mapToObj(i -> "p%d != i + q%d".formatted(i, i))
            .collect(joining(" && "));
    String names =
        IntStream.range(0, 8)
            .mapToObj(i -> "int p%d, int q%d".formatted(i, i))
            .collect(joining(", "));
    Path source =
        Fixtures.write(
            folder,
            "hard.c",
            """
            void f(double *a, int n, %s) {
              for (int i = 0; i < n; i++) if (%s) a[i] = a[i + 1]; // left: budget
              for (int i = 0; i < n; i++) a[i] = 0; // =>
            }
            """
                .formatted(names, tests));
    new Loops(folder).parallelize(Parallelizer.create(), source).requireAsCommented();
  }
}
