package org.dxter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.common.html.HtmlEscapers;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.api.explain.Drawing;
import org.dxter.internal.api.explain.Explainer;
import org.dxter.internal.api.explain.Frame;
import org.dxter.internal.api.explain.Quadrants;
import org.dxter.internal.api.explain.Stairs;
import org.dxter.internal.codegen.files.Bundle;
import org.dxter.internal.codegen.generate.Generated;
import org.dxter.internal.dla.seed.Mapping;

/** Writes an explanation as one page that needs nothing else. */
final class Page {
  private static final int RUNNERS_UP = 15;

  private Page() {}

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }

  static String of(Explainer explainer) {
    Generated winner = explainer.winner();
    List<Frame> frames = explainer.frames();
    Map<String, String> files = Bundle.files("explain", "page.html", "page.css", "page.js");
    Map<String, String> parts = new HashMap<>(files);
    parts.put("seed", escape(winner.seed().name()));
    parts.put("statements", escape(String.join("\n", winner.statements())));
    parts.put("shape", escape(winner.target().name() + ", " + winner.shape()));
    parts.put("mapping", winner.mapping().lines().stream().map(Page::row).collect(joining("\n")));
    parts.put("flops", String.format(Locale.ROOT, "%.3g", winner.mapping().flops()));
    parts.put("steps", frames.stream().map(Page::entry).collect(joining("\n")));
    parts.put(
        "frames", frames.stream().map(frame -> section(frame, explainer)).collect(joining("\n")));
    parts.put(
        "code",
        winner
            .target()
            .print(winner.checked())
            .lines()
            .map(line -> "<div>" + escape(line) + "\n</div>")
            .collect(joining()));
    parts.put(
        "costs",
        Accounts.of(winner).stream()
            .map(step -> row(step, winner.result().best().cost()))
            .collect(joining("\n")));
    parts.put(
        "runners",
        explainer.runnersUp().stream()
            .limit(RUNNERS_UP)
            .map(each -> row(each, explainer))
            .collect(joining("\n")));
    parts.put("stairs", Stairs.svg(explainer.costs()));
    // One pass, so that nothing which is filled in is read as a placeholder.
    return Pattern.compile("\\{\\{([\\w.]+)}}")
        .matcher(requireNonNull(files.get("page.html")))
        .replaceAll(name -> java.util.regex.Matcher.quoteReplacement(parts.get(name.group(1))));
  }

  private static String entry(Frame frame) {
    boolean opens = frame.steps().isEmpty() && frame.made().isEmpty();
    String title =
        opens
            ? Lists.reverse(frame.place()).stream().findFirst().orElse("the seed")
            : frame.title();
    return "<li%s style=\"--depth:%s\"><button>%s</button></li>"
        .formatted(opens ? " class=\"opens\"" : "", frame.place().size(), escape(title));
  }

  private static String section(Frame frame, Explainer explainer) {
    String place =
        frame.place().isEmpty()
            ? "Outside all loops"
            : "In the " + String.join(", in the ", Lists.reverse(frame.place()));
    String site =
        frame.site().map(formula -> " rewrites <code>" + escape(formula) + "</code>").orElse("");
    return "<section hidden><p><b>%s</b>%s<br><small>%s</small></p>%s<div>%s</div></section>"
        .formatted(
            escape(frame.title()),
            site,
            escape(place),
            explainer.invariant(frame).map(Quadrants::html).orElse(""),
            Drawing.svg(frame));
  }

  private static String row(Mapping.Line line) {
    return "<tr><td>%s</td><th style=\"--depth:%s\">%s</th><th><code>%s</code></th></tr>"
        .formatted(
            line.flops() == 0 ? "" : String.format(Locale.ROOT, "%.3g", line.flops()),
            line.depth(),
            escape(line.operation()),
            escape(line.formula()));
  }

  private static String row(StepCost step, double total) {
    String cells =
        Stream.of(step.total(), step.computation(), step.communication(), step.copying())
            .map(
                cost ->
                    cost == 0
                        ? "<td></td>"
                        : String.format(Locale.ROOT, "<td>%.2f%%</td>", 100 * cost / total))
            .collect(joining());
    return "<tr><th style=\"--depth:%s\">%s <code>%s</code></th>%s</tr>"
        .formatted(step.depth(), escape(step.operation()), escape(step.formula()), cells);
  }

  private static String row(Explainer.Variation runner, Explainer explainer) {
    return Stream.of(
            runner.decision(), String.join(", ", runner.gained()), String.join(", ", runner.lost()))
        .map(text -> "<th>" + escape(text) + "</th>")
        .collect(joining("", "<tr><td>" + explainer.against(runner.cost()) + "</td>", "</tr>"));
  }
}
