package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Explanation;
import org.dxter.Implementation;
import org.dxter.RunnerUp;
import org.dxter.StepCost;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplainTest {
  /** Uses the page as a reader would, and leaves what it saw in the title. */
  private static final String READER =
      """
      <script>
      const seen = [];
      const shown = () => document.querySelector("#frames section:not([hidden])");
      let smallest = Infinity, spills = 0, lit = 0;
      for (let more = true; more; document.getElementById("next").click()) {
        seen.push(shown().querySelector("b").textContent + ":" + shown().querySelectorAll("g.made").length);
        for (const text of shown().querySelectorAll("text")) {
          const box = text.getBoundingClientRect();
          smallest = Math.min(smallest, 12 * text.getScreenCTM().a);
          spills += box.right > text.parentNode.querySelector("rect").getBoundingClientRect().right;
        }
        lit += document.querySelector("#code .lit") !== null;
        more = !document.getElementById("next").disabled;
      }
      document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      document.title = [seen.join(";"), `spills ${spills}`, `readable ${smallest >= 9.5}`, `lit ${lit > 3}`,
        `at ${document.getElementById("position").value}`, `fetched ${performance.getEntriesByType("resource").length}`,
        `clusters ${new Set([...document.querySelectorAll(".stairs circle")].map((c) => c.className.baseVal)).size}`,
        `injected ${document.querySelectorAll("script").length - 2}`].join("|");
      </script>
      """;

  @TempDir Path folder;

  private String read(Explanation explanation) throws IOException {
    Path page = folder.resolve("it's a \"page\".html");
    explanation.writeHtml(page);
    assertThat(page).content().doesNotContain("http:", "https:", "src=", "href=");
    Files.writeString(page, Files.readString(page).replace("</body>", READER + "</body>"));
    List<String> arguments =
        List.of(
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--window-size=1440,900",
            "--user-data-dir=profile",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--dump-dom",
            "" + page.toUri());
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      String dom = Tools.orSkip(() -> toolchain.run(Tools.CHROMIUM, arguments, Map.of())).output();
      return dom.substring(dom.indexOf("<title>"), dom.indexOf("</title>"));
    }
  }

  @Test
  void pageStepsThroughTwoSidedTrmmInABrowser() throws IOException {
    assertThat(read(Dxter.forTarget("elemental").explain("two-sided-trmm-l")))
        .contains("start:0;two-sided-trmm-var4 by nb:1;start:0;", "gemmt2-stationary-c:5;")
        .endsWith("spills 0|readable true|lit true|at 11 / 12|fetched 0|clusters 5|injected 0");
  }

  @Test
  void usersTextStaysText() throws IOException {
    String text =
        """
        primitive Odd(A: hermitian[n, n] [*,*] plain) means A := chol(A) cost 0
          code "/* </pre><script>alert(1)</script> {{seed}} & */ Cholesky($uplo(A), $A);"
        refinement script-*: A := chol(A) @distributed when home(A) => A := Odd(A[*,*])[MC,MR]
        operation int-*(int: scalar, NULL: hermitian[n, n]) { NULL := int * NULL; NULL := chol(NULL) }
        """;
    Explanation explanation =
        Dxter.forTarget("elemental").knowledge("*/ \"odd\".dxt", text).explain("int-*");
    assertThat(read(explanation)).contains("script-*").endsWith("injected 0");
    explanation.writeDot(folder.resolve("graph.dot"));
    assertThat(folder.resolve("graph.dot"))
        .content()
        .startsWith("digraph \"int-*\" {")
        .contains("subgraph cluster_", "Odd\\n");
  }

  @ParameterizedTest
  @CsvSource({"elemental, kalman-update", "blis, chol-l"})
  void stepsAddUpToTheCost(String target, String seed) {
    Explanation explanation = Dxter.forTarget(target).explain(seed);
    List<StepCost> outermost =
        explanation.costs().stream().filter(step -> step.depth() == 0).toList();
    double cost = explanation.winner().cost();
    assertThat(explanation.winner().code())
        .isEqualTo(Dxter.forTarget(target).generate(seed).code());
    assertThat(outermost.stream().mapToDouble(StepCost::total).sum())
        .isCloseTo(cost, within(1e-5 * cost));
    assertThat(outermost)
        .anyMatch(step -> step.computation() > 0 && step.communication() > 0 && step.copying() > 0);
  }

  @Test
  void communicationIsWhatAFreeNetworkWouldSave() {
    Dxter dxter = Dxter.forTarget("elemental").without("transposing-*");
    Implementation free =
        dxter
            .knowledge(
                "free", "parameter latency = 0 parameter per_word = 0 define step(D, message) = 1")
            .generate("gemm-nn");
    List<StepCost> steps =
        dxter.knowledge("plain", "define step(D, message) = 1").explain("gemm-nn").costs();
    double rest =
        steps.stream()
            .filter(step -> step.depth() == 0)
            .mapToDouble(step -> step.computation() + step.copying())
            .sum();
    assertThat(rest).isCloseTo(free.cost(), within(1e-3 * rest));
  }

  @Test
  void runnerUpIsWhatTheSearchFindsWithoutTheWinnersRule() {
    Dxter dxter = Dxter.forTarget("elemental");
    Explanation explanation = dxter.explain("chol-l");
    double without = dxter.without("chol-var3").generate("chol-l").cost();
    assertThat(explanation.runnersUp())
        .isSortedAccordingTo(Comparator.comparing(RunnerUp::cost))
        .filteredOn(each -> each.lost().contains("chol-var3"))
        .first()
        .matches(each -> Math.abs(each.cost() / without - 1) < 1e-9)
        .matches(
            each ->
                each.decision()
                    .equals("chol-var2 by nb instead of chol-var3 by nb for A := chol(A)"));
    assertThat(explanation.ranked(6))
        .hasSize(6)
        .allMatch(each -> each.verify().passed())
        .extracting(Implementation::code)
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chol-l --target=elemental --why chol-var2                 | applies, and lost
          chol-l --target=elemental --why chol-var3                 | is in the winner
          chol-l --target=elemental --why lu-var5                   | rewrites lu, which the winner never has
          chol-l --target=elemental --why trsm-var1                 | this is at layer distributed, and the rule is used at scalars, abstract
          chol-l --target=blis --why trsm-var1                      | already within its block size
          gemm-tn --target=blis --why unpacked                      | the condition 'A is plain' does not hold
          spd-inv-l --target=elemental --why fuse                   | without fuse: +
          eigen-reduction --target=elemental --without *-var2,*-var3,two-*-var1,recursive-* --why fuse | before the first
          """)
  void saysWhy(String line, String reason) {
    Cli run = Cli.run("explain " + line);
    assertThat(run.out()).as(run.err()).contains(reason);
  }

  @Test
  void ruleThatLostStandsBesideTheWinner() {
    assertThat(Cli.run("explain chol-l --target=elemental --why chol-var2").out())
        .containsSubsequence(
            "applies, and lost",
            "The winner",
            "The best with chol-var2",
            "100.00",
            "Code",
            "chol-var3",
            "chol-var2");
  }

  @Test
  void reportHasItsFourParts() {
    assertThat(Cli.run("explain trmm-rln --target=elemental").out())
        .startsWith("Mapping of trmm-rln, with")
        .containsSubsequence(
            "trmm_right",
            "gemm-stationary-c:  B0 := B0 + alpha * B1 * L10",
            "compute",
            "gather:  B1 as [MC,*]",
            "trmm-var2 by nb instead of trmm-var1");
    assertThat(Cli.run("explain trmm-rln --target=elemental --json").out())
        .contains("\"communication\"", "\"runnersUp\"");
  }
}
