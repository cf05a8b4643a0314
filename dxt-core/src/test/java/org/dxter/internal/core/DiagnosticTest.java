package org.dxter.internal.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosticTest {
  private static final String SORT = "operation f(L: list[n]) { L := sort(L) }\n";

  private static void refuses(String text, String... fragments) {
    assertThatThrownBy(() -> Sorting.search(text, 100))
        .isInstanceOf(Diagnostic.class)
        .hasMessageContainingAll(fragments);
  }

  @Test
  void illTypedRewriteNamesItsRule() {
    refuses(
        SORT + "refinement lazy: L := sort(L) @abstract => L",
        "more.dxt:2: rule lazy",
        "sorted",
        "unsorted");
  }

  @Test
  void ruleMayOnlyChangeWhatItsLeftSideDoes() {
    refuses(
        """
        operation f(L: list[n], M: list[n]) { M := add(L, M) }
        refinement sloppy: M := add(L, M) @abstract => M := Add(L, M) L := Shuffle(L)
        """,
        "rule sloppy",
        "changes L");
  }

  @Test
  void twoOverwritersOfOneValue() {
    refuses(
        "operation f(L: list[n], M: list[n]) { M := add(sort(L), M) L := shuffle(L) }",
        "more.dxt:1",
        "overwrite the same value");
  }

  @Test
  void overwritingAnInput() {
    refuses("operation f(L: list[n], M: list[n]) { M := add(sort(L), M) }", "must stay unchanged");
  }

  @Test
  void simplifiersThatNeverEnd() {
    refuses(
        SORT
            + "simplifier flip: MergeSort(L) => InsertionSort(L)\n"
            + "simplifier flop: InsertionSort(L) => MergeSort(L)",
        "more.dxt:2: rule flip",
        "more.dxt:3: rule flop",
        "loop for ever");
  }

  @Test
  void optimizationThatGrowsForEver() {
    refuses(
        SORT
            + "optimization grow: MergeSort(L) => MergeSort(Shuffle(L))\n"
            + "phase optimize { use grow }",
        "more.dxt:2: rule grow",
        "loop for ever");
  }

  @Test
  void refinementThatRecursesForEver() {
    refuses(
        """
        operation f(L: list[n]) { L := negated(L) }
        refinement rest: L := negated(L) => sweep L forward { L2 := negated(L2) }
        phase refine { use rest by run }
        """,
        "more.dxt:2: rule rest");
  }

  @Test
  void definitionThatNeverEnds() {
    refuses(
        SORT + "define p(x) = p(x)\nrefinement r: sort(L) @abstract when p(L) => MergeSort(L)",
        "never ends");
  }

  @Test
  void conditionCannotDependOnTheSizesOfOneSearch() {
    refuses(
        SORT + "refinement r: sort(L) @abstract when n < 10 => MergeSort(L)",
        "rule r",
        "block size");
  }

  @Test
  void seedThatNoRuleFinishes() {
    refuses(
        "interface odd(L: list[n]) means L := odd(L)\noperation f(L: list[n]) { L := odd(L) }",
        "more.dxt:2: no rule can finish f",
        "odd(list[n] unsorted) @abstract");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          refinement r: sort(L) => MergeSort(M)          | unbound name M
          refinement r: sort(L) => Quick(L)              | unknown operation 'Quick'
          refinement r: sort(L) => MergeSort(L, L, L)    | takes 1 operands
          refinement r: sort(L) @lost => MergeSort(L)    | unknown layer 'lost'
          refinement r sort(L) => L                      | syntax error at column 14
          refinement merge-sort: sort(L) => L            | also stands at sort.dxt:
          primitive P(L: list[n]) means L := sort(L)     | needs 'cost' and 'code'
          primitive P(L: heap[n]) means L := sort(L)     | unknown kind 'heap'
          phase p { use r by walk }                      | unknown block size 'walk'
          simplifier r for (a, b) in x: a(L) => L        | does not give one value to each
          parameter é = 1                                | unexpected character 'é'
          """)
  void badDeclarationGivesItsPlace(String line, String cause) {
    refuses(SORT + line, "more.dxt:2: ", cause);
  }

  @Test
  void newerFormat() {
    refuses("dxt 2\n" + SORT, "more.dxt:1", "newer dxter");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "-", "not ", "min(1, "})
  void deepNesting(String opening) {
    refuses("define x = " + opening.repeat(20_000) + "1", "more.dxt:1", "limit of 100");
  }

  @Test
  void endlessSum() {
    refuses("define x = " + "1 + ".repeat(20_000) + "1", "more.dxt:1", "limit of 350");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          X := A^T * B          | write A' for the adjoint
          X := A^{H} * B        | write A' for the adjoint
          X := A.T * B          | write A' for the adjoint
          X := A^-1 * B         | write inv(A) for an inverse
          X := A^(-1) * B       | write inv(A) for an inverse
          X := A^-T * B         | write inv(A)'
          X := A^2              | write a power as a product
          X := A ** 2           | write a power as a product
          X := A // the product | a comment starts with #
          // it’s a product?    | a comment starts with #
          /* a product */       | a comment starts with #
          X := A % a product    | a comment starts with #
          X := A’ * B           | write a straight quote
          X := A − B            | write a plain -
          X := A × B            | write * for a product
          X := A' B             | column 9: nothing joins 'B' to what precedes it; write *
          X := A B * C          | nothing joins 'B'
          X := 2A               | nothing joins 'A'
          X := (A + B) (A - B)  | nothing joins '('
          X := inv(A B)         | nothing joins 'B'
          X = A                 | write := for an assignment
          """)
  void otherNotationsGetAHintOnTheirOwnLine(String statement, String hint) {
    refuses("operation f(A: list[n]) {\n" + statement + "\n\n}", "more.dxt:2: ", hint);
  }

  @Test
  void tooManyInstances() {
    refuses(
        "set s = a, b, c, d, e\nsimplifier r for a, b, c, d, e, f, g in s: sort(L) => L",
        "limit of 10000");
  }

  @Test
  void fileAsEditorsSaveIt(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("f.dxt");
    String text =
        "# trié\r\n\r\ndxt 1\r\noperation\tf(L: list[n]) {\r\n\tL := sort(L); # déjà\r\n}";
    for (byte[] bytes :
        List.of(
            ("\uFEFF" + text).getBytes(StandardCharsets.UTF_8),
            text.getBytes(StandardCharsets.ISO_8859_1))) {
      Files.write(file, bytes);
      assertThat(Sorting.search(Source.read(file, "f.dxt").text(), 16).cost()).isEqualTo(256);
    }
    Files.writeString(file, text, StandardCharsets.UTF_16);
    refuses(Source.read(file, "f.dxt").text(), "save the file as UTF-8");
  }
}
