package org.dxter.internal.elemental;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.dla.matrix.Order;

/** All that a graph asks of one value: the requests {@code X[D]} that lead back to it. */
final class Requests {
  private final Typing typing;
  private final Graph graph;
  private final Node source;
  private final Multimap<Node, Node> consumers = LinkedHashMultimap.create();
  private final List<Call> reads = new ArrayList<>();
  private final List<Call> stores = new ArrayList<>();

  private Requests(Graph graph, Typing typing, List<Call> open) {
    this.typing = typing;
    this.graph = graph;
    this.source = source(open.get(0));
    graph.nodes().forEach(node -> node.inputs().forEach(input -> consumers.put(input, node)));
    for (Call request : open) {
      if (source(request).equals(source)) {
        if (request.destination().isPresent()) {
          stores.add(request);
        } else if (isRead(request)) {
          reads.add(request);
        }
      }
    }
  }

  /** The requests for the earliest value that has any. */
  static Optional<Requests> first(Graph graph, Typing typing) {
    List<Call> open = graph.nodes(Call.class).stream().filter(Requests::isRequest).toList();
    return open.isEmpty() ? Optional.empty() : Optional.of(new Requests(graph, typing, open));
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

  /** Whether more than a later request needs this value. */
  private boolean isRead(Node value) {
    return graph.results().contains(value)
        || consumers.get(value).stream()
            .anyMatch(node -> !isRequest(node) && (!keepsValue(node) || isRead(node)));
  }

  /** The value as it is stored, which is how conversions take it. */
  Node stored() {
    return Order.of(source.type()).view(source, typing);
  }

  /** The requests for a temporary. */
  List<Call> reads() {
    return reads;
  }

  /** The requests that leave the value in existing storage. */
  List<Call> stores() {
    return stores;
  }

  /** What a request yields, from a copy that equals the stored value when seen in some order. */
  Node result(Call request, Node copy, Order order) {
    return reapplyViews(request, order.then(Order.of(source.type())).view(copy, typing));
  }

  private Node reapplyViews(Node node, Node copy) {
    if (!keepsValue(node)) {
      return copy;
    }
    Node inner = reapplyViews(node.inputs().get(0), copy);
    return isRequest(node)
        ? inner
        : typing.call(((Call) node).operation(), Call.NO_LAYER, List.of(inner));
  }

  /** The positions of the forms that can serve a request. */
  Set<Integer> fitting(Call request, List<Routes.Form> forms) {
    return IntStream.range(0, forms.size())
        .filter(i -> fits(request, forms.get(i)))
        .boxed()
        .collect(Collectors.toSet());
  }

  private boolean fits(Call request, Routes.Form form) {
    if (!Dist.pair(form.type()).items().containsAll(Dist.pair(request.type()).items())) {
      return false;
    }
    Node copy = new Node.Parameter(0, "", form.type());
    Node candidate = result(request, copy, form.order());
    if (request.destination().isPresent()) {
      return candidate.equals(copy) && candidate.type().equals(request.type());
    }
    return Dist.pair(candidate.type()).equals(Dist.pair(request.type()))
        && accepted(request, candidate);
  }

  /** Whether all consumers of a value take another in its place. */
  private boolean accepted(Node value, Node candidate) {
    if (candidate.type().equals(value.type())) {
      return true;
    }
    return !graph.results().contains(value)
        && consumers.get(value).stream()
            .allMatch(node -> node instanceof Call call && takes(call, value, candidate));
  }

  private boolean takes(Call call, Node value, Node candidate) {
    List<Node> operands =
        call.operands().stream().map(each -> each.equals(value) ? candidate : each).toList();
    return !call.overwritten().contains(value)
        && typing
            .tryCall(call.operation(), call.layer(), operands)
            .filter(retyped -> accepted(call, retyped))
            .isPresent();
  }
}
