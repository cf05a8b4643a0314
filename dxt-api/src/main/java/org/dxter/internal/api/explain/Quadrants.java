package org.dxter.internal.api.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import com.google.common.html.HtmlEscapers;
import java.util.Collection;
import java.util.stream.Stream;
import org.dxter.internal.dla.derive.DerivedRule;
import org.dxter.internal.dla.derive.DerivedRule.Progress;
import org.dxter.internal.dla.derive.DerivedRule.Quadrant;

/** Draws a loop invariant: each result in its quadrants, coloured by how far they have come. */
public final class Quadrants {
  private static final int SIDE = 170;

  private Quadrants() {}

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }

  /** The pictures, beside what each quadrant holds. */
  public static String html(DerivedRule rule) {
    return "<figure class=\"invariant\">%s<figcaption><b>The invariant of %s</b>%s%s</figcaption></figure>"
        .formatted(
            Multimaps.index(rule.invariant(), Quadrant::operand).asMap().values().stream()
                .map(Quadrants::svg)
                .collect(joining()),
            escape(rule.name()),
            rule.invariant().stream().map(Quadrants::line).collect(joining()),
            rule.marks().stream().map(mark -> "<p>" + escape(mark) + ".</p>").collect(joining()));
  }

  private static String style(Progress progress) {
    return progress.words().replace(' ', '-');
  }

  private static String line(Quadrant quadrant) {
    return "<p><span class=\"%s\">%s %s</span> <code>%s</code></p>"
        .formatted(
            style(quadrant.progress()),
            escape(quadrant.name()),
            quadrant.progress().words(),
            escape(quadrant.holds()));
  }

  private static String svg(Collection<Quadrant> quadrants) {
    return Stream.concat(
            quadrants.stream().map(Quadrants::shape), quadrants.stream().map(Quadrants::label))
        .collect(joining("", "<svg viewBox=\"-2 -2 %s %1$s\">".formatted(SIDE + 4), "</svg>"));
  }

  /** The place of a quadrant. On the diagonal of a triangle, it is a triangle itself. */
  private record Box(int left, int top, int right, int bottom, String half) {
    static Box of(Quadrant quadrant) {
      int left = quadrant.column().orElse(0) * SIDE / 2;
      int top = quadrant.row().orElse(0) * SIDE / 2;
      return new Box(
          left,
          top,
          left + (quadrant.column().isPresent() ? SIDE / 2 : SIDE),
          top + (quadrant.row().isPresent() ? SIDE / 2 : SIDE),
          quadrant.stored().filter(any -> quadrant.row().equals(quadrant.column())).orElse(""));
    }
  }

  private static String shape(Quadrant quadrant) {
    Box box = Box.of(quadrant);
    return "<path class=\"%s\" d=\"M%s %s%sL%s %s%sz\"/>"
        .formatted(
            style(quadrant.progress()),
            box.left(),
            box.top(),
            box.half().equals("lower") ? "" : "H" + box.right(),
            box.right(),
            box.bottom(),
            box.half().equals("upper") ? "" : "H" + box.left());
  }

  private static String label(Quadrant quadrant) {
    Box box = Box.of(quadrant);
    int shift = box.half().isEmpty() ? 0 : (box.half().equals("upper") ? 1 : -1) * SIDE / 9;
    int x = (box.left() + box.right()) / 2 + shift;
    int y = (box.top() + box.bottom()) / 2 - shift;
    return "<text x=\"%s\" y=\"%s\">%s</text>".formatted(x, y - 7, escape(quadrant.name()))
        + (quadrant.grows() ? "<text x=\"%s\" y=\"%s\">grows</text>".formatted(x, y + 7) : "");
  }
}
