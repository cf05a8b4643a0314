package org.dxter.internal.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dxter.Analyzer;
import org.dxter.CSource;
import picocli.CommandLine.Command;

@Command(
    name = "analyze",
    footerHeading = Main.EXAMPLES,
    footer = {"  dxter analyze solve.c -- -DN=2000"},
    description =
        "Print a C program with its effects, transformers, preconditions, regions and counts.")
final class AnalyzeCommand extends ProgramCommand {
  @Override
  public Integer call() {
    List<Analyzer.Analyzed> files = Analyzer.create().flags(flags()).analyze(program());
    Map<Path, CSource> sources = new LinkedHashMap<>();
    files.forEach(each -> sources.put(each.file(), each.annotated()));
    write(sources, Map.of());
    report(files.stream().flatMap(each -> each.facts().stream()).toList(), Stream.empty());
    return Main.OK;
  }
}
