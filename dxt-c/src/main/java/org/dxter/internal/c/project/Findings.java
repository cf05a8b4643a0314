package org.dxter.internal.c.project;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.dxter.internal.c.source.RewrittenSource;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.LoopReport;

/** What became of the loops of each file. A loop that several units read is told of once. */
public final class Findings {
  private static final int MAX_NAMES = 3;

  /** What tells apart the reports on one loop. */
  private record Verdict(String function, boolean changed, String detail) {}

  /** The readings of one loop, or of the several that a macro spells. */
  private record Readings(Map<Verdict, LoopReport> reports, SetMultimap<Verdict, Unit> units) {}

  private final Map<Path, Map<Integer, Readings>> files = new HashMap<>();

  public Findings(Rewrite rewrite, List<Unit> units, Function<Unit, List<LoopReport>> reports) {
    units.forEach(each -> add(rewrite, each, reports.apply(each)));
  }

  private void add(Rewrite rewrite, Unit unit, List<LoopReport> reports) {
    for (LoopReport each : reports) {
      int start = each.span().start();
      Readings loop =
          files
              .computeIfAbsent(rewrite.at(unit, start).input(), key -> new TreeMap<>())
              .computeIfAbsent(
                  unit.main().locate(start).offset(),
                  key -> new Readings(new LinkedHashMap<>(), LinkedHashMultimap.create()));
      Verdict verdict = new Verdict(each.function(), each.changed(), each.detail());
      loop.reports().putIfAbsent(verdict, each);
      loop.units().put(verdict, unit);
    }
  }

  /** In the order of the text. Where units differ on a loop, each report names its own. */
  public List<LoopReport> of(RewrittenSource file) {
    return files.getOrDefault(file.input(), Map.of()).values().stream()
        .flatMap(
            loop ->
                loop.reports().entrySet().stream()
                    .map(each -> named(each.getValue(), loop, each.getKey())))
        .toList();
  }

  private static LoopReport named(LoopReport report, Readings loop, Verdict verdict) {
    Collection<Unit> units = loop.units().get(verdict);
    if (units.containsAll(loop.units().values())) {
      return report;
    }
    String names =
        units.stream()
            .limit(MAX_NAMES)
            .map(each -> each.file() + each.compilation().selector().map(" "::concat).orElse(""))
            .map(each -> Rewrite.VALUE_TEST.matcher(each).replaceAll("$1=$2"))
            .collect(joining(", ", " [for ", units.size() > MAX_NAMES ? " and more]" : "]"));
    return new LoopReport(
        report.span(), report.function(), report.changed(), (report.detail() + names).strip());
  }
}
