package org.dxter.internal.core.rules;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Statement;

/**
 * A seed as a graph, or an implementation of it.
 *
 * @param operands the parameters by name, in the order of the signature
 * @param temporaries further parameters, whose values before and after are of no account
 * @param bounds what the sizes of a call must satisfy, beyond conforming
 */
public record Program(
    Declaration.Seed seed,
    ImmutableMap<String, Node.Parameter> operands,
    ImmutableMap<String, Node.Parameter> temporaries,
    Graph graph,
    List<Bound> bounds) {
  /** What a seed's own loop has in place of the name of a rule. */
  public static final String REPEAT = "the seed";

  /** One size that may not exceed another. */
  public record Bound(Size less, Size more) {}

  static Program of(Declaration.Seed seed, Typing typing) {
    ImmutableMap<String, Node.Parameter> variables = variables(seed, typing);
    Builder.Site site =
        new Builder.Site(
            seed.name(), typing.vocabulary().topLayer(), Optional.empty(), Optional.empty());
    Builder builder = new Builder(typing, site, Map.copyOf(variables));
    builder.run(new Resolver(typing).seed(seed.body(), variables.keySet()));
    Graph graph =
        new Graph(
            builder.assigned().stream().filter(variables::containsKey).map(builder::get).toList());
    if (graph.results().isEmpty()) {
      throw new Diagnostic(seed.location(), seed.name() + " changes none of its operands");
    }
    Diagnostic.at(seed.location(), () -> Schedule.of(graph));
    int count = seed.operands().size();
    return new Program(
        seed,
        ImmutableMap.copyOf(Maps.filterValues(variables, each -> each.index() < count)),
        ImmutableMap.copyOf(Maps.filterValues(variables, each -> each.index() >= count)),
        graph,
        List.of());
  }

  /** A seed says what is computed, and leaves all control to the rules. */
  public static Statement.Assign requireAssignment(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      return assign;
    }
    String what =
        statement instanceof Statement.Sweep
            ? "a sweep"
            : statement instanceof Statement.Branch ? "a branch" : "joined blocks";
    throw new Diagnostic(
        statement.location(), "a seed cannot hold " + what + "; put it in a refinement");
  }

  /** A seed's operands, and then its temporaries. */
  public static ImmutableMap<String, Node.Parameter> variables(
      Declaration.Seed seed, Typing typing) {
    Map<String, Object> sizes = new HashMap<>();
    seed.sizes().forEach(name -> sizes.put(name, new Size.Symbol(name)));
    Map<String, Node.Parameter> variables = new LinkedHashMap<>();
    for (Operand operand : Iterables.concat(seed.operands(), seed.temporaries())) {
      Type type = Diagnostic.at(seed.location(), () -> typing.type(operand.type(), sizes));
      if (variables.put(operand.name(), new Node.Parameter(variables.size(), "", type)) != null) {
        throw new Diagnostic(seed.location(), "two operands are named " + operand.name());
      }
    }
    List<Node.Parameter> passed =
        variables.values().stream().limit(seed.operands().size()).toList();
    for (String name : seed.sizes()) {
      if (Extents.of(new Size.Symbol(name), passed, (operand, axis) -> new Expr.Num(0)).isEmpty()) {
        throw new Diagnostic(
            seed.location(),
            "no operand has the size " + name + " alone, so a call would not tell it");
      }
    }
    return ImmutableMap.copyOf(variables);
  }

  /** The operands, and then the temporaries. */
  public ImmutableMap<String, Node.Parameter> variables() {
    return ImmutableMap.<String, Node.Parameter>builder()
        .putAll(operands)
        .putAll(temporaries)
        .buildOrThrow();
  }

  public String name() {
    return seed.name();
  }

  public Program with(Graph implementation) {
    return new Program(seed, operands, temporaries, implementation, bounds);
  }

  public boolean writes(Node.Parameter operand) {
    return graph.results().stream().anyMatch(result -> result.home().equals(operand));
  }

  /** The names of the sizes, in order of first use. */
  public List<String> sizes() {
    // A scalar result or a dot product has that size, though no type is written with it.
    boolean one =
        Stream.concat(operands.values().stream(), temporaries.values().stream())
            .anyMatch(each -> each.type().sizes().contains(Size.Symbol.ONE));
    return Stream.concat(seed.sizes().stream(), Stream.of(Operand.Spec.ONE).filter(name -> one))
        .distinct()
        .toList();
  }

  /** One of the seed's sizes, from the extents of its operands. */
  public Expr extent(Size size, BiFunction<Node.Parameter, Integer, Expr> extents) {
    return Extents.of(size, operands.values(), extents).orElseThrow();
  }
}
