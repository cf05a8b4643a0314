package org.dxter.internal.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dxter.CProject;
import org.dxter.CSource;
import org.dxter.Lifted;
import org.dxter.Lifter;
import org.dxter.LoopNest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "lift",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter lift solve.c -o fast.c -- -DN=2000"},
    description = "Replace the loop nests of C files that are linear algebra by calls.")
final class LiftCommand extends SourceCommand {
  private static final String KERNELS = "dxter-kernels";

  @Option(
      names = "--target",
      paramLabel = "TARGET",
      description = "cblas, cublas, blis or c. Default: cblas.")
  String target = "cblas";

  @Mixin IsaOption isa = new IsaOption();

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
          "For blis and c: where the kernels and their runtime go. Default: dxter-kernels, beside"
              + " OUT or in the tree.")
  @Nullable Path runtime;

  /** What {@code --json} prints for each file. */
  record Report(String file, List<LoopNest> nests, List<String> seeds) {}

  @Override
  public Integer call() {
    Lifter lifter = lifter(target).flags(flags());
    lifter = mkl ? lifter.mkl() : lifter;
    lifter = isa.name == null ? lifter : lifter.isa(isa.name);
    CProject project = project();
    boolean printsSeeds = emitSeed && destination() == Destination.STANDARD_OUTPUT;
    if (!printsSeeds) {
      refuseSeveralPrinted();
    }
    if (emitSeed && diff && output == null) {
      throw badUsage("--diff and --emit-seed both print; name a file for the patch with -o");
    }
    List<Lifted> files = (exact ? lifter.exact() : lifter).lift(project);
    write(
        project,
        printsSeeds ? List.of() : files.stream().map(Lifted::source).toList(),
        files.stream().filter(Lifted::hasKernels).toList());
    Stream<String> lines =
        files.stream().flatMap(file -> file.nests().stream().map(each -> line(file.file(), each)));
    if (emitSeed && !json) {
      lines.forEach(this::tell);
      out().print(files.stream().flatMap(each -> each.seeds().stream()).collect(joining("\n")));
    } else {
      List<Report> reports =
          files.stream()
              .map(each -> new Report("" + each.file(), each.nests(), each.seeds()))
              .toList();
      report(isOneFile() ? reports.get(0) : reports, lines);
    }
    return Main.OK;
  }

  private void write(CProject project, List<CSource> sources, List<Lifted> needy) {
    if (needy.isEmpty()
        || (runtime == null && (sources.isEmpty() || destination() == Destination.NOWHERE))) {
      write(project, sources);
    } else if (runtime == null && destination() == Destination.STANDARD_OUTPUT) {
      throw badUsage("the kernels need a folder; give -o or --runtime");
    } else if (runtime == null && destination() != Destination.FILE) {
      Path folder = project.root().resolve(KERNELS);
      Map<Path, CSource> kernels = new TreeMap<>();
      needy.forEach(file -> file.kernels(folder).forEach(each -> kernels.put(each.file(), each)));
      write(project, Stream.concat(sources.stream(), kernels.values().stream()).toList());
      advise(written(project, folder));
    } else {
      // In place, the originals are given up only when all else has been written.
      if (!inPlace) {
        write(project, sources);
      }
      Path folder = runtime == null ? requireNonNull(output).resolveSibling(KERNELS) : runtime;
      needy.forEach(each -> each.writeKernels(folder));
      advise(folder);
      if (inPlace) {
        write(project, sources);
      }
    }
  }

  private void advise(Path kernels) {
    tell("compile " + kernels.resolve("*.c") + " too, and link with -lm -pthread");
  }
}
