package org.dxter.internal.blis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.internal.codegen.generate.Choices;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.codegen.generate.Generator;
import org.dxter.internal.codegen.generate.Routine;
import org.dxter.internal.codegen.generate.Settings;
import org.dxter.internal.codegen.store.Profile;
import org.dxter.internal.codegen.store.SearchCache;
import org.dxter.internal.core.search.Search;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which winner the calls of a compiled library run. */
class DispatchTest {
  private static final Blis BLIS = new Blis();
  private static final List<String> SEEDS = List.of("chol-l");
  private static final Toolchain TOOLCHAIN = new Toolchain(System.getenv());

  private static Routine routine;

  /**
   * The profile keeps two poor algorithms at order 800, which no call would take for their cost.
   */
  @BeforeAll
  static void build() {
    Tools.requireCompiler();
    Settings poor = Settings.DEFAULT.size("n", 800).without("look-ahead-*");
    poor = poor.without("chol-var2").without("chol-var3");
    Profile profile =
        new Profile("blis", 1e-10, Map.of(), List.of())
            .with(Choices.of(best(poor.parameter("threads", 2)), 0))
            .with(Choices.of(best(poor.parameter("threads", 1).type('z')), 0));
    routine =
        Routine.all(
                BLIS,
                Settings.DEFAULT.profile(profile),
                SEEDS,
                SearchCache.empty(""),
                Search.Progress.SILENT)
            .get(0);
    Map<String, String> files =
        Project.of(List.of(routine), List.of(Microkernels.running(TOOLCHAIN)));
    TOOLCHAIN.write(files);
    TOOLCHAIN.write(Bundle.files("programs", "which_winner.c"));
    String flags = "-Werror -Iinclude -Iruntime ";
    TOOLCHAIN.compile(
        Toolchain.Tool.CC, "-c -finstrument-functions " + flags + "src/dxter_chol_l.c");
    List<String> runtime =
        files.keySet().stream().filter(n -> n.matches("(runtime/|src/dxt_).*c")).toList();
    runtime.forEach(
        name ->
            TOOLCHAIN.compile(
                Toolchain.Tool.CC, "-c -O1 -Iruntime " + name + " -o " + name + ".o"));
    TOOLCHAIN.compile(
        Toolchain.Tool.CC,
        flags
            + runtime.stream().map(name -> name + ".o ").collect(joining())
            + "which_winner.c dxter_chol_l.o -rdynamic -o which -lm -pthread -ldl");
  }

  @AfterAll
  static void clean() {
    TOOLCHAIN.close();
  }

  private static Generated best(Settings settings) {
    return new Generator(BLIS, settings, SEEDS).generateAll(Search.Progress.SILENT).get(0);
  }

  private static Generated run(char type, long n, int threads) {
    Toolchain.Run run =
        TOOLCHAIN.run("which", List.of("" + "sdcz".indexOf(type), "" + n, "" + threads), Map.of());
    assertThat(run.status()).as(run.errors()).isZero();
    return routine.winners().get(Integer.parseInt(run.output().strip()) - 1);
  }

  /** A real call of order 240 takes at most two threads, and is priced on four if it has one. */
  @ParameterizedTest
  @CsvSource({
    "d, 72, 4, 1",
    "d, 240, 1, 4",
    "s, 240, 4, 2",
    "z, 240, 1, 1",
    "z, 240, 2, 2",
    "c, 240, 4, 4",
    "d, 800, 1, 1",
    "d, 800, 4, 4",
    "z, 800, 2, 2"
  })
  void callRunsWhatCostsLeastForItsTypeAndTeam(char type, long n, int limit, int team) {
    assertCheapest(run(type, n, limit), n, Settings.DEFAULT.type(type).parameter("threads", team));
  }

  private static void assertCheapest(Generated ran, long n, Settings settings) {
    Generator machine = new Generator(BLIS, settings, SEEDS);
    Map<String, Long> sizes = Map.of("n", n);
    assertThat(routine.winners())
        .allMatch(other -> machine.cost(ran, sizes) <= 1.002 * machine.cost(other, sizes));
  }

  @Test
  void oneThreadRunsAnotherWinnerThanATeam() {
    assertThat(run('d', 800, 1)).isNotSameAs(run('d', 800, 4));
  }

  @ParameterizedTest
  @CsvSource({
    "d, 800, 2, true", "s, 500, 2, true", "z, 800, 1, true", "c, 500, 1, true",
    "d, 800, 1, false", "d, 800, 4, false", "z, 800, 2, false", "d, 400, 2, false"
  })
  void keptChoiceServesItsOwnSizesTypeAndTeam(char type, long n, int threads, boolean kept) {
    Generated ran = run(type, n, threads);
    assertThat(ran.choice().map(Profile.Choice::complex))
        .isEqualTo(Optional.of(type == 'c' || type == 'z').filter(complex -> kept));
  }

  @Test
  void genAndTheLibraryBothLeaveSmallComplexOperandsUnpacked() {
    Generated small = best(Settings.DEFAULT.type('z').parameter("threads", 1).size("n", 72));
    assertThat(BLIS.print(small)).contains("dxt_unpacked_kernel");
    Generator machine = new Generator(BLIS, small.settings(), SEEDS);
    assertThat(routine.winners())
        .anyMatch(each -> machine.cost(each, small.sizes()) <= 1.03 * small.result().best().cost());
  }
}
