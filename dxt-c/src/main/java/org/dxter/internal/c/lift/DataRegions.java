package org.dxter.internal.c.lift;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dxter.internal.c.calls.DeviceCalls;
import org.dxter.internal.c.nest.Nest;
import org.dxter.internal.c.source.Directives;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.dxter.internal.codegen.print.Listing;

/**
 * Turns the outermost {@code acc data} regions into mirrors on the device. All that is not lifted
 * runs on the host, so each such statement first gets back what it may touch.
 */
final class DataRegions {
  private static final int MAX_SECTIONS = 32;
  private static final Pattern CLAUSE =
      Pattern.compile(
          "\\b(?:p|present_or_)?(copy|copyin|copyout|create) ?\\((?:(?:readonly|zero)"
              + " ?:)?((?:[^()]|\\([^()]*\\))*)\\)");
  private static final Pattern SECTION =
      Pattern.compile(
          "(?U)(?:^|,) ?(\\w+) ?(?:\\[([^\\]:]*):([^\\]]+)\\](?: ?\\[[^\\]]*\\])*)? ?(?=,|$)");
  private static final Set<String> HARMLESS = Set.of("printf", "fprintf", "puts", "abs", "rand");

  /** Part of an array, as the C for its two ends. */
  private record Section(String name, String ends) {}

  private final Unit unit;
  private final Edits edits;
  private final List<Region> regions;
  private final IdentityHashMap<Stmt, List<Section>> resident = new IdentityHashMap<>();
  private final List<Runnable> closings = new ArrayList<>();

  DataRegions(Unit unit, Edits edits, List<Region> regions) {
    this.unit = unit;
    this.edits = edits;
    this.regions = regions;
  }

  private boolean holdsRegion(Stmt statement) {
    return regions.stream()
        .anyMatch(
            region ->
                statement.span().contains(region.first().span())
                    || statement.span().contains(region.last().span()));
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isLifted(Stmt statement) {
    return regions.stream()
        .flatMap(region -> region.nests().stream())
        .anyMatch(nest -> nest.statement() == statement);
  }

  /** Inserts all that must come before the code of the regions. */
  void open(Stmt statement) {
    List<Section> sections = sections(statement);
    if (sections.isEmpty()
        || sections.size() > MAX_SECTIONS
        || !holdsRegion(statement)
        || !isSimple(statement)) {
      (isLifted(statement) ? List.<Stmt>of() : statement.children()).forEach(this::open);
      return;
    }
    Listing enter = new Listing(0);
    enter.open("");
    enter.line("struct dxt_mirrors %s;".formatted(DeviceCalls.DATA));
    enter.line("%s.count = 0;".formatted(DeviceCalls.DATA));
    for (Section each : sections) {
      enter.line("dxt_enter(&%s, %s);".formatted(DeviceCalls.DATA, each.ends()));
    }
    insert(statement, enter.toString().lines().toList());
    String indent = unit.indentation(statement.span().start());
    closings.add(
        () ->
            edits.insert(
                statement.span().end(),
                "\n%s  dxt_leave(&%s);\n%s}".formatted(indent, DeviceCalls.DATA, indent)));
    synchronize(statement, sections);
  }

  /** And all that must come after it. */
  void close() {
    closings.forEach(Runnable::run);
  }

  private void insert(Stmt before, List<String> lines) {
    int start = unit.directives().start(before);
    edits.insert(
        start,
        String.join("\n" + unit.indentation(before.span().start()), lines)
            + "\n"
            + unit.indentation(start));
  }

  private List<Section> sections(Stmt statement) {
    Set<String> arrays = new HashSet<>();
    Set<String> pointers = new HashSet<>();
    List<Section> sections = new ArrayList<>();
    for (Directives.Directive pragma : unit.directives().governing(statement)) {
      statement
          .allExpressions()
          .flatMap(
              expr ->
                  expr instanceof CExpr.Use use && holdsReals(use.type())
                      ? Stream.of(use)
                      : Stream.empty())
          .filter(use -> pragma.is(Pragmas.DATA))
          .forEach(use -> (use.type() instanceof CType.Array ? arrays : pointers).add("" + use));
      for (MatchResult clause :
          CLAUSE.matcher(pragma.is(Pragmas.DATA) ? pragma.text() : "").results().toList()) {
        for (MatchResult item : SECTION.matcher(clause.group(2)).results().toList()) {
          String name = item.group(1);
          if (item.group(3) != null && (arrays.contains(name) || pointers.contains(name))) {
            String first = item.group(2).isBlank() ? name : name + " + (" + item.group(2) + ")";
            sections.add(new Section(name, first + ", " + first + " + (" + item.group(3) + ")"));
          } else if (arrays.contains(name)) {
            sections.add(new Section(name, name + ", &" + name + " + 1"));
          }
        }
      }
    }
    return sections;
  }

  private static boolean holdsReals(CType type) {
    CType element = type.element();
    return type.isIndexable()
        && (element instanceof CType.Real
            || (element instanceof CType.Array && holdsReals(element)));
  }

  /**
   * Whether control leaves a data region only at its end, and every test in it can be made on the
   * host.
   */
  private boolean isSimple(Stmt data) {
    return unit.endsPlainly(data)
        && !leaves(data, false)
        && data.parts()
            .filter(this::holdsRegion)
            .filter(
                part ->
                    regions.stream()
                        .noneMatch(
                            region ->
                                region.nests().stream()
                                    .anyMatch(
                                        nest -> nest.statement().span().contains(part.span()))))
            .allMatch(
                part ->
                    !(part instanceof Stmt.Other)
                        && (part.equals(data)
                            || unit.directives().governing(part).stream()
                                .allMatch(each -> each.is(Pragmas.DATA)))
                        && part.expressions().stream()
                            .flatMap(CExpr::parts)
                            .noneMatch(DataRegions::touchesData)
                        && !(part instanceof Stmt.Loop loop
                            && loop.start().allExpressions().anyMatch(DataRegions::touchesData))
                        && (part instanceof Stmt.Block
                            || part.children().stream()
                                .allMatch(
                                    child ->
                                        child.allExpressions().noneMatch(DataRegions::touchesData)
                                            || unit.endsPlainly(child))));
  }

  private static boolean leaves(Stmt statement, boolean inLoop) {
    if (statement instanceof Stmt.Jump jump) {
      return !inLoop || Set.of(Stmt.Keyword.GOTO, Stmt.Keyword.RETURN).contains(jump.keyword());
    }
    return statement.children().stream()
        .anyMatch(child -> leaves(child, inLoop || statement instanceof Stmt.Loop));
  }

  private static boolean touchesData(CExpr expr) {
    if (expr instanceof CExpr.Call call) {
      return !call.mathematical() && !HARMLESS.contains(call.function());
    }
    boolean word =
        expr.type().isIndexable()
            || (expr.type() instanceof CType.Integral integer && integer.bytes() > 1);
    return expr instanceof CExpr.Unknown || (expr instanceof CExpr.Index && !word);
  }

  private void synchronize(Stmt statement, List<Section> sections) {
    if (isLifted(statement)) {
      resident.put(statement, sections);
      return;
    }
    for (Stmt child : statement.children()) {
      List<String> lines = holdsRegion(child) ? List.of() : fetches(List.of(child), sections);
      if (holdsRegion(child)) {
        synchronize(child, sections);
      } else if (statement instanceof Stmt.Block && !lines.isEmpty()) {
        insert(child, lines);
      } else if (!lines.isEmpty()) {
        insert(child, Lists.asList("{", lines.toArray(String[]::new)));
        edits.insert(child.span().end(), " }");
      }
    }
  }

  /** An access that no clause names may be to any mirror. */
  private static List<String> fetches(List<Stmt> statements, List<Section> sections) {
    List<CExpr> terms = statements.stream().flatMap(Stmt::allExpressions).toList();
    List<CExpr> stored =
        terms.stream()
            .flatMap(
                expr ->
                    expr instanceof CExpr.Assign each ? Stream.of(each.target()) : Stream.empty())
            .toList();
    Set<String> changed =
        statements.stream()
            .flatMap(each -> Stream.concat(each.assigned().stream(), each.declared().stream()))
            .map(Variable::name)
            .collect(toSet());
    Map<String, Boolean> written = new LinkedHashMap<>();
    for (CExpr expr : terms.stream().filter(DataRegions::touchesData).toList()) {
      CExpr root = expr;
      while (root instanceof CExpr.Index element) {
        root = element.base();
      }
      String name = root instanceof CExpr.Use ? "" + root : "";
      List<String> named =
          sections.stream()
              .filter(each -> each.name().equals(name) && !changed.contains(name))
              .map(Section::ends)
              .toList();
      boolean writes =
          !(expr instanceof CExpr.Index)
              || stored.stream().anyMatch(target -> target.contains(expr));
      (named.isEmpty() ? List.of("0, 0") : named)
          .forEach(ends -> written.merge(ends, writes, Boolean::logicalOr));
    }
    return written.entrySet().stream()
        .map(
            each ->
                "dxt_to_host(&%s, %s, %d);"
                    .formatted(DeviceCalls.DATA, each.getKey(), each.getValue() ? 1 : 0))
        .toList();
  }

  boolean holds(Region region) {
    return resident.containsKey(region.first());
  }

  /** What must precede the original loops of a region. */
  List<String> onHost(Region region) {
    List<Section> sections = resident.get(region.first());
    return sections == null
        ? List.of()
        : fetches(Lists.transform(region.nests(), Nest::statement), sections);
  }
}
