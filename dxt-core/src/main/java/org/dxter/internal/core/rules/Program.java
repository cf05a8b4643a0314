package org.dxter.internal.core.rules;

import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.graph.Type;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Statement;

/**
 * A seed as a graph, or an implementation of it.
 *
 * @param operands the parameters by name, in the order of the signature
 */
public record Program(
    Declaration.Seed seed, ImmutableMap<String, Node.Parameter> operands, Graph graph) {

  static Program of(Declaration.Seed seed, Typing typing) {
    for (Statement statement : seed.body()) {
      if (statement instanceof Statement.Sweep) {
        throw new Refusal(statement.place(), "a seed cannot hold a loop; put it in a refinement");
      }
    }
    Map<String, Node.Parameter> operands = new LinkedHashMap<>();
    for (Operand operand : seed.operands()) {
      Map<String, Object> sizes = new HashMap<>();
      operand.type().sizes().forEach(name -> sizes.put(name, new Size.Symbol(name)));
      Type type = Refusal.at(seed.place(), () -> typing.type(operand.type(), sizes));
      if (operands.put(operand.name(), new Node.Parameter(operands.size(), "", type)) != null) {
        throw new Refusal(seed.place(), "two operands are named " + operand.name());
      }
    }
    Builder.Site site =
        new Builder.Site(
            seed.name(), typing.vocabulary().topLayer(), Optional.empty(), Optional.empty());
    Builder builder = new Builder(typing, site, Map.copyOf(operands));
    builder.run(new Resolver(typing).body(seed.body(), operands.keySet()));
    Graph graph =
        new Graph(
            builder.assigned().stream().filter(operands::containsKey).map(builder::get).toList());
    if (graph.results().isEmpty()) {
      throw new Refusal(seed.place(), seed.name() + " changes none of its operands");
    }
    Refusal.at(seed.place(), () -> Schedule.of(graph));
    return new Program(seed, ImmutableMap.copyOf(operands), graph);
  }

  public String name() {
    return seed.name();
  }

  public Program with(Graph implementation) {
    return new Program(seed, operands, implementation);
  }

  public boolean writes(Node.Parameter operand) {
    return graph.results().stream().anyMatch(result -> result.home().equals(operand));
  }

  /** The names of the sizes, in order of first use. */
  public List<String> sizes() {
    return seed.operands().stream().flatMap(o -> o.type().sizes().stream()).distinct().toList();
  }
}
