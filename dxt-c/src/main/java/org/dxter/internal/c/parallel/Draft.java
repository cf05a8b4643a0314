package org.dxter.internal.c.parallel;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.dxter.internal.c.calls.Prelude;
import org.dxter.internal.c.program.CProgram;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.source.Configuration;
import org.dxter.internal.c.source.Directives;
import org.dxter.internal.c.source.Edits;
import org.dxter.internal.c.source.Unit;
import org.dxter.internal.c.tree.LoopReport;
import org.dxter.internal.c.tree.Span;
import org.dxter.internal.c.tree.Stmt;

/** The changes to one file so far, and what became of its loops. */
public final class Draft {
  private final Unit unit;
  private final Edits edits;
  private final NavigableMap<Integer, Span> taken = new TreeMap<>();
  private final IdentityHashMap<Stmt, LoopReport> reports = new IdentityHashMap<>();

  private final Multimap<CRoutine, Stmt> changed = ArrayListMultimap.create();

  public Draft(Unit unit) {
    this(unit, new Edits(unit), List.of());
  }

  /** Some statements may have been replaced already. */
  public Draft(Unit unit, Edits edits, List<Span> taken) {
    this.unit = unit;
    this.edits = edits;
    taken.forEach(each -> this.taken.put(each.start(), each));
  }

  public Edits edits() {
    return edits;
  }

  boolean isTaken(Stmt statement) {
    Map.Entry<Integer, Span> last = taken.floorEntry(statement.span().start());
    return last != null && last.getValue().contains(statement.span());
  }

  boolean holdsTaken(Stmt statement) {
    Map.Entry<Integer, Span> next = taken.ceilingEntry(statement.span().start());
    return next != null && statement.span().contains(next.getValue());
  }

  public void change(CRoutine routine, Stmt loop, String how) {
    changed.put(routine, loop);
    reports.put(loop, new LoopReport(loop.span(), routine.name(), true, Unit.readable(how)));
  }

  public void leave(CRoutine routine, Stmt loop, String why) {
    reports.put(loop, new LoopReport(loop.span(), routine.name(), false, Unit.readable(why)));
  }

  public void leaveAll(CRoutine routine, Stmt statement, String why) {
    statement
        .parts()
        .filter(Stmt.Loop.class::isInstance)
        .forEach(each -> leave(routine, each, why));
  }

  /**
   * Keeps the files that changed loops stand in or call into from compiling under other macros.
   *
   * @param when a macro without which the changes are idle, if there is one
   */
  public static void requireConfiguration(
      CProgram program, Collection<Draft> drafts, Optional<String> when) {
    Set<Unit> files = new HashSet<>();
    Set<CRoutine> called = new HashSet<>();
    for (Draft draft : drafts) {
      draft.changed.forEach(
          (routine, loop) -> {
            files.add(routine.unit());
            called.addAll(program.callees(routine, loop));
          });
    }
    program.reached(called).forEach(each -> files.add(each.unit()));
    drafts.stream()
        .filter(each -> files.contains(each.unit))
        .forEach(each -> each.unit.configuration().require(each.edits, when));
  }

  /** In the order of the text. */
  public List<LoopReport> reports() {
    return unit.procedures().stream()
        .flatMap(each -> each.body().parts())
        .filter(reports::containsKey)
        .map(reports::get)
        .toList();
  }

  /** The edits, with the declarations that they need at the top of the file. */
  public Edits finish(String command, List<String> declarations) {
    Edits all = edits.copy();
    if (!changed.isEmpty()) {
      all.prepend(
          unit.preamble(),
          Configuration.SIZES
              + Directives.forC89(
                  Prelude.of(
                      command, edits.inserted(), declarations, unit.compiler().definedByFlags())));
    }
    return all;
  }
}
