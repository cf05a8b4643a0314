package org.dxter.internal.dla.numeric;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.commons.math3.complex.Complex;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * Evaluates a formula of a seed as it is written, on whole matrices. A scalar is a 1 by 1 matrix,
 * which beside a larger one stands for that multiple of the identity.
 */
public final class WrittenFormula {
  /** Applied to a formula, and to its target if that has storage. */
  public static final String FUNCTION = "as written";

  private final Evaluation evaluation;

  private WrittenFormula(Evaluation evaluation) {
    this.evaluation = evaluation;
  }

  static Dense of(Expr.Apply call, Evaluation evaluation) {
    WrittenFormula formula = new WrittenFormula(evaluation);
    Dense value = formula.of(call.argument(0));
    return call.arguments().size() == 1 || !isNumber(value)
        ? value
        : Algebra.shifted(
            Algebra.scaled(Complex.ZERO, formula.of(call.argument(1))), value.get(0, 0));
  }

  private static boolean isNumber(Dense a) {
    return rows(a) == 1 && columns(a) == 1;
  }

  private static int rows(Dense a) {
    return a.rows().length();
  }

  private static int columns(Dense a) {
    return a.columns().length();
  }

  private static Dense number(double value) {
    return Dense.scalar(new Complex(value));
  }

  private Dense of(Expr expr) {
    if (!(expr instanceof Expr.Apply e)) {
      return value(expr).expanded();
    } else if (e.function().equals("chol")) {
      Value matrix = value(e.argument(0));
      return call(
              "chol",
              List.of(matrix.structure().isMirrored() ? matrix : Value.general(matrix.expanded())))
          .get(0);
    }
    List<Dense> x = e.arguments().stream().map(this::of).toList();
    Dense a = x.get(0);
    Dense b = x.get(x.size() - 1);
    return switch (e.function()) {
      case "+" -> sum(a, b);
      case "-" -> sum(a, Algebra.scaled(Complex.ONE.negate(), b));
      case Expr.NEGATE -> Algebra.scaled(Complex.ONE.negate(), a);
      case "*" -> product(a, b);
      case "/" -> a.map((i, j) -> a.get(i, j).divide(b.get(0, 0)));
      case "\\" -> solve(a, b);
      case ".*" -> a.map((i, j) -> a.get(i, j).multiply(b.get(i, j)));
      case "./" -> a.map((i, j) -> a.get(i, j).divide(b.get(i, j)));
      case Expr.ADJOINT, "transpose" -> a.view(e.function());
      case "conj" -> a.map((i, j) -> a.get(i, j).conjugate());
      case "full" -> a;
      case "tril", "trilu", "triu", "triuu" ->
          new Structure(
                  Structure.Shape.TRIANGULAR,
                  e.function().startsWith("tril"),
                  e.function().length() > 4)
              .expand(a);
      case "inv" -> Algebra.inverse(a);
      case "q_of" -> call("form_q", Lists.transform(reflectors(a), Value::general)).get(0);
      case "r_of" ->
          new Structure(Structure.Shape.TRIANGULAR, false, false)
              .expand(reflectors(a).get(0).slice(0, 0, columns(a)));
      case "diag" -> diagonal(a);
      case "trace" -> Algebra.total(diagonal(a));
      case "sum" -> Algebra.total(a);
      case "norm" -> number(Algebra.norm(a));
      case "logdet" -> number(Algebra.logDeterminant(a));
      case "rows" -> number(rows(a));
      case "columns" -> number(columns(a));
      case "block", "with_block" -> block(x);
      default ->
          Dense.scalar(
              Scalars.apply(e.function(), x.stream().map(each -> each.get(0, 0)).toList()));
    };
  }

  /** A name keeps its structure, which tells the triangle of its Cholesky factor. */
  private Value value(Expr expr) {
    return expr instanceof Expr.Apply ? Value.general(of(expr)) : evaluation.whole(expr);
  }

  private List<Dense> call(String function, List<Value> operands) {
    Expr.Apply call =
        new Expr.Apply(function, Collections.nCopies(operands.size(), new Expr.Num(0)));
    return evaluation.execution().results(call, operands::get);
  }

  private List<Dense> reflectors(Dense a) {
    Dense tau = Dense.of(a.columns(), Dense.Axis.whole(1), (i, j) -> Complex.ZERO);
    return call("qr", List.of(Value.general(a), Value.general(tau)));
  }

  private static Dense sum(Dense a, Dense b) {
    if (isNumber(a) == isNumber(b)) {
      return Algebra.sum(a, b);
    }
    return isNumber(a) ? sum(b, a) : Algebra.shifted(a, b.get(0, 0));
  }

  private static Dense product(Dense a, Dense b) {
    if (isNumber(a)) {
      return Algebra.scaled(a.get(0, 0), b);
    }
    return isNumber(b) ? product(b, a) : Algebra.product(a, b);
  }

  /** The operands of checks are well conditioned, so the normal equations will do. */
  private static Dense solve(Dense a, Dense b) {
    if (rows(a) == columns(a)) {
      return product(Algebra.inverse(a), b);
    }
    Dense adjoint = a.view(Expr.ADJOINT);
    return Algebra.product(
        Algebra.inverse(Algebra.product(adjoint, a)), Algebra.product(adjoint, b));
  }

  private static Dense diagonal(Dense a) {
    if (rows(a) == columns(a)) {
      return Dense.of(a.rows(), Dense.Axis.whole(1), (i, j) -> a.get(i, i));
    }
    return Algebra.spread(columns(a) == 1 ? a : a.view("transpose"));
  }

  private static Dense block(List<Dense> x) {
    IntFunction<Integer> count = at -> (int) x.get(at).get(0, 0).getReal();
    Dense block =
        Dense.of(
            Dense.Axis.whole(count.apply(3)),
            Dense.Axis.whole(count.apply(4)),
            (i, j) -> Complex.ZERO);
    return x.size() > 5
        ? Algebra.withCorner(x.get(5), x.get(0), count.apply(1), count.apply(2))
        : Algebra.withCorner(x.get(0), block, count.apply(1), count.apply(2));
  }
}
