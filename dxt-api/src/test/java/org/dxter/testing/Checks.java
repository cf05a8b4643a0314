package org.dxter.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.RuleInfo;
import org.dxter.Step;
import org.dxter.Verdict;

/** What the tests of every target assert of its rules and its winners. */
public final class Checks {
  private Checks() {}

  public static void assertEveryRuleHolds(Dxter dxter) {
    List<Verdict> verdicts = dxter.check();
    assertThat(verdicts).filteredOn(verdict -> !verdict.passed()).isEmpty();
    assertThat(verdicts.stream().map(verdict -> verdict.subject().replaceFirst(" .*", "")))
        .containsAll(
            dxter.rules().stream()
                .map(RuleInfo::name)
                .filter(name -> !name.endsWith("-by-definition"))
                .toList())
        .contains("lu");
  }

  /** A copy of a built-in rule holds, and fails by name and place once one thing is changed. */
  public static void assertMistakeIsCaught(
      Dxter dxter, String name, String file, String rule, String from, String to, String cause) {
    assertThat(
            dxter.knowledge("sound.dxt", Fixtures.mutant(file, rule, name, from, from)).check(name))
        .isNotEmpty()
        .allMatch(Verdict::passed);
    assertThat(
            dxter.knowledge("planted.dxt", Fixtures.mutant(file, rule, name, from, to)).check(name))
        .filteredOn(verdict -> !verdict.passed())
        .anySatisfy(
            verdict ->
                assertThat(verdict.subject() + ": " + verdict.detail())
                    .startsWith(name)
                    .contains("planted.dxt:1", cause));
  }

  public static void assertWrongWinnerIsCaught(Dxter dxter) {
    Verdict verdict =
        dxter
            .without("chol-var*")
            .knowledge("bad.dxt", Fixtures.wrongCholesky())
            .generate("chol-l")
            .verify();
    assertThat(verdict.passed()).isFalse();
    assertThat(verdict.detail()).contains("should be");
  }

  /** With its rivals switched off, a rule fires and gives right code. */
  public static void assertVariantIsRight(Dxter dxter, String seed, String fires, String rivals) {
    Dxter rest = dxter;
    for (String rival : rivals.split(" ")) {
      rest = rest.without(rival);
    }
    Implementation best = rest.generate(seed);
    assertThat(best.derivation()).extracting(Step::rule).contains(fires);
    assertThat(best.verify()).matches(Verdict::passed);
    assertThat(best.code()).contains(fires);
  }

  /** Compiles the winners together, and gives the verdicts on each, which must all pass. */
  public static Map<String, List<Verdict>> assertRightNatively(List<Implementation> all) {
    Map<String, List<Verdict>> found = Tools.orSkip(() -> Implementation.verifyTogether(all, ""));
    assertThat(found)
        .hasSameSizeAs(all)
        .allSatisfy(
            (seed, verdicts) ->
                assertThat(verdicts).as(seed).isNotEmpty().allMatch(Verdict::passed));
    return found;
  }

  /** The JVM executes a primitive's meaning, so only the native run can see a slip in its code. */
  public static void assertWrongTemplateIsCaught(
      String target, String primitive, String from, String to, String file, String rule) {
    String text =
        Fixtures.mutant(target + "/primitives.dxt", "primitive " + primitive, "Slip", from, to)
            + Fixtures.mutant(
                target + "/" + file, "refinement " + rule, rule + "-slip", primitive, "Slip");
    Implementation wrong =
        Dxter.forTarget(target).without(rule).knowledge("slip.dxt", text).generate("trmm-rln");
    assertThat(wrong.verify().passed()).isTrue();
    assertThat(Tools.orSkip(wrong::verifyNative))
        .hasSizeGreaterThan(1)
        .allMatch(v -> !v.passed() && v.detail().contains("is wrong"));
  }
}
