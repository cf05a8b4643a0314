package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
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
}
