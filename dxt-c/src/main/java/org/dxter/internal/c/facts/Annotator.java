package org.dxter.internal.c.facts;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Preconditions;
import org.dxter.internal.c.parallel.Placement;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.source.Directives;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.Stmt;

/**
 * The facts about all the functions and statements of a file, and the file with them as comments.
 */
public final class Annotator {
  private final Analysis analysis;
  private final Preconditions preconditions;
  private final Unit unit;
  private final boolean c89;
  private final Edits edits;
  private final List<Note> notes = new ArrayList<>();

  /** Some facts, with their place in the unit's text. */
  public record Note(int offset, StatementFacts facts) {}

  public Annotator(Analysis analysis, Preconditions preconditions, Unit unit) {
    this.c89 = !unit.compiler().takesC99();
    this.analysis = analysis;
    this.preconditions = preconditions;
    this.unit = unit;
    this.edits = new Edits(unit);
    for (CRoutine each : analysis.program().routines(unit)) {
      analysis.sets().restore();
      Stmt body = each.procedure().body();
      add(each, body, each.procedure().span().start(), true);
      visit(each, body);
    }
  }

  public List<Note> notes() {
    return notes;
  }

  public Edits edits() {
    return edits;
  }

  private void visit(CRoutine routine, Stmt statement) {
    for (Stmt each :
        statement instanceof Stmt.Loop loop ? List.of(loop.body()) : statement.children()) {
      boolean idle =
          each instanceof Stmt.Block
              || (each.children().isEmpty()
                  && each.expressions().stream()
                      .allMatch(term -> each instanceof Stmt.Evaluate && term.isPure()));
      // What a macro expands to is described as a whole.
      if (!each.span().equals(statement.span())) {
        if (!idle) {
          add(routine, each, unit.directives().start(each), false);
        }
        visit(routine, each);
      }
    }
  }

  private void add(CRoutine routine, Stmt statement, int offset, boolean ofFunction) {
    StatementFacts found =
        new Description(
                analysis, analysis.execution(routine), statement, preconditions.of(statement))
            .facts(ofFunction);
    notes.add(new Note(offset, found));
    String lines = lines(found).map("// "::concat).collect(joining("\n"));
    String comment = new Placement(unit).before(offset, c89 ? Directives.forC89(lines) : lines);
    String before = unit.text().substring(Math.max(0, offset - 2 * comment.length() - 99), offset);
    if (!gist(before).endsWith(gist(comment))) {
      edits.insert(offset, comment);
    }
  }

  /** What stays of a comment when others have moved the lines. */
  private static String gist(String text) {
    return text.replaceAll("#?line \\d+|\\s", "");
  }

  private static Stream<String> lines(StatementFacts facts) {
    Multimap<String, String> effects = MultimapBuilder.treeKeys().arrayListValues().build();
    facts
        .effects()
        .forEach(
            each ->
                effects.put(
                    (each.sure() ? "is " : "may be ") + (each.written() ? "written" : "read"),
                    each.location()));
    return Streams.concat(
        effects.asMap().entrySet().stream()
            .map(each -> each.getKey() + ": " + String.join(" ", each.getValue())),
        Stream.of(facts.precondition(), facts.transformer())
            .filter(each -> !each.matches("(P|T\\(\\)) \\{}")),
        facts.regions().stream()
            .map(
                each ->
                    "%s %s %s {%s}"
                        .formatted(
                            each.name(),
                            each.written() ? "W" : "R",
                            each.exact() ? "EXACT" : "MAY",
                            each.constraints())),
        facts.notes().stream().map(each -> each.replaceAll("[\\r\\n]", " ")),
        Stream.of("operations: " + facts.operations()));
  }
}
