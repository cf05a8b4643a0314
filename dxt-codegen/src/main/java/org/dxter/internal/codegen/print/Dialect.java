package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.dla.matrix.Scalars;

/**
 * How a language spells arithmetic on single numbers.
 *
 * @param functions its names for conj, real, imag, abs, sqrt, log, exp, hypot and copysign, each as
 *     a format
 * @param real the format of a real constant
 * @param widened the format that gives a real number the element type
 * @param variables what a variable is: real, if the element type is known to be
 */
public record Dialect(
    Map<String, String> functions, String real, String widened, Scalars.Sort variables) {
  /** Marks a variable that is a Boolean. */
  static final String FLAG = "flag";

  private static final ImmutableMap<String, String> OPERATORS =
      ImmutableMap.of("and", "&&", "or", "||");

  /** The operators of C, loosest first. */
  private static final ImmutableList<Set<String>> LEVELS =
      ImmutableList.of(
          Set.of("if"),
          Set.of("or", "and"),
          Set.of("==", "!=", "<", "<=", ">", ">="),
          Set.of("+", "-"),
          Set.of("*", "/"),
          Set.of(Expr.NEGATE, "not"));

  private record Code(String text, int level, Scalars.Sort sort, Optional<Expr> constant) {
    Code(String text, int level, Scalars.Sort sort) {
      this(text, level, sort, Optional.empty());
    }

    String within(int outer) {
      return level < outer ? "(" + text + ")" : text;
    }
  }

  /** The one that a target's spellings give. */
  public static Dialect of(Spellings spellings, Scalars.Sort variables) {
    ImmutableMap.Builder<String, String> functions = ImmutableMap.builder();
    List.of("conj", "abs", "sqrt").forEach(name -> functions.put(name, spellings.text(name, "%s")));
    // A target need not spell these, if C's names will do.
    List.of("log", "exp")
        .forEach(
            name ->
                functions.put(
                    name, spellings.has(name) ? spellings.text(name, "%s") : name + "(%s)"));
    List.of("real", "imag")
        .forEach(name -> functions.put(name, spellings.text(name + "_part", "%s")));
    List.of("hypot", "copysign")
        .forEach(name -> functions.put(name, spellings.text(name, "%s", "%s")));
    return new Dialect(
        functions.buildOrThrow(),
        spellings.text("real_number", "%s"),
        spellings.text("number", "%s"),
        variables);
  }

  /** An expression of the element type. The function spells each of its variables. */
  public String element(Expr expr, UnaryOperator<String> variables) {
    Code code = code(simplified(expr), variables);
    return (code.sort() == Scalars.Sort.TRUTH ? widen(code) : code).text();
  }

  /** An expression as a condition. */
  public String truth(Expr expr, UnaryOperator<String> variables) {
    return asTruth(code(simplified(expr), variables)).text();
  }

  /** An expression without the work that its numbers and the type of its variables decide. */
  Expr simplified(Expr expr) {
    return variables == Scalars.Sort.REAL
        ? Scalars.simplifiedForReals(expr)
        : Scalars.simplified(expr);
  }

  private Code code(Expr expr, UnaryOperator<String> variables) {
    if (expr instanceof Expr.Num number) {
      return new Code(
          real.formatted(number),
          number.value() < 0 ? level(Expr.NEGATE) : LEVELS.size(),
          Scalars.Sort.REAL,
          Optional.of(number));
    }
    if (!(expr instanceof Expr.Apply e)) {
      String text = variables.apply("" + expr);
      // A variable may stand for a product, as alpha * beta.
      boolean product =
          text.startsWith("-") || text.replaceAll("\\(.*\\)|\\[.*]", "").contains(" ");
      return new Code(text, product ? level("*") : LEVELS.size(), this.variables);
    }
    List<Code> arguments = e.arguments().stream().map(each -> code(each, variables)).toList();
    Code x = arguments.get(0);
    return switch (e.function()) {
      case FLAG -> new Code(x.text(), x.level(), Scalars.Sort.TRUTH);
      case "if" -> choice(asTruth(x), arguments.get(1), arguments.get(2));
      case "not" ->
          new Code("!" + asTruth(x).within(LEVELS.size()), level("not"), Scalars.Sort.TRUTH);
      case Expr.NEGATE -> new Code("-" + x.within(LEVELS.size()), level("not"), common(List.of(x)));
      case "and", "or" -> infix(e, Lists.transform(arguments, this::asTruth));
      case "<", "<=", ">", ">=" -> infix(e, Lists.transform(arguments, this::asReal));
      case "+", "-", "*", "/", "==", "!=" -> infix(e, arguments);
      case "real" -> asReal(x);
      case "conj" -> x.sort() == Scalars.Sort.ELEMENT ? call("conj", arguments, x.sort()) : x;
      case "abs" -> call("abs", arguments, Scalars.Sort.REAL);
      case "imag" ->
          x.sort() == Scalars.Sort.ELEMENT
              ? call("imag", arguments, Scalars.Sort.REAL)
              : code(new Expr.Num(0), variables);
      default -> call(e.function(), Lists.transform(arguments, this::asReal), Scalars.Sort.REAL);
    };
  }

  private static int level(String function) {
    return Iterables.indexOf(LEVELS, level -> level.contains(function));
  }

  private static Scalars.Sort common(List<Code> arguments) {
    boolean element = arguments.stream().anyMatch(each -> each.sort() == Scalars.Sort.ELEMENT);
    return element ? Scalars.Sort.ELEMENT : Scalars.Sort.REAL;
  }

  /** Compilers warn of conditions that are mixed without brackets. */
  private Code infix(Expr.Apply e, List<Code> arguments) {
    int level = level(e.function());
    boolean truth = Scalars.sort(e) == Scalars.Sort.TRUTH;
    List<Code> sides =
        level == level("and")
            ? arguments
            : Lists.transform(
                arguments, each -> each.sort() == Scalars.Sort.TRUTH ? widen(each) : each);
    return new Code(
        String.join(
            " ",
            sides.get(0).within(truth ? level + 1 : level),
            OPERATORS.getOrDefault(e.function(), e.function()),
            sides.get(1).within(level + 1)),
        level,
        truth ? Scalars.Sort.TRUTH : common(sides));
  }

  private Code choice(Code test, Code one, Code other) {
    boolean alike = one.sort() == other.sort();
    return new Code(
        "%s ? %s : %s"
            .formatted(
                test.within(1),
                (alike ? one : widen(one)).within(1),
                (alike ? other : widen(other)).within(1)),
        0,
        alike ? one.sort() : Scalars.Sort.ELEMENT);
  }

  private Code call(String function, List<Code> arguments, Scalars.Sort sort) {
    String format = requireNonNull(functions.get(function));
    return new Code(
        format.formatted(arguments.stream().map(Code::text).toArray()), LEVELS.size(), sort);
  }

  private Code asReal(Code code) {
    return code.sort() == Scalars.Sort.ELEMENT
        ? call("real", List.of(code), Scalars.Sort.REAL)
        : code;
  }

  private Code asTruth(Code code) {
    return code.sort() == Scalars.Sort.TRUTH
        ? code
        : new Code(
            code.within(level("+")) + " != " + real.formatted(0), level("!="), Scalars.Sort.TRUTH);
  }

  private Code widen(Code code) {
    if (code.sort() == Scalars.Sort.ELEMENT) {
      return code;
    }
    String text = widened.formatted(code.constant().map(Expr::toString).orElse(code.text()));
    return new Code(
        text, text.equals(code.text()) ? code.level() : LEVELS.size(), Scalars.Sort.ELEMENT);
  }
}
