package org.dxter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deep C is handled, or refused at a limit. */
class NestingTest {
  @TempDir Path folder;

  private static String repeated(int count, String format) {
    return IntStream.range(0, count).mapToObj(i -> format.formatted(i, i + 1)).collect(joining());
  }

  /** On a stack so small that any recursion on it would overflow. */
  private String run(String command, String text) throws InterruptedException, ExecutionException {
    Path source = Fixtures.write(folder, "deep.c", text);
    List<Path> files = List.of(source);
    FutureTask<String> task =
        new FutureTask<>(
            () ->
                switch (command) {
                  case "lift" -> Report.of(source, Lifts.CBLAS.lift(source)).text();
                  case "analyze" -> Analyzer.create().analyze(files).get(0).annotated().text();
                  case "idioms" -> Idioms.standard().annotate(source).text();
                  case "parallelize" ->
                      Report.of(Parallelizer.create().parallelize(files).get(0)).text();
                  default -> Report.of(Offloader.forTarget("opencl").offload(files).get(0)).text();
                });
    new Thread(null, task, "shallow", 1 << 18).start();
    return task.get();
  }

  private void requireRefusal(String command, String text, String... words) {
    assertThatThrownBy(() -> run(command, text))
        .cause()
        .isInstanceOf(DxterException.class)
        .hasMessageContainingAll(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"lift", "analyze", "idioms", "parallelize", "offload"})
  void chainsOfBranchesBlocksAndCallsAreHandled(String command) throws Exception {
    String text =
        "void g0(double *x) { *x *= 2; }\n"
            + repeated(200, "void g%2$d(double *x) { g%1$d(x); }\n")
            + "void h(double k) {\n"
            + repeated(300, "if (k == %d) ;\nelse ")
            + ";}\nvoid f(int n, double *x) {\nfor (int i = 0; i < n; i++) "
            + "{".repeat(1500)
            + "g200(x + i);"
            + "}".repeat(1501);
    assertThat(run(command, text).contains("f: parallel")).isEqualTo(command.equals("parallelize"));
  }

  @Test
  void whatIsDeeperIsRefusedWithItsPlace() {
    String head = "int f(int k) {\n";
    requireRefusal(
        "lift",
        head + repeated(3000, "if (k == %d) k++;\nelse ") + "; }",
        "deep.c:2001:",
        "statements",
        "limit of 2000");
    requireRefusal(
        "analyze", head + "while (k)\n".repeat(50) + "; }", "deep.c:42:", "loops", "limit of 40");
    requireRefusal(
        "idioms",
        head + "return " + "(".repeat(99999) + "k;",
        "deep.c:2:",
        "brackets",
        "limit of 1000");
    requireRefusal(
        "parallelize",
        head + "return k" + " + 1".repeat(21000) + "; }",
        "deep.c:2:",
        "expression",
        "limit of 20000");
  }
}
