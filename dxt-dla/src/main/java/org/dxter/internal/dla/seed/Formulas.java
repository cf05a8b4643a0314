package org.dxter.internal.dla.seed;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Scalars;
import org.dxter.internal.dla.matrix.Transposition;

/** Reads a formula as a sum of products. What cannot stay a factor is computed on the way. */
final class Formulas {
  private static final int MAX_TERMS = 200;

  /** The work of ordering a chain grows with the cube of its length, so a longer one is cut. */
  private static final int LONGEST_CHAIN = 40;

  private final Mapper mapper;
  private final Functions functions;
  private final Bindings bindings;
  private final BiConsumer<Expr, Boolean> definite;

  /** The listener hears of each matrix that is taken to be definite, and whether negative. */
  Formulas(Functions functions, Bindings bindings, BiConsumer<Expr, Boolean> definite) {
    this.mapper = functions.mapper();
    this.functions = functions;
    this.bindings = bindings;
    this.definite = definite;
  }

  Reading read(Expr expr) {
    if (expr instanceof Expr.Num) {
      return Reading.of(expr);
    }
    if (!(expr instanceof Expr.Apply e)) {
      return Shorthands.sizesIn(expr).isEmpty()
          ? bindings.get("" + expr)
          : Reading.of(functions.size(Shorthands.size("" + expr)));
    }
    Reading value = apply(e);
    if (value.sum().terms().size() > MAX_TERMS) {
      throw new Diagnostic("more than the limit of " + MAX_TERMS + " terms; name a part");
    }
    return value;
  }

  /** A scalar, or the entry of a 1 by 1 matrix. */
  Expr number(Reading value) {
    if (!value.isNumber()) {
      MatrixSum.requireAlike(List.of(), value.sum().sizes());
      throw new Diagnostic("I stands where a scalar is needed");
    }
    Term term = value.sum().term();
    if (term.chain().isEmpty()) {
      return term.coefficient();
    }
    MatrixSum matrix = MatrixSum.of(new Term(Coefficients.ONE, term.chain()));
    return Coefficients.times(term.coefficient(), functions.number(matrix, matrix.sign()));
  }

  private Reading apply(Expr.Apply e) {
    IntFunction<Reading> argument = at -> read(e.argument(at));
    IntFunction<MatrixSum> matrix = at -> sized(argument.apply(at), e);
    IntFunction<MatrixSum> square = at -> square(matrix.apply(at), e);
    return switch (e.function() + "/" + e.arguments().size()) {
      case "+/2" -> plus(argument.apply(0), argument.apply(1));
      case "-/2" -> plus(argument.apply(0), map(argument.apply(1), MatrixSum::negated));
      case "negate/1" -> map(argument.apply(0), MatrixSum::negated);
      case "*/2" -> times(factor(e.argument(0)), factor(e.argument(1)));
      case "//2" -> over(argument.apply(0), argument.apply(1));
      case "\\/2" -> solve(argument.apply(0), e);
      case ".*/2" ->
          Reading.of(functions.entrywise("multiply_entries", matrix.apply(0), matrix.apply(1)));
      case ".//2" ->
          Reading.of(functions.entrywise("divide_entries", matrix.apply(0), matrix.apply(1)));
      case "adjoint/1", "transpose/1" ->
          flipped(argument.apply(0), Transposition.ofView(e.function()));
      case "conj/1" -> flipped(argument.apply(0), Transposition.CONJUGATED);
      case "full/1" -> argument.apply(0);
      case "tril/1", "triu/1", "trilu/1", "triuu/1" ->
          Reading.of(functions.triangle(e.function(), matrix.apply(0)));
      case "chol/1" -> Reading.of(cholesky(square.apply(0), e));
      case "inv/1" -> inverse(argument.apply(0), e);
      case "q_of/1" -> Reading.of(mapper.factorizations().q(matrix.apply(0)));
      case "r_of/1" -> Reading.of(mapper.factorizations().r(matrix.apply(0)));
      case "diag/1" -> Reading.of(diagonal(matrix.apply(0), e));
      case "trace/1" -> Reading.of(functions.trace(square.apply(0)));
      case "norm/1" -> Reading.of(norm(argument.apply(0), e));
      case "sum/1" -> Reading.of(functions.sum(matrix.apply(0)));
      case "logdet/1" -> Reading.of(functions.logdet(factored(square.apply(0), e)));
      case Shorthands.BLOCK + "/5", Shorthands.WITH_BLOCK + "/6" -> Reading.of(block(e));
      default -> Reading.of(arithmetic(e));
    };
  }

  private Expr arithmetic(Expr.Apply e) {
    if (!Scalars.has(e)) {
      throw new Diagnostic(
          bindings.knows(e.function())
              ? e.function() + " is no function; write * for a product"
              : e.function().equals("qr")
                  ? "qr gives two matrices; write Q, R := qr(A)"
                  : "a formula cannot hold "
                      + Shorthands.shown(e)
                      + "; it takes + - * / \\ .* ./ ', transpose, conj, full, tril, triu, trilu,"
                      + " triuu, diag, chol, inv, trace, norm, sum, logdet and the functions of"
                      + " numbers");
    }
    return Coefficients.apply(
        e.function(), e.arguments().stream().map(each -> number(read(each))).toList());
  }

  private static Reading map(Reading value, UnaryOperator<MatrixSum> change) {
    return new Reading(change.apply(value.sum()), value.isScalar());
  }

  private static Reading flipped(Reading value, Transposition flip) {
    return map(value, sum -> sum.flipped(flip));
  }

  private static MatrixSum sized(Reading value, Expr.Apply whole) {
    if (value.sum().sizes().isEmpty()) {
      throw new Diagnostic(
          Shorthands.shown(whole)
              + (value.isScalar()
                  ? " needs a matrix, and not a scalar"
                  : " needs a matrix that tells its size"));
    }
    return value.sum();
  }

  private static MatrixSum square(MatrixSum sum, Expr.Apply whole) {
    if (!sum.isSquare()) {
      throw new Diagnostic(
          "shapes do not conform: " + Shorthands.shown(whole) + " needs a square matrix");
    }
    return sum;
  }

  private Reading plus(Reading a, Reading b) {
    if (!a.isScalar() && !b.isScalar()) {
      return Reading.of(a.sum().plus(b.sum()));
    } else if (!a.isNumber() || !b.isNumber()) {
      List<Size> sizes = (a.isScalar() ? b : a).sum().sizes();
      throw new Diagnostic(
          "shapes do not conform: a scalar meets a matrix"
              + (sizes.isEmpty() ? "" : sizes)
              + (a.sum().isSquare() && b.sum().isSquare()
                  ? "; write a * I to shift a diagonal"
                  : ""));
    }
    return Reading.of(Coefficients.apply("+", List.of(number(a), number(b))));
  }

  /** In a product, a name whose value was one may be taken as its factors. */
  private Reading factor(Expr expr) {
    if (expr instanceof Expr.Apply e
        && e.function().equals(Expr.ADJOINT)
        && e.arguments().size() == 1) {
      return flipped(factor(e.argument(0)), Transposition.ADJOINT);
    }
    return bindings
        .factors("" + expr)
        .filter(any -> expr instanceof Expr.Name)
        .map(Reading::of)
        .orElseGet(() -> read(expr));
  }

  /** A 1 by 1 matrix scales what it does not conform with. */
  private Reading times(Reading a, Reading b) {
    List<Size> left = a.sum().sizes();
    List<Size> right = b.sum().sizes();
    if (a.isNumber()
        && !a.isScalar()
        && !b.isScalar()
        && (right.isEmpty() || !right.get(0).isOne())) {
      return times(Reading.of(number(a)), b);
    } else if (b.isNumber()
        && !b.isScalar()
        && !a.isScalar()
        && (left.isEmpty() || !left.get(1).isOne())) {
      return times(a, Reading.of(number(b)));
    }
    return new Reading(brief(a.sum()).times(brief(b.sum())), a.isScalar() && b.isScalar());
  }

  private MatrixSum brief(MatrixSum sum) {
    return sum.term().chain().size() < LONGEST_CHAIN
        ? sum
        : MatrixSum.of(functions.rewriting().value(sum));
  }

  private Reading over(Reading a, Reading b) {
    if (!b.isNumber()) {
      throw new Diagnostic("only a scalar can divide; write B * inv(A), A \\ B, or ./ for entries");
    }
    return a.isNumber()
        ? Reading.of(Coefficients.apply("/", List.of(number(a), number(b))))
        : times(Reading.of(Coefficients.reciprocal(number(b))), a);
  }

  private Reading solve(Reading matrix, Expr.Apply whole) {
    if (matrix.sum().isSquare()) {
      return times(inverse(matrix, whole), factor(whole.argument(1)));
    }
    MatrixSum right = sized(read(whole.argument(1)), whole);
    matrix.sum().flipped(Transposition.ADJOINT).times(right);
    return Reading.of(mapper.factorizations().leastSquares(matrix.sum(), right));
  }

  private Reading inverse(Reading value, Expr.Apply whole) {
    if (value.isScalar() || (value.isNumber() && mapper.algebra().hasEntries())) {
      return Reading.of(Coefficients.reciprocal(number(value)));
    }
    MatrixSum inverse = square(value.sum(), whole).inverse();
    if (inverse.factor().equals(Optional.of(new Factor.Inverse(value.sum())))) {
      factored(value.sum(), whole);
    }
    return Reading.of(inverse);
  }

  /** Tells what the factorization of a function's first argument assumes. */
  private MatrixSum factored(MatrixSum sum, Expr.Apply whole) {
    Factorizations.Method method = mapper.factorizations().method(sum);
    if (method == Factorizations.Method.CHOLESKY
        || method == Factorizations.Method.NEGATED_CHOLESKY) {
      definite.accept(whole.argument(0), method == Factorizations.Method.NEGATED_CHOLESKY);
    }
    return sum;
  }

  /** That of a Hermitian variable is in its stored triangle, and any other is lower. */
  private Stored cholesky(MatrixSum sum, Expr.Apply whole) {
    if (!sum.isHermitian()) {
      throw new Diagnostic(
          Shorthands.shown(whole)
              + " needs a matrix that is seen to be Hermitian"
              + (whole.functions().anyMatch("transpose"::equals)
                  ? ", so write A' for transpose(A), or mark the seed as real"
                  : "")
              + "; if this one is, declare its scalars as 'scalar real', or it: S: hermitian[n, n]"
              + " := ...");
    }
    Stored factor = mapper.factorizations().cholesky(sum);
    definite.accept(whole.argument(0), false);
    boolean stored =
        sum.stored().filter(each -> each.variable().equals("" + whole.argument(0))).isPresent();
    return factor.isLower() || stored ? factor : factor.flipped(Transposition.ADJOINT);
  }

  private MatrixSum diagonal(MatrixSum sum, Expr.Apply whole) {
    return sum.sizes().stream().anyMatch(Size::isOne)
        ? functions.spread(sum)
        : functions.diagonal(square(sum, whole));
  }

  private Expr norm(Reading value, Expr.Apply whole) {
    return value.isScalar()
        ? Coefficients.apply("abs", List.of(number(value)))
        : functions.norm(sized(value, whole));
  }

  private MatrixSum block(Expr.Apply e) {
    Stored whole = functions.rewriting().value(sized(read(e.argument(0)), e));
    List<Boolean> far = e.arguments().subList(1, 3).stream().map(Coefficients.ONE::equals).toList();
    List<Size> sizes =
        e.arguments().subList(3, 5).stream()
            .flatMap(size -> Shorthands.sizesIn(size).stream())
            .map(Shorthands::size)
            .toList();
    if (sizes.size() < 2) {
      throw new Diagnostic("a block is named by its digits, as M21 is of M: matrix[n + m, n + m]");
    } else if (e.function().equals(Shorthands.BLOCK)) {
      MatrixSum block = functions.block(whole, far, sizes);
      block
          .stored()
          .filter(Stored::isBare)
          .ifPresent(
              each ->
                  mapper.steps().temporaries().label(each.variable(), "" + Shorthands.shown(e)));
      return block;
    }
    MatrixSum value = sized(read(e.argument(5)), e);
    MatrixSum.requireAlike(sizes, value.sizes());
    return functions.withBlock(whole, far, value);
  }
}
