package org.dxter.internal.dla.seed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Sum;
import org.dxter.internal.dla.numeric.Specification;

/**
 * A seed as it is written, for checks to execute: each statement is one step that evaluates its
 * formula on whole matrices, and keeps the entries that its target stores.
 */
final class Definition {
  private final Map<String, Node.Parameter> variables;
  private final Map<String, Node> values;
  private final List<Specification.Assumption> assumptions = new ArrayList<>();
  private final SourceLocation location;

  Definition(Map<String, Node.Parameter> variables, SourceLocation location) {
    this.location = location;
    this.variables = variables;
    this.values = new LinkedHashMap<>(variables);
  }

  Graph graph() {
    return new Graph(
        variables.entrySet().stream()
            .map(each -> requireNonNull(values.get(each.getKey())))
            .filter(value -> !(value instanceof Node.Parameter))
            .toList());
  }

  List<Specification.Assumption> assumptions() {
    return List.copyOf(assumptions);
  }

  /** Notes that the next statement takes a matrix to be positive definite. */
  void assume(Expr matrix) {
    Expr factor = new Expr.Apply("chol", new Expr.Apply("full", matrix));
    Statement.Assign statement =
        new Statement.Assign(List.of(), factor, Optional.empty(), location);
    List<Node> results = new ArrayList<>(graph().results());
    results.add(step(statement, Type.SCALAR.ofKind("matrix")));
    assumptions.add(new Specification.Assumption(matrix, new Graph(results)));
  }

  /** Adds a statement that is a graph on the bare variables. */
  void call(Graph statement) {
    Map<Node, Node> current = new HashMap<>();
    variables.forEach(
        (name, parameter) -> current.put(parameter, requireNonNull(values.get(name))));
    List<String> names = List.copyOf(variables.keySet());
    for (Node result : statement.replace(current).results()) {
      values.put(names.get(((Node.Parameter) result.home()).index()), result);
    }
  }

  /** Adds a formula. A new name holds its value whole, whatever structure was seen in it. */
  void formula(Statement.Assign statement, Type seen) {
    String target = statement.targets().get(0);
    boolean stored = variables.containsKey(target);
    Type type =
        stored || Matrices.isScalar(seen)
            ? seen
            : Type.SCALAR
                .ofKind("matrix")
                .resized(List.of(seen.sizes().get(0), Lists.reverse(seen.sizes()).get(0)));
    values.put(target, step(stored ? statement : statement.bare(), type));
  }

  /** A step on the variables as they are now. Without a target, its result is a new value. */
  private Call step(Statement.Assign statement, Type type) {
    List<String> names =
        Stream.concat(
                statement.targets().stream(),
                statement.value().parts().filter(Expr.Name.class::isInstance).map(Expr::toString))
            .distinct()
            .toList();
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
            Optional.of(statement.with(whole(statement.value()))),
            Contract.NONE,
            Optional.empty(),
            List.of(),
            statement.location());
    return Call.of(operation, Call.NO_LAYER, names.stream().map(values::get).toList(), type);
  }

  /** In a meaning, a bare name is only what its matrix stores. */
  private static Expr whole(Expr expr) {
    if (!(expr instanceof Expr.Apply e)) {
      return expr instanceof Expr.Name name && !Sum.isScalarName(name.text())
          ? new Expr.Apply("full", expr)
          : expr;
    } else if (e.function().equals("full")) {
      return whole(e.argument(0));
    }
    return e.function().equals("chol") && e.argument(0) instanceof Expr.Name
        ? e
        : e.map(Definition::whole);
  }
}
