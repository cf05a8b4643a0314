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
import java.util.function.UnaryOperator;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one level of a loop nest. Those of the levels around it enter through tunnels,
 * which are opened on first use.
 */
final class Variables {
  /** A block's place in the variable that a sweep splits. */
  record Origin(String whole, List<Integer> axes, String part) {}

  private final @Nullable Variables outer;
  private final int level;
  private final Map<String, Node> values = new LinkedHashMap<>();
  private final Set<String> assigned = new LinkedHashSet<>();
  private final List<String> tunnels = new ArrayList<>();
  private final List<Node> inputs = new ArrayList<>();
  private final List<List<Integer>> axes = new ArrayList<>();
  private final Map<String, Supplier<Node>> blocks = new HashMap<>();
  private final Map<String, Origin> origins = new HashMap<>();
  private final UnaryOperator<Size> resize;

  Variables(Map<String, Node> variables) {
    this(null, levelOf(variables.values()), size -> size);
    values.putAll(variables);
  }

  private Variables(@Nullable Variables outer, int level, UnaryOperator<Size> resize) {
    this.outer = outer;
    this.level = level;
    this.resize = resize;
  }

  /** The variables of a loop's body. */
  Variables inner() {
    return inner(size -> size);
  }

  /** The same, where more is known of some sizes. */
  Variables inner(UnaryOperator<Size> known) {
    return new Variables(this, Math.max(level, levelOf(values.values())) + 1, known);
  }

  static int levelOf(Collection<Node> nodes) {
    return nodes.stream()
        .flatMap(node -> node.type().sizes().stream())
        .mapToInt(Size::level)
        .max()
        .orElse(0);
  }

  int level() {
    return level;
  }

  /** The variables that existed before they were assigned. */
  Set<String> assigned() {
    return assigned;
  }

  boolean knows(String name) {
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

  void set(String name, Node value) {
    if (knows(name)) {
      assigned.add(name);
    }
    values.put(name, value);
  }

  private Node passThrough(String name) {
    Node value = requireNonNull(outer).get(name);
    // Numbers enter as they are, so that rules in the body can see them.
    if (value.isConstant()) {
      return value;
    }
    Type type = value.type().resized(value.type().sizes().stream().map(resize).toList());
    return new Node.Parameter(open(name, List.of()), "", type);
  }

  /** Opens a tunnel for a variable of the level around this one, and returns its index. */
  int open(String name, List<Integer> split) {
    return open(name, requireNonNull(outer).get(name), split);
  }

  /** The tunnel by which a whole variable enters. Even a number gets one here. */
  int tunnel(String name) {
    return get(name) instanceof Node.Parameter whole ? whole.index() : open(name, List.of());
  }

  /** Opens a tunnel for what no variable holds, such as the condition of a branch. */
  int admit(Node value) {
    return open("", value, List.of());
  }

  private int open(String name, Node input, List<Integer> split) {
    tunnels.add(name);
    inputs.add(input);
    axes.add(split);
    return tunnels.size() - 1;
  }

  /** Names what a tunnel hands in. It is made on first use, since it may not be stored. */
  void offer(String name, Supplier<Node> parameter) {
    blocks.put(name, parameter);
  }

  void offer(Origin origin, Supplier<Node> parameter) {
    offer(origin.whole() + origin.part(), parameter);
    origins.put(origin.whole() + origin.part(), origin);
  }

  /** Where a variable lies, if it is a block. */
  Optional<Origin> origin(String name) {
    return Optional.ofNullable(origins.get(name))
        .or(() -> outer == null ? Optional.empty() : outer.origin(name));
  }

  List<List<Integer>> axes() {
    return List.copyOf(axes);
  }

  /** What this level leaves in the variables around it. */
  Graph results() {
    Graph graph =
        new Graph(
            assigned.stream()
                .filter(name -> blocks.containsKey(name) || requireNonNull(outer).knows(name))
                .map(this::get)
                .toList());
    for (Node result : graph.results()) {
      if (!result.type().equals(result.home().type())) {
        throw new Diagnostic("a loop cannot change a type, here to " + result.type());
      }
    }
    if (graph.results().isEmpty()) {
      throw new Diagnostic("this loop changes nothing");
    }
    return graph;
  }

  /** Ends this level: it becomes a loop, whose results the variables around it take. */
  Loop close(Loop.Header header) {
    Variables around = requireNonNull(outer);
    Loop loop = Loop.of(header, inputs, results());
    loop.writtenInputs().forEach(at -> around.set(tunnels.get(at), new Node.Combine(loop, at)));
    return loop;
  }

  /** The same for a block that runs once. */
  Loop close(String rule, Entry entry) {
    return close(Loop.Header.once(rule, tunnels.size(), entry));
  }
}
