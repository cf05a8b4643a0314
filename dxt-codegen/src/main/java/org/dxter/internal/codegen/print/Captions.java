package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.matrix.Matrices;

/** What the values and steps of a graph are called in an explanation: much as in printed code. */
public final class Captions {
  private final Scope scope;

  /** Defines the parameters of any graph in the same place. */
  private final Consumer<Scope> parameters;

  private Captions(Graph graph, Consumer<Scope> parameters) {
    this.parameters = parameters;
    scope = new Scope(graph, new Names(""), false);
    parameters.accept(scope);
    for (Call call : graph.nodes(Call.class)) {
      if (call.isFresh() && isMove(call)) {
        Expr formula = scope.formula(call.operation().result().orElseThrow().base(), call);
        scope.define(call, scope.variable(call.inputs().get(0)), formula);
      } else if (call.isFresh()) {
        String name = scope.names().local("Z");
        scope.define(call, name, new Expr.Name(name));
      }
    }
  }

  /** For the outermost graphs of a seed. */
  public static Captions of(Program program, Graph graph) {
    return new Captions(
        graph,
        scope ->
            program
                .variables()
                .forEach(
                    (name, value) ->
                        scope.define(value, scope.names().local(name), new Expr.Name(name))));
  }

  /** For another graph in the same place. */
  public Captions on(Graph graph) {
    return new Captions(graph, parameters);
  }

  /** For the body of one of this graph's loops. */
  public Captions inside(Loop loop) {
    return new Captions(
        loop.body(),
        inner -> {
          List<Printer.View> views = new ArrayList<>();
          for (Node.Parameter parameter : loop.body().nodes(Node.Parameter.class)) {
            Node whole = loop.inputs().get(parameter.index());
            if (!parameter.part().isEmpty()) {
              Printer.view(loop, parameter, scope, inner, views);
            } else {
              inner.define(
                  parameter,
                  Matrices.isScalar(whole.type()) ? "" : scope.variable(whole),
                  scope.formula(whole));
            }
          }
        });
  }

  private static boolean isMove(Call call) {
    return call.isRequest() || call.operation().role() == Operation.Role.CONVERSION;
  }

  /** The operation of a step, or the name of an operand. */
  public String title(Node node) {
    if (node instanceof Loop loop) {
      Loop.Header header = loop.header();
      return "loop of "
          + header.rule()
          + header.range().map(range -> " by " + range.block()).orElse("")
          + header.mode().map(mode -> " in " + mode.name()).orElse("");
    } else if (node instanceof Call call) {
      return call.isRequest()
          ? "request"
          : call.operation().name() + (call.layer().isEmpty() ? "" : " @" + call.layer());
    }
    return scope.variable(node);
  }

  /** What a step computes. */
  public String formula(Node node) {
    if (node instanceof Loop loop) {
      return loop.summary()
          .map(scope::update)
          .orElseGet(
              () ->
                  loop.overwritten().stream()
                      .map(scope::variable)
                      .collect(joining(", ", "updates ", "")));
    } else if (node instanceof Call call && isMove(call)) {
      Type before = call.inputs().get(0).type();
      String form =
          Maps.difference(call.type().traits(), before.traits())
              .entriesDiffering()
              .entrySet()
              .stream()
              .filter(trait -> !Set.of("order", "triangle").contains(trait.getKey()))
              .map(trait -> " as " + trait.getValue().leftValue())
              .collect(joining());
      return scope.formula(call) + form;
    }
    return node instanceof Call call ? scope.update(call) : "";
  }
}
