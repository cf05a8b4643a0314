package org.dxter.internal.cli;

import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.Explanation;
import org.dxter.Implementation;
import org.dxter.MappedOperation;
import org.dxter.RunnerUp;
import org.dxter.StepCost;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter explain chol-l --target=elemental --why chol-var2"},
    description = "Show how the winner is derived, what it costs, and what lost.")
final class ExplainCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", description = SEED)
  String seed = "";

  @Option(
      names = "--why",
      paramLabel = "RULE",
      split = ",",
      description = "Say only why a rule, or fuse, is or is not in the winner.")
  List<String> rules = new ArrayList<>();

  @Option(
      names = "--top",
      paramLabel = "K",
      description = "How many runners-up to list. Default: 10.")
  int top = 10;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      description = "Write a page that steps through the derivation.")
  @Nullable Path html;

  @Option(
      names = "--dot",
      paramLabel = "FILE",
      description = "Write the winner's graph for Graphviz.")
  @Nullable Path dot;

  /** The whole report. */
  record Report(
      String seed,
      double cost,
      @Nullable Double seconds,
      List<MappedOperation> mapping,
      List<Explanation.Rewrite> derivation,
      List<StepCost> costs,
      List<RunnerUp> runnersUp) {}

  @Override
  public Integer call() {
    if (top < 0) {
      throw badUsage("--top cannot be negative");
    }
    Explanation explanation = search(dxter -> dxter.explain(seed));
    Map<String, List<String>> reasons = Maps.toMap(rules, explanation::why);
    if (html != null) {
      explanation.writeHtml(html);
    }
    if (dot != null) {
      explanation.writeDot(dot);
    }
    if (!rules.isEmpty()) {
      List<String> lines = new ArrayList<>();
      reasons.forEach(
          (rule, why) -> {
            lines.addAll(why);
            explanation
                .bestWith(rule)
                .filter(any -> !json)
                .ifPresent(loser -> lines.addAll(comparison(explanation.winner(), loser, rule)));
          });
      report(reasons, lines);
    } else if (json || (html == null && dot == null)) {
      Implementation winner = explanation.winner();
      List<RunnerUp> runnersUp =
          top == 0 ? List.of() : explanation.runnersUp().stream().limit(top).toList();
      Report report =
          new Report(
              winner.name(),
              winner.cost(),
              winner.seconds().orElse(null),
              winner.mapping(),
              explanation.derivation(),
              explanation.costs(),
              runnersUp);
      report(report, lines(report));
    }
    return Main.OK;
  }

  private static List<String> mapping(Report report) {
    double flops =
        report.mapping().stream()
            .filter(each -> each.depth() == 0)
            .mapToDouble(MappedOperation::flops)
            .sum();
    List<List<String>> rows =
        report.mapping().stream()
            .map(
                each ->
                    List.of(
                        each.flops() == 0 ? "" : format("%10.3g", each.flops()),
                        "  ".repeat(each.depth()) + each.operation(),
                        each.formula()))
            .toList();
    return Stream.concat(
            Stream.of(format("Mapping of %s, with %.3g flops", report.seed(), flops)),
            table(rows).stream())
        .toList();
  }

  private static List<String> comparison(Implementation winner, Implementation loser, String rule) {
    Function<Implementation, List<String>> costs =
        each ->
            each.costs().stream()
                .map(
                    step ->
                        format(
                            "%7.2f  %s%s: %s",
                            100 * step.total() / winner.cost(),
                            "  ".repeat(step.depth()),
                            step.operation(),
                            step.formula()))
                .toList();
    String other = "The best with " + rule;
    return Stream.of(
            List.of("", "Cost by step, in per cent of the winner's. A loop includes its steps."),
            Columns.of("The winner", costs.apply(winner), other, costs.apply(loser)),
            List.of("", "Code"),
            Columns.of(
                "The winner", winner.code().lines().toList(), other, loser.code().lines().toList()))
        .flatMap(List::stream)
        .toList();
  }

  private static List<String> lines(Report report) {
    String time = report.seconds() == null ? "" : format(", or %.4g s", report.seconds());
    List<String> lines = new ArrayList<>(mapping(report));
    lines.addAll(
        List.of(
            "",
            format("%s costs %.4e flop times%s.", report.seed(), report.cost(), time),
            "",
            "Derivation"));
    for (Explanation.Rewrite rewrite : report.derivation()) {
      String indent = "  ".repeat(rewrite.depth() + 1);
      lines.add(
          indent
              + String.join(
                  "; ",
                  rewrite.steps().size() > 1 && rewrite.site().isEmpty()
                      ? List.of("plan")
                      : rewrite.steps())
              + (rewrite.site().isEmpty() ? "" : ":  " + rewrite.site()));
      rewrite
          .invariant()
          .forEach(
              each ->
                  lines.add(
                      format(
                          "%s    invariant: %-6s %-11s  %s",
                          indent, each.name(), each.progress(), each.holds())));
      rewrite.made().forEach(step -> lines.add(indent + "    => " + step));
    }
    lines.addAll(List.of("", "Cost by step, in per cent. A loop includes its steps."));
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("    all", "compute", "   comm", "   copy", "step")));
    for (StepCost step : report.costs()) {
      Stream<String> shares =
          Stream.of(step.total(), step.computation(), step.communication(), step.copying())
              .map(cost -> cost == 0 ? "" : format("%7.2f", 100 * cost / report.cost()));
      rows.add(
          Stream.concat(
                  shares,
                  Stream.of("  ".repeat(step.depth()) + step.operation() + ":  " + step.formula()))
              .toList());
    }
    lines.addAll(table(rows));
    lines.addAll(
        report.runnersUp().isEmpty()
            ? List.of()
            : List.of("", "Runners-up, each the best with one decision taken otherwise"));
    for (RunnerUp runner : report.runnersUp()) {
      lines.add(
          format("%+9.2f%%  %s", 100 * (runner.cost() / report.cost() - 1), runner.decision()));
      lines.add(" ".repeat(14) + rules(runner.gained(), runner.lost()));
    }
    return lines;
  }
}
