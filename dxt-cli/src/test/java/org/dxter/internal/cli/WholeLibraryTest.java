package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.SeedInfo;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole distributed library, on real MPI ranks. */
@Isolated("ranks spin while they wait for one that another test keeps from its core")
class WholeLibraryTest {
  @TempDir static Path folder;

  @TempDir Path scratch;

  @BeforeAll
  static void build() {
    Tools.requireMpi();
    Cli lib = Cli.run("lib --target=elemental -o", folder);
    assertThat(lib.status()).as(lib.err()).isZero();
    assertThat(lib.err())
        .contains(
            Dxter.forTarget("elemental").seeds().size() - Fixtures.PROGRAMS.size() + " routines");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Tools.build(toolchain, folder, folder.resolve("build"));
    }
  }

  @Test
  void everyWinnerOfEverySeedIsRightAndSendsWhatTheModelSays() {
    Toolchain.Run run;
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      run = Tools.ctest(toolchain, folder.resolve("build"));
    }
    assertThat(run.output().lines().filter(line -> line.contains("\tfail\t"))).isEmpty();
    assertThat(run.status()).as(run.errors()).isZero();
    assertThat(run.output()).contains("chol-l: the result starts with 2\n");
    for (SeedInfo seed : Fixtures.librarySeeds("elemental")) {
      for (String grid : List.of("1x2", "2x2", "2x3")) {
        assertThat(run.output()).contains("\t" + seed.name() + "\tgrid " + grid + "\tpass\t");
      }
      for (String grid : List.of("2x3", "3x3")) {
        assertThat(run.output())
            .containsPattern("\t" + seed.name() + " shape 1\tgrid " + grid + "\tpass\t\\d+ words");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(chars = {'s', 'd', 'c', 'z'})
  void scalapacksOwnTestersPass(char type) {
    new StandIn(folder, scratch).requireTesters(type, "serve");
  }

  @Test
  void theyPassOnCopiesInElementalsLayoutToo() {
    new StandIn(folder, scratch).requireTesters('d', "convert");
  }

  @Test
  void standInLeavesWhatScalapackLeavesOnAnyGrid() {
    StandIn standIn = new StandIn(folder, scratch);
    standIn.compile(StandIn.SAMPLES.resolve("conventions.cpp"), "-rdynamic");
    Toolchain.Run run = standIn.run(5, "serve", "./main \"$1\"");
    assertThat(run.output()).isEqualTo("passed\n");
    StandIn.requireServed(
        run, "pd", "posv potri trtri lauum sygst gesv getrf getrs geqrf ormqr tran");
    StandIn.requireServed(run, "pz", "hegst unmqr tranu tranc");
  }

  @Test
  void raceComparesResults() {
    StandIn standIn = new StandIn(folder, scratch);
    standIn.compile(Fixtures.CHECKOUT.resolve("dxt-bench/src/main/cpp/scalapack_race.cpp"), "");
    Toolchain.Run run = standIn.run(2, "serve", "./main \"$1\" 2 16 potrf-u:90 ormqr-lt:70x30x20");
    assertThat(run.output())
        .containsPattern("potrf-u:90( +[0-9.]+){3}\n")
        .contains("geometric mean");
    StandIn.requireServed(run, "pd", "potrf ormqr");
  }

  @Test
  void linkedProgramIsServedWhereThatPaysAndFitsAndHasItsOwnSeed() {
    Path own = scratch.resolve("own");
    Dxter.forTarget("elemental").regenerate(own, "chol-*", "kalman-update");
    try (Toolchain toolchain = new Toolchain(System.getenv())) {
      Tools.build(toolchain, own, own.resolve("build"), "-DDXTER_BUILD_TESTS=OFF");
    }
    StandIn standIn = new StandIn(own, scratch);
    standIn.compile(
        StandIn.SAMPLES.resolve("program.cpp"),
        "-Iown/include -Lown/build -Wl,-rpath,own/build -ldxtscalapack");
    Toolchain.Run run = standIn.run(2, "", "./main");
    assertThat(run.output()).isEqualTo("passed\n");
    List<String> calls = run.errors().lines().filter(line -> line.contains(" pdpotrf_ ")).toList();
    assertThat(calls)
        .hasSize(3)
        .startsWith("dxter: pdpotrf_ passed on", "dxter: pdpotrf_ passed on");
    assertThat(StandIn.bounds(calls.get(2)))
        .singleElement()
        .matches(bytes -> bytes <= 3000 * 3000 * 8 / 2);
  }
}
