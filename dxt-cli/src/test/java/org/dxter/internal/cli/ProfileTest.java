package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.blis.Blis;
import org.dxter.internal.codegen.driver.Driver;
import org.dxter.internal.codegen.generate.Choices;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.generate.Target;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.core.search.Search;
import org.dxter.internal.elemental.Elemental;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Order(2) // Its runs of tune take minutes, and would otherwise end alone.
class ProfileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "per_solve, chol-l",
    "per_left_solve, lu",
    "per_triangle, trtrmm-l",
    "per_factor, chol-l",
    "per_panel, lu",
    "per_swap, lu",
    "per_operand, lu",
    "per_edge, chol-l",
    "per_update, chol-l",
    "per_pass, two-sided-trsm-l",
    "per_dots, trtrmm-l",
    "per_unpack, triinv-l",
    "per_column, triinv-l",
    "per_half, trtrmm-l"
  })
  void pricesOfLocalWorkReachThePrediction(String price, String seed) {
    assertThat(costWith(Map.of(price, 3.0), seed)).isGreaterThan(costWith(Map.of(), seed));
  }

  @Test
  void swapsInShortColumnsShareCacheLines() {
    // At a fixed price for each entry, a panel's swaps would grow fourfold with twice the order.
    IntToDoubleFunction swaps =
        n ->
            priced(Map.of("per_swap", 1.0)).size(n).generate("lu").cost()
                - priced(Map.of()).size(n).generate("lu").cost();
    assertThat(swaps.applyAsDouble(2048) / swaps.applyAsDouble(1024)).isBetween(7.0, 9.0);
    assertThat(swaps.applyAsDouble(65_536) / swaps.applyAsDouble(32_768)).isBetween(3.9, 4.2);
  }

  @Test
  void noDetourEscapesThePriceOfColumns() {
    assertThat(priced(Map.of("per_column", 7000.0)).generate("chol-l").code())
        .contains("A11_STAR_STAR = A11;");
  }

  @Test
  void emptyProductsPackNothing() {
    // With two blocks, each of the inverse's updates has no rows or no columns.
    assertThat(priced(Map.of("per_operand", 3.0)).size(256).generate("triinv-l").cost())
        .isEqualTo(priced(Map.of()).size(256).generate("triinv-l").cost());
  }

  @Test
  void outerProductsDoNotPayForDots() {
    assertThat(costWith(Map.of("per_dots", 3.0), "chol-l")).isEqualTo(costWith(Map.of(), "chol-l"));
  }

  @Test
  void fullProductsDoNotPayForHalves() {
    assertThat(costWith(Map.of("per_half", 3.0), "lu")).isEqualTo(costWith(Map.of(), "lu"));
  }

  @Test
  void deepProductsPayMostForTheirLargerOperand() {
    // The first price is at its default. Left-looking Cholesky's A is its large operand.
    assertThat(List.of("per_half", "per_deep_b", "per_deep_a"))
        .map(
            price ->
                priced(Map.of(price, 1.0))
                    .without("chol-var3")
                    .without("recursive-chol")
                    .generate("chol-l")
                    .cost())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(costWith(Map.of("per_deep_a", 3.0), "lu")).isEqualTo(costWith(Map.of(), "lu"));
  }

  private double costWith(Map<String, Double> prices, String seed) {
    return priced(prices).generate(seed).cost();
  }

  private Dxter priced(Map<String, Double> prices) {
    Path profile =
        Fixtures.write(folder, "p.json", new Profile("elemental", 1e-10, prices, List.of()).text());
    return Dxter.forTarget("elemental").grid(1, 2).size(1000).machine(profile);
  }

  @Test
  void rivalsGetMoreRoundsAndTheYardstick() {
    List<Generated> rivals = bestTwo(new Elemental());
    Generated best = rivals.get(0);
    assertThat(Driver.benchArguments(List.of(best), best, 0, List.of())).containsSequence("7", "0");
    assertThat(Driver.benchArguments(rivals, best, 0, List.of())).containsSequence("21", "1");
    assertThat(Driver.benchArguments(rivals, best, 1e30, List.of())).containsSequence("93", "1");
  }

  /** Timings only decide which candidate is kept, and nothing here depends on which. */
  @ParameterizedTest
  @CsvSource({"blis, --threads 2", "elemental, --grid 1x1"})
  void tunesRacesAndKeepsTheFastest(String target, String workers) {
    Path profile = folder.resolve("my machine.json");
    Tools.orSkip(
        () ->
            (target.equals("blis")
                    ? Dxter.forTarget(target).threads(2)
                    : Dxter.forTarget(target).grid(1, 1))
                .tune(profile));
    String options = " chol-l --size 200 --target=" + target + " " + workers + " --machine";
    Cli bench = Cli.run("bench --top 3 --keep --block 48" + options, profile);
    assertThat(bench.status()).as(bench.err()).isZero();
    assertThat(bench.out()).contains("dxter 3", "predicted", " instead of ", "tuned rate");
    assertThat(Cli.run("gen" + options, profile).out())
        .contains("// Measured as the fastest for real data with n = 200");
  }

  @Test
  void tuneOnTwoRanksPricesMessagesAndTriangles() {
    Path profile = folder.resolve("two.json");
    Tools.orSkip(() -> Dxter.forTarget("elemental").grid(1, 2).tune(profile));
    // A busy machine can fit any one price to zero, so only the timings are sure to be positive.
    Profile tuned = Profile.read(profile, "elemental");
    assertThat(tuned.parameters())
        .containsKeys("per_column", "per_unpack", "per_dots", "per_deep_a", "per_deep_b")
        .containsKeys("latency", "per_half", "per_word");
    assertThat(tuned.probes()).isNotEmpty().allMatch(probe -> probe.seconds() > 0);
  }

  private static List<Generated> bestTwo(Target target) {
    Generator generator = new Generator(target, Settings.DEFAULT, List.of("chol-l"));
    return new Explainer(generator, generator.seed("chol-l"), Search.Progress.SILENT).ranked(2);
  }

  /** A profile that keeps the second candidate for Cholesky. */
  private Path keeping(Target target) {
    Profile profile = new Profile(target.name(), 1e-10, Map.of(), List.of());
    Generated second = bestTwo(target).get(1);
    return Fixtures.write(
        folder, target.name() + ".json", profile.with(Choices.of(second, 96)).text());
  }

  @Test
  void keptChoiceServesItsOwnSizesInGenAndLib() throws IOException {
    Dxter dxter = Dxter.forTarget("blis").machine(keeping(new Blis()));
    Implementation kept = dxter.generate("chol-l");
    assertThat(kept.derivation())
        .isEqualTo(Dxter.forTarget("blis").explain("chol-l").ranked(2).get(1).derivation());
    assertThat(kept.seconds()).hasValue(1e-10 * kept.cost());
    assertThat(dxter.size(1999).generate("chol-l").graphsSearched()).isPositive();
    assertThat(dxter.without(kept.derivation().get(0).rule()).generate("chol-l").graphsSearched())
        .isPositive();
    int last = dxter.regenerate(folder.resolve("blis"), "chol-l").winners().get("chol-l");
    assertThat(folder.resolve("blis/src/dxter_chol_l.c"))
        .content()
        .containsOnlyOnce("return " + last + ";  // as measured");

    Dxter.forTarget("elemental")
        .machine(keeping(new Elemental()))
        .regenerate(folder.resolve("el"), "chol-l");
    assertThat(folder.resolve("el/include/dxter/chol_l.hpp"))
        .content()
        .contains("nb = Int(96)", "n >= 56569 && n <= 113137", "model.r == 40");
  }

  @Test
  void keptChoiceFromBeforeTheSafeguardsIsNamedAsOutdated() {
    Generator careless =
        new Generator(new Blis(), Settings.DEFAULT.without("careful-*"), List.of("triinv-l"));
    Generated old = careless.best(careless.seed("triinv-l"), Search.Progress.SILENT);
    Profile profile = new Profile("blis", 1e-10, Map.of(), List.of()).with(Choices.of(old, 0));
    Dxter dxter =
        Dxter.forTarget("blis").machine(Fixtures.write(folder, "old.json", profile.text()));
    assertThatThrownBy(() -> dxter.generate("triinv-l"))
        .hasMessageContaining("lacks the safeguards");
    assertThat(dxter.generate("chol-l").seconds()).isPresent();
  }

  @Test
  void workersOfTheFirstProfilesAreWords() throws IOException {
    Path typed = keeping(new Elemental());
    String words = Files.readString(typed).replace("[ 40, 40 ]", "\"a 40 x 40 grid\"");
    assertThat(words).contains("a 40 x 40 grid");
    assertThat(Profile.read(Fixtures.write(folder, "words.json", words), "elemental"))
        .isEqualTo(Profile.read(typed, "elemental"));
  }

  @Test
  void profileYieldsToFilesAndOptions() {
    Path profile =
        Fixtures.write(
            folder,
            "p.json",
            new Profile("elemental", 1e-10, Map.of("latency", 1e9, "r", 2.0), List.of()).text());
    Dxter plain = Dxter.forTarget("elemental").grid(2, 40);
    Dxter measured = Dxter.forTarget("elemental").machine(profile);
    assertThat(measured.generate("chol-l").cost())
        .isEqualTo(plain.knowledge("slow", "parameter latency = 1e9").generate("chol-l").cost());
    assertThat(
            measured
                .knowledge("usual", "parameter latency = 100_000")
                .grid(3, 3)
                .generate("chol-l")
                .cost())
        .isEqualTo(plain.grid(3, 3).generate("chol-l").cost());
  }

  @Test
  void profileAsAnEditorSavesItIsTheSame() throws IOException {
    Path clean = keeping(new Elemental());
    Path saved =
        Fixtures.write(
            folder,
            "saved.json",
            "\uFEFF" + Files.readString(clean).replace("\n", "\r\n\r\n").replace("  ", "\t"));
    assertThat(Cli.run("gen chol-l --target=elemental --machine", saved))
        .isEqualTo(Cli.run("gen chol-l --target=elemental --machine", clean));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "format" : 1      | "format" : 7               | has format 7
          "elemental"       | "blis"                     | is a profile for target blis
          "parameters" : {  | "parameters" : {"late": 1  | the profile sets late
          "parameters" : {  | "parameters" : {"r": -1    | r must be finite and not negative
          "probes" : [      | "probes" : [,              | json:6: is damaged
          [ 40, 40 ]        | "many"                     | the field choices.0.workers
          number/-1.0       | number/1.0                 | no longer holds
          call/Cholesky     | call/Nothing               | no longer holds
          """)
  void badProfileIsRefused(String from, String to, String cause) throws IOException {
    String text = Files.readString(keeping(new Elemental()));
    Path profile =
        Fixtures.write(
            folder, "bad.json", text.replace(from.replace('/', '|'), to.replace('/', '|')));
    Cli run = Cli.run("gen chol-l --target=elemental --machine", profile);
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }
}
