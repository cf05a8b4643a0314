package org.dxter.internal.elemental;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Typing;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * All that a graph asks of each value: the requests {@code X[D]} that lead back to it.
 *
 * <p>A request counts only once something is known to need it. So a store that a later store
 * overwrites unread is dropped, and what an interface may yet ask for is not guessed at.
 */
final class Requests {
  /**
   * The requests for one value.
   *
   * @param reads those for a temporary
   * @param stores those that leave the value in existing storage
   */
  record Group(Node source, List<Call> reads, List<Call> stores) {
    /** The value as it is stored, which is how conversions take it. */
    Type stored(Typing typing) {
      return Transposition.of(source.type()).view(source.type(), typing.domain());
    }
  }

  private final Typing typing;
  private final boolean shared;
  private final Set<Node> results;
  private final ListMultimap<Node, Node> consumers = ArrayListMultimap.create(64, 2);
  private final Map<Node, Group> groups = new LinkedHashMap<>();
  private final Map<Call, Routes.Demand> demands = new HashMap<>();

  /** Unless requests are shared, each is a group of its own, served from its operand. */
  Requests(Graph graph, Typing typing, boolean shared) {
    this.typing = typing;
    this.shared = shared;
    this.results = new HashSet<>(graph.results());
    List<Call> open = new ArrayList<>();
    for (Node node : graph.nodes()) {
      for (Node input : node.inputs()) {
        if (keepsValue(input)) {
          consumers.put(input, node);
        }
      }
      if (isRequest(node)) {
        open.add((Call) node);
      }
    }
    for (Call request : open) {
      if (isNeeded(request)) {
        Group group =
            groups.computeIfAbsent(
                key(request),
                key -> new Group(source(request), new ArrayList<>(), new ArrayList<>()));
        (request.destination().isPresent() ? group.stores() : group.reads()).add(request);
      }
    }
  }

  Collection<Group> groups() {
    return groups.values();
  }

  /** The group that serves a request, unless nothing needs it. */
  Optional<Group> group(Call request) {
    return isNeeded(request) ? Optional.ofNullable(groups.get(key(request))) : Optional.empty();
  }

  private Node key(Call request) {
    return shared ? source(request) : request;
  }

  private static boolean isRequest(Node node) {
    return node instanceof Call call && call.isRequest();
  }

  private static boolean keepsValue(Node node) {
    return node instanceof Call call && (call.isRequest() || call.isView());
  }

  private Node source(Call request) {
    Node operand = request.inputs().get(0).version();
    return shared && isRequest(operand) ? source((Call) operand) : operand;
  }

  /** The views between a request and its source, innermost first. */
  List<Operation> views(Call request) {
    List<Operation> views = new ArrayList<>();
    Node source = source(request);
    for (Node node = request; !node.equals(source); node = node.inputs().get(0)) {
      if (!isRequest(node)) {
        views.add(0, ((Call) node).operation());
      }
    }
    return views;
  }

  /**
   * The interfaces that are left, and for each value that they take, where it is made and what is
   * asked of it so far. Nothing else bears on what refining them will cost.
   */
  Optional<List<Object>> dominanceKey(Graph graph) {
    List<Object> dominanceKey = new ArrayList<>();
    Map<Node, Integer> numbers = new HashMap<>();
    for (Node node : graph.nodes()) {
      if (node instanceof Call call && call.isInterface() && !call.isRequest()) {
        dominanceKey.add(call.operation());
        for (Node operand : call.operands()) {
          dominanceKey.add(operand.isConstant() ? operand : operand.type());
          describe(operand.version(), numbers, dominanceKey);
        }
        describe(call, numbers, dominanceKey);
      }
    }
    return dominanceKey.isEmpty() ? Optional.empty() : Optional.of(dominanceKey);
  }

  private void describe(Node value, Map<Node, Integer> numbers, List<Object> dominanceKey) {
    Node source = isRequest(value) ? source((Call) value) : value;
    boolean first = numbers.putIfAbsent(source, numbers.size()) == null;
    dominanceKey.add(numbers.get(source));
    dominanceKey.add(isRequest(value));
    Group group = groups.get(source);
    if (first) {
      dominanceKey.add(source.type());
      dominanceKey.add(group == null ? Set.of() : demands(group));
      dominanceKey.add(group != null && !group.stores().isEmpty());
    }
  }

  /** What the reads of a group ask for. */
  Set<Routes.Demand> demands(Group group) {
    Set<Routes.Demand> all = new LinkedHashSet<>();
    group.reads().forEach(read -> all.add(demand(read)));
    return all;
  }

  private boolean isNeeded(Node value) {
    boolean needed = !shared || results.contains(value);
    for (Node node : consumers.get(value)) {
      if (node instanceof Call call && call.isView()) {
        needed |= isNeeded(call);
      } else {
        needed |= !(node instanceof Call call && call.isInterface());
      }
    }
    return needed;
  }

  /** What a request asks of its source's storage. */
  Routes.Demand demand(Call request) {
    return demands.computeIfAbsent(request, this::findDemand);
  }

  private Routes.Demand findDemand(Call request) {
    Transposition views = Transposition.of(source(request).type());
    for (Operation view : views(request)) {
      views = views.then(Transposition.ofView(view.name()));
    }
    Set<Transposition> orders = EnumSet.of(Transposition.PLAIN);
    if (request.destination().isEmpty()) {
      for (Transposition order : Transposition.values()) {
        if (order != Transposition.PLAIN && accepted(request, order.stamp(request.type()))) {
          orders.add(order);
        }
      }
    }
    return new Routes.Demand(Dist.pair(request.type()), views, orders);
  }

  /** Whether all consumers of a value take one of another type in its place. */
  private boolean accepted(Node value, Type other) {
    if (other.equals(value.type())) {
      return true;
    }
    boolean accepted = !results.contains(value);
    for (Node node : consumers.get(value)) {
      accepted = accepted && node instanceof Call call && takes(call, value, other);
    }
    return accepted;
  }

  private boolean takes(Call call, Node value, Type other) {
    if (call.isInterface() || call.overwritten().contains(value)) {
      return shared && call.isInterface();
    }
    List<Type> operands = new ArrayList<>();
    call.operands().forEach(each -> operands.add(each.equals(value) ? other : each.type()));
    Optional<Type> result = typing.result(new Typing.Signature(call.operation(), operands));
    return result.isPresent()
        && (call.isView() ? accepted(call, result.get()) : result.get().equals(call.type()));
  }
}
