package org.dxter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dxter.internal.codegen.folder.FolderTarget;
import org.dxter.internal.codegen.generate.Loader;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.dxter.internal.dla.numeric.Verification;
import org.dxter.internal.dla.numeric.Verifier;
import org.dxter.internal.dla.seed.Lowering;
import org.dxter.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the statements of a seed are mapped to operations. */
class StatementsTest {
  /** The operations that a seed's statements are mapped to, but for scalings. */
  private static List<String> operations(String name, String text, Map<String, Long> sizes) {
    KnowledgeBase knowledge = knowledge(text);
    Program program = Lowering.of(knowledge, knowledge.seed(name), sizes).program();
    return Schedule.of(program.graph()).stream()
        .map(step -> ((Call) step).operation().name())
        .filter(each -> !each.equals("scale"))
        .toList();
  }

  private static KnowledgeBase knowledge(String text) {
    return new Loader(
            FolderTarget.named("cblas"), Settings.DEFAULT.knowledge(new Source("seed", text)))
        .load(List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          H := inv(H)                      | chol triinv trtrmm
          B := inv(L') * inv(L) * B        | trsm_left trsm_left
          B := inv(H) * B                  | axpyt chol trsm_left trsm_left
          H := inv(L) * H * inv(L)'        | two_sided_trsm
          H := H + B * D * B'              | gemdmt
          H := H - B * G * B'              | symm_right gemmt
          T := B' * B; G := T + G          | gemmt
          H := H - H * B * inv(B' * H * B + G) * B' * H | symm_left axpyt gemmt chol trsm_right gemmt
          """)
  void structureIsExploitedAndNothingIsCopiedInVain(String statements, String expected) {
    String text =
        "operation f(B: matrix[n, m], H: hermitian[n, n], G: hermitian[m, m], L: triangular[n, n], D: diagonal[m]) { %s }"
            .formatted(statements);
    assertThat(operations("f", text, Map.of("n", 900L, "m", 700L)))
        .containsExactlyInAnyOrder(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a: scalar                | L := chol(a * B' * B)        | as 'scalar real'
          U: hermitian[n, n] upper | L := chol(U)                 | L stores the other triangle
          X: matrix[n, 0]          | X := B * X                   | a positive whole number
          """)
  void likelyMistakesAreNamed(String operand, String statement, String advice) {
    String text = "operation f(B: matrix[n, n], L: triangular[n, n], %s) { %s }";
    assertThatThrownBy(
            () -> Dxter.forTarget("cblas").generate(Seed.parse(text.formatted(operand, statement))))
        .hasMessageContaining(advice);
  }

  @Test
  void randomProgramsMeanWhatTheyAreMappedTo() {
    KnowledgeBase knowledge =
        knowledge(
            IntStream.range(0, 64)
                .mapToObj(i -> Programs.of(i, 1 + i % 8).text())
                .collect(joining()));
    Verifier verifier = new Verifier(knowledge.vocabulary(), SharedMemory.FACTORY);
    IntStream.range(0, 64)
        .parallel()
        .forEach(
            i -> {
              Lowering.Lowered lowered =
                  Lowering.of(
                      knowledge,
                      knowledge.seed("random-" + i),
                      Map.of("m", i % 2 == 0 ? 100L : 900L, "n", 300L));
              assertThat(verifier.verify(lowered.specification(), lowered.program()))
                  .as("program " + i)
                  .matches(Verification::passed);
            });
  }

  @Test
  void definitionOwesNothingToTheMapping() {
    String text = "operation %s(A: matrix[n, n], H: hermitian[n, n]) { T := %s\n A := T * A }\n";
    KnowledgeBase knowledge =
        knowledge(text.formatted("f", "inv(H) * A") + text.formatted("g", "A * inv(H)"));
    Function<String, Lowering.Lowered> lower =
        name -> Lowering.of(knowledge, knowledge.seed(name), Map.of("n", 9L));
    assertThat(
            new Verifier(knowledge.vocabulary(), SharedMemory.FACTORY)
                .verify(lower.apply("f").specification(), lower.apply("g").program())
                .detail())
        .contains("should be");
  }
}
