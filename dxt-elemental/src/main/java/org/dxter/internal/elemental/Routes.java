package org.dxter.internal.elemental;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Transposition;

/**
 * Every form that the knowledge base's conversions can give a value of one type, and the cheapest
 * trees among them. Vertex 0 is the value as it is stored.
 */
final class Routes {
  /** Stored as this type, and equal to the value when seen in this order. */
  record Form(Type type, Transposition order) {}

  /** A conversion that takes some type, with what it gives and what it does to the order. */
  record Conversion(Operation operation, Type result, Transposition flip, double cost) {}

  /** A conversion between two forms. */
  record Move(Operation operation, int from, int to) {}

  /** The value, seen through some views, is wanted in a distribution and one of some orders. */
  record Demand(Expr.Tuple distribution, Transposition views, Set<Transposition> orders) {
    boolean takes(Form form) {
      Transposition order = form.order().then(views);
      List<Expr> axes = Dist.pair(form.type()).items();
      return orders.contains(order)
          && distribution.items().equals(order.transposes() ? Lists.reverse(axes) : axes);
    }
  }

  /**
   * The moves to make, in order.
   *
   * @param stored the move that writes into the destination, if there is one
   * @param reached for each demand, the form that serves it
   */
  record Tree(List<Move> moves, Optional<Move> stored, Map<Demand, Integer> reached, double cost) {}

  private record Question(List<Demand> demands, Optional<Demand> destination) {}

  private final List<Form> forms = new ArrayList<>();
  private final List<Move> moves = new ArrayList<>();
  private final List<SteinerTree.Edge> edges = new ArrayList<>();
  private final Map<Question, Optional<Tree>> answers = new ConcurrentHashMap<>();

  Routes(Type source, Function<Type, List<Conversion>> conversions) {
    Map<Form, Integer> vertices = new HashMap<>();
    vertex(new Form(source, Transposition.PLAIN), vertices);
    for (int from = 0; from < forms.size(); from++) {
      Form form = forms.get(from);
      for (Conversion each : conversions.apply(form.type())) {
        int to = vertex(new Form(each.result(), form.order().then(each.flip())), vertices);
        edges.add(new SteinerTree.Edge(moves.size(), from, to, each.cost()));
        moves.add(new Move(each.operation(), from, to));
      }
    }
  }

  private int vertex(Form form, Map<Form, Integer> vertices) {
    if (vertices.putIfAbsent(form, forms.size()) == null) {
      forms.add(form);
    }
    return requireNonNull(vertices.get(form));
  }

  Form form(int vertex) {
    return forms.get(vertex);
  }

  /** The cheapest tree that meets each demand, and fills the destination if there is one. */
  Optional<Tree> serve(List<Demand> demands, Optional<Demand> destination) {
    return answers.computeIfAbsent(new Question(demands, destination), this::solve);
  }

  private Set<Integer> fitting(Demand demand) {
    Set<Integer> fitting = new LinkedHashSet<>();
    for (int vertex = 0; vertex < forms.size(); vertex++) {
      if (demand.takes(forms.get(vertex))) {
        fitting.add(vertex);
      }
    }
    return fitting;
  }

  /** The destination is a vertex of its own, since only a move can fill it, not the source. */
  private Optional<Tree> solve(Question question) {
    int store = forms.size();
    Set<Integer> destination = question.destination().map(this::fitting).orElse(Set.of());
    List<Set<Integer>> groups = new ArrayList<>(Lists.transform(question.demands(), this::fitting));
    question.destination().ifPresent(demand -> groups.add(Set.of(store)));
    List<SteinerTree.Edge> all = new ArrayList<>();
    for (int form : destination) {
      all.add(new SteinerTree.Edge(-1, store, form, 0));
    }
    for (SteinerTree.Edge edge : edges) {
      if (destination.contains(edge.to())) {
        all.add(new SteinerTree.Edge(edge.id(), edge.from(), store, edge.cost()));
      }
      all.add(edge);
    }
    return SteinerTree.solve(store + 1, all, groups).map(tree -> tree(tree, question, store));
  }

  private Tree tree(SteinerTree tree, Question question, int store) {
    Set<Move> made = new LinkedHashSet<>();
    Optional<Move> stored = Optional.empty();
    double cost = 0;
    for (SteinerTree.Edge edge : tree.edges()) {
      if (edge.id() >= 0 && made.add(moves.get(edge.id()))) {
        cost += edge.cost();
      }
      if (edge.to() == store) {
        stored = Optional.of(moves.get(edge.id()));
      }
    }
    Map<Demand, Integer> reached = new HashMap<>();
    question.demands().forEach(demand -> reached.put(demand, tree.reached().get(reached.size())));
    return new Tree(List.copyOf(made), stored, reached, cost);
  }
}
