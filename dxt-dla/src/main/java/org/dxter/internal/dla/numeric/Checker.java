package org.dxter.internal.dla.numeric;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dxter.Verdict;
import org.dxter.internal.core.graph.Call;
import org.dxter.internal.core.graph.Graph;
import org.dxter.internal.core.graph.Loop;
import org.dxter.internal.core.graph.Node;
import org.dxter.internal.core.graph.Size;
import org.dxter.internal.core.rules.KnowledgeBase;
import org.dxter.internal.core.rules.Rule;
import org.dxter.internal.core.run.Examples;
import org.dxter.internal.core.syntax.Declaration;
import org.dxter.internal.core.syntax.Operation;
import org.dxter.internal.core.syntax.Place;
import org.dxter.internal.core.syntax.Refusal;
import org.dxter.internal.core.syntax.Source;
import org.dxter.internal.dla.matrix.Order;

/** Executes both sides of rule instances and compares them. */
public record Checker(KnowledgeBase knowledge, Simulator.Factory machine) {
  private static final String UNTRIED = "it applies to no operands, so nothing is proved";

  private static final int EXAMPLES = 3 * Trial.KINDS;

  /** Coprime to the simulated grid, so that blocks start on every process in turn. */
  private static final int BLOCK = 5;

  private record Sides(Map<String, Node> variables, Graph left, Optional<Graph> right) {}

  /** What a trial runs on. An even number gives real data. */
  private record Case(int number, Map<Size, Integer> sizes, int block) {
    Stream<Case> simpler() {
      Stream<Case> real =
          number % 2 == 0 ? Stream.of() : Stream.of(new Case(number - 1, sizes, block));
      Stream<Case> finer =
          IntStream.range(1, block).mapToObj(less -> new Case(number, sizes, less));
      Stream<Case> smaller =
          sizes.entrySet().stream()
              .flatMap(
                  size ->
                      IntStream.range(0, size.getValue())
                          .mapToObj(less -> with(size.getKey(), less)));
      return Streams.concat(real, finer, smaller);
    }

    private Case with(Size size, int value) {
      return new Case(
          number,
          ImmutableMap.<Size, Integer>builder().putAll(sizes).put(size, value).buildKeepingLast(),
          block);
    }
  }

  /** Checks every instance of the rules and conversions whose names pass the filter. */
  public List<Verdict> check(Predicate<String> wanted) {
    List<Supplier<Verdict>> checks = new ArrayList<>();
    for (Rule rule : knowledge.rules()) {
      if (wanted.test(rule.name())) {
        String instance = rule.title();
        String layer = rule.layer().map(name -> " @" + name).orElse("");
        checks.add(() -> verdict(instance + layer, rule.place(), () -> sides(rule)));
      }
    }
    for (Operation conversion : knowledge.vocabulary().operations(Operation.Role.CONVERSION)) {
      if (wanted.test(conversion.name())) {
        checks.add(
            () -> verdict(conversion.toString(), conversion.place(), () -> sides(conversion)));
      }
    }
    return checks.parallelStream().map(Supplier::get).toList();
  }

  /** The names of the rules that some files hold. */
  public Set<String> rulesOf(List<Source> files) {
    List<String> names = Lists.transform(files, Source::name);
    return knowledge.rules().stream()
        .filter(rule -> names.contains(rule.place().file()))
        .map(Rule::name)
        .collect(toSet());
  }

  /** Refuses if a rule of some files, whose name passes the filter, is shown to be wrong. */
  public void requireRight(List<Source> files, Predicate<String> wanted) {
    Set<String> own = rulesOf(files);
    for (Verdict verdict : check(wanted.and(own::contains))) {
      if (!verdict.passed() && !verdict.detail().endsWith(UNTRIED)) {
        throw new Refusal("rule " + verdict.subject() + " is wrong: " + verdict.detail());
      }
    }
  }

  private Verdict verdict(String instance, Place place, Supplier<List<Sides>> examples) {
    Optional<String> failure = failure(examples);
    // A refusal from the rule starts with its place and name, which the verdict has already.
    failure =
        failure.map(
            why -> why.replaceFirst("^" + Pattern.quote(place + ": rule ") + "[^:]*: ", ""));
    String prefix = place + ": ";
    String detail =
        failure.map(why -> why.startsWith(prefix) ? why : prefix + why).orElse("" + place);
    return new Verdict(instance, failure.isEmpty(), detail);
  }

  private Examples examples() {
    return new Examples(knowledge.typing(), new Random(0));
  }

  private List<Sides> sides(Rule rule) {
    List<Rule.Match> matches = examples().of(rule, EXAMPLES);
    // A heuristic cannot make a rule wrong, but it must be one that can be asked.
    matches.forEach(rule::isWorthTrying);
    List<Sides> sides = matches.stream().map(Checker::sides).toList();
    if (sides.stream().allMatch(each -> each.right().isEmpty())) {
      // Say why, if it is for a block that is not there.
      matches.forEach(rule::insist);
    }
    return sides;
  }

  /**
   * A left side may update other operands on the way to its result, and an optimization may count
   * on such an update nearby. Both sides then make those updates.
   */
  private static Sides sides(Rule.Match match) {
    Graph left = new Graph(match.root().results());
    Optional<Graph> right = match.rule().right(match);
    List<Node> steps = new ArrayList<>(left.nodes());
    if (match.rule().genre() == Declaration.Genre.OPTIMIZATION) {
      right.ifPresent(graph -> steps.addAll(graph.nodes()));
    }
    Map<Node, Node> others = new LinkedHashMap<>();
    for (Node step : steps) {
      if (step instanceof Call call && !call.overwritten().isEmpty()) {
        call.results().stream()
            .filter(result -> result.home() instanceof Node.Parameter)
            .forEach(result -> others.put(result.home(), result));
      }
    }
    left.results().forEach(result -> others.remove(result.home()));
    UnaryOperator<Graph> whole =
        side -> new Graph(ImmutableList.copyOf(Iterables.concat(side.results(), others.values())));
    return new Sides(match.variables(), whole.apply(left), right.map(whole));
  }

  /** A conversion claims to yield the view of its operand that its result type names. */
  private List<Sides> sides(Operation conversion) {
    String name = conversion.operands().get(0).name();
    Order order = Order.ofViews(conversion.result().orElseThrow().base());
    List<Sides> sides = new ArrayList<>();
    for (Call call : examples().of(conversion, EXAMPLES)) {
      Node operand = call.inputs().get(0);
      Node claimed = order.view(operand, knowledge.typing());
      sides.add(
          new Sides(
              Map.of(name, operand),
              new Graph(List.of(claimed)),
              Optional.of(new Graph(List.of(call)))));
    }
    return sides;
  }

  private Optional<String> failure(Supplier<List<Sides>> examples) {
    try {
      int trials = 0;
      for (Sides sides : examples.get()) {
        Optional<Graph> right = sides.right();
        if (right.isPresent()) {
          Case example = draw(trials++, sides);
          if (difference(sides, example).isPresent()) {
            return difference(sides, shrink(sides, example));
          }
        }
      }
      return trials > 0 ? Optional.empty() : Optional.of(UNTRIED);
    } catch (Refusal refusal) {
      return Optional.of(refusal.getMessage());
    }
  }

  /** The first cases span several ragged blocks; later ones are small or empty as well. */
  private static Case draw(int number, Sides sides) {
    Random random = new Random(31L * number);
    int least = number < Trial.KINDS ? 2 * BLOCK + 1 : 0;
    List<Size> sizes =
        sides.variables().values().stream().flatMap(each -> each.type().sizes().stream()).toList();
    return new Case(
        number,
        Maps.toMap(ImmutableSet.copyOf(sizes), size -> random.nextInt(least, 3 * BLOCK)),
        BLOCK);
  }

  private Optional<String> difference(Sides sides, Case example) {
    Trial trial =
        new Trial(
            example.number(),
            Maps.transformValues(sides.variables(), value -> (Node.Parameter) value),
            size -> requireNonNull(example.sizes().get(size)),
            block -> example.block());
    Graph right = sides.right().orElseThrow();
    String blocks = right.nodes(Loop.class).isEmpty() ? "" : " in blocks of " + example.block();
    try {
      return trial
          .compare(new Trial.Side(sides.left(), machine), new Trial.Side(right, machine))
          .map(why -> why + blocks);
    } catch (Refusal refusal) {
      return Optional.of(refusal.getMessage());
    }
  }

  /** A case that fails too, though none does that is simpler in any one way. */
  private Case shrink(Sides sides, Case failing) {
    return failing
        .simpler()
        .filter(each -> difference(sides, each).isPresent())
        .findFirst()
        .map(each -> shrink(sides, each))
        .orElse(failing);
  }
}
