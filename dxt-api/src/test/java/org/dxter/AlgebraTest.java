package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.dxter.testing.Applications;
import org.dxter.testing.Checks;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How identities and the meanings of interfaces decide a seed's mapping. */
class AlgebraTest {
  private static final String OPERANDS =
      "A: matrix[n, n], B: matrix[n, n], H: hermitian[n, n], K: matrix[n, q], G: matrix[q, n], R:"
          + " hermitian[q, q], x: vector[n], y: vector[n], z: vector[n], Z: matrix[n, n], a: scalar"
          + " real";
  private static final Dxter CBLAS = Dxter.forTarget("cblas").size("n", 1000).size("q", 10);

  private static Implementation generate(Dxter dxter, String statements) {
    return dxter.generate(Seed.parse("operation f(%s) { %s }".formatted(OPERANDS, statements)));
  }

  private static List<String> operations(Implementation code) {
    return code.mapping().stream().map(MappedOperation::operation).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "p01, 6.7e8,", "p02, 9e9,", "p08, 2.1e11,", "p08, 6e10, woodbury", "p10, 6.7e10,",
        "p10, 5.3e9, woodbury",
    "p11, 1.5e10,", "p12, 1.2e11,", "p13, 1.2e11,", "p15, 8e10,", "p19, 1.2e8,", "p24, 3.3e10,"
  })
  void flopsAreNearAnExperts(String problem, double expert, String allowed) {
    Dxter dxter = Applications.forTarget("cblas");
    for (Map.Entry<String, Long> size : Applications.sizes().get(problem).entrySet()) {
      dxter = dxter.size(size.getKey(), size.getValue());
    }
    Implementation code = (allowed == null ? dxter : dxter.allow(allowed)).generate(problem);
    assertThat(code.flops()).isBetween(0.8 * expert, 1.3 * expert);
    assertThat(code.advice().isPresent()).isEqualTo(allowed == null && problem.matches("p08|p10"));
    if (allowed != null) {
      assertThat(code.verify()).matches(Verdict::passed);
    }
  }

  @Test
  void problemsAndAllTheNotationAreRight() {
    Checks.assertRightNatively(Applications.assertAllVerify("cblas"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          z := (A - B) * x                                    | copy axpy gemm
          z := (A - K * G) * x                                | gemm gemm gemm
          Z := A * B + A * H                                  | copy axpy_full gemm
          T := K * G; z := T * x + T' * y                     | gemm gemm gemm gemm
          Z := A * B; z := A * B * x                          | gemm gemm
          Z := A * B + (A * B)'                               | gemmt2 copy
          z := a * (x - y)                                    | copy axpy scale
          z := inv(H - K * K') * x                            | gemmt copy axpy_full lu copy swap_rows trsm_left trsm_left
          z := inv(H + K * K') * x                            | copy gemmt chol copy trsm_left trsm_left
          """)
  void formulaTakesTheseOperations(String statements, String expected) {
    Implementation code = generate(CBLAS, statements);
    assertThat(operations(code)).containsExactlyInAnyOrder(expected.split(" "));
    assertThat(code.verify()).matches(Verdict::passed);
  }

  @Test
  void josephsFormKeepsEachBracketWhole() {
    String joseph = "H := (I - K * G) * H * (I - K * G)' + K * R * K'";
    Implementation code = generate(CBLAS, joseph);
    // The first bracket's product with H is formed once, and the second then meets all of it.
    assertThat(code.flops()).isBetween(6e7, 9e7);
    assertThat(code.code()).doesNotContain("projectors");
    assertThat(code.verify()).matches(Verdict::passed);
  }

  @Test
  void wordsOfRulesAreNamesInASeed() {
    Seed seed =
        Seed.parse(
            "operation row-operation(block: matrix[n, n], means: vector[n], cost: scalar) { set :="
                + " block * means; cost := set' * set }");
    assertThat(Dxter.forTarget("cblas").generate(seed).verify()).matches(Verdict::passed);
  }

  @Test
  void invariantWorkLeavesItsLoop() {
    Implementation code = generate(CBLAS, "for i in 1..50 { x := x + inv(A + B) * (y - A * x) }");
    assertThat(code.mapping())
        .filteredOn(each -> each.operation().equals("lu"))
        .singleElement()
        .matches(each -> each.depth() == 0);
    assertThat(code.mapping())
        .filteredOn(each -> each.depth() == 1)
        .allMatch(each -> each.flops() <= 2e6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          P: matrix[m, n], Q: matrix[m, m], Y: matrix[n, n] | Y := P' * Q * P          | Z := A + B' * A * K * (K' * B * K) * G
          P: matrix[n, n], Q: matrix[n, n], Y: matrix[n, n] | Y := P * Q - Q * P       | Z := H + A * B - B * A + K * G
          P: matrix[n, n], Y: matrix[n, m]                  | Y := inv(P) * Y          | z := B * inv(A + B) * x
          """)
  void ownInterfaceIsChosenWithinALongerFormula(String operands, String meaning, String statement) {
    String names = operands.replaceAll(": \\w+\\[.*?]", "");
    String rules =
        """
        interface mine(%1$s) means %2$s cost n
        primitive Mine(%1$s) means %2$s cost n code "mine();"
        refinement to-mine: Y := mine(%3$s) => Y := Mine(%3$s)
        """
            .formatted(operands, meaning, names);
    Implementation code = generate(CBLAS.knowledge("mine.dxt", rules), statement);
    assertThat(operations(code)).contains("mine").hasSizeGreaterThan(2);
    assertThat(code.verify()).matches(Verdict::passed);
  }

  @Test
  void ownIdentityIsUsedAndAWrongOneRefused() {
    String identity = "identity cancel(A: matrix[n, n], B: matrix[n, k]): inv(A) * A * B => %s";
    Dxter sound = CBLAS.knowledge("mine.dxt", identity.formatted("B"));
    assertThat(sound.check("cancel")).singleElement().matches(Verdict::passed);
    assertThat(operations(generate(sound, "z := y + inv(A) * A * x"))).doesNotContain("lu");
    Dxter wrong = CBLAS.knowledge("mine.dxt", identity.formatted("-B"));
    assertThat(wrong.check("cancel"))
        .singleElement()
        .matches(each -> each.detail().contains("should be"));
    assertThatThrownBy(generate(wrong, "z := y + inv(A) * A * x")::code)
        .hasMessageContaining("identity cancel is wrong: mine.dxt:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Z := A + a                          | write a * I
          Z := A / B                          | only a scalar can divide
          Z := K * G + (K + I) * G            | not square
          a := trace(K)                       | needs a square matrix
          a := trace(I)                       | tells its size
          a := x                              | shapes do not conform
          Z := qr(A)                          | qr takes 2 operands
          Z := A .* K                         | shapes do not conform
          while a > 0 { x := A * x }          | would never end
          for a in 1..3 { x := A * x }        | needs a name of its own
          for i in 1..3 { t := A * x } z := t | unbound name t
          """)
  void mistakeIsNamed(String statements, String advice) {
    assertThatThrownBy(() -> generate(CBLAS, statements))
        .hasMessageContaining("f:1: ")
        .hasMessageContaining(advice);
  }

  @Test
  void randomProgramsAreAsAccurateAsTheyAreWritten(@TempDir Path folder) {
    Tools.requireCompiler();
    Tools.requirePython("numpy", "numpy");
    List<String> seeds = IntStream.range(0, 24).mapToObj(IllConditioned::seed).toList();
    List<Implementation> all =
        CBLAS.knowledge("random.dxt", String.join("\n", seeds)).generateAll("random-*");
    assertThat(all).filteredOn(each -> each.code().contains("rewritten by")).hasSizeGreaterThan(8);
    all.forEach(each -> each.writeCode(folder.resolve(each.name() + ".c")));
    Fixtures.write(folder, "random.dxt", String.join("\n", seeds));
    assertThat(
            Tools.quietShell(
                folder,
                "cc -O1 -shared -fPIC *.c -llapacke -lopenblas -o random.so && /usr/bin/python3 "
                    + Fixtures.sample("accuracy.py")))
        .isEqualTo("passed\n");
  }
}
