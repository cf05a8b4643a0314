package org.dxter.internal.c.calls;

import com.google.common.base.Joiner;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.dxter.internal.c.algebra.MatrixFactor;
import org.dxter.internal.c.algebra.Piece;
import org.dxter.internal.c.algebra.View;
import org.dxter.internal.c.nest.Assignment;
import org.dxter.internal.c.nest.Precision;
import org.dxter.internal.c.nest.Product;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;

/**
 * Finds the tests under which the calls of a seed differ from its loops only by rounding.
 *
 * <p>A library takes a zero scalar to mean that an operand is not read, it may skip a term that has
 * a zero factor, and it multiplies three factors in an order of its own. So scalars must be normal
 * numbers, and some operands are scanned for the range of their exponents. Each range includes
 * zero, so that the range of a product also holds for any part of it, in any order and however the
 * rules have fused the statements.
 */
public final class RangeChecks {
  private final Precision precision;
  private final CType.Real type;
  private final Backend backend;

  /** Whether the results stay on a device, from which a test would have to fetch them. */
  private final boolean resident;

  private final List<MatrixFactor> scanned = new ArrayList<>();
  private final List<View> glanced = new ArrayList<>();
  private final List<CExpr> scalars = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  private final Set<String> conditions = new LinkedHashSet<>();

  /** The range of each operand so far. It is declared, and its inputs scanned, on first demand. */
  private final Map<MatrixFactor, Supplier<String>> ranges = new HashMap<>();

  private final Set<MatrixFactor> cleared = new HashSet<>();
  private final Set<MatrixFactor> written = new HashSet<>();

  /** Those into which a scalar has gone. */
  private final Set<MatrixFactor> scaled = new HashSet<>();

  /** Those in which it would show if a sum of unknown terms had overflowed in its new order. */
  private final Set<MatrixFactor> unbounded = new LinkedHashSet<>();

  private RangeChecks(Precision precision, Backend backend, boolean resident) {
    this.precision = precision;
    this.type = precision.type();
    this.backend = backend;
    this.resident = resident;
  }

  private static List<Piece.Equation> equations(List<Piece> group) {
    return ImmutableList.copyOf(Iterables.filter(group, Piece.Equation.class));
  }

  private static RangeChecks of(
      List<Piece> group, Precision precision, Backend backend, boolean resident) {
    RangeChecks rangeChecks = new RangeChecks(precision, backend, resident);
    List<Piece.Equation> equations = equations(group);
    for (int at = 0; at < equations.size(); at++) {
      if (!equations.get(at).solves()) {
        rangeChecks.add(equations.get(at), equations.subList(at + 1, equations.size()));
      }
    }
    return rangeChecks;
  }

  /** What must hold before a group of pieces runs. */
  public static Check before(
      List<Piece> group, Precision precision, Backend backend, boolean resident) {
    return of(group, precision, backend, resident).check();
  }

  /**
   * What must hold afterwards. Nothing bounds the results of a solve beforehand, and those of a sum
   * are far fewer than its terms.
   */
  public static Check after(
      List<Piece> group, Precision precision, Backend backend, boolean resident) {
    RangeChecks rangeChecks = new RangeChecks(precision, backend, resident);
    equations(group).stream().filter(Piece.Equation::solves).forEach(rangeChecks::solved);
    if (!resident) {
      of(group, precision, backend, resident).unbounded.forEach(rangeChecks::requireFinite);
    }
    return rangeChecks.check();
  }

  private Check check() {
    return new Check(scanned, glanced, scalars, lines, List.copyOf(conditions));
  }

  private void add(Piece.Equation equation, List<Piece.Equation> later) {
    MatrixFactor target = equation.target().stored();
    if (equation.clears()) {
      ranges.put(target, () -> "dxt_range_of(0)");
      cleared.add(target);
      unbounded.remove(target);
      return;
    }
    requireNormal(equation, later);
    Supplier<String> product = product(equation);
    boolean inherits = unbounded.removeAll(operands(equation));
    boolean sums = !terms(equation).equals(Poly.ONE);
    if (movesFactors(equation)) {
      conditions.add(test("fits", product.get()));
    } else if ((sums || operands(equation).size() > 1) && !showsInResult(equation)) {
      conditions.add(test("bounded", product.get()));
    } else if (sums || inherits) {
      unbounded.add(target);
    }
    Supplier<String> old = range(target);
    boolean adds = equation.kind() == Piece.Equation.Kind.ADD && !cleared.contains(target);
    ranges.put(target, declared(adds ? () -> call("dxt_plus", old.get(), product.get()) : product));
    if (!equation.coefficient().isSign() || !Collections.disjoint(operands(equation), scaled)) {
      scaled.add(target);
    }
    cleared.remove(target);
    written.add(target);
  }

  /**
   * Whether a term that is not finite in the loops, or only in the calls, is so in their result.
   */
  private boolean showsInResult(Piece.Equation equation) {
    return backend.formsEveryTerm(equation)
        && !precision.widens()
        && !(resident && equation.steps().stream().anyMatch(Assignment::guarded));
  }

  private static List<MatrixFactor> operands(Piece.Equation equation) {
    return equation.chain().stream()
        .filter(each -> each.form() != MatrixFactor.Form.ONES)
        .map(MatrixFactor::stored)
        .toList();
  }

  /** How many terms each entry of a product has. */
  private static Poly terms(Piece.Equation equation) {
    return equation.chain().stream()
        .skip(1)
        .map(each -> each.view().rows())
        .reduce(Poly.ONE, Poly::times);
  }

  /** Whether a factor may leave a sum, enter one, join another or be inverted. */
  private boolean movesFactors(Piece.Equation equation) {
    Product coefficient = equation.coefficient();
    int chain = equation.chain().size();
    return chain > 2
        || coefficient.factors().size() > 1
        || !coefficient.below().isEmpty()
        || (chain > 1 && !Collections.disjoint(operands(equation), scaled))
        || (!coefficient.isSign()
            && (chain > 1 || !Collections.disjoint(operands(equation), written)));
  }

  /** A target that is scaled by zero and then added to need only be finite. */
  private void requireNormal(Piece.Equation equation, List<Piece.Equation> later) {
    Product coefficient = equation.coefficient();
    CExpr value = (coefficient.negative() ? coefficient.negated() : coefficient).term(type);
    if (coefficient.isSign()
        || (Iterables.getLast(value.parts().toList()) instanceof CExpr.Constant number
            && coefficient.factors().equals(List.of(number))
            && Math.abs(Math.getExponent(number.value())) < Float.MAX_EXPONENT / 2)) {
      return;
    }
    scalars.add(value);
    String normal = call("dxt_normal", value, limit());
    MatrixFactor target = equation.target().stored();
    boolean mayBeZero =
        equation.chain().equals(List.of(equation.target()))
            && !resident
            && !written.contains(target)
            && !cleared.contains(target)
            && later.stream()
                .anyMatch(
                    each ->
                        each.kind() == Piece.Equation.Kind.ADD
                            && each.target().stored().equals(target));
    if (mayBeZero) {
      glanced.add(target.view());
      String name = "dxt_r" + lines.size();
      lines.add(
          "const int %s = %s == 0 && %s;"
              .formatted(
                  name, value.bracketed(), call(Prelude.helper(type, "finite"), entries(target))));
      conditions.add("(%s || %s)".formatted(name, normal));
    } else {
      conditions.add(normal);
    }
  }

  private void requireFinite(MatrixFactor result) {
    View view = result.view();
    glanced.add(view);
    if (view.storage().isScalar()) {
      conditions.add(call("dxt_finite", view.first().element()));
    } else {
      conditions.add(call(Prelude.helper(type, "finite"), entries(result)));
    }
  }

  private void solved(Piece.Equation equation) {
    MatrixFactor matrix = equation.chain().get(0);
    View view = matrix.view();
    if (matrix.form() != MatrixFactor.Form.UNIT) {
      glanced.add(view);
      conditions.add(
          call(
              Prelude.helper(type, "pivots"),
              view.rows(),
              view.first().address(),
              view.down().plus(view.across()),
              limit()));
    }
    if (backend.formsEveryTerm(equation)) {
      requireFinite(equation.target().stored());
    } else {
      String term =
          call("dxt_times", range(matrix.stored()).get(), range(equation.target().stored()).get());
      conditions.add(test("bounded", call("dxt_summed", term, view.rows())));
    }
  }

  /** The range of what an equation adds or assigns, by the ranges that its operands have now. */
  private Supplier<String> product(Piece.Equation equation) {
    Product coefficient = equation.coefficient();
    List<Supplier<String>> factors = new ArrayList<>();
    coefficient.above().forEach(each -> factors.add(() -> call("dxt_range_of", each)));
    coefficient
        .below()
        .forEach(each -> factors.add(() -> call("dxt_inverse", call("dxt_range_of", each))));
    operands(equation).forEach(each -> factors.add(range(each)));
    Poly terms = terms(equation);
    return declared(
        () -> {
          String one =
              factors.stream()
                  .map(Supplier::get)
                  .reduce((a, b) -> call("dxt_times", a, b))
                  .orElse("dxt_range_of(1)");
          return terms.equals(Poly.ONE) ? one : call("dxt_summed", one, terms);
        });
  }

  private Supplier<String> range(MatrixFactor operand) {
    return ranges.computeIfAbsent(
        operand,
        key ->
            declared(
                () -> {
                  scanned.add(operand);
                  return call(Prelude.helper(type, "scan"), entries(operand));
                }));
  }

  private Supplier<String> declared(Supplier<String> range) {
    return Suppliers.memoize(
        () -> {
          String value = range.get();
          if (!value.contains("(")) {
            return value;
          }
          String name = "dxt_r" + lines.size();
          lines.add("const struct dxt_bounds %s = %s;".formatted(name, value));
          return name;
        });
  }

  /** The arguments by which the helpers know the entries of a stored factor. */
  static String entries(MatrixFactor stored) {
    View view = stored.view();
    String part =
        (stored.form() == MatrixFactor.Form.UNIT ? "DXT_STRICTLY_" : "DXT_")
            + (!stored.isTriangle() ? "WHOLE" : stored.lower() ? "LOWER" : "UPPER");
    return Joiner.on(", ")
        .join(part, view.rows(), view.columns(), view.first().address(), view.down());
  }

  private String limit() {
    return "DXT_" + precision.range().name() + "_LIMIT";
  }

  private String test(String kind, String range) {
    return call("dxt_" + kind, range, limit());
  }

  private static String call(String function, Object... arguments) {
    return function + "(" + Joiner.on(", ").join(arguments) + ")";
  }
}
