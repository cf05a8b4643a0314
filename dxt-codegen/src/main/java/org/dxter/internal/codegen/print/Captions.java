package org.dxter.internal.codegen.print;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Entry;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operation;

/** What the values and steps of a graph are called in an explanation: much as in printed code. */
public final class Captions {
  private final Scope scope;

  /** Gives any graph in the same place a scope that knows its parameters. */
  private final Function<Graph, Scope> scopes;

  private Captions(Graph graph, Function<Graph, Scope> scopes) {
    this.scopes = scopes;
    scope = scopes.apply(graph);

    for (Call call : graph.nodes(Call.class)) {
      for (Node result : call.fresh()) {
        Optional<Expr> original = scope.original(result);
        String name =
            original.isPresent()
                ? scope.variable(call.isFresh() ? call.inputs().get(0) : call)
                : scope.names().local(Stems.plain(result, scope));
        scope.define(result, name, original.orElse(new Expr.Name(name)));
      }
    }
  }

  /** For the outermost graphs of a seed. */
  public static Captions of(Program program, Graph graph) {
    return new Captions(
        graph,
        each -> {
          Scope scope = new Scope(each, new Names(""));
          program
              .variables()
              .forEach(
                  (name, value) ->
                      scope.define(value, scope.names().local(name), new Expr.Name(name)));
          // A section of a seed gets the scalars that earlier steps have computed.
          each.nodes(Node.Parameter.class).stream()
              .filter(value -> !program.variables().containsValue(value))
              .forEach(
                  value -> {
                    String name = scope.names().numbered("s");
                    scope.define(value, name, new Expr.Name(name));
                  });
          return scope;
        });
  }

  /** For another graph in the same place. */
  public Captions on(Graph graph) {
    return new Captions(graph, scopes);
  }

  /** For the body of one of this graph's loops. */
  public Captions inside(Loop loop) {
    return new Captions(
        loop.body(),
        each -> {
          Scope inner = scope.inside(loop, new Names(""));
          Blocks.define(loop, scope, inner, scalar -> "");
          return inner;
        });
  }

  private static boolean isMove(Call call) {
    return call.isRequest() || call.operation().role() == Operation.Role.CONVERSION;
  }

  /** The operation of a step, or the name of an operand. */
  public String title(Node node) {
    if (node instanceof Loop loop) {
      Loop.Header header = loop.header();
      return sort(header.entry())
          + " of "
          + header.rule()
          + header
              .range()
              .filter(range -> !range.cut())
              .map(range -> " by " + range.block())
              .orElse("")
          + header.mode().map(mode -> " in " + mode.name()).orElse("");
    } else if (node instanceof Call call) {
      return call.isRequest()
          ? "request"
          : (call.isArithmetic() ? "arithmetic" : call.operation().name())
              + (call.layer().isEmpty() ? "" : " @" + call.layer());
    }
    return scope.variable(node);
  }

  private static String sort(Entry entry) {
    if (entry instanceof Entry.Arm arm) {
      return arm.first() ? "first arm" : "second arm";
    } else if (entry instanceof Entry.Repeat) {
      return "repetition";
    } else if (entry instanceof Entry.Joins) {
      return "joined blocks";
    }
    return entry instanceof Entry.Procedure
        ? "procedure"
        : entry instanceof Entry.Base base
            ? (base.first() ? "small case" : "large case")
            : entry instanceof Entry.Width || entry instanceof Entry.Pace ? "cut" : "loop";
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
