package org.dxter.internal.dla.seed;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Sizes;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;

/** The calls of interfaces that compute a seed, each in the outermost loop that it can stand in. */
final class Steps {
  /** Of calls with equal flops, those that pass over fewer entries cost less. */
  private static final double TRAFFIC = 0.01;

  /** An operand of a call. */
  record Argument(Expr value, Type type) {
    static Argument of(Stored matrix) {
      return new Argument(matrix.operand(), matrix.type());
    }
  }

  /** The steps within one loop, or outside all, and how often they are expected to run. */
  private record Level(List<Step> steps, double weight) {}

  private final Prices prices;
  private final Temporaries temporaries;
  private final List<Level> levels = new ArrayList<>();

  /** For each variable, the innermost level at which it changes, unless that is the first. */
  private final Map<String, Integer> depths = new HashMap<>();

  private final Map<Expr, String> computed = new HashMap<>();
  private final Set<Program.Bound> bounds = new LinkedHashSet<>();
  private SourceLocation location;
  private int current;
  private double cost;

  Steps(Prices prices, Temporaries temporaries, SourceLocation location) {
    this.prices = prices;
    this.temporaries = temporaries;
    this.location = location;
    levels.add(new Level(new ArrayList<>(), 1));
  }

  /** Steps that go on from these, and count their cost from zero. */
  Steps fork() {
    Steps fork = new Steps(prices, temporaries.fork(), location);
    levels.stream()
        .skip(1)
        .forEach(each -> fork.levels.add(new Level(new ArrayList<>(), each.weight())));
    fork.depths.putAll(depths);
    fork.computed.putAll(computed);
    fork.current = current;
    return fork;
  }

  List<Step> all() {
    return levels.get(0).steps();
  }

  Temporaries temporaries() {
    return temporaries;
  }

  List<Program.Bound> bounds() {
    return List.copyOf(bounds);
  }

  double cost() {
    return cost;
  }

  /** Later steps stand for the statement at this place. */
  void at(SourceLocation next) {
    location = next;
  }

  /** Notes what the sizes of a call must satisfy. */
  void require(Program.Bound bound) {
    if (!Sizes.atMost(bound.less(), bound.more())) {
      bounds.add(bound);
    }
  }

  /** Later steps stand in a loop, which writes some variables. */
  void enter(Statement.Repeat loop, Collection<String> written) {
    levels.add(new Level(new ArrayList<>(), weight() * loop.times()));
    current++;
    written.forEach(variable -> depths.put(variable, current));
  }

  /** Ends that loop, and returns the variables that changed in it. */
  Set<String> leave(Statement.Repeat loop) {
    Set<String> changed = Set.copyOf(Maps.filterValues(depths, depth -> depth == current).keySet());
    List<Step> body = levels.remove(current--).steps();
    changed.forEach(variable -> depths.put(variable, current));
    add(new Step(loop, Optional.empty(), 0, body, false));
    return changed;
  }

  boolean isInLoop() {
    return levels.size() > 1;
  }

  /** Takes some steps outside all the loops that leave these variables alone. */
  <T> T hoisted(Stream<String> variables, Supplier<T> action) {
    int inner = current;
    current = isInLoop() ? level(variables) : current;
    T result = action.get();
    current = inner;
    return result;
  }

  private int level(Stream<String> variables) {
    return Math.min(
        current, variables.mapToInt(each -> depths.getOrDefault(each, 0)).max().orElse(0));
  }

  /** How often the next step is expected to run. */
  double weight() {
    return levels.get(current).weight();
  }

  /** The same of a chain's computation. */
  double weight(List<Stored> chain) {
    return isInLoop() ? levels.get(level(chain.stream().map(Stored::variable))).weight() : 1;
  }

  double extent(Size size) {
    return prices.of(size);
  }

  double entries(Stored matrix) {
    return prices.entries(matrix.stored());
  }

  /**
   * What a call counts for in a choice, or infinity if the operation does not take its operands.
   */
  double price(Operation operation, List<Type> operands) {
    double entries = 1;
    for (Type operand : operands) {
      entries += prices.entries(operand);
    }
    return prices.flops(operation, operands) + TRAFFIC * entries;
  }

  void add(Step step) {
    levels.get(current).steps().add(step);
  }

  /** A formula in the user's names. */
  Expr shown(Expr formula) {
    return temporaries.shown(formula);
  }

  /** Says what has failed if the last step on a variable meets a bad pivot. */
  void mayFail(Stored variable, String what, Expr matrix) {
    temporaries.mayFail(variable.variable(), what, matrix);
  }

  /** A variable without a name, for the type that new storage would have. */
  Stored like(String kind, List<Size> sizes, boolean upper) {
    return new Stored("", prices.type(kind, sizes, upper));
  }

  Stored fresh(String kind, List<Size> sizes) {
    return fresh(like(kind, sizes, false));
  }

  /** New storage with the type of a variable. */
  Stored fresh(Stored like) {
    Stored fresh = temporaries.matrix(like.stored());
    depths.put(fresh.variable(), current);
    return fresh;
  }

  /** A scalar as an operand. Any arithmetic in it becomes a step. */
  Argument scalar(Expr value) {
    return new Argument(
        Coefficients.isView(value)
            ? Coefficients.unmarked(value)
            : new Expr.Name(named(value, "s")),
        Type.SCALAR);
  }

  /** A variable that holds a scalar, with a name like the one wished for if it is new. */
  String named(Expr value, String wish) {
    String name = computed.get(value);
    if (name == null) {
      name = hoisted(value.names().stream(), () -> compute(newScalar(wish), value, false));
      computed.put(value, name);
    }
    return name;
  }

  String newScalar(String wish) {
    String name = temporaries.scalar(wish);
    depths.put(name, current);
    return name;
  }

  /** A step of arithmetic, whose target may be one that is assigned again. */
  String compute(String target, Expr value, boolean variable) {
    add(
        new Step(
            new Statement.Arithmetic(
                assign(List.of(target), Coefficients.spelled(value)), variable),
            0));
    return target;
  }

  /** The entry of a 1 by 1 matrix, as a new scalar. */
  String entry(Stored matrix, String wish) {
    String name = newScalar(wish);
    List<Argument> arguments = List.of(Argument.of(matrix));
    Operation operation = operation("only_entry", arguments);
    add(
        new Step(
            assign(List.of(name), application(operation, arguments)),
            Optional.of(operation),
            0,
            List.of(),
            false));
    return name;
  }

  void forget(String variable) {
    computed
        .entrySet()
        .removeIf(
            each -> each.getValue().equals(variable) || each.getKey().names().contains(variable));
  }

  private Statement.Assign assign(List<String> targets, Expr value) {
    return new Statement.Assign(targets, value, Optional.empty(), location);
  }

  private Operation operation(String function, List<Argument> arguments) {
    return prices.operation(function, Lists.transform(arguments, Argument::type));
  }

  void call(String function, Argument... arguments) {
    call(operation(function, List.of(arguments)), List.of(arguments));
  }

  void call(Operation operation, List<Argument> arguments) {
    call(operation, arguments, call -> call);
  }

  private void call(Operation operation, List<Argument> arguments, UnaryOperator<Expr> wrap) {
    List<Type> types = arguments.stream().map(Argument::type).toList();
    List<String> targets =
        operation.overwrites().stream().map(at -> "" + arguments.get(at).value()).toList();
    cost += weight() * price(operation, types);
    add(
        new Step(
            assign(targets, wrap.apply(application(operation, arguments))),
            Optional.of(operation),
            prices.flops(operation, types),
            List.of(),
            false));
  }

  private static Expr application(Operation operation, List<Argument> arguments) {
    return new Expr.Apply(
        operation.name(),
        Stream.concat(arguments.stream().map(Argument::value), operation.attributes().stream())
            .toList());
  }

  /** {@code target := beta * target + alpha * x}, on the entries that the target stores. */
  void update(Expr alpha, Stored x, Expr beta, Stored target) {
    Stored source = x;
    String function = x.is("matrix") ? "axpy" : "axpy_full";
    if (x.isDiagonal()) {
      function = x.isSpread() ? "add_to_diagonal" : "axpy_diagonal";
    } else if (!target.is("matrix")) {
      function = "axpyt";
      boolean opposite = !x.is("matrix") && x.isLower() != target.isLower();
      // Only a Hermitian target drops the imaginary parts of a Hermitian diagonal by itself.
      boolean keepsImaginary = x.is("hermitian") && !target.is("hermitian");
      source =
          x.isSelfImage() && opposite && !keepsImaginary
              ? x.mirrored()
              : opposite || keepsImaginary || x.hasUnitDiagonal() ? copy(x) : x;
    }
    List<Argument> arguments = List.of(scalar(alpha), Argument.of(source), Argument.of(target));
    boolean clears = beta.equals(Coefficients.ZERO);
    scale(clears ? Coefficients.ONE : beta, target);
    call(
        operation(function, arguments),
        arguments,
        call -> clears ? new Expr.Apply(Step.COPY, call) : call);
  }

  void scale(Expr beta, Stored target) {
    if (!beta.equals(Coefficients.ONE)) {
      call("scale", scalar(beta), Argument.of(target));
    }
  }

  /** A factor in new storage with the type of some variable. */
  Stored copy(Stored x, Stored like) {
    Stored copy = fresh(like);
    update(Coefficients.ONE, x, Coefficients.ZERO, copy);
    return copy;
  }

  /** A copy with every entry spelled out. */
  Stored copy(Stored x) {
    return copy(x, like("matrix", List.of(x.rows(), x.columns()), false));
  }

  /** Copies what two general matrices share of one corner. Each flag says "at the far end". */
  void copyCorner(Stored from, Stored to, List<Boolean> far) {
    List<Expr> corner = far.stream().<Expr>map(each -> new Expr.Num(each ? 1 : 0)).toList();
    call(prices.instance("copy_corner", corner), List.of(Argument.of(from), Argument.of(to)));
  }
}
