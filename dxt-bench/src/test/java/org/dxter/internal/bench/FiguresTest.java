package org.dxter.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.Race;
import org.dxter.internal.bench.Table.Cell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FiguresTest {
  private static final Path DOCS = Path.of("../docs");

  @TempDir Path folder;

  @Test
  void theDocsShowTheRacesThatAreKept() throws IOException {
    Figures figures = new Figures(DOCS);
    assertThat(DOCS.resolve("performance.md")).hasContent(figures.page());
    figures.chart(folder.resolve("race.svg"));
    assertThat(DOCS.resolve("race.svg")).hasSameTextualContentAs(folder.resolve("race.svg"));
    assertThat(DOCS.resolve("jobs.svg")).hasContent(figures.jobsChart());
  }

  @Test
  void aTableGivesTheRatioToTheFastestPeer() throws IOException {
    Files.createDirectory(folder.resolve("figures"));
    Files.writeString(
        folder.resolve("performance.md"),
        "Text\n<!-- figures/some.json -->\nstale\n<!-- end -->\n");
    Figures figures = new Figures(folder);
    figures.keep(
        "some",
        Stream.of(cell("a", "1", 2, true), cell("a", "2", 1, true), cell("b", "1", 0.5, true)));
    assertThat(figures.page())
        .isEqualTo(
            """
            Text
            <!-- figures/some.json -->
            |  | 1 | 2 |
            |---|---|---|
            | a | 2.00 | 1.00 |
            | b | 0.50 |  |
            | Geometric mean | **1.00** | **1.00** |

            The geometric mean of these 3 races is 1.00×, and the least ratio is 0.50×.
            <!-- end -->
            """);
    assertThat(folder.resolve("figures/some.json"))
        .content()
        .contains("fast.so")
        .doesNotContain("/opt");
    assertThatThrownBy(() -> figures.keep("some", Stream.of(cell("a", "1", 2, false))))
        .hasMessageContaining("a result is wrong");
  }

  private static Cell cell(String row, String column, double ratio, boolean right) {
    List<Race.Entry> entries =
        List.of(
            new Race.Entry("dxter", "", 1, 1, 1, right, null),
            new Race.Entry("slow", "", 9, 1, 9, true, null),
            new Race.Entry("/opt/fast.so", "", ratio, 1, ratio, true, null));
    return new Cell(row, column, new Race("seed", 'd', Map.of(), entries, List.of(), null));
  }
}
