package org.dxter.internal.dla.numeric;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * Executes an operation's {@code means} clause on the entries that one process holds.
 *
 * @param builtIns gives a value to the target's own functions
 */
public record Meaning(
    Call call, List<Dense> operands, boolean givenUnit, Function<Expr.Apply, Dense> builtIns) {

  private record Value(Structure structure, Dense data) {
    boolean isScalar() {
      return structure.shape() == Structure.Shape.SCALAR;
    }

    Dense expanded() {
      return structure.expand(data);
    }
  }

  /** A meaning with no functions beyond linear algebra. */
  public Meaning(Call call, List<Dense> operands, boolean givenUnit) {
    this(
        call,
        operands,
        givenUnit,
        unknown -> {
          throw new Diagnostic("nothing gives a meaning to " + unknown);
        });
  }

  /** The value of a view. */
  public static Dense view(Call view, List<Dense> inputs) {
    Dense first = inputs.get(0);
    return switch (view.operation().name()) {
      case Expr.NEGATE -> Algebra.scaled(Complex.ONE.negate(), first);
      case "conj" -> first.view(Expr.ADJOINT);
      case "times" -> Algebra.product(first, inputs.get(1));
      default -> first.view(view.operation().name());
    };
  }

  /** Leaves the results in their storage. An update touches only the entries that are stored. */
  public void into(List<Dense> targets) {
    List<Dense> values = values();
    if (values.size() < targets.size()) {
      throw new Diagnostic("the meaning of " + call.operation().name() + " gives too few results");
    }
    boolean updates = !call.operation().overwrites().isEmpty();
    for (int k = 0; k < targets.size(); k++) {
      Type type = call.results().get(k).type();
      write(
          values.get(k),
          updates ? Structure.of(type, givenUnit) : Structure.GENERAL,
          targets.get(k));
    }
  }

  private static void write(Dense value, Structure written, Dense target) {
    Algebra.requireAlike(value.rows(), target.rows());
    Algebra.requireAlike(value.columns(), target.columns());
    for (int i = 0; i < target.rows().length(); i++) {
      for (int j = 0; j < target.columns().length(); j++) {
        if (written.stores(target.depth(i, j))) {
          target.set(i, j, value.get(i, j));
        }
      }
    }
  }

  /** The results, in storage of their own. */
  public List<Dense> values() {
    Statement.Assign meaning = call.operation().meaning().orElseThrow();
    if (call.isArithmetic()) {
      Function<String, Complex> entries = name -> operand(new Expr.Name(name)).expanded().get(0, 0);
      return List.of(Dense.scalar(Scalars.value(meaning.value(), entries)));
    }
    return Diagnostic.at(meaning.location(), () -> values(meaning.value())).stream()
        .map(value -> value.map(value::get))
        .toList();
  }

  private List<Dense> values(Expr expr) {
    if (!(expr instanceof Expr.Apply e) || e.arguments().size() < 2) {
      return List.of(evaluate(expr).data());
    }
    List<Dense> arguments = Lists.transform(e.arguments(), each -> evaluate(each).data());
    return switch (e.function()) {
      case "both" -> List.copyOf(arguments);
      case "lu" -> Pivoting.factor(List.copyOf(arguments.subList(0, arguments.size() - 1)), true);
      case "swap_rows" ->
          Pivoting.swapRows(arguments.get(0), List.copyOf(arguments.subList(1, arguments.size())));
      default -> List.of(evaluate(expr).data());
    };
  }

  private Value evaluate(Expr expr) {
    if (expr instanceof Expr.Num number) {
      return new Value(Structure.of(Type.SCALAR, false), Dense.scalar(new Complex(number.value())));
    } else if (expr instanceof Expr.Apply apply) {
      return apply(apply);
    }
    // A process holds only some of a Hermitian matrix, and its stored triangle is all that an
    // update needs. Only full(X) fills in the other.
    Value operand = operand(expr);
    return operand.structure().isMirrored() ? general(operand.data()) : operand;
  }

  private Value operand(Expr name) {
    int position = call.operation().position(name.toString());
    if (position < 0) {
      throw new Diagnostic(call.operation().name() + " has no operand " + name);
    }
    Structure structure = Structure.of(call.inputs().get(position).type(), givenUnit);
    Dense data = operands.get(position);
    return call.inputs().get(position).type().is("diagonal")
        ? general(
            Dense.of(data.rows(), data.rows(), (i, j) -> i == j ? data.get(i, 0) : Complex.ZERO))
        : new Value(structure, data);
  }

  private Value apply(Expr.Apply e) {
    IntFunction<Value> argument = index -> evaluate(e.argument(index));
    return switch (e.function() + "/" + e.arguments().size()) {
      case "+/2" -> sum(argument.apply(0), argument.apply(1));
      case "-/2" -> sum(argument.apply(0), negated(argument.apply(1)));
      case "negate/1" -> negated(argument.apply(0));
      case "*/2" -> product(argument.apply(0), argument.apply(1));
      case "adjoint/1", "transpose/1" -> transposed(argument.apply(0), e.function());
      case "conj/1" -> transposed(transposed(argument.apply(0), Expr.ADJOINT), "transpose");
      case "tril/1" -> triangle(argument.apply(0), true, false);
      case "trilu/1" -> triangle(argument.apply(0), true, true);
      case "triu/1" -> triangle(argument.apply(0), false, false);
      case "inv/1" -> general(Algebra.inverse(argument.apply(0).expanded()));
      case "full/1" -> general(operand(e.argument(0)).expanded());
      case "either/1" -> either(operand(e.argument(0)));
      case "strict/1" -> strict(argument.apply(0).expanded());
      case "chol/1" ->
          cholesky(e.argument(0) instanceof Expr.Name ? operand(e.argument(0)) : argument.apply(0));
      case "lu/1" -> general(Pivoting.factor(List.of(argument.apply(0).data()), false).get(0));
      default -> general(builtIns.apply(e));
    };
  }

  private static Value general(Dense data) {
    return new Value(Structure.GENERAL, data);
  }

  /** One or zero, by digits of the data that no rule can count on. So checks take both ways. */
  private static Value either(Value a) {
    long digits = (long) (1e6 * a.structure().norm(a.data()));
    return new Value(Structure.of(Type.SCALAR, false), Dense.scalar(new Complex(digits % 2)));
  }

  private static Value strict(Dense a) {
    return general(a.map((i, j) -> a.depth(i, j) == 0 ? Complex.ZERO : a.get(i, j)));
  }

  private static Value cholesky(Value a) {
    return general(
        a.structure().lower() || !a.structure().isMirrored()
            ? Algebra.cholesky(a.data())
            : Algebra.cholesky(a.data().view("transpose")).view("transpose"));
  }

  private static Value like(Value operand, Dense data) {
    return operand.isScalar() ? new Value(operand.structure(), data) : general(data);
  }

  private static Value sum(Value a, Value b) {
    return like(a, Algebra.sum(a.expanded(), b.expanded()));
  }

  private static Value negated(Value a) {
    return like(a, Algebra.scaled(Complex.ONE.negate(), a.expanded()));
  }

  private static Value product(Value a, Value b) {
    if (a.isScalar()) {
      return like(b, Algebra.scaled(a.data().get(0, 0), b.expanded()));
    }
    return b.isScalar() ? product(b, a) : general(Algebra.product(a.expanded(), b.expanded()));
  }

  private static Value transposed(Value a, String view) {
    return new Value(a.structure().transposed(), a.data().view(view));
  }

  private static Value triangle(Value a, boolean lower, boolean unit) {
    return general(new Structure(Structure.Shape.TRIANGULAR, lower, unit).expand(a.expanded()));
  }
}
