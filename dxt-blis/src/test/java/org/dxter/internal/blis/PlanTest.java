package org.dxter.internal.blis;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.numeric.Verification;
import org.dxter.internal.dla.numeric.Verifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Spoils the plans of some winners in every way of two kinds, and asks the JVM's verify. */
class PlanTest {
  private static Generated winner(String seed, Map<String, Long> sizes, String machine) {
    Settings settings = Settings.DEFAULT.knowledge(new Source("machine.dxt", machine));
    for (Map.Entry<String, Long> size : sizes.entrySet()) {
      settings = settings.size(size.getKey(), size.getValue());
    }
    Generator generator = new Generator(new Blis(), settings, List.of(seed));
    return generator.best(generator.seed(seed), Search.Progress.SILENT);
  }

  /** With each, the positions of the waits that are not needed. */
  static Stream<Arguments> winners() {
    return Stream.of(
        Arguments.of("chol-l", Map.of(), "", List.of()),
        Arguments.of("potri-l", Map.of(), "", List.of()),
        Arguments.of(
            "gemm-nn",
            Map.of(),
            "parameter threads = 16 parameter sockets = 2 parameter cache_sharers = 2",
            List.of()),
        // The wait after the next block is scaled also does the work of the last.
        Arguments.of("gemm-nn", Map.of("m", 24L, "n", 24L, "k", 100_000L), "", List.of(2)));
  }

  private static Verification verify(Generated winner, Plan plan) {
    return new Verifier(winner.knowledge().vocabulary(), SimulatedTeam.of(plan))
        .verify(winner.specification(), winner.best());
  }

  /** Each plan that comes of replacing one instruction, at any depth. */
  private static List<Plan> mutants(
      Plan plan, Function<Plan.Instruction, Optional<List<Plan.Instruction>>> change) {
    List<Plan> mutants = new ArrayList<>();
    for (int at = 0; at < plan.instructions().size(); at++) {
      Plan.Instruction old = plan.instructions().get(at);
      List<List<Plan.Instruction>> replacements =
          new ArrayList<>(change.apply(old).stream().toList());
      if (old instanceof Plan.Enter enter) {
        mutants(enter.body(), change)
            .forEach(body -> replacements.add(List.of(new Plan.Enter(enter.loop(), body))));
      }
      for (List<Plan.Instruction> replacement : replacements) {
        List<Plan.Instruction> changed = new ArrayList<>(plan.instructions());
        changed.remove(at);
        changed.addAll(at, replacement);
        mutants.add(new Plan(plan.graph(), plan.owner(), changed));
      }
    }
    return mutants;
  }

  @ParameterizedTest
  @MethodSource("winners")
  void verifyMissesOnlyWaitsThatAreNotNeeded(
      String seed, Map<String, Long> sizes, String machine, List<Integer> spare) {
    Generated winner = winner(seed, sizes, machine);
    Plan plan = TeamLowering.of(winner.best());
    assertThat(verify(winner, plan)).matches(Verification::passed);
    List<Plan> mutants =
        mutants(
            plan, each -> each instanceof Plan.Wait ? Optional.of(List.of()) : Optional.empty());
    assertThat(mutants).hasSizeGreaterThan(2);
    assertThat(
            IntStream.range(0, mutants.size())
                .filter(at -> verify(winner, mutants.get(at)).passed()))
        .containsExactlyElementsOf(spare);
  }

  /** A thread that comes late would take another way through the loop than the others did. */
  @ParameterizedTest
  @CsvSource({"A11, true", "B11, false"})
  void eachThreadMayReadOnlyWhatNoLaterStepWrites(String entry, boolean passes) {
    String rules =
        """
        interface twice(A: matrix[n, n], B: matrix[n, n]) means { B := 2 * B }
        refinement twice-by-rows: B := twice(A, B) @whole
         => sweep A diagonal, B diagonal by 1 {
              any := is_nonzero(%s)
              one := any or not any
              B21 := one * B21
            }
            B := 2 * B
        operation doubled(A: matrix[n, n], B: matrix[n, n]) { B := twice(A, B) }
        """;
    Generated winner = winner("doubled", Map.of(), rules.formatted(entry));
    assertThat(verify(winner, TeamLowering.of(winner.best())).passed()).isEqualTo(passes);
  }

  @Test
  void noTwoLiveTemporariesCanShareASlot() {
    Generated winner = winner("trsm-rln", Map.of(), "");
    List<Plan> mutants =
        mutants(
            TeamLowering.of(winner.best()),
            each ->
                each instanceof Plan.Run run
                        && run.slots().values().stream().anyMatch(slot -> slot.index() == 1)
                    ? Optional.of(
                        List.of(
                            new Plan.Run(
                                run.call(),
                                Maps.transformValues(
                                    run.slots(), slot -> new Plan.Slot(0, slot.owner())))))
                    : Optional.empty());
    assertThat(mutants).isNotEmpty().noneMatch(each -> verify(winner, each).passed());
  }
}
