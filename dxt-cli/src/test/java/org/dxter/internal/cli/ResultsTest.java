package org.dxter.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.Implementation;
import org.dxter.Verdict;
import org.dxter.testing.Fixtures;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultsTest {
  @ParameterizedTest
  @CsvSource({"elemental, hpp, *", "blis, c, *"})
  void filesAreWhatTheSearchFindsTodayAndVerify(String target, String extension, String seeds) {
    Path folder = Fixtures.CHECKOUT.resolve("results/" + target);
    List<Implementation> winners = Dxter.forTarget(target).generateAll(seeds.split(" "));
    for (Implementation winner : winners) {
      assertThat(folder.resolve(winner.name() + "." + extension))
          .as("stale; run results/refresh")
          .hasContent(winner.code());
    }
    assertThat(folder.toFile().list()).hasSameSizeAs(winners);
    assertThat(winners.parallelStream().map(Implementation::verify)).allMatch(Verdict::passed);
  }
}
