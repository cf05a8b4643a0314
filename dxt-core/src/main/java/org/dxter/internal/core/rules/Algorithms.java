package org.dxter.internal.core.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.dxter.internal.core.graph.Block;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.syntax.Contract;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Operand;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Statement;

/**
 * The graphs by which checks run an interface that has a {@link Contract}. Their parameters are its
 * operands, in order, and their results are its own. Threads share this.
 */
public final class Algorithms {
  /** A refinement, as it is at block size 1. */
  public record Unblocked(Rule rule, Graph graph) {}

  private record Instance(List<Statement> statements, Call call) {}

  private static final Rule.Placement BY_ONE =
      new Rule.Placement(
          Optional.empty(),
          Optional.empty(),
          Optional.of(Block.UNIT),
          Optional.empty(),
          Optional.empty());

  private final Typing typing;
  private final List<Rule> refinements;
  private final IdentityHashMap<List<Statement>, List<Statement>> resolved =
      new IdentityHashMap<>();
  private final Map<Instance, Graph> built = new ConcurrentHashMap<>();
  private final Map<Call, List<Unblocked>> unblocked = new ConcurrentHashMap<>();

  Algorithms(Typing typing, Resolver resolver, List<Rule> rules) {
    this.typing = typing;
    // Those that name a layer are a target's own, and mostly lead to its primitives.
    refinements =
        rules.stream()
            .filter(rule -> rule.kind() == Declaration.RuleKind.REFINEMENT)
            .sorted(Comparator.comparing(rule -> rule.layer().isPresent()))
            .toList();
    for (Operation operation : typing.vocabulary().operations(Operation.Role.INTERFACE)) {
      Set<String> operands =
          new LinkedHashSet<>(Lists.transform(operation.operands(), Operand::name));
      Contract contract = operation.contract();
      Stream.concat(
              Stream.of(contract.algorithm()),
              contract.draws().stream().map(Contract.Draw::statements))
          .forEach(statements -> resolved.put(statements, resolver.body(statements, operands)));
    }
  }

  public Typing typing() {
    return typing;
  }

  /** A call on bare parameters. */
  public Call call(Typing.Signature signature) {
    List<Node> parameters = new ArrayList<>();
    signature.operands().forEach(t -> parameters.add(new Node.Parameter(parameters.size(), "", t)));
    return typing.call(signature.operation(), typing.vocabulary().topLayer(), parameters);
  }

  /** The plain algorithm of a {@link #call}. */
  public Graph plain(Call call) {
    Operation operation = call.operation();
    return graph(
        operation.contract().algorithm(),
        call,
        builder -> {
          List<String> targets = operation.meaning().orElseThrow().targets();
          List<String> names = targets.isEmpty() ? List.of(Contract.RESULT) : targets;
          for (Node fresh : call.fresh()) {
            String name = names.get(call.results().indexOf(fresh));
            if (!builder.knows(name) || !builder.get(name).type().equals(fresh.type())) {
              throw new Diagnostic(
                  operation.location(),
                  "the algorithm of %s must leave a %s in '%s'"
                      .formatted(
                          operation.name(),
                          operation.freshTypes().get(call.fresh().indexOf(fresh)),
                          name));
            }
          }
          return names;
        });
  }

  /** What changes the operands of a {@link #call} into the data of a draw. */
  public Graph draw(Call call, Contract.Draw draw) {
    return graph(
        draw.statements(),
        call,
        builder ->
            builder.assigned().stream().filter(n -> call.operation().position(n) >= 0).toList());
  }

  private Graph graph(
      List<Statement> statements, Call call, Function<Builder, List<String>> results) {
    return built.computeIfAbsent(
        new Instance(statements, call),
        key -> {
          Operation operation = call.operation();
          Map<String, Node> operands = new HashMap<>();
          operation
              .operands()
              .forEach(o -> operands.put(o.name(), call.inputs().get(operands.size())));
          Builder.Site site =
              new Builder.Site(
                  operation.name(), call.layer(), Optional.of(Block.UNIT), Optional.empty());
          Builder builder = new Builder(typing, site, operands);
          builder.run(requireNonNull(resolved.get(statements)));
          return new Graph(results.apply(builder).stream().map(builder::get).toList());
        });
  }

  /** The refinements that apply to a {@link #call}, except sweeps through a size that is 1. */
  public List<Unblocked> refinements(Call call) {
    return unblocked.computeIfAbsent(
        call, key -> refinements.stream().flatMap(rule -> byOne(rule, call).stream()).toList());
  }

  private static Optional<Unblocked> byOne(Rule rule, Call call) {
    Rule placed = rule.placed(BY_ONE);
    try {
      return placed.match(call).flatMap(placed::right).map(graph -> new Unblocked(rule, graph));
    } catch (Diagnostic illTyped) {
      // If that is a mistake, the check of the rule itself reports it.
      return Optional.empty();
    }
  }
}
