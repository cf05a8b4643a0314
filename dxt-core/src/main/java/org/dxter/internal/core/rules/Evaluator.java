package org.dxter.internal.core.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Refusal;

/**
 * Evaluates conditions, costs and result types. A value is a Double, a Boolean, a {@link Type}, a
 * {@link Size}, a {@link Block} or a constant {@link Expr}.
 */
public final class Evaluator {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_CALLS = 100_000;

  private final Vocabulary vocabulary;
  private final Domain domain;
  private final ToDoubleFunction<Size> sizes;
  private int depth;
  private int calls;

  Evaluator(Vocabulary vocabulary, Domain domain, ToDoubleFunction<Size> sizes) {
    this.vocabulary = vocabulary;
    this.domain = domain;
    this.sizes = sizes;
  }

  public boolean holds(Expr condition, Map<String, Object> scope) {
    return as(Boolean.class, "a condition", condition, scope);
  }

  public Type type(Expr expr, Map<String, Object> scope) {
    return as(Type.class, "an operand", expr, scope);
  }

  public Expr constant(Expr expr, Map<String, Object> scope) {
    return as(Expr.class, "a kind or trait", expr, scope);
  }

  public double number(Expr expr, Map<String, Object> scope) {
    return number(value(expr, scope), expr);
  }

  private double number(Object value, Expr source) {
    if (value instanceof Double number) {
      return number;
    } else if (value instanceof Size size) {
      return sizes.applyAsDouble(size);
    } else if (value instanceof Block block) {
      return block.value();
    }
    throw new Refusal(source + " is not a number");
  }

  private <T> T as(Class<T> sort, String what, Expr expr, Map<String, Object> scope) {
    Object value = value(expr, scope);
    if (!sort.isInstance(value)) {
      throw new Refusal(expr + " is not " + what);
    }
    return sort.cast(value);
  }

  private Object value(Expr expr, Map<String, Object> scope) {
    if (expr instanceof Expr.Num number) {
      return number.value();
    } else if (expr instanceof Expr.Tuple tuple) {
      return new Expr.Tuple(tuple.items().stream().map(item -> constant(item, scope)).toList());
    } else if (expr instanceof Expr.Apply apply) {
      return apply(apply, scope);
    }
    String name = expr.toString();
    Object known = scope.containsKey(name) ? scope.get(name) : vocabulary.blocks().get(name);
    if (known != null) {
      return known;
    }
    return vocabulary.isWord(expr) ? expr : call(new Expr.Apply(name), scope);
  }

  private Object apply(Expr.Apply e, Map<String, Object> scope) {
    return switch (e.arguments().size()) {
      case 1 -> unary(e, e.argument(0), scope);
      case 2 -> binary(e, e.argument(0), e.argument(1), scope);
      default ->
          e.function().equals("if") && e.arguments().size() == 3
              ? value(e.argument(holds(e.argument(0), scope) ? 1 : 2), scope)
              : call(e, scope);
    };
  }

  private Object unary(Expr.Apply e, Expr x, Map<String, Object> scope) {
    return switch (e.function()) {
      case Expr.NEGATE -> -number(x, scope);
      case "ceil" -> Math.ceil(number(x, scope) - 1e-9);
      case "log2" -> Math.log(number(x, scope)) / Math.log(2);
      case "not" -> !holds(x, scope);
      default ->
          vocabulary.isView(e.function())
              ? domain.view(e.function(), type(x, scope))
              : call(e, scope);
    };
  }

  private Object binary(Expr.Apply e, Expr x, Expr y, Map<String, Object> scope) {
    return switch (e.function()) {
      case "+" -> number(x, scope) + number(y, scope);
      case "-" -> number(x, scope) - number(y, scope);
      case "*" -> number(x, scope) * number(y, scope);
      case "/" -> number(x, scope) / number(y, scope);
      case "min" -> Math.min(number(x, scope), number(y, scope));
      case "max" -> Math.max(number(x, scope), number(y, scope));
      case "<" -> number(x, scope) < number(y, scope);
      case ">" -> number(x, scope) > number(y, scope);
      case ">=" -> number(x, scope) >= number(y, scope);
      case "<=" -> atMost(value(x, scope), value(y, scope), e);
      case "==" -> value(x, scope).equals(value(y, scope));
      case "is" -> type(x, scope).is(constant(y, scope));
      case "and" -> holds(x, scope) && holds(y, scope);
      case "or" -> holds(x, scope) || holds(y, scope);
      case "item" -> item(e, scope);
      default -> call(e, scope);
    };
  }

  private Expr item(Expr.Apply e, Map<String, Object> scope) {
    List<Expr> items = as(Expr.Tuple.class, "a tuple", e.argument(0), scope).items();
    int index = (int) number(e.argument(1), scope);
    if (index < 0 || index >= items.size()) {
      throw new Refusal(e + " asks for an item that is not there");
    }
    return items.get(index);
  }

  /** Printed code takes any size, so a size is within a block size only if loops make it so. */
  private boolean atMost(Object left, Object right, Expr source) {
    if (left instanceof Size size && right instanceof Block block) {
      return size.fits(block);
    }
    return number(left, source) <= number(right, source);
  }

  private Object call(Expr.Apply call, Map<String, Object> scope) {
    String name = call.function();
    Declaration.Definition definition =
        vocabulary.definition(name).orElseThrow(() -> new Refusal("unknown name '" + name + "'"));
    if (definition.parameters().size() != call.arguments().size()) {
      throw new Refusal(name + " takes " + definition.parameters().size() + " arguments");
    }
    Map<String, Object> inner = new HashMap<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      inner.put(definition.parameters().get(i), value(call.argument(i), scope));
    }
    if (++depth > MAX_DEPTH || ++calls > MAX_CALLS) {
      throw new Refusal("the definition of " + name + " at " + definition.place() + " never ends");
    }
    Object value = value(definition.body(), inner);
    depth--;
    return value;
  }
}
