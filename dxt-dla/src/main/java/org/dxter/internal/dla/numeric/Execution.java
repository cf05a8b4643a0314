package org.dxter.internal.dla.numeric;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Algorithms;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.run.Interpreter;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;

/**
 * Runs the interfaces that a {@link Contract} defines, for one run of a graph.
 *
 * <p>One that has only equations runs by its own refinements at block size 1. The results of every
 * such call must satisfy the equations. So if they do not, the calls within it were right and its
 * rule is wrong, and the next rule takes over.
 */
public final class Execution {
  /** What a message says where the fault is not that of the rule being checked. */
  static final String CANNOT_RUN = " cannot be run, since ";

  /** A call that no refinement finishes. */
  private static final class Stuck extends Diagnostic {
    private static final long serialVersionUID = 1L;

    Stuck(String message) {
      super(message);
    }

    @Override
    protected Diagnostic saying(String message) {
      return this;
    }
  }

  private final Algorithms algorithms;
  private final boolean givenUnit;
  private final Map<Operands.Shape, List<Call>> calls = new HashMap<>();
  private final Map<Rule, Stuck> wrong = new LinkedHashMap<>();

  /** The calls that are under way, and those within them that could not be finished. */
  private Set<Operands.Shape> barred = new HashSet<>();

  /** The flag is what the caller says of a diagonal that is left to it. */
  public Execution(Algorithms algorithms, boolean givenUnit) {
    this.algorithms = algorithms;
    this.givenUnit = givenUnit;
  }

  Value value(Type type, Dense data) {
    return new Value(Structure.of(type, givenUnit), data);
  }

  /** The operands of a call. */
  List<Value> values(Call call, List<Dense> data) {
    List<Value> values = new ArrayList<>();
    for (Node operand : call.operands()) {
      values.add(value(operand.type(), data.get(values.size())));
    }
    return values;
  }

  private List<Operation> candidates(Expr.Apply call) {
    return algorithms.typing().vocabulary().operations(call.function()).stream()
        .filter(each -> each.contract().defines() && each.isCalledBy(call))
        .toList();
  }

  /** Whether a formula calls an interface that this runs. */
  boolean defines(Expr.Apply call) {
    return !candidates(call).isEmpty();
  }

  /** The results of such a call, given its arguments. Entries that they do not store are zero. */
  List<Dense> results(Expr.Apply call, IntFunction<Value> argument) {
    List<Operation> candidates = candidates(call);
    List<Value> values =
        IntStream.range(0, candidates.get(0).operands().size()).mapToObj(argument).toList();
    Operation best =
        Collections.max(candidates, Comparator.comparing(each -> likeness(each, values)));
    return results(best, values);
  }

  /** How many of the kinds and traits that an operation asks for the values have. */
  private static int likeness(Operation operation, List<Value> values) {
    int count = 0;
    for (int at = 0; at < values.size(); at++) {
      Operand.Spec spec = operation.operands().get(at).type();
      Structure structure = values.get(at).structure();
      count += spec.kind().equals(structure.kind()) ? 1 : 0;
      count +=
          (int) spec.traits().stream().filter(t -> structure.traits().contains("" + t)).count();
    }
    return count;
  }

  List<Dense> results(Operation operation, List<Value> values) {
    Operands operands = Operands.of(operation, values);
    Operands.Shape shape = operands.shape();
    Set<Operands.Shape> outer = new HashSet<>(barred);
    if (!barred.add(shape)) {
      throw unfinished(shape);
    }
    List<Call> typed = calls(shape);
    List<Dense> results =
        operation.contract().algorithm().isEmpty()
            ? byRefinements(typed, operands)
            : run(algorithms.plain(typed.get(0)), operands.copies());
    barred = outer;
    List<Dense> placed = new ArrayList<>();
    for (Node result : typed.get(0).results()) {
      Dense stored = value(result.type(), results.get(placed.size())).stored();
      placed.add(operands.placed(placed.size(), stored));
    }
    return placed;
  }

  private List<Call> calls(Operands.Shape shape) {
    Typing typing = algorithms.typing();
    return calls.computeIfAbsent(
        shape.ranked(),
        ranked -> {
          List<Typing.Signature> signatures = ranked.signatures(typing);
          return Stream.concat(
                  signatures.stream().limit(1),
                  signatures.stream().skip(1).filter(each -> typing.result(each).isPresent()))
              .map(algorithms::call)
              .distinct()
              .toList();
        });
  }

  private List<Dense> byRefinements(List<Call> typed, Operands operands) {
    Call call = typed.get(0);
    List<Dense> targets =
        Simulator.overwritten(call, Lists.transform(operands.values(), Value::data));
    if (call.fresh().isEmpty() && targets.stream().allMatch(Dense::isEmpty)) {
      return targets;
    }
    List<Stuck> reasons = new ArrayList<>();
    for (Algorithms.Unblocked way :
        Iterables.concat(Lists.transform(typed, algorithms::refinements))) {
      try {
        return checked(way, call, operands);
      } catch (Stuck stuck) {
        reasons.add(stuck);
      }
    }
    throw Stream.concat(reasons.stream().filter(wrong::containsValue), reasons.stream())
        .findFirst()
        .orElseGet(() -> unfinished(operands.shape()));
  }

  /** A result that is not finite may be the fault of the data, so it bars no rule. */
  private List<Dense> checked(Algorithms.Unblocked way, Call call, Operands operands) {
    Rule rule = way.rule();
    Stuck known = wrong.get(rule);
    if (known != null) {
      throw known;
    }
    List<Dense> results = run(way.graph(), operands.copies());
    List<Value> before = values(call, operands.copies());
    if (!before.stream().allMatch(Value::isFinite)) {
      return results;
    }
    String culprit =
        "%s%srule %s at %s"
            .formatted(call.operation().name(), CANNOT_RUN, rule.title(), rule.location());
    if (!Streams.zip(call.results().stream().map(Node::type), results.stream(), this::value)
        .allMatch(Value::isFinite)) {
      throw new Algebra.Singular(culprit + " gives no finite result " + sizes(operands.shape()));
    }
    Optional<String> violation = violation(call, before, results);
    if (violation.isPresent()) {
      Stuck blame =
          new Stuck(culprit + " is wrong: " + violation.get() + ", " + sizes(operands.shape()));
      wrong.put(rule, blame);
      throw blame;
    }
    return results;
  }

  /** Which of its equations the results of a call do not satisfy. */
  Optional<String> violation(Call call, List<Value> before, List<Dense> results) {
    List<Dense> whole =
        Streams.zip(
                call.results().stream(),
                results.stream(),
                (result, data) ->
                    call.fresh().contains(result) ? value(result.type(), data).expanded() : data)
            .toList();
    return new Equations(call.operation(), before, whole, this).violation();
  }

  private static Stuck unfinished(Operands.Shape shape) {
    Operation operation = shape.operation();
    String cause =
        operation.contract().algorithm().isEmpty()
            ? "only equations define it, and none of its refinements finishes it %s; add one that"
                + " makes the sizes smaller, or a base case for sizes that are 1"
            : "its algorithm calls it again %s";
    return new Stuck(
        operation + " at " + operation.location() + CANNOT_RUN + cause.formatted(sizes(shape)));
  }

  private static String sizes(Operands.Shape shape) {
    return "with " + Joiner.on(", ").withKeyValueSeparator(" = ").join(shape.extents());
  }

  /** Changes the operands of a call, in place, into the data of one of its draws. */
  void draw(Call call, List<Dense> data, Contract.Draw draw) {
    Operands.Shape shape = Operands.of(call.operation(), values(call, data)).shape();
    run(algorithms.draw(calls(shape).get(0), draw), data);
  }

  /** Runs a graph in place, on data for its parameters. */
  List<Dense> run(Graph graph, List<Dense> data) {
    return run(graph, parameter -> data.get(parameter.index()));
  }

  List<Dense> run(Graph graph, Function<Node.Parameter, Dense> data) {
    return new Interpreter<>(new SharedMemory(this), block -> 1, new Random(0)).run(graph, data);
  }
}
