package org.dxter;

import static java.util.stream.Collectors.joining;

import com.google.common.xml.XmlEscapers;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.dxter.internal.core.syntax.Diagnostic;

/** Draws races as SVG: for each, one bar for dxter and one for its fastest peer. */
final class Chart {
  private static final int LEFT = 150;
  private static final int BARS = 430;
  private static final int TOP = 40;
  private static final int ROW = 34;

  private final StringBuilder svg = new StringBuilder();
  private final double fastest;

  private Chart(double fastest) {
    this.fastest = fastest;
  }

  static String of(List<Race> races) {
    if (races.isEmpty()) {
      throw new Diagnostic("a chart needs a race");
    }
    Chart chart =
        new Chart(
            races.stream()
                .flatMap(race -> race.entries().stream())
                .mapToDouble(Race.Entry::gflops)
                .max()
                .orElse(1));
    Race first = races.get(0);
    String sizes =
        races.stream()
            .flatMap(race -> race.sizes().values().stream())
            .distinct()
            .map(String::valueOf)
            .collect(joining(", "));
    chart.text(
        10,
        22,
        "start",
        "GFLOP/s of dxter and of the fastest peer: type %s, size %s, %s"
            .formatted(first.type(), sizes, first.entries().get(0).setting()));
    for (int i = 0; i < races.size(); i++) {
      chart.row(TOP + i * ROW, races.get(i));
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="800" height="%1$s" font-family="sans-serif" font-size="12">
    <rect width="800" height="%1$s" fill="white"/>
    %2$s</svg>
    """
        .formatted(TOP + races.size() * ROW + 4, chart.svg);
  }

  private void row(int y, Race race) {
    Optional<Race.Entry> peer = race.fastestPeer();
    String ratio = peer.map(each -> String.format(Locale.ROOT, ", %.2f×", each.ratio())).orElse("");
    text(LEFT - 8, y + 18, "end", race.seed());
    bar(y, race.entries().get(0), "#1f6fb2", ratio);
    peer.ifPresent(each -> bar(y + 14, each, "#b8bcc2", ""));
  }

  private void bar(int y, Race.Entry entry, String colour, String remark) {
    int width = (int) Math.round(BARS * entry.gflops() / fastest);
    svg.append(
        "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"13\" fill=\"%s\"/>\n"
            .formatted(LEFT, y, width, colour));
    String name = entry.name().substring(entry.name().lastIndexOf('/') + 1);
    String label =
        String.format(
            Locale.ROOT, entry.gflops() < 10 ? "%.1f %s" : "%.0f %s", entry.gflops(), name);
    text(LEFT + width + 5, y + 11, "start", label + remark + (entry.right() ? "" : ", WRONG"));
  }

  private void text(int x, int y, String anchor, String text) {
    svg.append(
        "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\">%s</text>\n"
            .formatted(x, y, anchor, XmlEscapers.xmlContentEscaper().escape(text)));
  }
}
