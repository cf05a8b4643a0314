package org.dxter.internal.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.dxter.Lifted;
import org.dxter.Lifter;
import org.dxter.LoopNest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "lift",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter lift solve.c -o fast.c -- -DN=2000"},
    description = "Replace the loop nests of a C file that are linear algebra by calls.")
final class LiftCommand extends SourceCommand {
  @Option(
      names = "--target",
      paramLabel = "TARGET",
      description = "cblas, cublas or blis. Default: cblas.")
  String target = "cblas";

  @Option(names = "--mkl", description = "Also call MKL's extensions of CBLAS.")
  boolean mkl;

  @Option(names = "--exact", description = "Lift only what keeps every bit of the results.")
  boolean exact;

  @Option(
      names = "--emit-seed",
      description = "Print the seeds of the nests, in place of the code.")
  boolean emitSeed;

  @Option(
      names = "--runtime",
      paramLabel = "DIR",
      description =
          "For blis: where the kernels and their runtime go. Default: dxter-kernels, beside OUT.c.")
  @Nullable Path runtime;

  /** What {@code --json} prints. */
  record Report(String file, List<LoopNest> nests, List<String> seeds) {}

  @Override
  public Integer call() {
    Lifter lifter = lifter(target).flags(flags());
    lifter = mkl ? lifter.mkl() : lifter;
    Lifted lifted = (exact ? lifter.exact() : lifter).lift(file());
    boolean printsCode = destination().isEmpty() && !emitSeed && !json;
    Optional<Path> kernels =
        Optional.ofNullable(runtime)
            .or(() -> destination().map(file -> file.resolveSibling("dxter-kernels")));
    if (lifted.hasKernels() && printsCode && kernels.isEmpty()) {
      throw badUsage("the kernels need a folder; give -o or --runtime");
    }
    // In place, the original is given up only when all else has been written.
    if (!inPlace && (printsCode || output != null)) {
      write(lifted.source());
    }
    if (lifted.hasKernels() && kernels.isPresent()) {
      lifted.writeKernels(kernels.get());
      tell("compile " + kernels.get().resolve("*.c") + " too, and link with -lm -pthread");
    }
    if (inPlace) {
      write(lifted.source());
    }
    List<String> lines = lifted.nests().stream().map(this::line).toList();
    if (printsCode || (emitSeed && !json)) {
      lines.forEach(this::tell);
      out().print(emitSeed ? String.join("\n", lifted.seeds()) : "");
    } else {
      report(new Report("" + file(), lifted.nests(), lifted.seeds()), lines);
    }
    return Main.OK;
  }

  private String line(LoopNest nest) {
    return format(
        "%s:%d: in %s: %s%s",
        file(),
        nest.line(),
        nest.function(),
        nest.lifted() ? "lifted to " : "left: ",
        nest.detail());
  }
}
