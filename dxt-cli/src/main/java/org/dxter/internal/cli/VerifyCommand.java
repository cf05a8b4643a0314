package org.dxter.internal.cli;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dxter.Implementation;
import org.dxter.Verdict;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    footerHeading = Main.EXAMPLES,
    footer = {
      "  dxter verify 'chol-*' --target=blis",
      "  dxter verify spd-solve --target=cblas --type z --native"
    },
    description = "Run the implementations of seeds against their definitions.")
final class VerifyCommand extends SearchCommand {
  @Parameters(arity = "1..*", paramLabel = "SEED", description = SEEDS)
  List<String> seeds = new ArrayList<>();

  @Option(
      names = "--native",
      description = "Also compile the code, and run it on real threads or MPI ranks.")
  boolean compiled;

  @Option(
      names = "--elemental",
      paramLabel = "FLAGS",
      description =
          "With --native: the compiler and linker flags of an installed Elemental, to build on in"
              + " place of the runtime.")
  String installation = "";

  /** A verdict, and the seed that it is on. */
  record Row(String seed, String subject, boolean passed, String detail) {}

  @Override
  public Integer call() {
    if (!compiled && !installation.isEmpty()) {
      throw badUsage("--elemental needs --native");
    }
    List<Implementation> winners = search(dxter -> dxter.generateAll(seeds.toArray(String[]::new)));
    List<Verdict> simulated = winners.parallelStream().map(Implementation::verify).toList();
    Map<String, List<Verdict>> real = Map.of();
    if (compiled) {
      tell(
          (winners.size() > 1 ? winners.size() + " seeds" : winners.get(0).name())
              + ": compiling and running");
      real = Implementation.verifyTogether(winners, installation);
    }
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < winners.size(); i++) {
      String seed = winners.get(i).name();
      for (Verdict v :
          Iterables.concat(List.of(simulated.get(i)), real.getOrDefault(seed, List.of()))) {
        rows.add(new Row(seed, v.subject(), v.passed(), v.detail()));
      }
    }
    report(
        rows,
        table(
            rows.stream()
                .map(r -> List.of(r.passed() ? "ok" : "FAIL", r.seed(), r.subject(), r.detail()))
                .toList()));
    return rows.stream().allMatch(Row::passed) ? Main.OK : Main.CHECK_FAILED;
  }
}
