package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzeTest {
  private static final Path SOURCE = Loops.SOURCES.resolve("correlation.c");
  private static final Analyzer.Analyzed ANALYZED =
      Analyzer.create().analyze(List.of(SOURCE)).get(0);

  private static Facts at(int line) {
    return ANALYZED.facts().stream().filter(each -> each.line() == line).findFirst().orElseThrow();
  }

  @Test
  void effectsReachThroughACall() {
    assertThat(at(14).effects())
        .containsExactlyInAnyOrder(
            new Facts.Effect("M", false, true),
            new Facts.Effect("N", false, true),
            new Facts.Effect("R[*]", true, false),
            new Facts.Effect("x[*]", false, false),
            new Facts.Effect("y[*]", false, false));
    assertThat(at(16).effects())
        .contains(new Facts.Effect("k", true, true), new Facts.Effect("N", false, false));
  }

  @Test
  void transformersRelateNewValuesToOld() {
    assertThat(at(6).transformer()).startsWith("T(n) {").contains("N == k + n'");
    assertThat(at(8).transformer()).contains("n == n' + 1");
    assertThat(at(9).transformer()).isEqualTo("T() {}");
    assertThat(at(7).notes())
        .singleElement()
        .asString()
        .contains("for (int n0 = n; 1 <= n0; n0 += -1)");
  }

  @Test
  void preconditionsComeFromTheCalls() {
    assertThat(at(4).precondition()).isEqualTo("P {0 <= k, k + 2 <= N}");
    assertThat(at(7).precondition()).contains("N == k + n");
    assertThat(at(8).precondition()).contains("1 <= n", "k + n <= N");
    assertThat(at(9).precondition()).contains("0 <= n", "k + n < N");
    assertThat(at(11).precondition()).isEqualTo("P {0 <= k, k + 2 <= N, n == 0}");
  }

  @Test
  void regionsAndCountsAreSymbolic() {
    assertThat(at(16).regions())
        .containsExactly(
            new Facts.Region("R[PHI1]", true, true, "0 <= PHI1, M < N, PHI1 < M"),
            new Facts.Region("x[PHI1]", false, true, "0 <= PHI1, 1 <= M, M < N, PHI1 < N"),
            new Facts.Region("y[PHI1]", false, true, "0 <= PHI1, 1 <= M, M < N, PHI1 < N"));
    assertThat(at(16).operations()).startsWith("7 * M * N - 3.5 * M * M");
  }

  @Test
  void commentsAreAllThatIsAdded() {
    String text = ANALYZED.annotated().text();
    assertThat(text).contains("// may be read: x[*] y[*]", "// R[PHI1] W EXACT {");
    assertThat(text.replaceAll("//.*|\\s", ""))
        .isEqualTo(Fixtures.read(SOURCE).replaceAll("//.*|\\s", ""));
  }

  @Test
  void whatIsNotKnownIsSaid(@TempDir Path folder) {
    Path vague =
        Fixtures.write(
            folder,
            "vague.c",
            "void g(void);\nvoid f(int *a, int *b) { if (a[0]) b[a[1]] = 0; g(); }\n");
    Facts facts = Analyzer.create().analyze(List.of(vague)).get(0).facts().get(0);
    assertThat(facts.regions()).isNotEmpty().noneMatch(Facts.Region::exact);
    assertThat(facts.notes()).anyMatch(each -> each.contains("it calls g, which is not defined"));
  }
}
