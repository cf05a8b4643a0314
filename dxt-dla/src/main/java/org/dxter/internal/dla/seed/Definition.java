package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Algorithms;
import org.dxter.internal.core.rules.Extents;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.numeric.Specification;
import org.dxter.internal.dla.numeric.WrittenFormula;

/**
 * A seed as it is written, for checks to execute: each statement is one step that evaluates its
 * formula on whole matrices, and keeps the entries that its target stores.
 */
final class Definition {
  private static final Type MATRIX = Type.SCALAR.ofKind("matrix");

  private final Declaration.Seed seed;
  private final ImmutableMap<String, Node.Parameter> variables;
  private final Map<String, Node> values;
  private final List<Specification.Assumption> assumptions;

  /** The names that keep their storage: the declared ones, and in a loop those from outside. */
  private final Set<String> stored;

  /** In a loop's body, the first iteration after all that precedes it, for the assumptions. */
  private final Optional<Definition> first;

  Definition(Declaration.Seed seed, ImmutableMap<String, Node.Parameter> variables) {
    this.seed = seed;
    this.variables = variables;
    this.values = new LinkedHashMap<>(variables);
    this.assumptions = new ArrayList<>();
    this.stored = variables.keySet();
    this.first = Optional.empty();
  }

  private Definition(
      Definition outer, Map<String, Node> values, Set<String> stored, Optional<Definition> first) {
    this.seed = outer.seed;
    this.variables = outer.variables;
    this.values = new LinkedHashMap<>(values);
    this.assumptions = outer.assumptions;
    this.stored = stored;
    this.first = first;
  }

  Specification specification(List<Program.Bound> bounds, Algorithms algorithms) {
    int count = seed.operands().size();
    return new Specification(
        new Program(
            seed,
            ImmutableMap.copyOf(Maps.filterValues(variables, each -> each.index() < count)),
            ImmutableMap.copyOf(Maps.filterValues(variables, each -> each.index() >= count)),
            changes(variables.keySet()),
            bounds),
        List.copyOf(assumptions),
        algorithms);
  }

  private Graph changes(Set<String> names) {
    return new Graph(
        Maps.filterKeys(values, names::contains).values().stream()
            .filter(value -> !(value instanceof Node.Parameter))
            .toList());
  }

  /** Notes that the next statement takes a matrix to be definite. */
  void assume(Expr matrix, boolean negative) {
    if (first.isPresent()) {
      first.get().assume(matrix, negative);
      return;
    }
    Expr factor = new Expr.Apply("chol", new Expr.Apply(negative ? Expr.NEGATE : "full", matrix));
    Statement.Assign statement =
        new Statement.Assign(List.of(), factor, Optional.empty(), seed.location());
    List<Node> results = new ArrayList<>(changes(variables.keySet()).results());
    results.add(step(statement, MATRIX));
    boolean minus = negative && matrix instanceof Expr.Apply e && e.function().equals(Expr.NEGATE);
    String claim =
        Shorthands.shown(minus ? ((Expr.Apply) matrix).argument(0) : matrix)
            + " is "
            + (negative && !minus ? "negative" : "positive")
            + " definite";
    assumptions.add(new Specification.Assumption(claim, new Graph(results)));
  }

  /** Adds a statement that is a graph on the bare variables. */
  void call(Graph statement) {
    first.ifPresent(iteration -> iteration.call(statement));
    Map<Node, Node> current = new HashMap<>();
    variables.forEach(
        (name, parameter) -> current.put(parameter, requireNonNull(values.get(name))));
    List<String> names = List.copyOf(variables.keySet());
    Streams.forEachPair(
        statement.results().stream()
            .map(result -> names.get(((Node.Parameter) result.home()).index())),
        statement.replace(current).results().stream(),
        values::put);
  }

  /** Adds a formula. A new name holds its value whole, whatever structure was seen in it. */
  void formula(Statement.Assign statement, boolean scalar) {
    first.ifPresent(iteration -> iteration.formula(statement, scalar));
    String target = statement.targets().get(0);
    values.put(
        target,
        stored.contains(target)
            ? step(statement, requireNonNull(values.get(target)).type())
            : step(statement.bare(), scalar ? Type.SCALAR : MATRIX));
  }

  /** Adds a loop, whose body an action defines. Its test is a scalar that the body assigns. */
  void repeat(Statement.Repeat loop, Consumer<Definition> action) {
    List<String> names =
        Stream.concat(Stream.of("" + loop.test().orElseThrow()), values.keySet().stream())
            .distinct()
            .toList();
    List<Node> inputs = names.stream().map(name -> requireNonNull(values.get(name))).toList();
    Definition before = this;
    while (before.first.isPresent()) {
      before = before.first.get();
    }
    Definition body =
        new Definition(
            this,
            Maps.toMap(
                names,
                name ->
                    new Node.Parameter(
                        names.indexOf(name), "", inputs.get(names.indexOf(name)).type())),
            Set.copyOf(names),
            Optional.of(new Definition(this, before.values, before.stored, Optional.empty())));
    action.accept(body);
    Loop.Header header =
        Loop.Header.once(Program.REPEAT, inputs.size(), new Entry.Repeat(loop.times()));
    Graph graph = body.changes(body.stored);
    leave(header, names, graph);
    first.ifPresent(iteration -> iteration.leave(header, names, graph));
  }

  private void leave(Loop.Header header, List<String> names, Graph body) {
    Loop loop =
        Loop.of(
            header, names.stream().map(name -> requireNonNull(values.get(name))).toList(), body);
    loop.writtenInputs().forEach(at -> values.put(names.get(at), new Node.Combine(loop, at)));
  }

  /** A step on the variables as they are now. Without a target, its result is a new value. */
  private Call step(Statement.Assign statement, Type type) {
    Expr value =
        statement
            .value()
            .substitute(Maps.toMap(Shorthands.sizesIn(statement.value()), this::extent));
    List<String> names =
        Stream.concat(statement.targets().stream(), value.names().stream())
            .filter(values::containsKey)
            .distinct()
            .toList();
    List<Expr> arguments = new ArrayList<>(List.of(value));
    statement.target().ifPresent(target -> arguments.add(new Expr.Name(target)));
    Operand.Spec any = new Operand.Spec(new Expr.Name(Operand.Spec.ANY), List.of(), List.of());
    Operation operation =
        new Operation(
            Operation.Role.INTERFACE,
            "" + statement,
            List.of(),
            names.stream().map(name -> new Operand(name, any)).toList(),
            Optional.empty(),
            List.of(),
            Optional.empty(),
            List.of(),
            Optional.of(statement.with(new Expr.Apply(WrittenFormula.FUNCTION, arguments))),
            Contract.NONE,
            Optional.empty(),
            List.of(),
            statement.location());
    return Call.of(operation, Call.NO_LAYER, names.stream().map(values::get).toList(), type);
  }

  private Expr extent(String size) {
    List<String> names = variables.keySet().asList();
    return Extents.of(
            Shorthands.size(size),
            variables.values().asList().subList(0, seed.operands().size()),
            (operand, axis) ->
                new Expr.Apply(
                    axis == 0 ? "rows" : "columns", new Expr.Name(names.get(operand.index()))))
        .orElseThrow();
  }
}
