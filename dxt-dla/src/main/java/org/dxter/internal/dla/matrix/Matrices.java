package org.dxter.internal.dla.matrix;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Domain;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;

/** What the engine needs to know of matrices beyond rule text. Targets add to it. */
public class Matrices implements Domain {
  private static final List<Integer> ROWS = List.of(0);
  private static final List<Integer> COLUMNS = List.of(1);
  private static final List<Integer> BOTH = List.of(0, 1);
  private static final ImmutableMap<String, Partition> PARTITIONS =
      ImmutableMap.of(
          "down", new Partition(ROWS, false),
          "right", new Partition(COLUMNS, false),
          "diagonal", new Partition(BOTH, false),
          "up", new Partition(ROWS, true),
          "left", new Partition(COLUMNS, true),
          "diagonal_up", new Partition(BOTH, true));

  public static boolean isScalar(Type type) {
    return type.sizes().isEmpty();
  }

  public static boolean isMatrix(Type type) {
    return type.sizes().size() == 2;
  }

  /** The fresh results of a call that are no scalars. */
  public static List<Node> temporaries(Call call) {
    return call.fresh().stream().filter(each -> !isScalar(each.type())).toList();
  }

  /** Whether the storage beneath any transposing view holds a lower triangle. */
  public static boolean storesLower(Type type) {
    return type.is("lower") != Transposition.of(type).transposes();
  }

  @Override
  public Map<String, Partition> partitions() {
    return PARTITIONS;
  }

  @Override
  public List<String> axes() {
    return List.of("rows", "columns");
  }

  @Override
  public Type block(Type whole, List<Integer> axes, String part, List<Size> sizes) {
    Type block = whole.resized(sizes);
    if (whole.is("matrix") || !isMatrix(whole)) {
      return block;
    }
    if (!axes.equals(BOTH)) {
      throw new Diagnostic("a " + whole.kind() + " matrix can only be swept along its diagonal");
    }
    int below = Node.Parameter.digit(part, 0) - Node.Parameter.digit(part, 1);
    if (below != 0 && (below > 0) != whole.is("lower")) {
      throw new Typing.Unstored("this block lies in the triangle that is not stored");
    }
    return below == 0 ? block : block.ofKind("matrix").without("triangle").without("diagonal");
  }

  @Override
  public Type join(Type first, Type second, int axis) {
    for (Type block : List.of(first, second)) {
      if (isMatrix(block) && !block.is("matrix")) {
        throw new Diagnostic("a " + block.kind() + " block cannot be joined to another");
      }
    }
    return Domain.super.join(first, second, axis);
  }

  @Override
  public boolean isArithmetic(Expr expr) {
    return Scalars.isArithmetic(expr);
  }

  @Override
  public boolean independent(Loop loop) {
    return Summing.isIn(loop) ? Summing.fits(loop) : Dependences.independent(loop);
  }

  @Override
  public Type view(String name, Type operand) {
    return switch (name) {
      case Expr.ADJOINT, "transpose" -> transposed(operand, Transposition.ofView(name));
      case "tril" -> triangle(operand, "lower");
      case "triu" -> triangle(operand, "upper");
      case "trilu" -> triangle(operand, "lower").with("diagonal", "unit");
      case "triuu" -> triangle(operand, "upper").with("diagonal", "unit");
      case Expr.NEGATE, "conj" -> operand;
      case "times" -> Type.SCALAR;
      default -> throw new Diagnostic("there is no view '" + name + "' of a matrix");
    };
  }

  private static Type triangle(Type type, String triangle) {
    if (!type.is("matrix") && !type.is(triangle)) {
      throw new Typing.Unstored("the " + triangle + " triangle of " + type + " is not stored");
    }
    return type.is("triangular")
        ? type
        : type.ofKind("triangular").with("triangle", triangle).with("diagonal", "non_unit");
  }

  private static Type transposed(Type type, Transposition flip) {
    Type result =
        Transposition.of(type).then(flip).stamp(type.resized(Lists.reverse(type.sizes())));
    if (!type.is("matrix")) {
      result = result.with("triangle", type.is("lower") ? "upper" : "lower");
    }
    // A trait with a value for each axis, such as a distribution, turns with the matrix.
    for (Map.Entry<String, Expr> trait : type.traits().entrySet()) {
      if (trait.getValue() instanceof Expr.Tuple axes) {
        result = result.with(trait.getKey(), new Expr.Tuple(Lists.reverse(axes.items())));
      }
    }
    return result;
  }

  @Override
  public Formulas notation(List<Operation> interfaces) {
    return new Notation(interfaces);
  }

  /**
   * Works out arithmetic on numbers, so that equal updates are one node however they are spelled.
   */
  @Override
  public Node fold(Call call) {
    if (call.isArithmetic() && call.isFresh() && formula(call) instanceof Expr.Num number) {
      return new Node.Literal(number.value());
    } else if (!call.isView() || !isScalar(call.type())) {
      return call;
    }
    List<Node> factors = new ArrayList<>();
    double number = call.operation().name().equals(Expr.NEGATE) ? -1 : 1;
    for (Node input : call.inputs()) {
      if (input instanceof Node.Literal literal) {
        number *= literal.value();
      } else {
        factors.add(input);
      }
    }
    if (factors.isEmpty()) {
      return new Node.Literal(number);
    }
    return number == 1 && factors.size() < call.inputs().size() ? factors.get(0) : call;
  }

  /** What a step of arithmetic computes, with the numbers among its operands worked in. */
  public static Expr formula(Call arithmetic) {
    Map<String, Expr> numbers = new HashMap<>();
    Streams.forEachPair(
        arithmetic.operation().operands().stream(),
        arithmetic.inputs().stream(),
        (operand, value) -> {
          if (value instanceof Node.Literal literal) {
            numbers.put(operand.name(), new Expr.Num(literal.value()));
          }
        });
    return Scalars.simplified(
        arithmetic.operation().meaning().orElseThrow().value().substitute(numbers));
  }

  @Override
  public Map<String, UnaryOperator<Declaration.Rewrite>> symmetries() {
    return ImmutableMap.copyOf(Maps.uniqueIndex(List.of(Symmetry.values()), Symmetry::word));
  }

  @Override
  public List<Derived> fusions(Graph graph, Typing typing) {
    return Fusion.all(graph, typing);
  }
}
