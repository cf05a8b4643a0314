package org.dxter.internal.core.rules;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.SourceLocation;
import org.dxter.internal.core.syntax.Statement;

/** A rule instance: a rewrite with its template, layers, block size and loop mode all decided. */
public final class Rule {
  /** Where a phase puts a rule. An empty {@code from} matches at every layer. */
  record Placement(
      Optional<String> from,
      Optional<String> to,
      Optional<Block> block,
      Optional<Declaration.Mode> mode,
      Optional<Expr> condition) {
    Placement when(Optional<Expr> test) {
      return new Placement(from, to, block, mode, test);
    }
  }

  /** A place where the left side fits, and what its variables stand for there. */
  public record Match(Rule rule, Call root, Map<String, Node> variables) {
    /** The same match, cut out of its graph: each variable but a constant becomes a parameter. */
    public Match alone() {
      Map<Node, Node> parameters = new HashMap<>();
      Map<String, Node> bare = new LinkedHashMap<>();
      variables.forEach(
          (name, node) -> {
            Node parameter =
                node.isConstant() ? node : new Node.Parameter(bare.size(), "", node.type());
            bare.put(name, parameters.computeIfAbsent(node, first -> parameter));
          });
      return new Match(rule, (Call) cut(root, parameters), bare);
    }

    private static Node cut(Node node, Map<Node, Node> parameters) {
      Node parameter = parameters.get(node);
      if (parameter != null || !(node instanceof Call call)) {
        return parameter != null ? parameter : node;
      }
      return call.on(List.copyOf(Lists.transform(call.operands(), each -> cut(each, parameters))));
    }
  }

  private final Typing typing;
  private final Declaration.Rewrite text;
  private final Statement.Assign left;
  private final List<Statement> right;
  private final Placement placement;
  private final Map<Typing.Signature, Boolean> verdicts = new ConcurrentHashMap<>();

  Rule(
      Typing typing,
      Declaration.Rewrite text,
      Statement.Assign left,
      List<Statement> right,
      Placement placement) {
    this.typing = typing;
    this.text = text;
    this.left = left;
    this.right = right;
    this.placement = placement;
  }

  Rule placed(Placement elsewhere) {
    return new Rule(typing, text, left, right, elsewhere);
  }

  /** This rule under each way in which its conditions can hold, on this machine or another. */
  public List<Rule> disjuncts() {
    Set<String> bound = new HashSet<>();
    pattern().parts().forEach(part -> bound.add(part.toString()));
    typing.candidates(pattern()).forEach(each -> bound.addAll(each.sizes()));
    Disjuncts ways = new Disjuncts(typing.vocabulary(), bound);
    return Lists.cartesianProduct(
            List.of(ways.of(text.condition()), ways.of(placement.condition())))
        .stream()
        .map(
            pair ->
                new Rule(typing, text.when(pair.get(0)), left, right, placement.when(pair.get(1))))
        .toList();
  }

  public String name() {
    return text.name();
  }

  public SourceLocation location() {
    return text.location();
  }

  public Declaration.RuleKind kind() {
    return text.kind();
  }

  public Expr.Apply pattern() {
    return (Expr.Apply) left.value();
  }

  public Optional<String> layer() {
    return placement.from();
  }

  /** What tells this instance from the others of its name. */
  public String detail() {
    return Streams.concat(
            text.attributes().stream().map(Expr::toString),
            placement.block().map(block -> "by " + block).stream(),
            placement.mode().map(mode -> "in " + mode.name()).stream())
        .collect(joining(" "));
  }

  /** The left side on these variables. */
  public Call left(Map<String, Node> variables) {
    String layer = placement.from().orElse(typing.vocabulary().topLayer());
    if (new Builder(typing, site(layer), variables).build(pattern(), layer) instanceof Call call) {
      return call;
    }
    throw new Diagnostic("the left side is a constant");
  }

  public Optional<Match> match(Call root) {
    return leftSide()
        .match(root)
        .map(variables -> new Match(this, root, variables))
        .filter(this::holds);
  }

  private LeftSide leftSide() {
    return new LeftSide(pattern(), placement.from());
  }

  private boolean holds(Match match) {
    Call root = match.root();
    List<Type> types = new ArrayList<>(root.operandTypes());
    match.variables().values().forEach(node -> types.add(node.type()));
    return verdicts.computeIfAbsent(
        new Typing.Signature(root.operation(), types),
        key ->
            holds(placement.condition(), typing.scope(root))
                && holds(text.condition(), scope(match, Node::type)));
  }

  /** Whether the rule's heuristic, which sees where each variable comes from, favours a match. */
  public boolean isWorthTrying(Match match) {
    return text.heuristic().isEmpty() || holds(text.heuristic(), scope(match, node -> node));
  }

  /** Whether its heuristic is against every match. */
  public boolean isLeftOut() {
    return text.heuristic().filter(typing.evaluator()::failsByParameters).isPresent();
  }

  /** All that decides what this instance does. */
  List<Object> definition() {
    return List.of(text, left, right, placement);
  }

  /** Equal for the instances that differ only in their layers. */
  public Object apartFromLayers() {
    return List.of(text, placement.block(), placement.mode(), placement.condition());
  }

  boolean hasMode() {
    return placement.mode().isPresent();
  }

  /** Whether the right side, outside its loops, gives a value to a name of its own. */
  boolean hasWorkspace() {
    return right.stream()
        .anyMatch(
            each ->
                each instanceof Statement.Assign assign
                    && !assign.target().isEmpty()
                    && !left.targets().containsAll(assign.targets()));
  }

  List<Statement> statements() {
    return right;
  }

  /** The operations on both sides. */
  public Stream<String> calls() {
    return Stream.concat(left.calls(), right.stream().flatMap(Statement::calls));
  }

  /** Why this rule does not apply to a call at its layer, if it does not. */
  public Optional<Objection> objection(Call root) {
    Optional<Map<String, Node>> variables = leftSide().match(root);
    if (variables.isEmpty()) {
      return Optional.of(new Objection(0, "the operands do not have the form " + pattern()));
    }
    Match match = new Match(this, root, variables.get());
    return unmet(placement.condition(), typing.scope(root))
        .or(() -> unmet(text.condition(), scope(match, Node::type)))
        .map(test -> new Objection(1, "the condition '" + test + "' does not hold"))
        .or(
            () ->
                unmet(text.heuristic(), scope(match, node -> node))
                    .map(test -> new Objection(3, "the heuristic '" + test + "' is against it")))
        .or(() -> diagnostic(match));
  }

  /** The first part of a conjunction that fails. */
  private Optional<Expr> unmet(Optional<Expr> condition, Map<String, Object> scope) {
    return condition.stream()
        .flatMap(Expr::conjuncts)
        .filter(x -> !holds(Optional.of(x), scope))
        .findFirst();
  }

  private Optional<Objection> diagnostic(Match match) {
    try {
      return insist(match).isPresent()
          ? Optional.empty()
          : Optional.of(
              new Objection(
                  4,
                  loopsMade(match, build(match)).stream().allMatch(this::legal)
                      ? "the operands are already within its block size"
                      : "the iterations of its loop depend on each other"));
    } catch (Typing.Unstored otherTriangle) {
      return Optional.of(new Objection(2, "it uses a triangle that is not stored"));
    }
  }

  /** Whether more than the types of a call's operands decides if this rule fits it. */
  public boolean looksPastOperands(Call call) {
    return leftSide().looksPastOperands(call);
  }

  private Map<String, Object> scope(Match match, Function<Node, Object> value) {
    Map<String, Object> scope = typing.scope(match.root());
    match.variables().forEach((name, node) -> scope.put(name, value.apply(node)));
    return scope;
  }

  private boolean holds(Optional<Expr> condition, Map<String, Object> scope) {
    return condition.isEmpty()
        || Diagnostic.at(this, () -> typing.evaluator().holds(condition.get(), scope));
  }

  /**
   * What replaces the results of a match's root; empty if the rule declines.
   *
   * @throws Diagnostic naming this rule, if its right side is ill typed
   */
  public Optional<Graph> right(Match match) {
    try {
      return insist(match);
    } catch (Typing.Unstored otherTriangle) {
      return Optional.empty();
    }
  }

  /** The same, but it is an error if the right side asks for a part that is not stored. */
  public Optional<Graph> insist(Match match) {
    Graph result = Diagnostic.at(this, () -> build(match));
    Call root = match.root();
    boolean stays = placement.to().orElse(root.layer()).equals(root.layer());
    for (Loop loop : loopsMade(match, result)) {
      if (!legal(loop) || (stays && !Legality.progresses(loop, root))) {
        return Optional.empty();
      }
    }
    if (root.destination().isEmpty()) {
      return Optional.of(result);
    }
    // Only a step that the rule itself made can be pointed at the destination.
    return result.results().get(0) instanceof Call call
            && call.isFresh()
            && call.results().size() == 1
            && !match.variables().containsValue(call)
        ? Optional.of(new Graph(List.of(call.into(root.destination().get()))))
        : Optional.empty();
  }

  private Graph build(Match match) {
    Call root = match.root();
    String layer =
        placement
            .to()
            .orElse(root.layer().isEmpty() ? typing.vocabulary().topLayer() : root.layer());
    Builder builder = new Builder(typing, site(layer), match.variables());
    List<Node> results;
    if (isRecursive()) {
      return new Graph(
          new Procedure(typing, site(layer), left, root).build((Statement.Sweep) right.get(0)));
    } else if (right.get(0) instanceof Statement.Assign bare && bare.target().isEmpty()) {
      Node value = builder.build(bare.value(), bare.layer().orElse(layer));
      results =
          value instanceof Call call && root.results().size() > 1 ? call.results() : List.of(value);
    } else {
      if (root.fresh().isEmpty() && root.destination().isEmpty()) {
        builder.runApart(right);
      } else {
        builder.run(right);
      }
      for (String name : builder.assigned()) {
        if (!left.targets().contains(name) && match.variables().containsKey(name)) {
          throw new Diagnostic(
              "the right side changes " + name + ", which the left side only reads");
        }
      }
      results = left.targets().stream().map(builder::get).toList();
    }
    if (!types(results).equals(types(root.results()))) {
      Joiner and = Joiner.on(" and ");
      throw new Diagnostic(
          "the left side gives "
              + and.join(types(root.results()))
              + ", the right "
              + and.join(types(results)));
    }
    // A loop that does all the work, on all the variables, can be printed under the call's formula.
    Graph graph = new Graph(results);
    return right.size() == 1
            && results.get(0) instanceof Node.Combine combine
            && combine.step() instanceof Loop loop
            && (loop.header().range().isPresent() || loop.header().entry().equals(Entry.PLAIN))
            && match.variables().values().stream()
                .allMatch(each -> each.isConstant() || loop.inputs().contains(each))
        ? graph.replace(Map.of(loop, loop.implementing(root)))
        : graph;
  }

  /** Arithmetic gives its scalars no traits. */
  private static List<Type> types(List<Node> values) {
    return Lists.transform(values, value -> value.type().orBareScalar());
  }

  private Builder.Site site(String layer) {
    return new Builder.Site(name(), layer, placement.block(), placement.mode());
  }

  private boolean isRecursive() {
    return right.get(0) instanceof Statement.Sweep sweep
        && sweep.control() == Statement.Control.HALVE;
  }

  /** The loops of a right side, outside other loops. */
  public List<Loop> loopsMade(Match match, Graph result) {
    if (right.stream().allMatch(Statement.Assign.class::isInstance)) {
      return List.of();
    }
    List<Loop> loops = new ArrayList<>(result.nodes(Loop.class));
    loops.removeAll(new Graph(match.root().inputs()).nodes(Loop.class));
    return loops;
  }

  private boolean legal(Loop loop) {
    return Legality.isIndependent(loop, typing.domain());
  }

  /** Whether it is the plain algorithm of its operation. */
  public boolean isDefinition() {
    return name().equals(Others.definitionOf(pattern().function()));
  }

  public String title() {
    return title(name(), detail());
  }

  /** How an instance is written in derivations and messages. */
  public static String title(String name, String detail) {
    return (name + " " + detail).strip();
  }

  @Override
  public String toString() {
    return location() + ": rule " + title();
  }
}
