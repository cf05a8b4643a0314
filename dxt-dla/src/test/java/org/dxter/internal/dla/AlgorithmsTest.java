package org.dxter.internal.dla;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.RuleFingerprints;
import org.dxter.internal.core.run.Interpreter;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Reader;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.numeric.CheckResult;
import org.dxter.internal.dla.numeric.Checker;
import org.dxter.internal.dla.numeric.Dense;
import org.dxter.internal.dla.numeric.Execution;
import org.dxter.internal.dla.numeric.SharedMemory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shared knowledge base on its own, with no target. */
class AlgorithmsTest {
  private static final String PHASES =
      """
      layers top, bottom, sequential
      block b = 8
      loop parallel share 1 cost 0
      phase all { use * from top to bottom by b %s }
      """;

  static KnowledgeBase knowledge(String mode, String more) {
    Path folder = Path.of(System.getProperty("dxter.checkout"), "knowledge-bases/dla");
    List<Source> sources = new ArrayList<>(Source.readAll(folder, "dla"));
    sources.add(new Source("more.dxt", more + PHASES.formatted(mode)));
    return new KnowledgeBase(Reader.read(sources), new Matrices());
  }

  private static List<CheckResult> check(String mode, String more, String rules) {
    return new Checker(knowledge(mode, more), SharedMemory.FACTORY).check(new Glob(rules)::matches);
  }

  @Test
  void everyAlgorithmHolds() {
    assertThat(check("", "", "*")).hasSizeGreaterThan(15).allMatch(CheckResult::passed);
  }

  @Test
  void independenceIsDerivedFromTheBody() {
    assertThat(
            check("in parallel", "", "*").stream()
                .filter(CheckResult::passed)
                .filter(v -> v.subject().contains("in parallel"))
                .map(v -> v.subject().split(" ")[0]))
        .containsOnly(
            "divide-by-rows",
            "indefinite-solve-by-columns",
            "gemv-by-rows",
            "ger-by-columns",
            "interchange-by-columns",
            "sylv-entry",
            "lyap-entry",
            "gemm-by-rows",
            "gemm-by-columns",
            "gemmt-by-rows",
            "gemmt-by-columns",
            "gemmt2-by-rows",
            "gemmt2-by-columns",
            "symm-var2",
            "symm-by-panels",
            "trmm-by-columns",
            "trsm-by-columns",
            "reassociate-left",
            "reassociate-right",
            "solve-before-inverting",
            "reflect-by-rows",
            "trmm-by-rows",
            "trsm-by-rows",
            "copy-row-in-pieces",
            "ql-by-rows",
            "recursive-qr",
            "recursive-chol",
            "filling-in-blocks",
            "inverting-in-blocks",
            "entrywise-in-blocks",
            "weighted-rows-in-blocks",
            "weighted-columns-in-blocks",
            "diagonal-added-in-blocks",
            "diagonal-shifted-in-blocks",
            "diagonal-taken-in-blocks",
            "clearing-above-in-blocks",
            "clearing-below-in-blocks");
  }

  @Test
  void dependentLoopIsRefusedAModeAtAnyDepth() {
    String rule =
        """
        refinement mine: C := C + A * B
         => sweep C down, A down { %s sweep A1 right, B down { C1 := C1 + A11 * B1 } }
        """;
    assertThat(check("", rule.formatted(""), "mine").get(0).passed()).isTrue();
    assertThat(check("", rule.formatted("parallel"), "mine").get(0).detail())
        .contains("applies to no operands");
  }

  @Test
  void loopSumsOnlyIfEachStepAddsToItsTotal() {
    String rule =
        """
        interface step(A: matrix[m, n], Y: matrix[n, 1], Z: matrix[m, 1]) means { Y := 2 * Y  %s }
        loop summing share 1 cost 0
        refinement mine: Y, Z := step(A, Y, Z) => summing sweep A right, Y down { Y1, Z := step(A1, Y1, Z) }
        """;
    assertThat(check("", rule.formatted("Z := Z + A * Y"), "mine"))
        .singleElement()
        .matches(CheckResult::passed);
    for (String wrong : List.of("Z := 2 * Z + A * Y", "Y := Y + A' * Z  Z := Z + A * Y")) {
      assertThat(check("", rule.formatted(wrong), "mine").get(0).detail())
          .contains("applies to no operands");
    }
  }

  @Test
  void patternMayHoldAViewThatSomeOperandsLack() {
    String rule = "refinement mine: B := B * tril(A) => sweep B down { B1 := B1 * tril(A) }\n";
    assertThat(check("", rule, "mine").get(0).passed()).isTrue();
  }

  @Test
  void backwardSweepStartsFromTheEnd() {
    String rule =
        "refinement mine: B := alpha * B * U when U is upper => sweep U %s, B %s { B2 := B2 + alpha"
            + " * B1 * U12  B1 := alpha * B1 * U11 }";
    assertThat(check("", rule.formatted("diagonal_up", "left"), "mine"))
        .singleElement()
        .matches(CheckResult::passed);
    assertThat(check("", rule.formatted("diagonal", "right"), "mine"))
        .singleElement()
        .matches(v -> !v.passed());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          A11 := chol(A11)  A21 := A21 * inv(tril(A11))'  A22 := A22 + tril(A21 * A21')           | should be
          A11 := chol(A11)  A21 := A21 * inv(tril(A11))'  A22 := A22 - tril(A20 * A20')           | should be
          A11 := chol(A11)  A21 := A21 * inv(transpose(tril(A11)))  A22 := A22 - tril(A21 * A21') | complex
          A11 := chol(A11)  A21 := A21 * inv(tril(A00))'                                          | do not conform
          A11 := chol(A11)  A21 := A21 * inv(triu(A11))                                           | is not stored
          A11 := chol(A11)  A12 := 2 * A12  A21 := 2 * A21                                        | is not stored
          """)
  void mistakeInAnAlgorithmIsCaught(String body, String cause) {
    CheckResult verdict =
        check("", "refinement mine: A := chol(A) => sweep A diagonal { " + body + " }\n", "mine")
            .get(0);
    assertThat(verdict.passed()).isFalse();
    assertThat(verdict.detail()).contains("more.dxt:1", cause);
  }

  @Test
  void symmetriesDeriveTheOtherFormsAndTheirMistakes() {
    String rule =
        """
        refinement mine also mirrored, reversed: B := B * L when L is lower
         => sweep L diagonal, B right { B0 := B0 %s B1 * L10  B1 := B1 * L11 }
        """;
    assertThat(check("", rule.formatted("+"), "mine")).hasSize(4).allMatch(CheckResult::passed);
    assertThat(check("", rule.formatted("-"), "mine")).hasSize(4).noneMatch(CheckResult::passed);
    assertThatThrownBy(() -> knowledge("", rule.formatted("+").replace("reversed", "turned")))
        .hasMessageContaining(
            "more.dxt:1: unknown symmetry 'turned'; choose from mirrored, reversed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lu.dxt | refinement lu-var5 | [A10; A20] := swap_rows(P1, [A10; A20]) | A10 := 1 * A10
          lu.dxt | refinement lu-left | when n <= m | when n <= n
          two-sided.dxt | refinement two-sided-trsm-var4 | A21 - 0.5 * Y | A21 + 0.5 * Y
          inverse.dxt | optimization reassociate-left | alpha * gamma | alpha
          inverse.dxt | optimization solve-before-inverting | inv(op(tril(A))) | op(tril(A))
          tridiagonal.dxt | refinement tridiagonal-by-panels | H22 - tril(U2 * W2') | H22 + tril(U2 * W2')
          bidiagonal.dxt | refinement bidiagonal-by-panels | A22 - X2 * V2' | A22 + X2 * V2'
          bunch-kaufman.dxt | refinement bunch-kaufman-by-panels | flip(W2) | flip(L2)
          schur.dxt | refinement schur-by-rows | s - (pairs and joined) | s - 0 * joined
          qr.dxt | refinement recursive-qr | triu(T)' * W | triu(T) * W
          two-stage.dxt | refinement spectrum-in-two-stages | X - 0.5 * V | X + 0.5 * V
          symm.dxt | refinement symm-var1 | flip(H10) | transpose(H10)
          """)
  void mistakeInABuiltInRuleIsCaught(String file, String start, String from, String to)
      throws IOException {
    String text =
        Files.readString(
            Path.of(System.getProperty("dxter.checkout"), "knowledge-bases/dla", file));
    String rule = text.substring(text.indexOf(start)).split("\n\n")[0];
    assertThat(rule).contains(from);
    String mutant = rule.replace(start, start.split(" ")[0] + " mine").replace(from, to) + "\n";
    assertThat(check("", mutant, "mine").get(0).detail()).contains("should be");
  }

  @Test
  void fingerprintSeesWhatADefinitionRestsOn() {
    String text =
        """
        interface inner(A: matrix[m, n]) means { A := %s * A }
        interface outer(A: matrix[m, n]) means { A := inner(A) }
        operation f(A: matrix[m, n]) { A := outer(A) }
        """;
    assertThat(
            Stream.of(2, 2, 3)
                .map(factor -> knowledge("", text.formatted(factor)))
                .map(
                    each -> new RuleFingerprints(each).digest(each.program(each.seed("f")).graph()))
                .distinct())
        .hasSize(2);
  }

  @Test
  void freshResultMayBeDefinedEitherWay() {
    String text =
        """
        interface twice(H: hermitian[n, n], B: matrix[n, k]) -> matrix[n, k]
          %s ensures result == (H + H) * B
        refinement mine: twice(H, B) => product_left(%s, H, B)
        """;
    for (String means : List.of("", "means { result := 2 * full(H) * B }")) {
      for (String name : List.of("twice", "mine")) {
        assertThat(check("", text.formatted(means, 2), name))
            .singleElement()
            .matches(CheckResult::passed);
      }
      assertThat(check("", text.formatted(means, 3), "mine")).noneMatch(CheckResult::passed);
    }
  }

  @Test
  void unitDiagonalIsNeverRead() {
    // The meaning of chol reads the diagonal as it is stored.
    String text =
        """
        primitive Peek(L: triangular[n, n] lower unit, B: matrix[m, n]) means B := B * L + 0 * B * chol(L) cost 0 code ""
        refinement mine: B := B * L when L is lower and L is unit => B := Peek(L, B)
        """;
    assertThat(check("", text, "mine").get(0).detail()).contains("NaN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          C := C + A * B                   | gemm(1, A, B, 1, C)
          C := A * B                       | gemm(1, A, B, 0, C)
          C := A * B * alpha - C           | gemm(alpha, A, B, -1, C)
          C := beta * C - 2 * alpha * A' * B | gemm(-times(2, alpha), A', B, beta, C)
          C := -C * inv(L)'                | trsm_right(-1, L', C)
          C := (-alpha) * C                | scale(-alpha, C)
          """)
  void formulaIsReadAsACall(String formula, String call) {
    String pattern =
        knowledge("", "simplifier mine: " + formula + " => C\n").simplifiers().stream()
            .filter(rule -> rule.name().equals("mine"))
            .findFirst()
            .orElseThrow()
            .pattern()
            .toString();
    assertThat(pattern).isEqualTo(call);
  }

  @Test
  void plainDefinitionsGiveKnownAnswers() {
    KnowledgeBase knowledge =
        knowledge(
            "",
            "operation f(A: hermitian[n, n], B: matrix[m, n]) { A := chol(A)  B := 2 * B *"
                + " inv(tril(A))' }\n");
    // A = L * L' for L = [2 0; i 3], and B = [1 1] * L'.
    Complex[][] entries = {{new Complex(4), Complex.NaN}, {new Complex(0, 2), new Complex(10)}};
    Dense a = Dense.of(Dense.Axis.whole(2), Dense.Axis.whole(2), (i, j) -> entries[i][j]);
    Dense b =
        Dense.of(
            Dense.Axis.whole(1),
            Dense.Axis.whole(2),
            (i, j) -> j == 0 ? new Complex(2) : new Complex(3, -1));
    new Interpreter<>(
            new SharedMemory(new Execution(knowledge.algorithms(), false)),
            block -> 1,
            new Random(0))
        .run(knowledge.program(knowledge.seed("f")).graph(), p -> p.index() == 0 ? a : b);
    List<Complex> found = List.of(a.get(0, 0), a.get(1, 0), a.get(1, 1), b.get(0, 0), b.get(0, 1));
    List<Complex> wanted =
        List.of(new Complex(2), Complex.I, new Complex(3), new Complex(2), new Complex(2));
    assertThat(found)
        .zipSatisfy(wanted, (x, y) -> assertThat(x.subtract(y).abs()).isLessThan(1e-14));
  }
}
