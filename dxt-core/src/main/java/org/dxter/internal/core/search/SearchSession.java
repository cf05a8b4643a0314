package org.dxter.internal.core.search;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Schedule;
import org.dxter.internal.core.rules.Derived;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Phase;
import org.dxter.internal.core.rules.Program;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.syntax.Declaration;

/** A finished search, kept open for questions about the implementations that lost. */
public final class SearchSession {
  /**
   * The best implementation that takes one decision otherwise than the winner does.
   *
   * @param site the call whose refinement was decided; none for an optimization or fusion
   * @param solution absent if nothing comes of the decision
   * @param obstacle why, if so
   */
  public record Alternative(
      DerivationNode node,
      Optional<Call> site,
      String decision,
      Optional<Solution> solution,
      Optional<String> obstacle) {}

  private record Question(
      DerivationNode node, Optional<Call> site, String decision, Constraint constraint) {}

  private final Search search;
  private final Outline outline;
  private final Search.Result result;
  private final List<DerivationNode> roots;

  /**
   * Searches to the end.
   *
   * @throws Diagnostic as {@link Search#run} does
   */
  public SearchSession(
      KnowledgeBase knowledge,
      Program seed,
      Costs costs,
      Search.Limits limits,
      Search.Progress progress) {
    search = new Search(knowledge, limits, progress);
    outline = Outline.of(search, seed, costs);
    result = search.result(outline);
    roots = outline.problems().stream().map(this::node).toList();
  }

  private DerivationNode node(Problem problem) {
    Derived derived = search.solve(problem, List.of()).candidate().orElseThrow();
    return new DerivationNode(
        problem.graph(),
        problem.costs(),
        derived,
        Maps.toMap(Schedule.loops(derived.graph()), loop -> node(problem.inside(loop))));
  }

  public Search.Result result() {
    return result;
  }

  /** The winner's derivation node for each section of the seed. */
  public List<DerivationNode> roots() {
    return roots;
  }

  /** What comes of the other choices among some rules, down to some depth of loops. */
  public List<Alternative> alternatives(int depth, Predicate<String> rules) {
    List<Question> questions =
        roots.stream()
            .flatMap(top -> top.within(depth))
            .flatMap(node -> questions(node, rules).stream())
            .toList();
    search.budget.renew(questions.size());
    return Parallel.map(questions, this::answer, Search.Progress.SILENT);
  }

  private List<Question> questions(DerivationNode node, Predicate<String> rules) {
    List<Question> questions = new ArrayList<>();
    Set<String> optional = new LinkedHashSet<>();
    List<Call> calls =
        node.stages().stream()
            .flatMap(stage -> stage.graph().nodes(Call.class).stream())
            .distinct()
            .toList();
    for (Phase phase : search.knowledge.phases()) {
      for (Derived.Step step : node.derived().steps()) {
        Optional<Rule.Match> taken = step.match().filter(SearchSession::refines);
        for (Rule.Match other : taken.map(match -> phase.matches(match.root())).orElse(List.of())) {
          Rule rule = other.rule();
          if (refines(other)
              && rule != taken.orElseThrow().rule()
              && rules.test(rule.name())
              && rule.objection(other.root()).isEmpty()) {
            String decision = rule.title() + " instead of " + step;
            questions.add(
                new Question(
                    node, Optional.of(other.root()), decision, Constraint.refining(other)));
          }
        }
      }
      calls.stream()
          .flatMap(call -> phase.matches(call).stream())
          .filter(match -> !refines(match))
          .forEach(match -> optional.add(match.rule().name()));
      if (phase.fuses()
          && node.start().nodes(Call.class).stream().filter(Call::isInterface).count() > 1
          && roots.contains(node)) {
        optional.add(Phase.FUSE);
      }
    }
    for (String name : Sets.filter(optional, rules::test)) {
      boolean used = node.derived().uses(name);
      questions.add(
          new Question(
              node,
              Optional.empty(),
              (used ? "without " : "with ") + name,
              used ? Constraint.without(name) : Constraint.with(name)));
    }
    return questions;
  }

  private static boolean refines(Rule.Match match) {
    return match.rule().kind() == Declaration.RuleKind.REFINEMENT;
  }

  private Alternative answer(Question question) {
    List<Problem> path = List.of(question.node().problem());
    Outcome other =
        new Exploration(search, path, Double.POSITIVE_INFINITY, question.constraint()).run();
    return new Alternative(
        question.node(),
        question.site(),
        question.decision(),
        join(top -> replace(top, question.node(), other)),
        other.obstacle());
  }

  private Optional<Solution> join(Function<DerivationNode, Outcome> outcomes) {
    Map<Problem, Solution> solved = new HashMap<>();
    for (DerivationNode top : roots) {
      Optional<Solution> solution = outcomes.apply(top).best();
      if (solution.isEmpty()) {
        return solution;
      }
      solved.put(top.problem(), solution.get());
    }
    return Optional.of(outline.join(solved::get));
  }

  /** The outcome of a derivation node, given another for one within it. */
  private Outcome replace(DerivationNode node, DerivationNode old, Outcome other) {
    if (node.problem().equals(old.problem())) {
      return other;
    }
    return new Assembly(
            node.start(),
            node.derived(),
            node.costs(),
            loop -> replace(requireNonNull(node.bodies().get(loop)), old, other))
        .run(search.knowledge.typing().domain(), cost -> true);
  }

  /** The distinct implementations from some seeded random walks through the space. */
  public List<Solution> sample(int walks) {
    search.budget.renew(walks);
    List<Optional<Solution>> found =
        Parallel.map(
            IntStream.range(0, walks).boxed().toList(),
            number -> {
              Walk walk =
                  new Walk(search, new Random(Hashing.murmur3_128().hashInt(number).asLong()));
              return join(top -> walk.through(top.problem(), 0));
            },
            Search.Progress.SILENT);
    Set<Graph> seen = new HashSet<>();
    return found.stream().flatMap(Optional::stream).filter(each -> seen.add(each.graph())).toList();
  }
}
