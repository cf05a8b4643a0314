package org.dxter.internal.cli;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.RuleInfo;
import org.dxter.SeedInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter list", "  dxter list rules --target=blis"},
    description = "List the seeds, or the rules.")
final class ListCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "seeds|rules", description = "Default: seeds.")
  String what = "seeds";

  @Option(names = "--target", paramLabel = "TARGET", description = "Default: every target.")
  @Nullable String target;

  @Override
  public Integer call() {
    switch (what) {
      case "seeds" -> seeds();
      case "rules" -> rules();
      default -> throw badUsage("cannot list '" + what + "'; choose from seeds, rules");
    }
    return Main.OK;
  }

  private void seeds() {
    List<SeedInfo> seeds = dxter(targets(target).get(0)).seeds();
    List<List<String>> rows = new ArrayList<>();
    for (SeedInfo seed : seeds) {
      String aliases = seed.aliases().isEmpty() ? "" : "also " + String.join(", ", seed.aliases());
      rows.add(List.of(seed.name(), seed.definition(), aliases));
    }
    report(seeds, table(rows));
  }

  private void rules() {
    Map<String, List<RuleInfo>> rules = Maps.toMap(targets(target), name -> dxter(name).rules());
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("target", "rule", "kind", "instances", "place"));
    rules.forEach(
        (name, list) ->
            list.forEach(
                r -> rows.add(List.of(name, r.name(), r.kind(), "" + r.instances(), r.place()))));
    report(rules, table(rows));
  }
}
