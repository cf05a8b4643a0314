package org.dxter.internal.c.flow;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.tree.Atom;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Operator;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;

/** Runs a loop that has been started, from the behaviour of one round of it. */
final class LoopExecution {
  private final ExecutionState state;
  private final Symbols symbols;
  private final Stmt.Loop loop;
  private final Map.Entry<Condition, Behaviour> test;
  private final Behaviour round;
  private final Atom counter;
  private final Rewriting before;
  private final Map<Variable, Poly> steps = new LinkedHashMap<>();

  LoopExecution(ExecutionState state, Execution function, Stmt.Loop loop) {
    this.state = state;
    this.symbols = state.symbols;
    this.loop = loop;
    // Only those constants hold in every round that a round under them leaves alone.
    Set<Variable> assigned = function.specializer().isPresent() ? loop.assigned() : Set.of();
    Premises next = function.known(state.store).keeping(each -> !assigned.contains(each));
    Premises given;
    Behaviour once;
    do {
      given = next;
      once = round(state.analysis, function, loop, given);
      Store exit = once.exit();
      next = given.keeping(each -> !exit.touches(Address.of(each).location()));
    } while (!next.equals(given));
    this.test = function.test(loop.test(), loop.span(), given);
    this.round = once;
    this.counter = symbols.counter();
    this.before = Rewriting.after(symbols, state.store);
    round
        .exit()
        .values()
        .forEach(
            (variable, value) ->
                step(variable, value)
                    .filter(step -> step.atoms().allMatch(this::isInvariant))
                    .ifPresent(step -> steps.put(variable, before.poly(step))));
  }

  /** The test, the body and the step. */
  static Behaviour round(Analysis analysis, Execution function, Stmt.Loop loop, Premises given) {
    ExecutionState once = new ExecutionState(analysis, given);
    if (testsFirst(loop)) {
      once.append(function.test(loop.test(), loop.span(), given).getValue());
    }
    once.append(function.of(loop.body(), once.store));
    once.land(Stmt.Keyword.CONTINUE);
    Evaluation evaluation = new Evaluation(once, function, loop.span());
    (testsFirst(loop) ? loop.step() : Optional.of(loop.test())).ifPresent(evaluation::value);
    return once.behaviour();
  }

  static boolean testsFirst(Stmt.Loop loop) {
    return loop.keyword() != Stmt.Keyword.DO;
  }

  Map<Variable, Poly> carried() {
    return round.exit().values();
  }

  private Optional<Poly> step(Variable variable, Poly value) {
    Poly old = symbols.entry(variable);
    if (variable.type() instanceof CType.Integral) {
      return Optional.of(value.minus(old));
    }
    CType element = variable.type().element();
    Address now = symbols.target(value, element);
    return now.location().equals(symbols.target(old, element).location())
        ? Optional.of(now.subscripts().get(0))
        : Optional.empty();
  }

  private boolean isInvariant(Atom atom) {
    return symbols
        .parts(atom)
        .map(symbols::meaning)
        .noneMatch(
            part ->
                part instanceof Symbol.Unknown
                    || (part instanceof Symbol.Load load
                        && round.exit().touches(load.address().location())));
  }

  /** Memory after so many iterations. */
  private Store after(Optional<Poly> iterations) {
    Store store = state.store.copy();
    store.clobber(round.exit().havoc());
    for (Location each : round.exit().written()) {
      store.clobber(
          each.root() instanceof Location.Behind behind && !isInvariant(behind.pointer())
              ? symbols.anywhere(behind.pointer(), each.type())
              : before.location(each));
    }
    iterations.ifPresent(
        count ->
            steps.forEach(
                (variable, step) -> store.set(variable, advanced(variable, step.times(count)))));
    return store;
  }

  private Poly advanced(Variable variable, Poly distance) {
    Poly start = before.poly(symbols.entry(variable));
    return variable.type() instanceof CType.Integral
        ? start.plus(distance)
        : symbols.of(
            new Symbol.AddressOf(symbols.element(start, distance, variable.type().element())));
  }

  Iteration finish() {
    Store head = after(Optional.of(counter.poly()));
    Rewriting within =
        new Rewriting(
            symbols,
            address -> head.load(address, List.of(counter.poly())),
            unknown ->
                symbols.of(
                    new Symbol.Unknown(
                        unknown.id(),
                        unknown.holder(),
                        Stream.concat(unknown.iterations().stream(), Stream.of(counter.poly()))
                            .toList())));
    Condition runs =
        testsFirst(loop) ? approached(within.condition(test.getKey())) : Condition.always();
    Condition domain = Condition.atLeast(counter.poly(), Poly.ZERO).and(runs);
    Optional<Poly> trips = round.jumps().isEmpty() ? trips(runs) : Optional.empty();
    Iteration iteration =
        new Iteration(
            counter,
            domain,
            trips,
            within.trace(round.trace()),
            head,
            steps,
            within.count(round.count()),
            round.jumps());
    Count total = iteration.count().sum(counter, trips, symbols);
    Store exit = after(trips);
    state.add(new Trace.Repeat(loop.span(), counter, domain, trips.isPresent(), iteration.trace()));
    state.spend(total);
    state.store = exit;
    // The last test has no iteration of its own.
    state.branch(
        trips.isPresent() ? Condition.always() : symbols.unknownCondition(),
        way -> way.append(test.getValue()),
        way -> {});
    state.mayJump(Sets.difference(round.jumps(), Set.of(Stmt.Keyword.BREAK)));
    return iteration;
  }

  /**
   * {@code p != end} as {@code p < end}, if nothing else ends the loop and p steps by one. From
   * beyond its end, such a loop could only overflow.
   */
  private Condition approached(Condition runs) {
    boolean overflows =
        loop.test() instanceof CExpr.Binary e
            && e.operator() == Operator.UNEQUAL
            && e.children().stream()
                .allMatch(
                    each ->
                        each.type().isIndexable()
                            || (!each.type().isUnsigned()
                                && each.type().size().orElse(0) >= Integer.BYTES
                                && !state.analysis.program().wrapsSigned()));
    return overflows && round.jumps().isEmpty() && round.exit().havoc() == Store.Havoc.NONE
        ? runs.values()
            .filter(room -> room.coefficient(counter) == -1 && isFixed(atStart(room)))
            .findFirst()
            .map(room -> Condition.atLeast(room, Poly.ZERO))
            .orElse(runs)
        : runs;
  }

  /** Known if the test is made of linear bounds, which fail for good once they have failed. */
  private Optional<Poly> trips(Condition runs) {
    List<Condition> fixed = new ArrayList<>();
    List<Poly> limits = new ArrayList<>();
    for (Condition each : runs.conjuncts().toList()) {
      if (each.values().allMatch(this::isFixed)) {
        fixed.add(each);
      } else if (each instanceof Condition.NotNegative bound
          && bound.value().coefficient(counter) < 0
          && isFixed(atStart(bound.value()))) {
        Poly room = atStart(bound.value());
        fixed.add(Condition.atLeast(room, Poly.ZERO));
        limits.add(symbols.quotient(room, -bound.value().coefficient(counter)).plus(1));
      } else {
        return Optional.empty();
      }
    }
    return limits.stream()
        .reduce((a, b) -> symbols.choice(Condition.less(a, b), a, b))
        .map(least -> symbols.choice(Condition.all(fixed.stream()), least, Poly.ZERO));
  }

  private Poly atStart(Poly value) {
    return value.filter(product -> !product.equals(List.of(counter)));
  }

  private boolean isFixed(Poly value) {
    return value.atoms().noneMatch(atom -> symbols.mentions(atom, counter));
  }
}
