package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Order;

/**
 * Every form that the knowledge base's conversions can give a value of one type, and the cheapest
 * trees among them. Vertex 0 is the value as it is stored.
 */
final class Routes {
  /** Stored as this type, and equal to the value when seen in this order. */
  record Form(Type type, Order order) {}

  /** A conversion between two forms. */
  record Move(Operation operation, int from, int to) {}

  /**
   * The moves to make, in order.
   *
   * @param stored the move that writes into the destination, if there is one
   * @param reached for each demand, the form that serves it
   */
  record Tree(List<Move> moves, Optional<Move> stored, List<Integer> reached) {}

  private record Question(List<Set<Integer>> demands, Set<Integer> destination) {}

  private final List<Form> forms = new ArrayList<>();
  private final Map<Form, Integer> vertices = new HashMap<>();
  private final List<Move> moves = new ArrayList<>();
  private final List<SteinerTree.Edge> edges = new ArrayList<>();
  private final Map<Question, Optional<Tree>> answers = new HashMap<>();

  Routes(Type source, Function<Type, List<Call>> conversions, ToDoubleFunction<Call> cost) {
    vertex(new Form(source, Order.PLAIN));
    for (int from = 0; from < forms.size(); from++) {
      Form form = forms.get(from);
      for (Call call : conversions.apply(form.type())) {
        Order flip = Order.ofViews(call.operation().result().orElseThrow().base());
        int to = vertex(new Form(call.type(), form.order().then(flip)));
        edges.add(new SteinerTree.Edge(moves.size(), from, to, cost.applyAsDouble(call)));
        moves.add(new Move(call.operation(), from, to));
      }
    }
  }

  private int vertex(Form form) {
    if (vertices.putIfAbsent(form, forms.size()) == null) {
      forms.add(form);
    }
    return requireNonNull(vertices.get(form));
  }

  List<Form> forms() {
    return forms;
  }

  /**
   * The cheapest tree that reaches one form of each demand.
   *
   * @param destination the forms that a move may write into existing storage; empty if there is
   *     none
   */
  Optional<Tree> serve(List<Set<Integer>> demands, Set<Integer> destination) {
    return answers.computeIfAbsent(new Question(demands, destination), this::solve);
  }

  /** The destination is a vertex of its own, since only a move can fill it, not the source. */
  private Optional<Tree> solve(Question question) {
    int store = forms.size();
    List<SteinerTree.Edge> all = new ArrayList<>();
    List<Set<Integer>> groups = new ArrayList<>(question.demands());
    for (int form : question.destination()) {
      all.add(new SteinerTree.Edge(-1, store, form, 0));
    }
    for (SteinerTree.Edge edge : edges) {
      if (question.destination().contains(edge.to())) {
        all.add(new SteinerTree.Edge(edge.id(), edge.from(), store, edge.cost()));
      }
      all.add(edge);
    }
    if (!question.destination().isEmpty()) {
      groups.add(Set.of(store));
    }
    return SteinerTree.solve(store + 1, all, groups).map(tree -> tree(tree, store));
  }

  private Tree tree(SteinerTree tree, int store) {
    List<SteinerTree.Edge> used = tree.edges().stream().filter(edge -> edge.id() >= 0).toList();
    return new Tree(
        used.stream().map(edge -> moves.get(edge.id())).distinct().toList(),
        used.stream().filter(edge -> edge.to() == store).map(e -> moves.get(e.id())).findFirst(),
        tree.reached());
  }
}
