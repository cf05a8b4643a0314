package org.dxter.internal.c.parallel;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Address;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Execution;
import org.dxter.internal.c.flow.Location;
import org.dxter.internal.c.flow.Premises;
import org.dxter.internal.c.flow.Specializer;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Second tries at a loop, under premises that are tested before it. */
public final class Speculation {
  private final Analysis analysis;
  private final Specializer specializer;

  public Speculation(Analysis analysis) {
    this.analysis = analysis;
    this.specializer = new Specializer(analysis);
  }

  /** The executions that could know more of a loop, with the weakest premises first. */
  public Iterable<Execution> tries(CRoutine routine, Stmt.Loop loop) {
    Trace trace = analysis.execution(routine).of(loop).trace();
    Set<Location> written = trace.locations(Trace.Mode.WRITE);
    boolean descriptors =
        trace.locations(Trace.Mode.READ).stream()
            .filter(Premises::isDescriptor)
            .anyMatch(
                each ->
                    written.stream()
                        .anyMatch(
                            other ->
                                !other.root().equals(each.root())
                                    && analysis.mayOverlap(other, each)));
    boolean obstructed = trace.all(Trace.Obstacle.class).findAny().isPresent();
    List<Premises> all = new ArrayList<>();
    if (descriptors && !obstructed) {
      all.add(new Premises(Map.of(), true));
    }
    Predicate<Variable> used = isUsed(routine, loop, trace);
    Map<Variable, Poly> off =
        Maps.toMap(Sets.filter(specializer.flags(routine), used::test), each -> Poly.ZERO);
    if (!obstructed || !off.isEmpty()) {
      // Sizes are only fixed where that helps, since any others would make the original run.
      Premises guess =
          new Premises(
                  specializer.hasGeometricLoop(routine, loop)
                      ? specializer.guess(routine, loop)
                      : off,
                  descriptors)
              .keeping(used);
      all.addAll(guess.constants().isEmpty() ? List.of() : List.of(guess));
    }
    return Iterables.filter(
        Iterables.transform(all, each -> specializer.of(routine, loop, each)),
        each -> !each.premises(loop).equals(Premises.NONE));
  }

  /**
   * The variables that a loop only reads, in its code or in its types, and that a test can name.
   */
  private static Predicate<Variable> isUsed(CRoutine routine, Stmt.Loop loop, Trace trace) {
    Set<Variable> used =
        Stream.concat(
                trace.locations(Trace.Mode.READ).stream().flatMap(each -> each.whole().stream()),
                loop.allExpressions().flatMap(each -> lengths(each.type())))
            .collect(toImmutableSet());
    Set<Location> written = trace.locations(Trace.Mode.WRITE);
    Set<Variable> declared = loop.declared();
    return each ->
        used.contains(each)
            && !declared.contains(each)
            && routine.sees(each)
            && !written.contains(Address.of(each).location());
  }

  private static Stream<Variable> lengths(CType type) {
    return Stream.iterate(type, CType::isIndexable, CType::element)
        .flatMap(
            each -> each instanceof CType.Array array ? array.length().stream() : Stream.empty())
        .flatMap(CExpr::variables);
  }
}
