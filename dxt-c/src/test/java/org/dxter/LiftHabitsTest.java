package org.dxter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Products as real programs write them, and nests that only look like those. */
class LiftHabitsTest {
  private static final Path PRODUCTS = Lifts.SOURCES.resolve("products.c");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"products.c, float", "impostors.c, double"})
  void nestsBecomeWhatTheirCommentsSayOnAnyData(String name, String type) {
    Lifts lifts = new Lifts(folder);
    Path source = Lifts.SOURCES.resolve(name);
    Report run = lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1", "-DT=" + type);
    run.requireAsCommented();
    Map<String, String> verdicts = lifts.compare(source, "-DT=" + type, Lifts.BLAS);
    assertThat(verdicts).containsOnlyKeys(Lifts.cases(source).keySet());
    verdicts.forEach(
        (each, verdict) ->
            assertThat(verdict)
                .as(each)
                .isEqualTo(run.changes(each) ? "agrees by calls" : "agrees by loops"));
    if (source.equals(PRODUCTS)) {
      lifts.build(source, "extremes", "-DT=" + type, Lifts.BLAS);
      assertThat(lifts.verdicts("./extremes 1 48 snsnpa").values()).containsOnly("agrees by calls");
    }
  }

  @Test
  void smallFixedSizesBecomeGeneratedFunctions() {
    Lifts lifts = new Lifts(folder);
    Path source = Lifts.SOURCES.resolve("fixed.c");
    Report run = lifts.lift(source, Lifter.forTarget("c"), "-DSIDE=1");
    run.requireAsCommented();
    lifts.shell("$CC -c dxter-kernels/*.c; ar rc kernels.a lifted_*.o");
    assertThat(lifts.compare(source, "", "kernels.a"))
        .allSatisfy(
            (each, verdict) ->
                assertThat(verdict)
                    .isEqualTo(run.changes(each) ? "agrees by calls" : "agrees by loops"));
    assertThat(lifts.compare(source, "-DN=5", "kernels.a"))
        .containsEntry("dense", "agrees by loops");
    lifts.build(source, "extremes", "", "kernels.a");
    assertThat(lifts.verdicts("./extremes 1 72 snsnpa").values())
        .allMatch(each -> each.startsWith("agrees"));
  }

  @Test
  void mutantsKeepTheirMeaning() {
    Lifts lifts = new Lifts(folder);
    RandomNests nests = new RandomNests(new Random(Long.getLong("dxter.seed", 1)));
    List<String> products = List.copyOf(Lifts.cases(PRODUCTS).values());
    Path source =
        Fixtures.write(
            folder,
            "cases.c",
            IntStream.range(0, 60)
                .mapToObj(at -> nests.mutant(products, RandomNests.OF_HABITS, at))
                .collect(joining("\n", "#include \"habits.h\"\n", "")));
    lifts.lift(source, lifts.small(Lifts.CBLAS), "-DSIDE=1");
    Map<String, String> verdicts =
        lifts.compare(source, "-w -ftrivial-auto-var-init=zero", Lifts.BLAS);
    Map<String, String> cases = Lifts.cases(source);
    verdicts.forEach((name, each) -> assertThat(each).as(cases.get(name)).startsWith("agrees"));
    assertThat(verdicts.values()).contains("agrees by calls", "agrees by loops");
  }

  @Test
  void callsOfCublasAgreeOnAStandIn() {
    Lifts lifts = new Lifts(folder);
    lifts.lift(PRODUCTS, lifts.small(Lifts.CUBLAS), "-DSIDE=1");
    lifts.build(PRODUCTS, "extremes", Lifts.DEVICE, Lifts.BLAS);
    assertThat(lifts.verdicts("./extremes 1 20 snsnp").values()).containsOnly("agrees by calls");
    Map<String, String> alternating = new HashMap<>(lifts.verdicts("./extremes 1 12 a"));
    // Its loops round 1 + huge - huge to 0, and the rectifier hides how uncertain that is.
    alternating.remove("rectifier_by_a_branch");
    assertThat(alternating.values()).allMatch(each -> each.startsWith("agrees"));
  }

  /** Summed as floats, the small terms would vanish beside the large ones. */
  @Test
  void aWiderAccumulatorStaysAsAccurate() {
    Lifts lifts = new Lifts(folder);
    Path source =
        Fixtures.write(
            folder,
            "wide.c",
            """
            #include <stdio.h>
            static float a[32][64], b[64][32], c[32][32];
            int main(void) {
              for (int e = 0; e < 2048; e++) {
                a[e / 64][e % 64] = e % 64 == 0 ? 1e9f : e % 64 == 63 ? -1e9f : 1;
                b[e / 32][e % 32] = 1;
              }
              for (int i = 0; i < 32; i++)
                for (int j = 0; j < 32; j++) {
                  double s = 0;
                  for (int k = 0; k < 64; k++) s += a[i][k] * b[k][j];
                  c[i][j] = s;
                }
              printf("%g", c[5][7]);
            }
            """);
    assertThat(lifts.lift(source, Lifts.CBLAS).text())
        .contains(":8: in main: lifted to cblas_dgemm");
    assertThat(lifts.shell("$CC lifted.c " + Lifts.BLAS + "; ./a.out")).isEqualTo("62");
  }

  @Test
  void aCallOnVectorsGivesWayToThreadsAroundIt() {
    Path source =
        Fixtures.write(
            folder,
            "rows.c",
            """
            #include <math.h>
            void normalize(int m, int n, double *a, int rounds) {
              for (int i = 0; i < m; i++) {
                double s = 0;
                for (int j = 0; j < n; j++) s += a[i * n + j];
                for (int j = 0; j < n; j++) if (a[i * n + j] > 0) a[i * n + j] = exp(s);
              }
              for (int t = 0; t < rounds; t++) {
                double s = 0;
                for (int j = 0; j < n; j++) s += a[j];
                for (int j = 0; j < n; j++) if (a[j] > 0) a[j] = exp(s);
              }
            }
            """);
    assertThat(
            new Loops(folder)
                .parallelize(Parallelizer.create().lifting(Lifts.CBLAS), source)
                .text())
        .contains(":3: in normalize: parallel", ":10: in normalize: lifted to cblas_ddot")
        .doesNotContain(":5: in normalize: lifted");
  }
}
