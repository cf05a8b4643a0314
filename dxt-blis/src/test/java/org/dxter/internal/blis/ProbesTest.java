package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Probes;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Source;
import org.junit.jupiter.api.Test;

/** What {@code tune} times and counts follows the rule text. */
class ProbesTest {
  private static final Blis BLIS = new Blis();

  private static List<Probes.Probe> probes(String text) {
    Settings settings = Settings.DEFAULT.knowledge(new Source("mine", text));
    return Probes.all(BLIS, new Loader(BLIS, settings).load(List.of()));
  }

  private static Probes.Probe named(String name, List<Probes.Probe> probes) {
    return probes.stream().filter(probe -> probe.name().equals(name)).findFirst().orElseThrow();
  }

  @Test
  void everyPriceOfOneSocketIsPaid() {
    assertThat(probes("").stream().flatMap(probe -> probe.counts().keySet().stream()).distinct())
        .containsExactlyInAnyOrder(
            "flop",
            "per_call",
            "per_fetch",
            "per_pack",
            "per_panel",
            "per_run",
            "per_scalar",
            "per_spill",
            "per_stream",
            "per_swap",
            "per_update",
            "per_wait");
  }

  @Test
  void editedFormulaChangesTheCounts() {
    Probes.Probe probe =
        named(
            "scale 72x72 on 1 thread",
            probes(
                "parameter per_line = 0  define stream(count) = 3 * per_stream * count + per_line *"
                    + " count / 8"));
    assertThat(probe.counts().get("per_stream")).isCloseTo(3.0 * 72 * 72, withinPercentage(0.01));
    assertThat(probe.counts().get("per_line")).isCloseTo(72.0 * 72 / 8, withinPercentage(0.01));
  }

  @Test
  void newPrimitiveIsTimedInASeedThatUsesIt() {
    String text =
        """
        parameter per_twice = 1000
        interface twice(A: matrix[m, n])
          means A := 2 * A
        primitive Twice(A: matrix[m, n] strided plain)
          means A := 2 * A
          cost per_twice * m * n
          code "dxt_scale($team, 2, $A, DXT_GENERAL);"
        refinement twice-directly: A := twice(A) => A := Twice(A)
        operation doubling(A: matrix[m, n]) { A := twice(A) }
        """;
    Probes.Probe probe = named("doubling 600x600 on 4 threads", probes(text));
    assertThat(probe.counts().get("per_twice")).isCloseTo(600.0 * 600, withinPercentage(0.01));
    assertThat(BLIS.print(probe.code())).contains("dxt_scale(team, 2, A, DXT_GENERAL);");
  }

  @Test
  void productOfTwoPricesIsRefused() {
    assertThatThrownBy(() -> probes("define stream(count) = per_stream * per_fetch * count"))
        .hasMessageContainingAll("not linear", "per_fetch, per_stream");
  }

  @Test
  void raceWithoutTheRulesForProductsStillHasAYardstick() {
    Settings settings = Settings.DEFAULT.without("gemm-by-depth").without("scale-with-first-block");
    Generator generator = new Generator(BLIS, settings, List.of("chol-l"));
    assertThat(
            Probes.yardstick(generator.generateAll(Search.Progress.SILENT).get(0))
                .counts()
                .get("flop"))
        .isCloseTo(2.0 * 2400 * 2400 * 144 / 4, withinPercentage(1));
  }
}
