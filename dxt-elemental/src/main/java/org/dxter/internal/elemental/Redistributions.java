package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Replaces the requests {@code X[D]} of a graph by conversions. All requests for one value, through
 * whatever views and earlier requests, share the cheapest tree, and each may be served transposed
 * if its consumers can read it so.
 */
final class Redistributions implements Planner {
  /** The exact solution is exponential in this; there are only 11 distributions. */
  private static final int MAX_DEMANDS = 11;

  private final Typing typing;
  private final ToDoubleFunction<Typing.Signature> cost;
  private final boolean shared;
  private final Map<Type, List<Operation>> admitting = new ConcurrentHashMap<>();
  private final Map<Type, List<Routes.Conversion>> conversions = new ConcurrentHashMap<>();
  private final Map<Type, Routes> routes = new ConcurrentHashMap<>();

  /** Without sharing, each request is served alone, as a library of separate routines would. */
  Redistributions(Typing typing, ToDoubleFunction<Typing.Signature> cost, boolean shared) {
    this.typing = typing;
    this.cost = cost;
    this.shared = shared;
  }

  @Override
  public Estimate estimate(Graph graph) {
    Requests requests = new Requests(graph, typing, shared);
    double sum = 0;
    for (Requests.Group group : requests.groups()) {
      sum += tree(requests, group).map(Routes.Tree::cost).orElse(0.0);
    }
    return new Estimate(sum, shared ? requests.dominanceKey(graph) : Optional.empty());
  }

  @Override
  public Optional<Derived> plan(Graph graph) {
    Requests requests = new Requests(graph, typing, shared);
    Map<Requests.Group, Routes.Tree> trees = new LinkedHashMap<>();
    for (Requests.Group group : requests.groups()) {
      Optional<Routes.Tree> tree = tree(requests, group);
      if (tree.isEmpty()) {
        return Optional.empty();
      }
      trees.put(group, tree.get());
    }
    try {
      Graph planned = trees.isEmpty() ? graph : new Build(requests, trees).on(graph);
      return Optional.of(new Derived(planned, steps(trees)));
    } catch (Typing.Mismatch together) {
      // A consumer takes each of two operands transposed, but not both.
      return Optional.empty();
    }
  }

  private Optional<Routes.Tree> tree(Requests requests, Requests.Group group) {
    Set<Routes.Demand> demands = requests.demands(group);
    List<Call> stores = group.stores();
    if (stores.size() > 1 || demands.size() > MAX_DEMANDS) {
      return Optional.empty();
    }
    return routes(group)
        .serve(
            List.copyOf(demands),
            stores.isEmpty() ? Optional.empty() : Optional.of(requests.demand(stores.get(0))));
  }

  private Routes routes(Requests.Group group) {
    return routes.computeIfAbsent(
        group.stored(typing),
        type -> new Routes(type, from -> conversions.computeIfAbsent(from, this::conversions)));
  }

  /** The conversions that take a value of this type. */
  private List<Routes.Conversion> conversions(Type type) {
    List<Routes.Conversion> found = new ArrayList<>();
    for (Operation each : admitting.computeIfAbsent(type.shapeless(), this::admitting)) {
      Typing.Signature call = new Typing.Signature(each, List.of(type));
      Transposition flip = Transposition.ofViews(each.result().orElseThrow().base());
      typing
          .result(call)
          .ifPresent(
              to -> found.add(new Routes.Conversion(each, to, flip, cost.applyAsDouble(call))));
    }
    return found;
  }

  private List<Operation> admitting(Type type) {
    return typing.vocabulary().operations(Operation.Role.CONVERSION).stream()
        .filter(each -> typing.admits(new Typing.Signature(each, List.of(type))))
        .toList();
  }

  private List<Derived.Step> steps(Map<Requests.Group, Routes.Tree> trees) {
    List<Derived.Step> steps = new ArrayList<>();
    trees.forEach(
        (group, tree) -> {
          IntFunction<Expr> at = vertex -> Dist.pair(routes(group).form(vertex).type());
          for (Routes.Move move : tree.moves()) {
            String detail = at.apply(move.from()) + " -> " + at.apply(move.to());
            steps.add(new Derived.Step(move.operation().name(), detail, List.of()));
          }
        });
    return steps;
  }

  /** Puts the trees in the place of the requests. */
  private final class Build {
    private final Requests requests;
    private final Map<Requests.Group, Routes.Tree> trees;
    private final Map<Node, Node> built = new HashMap<>();

    Build(Requests requests, Map<Requests.Group, Routes.Tree> trees) {
      this.requests = requests;
      this.trees = trees;
    }

    Graph on(Graph graph) {
      return new Graph(graph.results().stream().map(this::node).toList());
    }

    private Node node(Node old) {
      Node node = built.get(old);
      if (node == null) {
        node = old instanceof Call call && call.isRequest() ? request(call) : retyped(old);
        built.put(old, node);
      }
      return node;
    }

    private Node retyped(Node old) {
      List<Node> inputs = new ArrayList<>();
      old.inputs().forEach(input -> inputs.add(node(input)));
      if (old instanceof Call call && !inputs.equals(call.inputs())) {
        List<Node> operands = inputs.subList(0, call.operands().size());
        return typing.call(call.operation(), call.layer(), operands).on(inputs);
      }
      return old.on(inputs);
    }

    private Node request(Call request) {
      Optional<Requests.Group> needed = requests.group(request);
      if (needed.isEmpty()) {
        // Only a later store comes here, for the storage that this one would have filled.
        return node(request.destination().orElseThrow());
      }
      Requests.Group group = needed.get();
      Routes.Tree tree = requireNonNull(trees.get(group));
      if (request.destination().isPresent()) {
        return move(group, tree, tree.stored().orElseThrow());
      }
      int vertex = requireNonNull(tree.reached().get(requests.demand(request)));
      Transposition order =
          routes(group).form(vertex).order().then(Transposition.of(group.source().type()));
      Node value = order.view(copy(group, tree, vertex), typing);
      for (Operation view : requests.views(request)) {
        value = typing.call(view, Call.NO_LAYER, List.of(value));
      }
      return value;
    }

    private Node copy(Requests.Group group, Routes.Tree tree, int vertex) {
      if (vertex == 0) {
        return Transposition.of(group.source().type()).view(node(group.source()), typing);
      }
      Routes.Move into =
          tree.moves().stream().filter(m -> m.to() == vertex).findFirst().orElseThrow();
      return move(group, tree, into);
    }

    private Node move(Requests.Group group, Routes.Tree tree, Routes.Move move) {
      Node from = copy(group, tree, move.from());
      Call call = typing.call(move.operation(), Call.NO_LAYER, List.of(from));
      return tree.stored().equals(Optional.of(move))
          ? call.into(node(group.stores().get(0).destination().orElseThrow()))
          : call;
    }
  }
}
