package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.dxter.internal.c.graph.StrongComponents;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.jgrapht.Graph;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;

/**
 * The polyhedral model of a loop nest. It is the program wherever its assumptions hold, and its
 * arrays are apart.
 *
 * @param meaning the statement without its calls and other habits
 * @param written the statements as the user wrote them
 * @param steps the same without temporaries, and split into stages
 * @param assumptions values that must not be negative, in an order in which they can be computed
 * @param results what the nest leaves in the integers that are read afterwards, and how far it
 *     moves such pointers
 * @param arrays those that stand for scalars, and their lengths
 * @param batch the problems, if this nest is one of several
 */
public record Nest(
    Stmt statement,
    Stmt meaning,
    Precision precision,
    List<Assignment> written,
    List<Assignment> steps,
    NestDependences dependences,
    List<Poly> assumptions,
    Map<Variable, Poly> results,
    Map<String, Poly> arrays,
    Optional<Batch> batch) {
  public CType.Real type() {
    return precision.type();
  }

  Nest with(List<Assignment> statements, List<Assignment> stages, Map<String, Poly> lengths) {
    return new Nest(
        statement,
        meaning,
        precision,
        statements,
        stages,
        dependences,
        assumptions,
        results,
        lengths,
        batch);
  }

  Nest in(Batch all) {
    return new Nest(
        statement,
        meaning,
        precision,
        written,
        steps,
        dependences,
        assumptions,
        results,
        arrays,
        Optional.of(all));
  }

  public Nest assuming(List<Poly> more) {
    List<Poly> all = ImmutableList.copyOf(Iterables.concat(assumptions, more));
    return new Nest(
        statement, meaning, precision, written, steps, dependences, all, results, arrays, batch);
  }

  public Access access(CExpr place) {
    return dependences.accesses().access(place);
  }

  /** Bounds on each coordinate of a place, over all iterations of its statement. */
  public List<Range> box(Assignment step, CExpr place) {
    return access(place).coordinates().stream().map(step.domain()::hull).toList();
  }

  /**
   * Maximal fission: the groups of steps that dependences tie together, in an order that keeps all.
   */
  public List<List<Assignment>> components() {
    Graph<Integer, DefaultEdge> graph = new DefaultDirectedGraph<>(DefaultEdge.class);
    IntStream.range(0, steps.size()).forEach(graph::addVertex);
    for (int a : graph.vertexSet()) {
      for (int b : graph.vertexSet()) {
        if (a != b && dependences.between(steps.get(a), steps.get(b), a < b).isPresent()) {
          graph.addEdge(a, b);
        }
      }
    }
    return StrongComponents.inOrder(graph).stream()
        .map(component -> component.stream().map(steps::get).toList())
        .toList();
  }
}
