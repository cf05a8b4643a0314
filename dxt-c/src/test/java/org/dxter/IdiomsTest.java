package org.dxter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdiomsTest {
  private static final Path SAMPLES = Scratch.RESOURCES.resolve("idioms/samples.c");

  @TempDir Path folder;

  @Test
  void eachLineIsWhatItsCommentSays() {
    List<Occurrence> found = Idioms.standard().find(List.of(SAMPLES));
    List<String> lines = Fixtures.read(SAMPLES).lines().toList();
    for (int number = 1; number <= lines.size(); number++) {
      int line = number;
      String[] parts = lines.get(number - 1).split("// => ");
      assertThat(found.stream().filter(each -> each.line() == line).map(Occurrence::idiom))
          .as(parts[0])
          .containsExactlyInAnyOrder(parts.length == 1 ? new String[0] : parts[1].split(" "));
    }
    assertThat(found).map(Occurrence::function).contains("plain", "on_the_heap");
  }

  @Test
  void annotationOnlyAddsCommentsAndOnlyOnce() {
    Path once = folder.resolve("once.c");
    Idioms.standard().annotate(SAMPLES).write(once);
    String text = Fixtures.read(once);
    assertThat(text)
        .contains(
            "a[i] = b[at[i]]; /* dxter: stream, gather */", "/* dxter: stream, gather */ if (b[at");
    assertThat(text.replaceAll("/\\* dxter: [^*]*\\*/ (?=if)| /\\* dxter: [^*]*\\*/(?! if)", ""))
        .isEqualTo(Fixtures.read(SAMPLES));
    assertThat(Idioms.standard().annotate(once).text()).isEqualTo(text);
  }

  @Test
  void idiomsOfYourOwnAreText() {
    Path source =
        Fixtures.write(
            folder,
            "in.c",
            """
            void f(int n, double a, double *x, double *y, int *bin, int *count) {
              for (int i = 0; i < n; i++) {
                y[i] += x[i] * a;
                y[i] += x[i] * y[i + 1];
                count[bin[i]]++;
                count[bin[i]] = count[i] + 1;
              }
            }
            """);
    Path patterns =
        Fixtures.write(
            folder,
            "mine.dxt",
            "\ufeffidiom axpy: Y[i] := Y[i] + a * X[i]\r\n"
                + "idiom histogram: H[B[i]] := H[B[i]] + _\r\n");
    assertThat(Idioms.standard().knowledge(patterns).find(List.of(source)))
        .filteredOn(each -> each.idiom().matches("axpy|histogram"))
        .map(each -> each.line() + " " + each.idiom())
        .containsExactly("3 axpy", "5 histogram");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "idiom x: A := _              | needs a subscript",
        "idiom x: a[i] := _           | with a capital",
        "idiom x: A[2 * i] := _       | a subscript is",
        "idiom x: A[i] + 1 := _       | before :=",
        "idiom x: A[i] = _            | syntax error",
        "parameter x = 1              | is no idiom"
      })
  void badPatternsAreRefused(String text, String message) {
    Path patterns = Fixtures.write(folder, "mine.dxt", "\n" + text);
    assertThatThrownBy(() -> Idioms.standard().knowledge(patterns).find(List.of(SAMPLES)))
        .isInstanceOf(DxterException.class)
        .hasMessageContainingAll("mine.dxt:2: ", message);
  }

  @Test
  void coverageRanksByShareOfExecution() {
    Path source =
        Fixtures.write(
            folder,
            "hot.c",
            """
            double x[900];
            int at[900];
            int main(void) {
              for (int i = 0; i < 10; i++)
                at[i] = i;
              for (int i = 0; i < 900; i++)
                x[at[i]] = 1;
              return 0;
            }
            """);
    Scratch.shell(folder, "cc --coverage hot.c -o hot; ./hot; gcov -b -a hot.c");
    List<Occurrence> found = Idioms.standard().coverage(List.of(folder)).find(List.of(source));
    assertThat(found)
        .map(each -> each.idiom() + " " + each.executions())
        .containsExactly("stream 900", "scatter 900", "stream 10");
    assertThat(found.get(0).share()).isBetween(0.49, 0.5);
    assertThatThrownBy(() -> Idioms.standard().coverage(List.of(folder)).find(List.of(SAMPLES)))
        .hasMessageContaining("for none of these files");
    assertThatThrownBy(
            () ->
                Idioms.standard()
                    .coverage(List.of(folder.resolve("hot.gcda")))
                    .find(List.of(source)))
        .hasMessageContaining("hot.gcda:1: ");
  }
}
