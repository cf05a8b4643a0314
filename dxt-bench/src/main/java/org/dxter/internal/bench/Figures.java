package org.dxter.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.Race;
import org.dxter.internal.bench.Table.Cell;

/** Keeps the races of the docs as JSON, and writes their tables and their charts from it. */
public final class Figures {
  private static final String USAGE =
      "usage: Figures DOCS [TABLE,... LIBRARY PEER...]\nWith tables named, it races those first.";
  private static final Pattern TABLE =
      Pattern.compile("<!-- figures/(\\w+)[.]json -->\n.*?<!-- end -->", Pattern.DOTALL);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path docs;

  Figures(Path docs) {
    this.docs = docs;
  }

  public static void main(String[] arguments) throws IOException {
    if (arguments.length == 0 || arguments.length == 2) {
      System.err.println(USAGE);
      System.exit(2);
    }
    Figures figures = new Figures(Path.of(arguments[0]));
    if (arguments.length > 1) {
      Plan plan = new Plan(Path.of(arguments[2]), List.of(arguments).subList(3, arguments.length));
      for (String name : Splitter.on(',').split(arguments[1])) {
        figures.keep(name, plan.race(name));
      }
    }
    Files.writeString(figures.docs.resolve("performance.md"), figures.page());
    figures.chart(figures.docs.resolve("race.svg"));
    Files.writeString(figures.docs.resolve("jobs.svg"), figures.jobsChart());
  }

  /** One race to a line, with each peer named by its file alone. */
  void keep(String name, Stream<Cell> cells) throws IOException {
    Files.writeString(
        file(name),
        cells
            .map(cell -> new Cell(cell.row(), cell.column(), publishable(cell.race())))
            .map(cell -> JSON.valueToTree(cell).toString())
            .collect(Collectors.joining(",\n", "{\"cells\": [\n", "\n]}\n")));
  }

  private static Race publishable(Race race) {
    if (!race.entries().stream().allMatch(Race.Entry::right)) {
      throw new IllegalStateException("a result is wrong: " + race);
    }
    List<Race.Entry> entries =
        race.entries().stream()
            .map(
                each ->
                    new Race.Entry(
                        Path.of(each.name()).getFileName().toString(),
                        each.setting(),
                        each.seconds(),
                        each.gflops(),
                        each.ratio(),
                        each.right(),
                        each.predicted()))
            .toList();
    return new Race(race.seed(), race.type(), race.sizes(), entries, List.of(), race.pace());
  }

  /** The page on performance, with each marked table written anew. */
  String page() throws IOException {
    return TABLE
        .matcher(Files.readString(docs.resolve("performance.md")))
        .replaceAll(
            mark ->
                Matcher.quoteReplacement(
                    "<!-- figures/%s.json -->\n%s\n<!-- end -->"
                        .formatted(mark.group(1), markdown(mark.group(1)))));
  }

  void chart(Path svg) {
    Race.writeChart(
        Stream.of("blas3", "lapack")
            .flatMap(name -> table(name).cells().stream())
            .filter(cell -> cell.column().equals("2000, 2"))
            .map(Cell::race)
            .toList(),
        svg);
  }

  String jobsChart() {
    return JobsChart.of(table("jobs"));
  }

  private String markdown(String name) {
    return name.equals(Simulation.NAME)
        ? read(name, Simulation.class).markdown()
        : table(name).markdown();
  }

  private Table table(String name) {
    return read(name, Table.class);
  }

  private <T> T read(String name, Class<T> form) {
    try {
      return JSON.readValue(file(name).toFile(), form);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path file(String name) {
    return docs.resolve("figures").resolve(name + ".json");
  }
}
