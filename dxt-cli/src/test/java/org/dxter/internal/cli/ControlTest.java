package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules that branch, recurse, join blocks and sweep rectangles, from their text to native code. */
class ControlTest {
  /**
   * Each target's way to the recursive Cholesky factorization, once the others are switched off.
   */
  private static final Map<String, String> SMALL_BLOCKS =
      Map.of(
          "blis",
          """
          refinement small-chol also mirrored:
              A := chol(A)
           => sweep A diagonal {
                A11 := chol(A11)
                A21 := A21 * inv(tril(A11))'
                A22 := A22 - tril(A21 * A21')
              }
          phase blocking { use small-chol from thread by IB }
          """,
          "elemental",
          "refinement small-chol: A := chol(A) @abstract when n <= nb => A := chol(A)"
              + " @distributed\n");

  private static Dxter hooks(String target) {
    String placement =
        target.equals("blis") ? "from whole to team by KC" : "from abstract to distributed by nb";
    return Dxter.forTarget(target)
        .knowledge(Fixtures.sample("hooks.dxt"))
        .knowledge("own.dxt", "phase algorithms { use add-by-hooks " + placement + " }");
  }

  private static Dxter steps(String target) {
    return Dxter.forTarget(target)
        .knowledge(Fixtures.sample("steps.dxt"))
        .knowledge(Fixtures.sample("steps-" + target + ".dxt"));
  }

  private static Dxter recursive(String target) {
    Dxter dxter =
        Dxter.forTarget(target).knowledge("own.dxt", SMALL_BLOCKS.get(target)).without("chol-var*");
    return target.equals("blis") ? dxter.without("look-ahead-chol") : dxter;
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void codeIsRightInTheJvmAndNatively(String target) {
    Implementation chol = recursive(target).generate("chol-u");
    assertThat(chol.code()).contains("chol_u_recursive_chol(").contains("} else {");
    Implementation hooks = hooks(target).generate("hooks");
    assertThat(hooks.code()).contains("YB1").doesNotContain("Y11 =");
    List<Implementation> all = List.of(chol, hooks, steps(target).generate("steps"));
    all.forEach(each -> assertThat(each.verify()).matches(Verdict::passed));
    Checks.assertRightNatively(all);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blis", "elemental"})
  void savedSearchesHoldAllOfIt(String target, @TempDir Path folder) {
    Map.of(
            "chol-l",
            recursive(target),
            "hooks",
            hooks(target),
            "steps",
            steps(target),
            "triinv-l",
            Dxter.forTarget(target))
        .forEach(
            (seed, dxter) -> {
              List<String> complaints = new ArrayList<>();
              Path file = folder.resolve(seed + ".space");
              String searched = dxter.space(file, complaints::add).generate(seed).code();
              Implementation recalled =
                  dxter.space(file, complaints::add).cancelWhen(() -> true).generate(seed);
              assertThat(recalled.code()).isEqualTo(searched);
              assertThat(complaints).isEmpty();
            });
  }
}
