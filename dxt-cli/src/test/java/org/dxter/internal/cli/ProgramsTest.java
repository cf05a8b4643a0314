package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Seed;
import org.dxter.Verdict;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Programs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeds of several statements, and of new operations, from their text to native code. */
class ProgramsTest {
  /** Its names are macros in C, and with a complex alpha its result is not Hermitian. */
  private static final String CARELESS =
      "operation careless(alpha: scalar, M_PI: matrix[m, n], INT_MAX: hermitian[n, n]) {"
          + " INT_MAX := alpha * M_PI' * M_PI }";

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void randomProgramsVerify(String target) {
    for (int statements = 1; statements <= 8; statements++) {
      Seed seed = Programs.of(100 + statements, statements);
      Verdict verdict = Dxter.forTarget(target).generate(seed).verify();
      assertThat(verdict.passed()).as(seed.text() + verdict).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void fortyStatementsFitTheDefaultBudget(String target) {
    assertThat(Dxter.forTarget(target).generate(Programs.of(101, 40)).verify())
        .matches(Verdict::passed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void seedWithCarelessNamesRunsNatively(String target) {
    Dxter dxter = Dxter.forTarget(target);
    Checks.assertRightNatively(
        List.of(dxter.generate(Seed.parse(CARELESS)), dxter.generate("weighted-gram")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void samplesAndRandomProgramsRunNatively(String target) {
    Dxter dxter = Dxter.forTarget(target);
    List<Implementation> all =
        new ArrayList<>(dxter.generateAll(Fixtures.PROGRAMS.toArray(String[]::new)));
    all.add(dxter.generate(Programs.STRUCTURES));
    all.add(dxter.generate(Programs.of(7, 8)));
    Checks.assertRightNatively(all);
  }

  /** These get larger and more cases here than in a library's ctest. */
  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void seedsWithoutPeerRunNatively(String target) {
    String text =
        "operation commute(A: triangular[m, m] upper, B: triangular[n, n] upper, C: matrix[m, n]) {"
            + " C := comm(A, B, C) }";
    Implementation commute =
        Dxter.forTarget(target)
            .knowledge(Fixtures.sample("commutator.dxt"))
            .generate(Seed.parse(text));
    assertThat(commute.verify()).matches(Verdict::passed);
    List<Implementation> all =
        new ArrayList<>(
            Dxter.forTarget(target).generateAll("sylvester", "lyapunov", "ldl-*", "qr"));
    all.add(commute);
    Checks.assertRightNatively(all);
  }
}
