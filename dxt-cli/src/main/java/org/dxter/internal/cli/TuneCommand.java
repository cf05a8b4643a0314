package org.dxter.internal.cli;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dxter.Dxter;
import org.dxter.Tuned;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tune",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter tune --target=blis -o machine.json"},
    description = "Measure this machine, fit the cost model, and write a profile.")
final class TuneCommand extends MachineCommand {
  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The profile, for --machine.")
  Path output = Path.of("");

  @Override
  public Integer call() {
    Dxter dxter = dxter();
    tell("compiling and timing the probes");
    Tuned tuned = dxter.tune(output);
    List<List<String>> rows = new ArrayList<>(List.of(List.of("probe", "seconds", "the fit is")));
    for (Tuned.Probe probe : tuned.probes()) {
      rows.add(
          List.of(
              probe.name(),
              format("%.3e", probe.seconds()),
              format("%+.0f%%", 100 * (probe.fitted() / probe.seconds() - 1))));
    }
    List<String> lines = new ArrayList<>(table(rows));
    lines.addAll(
        List.of("", format("The unit of cost is one flop at %.1f GFLOP/s.", tuned.gflops())));
    tuned
        .parameters()
        .forEach(
            (name, value) ->
                lines.add(
                    "parameter "
                        + name
                        + " = "
                        + BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()));
    report(tuned, lines);
    return Main.OK;
  }
}
