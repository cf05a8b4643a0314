package org.dxter.internal.c.nest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.dxter.internal.c.graph.StrongComponents;
import org.dxter.internal.c.sets.Condition;
import org.dxter.internal.c.sets.IntSets;
import org.dxter.internal.c.tree.CExpr;
import org.dxter.internal.c.tree.CType;
import org.dxter.internal.c.tree.Declined;
import org.dxter.internal.c.tree.Poly;
import org.dxter.internal.c.tree.Procedure;
import org.dxter.internal.c.tree.Stmt;
import org.dxter.internal.c.tree.Variable;
import org.jgrapht.Graph;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;

/**
 * The polyhedral model of a loop nest. It is the program wherever its assumptions hold, and its
 * arrays are apart.
 *
 * @param written the statements as the user wrote them
 * @param steps the same without temporaries, and split into stages
 * @param assumptions values that must not be negative, in an order in which they can be computed
 * @param results what the nest leaves in the integers that are read afterwards
 * @param arrays those that stand for scalars, and their lengths
 */
public record Nest(
    Stmt statement,
    CType.Real type,
    List<Assignment> written,
    List<Assignment> steps,
    NestDependences dependences,
    List<Poly> assumptions,
    Map<Variable, Poly> results,
    Map<String, Poly> arrays) {
  private static final int MAX_STEPS = 100;

  /**
   * Models a statement of a procedure.
   *
   * @throws Declined if there is no such model
   */
  public static Nest of(Stmt statement, Procedure procedure, IntSets sets) {
    Flattening flat = new Flattening(statement);
    NestDependences dependences =
        new NestDependences(
            sets, new Accesses(flat.assignments), Condition.noneNegative(flat.assumptions));
    List<Assignment> written =
        flat.assignments.stream()
            .filter(each -> dependences.mayHold(each.domain().condition()))
            .toList();
    CType.Real type = type(written);
    Set<Variable> inner = statement.declared();
    Predicate<Variable> dead =
        variable -> inner.contains(variable) || !procedure.isLiveAfter(statement, variable);
    Temporaries temporaries = new Temporaries(written, dependences, statement.span().start());
    Stages stages = new Stages(dependences);
    List<Assignment> steps = new ArrayList<>();
    for (Assignment each : temporaries.without(dead)) {
      steps.addAll(stages.split(each, Map.of()).orElse(List.of(each)));
      for (CExpr place : each.places()) {
        if (place instanceof CExpr.Use use && inner.contains(use.variable())) {
          throw new Declined("the value of " + use + " cannot be followed through the loops");
        }
      }
    }
    if (steps.size() > MAX_STEPS) {
      throw new Declined("it has more terms than the limit of " + MAX_STEPS);
    }
    Map<Variable, Poly> results = new LinkedHashMap<>();
    Maps.filterKeys(flat.exits, variable -> !dead.test(variable))
        .forEach(
            (variable, exit) -> {
              results.put(variable, result(variable, exit, dependences));
              flat.wrapping.add(exit.value(), exit.domain());
            });
    return new Nest(
        statement,
        type,
        written,
        steps,
        dependences,
        ImmutableList.copyOf(Iterables.concat(flat.assumptions, flat.wrapping.assumptions)),
        results,
        temporaries.arrays);
  }

  /** Only a scalar that is not written may have another type than the rest. */
  private static CType.Real type(List<Assignment> statements) {
    Set<CType> types = new HashSet<>();
    for (Assignment each : statements) {
      types.add(each.target().type());
      each.loads().stream()
          .filter(load -> !(load instanceof CExpr.Use))
          .forEach(load -> types.add(load.type()));
    }
    if (types.size() != 1) {
      throw new Declined(
          types.isEmpty() ? "it stores no float or double" : "it mixes float and double");
    }
    return (CType.Real) types.iterator().next();
  }

  /** The value from the last iteration, which must be sure to reach the statement that sets it. */
  private static Poly result(Variable variable, Flattening.Exit exit, NestDependences dependences) {
    Declined unknown =
        new Declined(variable.name() + " is read after the nest, and its last value is not known");
    if (!(variable.type() instanceof CType.Integral)) {
      throw unknown;
    }
    List<Poly> values = new ArrayList<>(List.of(Indices.poly(exit.value()), exit.needs()));
    values.addAll(exit.domain().conditions());
    for (Axis loop : Lists.reverse(exit.domain().loops())) {
      values.replaceAll(value -> value.substitute(loop.counter(), loop.last()));
      values.add(loop.range().length().plus(-1));
    }
    if (!dependences.implies(
        Condition.always(), Condition.noneNegative(values.subList(1, values.size())))) {
      throw unknown;
    }
    return values.get(0);
  }

  public Nest assuming(List<Poly> more) {
    List<Poly> all = ImmutableList.copyOf(Iterables.concat(assumptions, more));
    return new Nest(statement, type, written, steps, dependences, all, results, arrays);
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
