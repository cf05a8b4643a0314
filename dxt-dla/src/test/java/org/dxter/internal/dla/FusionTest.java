package org.dxter.internal.dla;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.dxter.internal.dla.numeric.Specification;
import org.dxter.internal.dla.numeric.Verification;
import org.dxter.internal.dla.numeric.Verifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Legality comes from the loop bodies alone, and agrees with what the loop invariants predict. */
class FusionTest {
  private static final String SEEDS =
      """
      operation chol-triinv(A: hermitian[n, n]) { A := chol(A)  A := inv(tril(A)) }
      operation triinv-trtrmm(A: hermitian[n, n]) { A := inv(tril(A))  A := tril(A)' * tril(A) }
      operation chol-two-sided-trmm(A: hermitian[n, n], B: hermitian[n, n]) {
        B := chol(B)  A := tril(B)' * full(A) * tril(B)
      }
      operation chol-two-sided-trsm(A: hermitian[n, n], B: hermitian[n, n]) {
        B := chol(B)  A := inv(tril(B)) * full(A) * inv(tril(B))'
      }
      """;

  private static final KnowledgeBase KNOWLEDGE = AlgorithmsTest.knowledge("", SEEDS);

  /** The graph with the one call that a rule fits replaced by its loop. */
  private static Graph refined(Graph graph, String name) {
    Rule rule =
        KNOWLEDGE.rules().stream()
            .filter(r -> r.name().equals(name) && !r.layer().equals(Optional.of("scalars")))
            .findFirst()
            .orElseThrow();
    Rule.Match match =
        graph.nodes(Call.class).stream()
            .flatMap(call -> rule.match(call).stream())
            .findFirst()
            .orElseThrow();
    return graph.replace(Map.of(match.root(), rule.right(match).orElseThrow().results().get(0)));
  }

  @ParameterizedTest
  @CsvSource({
    "chol, 1, triinv, 1234, ''",
    "chol, 2, triinv, 1234, 1",
    "chol, 3, triinv, 1234, 13",
    "chol, 1, two-sided-trmm, 1245, 45",
    "chol, 2, two-sided-trmm, 1245, 245",
    "chol, 3, two-sided-trmm, 1245, 245",
    "chol, 1, two-sided-trsm, 1245, 12",
    "chol, 2, two-sided-trsm, 1245, 124",
    "chol, 3, two-sided-trsm, 1245, 124",
    "triinv, 1, trtrmm, 123, ''",
    "triinv, 2, trtrmm, 123, 12",
    "triinv, 3, trtrmm, 123, 1",
    "triinv, 4, trtrmm, 123, ''"
  })
  void theseVariantsFuseAndNoOthers(
      String first, char variant, String second, String variants, String expected) {
    Program seed = KNOWLEDGE.program(KNOWLEDGE.seed(first + "-" + second));
    Verifier verifier = new Verifier(KNOWLEDGE.vocabulary(), SharedMemory.FACTORY);
    StringBuilder found = new StringBuilder();
    for (char other : variants.toCharArray()) {
      Graph loops =
          refined(refined(seed.graph(), first + "-var" + variant), second + "-var" + other);
      for (Derived fused : new Matrices().fusions(loops, KNOWLEDGE.typing())) {
        found.append(other);
        assertThat(fused.graph().nodes(Loop.class)).hasSize(1);
        assertThat(
                verifier.verify(
                    new Specification(seed, List.of(), KNOWLEDGE.algorithms()),
                    seed.with(fused.graph())))
            .matches(Verification::passed);
      }
    }
    assertThat(found).hasToString(expected);
  }
}
