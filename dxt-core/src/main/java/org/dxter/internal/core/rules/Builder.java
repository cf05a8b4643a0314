package org.dxter.internal.core.rules;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** Turns resolved statements into nodes, type-checking each. One builder serves one loop level. */
final class Builder {
  /** What a rule leaves open and its instance decides. */
  record Site(String rule, String layer, Optional<Block> block, Optional<Declaration.Mode> mode) {}

  private final Typing typing;
  private final Site site;
  private final @Nullable Builder outer;
  private final int level;
  private final Map<String, Node> values = new LinkedHashMap<>();

  // Inside a loop: the variables behind the tunnels, and the blocks that are made on first use.
  private final List<String> tunnels = new ArrayList<>();
  private final List<List<Integer>> axes = new ArrayList<>();
  private final Map<String, Supplier<Node>> blocks = new HashMap<>();
  private final Set<String> assigned = new LinkedHashSet<>();

  Builder(Typing typing, Site site, Map<String, Node> variables) {
    this(typing, site, null, levelOf(variables.values()));
    values.putAll(variables);
  }

  private Builder(Typing typing, Site site, @Nullable Builder outer, int level) {
    this.typing = typing;
    this.site = site;
    this.outer = outer;
    this.level = level;
  }

  private static int levelOf(Collection<Node> nodes) {
    return nodes.stream()
        .flatMap(node -> node.type().sizes().stream())
        .mapToInt(Size::level)
        .max()
        .orElse(0);
  }

  /** The variables that existed before the statements and that they assigned. */
  Set<String> assigned() {
    return assigned;
  }

  void run(List<Statement> statements) {
    for (Statement statement : statements) {
      if (statement instanceof Statement.Assign assign) {
        Diagnostic.at(assign.location(), () -> assign(assign));
      } else {
        sweep((Statement.Sweep) statement);
      }
    }
  }

  Node build(Expr expr, String layer) {
    if (expr instanceof Expr.Apply call) {
      List<Node> operands =
          typing.operands(call).stream().map(operand -> build(operand, layer)).toList();
      return typing.domain().fold(typing.call(typing.candidates(call), layer, operands));
    }
    return expr instanceof Expr.Num number
        ? new Node.Literal(number.value())
        : get(expr.toString());
  }

  private boolean knows(String name) {
    return values.containsKey(name)
        || blocks.containsKey(name)
        || (outer != null && outer.knows(name));
  }

  Node get(String name) {
    Node value = values.get(name);
    if (value == null) {
      value = blocks.getOrDefault(name, () -> passThrough(name)).get();
      values.put(name, value);
    }
    return value;
  }

  private Node passThrough(String name) {
    Node value = requireNonNull(outer).get(name);
    // Numbers enter as they are, so that rules in the body can see them.
    if (value.isConstant()) {
      return value;
    }
    tunnels.add(name);
    axes.add(List.of());
    return new Node.Parameter(tunnels.size() - 1, "", value.type());
  }

  private Node assign(Statement.Assign assign) {
    Node value = build(assign.value(), assign.layer().orElse(site.layer()));
    List<Node> results =
        value instanceof Call call && assign.value() instanceof Expr.Apply
            ? call.results()
            : List.of(value);
    if (results.size() != assign.targets().size()) {
      throw new Diagnostic(assign.value() + " gives " + results.size() + " results");
    }
    for (int i = 0; i < results.size(); i++) {
      String target = assign.targets().get(i);
      boolean exists = knows(target);
      values.put(target, exists ? store(target, results.get(i)) : results.get(i));
      if (exists) {
        assigned.add(target);
      }
    }
    return value;
  }

  /** An existing variable keeps its storage: it is overwritten, or becomes a destination. */
  private Node store(String target, Node value) {
    Node old = get(target);
    if (old.type().sizes().isEmpty()) {
      throw new Diagnostic(target + " is a scalar, which cannot be assigned again");
    }
    boolean inPlace = value.home().equals(old.home());
    if (inPlace && (value.type().equals(old.type()) || !value.overwritten().isEmpty())) {
      return value;
    }
    if (!value.type().equals(old.type())) {
      throw new Diagnostic(target + " is " + old.type() + " and cannot take " + value.type());
    }
    if (value instanceof Call call && call.isFresh()) {
      return call.into(old);
    }
    throw new Diagnostic("this value lives in another variable, so it cannot be left in " + target);
  }

  private void sweep(Statement.Sweep sweep) {
    Builder body = new Builder(typing, site, this, Math.max(level, levelOf(values.values())) + 1);
    Optional<Size.Range> range = Diagnostic.at(sweep.location(), () -> body.split(sweep));
    body.run(sweep.body());

    List<String> outputs =
        body.assigned.stream()
            .filter(name -> body.blocks.containsKey(name) || knows(name))
            .toList();
    Graph graph = new Graph(outputs.stream().map(body::get).toList());
    for (Node result : graph.results()) {
      if (!result.type().equals(result.home().type())) {
        throw new Diagnostic(
            sweep.location(), "a loop cannot change a type, here to " + result.type());
      }
    }
    if (outputs.isEmpty()) {
      throw new Diagnostic(sweep.location(), "this loop changes nothing");
    }
    Loop.Header header =
        new Loop.Header(
            site.rule(),
            sweep.mode().map(typing.vocabulary()::mode).or(site::mode),
            range,
            sweep.splits().stream().anyMatch(split -> partition(split).backward()),
            List.copyOf(body.axes),
            Optional.empty());
    Loop loop = Loop.of(header, body.tunnels.stream().map(this::get).toList(), graph);
    for (Node.Parameter written : loop.written()) {
      values.put(body.tunnels.get(written.index()), new Node.Combine(loop, written.index()));
      assigned.add(body.tunnels.get(written.index()));
    }
  }

  private Domain.Partition partition(Statement.Split split) {
    return Resolver.partition(typing.domain(), split);
  }

  /** Opens a tunnel for each split, and returns what the control runs over. */
  private Optional<Size.Range> split(Statement.Sweep sweep) {
    List<Statement.Split> splits = sweep.splits();
    Size.Range range = null;
    for (Statement.Split split : splits) {
      Domain.Partition partition = partition(split);
      Type whole = requireNonNull(outer).get(split.variable()).type();
      if (partition.backward() != partition(splits.get(0)).backward()) {
        throw new Diagnostic("a sweep cannot go both forward and backward");
      } else if (partition.backward() && sweep.peeled()) {
        throw new Diagnostic("peel only goes forward");
      }
      for (int axis : partition.axes()) {
        if (axis >= whole.sizes().size()) {
          throw new Diagnostic("a " + whole.kind() + " cannot be swept " + split.direction());
        }
        Size extent = whole.sizes().get(axis);
        if (range == null) {
          Block block =
              site.block()
                  .orElseThrow(
                      () -> new Diagnostic("a sweep needs a block size: use its rule 'by' one"));
          range = new Size.Range(extent, block, level, sweep.peeled());
        } else if (!extent.equals(range.extent())) {
          throw new Diagnostic(
              "shapes do not conform: the sweep runs over %s, but over %s in %s"
                  .formatted(range.extent(), extent, split.variable()));
        }
      }
      open(split.variable(), whole, partition, requireNonNull(range));
    }
    return Optional.ofNullable(range);
  }

  private void open(String variable, Type whole, Domain.Partition partition, Size.Range range) {
    int tunnel = tunnels.size();
    tunnels.add(variable);
    axes.add(partition.axes());
    for (String part : Resolver.parts(partition)) {
      List<Size> sizes = new ArrayList<>(whole.sizes());
      for (int i = 0; i < part.length(); i++) {
        sizes.set(partition.axes().get(i), new Size.Part(range, part.charAt(i) - '0'));
      }
      Supplier<Type> type = () -> typing.domain().block(whole, partition.axes(), part, sizes);
      blocks.put(
          variable + part,
          () -> new Node.Parameter(tunnel, part, Diagnostic.at(variable + part, type)));
    }
  }
}
