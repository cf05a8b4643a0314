package org.dxter.internal.cli;

import org.dxter.Algorithms;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "derive",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter derive chol", "  dxter derive root --kb root.dxt"},
    description = "Print the blocked algorithms that follow from an equation, as rules.")
final class DeriveCommand extends Subcommand {
  @Parameters(paramLabel = "INTERFACE", description = "One with an equation, or with a formula.")
  String operation = "";

  @Option(
      names = "--target",
      paramLabel = "TARGET",
      description = "The one that the files of --kb are for, if they have rules for one.")
  String target = "cblas";

  @Override
  public Integer call() {
    Algorithms algorithms = dxter(target).derive(operation);
    report(algorithms, algorithms.text().lines().toList());
    return Main.OK;
  }
}
