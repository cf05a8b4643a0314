package org.dxter.internal.cli;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.Regeneration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lib",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter lib --target=blis -o dxlib"},
    description = "Write a library as a CMake project, or bring an earlier one up to date.")
final class LibCommand extends SearchCommand {
  @Parameters(paramLabel = "SEED", description = SEEDS + " Default: all but the sample programs.")
  List<String> seeds = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "The project's folder, which is created.")
  Path output = Path.of("");

  @Override
  public Integer call() {
    Regeneration done = search(dxter -> dxter.regenerate(output, seeds.toArray(String[]::new)));
    done.notes().forEach(this::tell);
    List<String> added = done.first() ? List.of() : done.added();
    report(
        done,
        Streams.concat(
                done.changes().stream().flatMap(LibCommand::lines),
                added.stream().map(name -> name + ": written, with no earlier cost to compare"),
                done.removed().stream().map(name -> name + ": removed"))
            .toList());
    int total = done.winners().values().stream().mapToInt(count -> count).sum();
    tell(output + ": " + done.winners().size() + " routines, with " + total + " winners in all");
    tell(
        format(
            "%d changed; %d searches run and %d recalled; %d files written and %d deleted",
            done.changes().size() + added.size() + done.removed().size(),
            done.searched(),
            done.recalled(),
            done.written().size(),
            done.deleted().size()));
    return Main.OK;
  }

  private static Stream<String> lines(Regeneration.Change change) {
    return Stream.of(
        format(
            "%s: %.4e -> %.4e (%+.1f%%) for %s",
            change.routine(),
            change.before(),
            change.after(),
            100 * (change.after() / change.before() - 1),
            change.shape()),
        "    " + rules(change.gained(), change.lost()));
  }
}
