package org.dxter.internal.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.Race;
import org.jspecify.annotations.Nullable;

/**
 * The races behind one table of the docs.
 *
 * @param cap the most that a ratio counts in a mean, in a table whose columns show the same races
 */
record Table(List<Cell> cells, @Nullable Double cap) {
  record Cell(String row, String column, Race race) {
    double ratio() {
      return race.fastestPeer().orElseThrow().ratio();
    }
  }

  String markdown() {
    List<String> columns = distinct(Cell::column);
    List<String> lines = new ArrayList<>();
    lines.add(line("", columns.stream()));
    lines.add("|" + "---|".repeat(columns.size() + 1));
    for (String row : distinct(Cell::row)) {
      lines.add(
          line(
              row,
              columns.stream()
                  .map(
                      column ->
                          mean(cell -> cell.row.equals(row) && cell.column.equals(column), null))));
    }
    if (columns.size() > 1) {
      lines.add(
          line(
              "Geometric mean",
              columns.stream()
                  .map(column -> "**" + mean(cell -> cell.column.equals(column), cap) + "**")));
    }
    lines.add("");
    lines.add(
        cap != null
            ? "In a mean, no ratio counts as more than %s.".formatted(rounded(cap))
            : "The geometric mean of these %s races is %s×, and the least ratio is %s×."
                .formatted(
                    cells.size(),
                    mean(cell -> true, null),
                    rounded(cells.stream().mapToDouble(Cell::ratio).min().orElseThrow())));
    return String.join("\n", lines);
  }

  private List<String> distinct(Function<Cell, String> label) {
    return cells.stream().map(label).distinct().toList();
  }

  private String mean(Predicate<Cell> wanted, @Nullable Double most) {
    return cells.stream()
        .filter(wanted)
        .mapToDouble(cell -> Math.log(most == null ? cell.ratio() : Math.min(most, cell.ratio())))
        .average()
        .stream()
        .mapToObj(logarithm -> rounded(Math.exp(logarithm)))
        .collect(joining());
  }

  static String rounded(double ratio) {
    return String.format(Locale.ROOT, "%.2f", ratio);
  }

  private static String line(String head, Stream<String> entries) {
    return Stream.concat(Stream.of(head), entries).collect(joining(" | ", "| ", " |"));
  }
}
