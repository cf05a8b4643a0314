package org.dxter.internal.dla.numeric;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Statement;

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
          throw new Refusal("nothing gives a meaning to " + unknown);
        });
  }

  /** The value of a view. */
  public static Dense view(Call view, List<Dense> inputs) {
    Dense first = inputs.get(0);
    return switch (view.operation().name()) {
      case Expr.NEGATE -> Algebra.scaled(Complex.ONE.negate(), first);
      case "times" -> Algebra.product(first, inputs.get(1));
      default -> first.view(view.operation().name());
    };
  }

  /** Leaves the result in some storage. An update touches only the entries that are stored. */
  public void into(Dense target) {
    Dense value = value();
    Algebra.requireAlike(value.rows(), target.rows());
    Algebra.requireAlike(value.columns(), target.columns());
    boolean updates = call.operation().overwrites().isPresent();
    Structure written = updates ? Structure.of(call.type(), givenUnit) : Structure.GENERAL;
    for (int i = 0; i < target.rows().length(); i++) {
      for (int j = 0; j < target.columns().length(); j++) {
        if (written.stores(target.depth(i, j))) {
          target.set(i, j, value.get(i, j));
        }
      }
    }
  }

  /** The result, in storage of its own. */
  public Dense value() {
    Statement.Assign meaning = call.operation().meaning().orElseThrow();
    Dense value = Refusal.at(meaning.place(), () -> evaluate(meaning.value()).data());
    return value.map(value::get);
  }

  private Value evaluate(Expr expr) {
    if (expr instanceof Expr.Num number) {
      return new Value(Structure.of(Type.SCALAR, false), Dense.scalar(new Complex(number.value())));
    } else if (expr instanceof Expr.Apply apply) {
      return apply(apply);
    }
    int position = call.operation().position(expr.toString());
    if (position < 0) {
      throw new Refusal(call.operation().name() + " has no operand " + expr);
    }
    Structure structure = Structure.of(call.inputs().get(position).type(), givenUnit);
    // A process holds only some of a Hermitian matrix, and an update needs none of the mirror
    // image.
    boolean updated = call.operation().overwrites().equals(OptionalInt.of(position));
    boolean asStored = updated && structure.shape() == Structure.Shape.HERMITIAN;
    return new Value(asStored ? Structure.GENERAL : structure, operands.get(position));
  }

  private Value apply(Expr.Apply e) {
    IntFunction<Value> argument = index -> evaluate(e.argument(index));
    return switch (e.function() + "/" + e.arguments().size()) {
      case "+/2" -> sum(argument.apply(0), argument.apply(1));
      case "-/2" -> sum(argument.apply(0), negated(argument.apply(1)));
      case "negate/1" -> negated(argument.apply(0));
      case "*/2" -> product(argument.apply(0), argument.apply(1));
      case "adjoint/1", "transpose/1" -> transposed(argument.apply(0), e.function());
      case "tril/1" -> triangle(argument.apply(0), true);
      case "triu/1" -> triangle(argument.apply(0), false);
      case "inv/1" -> general(Algebra.inverse(argument.apply(0).expanded()));
      case "chol/1" -> general(Algebra.cholesky(argument.apply(0).data()));
      default -> general(builtIns.apply(e));
    };
  }

  private static Value general(Dense data) {
    return new Value(Structure.GENERAL, data);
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

  private static Value triangle(Value a, boolean lower) {
    return general(new Structure(Structure.Shape.TRIANGULAR, lower, false).expand(a.expanded()));
  }
}
