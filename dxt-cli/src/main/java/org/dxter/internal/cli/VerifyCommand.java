package org.dxter.internal.cli;

import java.util.ArrayList;
import java.util.List;
import org.dxter.Implementation;
import org.dxter.Verdict;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Run the implementation of a seed against its definition.")
final class VerifyCommand extends SeedCommand {
  @Option(
      names = "--native",
      description = "Also compile the code, and run it on real threads or MPI ranks.")
  boolean compiled;

  @Override
  public Integer call() {
    Implementation best = dxter().generate(seed);
    List<Verdict> verdicts = new ArrayList<>(List.of(best.verify()));
    if (compiled) {
      tell(best.name() + ": compiling and running");
      verdicts.addAll(best.verifyNative());
    }
    report(
        verdicts,
        table(
            verdicts.stream()
                .map(v -> List.of(v.passed() ? "ok" : "FAIL", best.name(), v.subject(), v.detail()))
                .toList()));
    return status(verdicts);
  }
}
