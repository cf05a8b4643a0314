package org.dxter.internal.codegen.print;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.dla.matrix.Matrices;
import org.dxter.internal.dla.matrix.Scalars;
import org.dxter.internal.dla.matrix.Sum;
import org.dxter.internal.dla.matrix.Transposition;
import org.jspecify.annotations.Nullable;

/** What the values of one graph are called, in code and in formulas. */
public final class Scope {
  private final Graph graph;
  private final Names names;
  private final @Nullable Scope outer;
  private final @Nullable Loop loop;
  private final Map<List<String>, String> joined = new HashMap<>();
  private final Map<Node, String> variables = new HashMap<>();
  private final Map<String, Array> arrays = new HashMap<>();
  private final Map<Node, Expr> formulas = new HashMap<>();
  private Cuts.@Nullable Edges block;

  Scope(Graph graph, Names names) {
    this(graph, names, null, null);
  }

  /** The scope of a loop's body. */
  Scope inside(Loop body, Names inner) {
    return new Scope(body.body(), inner, this, body);
  }

  public Optional<Scope> outer() {
    return Optional.ofNullable(outer);
  }

  /** The loop whose body this is. */
  public Loop loop() {
    return requireNonNull(loop);
  }

  /** Says where the current block of that loop lies. */
  void stand(Cuts.Edges current) {
    block = current;
  }

  Cuts.Edges block() {
    return requireNonNull(block);
  }

  void join(List<String> pieces, String variable) {
    joined.put(List.copyOf(pieces), variable);
  }

  /** The variable that shows some blocks as one. */
  String joined(List<String> pieces) {
    String variable = joined.get(pieces);
    return variable != null ? variable : requireNonNull(outer).joined(pieces);
  }

  private Scope(Graph graph, Names names, @Nullable Scope outer, @Nullable Loop loop) {
    this.graph = graph;
    this.names = names;
    this.outer = outer;
    this.loop = loop;
  }

  public Graph graph() {
    return graph;
  }

  public Names names() {
    return names;
  }

  void define(Node home, String variable, Expr formula) {
    variables.put(home, variable);
    formulas.put(home, formula);
  }

  /** Says that a variable stands for a plain array. */
  void place(String variable, Array array) {
    arrays.put(variable, array);
  }

  /** The array that a variable stands for, unless the target's matrices are objects. */
  Optional<Array> array(String variable) {
    return Optional.ofNullable(arrays.get(variable))
        .or(() -> outer().flatMap(scope -> scope.array(variable)));
  }

  /** The variable that stores a value. */
  public String variable(Node value) {
    return requireNonNull(variables.get(value.home()));
  }

  /** A value as a formula over blocks, with its views but without its conversions. */
  Expr formula(Node value) {
    if (value instanceof Node.Literal literal) {
      return new Expr.Num(literal.value());
    } else if (value instanceof Node.Combine combine) {
      return formula(combine.before());
    } else if (value instanceof Call view && view.isView()) {
      List<Expr> operands = view.inputs().stream().map(this::formula).toList();
      return tidy(new Expr.Apply(view.operation().name(), operands));
    }
    return value.overwritten().isEmpty()
        ? requireNonNull(formulas.get(value))
        : formula(value.overwritten().get(0));
  }

  /** An expression over a call's operands, as a formula over blocks. */
  Expr formula(Expr expr, Call call) {
    Map<String, Expr> operands = new HashMap<>();
    for (Operand operand : call.operation().operands()) {
      operands.put(operand.name(), formula(call.inputs().get(operands.size())));
    }
    return tidy(expr.substitute(operands));
  }

  /** What a fresh result is another form of: a conversion's operand, or its call's first result. */
  Optional<Expr> original(Node result) {
    Call call = (Call) result.step();
    if (call.isRequest() || Comments.isConversion(call)) {
      return Optional.of(formula(call.operation().result().orElseThrow().base(), call));
    }
    int index = call.results().indexOf(result);
    if (call.isFresh() || index >= values(call).size()) {
      return Optional.empty();
    }
    Expr first = values(call).get(0);
    Expr own = values(call).get(index);
    if (!unturned(first).equals(unturned(own))) {
      return Optional.empty();
    }
    Expr formula = formula(call);
    for (String flip : turn(first).then(turn(own)).views()) {
      formula = tidy(new Expr.Apply(flip, formula));
    }
    return Optional.of(formula);
  }

  private static Transposition turn(Expr value) {
    return value instanceof Expr.Apply e ? Transposition.ofView(e.function()) : Transposition.PLAIN;
  }

  private static Expr unturned(Expr value) {
    return turn(value) == Transposition.PLAIN ? value : ((Expr.Apply) value).argument(0);
  }

  /** A call's meaning: one formula for each result, or one for them all. */
  private static List<Expr> values(Call call) {
    Expr value = call.operation().meaning().orElseThrow().value();
    return value instanceof Expr.Apply both && both.function().equals("both")
        ? both.arguments()
        : List.of(value);
  }

  /**
   * What a call does, as an assignment. It leaves out the copies that the call makes on its way.
   */
  String update(Call call) {
    if (call.isTemporary()) {
      return "storage for " + formula(call);
    } else if (call.isArithmetic()) {
      return formula(call) + " := " + Scalars.simplified(formula(values(call).get(0), call));
    }
    List<Node> targets = call.results();
    List<String> scalars =
        call.inputs().stream()
            .filter(each -> Matrices.isScalar(each.type()))
            .flatMap(each -> formula(each).names().stream())
            .toList();
    Predicate<Node> shown = each -> !(each instanceof Node.Fresh) || original(each).isEmpty();
    return targets.stream().filter(shown).map(each -> "" + formula(each)).collect(joining(", "))
        + " := "
        + IntStream.range(0, Math.min(targets.size(), values(call).size()))
            .filter(at -> shown.test(targets.get(at)))
            .mapToObj(
                at ->
                    ""
                        + Sum.of(formula(values(call).get(at), call), scalars::contains)
                            .withoutZeros())
            .collect(joining(", "));
  }

  /**
   * Drops factors of one and views that cancel or repeat, and says what is fetched rather than from
   * where.
   */
  private static Expr tidy(Expr expr) {
    if (!(expr instanceof Expr.Apply raw)) {
      return expr;
    }
    Expr.Apply outer = raw.map(Scope::tidy);
    if (outer.function().equals("fetch")
        || (outer.function().equals("*") && outer.argument(0).equals(new Expr.Num(1)))) {
      return outer.argument(1);
    } else if (outer.function().matches("tri[lu]")
        && outer.argument(0) instanceof Expr.Apply inner
        && inner.function().equals(outer.function())) {
      return inner;
    }
    return Transposition.ofView(outer.function()) != Transposition.PLAIN
            && outer.argument(0) instanceof Expr.Apply inner
            && inner.function().equals(outer.function())
        ? inner.argument(0)
        : outer;
  }
}
