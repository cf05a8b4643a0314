package org.dxter.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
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
  private Cli run(String command, String text) throws InterruptedException, ExecutionException {
    Path source = Cli.write(folder, "deep.c", text);
    FutureTask<Cli> task = new FutureTask<>(() -> Cli.run(command, source));
    new Thread(null, task, "shallow", 1 << 18).start();
    return task.get();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lift", "analyze", "idioms", "parallelize", "offload --target=opencl"})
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
    Cli run = run(command, text);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err().contains("f: parallel")).isEqualTo(command.equals("parallelize"));
  }

  @Test
  void whatIsDeeperIsRefusedWithItsPlace() throws Exception {
    String head = "int f(int k) {\n";
    assertThat(run("lift", head + repeated(3000, "if (k == %d) k++;\nelse ") + "; }").err())
        .contains("deep.c:2001:", "statements", "limit of 2000");
    assertThat(run("analyze", head + "while (k)\n".repeat(50) + "; }").err())
        .contains("deep.c:42:", "loops", "limit of 40");
    assertThat(run("idioms", head + "return " + "(".repeat(99999) + "k;").err())
        .contains("deep.c:2:", "brackets", "limit of 1000");
    assertThat(run("parallelize", head + "return k" + " + 1".repeat(21000) + "; }").err())
        .contains("deep.c:2:", "expression", "limit of 20000");
  }
}
