package org.dxter.internal.dla.derive;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Transposition;
import org.dxter.internal.dla.numeric.Structure;
import org.dxter.internal.dla.numeric.Structure.Shape;

/**
 * Multiplies out one side of an equation.
 *
 * @param old whether the names of overwritten operands stand for their old values
 */
record Reading(Operation operation, Map<String, Factor> matrices, boolean old) {
  /** Far more than any equation that has blocked algorithms. */
  private static final int MOST_TERMS = 32;

  private static final int MOST_FACTORS = 6;

  private static final ImmutableMap<String, Structure> TRIANGLES =
      ImmutableMap.of(
          "tril", new Structure(Shape.TRIANGULAR, true, false),
          "triu", new Structure(Shape.TRIANGULAR, false, false),
          "trilu", new Structure(Shape.TRIANGULAR, true, true),
          "triuu", new Structure(Shape.TRIANGULAR, false, true));

  /** The view that reads a triangle. */
  static String view(Structure triangle) {
    return (triangle.lower() ? "tril" : "triu") + (triangle.unit() ? "u" : "");
  }

  Polynomial of(Expr expr) {
    if (expr instanceof Expr.Num number) {
      return Polynomial.of(number.value(), Term.ONE);
    } else if (!(expr instanceof Expr.Apply)) {
      return named("" + expr);
    }
    Polynomial value = applied((Expr.Apply) expr);
    if (value.terms().size() > MOST_TERMS
        || value.terms().stream().anyMatch(term -> term.factors().size() > MOST_FACTORS)) {
      throw new Diagnostic(
          "multiplied out, %s has more than the limit of %s terms or of %s matrices in a term"
              .formatted(expr, MOST_TERMS, MOST_FACTORS));
    }
    return value;
  }

  private Polynomial named(String name) {
    int at = operation.position(name);
    Factor matrix = matrices.get(name);
    if (matrix != null) {
      return Polynomial.of(matrix.unknown(!old && operation.overwrites().contains(at)));
    } else if (at >= 0) {
      Operand.Spec type = operation.operands().get(at).type();
      Term.Scalar scalar = new Term.Scalar(name, Equations.has(type, "real"), false);
      return Polynomial.of(1, new Term(List.of(scalar), List.of()));
    } else if (name.equals("I")) {
      return Polynomial.ONE;
    }
    throw new Diagnostic("it has no operand " + name);
  }

  private Polynomial applied(Expr.Apply e) {
    return switch (e.function() + "/" + e.arguments().size()) {
      case "+/2" -> of(e.argument(0)).plus(of(e.argument(1)));
      case "-/2" -> of(e.argument(0)).minus(of(e.argument(1)));
      case "*/2" -> of(e.argument(0)).times(of(e.argument(1)));
      case "negate/1" -> of(e.argument(0)).times(-1);
      case "adjoint/1" -> of(e.argument(0)).flipped(Transposition.ADJOINT);
      case "transpose/1" -> of(e.argument(0)).flipped(Transposition.TRANSPOSED);
      case "conj/1" -> of(e.argument(0)).flipped(Transposition.CONJUGATED);
      case "full/1" -> of(e.argument(0));
      case Contract.OLD + "/1" -> new Reading(operation, matrices, true).of(e.argument(0));
      case "inv/1" -> changed(e, Factor::inverted);
      case "tril/1", "triu/1", "trilu/1", "triuu/1" -> triangle(e);
      default ->
          throw new Diagnostic(
              "an equation can be derived from if it has only +, -, *, inv, transposes and"
                  + " triangles, and this one has "
                  + e);
    };
  }

  private Optional<Factor> single(Expr expr) {
    Polynomial value = of(expr);
    return value.factors().findFirst().filter(factor -> value.equals(Polynomial.of(factor)));
  }

  private Polynomial changed(Expr.Apply e, UnaryOperator<Factor> change) {
    return Polynomial.of(
        change.apply(
            single(e.argument(0))
                .orElseThrow(
                    () -> new Diagnostic(e + " must take one matrix, and no sum or product"))));
  }

  /** In a meaning, the triangle of a product only says which half of the result is stored. */
  private Polynomial triangle(Expr.Apply e) {
    if (operation.contract().equations().isEmpty() && single(e.argument(0)).isEmpty()) {
      return of(e.argument(0));
    }
    Structure wanted = TRIANGLES.getOrDefault(e.function(), Structure.GENERAL);
    return changed(
        e,
        whole -> {
          Structure stored = whole.structure();
          boolean lower = wanted.lower() != whole.order().transposes();
          if (whole.inverse() || stored.shape() == Shape.DIAGONAL) {
            throw new Diagnostic(e + " must take a matrix as it is stored");
          } else if (whole.isGeneral() || stored.lower() == lower) {
            return whole.readAs(
                new Structure(Shape.TRIANGULAR, lower, wanted.unit() || stored.unit()));
          } else if (!stored.isMirrored()) {
            throw new Diagnostic(e + " asks for a triangle that is not stored");
          }
          return whole
              .readAs(new Structure(Shape.TRIANGULAR, !lower, wanted.unit()))
              .flipped(stored.mirror());
        });
  }
}
