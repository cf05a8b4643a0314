package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.Planner;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.dla.matrix.Order;

/**
 * Replaces the requests {@code X[D]} of a graph by conversions. All requests for one value, through
 * whatever views and earlier requests, share the cheapest tree, and each may be served transposed
 * if its consumers can read it so.
 */
final class Redistributions implements Planner {
  /** Above this, the exact solution would take long; there are only 11 distributions. */
  private static final int MAX_DEMANDS = 12;

  private final Typing typing;
  private final ToDoubleFunction<Call> cost;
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
      List<Call> requests =
          current.graph().nodes(Call.class).stream().filter(Redistributions::isRequest).toList();
      if (requests.isEmpty()) {
        break;
      }
      Node source = source(requests.get(0));
      List<Call> related = requests.stream().filter(each -> source(each).equals(source)).toList();
      plan = serve(current.graph(), source, related).map(current::then);
    }
    return plan;
  }

  private static boolean isRequest(Node node) {
    return node instanceof Call call && call.operation().isRequest();
  }

  private static boolean keepsValue(Node node) {
    return isRequest(node) || (node instanceof Call call && call.isView());
  }

  private static Node source(Node node) {
    return keepsValue(node) ? source(node.inputs().get(0)) : node;
  }

  /** What a request yields, from a copy of its source: the views between them, applied again. */
  private Node reapply(Node node, Node copy) {
    if (!keepsValue(node)) {
      return copy;
    }
    Node inner = reapply(node.inputs().get(0), copy);
    return isRequest(node)
        ? inner
        : typing.call(((Call) node).operation(), Call.NO_LAYER, List.of(inner));
  }

  private Optional<Derived> serve(Graph graph, Node source, List<Call> requests) {
    // Conversions take what is stored, so undo the order in which the source is seen.
    Order seen = Order.of(source.type());
    Node stored = seen.view(source, typing);
    Routes map = routes.computeIfAbsent(stored.type(), type -> new Routes(type, typing, cost));
    BiFunction<Call, Node, IntFunction<Node>> result =
        (request, copy) ->
            form -> reapply(request, seen.then(map.forms().get(form).order()).view(copy, typing));
    List<Call> stores = requests.stream().filter(r -> r.destination().isPresent()).toList();
    List<Call> reads =
        requests.stream().filter(r -> !stores.contains(r) && isRead(graph, r)).toList();
    if (stores.size() > 1 || reads.size() > MAX_DEMANDS) {
      return Optional.empty();
    }
    Function<Call, Set<Integer>> fitting =
        request ->
            IntStream.range(0, map.forms().size())
                .filter(
                    form ->
                        fits(graph, request, result.apply(request, standIn(map, form)).apply(form)))
                .boxed()
                .collect(Collectors.toSet());
    Set<Integer> destination = stores.isEmpty() ? Set.of() : fitting.apply(stores.get(0));
    if (!stores.isEmpty() && destination.isEmpty()) {
      return Optional.empty();
    }
    Optional<Routes.Tree> found = map.serve(reads.stream().map(fitting).toList(), destination);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    Routes.Tree tree = found.get();
    Map<Integer, Node> copies = new HashMap<>(Map.of(0, stored));
    Map<Node, Node> served = new HashMap<>();
    List<Derived.Step> steps = new ArrayList<>();
    for (Routes.Move move : tree.moves()) {
      Call call =
          typing.call(
              move.operation(), Call.NO_LAYER, List.of(requireNonNull(copies.get(move.from()))));
      if (tree.stored().equals(Optional.of(move))) {
        call = call.into(stores.get(0).destination().orElseThrow());
        served.put(stores.get(0), call);
      }
      copies.putIfAbsent(move.to(), call);
      steps.add(step(call));
    }
    for (int i = 0; i < reads.size(); i++) {
      int form = tree.reached().get(i);
      served.put(
          reads.get(i), result.apply(reads.get(i), requireNonNull(copies.get(form))).apply(form));
    }
    return rebuild(graph, served).map(planned -> new Derived(planned, steps));
  }

  private static Node standIn(Routes map, int form) {
    return new Node.Parameter(0, "", map.forms().get(form).type());
  }

  private static Derived.Step step(Call move) {
    String detail = distribution(move.inputs().get(0)) + " -> " + distribution(move);
    return new Derived.Step(move.operation().name(), detail, List.of());
  }

  private static String distribution(Node value) {
    return String.valueOf(value.type().traits().get("distribution"));
  }

  private static List<Node> consumers(Graph graph, Node value) {
    return graph.nodes().stream().filter(node -> node.inputs().contains(value)).toList();
  }

  /** Whether more than a later request needs this value. */
  private static boolean isRead(Graph graph, Node value) {
    return graph.results().contains(value)
        || consumers(graph, value).stream()
            .anyMatch(node -> !isRequest(node) && (!keepsValue(node) || isRead(graph, node)));
  }

  /** Whether a candidate has the distribution asked for, in an order that all consumers take. */
  private boolean fits(Graph graph, Call request, Node candidate) {
    if (candidate.type().equals(request.type())) {
      return request.destination().isEmpty() || candidate instanceof Node.Parameter;
    }
    return request.destination().isEmpty()
        && distribution(candidate).equals(distribution(request))
        && accepted(graph, request, candidate);
  }

  private boolean accepted(Graph graph, Node value, Node candidate) {
    if (graph.results().contains(value)) {
      return false;
    }
    for (Node consumer : consumers(graph, value)) {
      if (!(consumer instanceof Call call) || call.overwritten().contains(value)) {
        return false;
      }
      List<Node> operands =
          call.operands().stream().map(o -> o.equals(value) ? candidate : o).toList();
      Optional<Call> retyped = typing.tryCall(call.operation(), call.layer(), operands);
      if (retyped.isEmpty()
          || (!retyped.get().type().equals(call.type()) && !accepted(graph, call, retyped.get()))) {
        return false;
      }
    }
    return true;
  }

  /** The graph with requests replaced, and their consumers typed anew. */
  private Optional<Graph> rebuild(Graph graph, Map<Node, Node> served) {
    try {
      return Optional.of(
          graph.rebuild(
              (node, inputs) -> {
                if (served.containsKey(node)
                    || !(node instanceof Call call)
                    || inputs.equals(call.inputs())) {
                  return served.getOrDefault(node, node instanceof Call ? node : node.on(inputs));
                }
                Call retyped =
                    typing.call(
                        call.operation(), call.layer(), inputs.subList(0, call.operands().size()));
                return retyped.on(inputs);
              }));
    } catch (Typing.Mismatch together) {
      return Optional.empty();
    }
  }
}
