package org.dxter.internal.core.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;

/** Makes a primitive of each statement that computes with single numbers. */
public final class Arithmetic {
  /** The cost of so many operations on numbers. */
  static final String COST = "arithmetic";

  private record Form(Statement.Assign meaning, List<Operand> operands) {}

  private final Map<Form, Operation> operations = new ConcurrentHashMap<>();

  /**
   * The statement on these values of its names.
   *
   * @param exists whether its target is among them; if not, the result is a fresh scalar
   */
  public Call call(Statement.Assign statement, boolean exists, Function<String, Node> variables) {
    Map<String, Node> values = Maps.toMap(names(statement, exists), variables::apply);
    List<Operand> operands = new ArrayList<>();
    values.forEach((name, value) -> operands.add(operand(name, value.type())));
    Statement.Assign meaning =
        new Statement.Assign(
            statement.targets(), statement.value(), Optional.empty(), new SourceLocation("", 0));
    Operation operation =
        operations.computeIfAbsent(new Form(meaning, operands), form -> operation(form, exists));
    Type type = exists ? requireNonNull(values.get(meaning.targets().get(0))).type() : Type.SCALAR;
    return Call.of(operation, Call.NO_LAYER, List.copyOf(values.values()), type);
  }

  /** The operands of a statement, in order. */
  public static List<String> names(Statement.Assign statement, boolean exists) {
    return Stream.concat(
            statement.value().names().stream(),
            statement.targets().stream().filter(target -> exists))
        .distinct()
        .toList();
  }

  private static Operand operand(String name, Type type) {
    if (!type.sizes().stream().allMatch(Size::isOne)) {
      throw new Typing.Mismatch(
          "arithmetic takes scalars and 1 x 1 blocks, but %s is %s; sweep it 'by 1', or ask that its sizes are == 1"
              .formatted(name, type));
    }
    List<Expr> sizes = Collections.nCopies(type.sizes().size(), new Expr.Name(Operand.Spec.ONE));
    return new Operand(name, new Operand.Spec(new Expr.Name(Operand.Spec.ANY), sizes, List.of()));
  }

  /** Its name is the statement, so that two variables with equal values stay apart. */
  private static Operation operation(Form form, boolean exists) {
    Statement.Assign meaning = form.meaning();
    Operand.Spec scalar = new Operand.Spec(new Expr.Name(Type.SCALAR.kind()), List.of(), List.of());
    return new Operation(
        Operation.Role.ARITHMETIC,
        meaning.toString(),
        List.of(),
        form.operands(),
        exists ? Optional.empty() : Optional.of(scalar),
        List.of(),
        Optional.empty(),
        List.of(),
        Optional.of(meaning),
        Contract.NONE,
        Optional.of(
            new Expr.Apply(COST, new Expr.Num((double) meaning.value().functions().count()))),
        List.of(),
        meaning.location());
  }
}
