package org.dxter.internal.dla.seed;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Sum;
import org.dxter.internal.dla.matrix.Transposition;

/** Reads a formula as a sum of products. What cannot stay a factor is computed on the way. */
final class Formulas {
  private static final int MAX_FACTORS = 40;
  private static final int MAX_TERMS = 200;
  private static final Term MINUS_ONE = new Term(new Expr.Num(-1), List.of());

  private final Steps steps;
  private final Products products;
  private final Signs signs;
  private final Consumer<Expr> definite;
  private final Map<String, List<Term>> variables = new LinkedHashMap<>();
  private final Set<String> reals = new HashSet<>();

  /** The listener hears of each matrix that is taken to be positive definite. */
  Formulas(Steps steps, Products products, Signs signs, Consumer<Expr> definite) {
    this.signs = signs;
    this.definite = definite;
    this.steps = steps;
    this.products = products;
  }

  /** Lets a name stand for its own storage. */
  void declare(String name, Type type) {
    variables.put(
        name,
        List.of(
            Matrices.isScalar(type)
                ? new Term(new Expr.Name(name), List.of())
                : new Term(new Factor(name, type))));
    if (type.is("real")) {
      reals.add(name);
    }
  }

  /** Lets a name stand for the value that a sum has now. */
  void bind(String name, List<Term> sum) {
    if (Sum.isScalarName(name) != sum.get(0).chain().isEmpty()) {
      throw new Diagnostic(
          "rename " + name + ": scalars start in lower case, matrices in upper case");
    }
    variables.put(name, Sum.isScalarName(name) ? sum : List.of(new Term(kept(sum))));
  }

  /** A value that later writes to the seed's variables leave alone. */
  private Factor kept(List<Term> sum) {
    Factor value = value(sum);
    if (steps.temporaries().containsKey(value.variable()) || value.is("diagonal")) {
      return value;
    }
    return steps.copy(value, steps.freshLike(value.type().kind(), value));
  }

  /** A sum as one factor, with the structure that its form shows. */
  private Factor value(List<Term> sum) {
    if (sum.size() == 1
        && sum.get(0).coefficient().equals(Term.ONE)
        && !sum.get(0).chain().isEmpty()) {
      return products.value(sum.get(0).chain());
    } else if (sum.get(0).chain().isEmpty()) {
      throw new Diagnostic("a scalar stands where a matrix is needed");
    }
    Factor total = steps.fresh(isHermitian(sum) ? "hermitian" : "matrix", sum.get(0).sizes());
    products.assign(total, sum);
    return total;
  }

  private boolean isHermitian(List<Term> sum) {
    return HashMultiset.create(sum)
        .equals(HashMultiset.create(flipped(sum, Transposition.ADJOINT)));
  }

  List<Term> read(Expr expr) {
    if (expr instanceof Expr.Num) {
      return List.of(new Term(expr, List.of()));
    } else if (expr instanceof Expr.Apply apply) {
      List<Term> sum = apply(apply, apply.arguments().stream().map(this::read).toList());
      if (sum.size() > MAX_TERMS
          || sum.stream().anyMatch(term -> term.chain().size() > MAX_FACTORS)) {
        throw new Diagnostic(
            "more than the limit of %d terms or %d factors; name a part"
                .formatted(MAX_TERMS, MAX_FACTORS));
      }
      return sum;
    }
    List<Term> value = variables.get("" + expr);
    if (value == null) {
      throw new Diagnostic(
          "unbound name "
              + expr
              + "; the names here are "
              + String.join(", ", variables.keySet())
              + (("" + expr).matches("(" + String.join("|", variables.keySet()) + "){2,4}")
                  ? "; write * for a product"
                  : ""));
    } else if (value.get(0).factor().filter(each -> each.is("pivots")).isPresent()) {
      throw new Diagnostic(expr + " holds pivots, which no formula takes");
    }
    return value;
  }

  private List<Term> apply(Expr.Apply e, List<List<Term>> arguments) {
    return switch (e.function() + "/" + arguments.size()) {
      case "+/2" -> plus(arguments.get(0), arguments.get(1));
      case "-/2" -> plus(arguments.get(0), negated(arguments.get(1)));
      case "negate/1" -> negated(arguments.get(0));
      case "*/2" -> times(arguments.get(0), arguments.get(1));
      case "adjoint/1", "transpose/1" ->
          flipped(arguments.get(0), Transposition.ofView(e.function()));
      case "conj/1" ->
          flipped(flipped(arguments.get(0), Transposition.ADJOINT), Transposition.TRANSPOSED);
      case "full/1" -> arguments.get(0);
      case "tril/1", "triu/1", "trilu/1" ->
          List.of(new Term(triangle(e.function(), square(arguments.get(0), e))));
      case "chol/1" -> List.of(new Term(cholesky(square(arguments.get(0), e), e)));
      case "inv/1" -> List.of(inverse(square(arguments.get(0), e), e));
      default ->
          throw new Diagnostic(
              variables.containsKey(e.function())
                  ? e.function() + " is no function; write * for a product"
                  : "a formula cannot hold "
                      + e
                      + "; it takes +, -, *, ', transpose, conj, full, tril, triu, trilu, chol and"
                      + " inv");
    };
  }

  static void requireAlike(List<Size> first, List<Size> second) {
    if (!first.equals(second)) {
      Function<List<Size>, String> shape =
          sizes -> sizes.isEmpty() ? "a scalar" : "a matrix" + sizes;
      throw new Diagnostic(
          "shapes do not conform: " + shape.apply(first) + " meets " + shape.apply(second));
    }
  }

  private static List<Term> plus(List<Term> a, List<Term> b) {
    requireAlike(a.get(0).sizes(), b.get(0).sizes());
    return ImmutableList.copyOf(Iterables.concat(a, b));
  }

  private static List<Term> negated(List<Term> sum) {
    return sum.stream().map(MINUS_ONE::times).toList();
  }

  /** A sum of matrices is added up before it multiplies another. */
  private List<Term> times(List<Term> a, List<Term> b) {
    boolean scales = a.get(0).chain().isEmpty() || b.get(0).chain().isEmpty();
    UnaryOperator<List<Term>> ready =
        sum -> scales || sum.size() == 1 ? sum : List.of(new Term(value(sum)));
    return Lists.cartesianProduct(List.of(ready.apply(a), ready.apply(b))).stream()
        .map(pair -> pair.get(0).times(pair.get(1)))
        .toList();
  }

  private List<Term> flipped(List<Term> sum, Transposition flip) {
    return sum.stream()
        .map(
            term ->
                new Term(
                    flip.conjugates() ? conjugate(term.coefficient()) : term.coefficient(),
                    Factor.flipped(term.chain(), flip)))
        .toList();
  }

  private Expr conjugate(Expr scalar) {
    if (scalar instanceof Expr.Apply e) {
      return e.function().equals("conj") ? e.argument(0) : e.map(this::conjugate);
    }
    return scalar instanceof Expr.Num || reals.contains("" + scalar)
        ? scalar
        : new Expr.Apply("conj", scalar);
  }

  private static List<Term> square(List<Term> sum, Expr.Apply whole) {
    List<Size> sizes = sum.get(0).sizes();
    if (sizes.isEmpty()) {
      throw new Diagnostic(whole + " is of a scalar; pass that result as an operand instead");
    } else if (!sizes.get(0).equals(sizes.get(1))) {
      throw new Diagnostic("shapes do not conform: " + whole + " needs a square matrix");
    }
    return sum;
  }

  private Factor triangle(String view, List<Term> sum) {
    Factor value = value(sum);
    boolean stored = value.is("matrix") || value.is(view.equals("triu") ? "upper" : "lower");
    return (value.isBare() && stored ? value : steps.copy(value)).cut(view);
  }

  /** That of a Hermitian variable is in its stored triangle, and any other is lower. */
  private Factor cholesky(List<Term> sum, Expr.Apply whole) {
    Factor factor = products.cholesky(hermitian(sum, whole));
    definite.accept(whole.argument(0));
    boolean stored =
        sum.get(0)
            .factor()
            .filter(each -> each.variable().equals("" + whole.argument(0)))
            .isPresent();
    return factor.is("lower") || stored ? factor : factor.flipped(Transposition.ADJOINT);
  }

  private Factor hermitian(List<Term> sum, Expr.Apply whole) {
    if (sum.stream().flatMap(term -> term.chain().stream()).allMatch(each -> each.is("diagonal"))) {
      throw new Diagnostic(
          whole + " is of a diagonal matrix; pass that result as an operand instead");
    } else if (!isHermitian(sum)) {
      boolean butForScalars =
          isHermitian(sum.stream().map(term -> new Term(Term.ONE, term.chain())).toList());
      throw new Diagnostic(
          whole
              + " needs a matrix that is seen to be Hermitian"
              + (whole.function().equals("inv") ? " or triangular" : "")
              + (whole.functions().anyMatch("transpose"::equals)
                  ? ", so write A' for transpose(A): on real data they agree"
                  : "")
              + "; if this one is, declare "
              + (butForScalars ? "its scalars as 'scalar real', or " : "")
              + "it: S: hermitian[n, n] := ...");
    }
    return value(sum);
  }

  /** A Hermitian matrix is taken to be definite, with the sign that its formula shows. */
  private Term inverse(List<Term> sum, Expr.Apply whole) {
    Term first = sum.get(0);
    if (sum.size() == 1
        && Set.of(Term.ONE, MINUS_ONE.coefficient()).contains(first.coefficient())
        && first.chain().stream().allMatch(each -> each.is("triangular"))) {
      return new Term(
          first.coefficient(),
          Lists.reverse(first.chain()).stream().map(Factor::inverted).toList());
    }
    Expr matrix = whole.argument(0);
    boolean negative = signs.isNegative(matrix);
    Factor factor = products.cholesky(hermitian(negative ? negated(sum) : sum, whole)).inverted();
    definite.accept(negative ? signs.opposite(matrix) : matrix);
    Factor adjoint = factor.flipped(Transposition.ADJOINT);
    return new Term(
        negative ? MINUS_ONE.coefficient() : Term.ONE,
        factor.is("lower") ? List.of(adjoint, factor) : List.of(factor, adjoint));
  }
}
