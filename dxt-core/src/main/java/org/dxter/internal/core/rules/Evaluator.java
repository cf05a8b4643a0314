package org.dxter.internal.core.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;

/**
 * Evaluates conditions, costs and result types as far as the types decide them. A value is a {@link
 * Formula}, a Boolean, a {@link Type}, a {@link Node}, a {@link Size}, a {@link Block} or a
 * constant {@link Expr}.
 */
public final class Evaluator {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_TERMS = 100_000;

  private final Vocabulary vocabulary;
  private final Domain domain;
  private final Map<String, Object> definitions;
  private int depth;
  private int calls;

  /** The map remembers what each definition comes to on numbers. */
  Evaluator(Vocabulary vocabulary, Domain domain, Map<String, Object> definitions) {
    this.vocabulary = vocabulary;
    this.domain = domain;
    this.definitions = definitions;
  }

  public boolean holds(Expr condition, Map<String, Object> scope) {
    Object truth = truth(condition, scope);
    return truth instanceof Formula formula ? formula.at() != 0 : truth.equals(true);
  }

  /** A Boolean or, if it depends on numbers, a formula. */
  private Object truth(Expr condition, Map<String, Object> scope) {
    Object value = value(condition, scope);
    if (!(value instanceof Boolean || value instanceof Formula)) {
      throw new Diagnostic(condition + " is not a condition");
    }
    return value;
  }

  public Type type(Expr expr, Map<String, Object> scope) {
    Object value = value(expr, scope);
    return value instanceof Node node ? node.type() : as(Type.class, "an operand", expr, value);
  }

  public Expr constant(Expr expr, Map<String, Object> scope) {
    return as(Expr.class, "a kind or trait", expr, value(expr, scope));
  }

  public Formula formula(Expr expr, Map<String, Object> scope) {
    return formula(value(expr, scope), expr);
  }

  private static Formula formula(Object value, Expr source) {
    if (value instanceof Size) {
      throw new Diagnostic(
          "a condition can only ask whether a size is <= a block size or another size, or == a"
              + " number");
    } else if (value instanceof Block block) {
      Formula size = new Formula.Constant(block.value());
      return new Formula.Use(new Formula.Function(block.name(), List.of(), size, 1), List.of());
    }
    return as(Formula.class, "a number", source, value);
  }

  private static <T> T as(Class<T> sort, String what, Expr expr, Object value) {
    if (!sort.isInstance(value)) {
      throw new Diagnostic(expr + " is not " + what);
    }
    return sort.cast(value);
  }

  private Object value(Expr expr, Map<String, Object> scope) {
    if (expr instanceof Expr.Num number) {
      return new Formula.Constant(number.value());
    } else if (expr instanceof Expr.Tuple tuple) {
      return vocabulary.isWord(tuple)
          ? tuple
          : new Expr.Tuple(tuple.items().stream().map(item -> constant(item, scope)).toList());
    } else if (expr instanceof Expr.Apply apply) {
      return switch (apply.arguments().size()) {
        case 1 -> unary(apply, apply.argument(0), scope);
        case 2 -> binary(apply, apply.argument(0), apply.argument(1), scope);
        default -> apply.function().equals("if") ? choice(apply, scope) : call(apply, scope);
      };
    }
    String name = expr.toString();
    Object known = scope.containsKey(name) ? scope.get(name) : vocabulary.blocks().get(name);
    if (known != null) {
      return known;
    }
    return vocabulary.isWord(expr) ? expr : call(new Expr.Apply(name), scope);
  }

  private Formula builtIn(Expr.Apply e, Map<String, Object> scope) {
    List<Formula> arguments = new ArrayList<>();
    e.arguments().forEach(each -> arguments.add(formula(each, scope)));
    return new Formula.BuiltIn(e.function(), arguments);
  }

  private Object unary(Expr.Apply e, Expr x, Map<String, Object> scope) {
    return switch (e.function()) {
      case Expr.NEGATE, "ceil", "log2" -> builtIn(e, scope);
      case "not" -> negation(truth(x, scope));
      case "is_number" -> value(x, scope) instanceof Node.Literal;
      case "source" ->
          source(
              as(
                  Node.class,
                  "known with its source here; source belongs in a 'heuristic' clause",
                  x,
                  value(x, scope)));
      default ->
          vocabulary.isView(e.function())
              ? domain.view(e.function(), type(x, scope))
              : call(e, scope);
    };
  }

  private static Object negation(Object truth) {
    if (truth instanceof Formula formula) {
      return new Formula.BuiltIn("not", List.of(formula));
    }
    return truth.equals(false);
  }

  /** A value as it was made, before it was asked for in other forms. */
  private static Node source(Node node) {
    return node instanceof Call call && call.isRequest() ? source(call.inputs().get(0)) : node;
  }

  private Object binary(Expr.Apply e, Expr x, Expr y, Map<String, Object> scope) {
    return switch (e.function()) {
      case "+", "-", "*", "/", "min", "max", "<", ">", ">=" -> builtIn(e, scope);
      case "<=", "==" -> comparison(e, value(x, scope), value(y, scope));
      case "!=" -> negation(truth(new Expr.Apply("==", x, y), scope));
      case "is" -> type(x, scope).is(constant(y, scope));
      case "and", "or" -> connective(e, scope);
      case "item" -> item(e, scope);
      default -> call(e, scope);
    };
  }

  /** Printed code takes any size, so a size is within a block size only if loops make it so. */
  private static Object comparison(Expr.Apply e, Object x, Object y) {
    if (e.function().equals("==") && !(x instanceof Formula) && !(y instanceof Formula)) {
      return (x instanceof Size one && y instanceof Size other)
          ? Sizes.conform(one, other)
          : x.equals(y);
    } else if (e.function().equals("==")
        && x instanceof Size size
        && y instanceof Formula.Constant number) {
      return size.constant().stream().anyMatch(value -> value == number.value());
    } else if (e.function().equals("==") && x instanceof Node && y instanceof Formula number) {
      return x instanceof Node.Literal literal && literal.value() == number.at();
    } else if (x instanceof Size size && y instanceof Size other) {
      return Sizes.atMost(size, other);
    } else if (x instanceof Size size && y instanceof Block block) {
      return size.fits(block);
    }
    return new Formula.BuiltIn(e.function(), List.of(formula(x, e), formula(y, e)));
  }

  private Object connective(Expr.Apply e, Map<String, Object> scope) {
    Boolean decisive = e.function().equals("or");
    Object first = truth(e.argument(0), scope);
    Object second = first.equals(decisive) ? first : truth(e.argument(1), scope);
    if (first instanceof Formula x && second instanceof Formula y) {
      return new Formula.BuiltIn(e.function(), List.of(x, y));
    }
    return first instanceof Formula && !second.equals(decisive) ? first : second;
  }

  private Object choice(Expr.Apply e, Map<String, Object> scope) {
    if (e.arguments().size() != 3) {
      throw new Diagnostic("if takes 3 arguments");
    }
    Object truth = truth(e.argument(0), scope);
    return truth instanceof Formula
        ? builtIn(e, scope)
        : value(e.argument(truth.equals(true) ? 1 : 2), scope);
  }

  private Expr item(Expr.Apply e, Map<String, Object> scope) {
    Expr tuple = e.argument(0);
    List<Expr> items = as(Expr.Tuple.class, "a tuple", tuple, value(tuple, scope)).items();
    if (!(e.argument(1) instanceof Expr.Num index) || index.value() >= items.size()) {
      throw new Diagnostic(e + " asks for an item that is not there");
    }
    return items.get((int) index.value());
  }

  /** A definition on numbers stays a function. Any other is replaced by its body. */
  private Object call(Expr.Apply call, Map<String, Object> scope) {
    String name = call.function();
    Declaration.Definition definition =
        vocabulary
            .definition(name)
            .orElseThrow(() -> new Diagnostic("unknown name '" + name + "'"));
    if (definition.parameters().size() != call.arguments().size()) {
      throw new Diagnostic(name + " takes " + definition.parameters().size() + " arguments");
    }
    Map<String, Object> inner = new HashMap<>();
    List<Formula> numbers = new ArrayList<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Object argument = value(call.argument(i), scope);
      inner.put(definition.parameters().get(i), argument);
      if (argument instanceof Formula number) {
        numbers.add(number);
      }
    }
    if (numbers.size() < call.arguments().size()) {
      return body(definition, inner);
    }
    Object known = definitions.get(name);
    if (known == null) {
      known = body(definition, Formula.variables(definition.parameters()));
      if (known instanceof Formula body) {
        known = new Formula.Function(name, definition.parameters(), body, body.weight());
      }
      definitions.put(name, known);
    }
    return known instanceof Formula.Function function ? new Formula.Use(function, numbers) : known;
  }

  private Object body(Declaration.Definition definition, Map<String, Object> scope) {
    boolean endless = ++depth > MAX_DEPTH || ++calls > MAX_TERMS;
    Object value = endless ? false : value(definition.body(), scope);
    if (endless || (value instanceof Formula formula && formula.weight() > MAX_TERMS)) {
      throw new Diagnostic(
          "the definition of "
              + definition.name()
              + " at "
              + definition.location()
              + " never ends");
    }
    depth--;
    return value;
  }

  /** Whether a condition speaks of parameters alone, and fails. */
  public boolean failsByParameters(Expr condition) {
    return condition.names().stream().allMatch(name -> vocabulary.definition(name).isPresent())
        && !holds(condition, Map.of());
  }
}
