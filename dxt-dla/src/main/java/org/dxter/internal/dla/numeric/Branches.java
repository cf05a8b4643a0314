package org.dxter.internal.dla.numeric;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;

/** Which ways the conditions of a rule have gone, in branches and in {@code if(...)}. */
final class Branches {
  /** A condition, and how many with the same text stand before it. */
  private record Condition(Expr text, int earlier) {}

  private record Outcome(Condition condition, boolean holds) {}

  private final Set<Outcome> possible = new LinkedHashSet<>();
  private final Set<Outcome> seen = new HashSet<>();

  /** Why a check has not covered its rule, if it has not. */
  Optional<String> missed() {
    return possible.stream()
        .filter(outcome -> !seen.contains(outcome))
        .map(
            outcome ->
                "no sample data makes '%s' %s, so that case was not checked; give the operation 'draws' that do"
                    .formatted(outcome.condition().text(), outcome.holds()))
        .findFirst();
  }

  /** A machine that notes the outcomes as it runs a right side. */
  Simulator.Factory watching(Graph graph, Simulator.Factory machine) {
    Set<Node> guards =
        graph.nested(Loop.class).stream()
            .filter(loop -> loop.header().entry() instanceof Entry.Arm)
            .map(arm -> arm.inputs().get(0))
            .collect(toSet());
    Multiset<Expr> texts = HashMultiset.create();
    SetMultimap<Call, Condition> conditions = LinkedHashMultimap.create();
    for (Call call : new LinkedHashSet<>(graph.nested(Call.class))) {
      Set<Expr> tests = new LinkedHashSet<>(call.isArithmetic() ? tests(formula(call)) : List.of());
      if (guards.contains(call)) {
        tests.add(formula(call));
      }
      tests.forEach(test -> conditions.put(call, new Condition(test, texts.add(test, 1))));
    }
    for (Condition condition : conditions.values()) {
      possible.addAll(List.of(new Outcome(condition, true), new Outcome(condition, false)));
    }
    List<Outcome> arms =
        graph.nested(Loop.class).stream().flatMap(loop -> onSize(loop).stream()).toList();
    possible.addAll(arms);
    return conditions.isEmpty() && arms.isEmpty()
        ? machine
        : (random, execution) ->
            new Watcher<>(machine.create(random, execution), execution, conditions, seen);
  }

  /** What has come of a branch on a size, if this arm of it runs. */
  private static Optional<Outcome> onSize(Loop arm) {
    if (!(arm.header().entry() instanceof Entry.Base base)) {
      return Optional.empty();
    }
    Expr test =
        new Expr.Apply("<=", new Expr.Name("a size"), new Expr.Name(base.range().block().name()));
    return Optional.of(new Outcome(new Condition(test, 0), base.first()));
  }

  private static Expr formula(Call call) {
    return call.isArithmetic()
        ? Matrices.formula(call)
        : new Expr.Apply(call.operation().name(), new Expr.Name("..."));
  }

  private static boolean isChoice(Expr expr) {
    return expr instanceof Expr.Apply e && e.function().equals("if");
  }

  private static List<Expr> tests(Expr formula) {
    return formula
        .parts()
        .filter(Branches::isChoice)
        .map(e -> ((Expr.Apply) e).argument(0))
        .toList();
  }

  /** The parts of a formula that its value depends on: of an {@code if}, only the side it takes. */
  private static Stream<Expr> taken(Expr formula, Predicate<Expr> holds) {
    List<Expr> inner = formula instanceof Expr.Apply e ? e.arguments() : List.of();
    if (isChoice(formula)) {
      inner = List.of(inner.get(0), inner.get(holds.test(inner.get(0)) ? 1 : 2));
    }
    return Stream.concat(Stream.of(formula), inner.stream().flatMap(each -> taken(each, holds)));
  }

  private record Watcher<D>(
      Simulator<D> machine,
      Execution execution,
      SetMultimap<Call, Condition> conditions,
      Set<Outcome> seen)
      implements Simulator<D> {
    @Override
    public List<D> apply(Call call, List<D> inputs, Frame<D> frame) {
      Set<Condition> own = conditions.get(call);
      if (call.isArithmetic() && !own.isEmpty()) {
        Meaning meaning =
            new Meaning(call, inputs.stream().map(machine::fetch).toList(), execution);
        Predicate<Expr> holds = test -> Scalars.holds(meaning.number(test));
        List<Expr> taken = taken(formula(call), holds).toList();
        own.stream()
            .filter(condition -> taken.contains(condition.text()))
            .forEach(condition -> seen.add(new Outcome(condition, holds.test(condition.text()))));
      }
      List<D> results = machine.apply(call, inputs, frame);
      if (!call.isArithmetic()) {
        own.forEach(condition -> seen.add(new Outcome(condition, machine.holds(results.get(0)))));
      }
      return results;
    }

    @Override
    public void body(Loop loop, List<D> inputs, Consumer<List<D>> run) {
      onSize(loop).ifPresent(seen::add);
      machine.body(loop, inputs, run);
    }

    @Override
    public D load(Type type, Dense matrix) {
      return machine.load(type, matrix);
    }

    @Override
    public Dense fetch(D value) {
      return machine.fetch(value);
    }

    @Override
    public D number(double value) {
      return machine.number(value);
    }

    @Override
    public int extent(D value, int axis) {
      return machine.extent(value, axis);
    }

    @Override
    public D slice(D value, int axis, int from, int to) {
      return machine.slice(value, axis, from, to);
    }

    @Override
    public D join(D first, D second, int axis) {
      return machine.join(first, second, axis);
    }

    @Override
    public double real(D number) {
      return machine.real(number);
    }

    @Override
    public boolean holds(D number) {
      return machine.holds(number);
    }
  }
}
