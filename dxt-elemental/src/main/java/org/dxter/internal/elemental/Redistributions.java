package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Operation;

/**
 * Replaces the requests {@code X[D]} of a graph by conversions. All requests for one value, through
 * whatever views and earlier requests, share the cheapest tree, and each may be served transposed
 * if its consumers can read it so.
 */
final class Redistributions implements Planner {
  /** The exact solution is exponential in this; there are only 11 distributions. */
  private static final int MAX_READS = 11;

  private final Typing typing;
  private final ToDoubleFunction<Call> cost;
  private final Map<Type, List<Call>> conversions = new HashMap<>();
  private final Map<Type, Routes> routes = new HashMap<>();

  Redistributions(Typing typing, ToDoubleFunction<Call> cost) {
    this.typing = typing;
    this.cost = cost;
  }

  @Override
  public Optional<Derived> plan(Graph graph) {
    Optional<Derived> plan = Optional.of(new Derived(graph, List.of()));
    while (plan.isPresent()) {
      Derived current = plan.get();
      Optional<Requests> next = Requests.first(current.graph(), typing);
      if (next.isEmpty()) {
        break;
      }
      plan = serve(current.graph(), next.get()).map(current::then);
    }
    return plan;
  }

  /** The conversions that take a value of this type. */
  private List<Call> conversions(Type type) {
    List<Node> operand = List.of(new Node.Parameter(0, "", type));
    return conversions.computeIfAbsent(
        type,
        key ->
            typing.vocabulary().operations(Operation.Role.CONVERSION).stream()
                .flatMap(each -> typing.tryCall(each, Call.NO_LAYER, operand).stream())
                .toList());
  }

  private Optional<Derived> serve(Graph graph, Requests requests) {
    Routes map =
        routes.computeIfAbsent(
            requests.stored().type(), type -> new Routes(type, this::conversions, cost));
    List<Set<Integer>> reads =
        requests.reads().stream().map(read -> requests.fitting(read, map.forms())).toList();
    List<Set<Integer>> stores =
        requests.stores().stream().map(store -> requests.fitting(store, map.forms())).toList();
    if (stores.size() > 1 || stores.contains(Set.of()) || reads.size() > MAX_READS) {
      return Optional.empty();
    }
    return map.serve(reads, stores.isEmpty() ? Set.of() : stores.get(0))
        .flatMap(tree -> build(graph, requests, map, tree));
  }

  private Optional<Derived> build(Graph graph, Requests requests, Routes map, Routes.Tree tree) {
    Map<Integer, Node> copies = new HashMap<>(Map.of(0, requests.stored()));
    Map<Node, Node> served = new HashMap<>();
    List<Derived.Step> steps = new ArrayList<>();
    for (Routes.Move move : tree.moves()) {
      Node from = requireNonNull(copies.get(move.from()));
      Call call = typing.call(move.operation(), Call.NO_LAYER, List.of(from));
      if (tree.stored().equals(Optional.of(move))) {
        Call store = requests.stores().get(0);
        call = call.into(store.destination().orElseThrow());
        served.put(store, call);
      }
      copies.putIfAbsent(move.to(), call);
      String detail = Dist.pair(from.type()) + " -> " + Dist.pair(call.type());
      steps.add(new Derived.Step(move.operation().name(), detail, List.of()));
    }
    for (int i = 0; i < requests.reads().size(); i++) {
      Call read = requests.reads().get(i);
      int form = tree.reached().get(i);
      served.put(
          read,
          requests.result(read, requireNonNull(copies.get(form)), map.forms().get(form).order()));
    }
    try {
      Graph planned =
          graph.rebuild(
              (node, inputs) -> served.containsKey(node) ? served.get(node) : retype(node, inputs));
      return Optional.of(new Derived(planned, steps));
    } catch (Typing.Mismatch together) {
      // A consumer takes each of two operands transposed, but not both.
      return Optional.empty();
    }
  }

  private Node retype(Node node, List<Node> inputs) {
    if (node instanceof Call call && !inputs.equals(call.inputs())) {
      List<Node> operands = inputs.subList(0, call.operands().size());
      return typing.call(call.operation(), call.layer(), operands).on(inputs);
    }
    return node.on(inputs);
  }
}
