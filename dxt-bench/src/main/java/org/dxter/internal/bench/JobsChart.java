package org.dxter.internal.bench;

import com.google.common.xml.XmlEscapers;
import java.util.List;
import org.dxter.internal.bench.Table.Cell;

/** Draws the races of NumPy's jobs as SVG: for each, a bar for each column of their table. */
final class JobsChart {
  private static final int LEFT = 160;
  private static final int TOP = 56;
  private static final int ROW = 28;
  private static final int BAR = 11;

  /** The length of a ratio of 1, and the largest ratio that is drawn to scale. */
  private static final int UNIT = 190;

  private static final int LONGEST = 3;
  private static final List<String> COLOURS = List.of("#1f6fb2", "#9cc3e4");

  private final StringBuilder svg = new StringBuilder();

  private JobsChart() {}

  static String of(Table table) {
    JobsChart chart = new JobsChart();
    List<String> rows = table.cells().stream().map(Cell::row).distinct().toList();
    List<String> columns = table.cells().stream().map(Cell::column).distinct().toList();
    int height = TOP + rows.size() * ROW + 4;
    chart.text(10, 20, "start", "How many times as fast NumPy and SciPy run with dxter preloaded");
    for (int at = 0; at < columns.size(); at++) {
      chart.bar(LEFT + at * UNIT, 31, BAR, at);
      chart.text(LEFT + at * UNIT + BAR + 5, 41, "start", columns.get(at));
    }
    for (Cell cell : table.cells()) {
      int column = columns.indexOf(cell.column());
      int y = TOP + rows.indexOf(cell.row()) * ROW + column * (BAR + 1);
      int length = (int) Math.round(UNIT * Math.min(LONGEST, cell.ratio()));
      if (column == 0) {
        chart.text(LEFT - 8, y + BAR + 4, "end", cell.row());
      }
      chart.bar(LEFT, y, length, column);
      chart.text(
          LEFT + Math.max(length, UNIT) + 5,
          y + BAR - 1,
          "start",
          Table.rounded(cell.ratio()) + "×");
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="800" height="%1$s" font-family="sans-serif" font-size="12">
    <rect width="800" height="%1$s" fill="white"/>
    %2$s<path d="M%3$s %4$sV%1$s" stroke="black" stroke-dasharray="3"/>
    </svg>
    """
        .formatted(height, chart.svg, LEFT + UNIT, TOP - 4);
  }

  private void bar(int x, int y, int length, int column) {
    svg.append(
        "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"/>\n"
            .formatted(x, y, length, BAR, COLOURS.get(column)));
  }

  private void text(int x, int y, String anchor, String text) {
    svg.append(
        "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n"
            .formatted(x, y, anchor, XmlEscapers.xmlContentEscaper().escape(text)));
  }
}
