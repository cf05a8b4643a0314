package org.dxter.internal.core.rules;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;

/** Checks operands against an operation's signature, and so builds well-typed nodes. */
public final class Typing {
  /** An operation, and the types that it is given. */
  public record Signature(Operation operation, List<Type> operands) {}

  /** Operands that a signature does not take. */
  public static class Mismatch extends Diagnostic {
    private static final long serialVersionUID = 1L;

    public Mismatch(String message) {
      super(message);
    }
  }

  /**
   * A part of a value that its type does not have. A rule that asks for one is not for that type.
   */
  public static final class Unstored extends Mismatch {
    private static final long serialVersionUID = 1L;

    public Unstored(String message) {
      super(message);
    }

    @Override
    protected Diagnostic saying(String message) {
      return new Unstored(message);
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

  /** In a cost, the number of groups into which the loops around it have split the workers. */
  public static final String GROUPS = "groups";

  private final Vocabulary vocabulary;
  private final Domain domain;

  // A search asks the same few questions again and again, on several threads.
  private final Map<Signature, Optional<List<Type>>> results = new ConcurrentHashMap<>();
  private final Map<Map.Entry<Signature, Double>, Formula> costs = new ConcurrentHashMap<>();
  private final Map<Expr.Apply, List<Operation>> candidates = new ConcurrentHashMap<>();
  private final Map<String, Object> definitions = new ConcurrentHashMap<>();
  private final Map<Operation, Operation> recursions = new ConcurrentHashMap<>();
  private final Arithmetic arithmetic = new Arithmetic();
  private final Temporaries temporaries = new Temporaries();

  Typing(Vocabulary vocabulary, Domain domain) {
    this.vocabulary = vocabulary;
    this.domain = domain;
  }

  public Vocabulary vocabulary() {
    return vocabulary;
  }

  public Domain domain() {
    return domain;
  }

  public Arithmetic arithmetic() {
    return arithmetic;
  }

  public Temporaries temporaries() {
    return temporaries;
  }

  /** Whether an expression is arithmetic. An operation that is declared hides a function. */
  boolean isArithmetic(Expr expr) {
    return domain.isArithmetic(expr)
        && expr.functions()
            .allMatch(name -> vocabulary.isView(name) || vocabulary.operations(name).isEmpty());
  }

  /** An interface's call as one that the procedure around it serves. No rule matches it. */
  public Call recursive(Call call) {
    Operation again = recursions.computeIfAbsent(call.operation(), Operation::recursive);
    return Call.of(again, Call.NO_LAYER, call.inputs(), call.type());
  }

  /** The same operations on a machine with other values for some parameters. */
  public Typing repriced(Map<String, Double> parameters) {
    List<Declaration> declarations = new ArrayList<>(vocabulary.declarations());
    parameters.forEach(
        (name, value) ->
            declarations.add(
                new Declaration.Definition(
                    name, List.of(), new Expr.Num(value), new SourceLocation("", 0))));
    return new Typing(new Vocabulary(declarations), domain);
  }

  public Evaluator evaluator() {
    return new Evaluator(vocabulary, domain, definitions);
  }

  /** An operation's cost on some operands outside all loops, as a function of {@link #sizes}. */
  public Formula cost(Signature call) {
    return cost(call, 1);
  }

  /** The same where the workers are split into so many {@link #GROUPS}. */
  public Formula cost(Signature call, double groups) {
    Operation operation = call.operation();
    List<Type> shapeless = call.operands().stream().map(Type::shapeless).toList();
    return costs.computeIfAbsent(
        Map.entry(new Signature(operation, shapeless), groups),
        key -> {
          Map<String, Object> scope = bind(operation, call.operands());
          scope.put(GROUPS, new Formula.Constant(groups));
          scope.putAll(Formula.variables(operation.sizes()));
          Expr cost = operation.cost().orElse(new Expr.Num(0));
          return Diagnostic.at(operation.location(), () -> evaluator().formula(cost, scope));
        });
  }

  /** What an operation's size names stand for, in order of first use. */
  public static List<Size> sizes(Signature call) {
    Map<String, Size> sizes = new LinkedHashMap<>();
    for (int i = 0; i < call.operands().size(); i++) {
      List<Expr> written = call.operation().operands().get(i).type().sizes();
      for (int axis = 0; axis < written.size(); axis++) {
        sizes.putIfAbsent("" + written.get(axis), call.operands().get(i).sizes().get(axis));
      }
    }
    return call.operation().sizes().stream()
        .map(name -> sizes.getOrDefault(name, new Size.Symbol(name)))
        .toList();
  }

  /** The operations that a call may mean. Arguments beyond the operands name an instance. */
  public List<Operation> candidates(Expr.Apply call) {
    List<Operation> named = vocabulary.operations(call.function());
    return named.size() == 1 && named.get(0).isCalledBy(call)
        ? named
        : candidates.computeIfAbsent(call, this::fitting);
  }

  private List<Operation> fitting(Expr.Apply call) {
    List<Operation> named = vocabulary.operations(call.function());
    if (named.isEmpty()) {
      throw new Diagnostic("unknown operation '" + call.function() + "' in " + call);
    }
    List<Operation> fitting = named.stream().filter(each -> each.isCalledBy(call)).toList();
    if (fitting.isEmpty()) {
      throw new Diagnostic(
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
    List<Type> types = List.copyOf(Lists.transform(operands, Node::type));
    for (Operation candidate : candidates) {
      if (result(new Signature(candidate, types)).isPresent()) {
        return call(candidate, layer, operands);
      }
    }
    // The candidate that comes closest says what is wrong.
    Operation closest =
        candidates.stream()
            .filter(candidate -> admits(new Signature(candidate, types)))
            .findFirst()
            .orElse(candidates.get(0));
    return call(closest, layer, operands);
  }

  public Call call(Operation operation, String layer, List<Node> operands) {
    Signature signature =
        new Signature(operation, List.copyOf(Lists.transform(operands, Node::type)));
    // Only a failure is worked out twice, for its message.
    List<Type> types =
        results.computeIfAbsent(signature, this::tryResult).orElseGet(() -> check(signature));
    boolean layered = operation.role() == Operation.Role.INTERFACE && !operation.isRequest();
    return Call.of(
        operation,
        layered ? layer : Call.NO_LAYER,
        operands,
        types.get(0),
        types.subList(1, types.size()));
  }

  /** The type of the first result, if the operation takes these operands. */
  public Optional<Type> result(Signature signature) {
    return results.computeIfAbsent(signature, this::tryResult).map(types -> types.get(0));
  }

  private Optional<List<Type>> tryResult(Signature signature) {
    // Most operations that are tried fail on an operand's traits, so spare them the message.
    try {
      return admits(signature) ? Optional.of(check(signature)) : Optional.empty();
    } catch (Mismatch mismatch) {
      return Optional.empty();
    }
  }

  /** Whether each operand has the kind and traits that it should, whatever its sizes. */
  public boolean admits(Signature call) {
    Map<String, Object> scope = new HashMap<>();
    for (int i = 0; i < call.operands().size(); i++) {
      Operand.Spec spec = call.operation().operands().get(i).type();
      Type type = call.operands().get(i);
      if (!within(call.operation(), () -> matches(spec, type, scope))) {
        return false;
      }
    }
    return true;
  }

  private List<Type> check(Signature signature) {
    Operation operation = signature.operation();
    List<Type> types = signature.operands();
    return within(operation, () -> result(operation, types, bind(operation, types)));
  }

  /** Whatever goes wrong here, other than the operands, is a mistake in the signature. */
  private static <T> T within(Operation operation, Supplier<T> action) {
    try {
      return action.get();
    } catch (Mismatch mismatch) {
      throw mismatch;
    } catch (Diagnostic diagnostic) {
      throw new Diagnostic(operation.location(), operation.name() + ": " + diagnostic.getMessage());
    }
  }

  /** What the names of a signature stand for in a call: operands, sizes and parts of traits. */
  public Map<String, Object> scope(Call call) {
    return bind(call.operation(), call.operandTypes());
  }

  private Map<String, Object> bind(Operation operation, List<Type> types) {
    Map<String, Object> scope = new HashMap<>();
    scope.put(Size.Symbol.ONE.name(), Size.Symbol.ONE);
    for (int i = 0; i < types.size(); i++) {
      Operand operand = operation.operands().get(i);
      Operand.Spec spec = operand.type();
      Type type = types.get(i);
      if (!matches(spec, type, scope)) {
        throw new Mismatch(
            operation.name() + " needs " + operand.name() + ": " + spec + ", but gets " + type);
      }
      for (int axis = 0; axis < spec.sizes().size(); axis++) {
        Expr written = spec.sizes().get(axis);
        Size size = type.sizes().get(axis);
        if (written instanceof Expr.Name name && Operand.Spec.constant(name.text()).isEmpty()) {
          scope.putIfAbsent(name.text(), size);
        }
        Size known = WrittenTypes.size(written, scope);
        if (!Sizes.conform(known, size)) {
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

  /** The type of the first result, and those of the fresh ones after it. */
  private List<Type> result(Operation operation, List<Type> types, Map<String, Object> scope) {
    if (operation.role() == Operation.Role.VIEW) {
      return List.of(domain.view(operation.name(), types.get(0)));
    }
    Stream<Type> first =
        operation.result().isPresent()
            ? Stream.of(type(operation.result().get(), scope))
            : operation.overwrites().stream().limit(1).map(types::get);
    return Stream.concat(first, operation.fresh().stream().map(each -> type(each.type(), scope)))
        .toList();
  }

  /** The type that is written, with a default for each trait that is not. */
  public Type type(Operand.Spec spec, Map<String, Object> scope) {
    return new WrittenTypes(vocabulary, evaluator()).type(spec, scope);
  }

  /** The same of an operand, which may be a view with sizes that its kind alone could not have. */
  public Type operand(Operand.Spec spec, Map<String, Object> scope) {
    return new WrittenTypes(vocabulary, evaluator()).operand(spec, scope);
  }
}
