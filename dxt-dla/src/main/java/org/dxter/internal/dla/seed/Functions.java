package org.dxter.internal.dla.seed;

import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * The functions of a formula that are no sums, products or inverses. Each is computed where it
 * stands.
 */
record Functions(Mapper mapper, Rewriting rewriting, boolean real) {
  private Steps steps() {
    return mapper.steps();
  }

  private static Steps.Argument of(Stored matrix) {
    return Steps.Argument.of(matrix);
  }

  private Expr scalar(String function, List<MatrixSum> arguments, Supplier<Expr> compute) {
    return mapper.once(function, arguments, () -> MatrixSum.of(compute.get())).term().coefficient();
  }

  private MatrixSum matrix(String function, List<MatrixSum> arguments, Supplier<Stored> compute) {
    return mapper.once(function, arguments, () -> MatrixSum.of(compute.get()));
  }

  private Stored general(MatrixSum sum) {
    Stored value = rewriting.value(sum);
    return value.is("matrix") ? value : mapper.sums().general(value);
  }

  private Expr entry(Stored matrix, Sign sign, String wish) {
    return Coefficients.variable(
        steps().entry(matrix, wish), real && sign == Sign.NONE ? Sign.MIXED : sign);
  }

  /** The entry of a 1 by 1 matrix. */
  Expr number(MatrixSum sum, Sign sign) {
    return scalar(
        "entry",
        List.of(sum),
        () -> {
          Stored value = rewriting.value(sum);
          boolean plain = value.isBare() && !value.isDiagonal() && !value.hasUnitDiagonal();
          return entry(plain ? value : mapper.sums().general(value), sign, "s");
        });
  }

  /** Runs an interface that adds something of a matrix to a 1 by 1 one. */
  private Expr total(String function, Stored matrix, Sign sign, String wish) {
    Stored total = steps().fresh("matrix", List.of(Size.Symbol.ONE, Size.Symbol.ONE));
    steps().scale(Coefficients.ZERO, total);
    steps().call(function, of(matrix), of(total));
    return entry(total, sign, wish);
  }

  /** A size as a scalar. */
  Expr size(Size size) {
    return size.constant().isPresent()
        ? new Expr.Num(size.constant().getAsInt())
        : scalar(
            "size " + size,
            List.of(),
            () -> total("add_entries", mapper.sums().ones(size), Sign.POSITIVE, "count"));
  }

  Expr sum(MatrixSum sum) {
    return scalar(
        "sum", List.of(sum), () -> total("add_entries", general(sum), Sign.NONE, "total"));
  }

  Expr norm(MatrixSum sum) {
    return scalar(
        "norm", List.of(sum), () -> total("add_to_norm", general(sum), Sign.POSITIVE, "length"));
  }

  Expr trace(MatrixSum sum) {
    Size order = sum.sizes().get(0);
    Expr trace =
        sum.terms().stream()
            .map(mapper.products()::resolve)
            .map(
                term ->
                    Coefficients.times(
                        term.coefficient(),
                        term.chain().isEmpty() ? size(order) : trace(term.chain())))
            .reduce((a, b) -> Coefficients.apply("+", List.of(a, b)))
            .orElseThrow();
    return sum.isHermitian() ? Coefficients.apply("real", List.of(trace)) : trace;
  }

  /** The last product is not formed: its trace is the sum of an entrywise one. */
  private Expr trace(List<Stored> chain) {
    Function<List<Stored>, MatrixSum> formula =
        part -> MatrixSum.of(new Product(Coefficients.ONE, part).term());
    Chains chains = new Chains(mapper);
    ToDoubleFunction<Integer> cost =
        cut ->
            chains.plan(chain.subList(0, cut)).cost()
                + (cut == chain.size()
                    ? 0
                    : chains.plan(chain.subList(cut, chain.size())).cost() + 1);
    int cut =
        IntStream.rangeClosed(1, chain.size())
            .boxed()
            .min(Comparator.comparingDouble(cost))
            .orElseThrow();
    MatrixSum left = formula.apply(chain.subList(0, cut));
    return sum(
        cut == chain.size()
            ? diagonal(left)
            : entrywise(
                "multiply_entries",
                left.flipped(Transposition.TRANSPOSED),
                formula.apply(chain.subList(cut, chain.size()))));
  }

  /** The logarithm of the determinant's size, from the factors that an inverse has too. */
  Expr logdet(MatrixSum sum) {
    Optional<Stored> triangle = sum.stored().filter(each -> each.is("triangular"));
    List<Factor> inverse =
        triangle.isPresent()
            ? List.of(triangle.get().inverted())
            : mapper.factorizations().inverse(sum).term().chain();
    return inverse.stream()
        .map(Stored.class::cast)
        .filter(each -> !each.is("pivots") && !each.type().is("unit"))
        .map(
            each ->
                Coefficients.times(
                    each.inverse() ? Coefficients.ONE : Coefficients.MINUS_ONE, logarithms(each)))
        .reduce((a, b) -> Coefficients.apply("+", List.of(a, b)))
        .orElse(Coefficients.ZERO);
  }

  private Expr logarithms(Stored factor) {
    Stored plain = (factor.inverse() ? factor.inverted() : factor).flipped(factor.order());
    MatrixSum matrix = MatrixSum.of(plain);
    return scalar(
        "logarithms",
        List.of(matrix),
        () -> total("add_logarithms", general(diagonal(matrix)), Sign.MIXED, "logarithms"));
  }

  /** The diagonal of a square matrix, as a vector. */
  MatrixSum diagonal(MatrixSum sum) {
    return matrix(
        "diagonal",
        List.of(sum),
        () -> {
          if (sum.isDiagonal()) {
            return mapper.sums().diagonal(sum);
          }
          Stored entries = steps().fresh("matrix", List.of(sum.sizes().get(0), Size.Symbol.ONE));
          steps().call("take_diagonal", of(rewriting.value(sum)), of(entries));
          return entries;
        });
  }

  /** A diagonal matrix with the entries of a vector. */
  MatrixSum spread(MatrixSum vector) {
    Stored entries =
        rewriting.value(
            vector.sizes().get(1).isOne() ? vector : vector.flipped(Transposition.TRANSPOSED));
    Stored column =
        entries.isBare() && entries.is("matrix") ? entries : mapper.sums().general(entries);
    return MatrixSum.of(column.cut(Stored.SPREAD).signed(real ? Sign.MIXED : Sign.NONE));
  }

  /** The function multiplies or divides the entries of the first by those of the second. */
  MatrixSum entrywise(String function, MatrixSum first, MatrixSum second) {
    MatrixSum.requireAlike(first.sizes(), second.sizes());
    return matrix(
        function,
        List.of(first, second),
        () -> {
          Stored other = general(second);
          Stored result = steps().copy(rewriting.value(first));
          steps().call(function, of(other), of(result));
          return result;
        });
  }

  /** A triangle or a trapezoid. */
  MatrixSum triangle(String view, MatrixSum sum) {
    Stored value = rewriting.value(sum);
    boolean lower = view.startsWith("tril");
    if (sum.isSquare()) {
      boolean stored = value.is("matrix") || (!value.isDiagonal() && value.isLower() == lower);
      return MatrixSum.of(
          (value.isBare() && stored ? value : mapper.sums().general(value)).cut(view));
    } else if (view.length() > "tril".length()) {
      throw new Diagnostic("shapes do not conform: " + view + " needs a square matrix");
    }
    return matrix(
        view,
        List.of(sum),
        () -> {
          Stored copy = steps().copy(value);
          steps().call(lower ? "clear_above_diagonal" : "clear_below_diagonal", of(copy));
          return copy;
        });
  }

  /** A block in a corner. One on the diagonal has the structure of the whole. */
  MatrixSum block(Stored whole, List<Boolean> far, List<Size> sizes) {
    MatrixSum matrix = MatrixSum.of(whole);
    boolean diagonal = !whole.is("matrix") && far.get(0).equals(far.get(1));
    if (whole.is("hermitian") && !diagonal && far.get(0) != whole.isLower()) {
      return block(whole, Lists.reverse(far), Lists.reverse(sizes)).flipped(Transposition.ADJOINT);
    }
    return matrix(
        "block " + far,
        List.of(matrix),
        () -> {
          Stored block = steps().fresh("matrix", sizes);
          steps().copyCorner(general(matrix), block, far);
          if (diagonal && whole.isSelfImage()) {
            return steps()
                .copy(block, steps().like(whole.kind(), sizes, !whole.isLower()))
                .signed(whole.sign());
          }
          return diagonal ? block.cut(whole.isLower() ? "tril" : "triu") : block;
        });
  }

  /** A copy of a matrix with another block in a corner. */
  MatrixSum withBlock(Stored whole, List<Boolean> far, MatrixSum block) {
    if (!whole.is("matrix") && !far.get(0).equals(far.get(1)) && far.get(0) != whole.isLower()) {
      throw new Diagnostic("this block lies in the triangle that " + whole + " does not store");
    }
    Stored value = rewriting.value(block);
    Stored plain = value.isBare() && value.is("matrix") ? value : mapper.sums().general(value);
    Stored copy = steps().copy(whole);
    steps().copyCorner(plain, copy, far);
    return MatrixSum.of(copy);
  }
}
