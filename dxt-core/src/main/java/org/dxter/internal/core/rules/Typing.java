package org.dxter.internal.core.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Refusal;

/** Checks operands against an operation's signature, and so builds well-typed nodes. */
public record Typing(Vocabulary vocabulary, Domain domain) {
  /** Operands that a signature does not take. */
  public static class Mismatch extends Refusal {
    private static final long serialVersionUID = 1L;

    public Mismatch(String message) {
      super(message);
    }
  }

  /** Two sizes that should have been one. */
  public static final class Nonconforming extends Mismatch {
    private static final long serialVersionUID = 1L;
    private final transient List<Size> sizes;

    Nonconforming(String message, Size first, Size second) {
      super("shapes do not conform: " + message);
      this.sizes = List.of(first, second);
    }

    public List<Size> sizes() {
      return sizes;
    }
  }

  /** An evaluator for costs, in which sizes have values. */
  public Evaluator evaluator(ToDoubleFunction<Size> sizes) {
    return new Evaluator(vocabulary, domain, sizes);
  }

  /** An evaluator for conditions, which must hold for every size. */
  public Evaluator evaluator() {
    return evaluator(
        size -> {
          throw new Refusal("a condition can only ask whether a size is <= a block size");
        });
  }

  /** The operations that a call may mean. Arguments beyond the operands name an instance. */
  public List<Operation> candidates(Expr.Apply call) {
    List<Operation> named = vocabulary.operations(call.function());
    if (named.isEmpty()) {
      throw new Refusal("unknown operation '" + call.function() + "' in " + call);
    }
    List<Operation> fitting = named.stream().filter(each -> each.isCalledBy(call)).toList();
    if (fitting.isEmpty()) {
      throw new Refusal(
          named.get(0).isRequest()
              ? call + " asks for a form that does not exist"
              : call.function() + " takes " + named.get(0).operands().size() + " operands");
    }
    return fitting;
  }

  List<Expr> operands(Expr.Apply call) {
    return call.arguments().subList(0, candidates(call).get(0).operands().size());
  }

  /** Calls the first of the candidates that takes these operands. */
  public Call call(List<Operation> candidates, String layer, List<Node> operands) {
    for (Operation candidate : candidates.subList(0, candidates.size() - 1)) {
      Optional<Call> call = tryCall(candidate, layer, operands);
      if (call.isPresent()) {
        return call.get();
      }
    }
    return call(candidates.get(candidates.size() - 1), layer, operands);
  }

  public Call call(Operation operation, String layer, List<Node> operands) {
    List<Type> types = operands.stream().map(Node::type).toList();
    Type type = within(operation, () -> result(operation, types, bind(operation, types)));
    boolean layered = operation.role() == Operation.Role.INTERFACE && !operation.isRequest();
    return Call.of(operation, layered ? layer : Call.NO_LAYER, operands, type);
  }

  public Optional<Call> tryCall(Operation operation, String layer, List<Node> operands) {
    // Planners try many operations that fail at once, so spare them the message.
    Operand.Spec first = operation.operands().get(0).type();
    if (!within(operation, () -> matches(first, operands.get(0).type(), new HashMap<>()))) {
      return Optional.empty();
    }
    try {
      return Optional.of(call(operation, layer, operands));
    } catch (Mismatch mismatch) {
      return Optional.empty();
    }
  }

  /** Whatever goes wrong here, other than the operands, is a mistake in the signature. */
  private static <T> T within(Operation operation, Supplier<T> action) {
    try {
      return action.get();
    } catch (Mismatch mismatch) {
      throw mismatch;
    } catch (Refusal refusal) {
      throw new Refusal(operation.place(), operation.name() + ": " + refusal.getMessage());
    }
  }

  /** What the names of a signature stand for in a call: operands, sizes and parts of traits. */
  public Map<String, Object> scope(Call call) {
    return bind(call.operation(), call.operandTypes());
  }

  private Map<String, Object> bind(Operation operation, List<Type> types) {
    Map<String, Object> scope = new HashMap<>();
    for (int i = 0; i < types.size(); i++) {
      Operand operand = operation.operands().get(i);
      Operand.Spec spec = operand.type();
      Type type = types.get(i);
      if (!matches(spec, type, scope)) {
        throw new Mismatch(
            operation.name() + " needs " + operand.name() + ": " + spec + ", but gets " + type);
      }
      for (int axis = 0; axis < spec.sizes().size(); axis++) {
        String name = spec.sizes().get(axis);
        Size size = type.sizes().get(axis);
        if (scope.putIfAbsent(name, size) instanceof Size known && !known.equals(size)) {
          List<Size> wanted = new ArrayList<>(type.sizes());
          wanted.set(axis, known);
          String message = "%s needs its operand %s to be %s, but it is %s";
          throw new Nonconforming(
              message.formatted(operation.name(), operand.name(), wanted, type.sizes()),
              known,
              size);
        }
      }
      scope.put(operand.name(), type);
    }
    Optional<Expr> condition = operation.condition();
    if (condition.isPresent() && !evaluator().holds(condition.get(), scope)) {
      throw new Mismatch(operation.name() + " requires " + condition.get() + ", but gets " + types);
    }
    return scope;
  }

  private boolean matches(Operand.Spec spec, Type type, Map<String, Object> scope) {
    return (spec.kind().equals(Operand.Spec.ANY) || spec.kind().equals(type.kind()))
        && spec.sizes().size() == type.sizes().size()
        && spec.traits().stream().allMatch(trait -> has(type, trait, scope));
  }

  /** In a tuple such as {@code [U,*]}, a name that is no word is a variable. */
  private boolean has(Type type, Expr trait, Map<String, Object> scope) {
    if (!(trait instanceof Expr.Tuple pattern)) {
      return type.is(evaluator().constant(trait, scope));
    }
    for (Expr value : type.traits().values()) {
      if (value instanceof Expr.Tuple tuple && tuple.items().size() == pattern.items().size()) {
        return IntStream.range(0, tuple.items().size())
            .allMatch(i -> unify(pattern.items().get(i), tuple.items().get(i), scope));
      }
    }
    return false;
  }

  private boolean unify(Expr pattern, Expr value, Map<String, Object> scope) {
    return value.equals(
        vocabulary.isWord(pattern)
            ? pattern
            : scope.computeIfAbsent(pattern.toString(), name -> value));
  }

  private Type result(Operation operation, List<Type> types, Map<String, Object> scope) {
    if (operation.role() == Operation.Role.VIEW) {
      return domain.view(operation.name(), types.get(0));
    }
    return operation
        .result()
        .map(spec -> type(spec, scope))
        .orElseGet(() -> types.get(operation.overwrites().orElseThrow()));
  }

  /** The type that is written, with a default for each trait that is not. */
  public Type type(Operand.Spec spec, Map<String, Object> scope) {
    boolean likeOperand = spec.base() instanceof Expr.Apply || scope.containsKey(spec.kind());
    Type type = likeOperand ? evaluator().type(spec.base(), scope) : fresh(spec, scope);
    for (Expr written : spec.traits()) {
      Expr value = evaluator().constant(written, scope);
      String kind = type.kind();
      Declaration.Trait trait =
          vocabulary.traits(kind).stream()
              .filter(each -> each.values().contains(value))
              .findFirst()
              .orElseThrow(() -> new Refusal("a " + kind + " cannot be " + value));
      type = type.with(trait.name(), value);
    }
    return type;
  }

  private Type fresh(Operand.Spec spec, Map<String, Object> scope) {
    Declaration.Kind kind = vocabulary.requireSizes(spec);
    List<Size> sizes = new ArrayList<>();
    for (String name : spec.sizes()) {
      if (!(scope.get(name) instanceof Size size)) {
        throw new Refusal("no operand has the size " + name);
      }
      sizes.add(size);
    }
    Type type = Type.SCALAR.ofKind(kind.name()).resized(sizes);
    for (int axis = 0; axis < sizes.size(); axis++) {
      if (!sizes.get(axis).equals(sizes.get(kind.sizes().indexOf(kind.sizes().get(axis))))) {
        throw new Refusal(
            "shapes do not conform: " + spec + " is no " + kind.name() + kind.sizes());
      }
    }
    for (Declaration.Trait trait : vocabulary.traits(kind.name())) {
      type = type.with(trait.name(), trait.values().get(0));
    }
    return type;
  }
}
