package org.dxter.internal.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dxter.Dxter;
import org.dxter.Verdict;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    footerHeading = Main.EXAMPLES,
    footer = {
      "  dxter check",
      "  dxter check --target=c --isa=neon",
      "  dxter check my-rule --target=blis --kb mine.dxt"
    },
    description =
        "Execute both sides of every rule instance and compare them. Of the rules named or added,"
            + " warn of those that never fire or cost too little.")
final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "RULE", description = "A * stands for any text. Default: all rules.")
  List<String> rules = new ArrayList<>();

  @Option(names = "--target", paramLabel = "TARGET", description = "Default: every target.")
  @Nullable String target;

  @CommandLine.Mixin IsaOption isa = new IsaOption();

  /** The report on one target. */
  record Report(List<Verdict> verdicts, List<String> warnings, List<String> codeNotRun) {}

  @Override
  Dxter dxter(String name) {
    return isa.applyTo(super.dxter(name));
  }

  @Override
  public Integer call() {
    Map<String, List<Verdict>> verdicts = new LinkedHashMap<>();
    targets(target).forEach(name -> verdicts.put(name, new ArrayList<>()));
    for (String rule : rules.isEmpty() ? List.of("*") : rules) {
      boolean matched = false;
      for (Map.Entry<String, List<Verdict>> entry : verdicts.entrySet()) {
        String name = entry.getKey();
        matched |= entry.getValue().addAll(dxter(name).check(rule));
      }
      if (!matched) {
        throw badUsage(
            "no rule is named '"
                + rule
                + "'; 'dxter list rules' shows them. A primitive is checked with the rules that"
                + " call it");
      }
    }
    List<String> lines = new ArrayList<>();
    Map<String, Report> reports = new LinkedHashMap<>();
    verdicts.forEach(
        (name, list) -> {
          List<Verdict> failed = list.stream().filter(verdict -> !verdict.passed()).toList();
          failed.forEach(each -> lines.add("FAIL " + each.subject() + ": " + each.detail()));
          // A wrong rule may well stop the searches that the warnings come from.
          List<String> warnings =
              failed.isEmpty() ? dxter(name).warnings(rules.toArray(String[]::new)) : List.of();
          warnings.forEach(warning -> lines.add("warning: " + warning));
          List<String> unrun = dxter(name).addedPrimitives(rules.toArray(String[]::new));
          Verdict.codeNotRun(unrun).ifPresent(note -> lines.add("note: " + note));
          reports.put(name, new Report(list, warnings, unrun));
          lines.add(
              name
                  + ": "
                  + (list.size() - failed.size())
                  + " of "
                  + list.size()
                  + " rule instances hold");
        });
    report(reports, lines);
    return status(verdicts.values().stream().flatMap(List::stream).toList());
  }
}
