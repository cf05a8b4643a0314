package org.dxter.internal.codegen.generate;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dxter.internal.codegen.kernel.InstructionSet;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.search.Solution;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Diagnostic;
import org.dxter.internal.core.syntax.Expr;
import org.dxter.internal.core.syntax.Glob;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.dla.numeric.Checker;
import org.dxter.internal.dla.numeric.Simulator;
import org.dxter.internal.dla.numeric.Specification;
import org.dxter.internal.dla.numeric.Verification;
import org.dxter.internal.dla.numeric.Verifier;
import org.dxter.internal.dla.seed.Identities;

/**
 * What a knowledge base holds beyond the rules that dxter was built and tested with: the user's
 * files, and edits of the built-in ones. No code may rest on these unchecked. Threads share this.
 */
public final class Additions {
  private final KnowledgeBase knowledge;
  private final Simulator.Factory machine;
  private final Set<String> definitions = new HashSet<>();
  private final Set<Operation> operations = new HashSet<>();
  private final Set<String> rules = new HashSet<>();

  /** Those that are added themselves. The others count only where they call what is added. */
  private final Set<String> written;

  private final Map<List<Object>, Optional<String>> faults = new ConcurrentHashMap<>();

  /** The test tells the declarations, and the uses in phases, that are not as they were built. */
  Additions(KnowledgeBase knowledge, Simulator.Factory machine, Predicate<Object> added) {
    this.knowledge = knowledge;
    this.machine = machine;
    List<Declaration> all = knowledge.vocabulary().declarations();
    // A number only steers the search, but a condition may be all that keeps a rule right.
    int known;
    do {
      known = definitions.size();
      for (Declaration.Definition each : Iterables.filter(all, Declaration.Definition.class)) {
        if (!(each.body() instanceof Expr.Num)
            && (added.test(each) || isChanged(Optional.of(each.body())))) {
          definitions.add(each.name());
        }
      }
    } while (definitions.size() > known);
    Streams.stream(Iterables.filter(all, Operation.class)).filter(added).forEach(operations::add);
    Set<String> calls = new HashSet<>();
    for (Operation each : Iterables.filter(all, Operation.class)) {
      if (knowledge.vocabulary().withDefinitions(each.name()).stream()
          .anyMatch(called -> operations.contains(called) || isChanged(called.condition()))) {
        calls.add(each.name());
        rules.addAll(each.role() == Operation.Role.CONVERSION ? Set.of(each.name()) : Set.of());
      }
    }
    List<String> placed =
        Streams.stream(Iterables.filter(all, Declaration.Phase.class))
            .flatMap(phase -> phase.uses().stream())
            .filter(use -> added.test(use) || isChanged(use.condition()))
            .flatMap(use -> use.names().stream())
            .toList();
    for (Declaration.Rewrite each : Iterables.filter(all, Declaration.Rewrite.class)) {
      if (added.test(each) || isChanged(each.condition()) || Glob.any(placed, each.name())) {
        rules.add(each.name());
      }
    }
    Streams.stream(Iterables.filter(all, Declaration.Identity.class))
        .filter(added)
        .forEach(each -> rules.add(each.name()));
    written = Set.copyOf(rules);
    knowledge.rules().stream()
        .filter(rule -> rule.calls().anyMatch(calls::contains))
        .forEach(rule -> rules.add(rule.name()));
  }

  private boolean isChanged(Optional<Expr> expr) {
    return expr.stream()
        .flatMap(Expr::parts)
        .map(part -> part instanceof Expr.Apply call ? call.function() : part.toString())
        .anyMatch(definitions::contains);
  }

  /** The rules of a derivation that count as added. */
  public List<String> used(Solution winner) {
    return winner.derivation().stream()
        .map(Solution.Line::rule)
        .distinct()
        .filter(rules::contains)
        .toList();
  }

  /**
   * The added primitives that some code calls, and any added instructions. Only a native run can
   * test their templates.
   */
  public List<String> primitives(Graph code) {
    return primitives(
        Stream.concat(
            code.nested(Call.class).stream().map(Call::operation),
            InstructionSet.of(knowledge.vocabulary()).stream()));
  }

  /** The same for some rules and conversions. */
  public List<String> primitives(Predicate<String> wanted) {
    Stream<String> called =
        knowledge.rules().stream().filter(rule -> wanted.test(rule.name())).flatMap(Rule::calls);
    return primitives(
        Stream.concat(
            called.flatMap(name -> knowledge.vocabulary().operations(name).stream()),
            knowledge.vocabulary().operations(Operation.Role.CONVERSION).stream()
                .filter(each -> wanted.test(each.name()))));
  }

  private List<String> primitives(Stream<Operation> called) {
    return called
        .filter(
            each ->
                operations.contains(each)
                    && each.role() != Operation.Role.INTERFACE
                    && !each.code().isEmpty())
        .map(Operation::name)
        .distinct()
        .toList();
  }

  /** Why an added one of some identities is wrong, if one is. */
  Optional<String> fault(List<String> identities) {
    return Identities.check(knowledge, name -> identities.contains(name) && rules.contains(name))
        .stream()
        .filter(each -> !each.passed())
        .map(each -> "identity " + each.subject() + " is wrong: " + each.detail())
        .findFirst();
  }

  /** Checks the added rules that a winner uses, and then runs it against its specification. */
  public Verification verify(Specification specification, Program seed, Solution winner) {
    Stream<String> defined =
        seed.graph().nested(Call.class).stream()
            .map(Call::operation)
            .filter(each -> operations.contains(each) && !each.contract().algorithm().isEmpty())
            .map(Operation::name);
    for (String rule : Stream.concat(defined, used(winner).stream()).toList()) {
      Set<String> details =
          winner.derivation().stream()
              .filter(line -> line.rule().equals(rule) && !written.contains(rule))
              .map(Solution.Line::detail)
              .collect(Collectors.toSet());
      Predicate<Rule> instances = each -> details.isEmpty() || details.contains(each.detail());
      // A check runs on all cores, so it must not hold a lock of the map.
      Optional<String> fault =
          Objects.requireNonNullElseGet(
              faults.get(List.of(rule, details)),
              () -> new Checker(knowledge, machine).fault(rule, instances));
      faults.put(List.of(rule, details), fault);
      if (fault.isPresent()) {
        return Verification.wrong(fault.get());
      }
    }
    Program code = seed.with(winner.graph());
    return new Verifier(knowledge.vocabulary(), machine.running(code)).verify(specification, code);
  }

  /**
   * Refuses a winner that rests on an addition, if it or an added rule of its derivation is wrong.
   */
  public void requireRight(Specification specification, Program seed, Solution winner) {
    if (!used(winner).isEmpty() || !primitives(winner.graph()).isEmpty()) {
      Verification found = verify(specification, seed, winner);
      if (found.outcome() == Verification.Outcome.WRONG) {
        throw new Diagnostic(
            "no code for " + seed.name() + ", since its winner fails its check: " + found.detail());
      }
    }
  }
}
