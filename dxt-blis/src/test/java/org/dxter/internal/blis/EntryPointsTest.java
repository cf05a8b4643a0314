package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.syntax.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code export} declarations give, and what is said of wrong ones. */
class EntryPointsTest {
  private static EntryPoints of(String text, String... seeds) {
    Loader loader = new Loader(new Blis(), Settings.DEFAULT);
    return new EntryPoints(loader.load(List.of(new Source("mine.dxt", text))), Set.of(seeds));
  }

  @Test
  void routineNeedsTheSeedsOfAllItsCases() {
    assertThat(of("", "chol-l").source()).doesNotContain("FORTRAN");
    assertThat(of("", "chol-l", "chol-u").source().lines())
        .filteredOn(line -> line.startsWith("FORTRAN"))
        .map(line -> line.split("[(,]", -1)[1])
        .containsExactly("spotrf", "dpotrf", "cpotrf", "zpotrf");
  }

  @Test
  void exportIsStillANameAndKeywordsOfCAreToo() {
    String text =
        """
        operation twice(export: scalar, A: matrix[m, n]) { A := export * A }
        export "?twice"(int, export: scalar, A: matrix[int, 1]) { twice(export, A) }
        """;
    assertThat(of(text, "twice").source())
        .contains("if (int_ < 0) return -1;", "dxt_call_twice(export_, &A_)", "NULL))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "mine"(n, A: matrix[n, n]) { chol-l(A) } | with one ? or [sdcz]
          "?x(); //"(n, A: matrix[n, n]) { chol-l(A) } | with one ? or [sdcz]
          "[d]potrf"(n, A: matrix[n, n]) { chol-l(A) } | dpotrf is also exported at
          "?x"(n, A: matrix[n, n]) { chol-x(A) } | unknown seed 'chol-x'
          "?x"(n, A: matrix[n, k]) { chol-l(A) } | k is no size among the arguments
          "?x"(m, n, A: matrix[m, n]) { chol-l(A) } | chol-l: A has the size n where it takes m
          "?x"(n, n, A: matrix[n, n]) { chol-l(A) } | n stands twice
          "?x"(n, A: matrix[n, n], ld(B)) { chol-l(A) } | ld(B) is no argument
          "?x"(n, A: hermitian[n, n]) { chol-l(A) } | A must be a scalar, a matrix
          "?x"(n, A: matrix[n, n], inc(A)) { chol-l(A) } | inc(A) is no argument
          "?x"(n, A: matrix[n / 2, n / 2]) { chol-l(A) } | is no size among the arguments
          "?x"(n, A: matrix[n, n]) { scale(beta, A) } | beta is no size or scalar
          "?x"(n, A: matrix[n, n]) { scale(sqrt(n), A) } | an export cannot compute sqrt(n)
          "?x"(n, A: matrix[n, n]) { largest-part(Most, A) } | A has the size n where it takes 1
          "?x"(n, A: matrix[n, n], work) { chol-l(A) } | work and lwork(...) come together
          "?x"(n, A: matrix[n, n]) { triinv-l(A) } | triinv-l: it takes diag, matrix
          "?x"(n, A: matrix[n, n]) { triinv-l(diag, A) } | diag stands where it takes a diag
          "?x"(n, A: matrix[n, n]) { chol-l(n) } | n stands where it takes a matrix
          "?x"(option(lower), n, A: matrix[n, n]) { chol-l(A) } | one letter or a whole number
          "?x"(option(l), n, A: matrix[n, n]) for a in 1, 2 { chol-l(A) } | takes the same options
          "?potrf"(option(x), n, A: matrix[n, n]) { chol-l(A) } | its arguments differ
          """)
  void wrongOneIsRefusedWithItsPlace(String export, String cause) {
    assertThatThrownBy(
            () -> of("\nexport " + export, "chol-l", "chol-u", "triinv-l", "scale", "largest-part"))
        .hasMessageStartingWith("mine.dxt:2: ")
        .hasMessageContaining(cause);
  }
}
