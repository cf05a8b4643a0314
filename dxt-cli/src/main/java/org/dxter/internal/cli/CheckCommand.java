package org.dxter.internal.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dxter.Verdict;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Execute both sides of every rule instance and compare them.")
final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "RULE", description = "A * stands for any text. Default: all rules.")
  List<String> rules = new ArrayList<>();

  @Option(names = "--target", paramLabel = "TARGET", description = "Default: every target.")
  @Nullable String target;

  @Override
  public Integer call() {
    Map<String, List<Verdict>> verdicts = new LinkedHashMap<>();
    targets(target).forEach(name -> verdicts.put(name, new ArrayList<>()));
    for (String rule : rules.isEmpty() ? List.of("*") : rules) {
      boolean matched = false;
      for (Map.Entry<String, List<Verdict>> entry : verdicts.entrySet()) {
        matched |= entry.getValue().addAll(dxter(entry.getKey()).check(rule));
      }
      if (!matched) {
        throw badUsage("no rule is named '" + rule + "'; 'dxter list rules' shows them");
      }
    }
    List<String> lines = new ArrayList<>();
    verdicts.forEach(
        (name, list) -> {
          List<Verdict> failed = list.stream().filter(verdict -> !verdict.passed()).toList();
          failed.forEach(each -> lines.add("FAIL " + each.subject() + ": " + each.detail()));
          lines.add(
              name
                  + ": "
                  + (list.size() - failed.size())
                  + " of "
                  + list.size()
                  + " rule instances hold");
        });
    report(verdicts, lines);
    return status(verdicts.values().stream().flatMap(List::stream).toList());
  }
}
