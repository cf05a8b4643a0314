package org.dxter.internal.dla.matrix;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Typing;

/**
 * Fuses two loops into one whose iteration runs the first body and then the second. That moves
 * early iterations of the second ahead of late ones of the first, so it is legal if those share no
 * block that either writes.
 */
public final class Fusion {
  private final Loop first;
  private final Loop second;
  private final Tunnels tunnels;

  private Fusion(Loop first, Loop second, Typing typing) {
    this.first = first;
    this.second = second;
    this.tunnels = new Tunnels(typing, first);
  }

  static List<Derived> all(Graph graph, Typing typing) {
    if (graph.nodes(Loop.class).size() < 2 || Schedule.conflict(graph).isPresent()) {
      return List.of();
    }
    List<Loop> loops = Schedule.loops(graph);
    List<Derived> fused = new ArrayList<>();
    for (int i = 0; i < loops.size(); i++) {
      for (Loop later : loops.subList(i + 1, loops.size())) {
        if (inStep(loops.get(i), later) && related(loops.get(i), later)) {
          new Fusion(loops.get(i), later, typing).in(graph).ifPresent(fused::add);
        }
      }
    }
    return fused;
  }

  /** For each loop of a graph and the next, what keeps them apart. */
  public static List<String> obstacles(Graph graph, Typing typing) {
    List<Loop> loops = Schedule.loops(graph);
    List<String> obstacles = new ArrayList<>();
    for (int i = 1; i < loops.size(); i++) {
      Loop first = loops.get(i - 1);
      Loop second = loops.get(i);
      String why = "they can be fused";
      if (!inStep(first, second)) {
        why = "they differ in extent, block size or direction, or are shared among workers";
      } else if (!related(first, second)) {
        why = "they share no matrix, or a third step lies between them";
      } else if (new Fusion(first, second, typing).in(graph).isEmpty()) {
        why = "the second would touch a block before the first, or a third step, is done with it";
      }
      obstacles.add(first.header().rule() + " and " + second.header().rule() + ": " + why);
    }
    return obstacles;
  }

  private static boolean inStep(Loop first, Loop second) {
    Loop.Header a = first.header();
    Loop.Header b = second.header();
    return a.range().filter(range -> !range.halved()).isPresent()
        && a.range().equals(b.range())
        && a.entry().equals(Entry.PLAIN)
        && b.entry().equals(Entry.PLAIN)
        && a.backward() == b.backward()
        && a.mode().isEmpty()
        && b.mode().isEmpty();
  }

  /** Only loops that share a matrix gain by fusion, and no third step may come between them. */
  private static boolean related(Loop first, Loop second) {
    boolean share = false;
    for (Node input : second.inputs()) {
      Node stored = Tunnels.stored(input);
      if (stored instanceof Node.Combine left && left.step().equals(first)) {
        share = true;
      } else if (new Graph(List.of(stored)).nodes().contains(first)) {
        return false;
      } else if (!Matrices.isScalar(stored.type())) {
        share |= first.inputs().stream().map(Tunnels::stored).anyMatch(stored::equals);
      }
    }
    return share;
  }

  private Optional<Derived> in(Graph graph) {
    if (writesThroughView(first) || writesThroughView(second) || !legal() || loses(graph)) {
      return Optional.empty();
    }
    Map<Node.Parameter, Node> current = new LinkedHashMap<>();
    run(first, current);
    run(second, current);
    String rule = first.header().rule() + " + " + second.header().rule();
    Loop.Header header =
        new Loop.Header(
            rule,
            Optional.empty(),
            first.header().range(),
            first.header().backward(),
            tunnels.all().stream().map(Tunnels.Tunnel::axes).toList(),
            Entry.PLAIN,
            Optional.empty());
    List<Node> inputs = tunnels.all().stream().map(Tunnels.Tunnel::value).toList();
    Loop fused = Loop.of(header, inputs, new Graph(List.copyOf(current.values())));

    Map<Node, Node> results = new HashMap<>();
    for (Loop loop : List.of(first, second)) {
      for (Node.Parameter block : loop.written()) {
        Node result = new Node.Combine(fused, tunnels.block(loop, block).index());
        results.put(new Node.Combine(loop, block.index()), result);
      }
    }
    Graph result = graph.replace(results);
    return Schedule.conflict(result).isPresent()
        ? Optional.empty()
        : Optional.of(
            new Derived(result, List.of(new Derived.Step(Phase.FUSE, rule, List.of(fused)))));
  }

  private static boolean writesThroughView(Loop loop) {
    return loop.overwritten().stream().anyMatch(input -> !input.equals(input.version()));
  }

  private Dependences dependences(Loop loop) {
    UnaryOperator<List<Node.Parameter>> stored =
        blocks -> blocks.stream().map(block -> tunnels.block(loop, block)).toList();
    return new Dependences(
        stored.apply(loop.body().nodes(Node.Parameter.class)), stored.apply(loop.written()));
  }

  private boolean legal() {
    Dependences a = dependences(first);
    Dependences b = dependences(second);
    // Blocks can only be compared if both loops split the matrix alike.
    List<Node> values = tunnels.all().stream().map(Tunnels.Tunnel::value).toList();
    return Stream.concat(a.written().stream(), b.written().stream())
            .allMatch(block -> Collections.frequency(values, values.get(block.index())) == 1)
        && a.mayFollow(b, first.header().backward());
  }

  /** Whether a third step needs a result of the first loop that the second overwrites. */
  private boolean loses(Graph graph) {
    List<Node> between = new ArrayList<>(second.overwritten());
    between.removeIf(value -> !(value instanceof Node.Combine left && left.step().equals(first)));
    return between.stream().anyMatch(value -> graph.hasOtherReader(value, second));
  }

  /** Appends a loop's body to what has been computed for each block so far. */
  private void run(Loop loop, Map<Node.Parameter, Node> current) {
    Graph body =
        loop.body()
            .rebuild(
                (node, inputs) -> {
                  if (!(node instanceof Node.Parameter old)) {
                    return node.on(inputs);
                  }
                  Node.Parameter block = tunnels.block(loop, old);
                  Node input = loop.inputs().get(old.index());
                  return tunnels.viewed(current.getOrDefault(block, block), input, old.part());
                });
    body.results().forEach(result -> current.put((Node.Parameter) result.home(), result));
  }
}
