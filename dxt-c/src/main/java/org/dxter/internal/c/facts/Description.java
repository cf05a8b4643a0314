package org.dxter.internal.c.facts;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.internal.c.flow.Address;
import org.dxter.internal.c.flow.Analysis;
import org.dxter.internal.c.flow.Behaviour;
import org.dxter.internal.c.flow.Execution;
import org.dxter.internal.c.flow.Footprint;
import org.dxter.internal.c.flow.Iteration;
import org.dxter.internal.c.flow.Location;
import org.dxter.internal.c.flow.Rewriting;
import org.dxter.internal.c.flow.Store;
import org.dxter.internal.c.flow.SymbolPrinter;
import org.dxter.internal.c.flow.Symbols;
import org.dxter.internal.c.flow.Trace;
import org.dxter.internal.c.program.CRoutine;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSet;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** States the facts about one statement. */
record Description(Analysis analysis, Execution function, Stmt statement, IntSet precondition) {
  private static final int MAX_PIECES = 4;

  /** Each link of a chain of else-ifs is described with all that follow it. */
  private static final int MAX_CHAIN = 50;

  private SymbolPrinter printer() {
    return SymbolPrinter.forPeople(analysis.symbols());
  }

  private Behaviour behaviour() {
    return function.of(statement);
  }

  StatementFacts facts(boolean ofFunction) {
    CRoutine routine = function.routine();
    Set<Variable> inner =
        statement instanceof Stmt.Declare
            ? Set.of()
            : Sets.difference(
                statement.declared(),
                statement instanceof Stmt.Loop loop ? loop.start().declared() : Set.of());
    // A parameter that stands for an array is shown by its elements alone.
    Predicate<Variable> shown =
        variable ->
            variable.kind() == Variable.Kind.STATIC
                || !(inner.contains(variable)
                    || (variable.kind() == Variable.Kind.PARAMETER
                        && variable.type().isIndexable()
                        && routine.isStable(variable)));
    List<Footprint> footprints =
        analysis.footprints(behaviour().trace()).stream()
            .filter(each -> each.location().variable().map(shown::test).orElse(true))
            .toList();
    List<String> notes = new ArrayList<>();
    behaviour()
        .trace()
        .all(Trace.Obstacle.class)
        .findFirst()
        .ifPresent(
            each ->
                notes.add(
                    "it may also do anything else: it "
                        + each.reason()
                        + " (line "
                        + each.line()
                        + ")"));
    recovered().ifPresent(notes::add);
    List<StatementFacts.Effect> effects = new ArrayList<>();
    List<StatementFacts.Elements> regions = new ArrayList<>();
    for (Footprint each :
        ImmutableList.sortedCopyOf(
            Comparator.comparing(each -> printer().of(each.location())), footprints)) {
      Stream.of(Trace.Mode.values())
          .filter(each::has)
          .forEach(mode -> describe(each, mode, effects, regions, notes));
    }
    String transformer =
        within(
                () ->
                    transformer(
                        variable ->
                            variable.equals(Execution.RESULT)
                                ? returnsInteger(ofFunction)
                                : ofFunction ? !routine.holds(variable) : shown.test(variable)),
                notes)
            .orElse("T(?) {}");
    return new StatementFacts(
        (ofFunction ? routine.procedure().span() : statement.span()).line(),
        routine.name(),
        ofFunction,
        effects,
        transformer,
        "P {" + within(() -> text(precondition, printer()), notes).orElse("") + "}",
        regions,
        printer().of(behaviour().count().without(atom -> !analysis.symbols().isDetermined(atom))),
        notes.stream().distinct().toList());
  }

  private boolean returnsInteger(boolean ofFunction) {
    return (ofFunction || statement instanceof Stmt.Jump)
        && statement
            .parts()
            .filter(Stmt.Jump.class::isInstance)
            .flatMap(each -> each.expressions().stream())
            .allMatch(each -> each.type() instanceof CType.Integral);
  }

  private <T> Optional<T> within(Supplier<T> fact, List<String> notes) {
    try {
      analysis.sets().renew();
      analysis
          .sets()
          .require(
              Stream.iterate(
                      statement, Stmt.If.class::isInstance, each -> ((Stmt.If) each).otherwise())
                  .skip(MAX_CHAIN)
                  .findAny()
                  .isEmpty());
      return Optional.of(fact.get());
    } catch (Declined why) {
      notes.add("some facts are rough: " + why.reason());
      return Optional.empty();
    }
  }

  private void describe(
      Footprint footprint,
      Trace.Mode mode,
      List<StatementFacts.Effect> effects,
      List<StatementFacts.Elements> regions,
      List<String> notes) {
    boolean written = mode == Trace.Mode.WRITE;
    boolean scalar =
        footprint.location().whole().isPresent()
            || (footprint.location().variable().isPresent()
                && !footprint.location().path().contains(Location.SUBSCRIPT));
    boolean regular = behaviour().trace().all(Trace.Obstacle.class).findAny().isEmpty();
    String name = printer().of(footprint.location());
    effects.add(
        new StatementFacts.Effect(
            name,
            written,
            scalar
                && regular
                && within(() -> precondition.isWithin(footprint.must(mode)), notes).orElse(false)));
    if (!scalar) {
      regions.add(
          within(() -> region(footprint, mode, regular), notes)
              .orElse(new StatementFacts.Elements(name, written, false, "")));
    }
  }

  private StatementFacts.Elements region(Footprint footprint, Trace.Mode mode, boolean regular) {
    IntSet may = footprint.may(mode).and(precondition);
    IntSet shown = may.pieces().size() > MAX_PIECES ? may.hull() : may.withoutStrides();
    boolean exact =
        regular
            && analysis.isOneObject(footprint.location())
            && shown.isWithin(footprint.must(mode));
    Address element =
        new Address(
            footprint.location(),
            footprint.layout().subscripts(Lists.transform(footprint.coordinates(), Atom::poly)));
    return new StatementFacts.Elements(
        printer().of(element),
        mode == Trace.Mode.WRITE,
        exact,
        text(related(shown, footprint.may(mode)), printer()));
  }

  /** Leaves out what the precondition says of variables that have no bearing on a set. */
  private IntSet related(IntSet whole, IntSet core) {
    Set<Atom> atoms = core.atoms().collect(Collectors.toCollection(HashSet::new));
    List<Poly> constraints =
        whole.pieces().stream().flatMap(each -> each.inequalities().stream()).toList();
    for (int known = -1; known < atoms.size(); ) {
      known = atoms.size();
      constraints.stream()
          .filter(each -> each.atoms().anyMatch(atoms::contains))
          .forEach(each -> each.atoms().forEach(atoms::add));
    }
    return whole.forSome(product -> Collections.disjoint(product, atoms));
  }

  private String transformer(Predicate<Variable> shown) {
    Symbols symbols = analysis.symbols();
    Store exit = behaviour().exit();
    List<Variable> changed =
        exit.written().stream()
            .flatMap(each -> each.whole().stream())
            .filter(each -> each.type() instanceof CType.Integral && shown.test(each))
            .distinct()
            .toList();
    IntSet relation = analysis.sets().all();
    for (Variable each : changed) {
      Poly value = exit.values().get(each);
      relation =
          value == null
              ? relation
              : relation.and(
                  Condition.equal(
                      Atom.parameter(each.name() + "'", CType.Integral.LONG).poly(), value));
    }
    IntSet known = relation.forSome(product -> product.stream().anyMatch(symbols::hasUnknown));
    IntSet whole = known.and(precondition);
    return changed.stream().map(Variable::name).collect(joining(", ", "T(", ") {"))
        + text(related(whole.pieces().size() > MAX_PIECES ? whole.hull() : whole, known), printer())
        + "}";
  }

  private static String text(IntSet set, SymbolPrinter printer) {
    return set.isEmpty()
        ? "never"
        : set.pieces().stream()
            .map(each -> String.join(", ", printer.of(each)))
            .sorted()
            .collect(joining(" or "));
  }

  /** The header of the {@code for} loop that a counted {@code while} loop is. */
  private Optional<String> recovered() {
    if (!(statement instanceof Stmt.Loop loop && loop.keyword() == Stmt.Keyword.WHILE)) {
      return Optional.empty();
    }
    return function
        .iteration(loop)
        .filter(each -> each.trips().isPresent())
        .flatMap(
            each ->
                each.steps().keySet().stream()
                    .flatMap(variable -> header(each, variable).stream())
                    .findFirst());
  }

  private Optional<String> header(Iteration iteration, Variable variable) {
    Poly step = requireNonNull(iteration.steps().get(variable));
    Symbols symbols = analysis.symbols();
    if (!(variable.type() instanceof CType.Integral)
        || !step.isConstant()
        || step.constant() == 0) {
      return Optional.empty();
    }
    Atom value = Atom.parameter(variable.name() + "0", CType.Integral.LONG);
    Atom start = Symbols.only(symbols.entry(variable));
    // With the variable at its value of any iteration, the test of the first is the test of that.
    Condition test =
        Rewriting.of(symbols, Map.of(iteration.counter(), Poly.ZERO, start, value.poly()))
            .condition(iteration.domain());
    boolean alone =
        iteration.steps().entrySet().stream()
            .noneMatch(
                each ->
                    !each.getKey().equals(variable)
                        && test.values()
                            .flatMap(Poly::atoms)
                            .anyMatch(
                                atom ->
                                    symbols.mentions(
                                        atom, Symbols.only(symbols.entry(each.getKey())))));
    return Optional.of(
            "it is for (%1$s %2$s = %3$s; %4$s; %2$s += %5$s), where each iteration starts with %3$s == %2$s"
                .formatted(
                    variable.type(), value.text(), variable.name(), printer().of(test), step))
        .filter(each -> alone);
  }
}
