package org.dxter.internal.core.rules;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Place;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Statement;

/** A rule instance: a rewrite with its template, layers, block size and loop mode all decided. */
public final class Rule {
  /** Where a phase puts a rule. An empty {@code from} matches at every layer. */
  record Placement(
      Optional<String> from,
      Optional<String> to,
      Optional<Block> block,
      Optional<Declaration.Mode> mode,
      Optional<Expr> condition) {}

  /** A place where the left side fits, and what its variables stand for there. */
  public record Match(Rule rule, Call root, Map<String, Node> variables) {}

  private final Typing typing;
  private final Declaration.Rewrite text;
  private final Statement.Assign left;
  private final List<Statement> right;
  private final Placement placement;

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

  public String name() {
    return text.name();
  }

  public Place place() {
    return text.place();
  }

  public Declaration.Genre genre() {
    return text.genre();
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
    return (Call) builder(layer, variables).build(pattern(), layer);
  }

  public Optional<Match> match(Call root) {
    Map<String, Node> variables = new LinkedHashMap<>();
    if (!match(pattern(), root, variables)) {
      return Optional.empty();
    }
    Map<String, Object> scope = typing.scope(root);
    if (!holds(placement.condition(), scope)) {
      return Optional.empty();
    }
    variables.forEach((name, node) -> scope.put(name, node.type()));
    return holds(text.condition(), scope)
        ? Optional.of(new Match(this, root, variables))
        : Optional.empty();
  }

  private boolean holds(Optional<Expr> condition, Map<String, Object> scope) {
    return condition.isEmpty()
        || Refusal.at(this, () -> typing.evaluator().holds(condition.get(), scope));
  }

  private boolean match(Expr pattern, Node node, Map<String, Node> variables) {
    if (pattern instanceof Expr.Name name) {
      return variables.computeIfAbsent(name.text(), unbound -> node).equals(node);
    } else if (pattern instanceof Expr.Num number) {
      return node.equals(new Node.Literal(number.value()));
    }
    Expr.Apply apply = (Expr.Apply) pattern;
    return node instanceof Call call
        && call.operation().isCalledBy(apply)
        && (call.layer().isEmpty() || placement.from().map(call.layer()::equals).orElse(true))
        && IntStream.range(0, call.operands().size())
            .allMatch(i -> match(apply.argument(i), call.operands().get(i), variables));
  }

  /**
   * What replaces the root of a match; empty if the rule declines.
   *
   * @throws Refusal naming this rule, if its right side is ill typed
   */
  public Optional<Node> right(Match match) {
    Node result = Refusal.at(this, () -> build(match));
    Call root = match.root();
    for (Loop loop : loopsMade(match, result)) {
      if (!legal(loop) || !progresses(loop, root.layer())) {
        return Optional.empty();
      }
    }
    if (root.destination().isEmpty()) {
      return Optional.of(result);
    }
    // Only a step that the rule itself made can be pointed at the destination.
    return result instanceof Call call && call.isFresh() && !match.variables().containsValue(call)
        ? Optional.of(call.into(root.destination().get()))
        : Optional.empty();
  }

  private Node build(Match match) {
    Call root = match.root();
    String layer =
        placement
            .to()
            .orElse(root.layer().isEmpty() ? typing.vocabulary().topLayer() : root.layer());
    Builder builder = builder(layer, match.variables());
    Node result;
    if (right.get(0) instanceof Statement.Assign bare && bare.target().isEmpty()) {
      result = builder.build(bare.value(), bare.layer().orElse(layer));
    } else {
      builder.run(right);
      String target = left.target().orElseThrow();
      for (String name : builder.assigned()) {
        if (!name.equals(target) && match.variables().containsKey(name)) {
          throw new Refusal("the right side changes " + name + ", which the left side only reads");
        }
      }
      result = builder.get(target);
    }
    if (!result.type().equals(root.type())) {
      throw new Refusal("the left side gives " + root.type() + ", the right " + result.type());
    }
    // A loop that does all the work, on all the variables, can be printed under the call's formula.
    return right.size() == 1
            && result instanceof Node.Combine combine
            && match.variables().values().stream()
                .allMatch(each -> each.isConstant() || combine.loop().inputs().contains(each))
        ? new Node.Combine(combine.loop().implementing(root), combine.tunnel())
        : result;
  }

  private Builder builder(String layer, Map<String, Node> variables) {
    return new Builder(
        typing, new Builder.Site(name(), layer, placement.block(), placement.mode()), variables);
  }

  /** The loops of a right side, outside other loops. */
  public List<Loop> loopsMade(Match match, Node result) {
    if (right.stream().noneMatch(Statement.Sweep.class::isInstance)) {
      return List.of();
    }
    List<Loop> loops = new ArrayList<>(new Graph(List.of(result)).nodes(Loop.class));
    loops.removeAll(new Graph(match.root().inputs()).nodes(Loop.class));
    return loops;
  }

  /** Whether every loop of a nest that has a mode is independent. */
  private boolean legal(Loop loop) {
    return (loop.header().mode().isEmpty() || typing.domain().independent(loop))
        && loop.body().nodes(Loop.class).stream().allMatch(this::legal);
  }

  /** Within one layer, only a sweep that makes something smaller is progress. */
  private boolean progresses(Loop loop, String layer) {
    return !placement.to().orElse(layer).equals(layer)
        || loop.header().range().filter(range -> range.extent().fits(range.block())).isEmpty();
  }

  @Override
  public String toString() {
    return place() + ": rule " + (name() + " " + detail()).strip();
  }
}
