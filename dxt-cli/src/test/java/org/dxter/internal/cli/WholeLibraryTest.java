package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.SeedInfo;
import org.dxter.internal.codegen.files.Toolchain;
import org.dxter.testing.Fixtures;
import org.dxter.testing.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The whole distributed library, on real MPI ranks. */
@Isolated("ranks spin while they wait for one that another test keeps from its core")
class WholeLibraryTest {
  @TempDir Path folder;

  @Test
  void everyWinnerOfEverySeedIsRightAndSendsWhatTheModelSays() {
    Cli lib = Cli.run("lib --target=elemental -o", folder);
    assertThat(lib.status()).as(lib.err()).isZero();
    assertThat(lib.err())
        .contains(
            Dxter.forTarget("elemental").seeds().size() - Fixtures.PROGRAMS.size() + " routines");
    Toolchain.Run run = Tools.buildAndTest(folder);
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
}
