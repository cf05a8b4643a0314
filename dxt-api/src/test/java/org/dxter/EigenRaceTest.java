package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;

/** The bench of the target c. Results are compared, and times are not. */
class EigenRaceTest {
  private static final Dxter C = Dxter.forTarget("c");

  private static final String OWN =
      """
      operation own(alpha: scalar, P: hermitian[3, 3] upper, H: matrix[2, 3], R: hermitian[2, 2] lower) {
        S := H * P * H' + R
        P := alpha * P - P * H' * inv(S) * H * P
      }
      """;

  private static Race race(Dxter dxter, String seed) {
    Tools.require(Toolchain.Tool.CXX, "eigen3/Eigen/Core", "m", "libeigen3-dev");
    return Tools.orSkip(() -> dxter.bench(seed));
  }

  @Test
  void aBatchOfTheUsersSeedAgreesWithEverySpellingInEigen() {
    Race race = race(C.knowledge("own", OWN).batch(), "own");
    assertThat(race.absent()).isEmpty();
    assertThat(race.entries())
        .extracting(Race.Entry::name, Race.Entry::setting, Race.Entry::right)
        .containsExactly(
            tuple("dxter", "batch", true),
            tuple("Eigen views", "loop", true),
            tuple("Eigen dense", "loop", true),
            tuple("Eigen lazy", "loop", true));
  }

  @Test
  void wrongCodeIsFoundOut() {
    String slip = "spelling preamble code \"#define sqrt(x) (x)\"";
    assertThat(race(C.knowledge("slip", slip), "cholesky-3").entries())
        .extracting(Race.Entry::right)
        .containsExactly(false, true, true, true);
  }

  @Test
  void whatCannotBeRacedIsRefused() {
    assertThatThrownBy(() -> C.bench("lu")).hasMessageContaining("Eigen has no call for lu(");
    assertThatThrownBy(() -> C.benchAll(List.of("cholesky-3"), "libblas.so.3"))
        .hasMessageContaining("takes no --peer");
  }
}
